"""Expected darts needed to finish a leg, for a player of given accuracy."""

KIND = "numeric"

BOARD = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5]


def outcomes(pos, ring, skill):
    n = BOARD[pos]
    left = BOARD[pos - 1]
    right = BOARD[(pos + 1) % 20]
    stray = (1 - skill) / 5
    if ring == 1:
        return [(n, False, 1 - 2 * stray), (left, False, stray), (right, False, stray)]
    hit = skill * 0.45
    rest = 1 - hit - 2 * stray
    result = [(n * ring, ring == 2, hit), (left, False, stray), (right, False, stray)]
    if ring == 2:
        result += [(n, False, rest / 2), (0, False, rest / 2)]
    else:
        result.append((n, False, rest))
    return result


def task(x):
    score, skill = x
    aims = []
    for pos in range(20):
        for ring in (1, 2, 3):
            if ring < 3 or BOARD[pos] > 16:
                aims.append((BOARD[pos] * ring, ring, outcomes(pos, ring, skill)))

    expected = [0.0] * (score + 1)
    first = 0
    for s in range(2, score + 1):
        best = 1e9
        for value, ring, results in aims:
            if value > s or (ring == 2 and value != s):
                continue
            darts = 1.0
            moved = 0.0
            for points, double, p in results:
                remaining = s - points
                if remaining == 0 and double:
                    moved += p
                elif remaining >= 2 and points > 0:
                    moved += p
                    darts += p * expected[remaining]
            if moved > 0 and darts / moved < best:
                best = darts / moved
                first = value
        expected[s] = best
    return first, round(expected[score], 5)


def inputs(n):
    return [(41 + i % 60, 0.3 + 0.6 * (i // 60 * 7919 % 100003) / 100003) for i in range(n)]
