# Loops load what seems not to change, and then change it under another name. The sample sees no such aliases.
import collections
import random

SAMPLED = 1
VARIANTS = 4


class Box:
    def __init__(self, rate, rows):
        self.rate, self.rows = rate, rows


def grid():
    return [[row * 10 + column for column in range(12)] for row in range(4)]


def check_rows_that_are_the_same(variant):
    rows, pivot, totals = grid(), 1, []
    for turn in range(20):
        target = rows[pivot if variant & turn & 1 else 2]
        for column in range(12):
            target[column] = (rows[pivot][3] + rows[pivot][column] + 1) % 101
        totals.append(sum(target))
    return totals


def check_a_row_that_is_replaced(variant):
    total = 0
    for turn in range(20):
        rows, spare = grid(), grid()
        target = rows if variant else spare
        for column in range(12):
            total += rows[1][column]
            target[1] = spare[column % 4]
            total += rows[1][0]
    return total


def check_a_list_that_grows_and_shrinks(variant):
    total = 0
    for turn in range(20):
        rows, other = grid(), list(range(40))
        growing, shrinking = rows[0] if variant & 1 else [], rows[0] if variant & 2 else other
        for column in range(9):
            total += rows[0][-1] + len(rows[0])
            growing.append(column)
            growing.append(total)
            total += rows[0][-2] + shrinking.pop()
    return total


def check_a_list_in_a_variable(variant):
    total = 0
    for turn in range(20):
        items = [1, 2, 3]
        other = items if variant else []
        for column in range(30):
            total += items[-1] + len(items)
            other.append(column)
    return total


def check_fields_and_cells(variant):
    def scale():
        return factor

    total, factor = 0, 1
    for turn in range(20):
        box = Box(2, grid())
        other = box if variant else Box(0, None)
        for column in range(12):
            total += box.rate * box.rows[1][column] + scale()
            other.rate = column
            if column == 7:
                factor += 1
    return total


def check_dicts(variant):
    total = 0
    for turn in range(20):
        settings = {"rate": 2, "base": 5}
        target = settings if variant else {"rate": 0}
        for column in range(12):
            total += settings["rate"] + settings.get("new", 100) + ("new" in settings)
            target["rate" if column % 5 else "new"] = column
    return total


def check_a_load_on_a_rare_path(variant):
    total = 0
    for turn in range(20):
        rows, place = grid(), 2 + variant
        try:
            for column in range(turn):
                total += column
                if column > 14:
                    total += rows[place][place - 1]
        except IndexError:
            total -= 1000
    return total


def check_a_deque(variant):
    total = 0
    for turn in range(20):
        queue = collections.deque([1, 2])
        for column in range(6):
            queue.append(column + variant)
            total += len(queue) + queue[0] + queue.popleft()
    return total


def check_lengths_that_are_kept_across_calls(variant):
    chance = random.Random(variant)
    return [
        (chance.choice((1, 2, 3, 4)), chance.uniform(-0.5, 0.5), chance.uniform(-3, 6), chance.choice((5, 6, 7)))
        for _ in range(100)
    ]
