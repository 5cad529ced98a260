"""Count a ranked-choice election and check whether the winner also wins every head-to-head."""
import random

KIND = "objects"

CANDIDATES = {"Abara": -0.8, "Brandt": -0.35, "Chen": 0.0, "Duarte": 0.4, "Eze": 0.75}


class Ballot:
    __slots__ = ("ranking",)

    def __init__(self, ranking):
        if len(set(ranking)) != len(ranking):
            raise ValueError("candidate ranked twice")
        self.ranking = tuple(ranking)

    def top(self, standing):
        return next((name for name in self.ranking if name in standing), None)


def cast_votes(rng, voters):
    mood = rng.uniform(-0.3, 0.3)
    for _ in range(voters):
        view = mood + rng.uniform(-1, 1)
        order = sorted(CANDIDATES, key=lambda c: abs(CANDIDATES[c] - view) + rng.random() * 0.4)
        marks = order[:rng.randint(2, 5)]
        if rng.random() < 0.03:
            marks.append(marks[0])
        yield marks


def tally(ballots, standing):
    votes = dict.fromkeys(sorted(standing), 0)
    for ballot in ballots:
        choice = ballot.top(standing)
        if choice is not None:
            votes[choice] += 1
    return votes


def task(ward):
    ballots, spoiled = [], 0
    for marks in cast_votes(random.Random(ward), 70):
        try:
            ballots.append(Ballot(marks))
        except ValueError:
            spoiled += 1
    standing = set(CANDIDATES)
    while True:
        votes = tally(ballots, standing)
        winner = max(votes, key=votes.get)
        if 2 * votes[winner] > sum(votes.values()):
            break
        standing.discard(min(votes, key=votes.get))
    duels = (tally(ballots, {winner, rival}) for rival in CANDIDATES if rival != winner)
    beats_all = all(2 * duel[winner] > sum(duel.values()) for duel in duels)
    return winner, votes, spoiled, beats_all


def inputs(n):
    return range(n)
