from collections import OrderedDict

for kind in (dict, OrderedDict):
    for kept in (1, 7, 100, 1999):
        table = kind((number, -number) for number in range(2000))
        for number in range(1999):
            if number % kept or kept == 1:
                del table[number]
        print(len(table), list(table.items())[:3], list(reversed(table))[:3], 100 in table, 101 in table)
        table.update((str(number), number) for number in range(100))
        print(len(table), sum(table[key] for key in table), table.popitem(), next(iter(table)))

members = set(range(5000))
for number in range(5000):
    if number % 1500:
        members.discard(number)
print(members, list(members), members.copy(), members.pop(), members.pop())
