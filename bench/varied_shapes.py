"""Shapes of job that each have a task of their own, for bench/shapes.py."""

import heapq
import itertools
import math
import random
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def make_word(rng: random.Random) -> str:
    return "".join(rng.choices(SYLLABLES, k=rng.randint(1, 5)))


def luhn_valid(number: int) -> bool:
    """Say whether the last digit of an account number is its Luhn check digit."""
    total = 0
    while number:
        number, pair = divmod(number, 100)
        doubled = pair // 10 * 2
        total += pair % 10 + (doubled - 9 if doubled > 9 else doubled)
    return total % 10 == 0


def account_numbers() -> range:
    return range(10_000_000, 12_500_000)


def loan_schedule(loan: tuple[int, float, int]) -> list[tuple[int, float, float]]:
    """List the month, the interest paid and the balance left for each payment of a loan."""
    principal, yearly_rate, months = loan
    rate = yearly_rate / 12
    payment = round(principal * rate / (1 - (1 + rate) ** -months), 2)
    balance = float(principal)
    rows = []
    for month in range(1, months + 1):
        interest = round(balance * rate, 2)
        balance = round(balance + interest - payment, 2)
        rows.append((month, interest, balance))
    return rows


def loan_offers() -> list[tuple[int, float, int]]:
    return list(itertools.product((150_000, 250_000, 400_000), (0.03, 0.04, 0.05, 0.06), (180, 240, 300, 360)))


def simulate_queue(scenario: tuple[int, int]) -> dict[str, float]:
    """Simulate the customers of a call centre that has a given number of agents."""
    agents, customers = scenario
    rng = random.Random(agents)
    free_at = [0] * agents
    now = 0
    waits = []
    for _ in range(customers):
        now += int(rng.random() * 60)
        start = max(now, free_at[0])
        heapq.heapreplace(free_at, start + 30 + int(rng.random() * 400))
        waits.append(start - now)
    waits.sort()
    return {"agents": agents, "mean": sum(waits) / customers, "p99": waits[customers * 99 // 100]}


def staffing_scenarios() -> list[tuple[int, int]]:
    return [(agents, 220_000) for agents in (8, 9, 10)]


def parse_log_line(line: str) -> dict[str, Any]:
    """Split a line of an access log into a nested record."""
    client, method, target, status, size = line.split()
    path, _, query = target.partition("?")
    params = {}
    for field in query.split("&"):
        key, _, value = field.partition("=")
        params[key] = value
    return {
        "client": client,
        "request": {"method": method, "path": path.strip("/").split("/"), "params": params},
        "status": int(status),
        "bytes": int(size),
    }


def log_lines() -> list[str]:
    rng = random.Random(4)
    words = [make_word(rng) for _ in range(500)]
    return [
        f"client-{rng.randrange(5000)} {'POST' if i % 9 == 0 else 'GET'} "
        f"/shop/{rng.choice(words)}/{i}?q={rng.choice(words)}&page={i % 13} "
        f"{404 if i % 37 == 0 else 200} {rng.randrange(90_000)}"
        for i in range(120_000)
    ]


CITIES = [(i * 7919 % 1009, i * i * 31 % 997) for i in range(120)]
DISTANCES = [[math.isqrt((ax - bx) ** 2 + (ay - by) ** 2) for bx, by in CITIES] for ax, ay in CITIES]


def tour_fitness(tour: list[int]) -> int:
    """Measure a round trip, with a penalty for each city that is reached after its deadline."""
    length = penalty = 0
    previous = tour[-1]
    for city in tour:
        length += DISTANCES[previous][city]
        penalty += max(0, length - 500 * city) // 100
        previous = city
    return length + penalty


def population() -> list[list[int]]:
    rng = random.Random(5)
    return [rng.sample(range(len(CITIES)), len(CITIES)) for _ in range(300)]


def index_document(text: str) -> tuple[int, list[tuple[tuple[str, str], int]]]:
    """Count the words of a document and find its commonest pairs of words."""
    words = [word.strip(".,").lower() for word in text.split()]
    return len(words), Counter(itertools.pairwise(words)).most_common(10)


def documents() -> list[str]:
    rng = random.Random(6)
    vocabulary = [make_word(rng) + rng.choice(("", "", "", ",", ".")) for _ in range(300)]
    corpus = rng.choices(vocabulary, k=150_000)
    texts = []
    for _ in range(3000):
        length = min(120_000, int(130 * rng.paretovariate(1.1)))
        start = rng.randrange(len(corpus) - length)
        texts.append(" ".join(corpus[start : start + length]))
    return texts


def count_close_pairs(row: tuple[int, list[int]]) -> int:
    """Count the later fingerprints that differ from one fingerprint in few bits."""
    index, fingerprints = row
    own = fingerprints[index]
    return sum((own ^ other).bit_count() <= 20 for other in fingerprints[index + 1 :])


def triangle_rows() -> list[tuple[int, list[int]]]:
    rng = random.Random(7)
    fingerprints = [rng.getrandbits(60) for _ in range(6000)]
    return [(index, fingerprints) for index in range(len(fingerprints))]


def lucas_lehmer(exponent: int) -> bool:
    """Say whether 2 ** exponent - 1 is prime, for an odd prime exponent."""
    mersenne = (1 << exponent) - 1
    residue = 4
    for _ in range(exponent - 2):
        residue = (residue * residue - 2) % mersenne
    return residue == 0


def prime_exponents() -> list[int]:
    return [n for n in range(3, 3000, 2) if all(n % d for d in range(3, math.isqrt(n) + 1, 2))]


GAMMA = bytes(math.isqrt(level * 255) for level in range(256))


def develop_frame(frame: bytes) -> bytes:
    """Apply a gamma curve to a greyscale frame 1,024 pixels wide, and mirror it."""
    corrected = frame.translate(GAMMA)
    return b"".join(corrected[start : start + 1024][::-1] for start in range(0, len(corrected), 1024))


def frames() -> list[bytes]:
    rng = random.Random(9)
    return [rng.randbytes(1024 * 768) for _ in range(96)]


def best_portfolio(problem: tuple[int, int, int]) -> tuple[int, list[int]]:
    """Solve a knapsack problem, keeping the whole table to recover the items chosen."""
    seed, count, budget = problem
    rng = random.Random(seed)
    items = [(rng.randint(50, 900), rng.randint(300, 5000)) for _ in range(count)]
    table = [[0] * (budget + 1)]
    for cost, value in items:
        last = table[-1]
        table.append(last[:cost] + [max(last[b], last[b - cost] + value) for b in range(cost, budget + 1)])
    chosen = []
    left = budget
    for index in reversed(range(count)):
        if table[index + 1][left] != table[index][left]:
            chosen.append(index)
            left -= items[index][0]
    return table[-1][budget], chosen


def portfolio_problems() -> list[tuple[int, int, int]]:
    return [(seed, 70, 12_000) for seed in range(27)]


@dataclass(frozen=True)
class Option:
    spot: float
    strike: float
    volatility: float
    years: float
    american: bool


@dataclass(frozen=True)
class Quote:
    option: Option
    price: float


def price_option(option: Option) -> Quote:
    """Price a put: a European one by formula, an American one on a binomial tree."""
    rate = 0.03
    if not option.american:
        spread = option.volatility * math.sqrt(option.years)
        d1 = (math.log(option.spot / option.strike) + rate * option.years) / spread + spread / 2
        strike_now = option.strike * math.exp(-rate * option.years)
        price = strike_now * math.erfc((d1 - spread) / math.sqrt(2)) - option.spot * math.erfc(d1 / math.sqrt(2))
        return Quote(option, round(price / 2, 4))
    steps = 180
    up = math.exp(option.volatility * math.sqrt(option.years / steps))
    growth = math.exp(rate * option.years / steps)
    chance = (growth - 1 / up) / (up - 1 / up)
    payoffs = [option.strike - option.spot * up**level for level in range(-steps, steps + 1)]
    values = [max(payoff, 0.0) for payoff in payoffs[::2]]
    for step in reversed(range(steps)):
        values = [
            max((chance * values[j + 1] + (1 - chance) * values[j]) / growth, payoffs[steps - step + 2 * j])
            for j in range(step + 1)
        ]
    return Quote(option, round(values[0], 4))


def option_book() -> list[Option]:
    rng = random.Random(11)
    return [
        Option(rng.uniform(70, 130), 100.0, rng.uniform(0.1, 0.6), rng.randint(1, 24) / 12, rng.random() < 0.03)
        for _ in range(20_000)
    ]


class Readings(NamedTuple):
    hour: int
    values: list[int]


class Summary(NamedTuple):
    hour: int
    mean: float
    interval: tuple[float, float] | None


def summarise_hour(readings: Readings) -> Summary:
    """Average an hour of readings, and bootstrap a confidence interval for the last hour of each day."""
    hour, values = readings
    mean = sum(values) / len(values)
    if hour % 24 != 23:
        return Summary(hour, mean, None)
    rng = random.Random(hour)
    means = sorted(sum(rng.choices(values, k=len(values))) / len(values) for _ in range(1000))
    return Summary(hour, mean, (means[25], means[974]))


def hourly_readings() -> list[Readings]:
    rng = random.Random(12)
    return [Readings(hour, rng.choices(range(400, 900), k=60)) for hour in range(24 * 64)]


def edit_distance(pair: tuple[str, str]) -> int:
    """Find the Levenshtein distance between two strings."""
    first, second = pair
    previous = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        current = [i]
        for j, b in enumerate(second):
            current.append(min(previous[j + 1] + 1, current[j] + 1, previous[j] + (a != b)))
        previous = current
    return previous[-1]


def sequence_pairs() -> list[tuple[str, str]]:
    rng = random.Random(13)
    lengths = [rng.randint(8, 16) for _ in range(8000)] + [800] * 5
    return [("".join(rng.choices("ACGT", k=length)), "".join(rng.choices("ACGT", k=length))) for length in lengths]


PEOPLE = 60_000
FOLLOWS = {
    person: ((person * 7 + 1) % PEOPLE, (person * person + 3) % PEOPLE, (person * 389 + 17) % PEOPLE, person // 2)
    for person in range(PEOPLE)
}


def reach_by_hops(query: tuple[int, int]) -> list[int]:
    """Count the people at each distance from one person in the shared graph, up to a limit."""
    source, limit = query
    hops = {source: 0}
    waiting = deque([source])
    counts = [1] + [0] * limit
    while waiting:
        person = waiting.popleft()
        distance = hops[person] + 1
        if distance > limit:
            break
        for other in FOLLOWS[person]:
            if other not in hops:
                hops[other] = distance
                counts[distance] += 1
                waiting.append(other)
    return counts


def reach_queries() -> list[tuple[int, int]]:
    rng = random.Random(14)
    return [(rng.randrange(PEOPLE), limit) for limit in [30] * 6 + [3] * 2500]


def random_walk(seed: int) -> list[tuple[float, float]]:
    """Trace every position of a damped particle that is pushed at random."""
    rng = random.Random(seed)
    x = y = vx = vy = 0.0
    path = []
    for _ in range(4000):
        vx = 0.9 * vx + rng.random() - 0.5
        vy = 0.9 * vy + rng.random() - 0.5
        x += vx
        y += vy
        path.append((x, y))
    return path


def walk_seeds() -> range:
    return range(250)


def batch_gradient(batch: tuple[list[float], list[tuple[list[float], float]]]) -> list[float]:
    """Find the least-squares gradient of a linear model over one shard of a mini-batch."""
    weights, examples = batch
    gradient = [0.0] * len(weights)
    for features, target in examples:
        error = sum(weights[i] * feature for i, feature in enumerate(features)) - target
        for i, feature in enumerate(features):
            gradient[i] += error * feature
    return gradient


def batch_shards() -> list[tuple[list[float], list[tuple[list[float], float]]]]:
    rng = random.Random(16)
    weights = [rng.uniform(-1, 1) for _ in range(24)]
    return [(weights, [([rng.random() for _ in weights], rng.random()) for _ in range(100)]) for _ in range(8)]


SHAPES: list[tuple[str, Callable[[Any], Any], Callable[[], Sequence[Any]], int]] = [
    ("2,500,000 tasks of 1 us, a range in and booleans out", luhn_valid, account_numbers, 1),
    ("48 tasks of 0.3 ms, tables out", loan_schedule, loan_offers, 1),
    ("3 tasks of 200 ms", simulate_queue, staffing_scenarios, 1),
    ("120,000 tasks of 3 us, strings in and nested dicts out", parse_log_line, log_lines, 1),
    ("60 calls of 300 tasks of 50 us, shared table", tour_fitness, population, 60),
    ("3,000 texts of 1 kB to 1 MB, heavy-tailed", index_document, documents, 1),
    ("6,000 tasks of up to 0.6 ms, longest first, one list in every input", count_close_pairs, triangle_rows, 1),
    ("429 tasks of up to 60 ms, longest last", lucas_lehmer, prime_exponents, 1),
    ("96 tasks of 1 ms, 768 kB of bytes in and out", develop_frame, frames, 1),
    ("27 tasks of 180 ms that use 20 MB each", best_portfolio, portfolio_problems, 1),
    ("20,000 dataclasses, 97% of 2 us and 3% of 4 ms", price_option, option_book, 1),
    ("1,536 namedtuples, every 24th 6 ms and the rest 1 us", summarise_hour, hourly_readings, 1),
    ("8,000 tasks of 40 us, then 5 of 150 ms", edit_distance, sequence_pairs, 1),
    ("6 tasks of 70 ms, then 2,500 of 40 us, shared graph", reach_by_hops, reach_queries, 1),
    ("250 tasks of 1.5 ms, 4,000 tuples out of each", random_walk, walk_seeds, 1),
    ("200 calls of 8 tasks of 0.3 ms, nested lists in", batch_gradient, batch_shards, 200),
]
