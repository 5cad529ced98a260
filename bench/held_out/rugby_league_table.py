"""Play out a rugby season and rank the clubs with bonus points and tie-breaks."""
import random

KIND = "objects"

CLUBS = ["Ashford", "Brook Vale", "Castleton", "Denholm", "Eastwick",
         "Fairlie", "Glenmoor", "Harbour", "Inchmore", "Jedwater"]


class Score:
    def __init__(self, tries=0, goals=0, penalties=0):
        self.tries, self.goals, self.penalties = tries, goals, penalties

    def __add__(self, other):
        return Score(self.tries + other.tries, self.goals + other.goals,
                     self.penalties + other.penalties)

    def __int__(self):
        return 5 * self.tries + 2 * self.goals + 3 * self.penalties


class Club:
    def __init__(self, name, strength):
        self.name = name
        self.strength = strength
        self.points = 0
        self.scored = Score()
        self.conceded = Score()
        self.beaten = set()

    def attack(self, opponent, rng, edge=0):
        tries = int(rng.random() * 6 * (self.strength + edge) / opponent.strength)
        return Score(tries, int(tries * rng.random() + 0.5), int(rng.random() * 4))

    def record(self, opponent, ours, theirs):
        self.scored += ours
        self.conceded += theirs
        margin = int(ours) - int(theirs)
        if margin > 0:
            self.points += 4
            self.beaten.add(opponent.name)
        elif margin == 0:
            self.points += 2
        elif margin >= -7:
            self.points += 1
        if ours.tries >= 4:
            self.points += 1

    def difference(self):
        return int(self.scored) - int(self.conceded)

    def __lt__(self, other):
        if self.points != other.points:
            return self.points > other.points
        return (self.difference(), other.name) > (other.difference(), self.name)


def fixtures(clubs):
    ring = list(clubs)
    for week in range(2 * (len(ring) - 1)):
        for i in range(len(ring) // 2):
            pair = ring[i], ring[-1 - i]
            yield pair if week % 2 else pair[::-1]
        ring.insert(1, ring.pop())


def task(season):
    rng = random.Random(season)
    clubs = [Club(name, rng.randint(60, 95)) for name in CLUBS]
    for home, away in fixtures(clubs):
        h, a = home.attack(away, rng, edge=6), away.attack(home, rng)
        home.record(away, h, a)
        away.record(home, a, h)
    top, second, *_, bottom = sorted(clubs)
    return top.name, top.points, bottom.name, len(top.beaten & second.beaten)


def inputs(n):
    return list(range(n))
