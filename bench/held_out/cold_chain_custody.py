"""Seal and verify the chain-of-custody record of a vaccine shipment."""
import hashlib
import json
import random

KIND = "library"

HANDLERS = ["plant", "air cargo", "customs", "dépôt central", "courier", "clinic"]
GENESIS = "0" * 64


def fingerprint(record):
    canonical = json.dumps(record, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode("utf-8")).hexdigest()


def make_document(lot, rng):
    previous = GENESIS
    entries = []
    for seq in range(18):
        record = {
            "seq": seq,
            "handler": HANDLERS[seq // 3],
            "check": {"tenths_c": rng.randint(18, 84), "seal_ok": rng.random() > 0.02},
            "cartons": [f"{lot}-{c}" for c in range(3)],
            "note": None,
            "previous": previous,
        }
        previous = fingerprint(record)
        entries.append({"record": record, "digest": previous})
    if rng.random() < 0.2:  # somebody corrects a reading afterwards
        rng.choice(entries)["record"]["note"] = "re-read"
    return json.dumps({"lot": lot, "entries": entries})


def merkle_root(digests):
    level = [bytes.fromhex(d) for d in digests]
    while len(level) > 1:
        if len(level) % 2:
            level.append(level[-1])
        level = [hashlib.sha256(a + b).digest() for a, b in zip(level[::2], level[1::2])]
    return level[0].hex()


def task(lot):
    entries = json.loads(make_document(lot, random.Random(lot)))["entries"]
    previous, broken_at, excursions = GENESIS, -1, 0
    for entry in entries:
        record = entry["record"]
        if record["previous"] != previous or fingerprint(record) != entry["digest"]:
            broken_at = record["seq"]
        if not (record["check"]["seal_ok"] and 20 <= record["check"]["tenths_c"] <= 80):
            excursions += 1
        previous = entry["digest"]
    return broken_at, excursions, merkle_root(e["digest"] for e in entries)[:16]


def inputs(n):
    return [f"LOT{i:06X}" for i in range(n)]
