"""Shapes of job that were written without sight of the scheduler, for bench/shapes.py."""

import heapq
import itertools
import math
import random
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

# Logistics


def container_check_digit(serial: int) -> int:
    """Return the ISO 6346 check digit of a container whose owner code is fixed."""
    total = 185
    rest = serial
    for weight in (512, 256, 128, 64, 32, 16):
        total += rest % 10 * weight
        rest //= 10
    return total % 11 % 10


def container_serials() -> range:
    return range(1_000_000)


def plan_round(stops: list[tuple[int, int]]) -> tuple[int, list[int]]:
    """Order a van's stops by nearest neighbour, then improve the order with four passes of 2-opt."""
    blocks = [[abs(ax - bx) + abs(ay - by) for bx, by in stops] for ax, ay in stops]
    tour = [0]
    waiting = list(range(1, len(stops)))
    while waiting:
        nearest = min(waiting, key=blocks[tour[-1]].__getitem__)
        waiting.remove(nearest)
        tour.append(nearest)
    tour.append(0)
    for _ in range(4):
        for i, j in itertools.combinations(range(1, len(stops)), 2):
            a, b, c, d = tour[i - 1], tour[i], tour[j], tour[j + 1]
            if blocks[a][c] + blocks[b][d] < blocks[a][b] + blocks[c][d]:
                tour[i : j + 1] = reversed(tour[i : j + 1])
    return sum(blocks[a][b] for a, b in itertools.pairwise(tour)), tour


def delivery_rounds() -> list[list[tuple[int, int]]]:
    rng = random.Random(1)
    sizes = sorted((min(450, int(25 * rng.paretovariate(1.4))) for _ in range(350)), reverse=True)
    return [[(rng.randrange(900), rng.randrange(900)) for _ in range(size)] for size in sizes]


def load_truck(job: tuple[int, list[tuple[int, int]]]) -> tuple[int, list[int]]:
    """Choose the most valuable pallets that fit, keeping the whole knapsack table to trace the choice back."""
    capacity, pallets = job
    table = [[0] * (capacity + 1)]
    for weight, value in pallets:
        last = table[-1]
        table.append(last[:weight] + [max(last[weight + i], last[i] + value) for i in range(len(last) - weight)])
    chosen = []
    room = capacity
    for index in reversed(range(len(pallets))):
        if table[index + 1][room] != table[index][room]:
            chosen.append(index)
            room -= pallets[index][0]
    return table[-1][capacity], chosen


def truck_loads() -> list[tuple[int, list[tuple[int, int]]]]:
    rng = random.Random(2)
    return [(18_000, [(rng.randint(200, 1400), rng.randint(300, 9000)) for _ in range(40)]) for _ in range(17)]


# Genetics

TO_BASES = bytes(b"ACGT"[code % 4] for code in range(256))
COMPLEMENT = dict(zip("ACGT", "TGCA", strict=True))
REFERENCE = random.Random(3).randbytes(120_000).translate(TO_BASES).decode()
SEED_INDEX = {REFERENCE[start : start + 12]: start for start in range(len(REFERENCE) - 11)}


def place_read(read: str) -> tuple[int, str, int] | None:
    """Return a read's position, strand and count of mismatches against the shared reference."""
    for strand in "+-":
        bases = read if strand == "+" else "".join(COMPLEMENT[base] for base in reversed(read))
        for offset in range(0, len(bases) - 11, 12):
            start = SEED_INDEX.get(bases[offset : offset + 12], -1) - offset
            if 0 <= start <= len(REFERENCE) - len(bases):
                mismatches = sum(base != REFERENCE[start + i] for i, base in enumerate(bases))
                if mismatches <= 4:
                    return start, strand, mismatches
    return None


def short_reads() -> list[str]:
    rng = random.Random(4)
    reads = []
    for _ in range(80_000):
        start = rng.randrange(len(REFERENCE) - 100)
        error = start + rng.randrange(100)
        if rng.random() < 0.1:
            reads.append(rng.randbytes(100).translate(TO_BASES).decode())
        else:
            reads.append(REFERENCE[start:error] + rng.choice("ACGT") + REFERENCE[error + 1 : start + 100])
    return reads


def mask_repeats(contig: bytes) -> bytes:
    """Put into lower case each 64-base window that is poor in G and C."""
    masked = bytearray(contig)
    for start in range(0, len(contig), 64):
        window = contig[start : start + 64]
        if window.count(b"G") + window.count(b"C") < 26:
            masked[start : start + 64] = window.lower()
    return bytes(masked)


def contigs() -> list[bytes]:
    rng = random.Random(5)
    return [rng.randbytes(rng.randint(200_000, 1_000_000)).translate(TO_BASES) for _ in range(60)]


def allele_drift(job: tuple[int, int]) -> dict[str, Any]:
    """Follow a new allele in a Wright-Fisher population until it is lost or fixed, or the study ends."""
    seed, population = job
    rng = random.Random(seed)
    copies = 1
    history = []
    while 0 < copies < population and len(history) < 1200:
        share = copies / population
        copies = sum(rng.random() < share for _ in range(population))
        history.append(copies)
    return {"seed": seed, "fixed": copies == population, "history": history}


def drift_trials() -> list[tuple[int, int]]:
    return [(seed, 600) for seed in range(6000)]


# Accounting


@dataclass(frozen=True)
class Loan:
    account: str
    cents: int
    basis_points: int
    months: int


class Instalment(NamedTuple):
    month: int
    interest: int
    principal: int
    balance: int


def amortise(loan: Loan) -> list[Instalment]:
    """Return the monthly schedule of a loan that is repaid in equal parts of principal."""
    balance = loan.cents
    schedule = []
    for month in range(1, loan.months + 1):
        interest = balance * loan.basis_points // 120_000
        principal = balance // (loan.months - month + 1)
        balance -= principal
        schedule.append(Instalment(month, interest, principal, balance))
    return schedule


def loans() -> list[Loan]:
    rng = random.Random(6)
    return [
        Loan(f"LN-{number:06}", rng.randint(500_000, 60_000_000), rng.randint(150, 900), rng.choice((36, 60, 360)))
        for number in range(1500)
    ]


VAT_PERCENT = {"standard": 20, "reduced": 5, "zero": 0}


def total_invoice(invoice: dict[str, Any]) -> dict[str, Any]:
    """Total an invoice by VAT band, after the customer's discount."""
    net: Counter[str] = Counter()
    for line in invoice["lines"]:
        net[line["band"]] += line["quantity"] * line["cents"] * (100 - invoice["customer"]["discount"]) // 100
    bands = {band: {"net": cents, "vat": cents * VAT_PERCENT[band] // 100} for band, cents in sorted(net.items())}
    return {"number": invoice["number"], "bands": bands, "due": sum(b["net"] + b["vat"] for b in bands.values())}


def invoices() -> list[dict[str, Any]]:
    rng = random.Random(7)
    bands = list(VAT_PERCENT)
    return [
        {
            "number": f"INV-{number:05}",
            "customer": {"name": f"Customer {rng.randrange(300)}", "discount": rng.choice((0, 0, 5, 10))},
            "lines": [
                {"quantity": rng.randint(1, 20), "cents": rng.randint(50, 40_000), "band": rng.choice(bands)}
                for _ in range(rng.randint(1, 12))
            ],
        }
        for number in range(1200)
    ]


def reconcile_day(job: tuple[int, list[int]]) -> int:
    """Count the sets of open items whose sum is the day's unexplained bank balance."""
    target, items = job
    ways = {0: 1}
    for item in items:
        for total, count in list(ways.items()):
            if total + item <= target:
                ways[total + item] = ways.get(total + item, 0) + count
    return ways.get(target, 0)


def banking_days() -> list[tuple[int, list[int]]]:
    rng = random.Random(8)
    counts = [36 if day % 32 == 31 else 8 for day in range(768)]
    return [(15_000, [rng.randint(100, 3000) for _ in range(count)]) for count in counts]


# Games


def score_strategy(thresholds: tuple[int, ...]) -> float:
    """Return the mean turns that a strategy for the dice game Pig needs to reach 100, over six games."""
    rng = random.Random(sum(value << 5 * place for place, value in enumerate(thresholds)))
    turns = 0
    for _ in range(6):
        banked = 0
        while banked < 100:
            turns += 1
            held = 0
            while held < thresholds[banked // 10] and banked + held < 100:
                roll = rng.randint(1, 6)
                if roll == 1:
                    held = 0
                    break
                held += roll
            banked += held
    return turns / 6


def strategies() -> list[tuple[int, ...]]:
    rng = random.Random(9)
    return [tuple(rng.randint(8, 31) for _ in range(10)) for _ in range(240)]


LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def solve_opening(board: str) -> int:
    """Return the value of a noughts-and-crosses position to the side that moves next, by full search."""
    if any(board[a] == board[b] == board[c] != "." for a, b, c in LINES):
        return -1
    mark = "O" if board.count("X") > board.count("O") else "X"
    return max((-solve_opening(board[:i] + mark + board[i + 1 :]) for i in range(9) if board[i] == "."), default=0)


def openings() -> list[str]:
    return ["X........", ".X.......", "....X...."]


# Mapping

TOWN_SIDE = 130
STREETS = [
    [
        (ny * TOWN_SIDE + nx, 20 + (x * 31 + y * 17 + nx * ny) % 70)
        for nx, ny in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        if 0 <= nx < TOWN_SIDE and 0 <= ny < TOWN_SIDE
    ]
    for y in range(TOWN_SIDE)
    for x in range(TOWN_SIDE)
]


def reachable_junctions(job: tuple[int, int]) -> frozenset[int]:
    """Return the junctions of the shared street map that lie within a travel time of a start."""
    start, limit = job
    best = {start: 0}
    queue = [(0, start)]
    while queue:
        seconds, junction = heapq.heappop(queue)
        if seconds > best[junction]:
            continue
        for neighbour, cost in STREETS[junction]:
            if seconds + cost < best.get(neighbour, limit + 1):
                best[neighbour] = seconds + cost
                heapq.heappush(queue, (seconds + cost, neighbour))
    return frozenset(best)


def isochrones() -> list[tuple[int, int]]:
    rng = random.Random(10)
    starts = [rng.randrange(len(STREETS)) for _ in range(120)]
    return [(start, minutes * 60) for minutes in (2, 5, 10, 20, 40) for start in starts]


def shade_tile(tile: tuple[int, int]) -> bytes | None:
    """Shade the relief of a map tile, or return None for open sea."""
    column, row = tile
    if (column - 27) ** 2 + (row - 11) ** 2 > 40:
        return None
    pixels = bytearray()
    for y in range(row * 192, (row + 1) * 192):
        for x in range(column * 192, (column + 1) * 192):
            slope = math.cos(x / 41) * math.sin(y / 57) + 0.4 * math.cos((x + y) / 13)
            pixels.append(round(128 + 110 * slope / math.hypot(1, slope)))
    return bytes(pixels)


def map_tiles() -> list[tuple[int, int]]:
    return [(column, row) for row in range(48) for column in range(48)]


# Education


class AnswerSheet(NamedTuple):
    pupil: str
    answers: str


@dataclass
class Mark:
    pupil: str
    percent: float
    revise: list[int]


ANSWER_KEY = "".join(random.Random(11).choices("ABCD", k=120))


def mark_sheet(sheet: AnswerSheet) -> Mark:
    """Mark a multiple-choice paper and list the topics, of ten questions each, that need revision."""
    wrong = Counter(number // 10 for number, answer in enumerate(sheet.answers) if answer != ANSWER_KEY[number])
    percent = round(100 * (1 - wrong.total() / len(ANSWER_KEY)), 1)
    return Mark(sheet.pupil, percent, sorted(topic for topic, count in wrong.items() if count > 3))


def answer_sheets() -> list[AnswerSheet]:
    rng = random.Random(12)
    return [
        AnswerSheet(f"Pupil {number}", "".join(key if rng.random() < 0.7 else rng.choice("ABCD") for key in ANSWER_KEY))
        for number in range(28)
    ]


def longest_shared_passage(pair: tuple[str, str]) -> int:
    """Return the length in words of the longest passage that two pieces of coursework share."""
    first, second = (text.split() for text in pair)
    longest = 0
    above = [0] * (len(second) + 1)
    for word in first:
        above = [0] + [above[i] + 1 if word == other else 0 for i, other in enumerate(second)]
        longest = max(longest, *above)
    return longest


def coursework_pairs() -> list[tuple[str, str]]:
    rng = random.Random(13)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(900)]
    answers = [" ".join(rng.choices(words, k=rng.randint(40, 80))) for _ in range(90)]
    essays = [" ".join(rng.choices(words, k=1400)) for _ in range(4)]
    return [*itertools.combinations(answers, 2), *itertools.combinations(essays, 2)]


# Scheduling


@dataclass(frozen=True)
class Clinic:
    seed: int
    doctors: int
    slot_minutes: int
    days: int


def simulate_clinic(clinic: Clinic) -> tuple[float, int]:
    """Return the mean wait in minutes and the longest queue that an appointment plan leads to."""
    rng = random.Random(clinic.seed)
    waited = patients = longest = 0
    for _ in range(clinic.days):
        free_at = [0] * clinic.doctors
        queue: deque[int] = deque()
        for arrival in range(0, 480, clinic.slot_minutes):
            while queue and queue[0] <= arrival:
                queue.popleft()
            start = max(arrival, free_at[0])
            heapq.heapreplace(free_at, start + rng.randint(5, 35))
            if start > arrival:
                queue.append(start)
            waited += start - arrival
            patients += 1
            longest = max(longest, len(queue))
    return round(waited / patients, 3), longest


def clinic_plans() -> list[Clinic]:
    plans = itertools.product(range(2, 10), range(3, 9))
    return [Clinic(seed, doctors, slot, 900) for seed, (doctors, slot) in enumerate(plans)]


SHAPES: list[tuple[str, Callable[[Any], Any], Callable[[], Sequence[Any]], int]] = [
    ("1,000,000 tasks of 1 us, a range in and digits out", container_check_digit, container_serials, 1),
    ("350 heavy-tailed tasks, longest first", plan_round, delivery_rounds, 1),
    ("17 even tasks that each build a table of about 20 MB", load_truck, truck_loads, 1),
    ("80,000 short strings looked up in a shared index", place_read, short_reads, 1),
    ("60 tasks with 0.2 to 1 MB of bytes in and out", mask_repeats, contigs, 1),
    ("6,000 heavy-tailed tasks with inputs that look alike", allele_drift, drift_trials, 1),
    ("1,500 dataclasses in, 36 to 360 namedtuples out of each", amortise, loans, 1),
    ("1,200 tiny tasks with nested dicts in and out", total_invoice, invoices, 1),
    ("768 tasks, every 32nd one long", reconcile_day, banking_days, 1),
    ("50 generations of 240 short tasks", score_strategy, strategies, 50),
    ("3 long recursive searches", solve_opening, openings, 1),
    ("600 searches of a shared graph, shortest first, sets out", reachable_junctions, isochrones, 1),
    ("2,304 tasks, empty but for a cluster of 129 long ones", shade_tile, map_tiles, 1),
    ("40 calls of 28 tiny tasks, namedtuples in and dataclasses out", mark_sheet, answer_sheets, 40),
    ("4,011 pairs of texts with 6 stragglers at the end", longest_shared_passage, coursework_pairs, 1),
    ("a sweep of 48 long tasks whose lengths form a sawtooth", simulate_clinic, clinic_plans, 1),
]
