"""Apply a daily, weekly and monthly retention policy to snapshots and write the manifest."""
import hashlib
import json
import random
import zlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain

KIND = "library"

START = datetime(2023, 1, 1, 2, 30)
PERIODS = {
    "daily": lambda moment: moment.date(),
    "weekly": lambda moment: moment.isocalendar()[:2],
    "monthly": lambda moment: moment.strftime("%Y-%m"),
}


@dataclass(order=True)
class Snapshot:
    taken: datetime
    chunks: tuple[int, ...] = field(compare=False)
    reasons: list[str] = field(default_factory=list, compare=False)


def take_snapshots(volume):
    rng = random.Random(volume)
    moment = START + timedelta(days=rng.randrange(700))
    chunks = list(range(8))
    for serial in range(8, 48):
        moment += timedelta(hours=rng.choice([6, 24, 24, 48, 120]), seconds=rng.randrange(900))
        chunks[rng.randrange(len(chunks))] = serial
        yield Snapshot(moment, tuple(chunks))


def mark(snapshots, policy):
    for period, wanted in policy.items():
        seen = set()
        for snapshot in snapshots:
            bucket = PERIODS[period](snapshot.taken)
            if bucket in seen:
                continue
            if len(seen) == wanted:
                break
            seen.add(bucket)
            snapshot.reasons.append(period)


def task(x):
    volume, policy_text = x
    snapshots = sorted(take_snapshots(volume), reverse=True)
    policy = json.loads(policy_text)
    mark(snapshots, policy)
    kept = [s for s in snapshots if s.reasons]

    references = Counter(chain.from_iterable(s.chunks for s in snapshots))
    references.subtract(chain.from_iterable(s.chunks for s in snapshots if not s.reasons))
    freed = sum(count == 0 for count in references.values())

    manifest = json.dumps({
        "volume": f"vol-{volume:08x}",
        "policy": policy,
        "snapshots": [
            {"taken": s.taken.isoformat(timespec="minutes"), "chunks": s.chunks, "why": s.reasons}
            for s in kept
        ],
    }, sort_keys=True, separators=(",", ":")).encode()
    span = kept[0].taken - kept[-1].taken
    fingerprint = hashlib.sha256(manifest).hexdigest()[:12]
    return len(kept), freed, span.days, len(zlib.compress(manifest)), fingerprint


def inputs(n):
    policies = [
        json.dumps({"daily": daily, "weekly": weekly, "monthly": monthly})
        for daily, weekly, monthly in [(7, 4, 3), (3, 2, 1), (5, 8, 0), (14, 0, 2)]
    ]
    return [(i, policies[i % len(policies)]) for i in range(n)]
