"""Loops over a dict whose keys change while its size does not."""


def outcome(table, view, change):
    seen = []
    try:
        for item in view(table):
            seen.append(key := item[0] if type(item) is tuple else item)
            change(table, key)
    except RuntimeError as error:
        return str(error)
    return seen


def rename(table, key):
    table[key + 1000] = table.pop(key) + 1000


def rename_first(table, key):
    if key == 0:
        rename(table, key)


def try_another(table, key):
    table[-5] = -5
    del table[-5]


def replace_later(table, key):
    if key == 0:
        rename(table, len(table) - 1)


def filled(size):
    return {number: number for number in range(size)}


VIEWS = iter, dict.keys, dict.values, dict.items, lambda table: map(abs, table)
for view in VIEWS:
    # At these sizes, CPython has room for the new keys.
    for size in (1, 2):
        print(outcome(filled(size), view, rename))
    for size in (1, 2, 3, 4, 6, 8, 16, 32, 64, 128):
        print(size, outcome(filled(size), view, rename_first))
    for size in (2, 4, 8, 9, 16, 32):
        print(outcome(filled(size), view, replace_later))
for view in (*VIEWS, reversed):
    for size in (1, 3, 4, 8, 16):
        print(outcome(filled(size), view, try_another))

# Keys that were deleted before the loop make no difference to it.
for view in (iter, reversed):
    for deleted in ((0,), (0, 1, 2), (5,), (1, 3, 6)):
        table = filled(8)
        for key in deleted:
            del table[key]
        print(outcome(table, view, lambda table, key: key == 4 and try_another(table, key)))


# The error of a later column of zip() is not lost, however few items the earlier columns have left.
def change_while_zipping(make_rows, change):
    table, members = {0: 1, 1: 2, "a": 3}, {1, 2, 3}
    try:
        for row in make_rows(table, members):
            print(row)
            change(table), members.discard(3)
    except RuntimeError as error:
        print(error)


for length in 1, 2, 3:
    for make_rows in (
        lambda table, members: zip(range(length), table),
        lambda table, members: zip(iter("xyz"[:length]), "abc", iter(table.items())),
        lambda table, members: enumerate(zip("€yz"[:length], reversed(table.values()))),
        lambda table, members: zip([0] * length, members),
    ):
        change_while_zipping(make_rows, lambda table: table.pop("a", 0))
