"""Count a council election by single transferable vote."""
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

KIND = "objects"

NAMES = ["Abara", "Brandt", "Castillo", "Devlin", "Eklund", "Farouk", "Grieve", "Hoshino"]


@dataclass
class Ballot:
    preferences: list[str]
    weight: int = 1000


@dataclass
class Candidate:
    name: str
    stance: float
    pile: list[Ballot] = field(default_factory=list)

    @property
    def votes(self) -> int:
        return sum(ballot.weight for ballot in self.pile)


class Election:
    def __init__(self, candidates: list[Candidate], ballots: list[Ballot], seats: int) -> None:
        self.running = {candidate.name: candidate for candidate in candidates}
        self.seats = seats
        self.quota = sum(ballot.weight for ballot in ballots) // (seats + 1) + 1
        self.exhausted = 0
        self.distribute(ballots)

    def distribute(self, ballots: list[Ballot]) -> None:
        for ballot in ballots:
            choice = next((name for name in ballot.preferences if name in self.running), None)
            if choice is None:
                self.exhausted += ballot.weight
            else:
                self.running[choice].pile.append(ballot)

    def winners(self) -> Iterator[str]:
        vacant = self.seats
        while vacant:
            standings = sorted(self.running.values(), key=lambda candidate: (-candidate.votes, candidate.name))
            leader, votes = standings[0], standings[0].votes
            if votes >= self.quota or len(standings) <= vacant:
                yield leader.name
                vacant -= 1
                for ballot in leader.pile:
                    ballot.weight = ballot.weight * max(votes - self.quota, 0) // max(votes, 1)
                leaving = leader
            else:
                leaving = standings[-1]
            del self.running[leaving.name]
            self.distribute(leaving.pile)


def cast_ballot(candidates: list[Candidate], rng: random.Random) -> Ballot:
    view = rng.gauss(0, 0.6)
    ranked = sorted(candidates, key=lambda candidate: abs(candidate.stance - view))
    return Ballot([candidate.name for candidate in ranked[:rng.randint(2, 5)]])


def task(x: int) -> tuple[str, int]:
    rng = random.Random(x)
    candidates = [Candidate(name, rng.uniform(-1, 1)) for name in rng.sample(NAMES, rng.randint(6, 8))]
    ballots = [cast_ballot(candidates, rng) for _ in range(rng.randint(60, 100))]
    election = Election(candidates, ballots, seats=3)
    elected = ",".join(election.winners())
    return elected, election.exhausted


def inputs(n: int) -> range:
    return range(n)
