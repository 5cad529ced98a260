"""Price a best-of-five tennis match from how often each player wins a point on serve."""
import math

KIND = "numeric"


def hold_chance(p: float) -> float:
    q = 1 - p
    before_deuce = sum(math.comb(3 + lost, lost) * p ** 4 * q ** lost for lost in range(3))
    return before_deuce + 20 * (p * q) ** 3 * p * p / (1 - 2 * p * q)


def tiebreak_chance(serve: float, receive: float, target: int) -> float:
    reach = [[0.0] * (target + 1) for _ in range(target + 1)]
    reach[0][0] = 1.0
    for won in range(target):
        for lost in range(target):
            if won == lost == target - 1:
                continue
            p = serve if (won + lost) % 4 in (0, 3) else receive
            reach[won + 1][lost] += reach[won][lost] * p
            reach[won][lost + 1] += reach[won][lost] * (1 - p)
    both, neither = serve * receive, (1 - serve) * (1 - receive)
    return sum(reach[target]) + reach[target - 1][target - 1] * both / (both + neither)


def play_set(serve: float, receive: float, tiebreak_target: int) -> tuple[float, float]:
    """Return the chance of winning the set and its expected number of games."""
    chances = [hold_chance(serve), 1 - hold_chance(1 - receive)]
    reach = [[0.0] * 8 for _ in range(8)]
    reach[0][0] = 1.0
    win = games = 0.0
    for won in range(8):
        for lost in range(8):
            here = reach[won][lost]
            if max(won, lost) == 7 or (max(won, lost) == 6 and abs(won - lost) >= 2):
                games += here * (won + lost)
                if won > lost:
                    win += here
                continue
            p = tiebreak_chance(serve, receive, tiebreak_target) if won == lost == 6 else chances[(won + lost) % 2]
            reach[won + 1][lost] += here * p
            reach[won][lost + 1] += here * (1 - p)
    return win, games


def play_match(serve: float, receive: float, fatigue: float) -> tuple[float, float]:
    sets_won = [1.0, 0.0, 0.0, 0.0]
    total_games = 0.0
    for played in range(5):
        win, games = play_set(serve - fatigue * played, receive - fatigue * played, 10 if played == 4 else 7)
        for won in range(min(played, 2), max(played - 3, -1), -1):
            total_games += sets_won[won] * games
            sets_won[won + 1] += sets_won[won] * win
            sets_won[won] *= 1 - win
    return sets_won[3], total_games


def task(x: tuple[int, int, int]) -> tuple[float, float, float]:
    serve, receive = 0.55 + x[0] * 0.002, 0.45 - x[1] * 0.002
    fatigue = (x[2] - 50) * 0.0002
    win, games = play_match(serve, receive, fatigue)
    win_on_off_day, _ = play_match(serve - 0.03, receive - 0.01, fatigue)
    return round(win, 5), round(games, 3), round(win - win_on_off_day, 5)


def inputs(n: int) -> list[tuple[int, int, int]]:
    return [(i % 100, i // 100 % 100, i // 10000) for i in range(n)]
