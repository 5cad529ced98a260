"""Plan saw cuts for a joinery order and report the boards used and the offcuts."""

KIND = "numeric"

KERF = 3
STOCK = (2400, 3000, 3600, 4800)
PRICE_PENCE = (690, 880, 1080, 1490)


def cut_list(order):
    state = order * 2654435761 % 2**32
    pieces = []
    while len(pieces) < 110:
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
        length = 180 + (state >> 12) % 380 * 5
        pieces.extend([length] * (1 + (state >> 29) % 4))
    pieces.sort(reverse=True)
    return pieces


def best_fit(pieces, board):
    left = []
    for piece in pieces:
        choice = -1
        tightest = board + 1
        for j in range(len(left)):
            gap = left[j] - piece
            if 0 <= gap < tightest:
                choice = j
                tightest = gap
        if choice < 0:
            left.append(board)
            choice = len(left) - 1
        left[choice] = max(0, left[choice] - piece - KERF)
    return left


def task(order):
    pieces = cut_list(order)
    plans = []
    for board in STOCK:
        cost = scrap = reusable = 0
        left = best_fit(pieces, board)
        for spare in left:
            used = board - spare
            k = 0
            while STOCK[k] < used:  # a shorter board may do
                k += 1
            cost += PRICE_PENCE[k]
            offcut = STOCK[k] - used
            if offcut >= 300:
                reusable += 1
            else:
                scrap += offcut
        plans.append((cost, len(left), scrap, reusable))
    return min(plans)


def inputs(n):
    return list(range(1, n + 1))
