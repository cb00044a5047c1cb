"""Scores the table source on real data: pairs are labelled on one half of the people and judged on the other."""

import asyncio
import csv
import gzip
import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from hearsay import Context, acheck_claims
from hearsay.model.taste import name_key

# The least weight of a fan, and the number of splits. One split of the films has only about 100 linked pairs.
TABLES = {"films": (4, 8), "artists": (1, 2)}
FEWEST_FANS = 60


def labelled_pairs(rows, held_out, floor):
    likes = [(row["person"], row["item"]) for row in rows if float(row["weight"]) >= floor]
    keys = Counter(name_key(item) for item in {row["item"] for row in rows})
    popular = {
        item
        for item, fans in Counter(item for _, item in likes).items()
        if fans >= FEWEST_FANS and keys[name_key(item)] == 1
    }
    fans, degree = defaultdict(set), Counter()
    for person, item in likes:
        if person in held_out and item in popular:
            fans[item].add(person)
            degree[person] += 1
    for audience in sorted(popular):
        share = sum(degree[person] - 1 for person in fans[audience]) / (degree.total() - len(fans[audience]))
        for pick in sorted(popular - {audience}):
            seen, expected = len(fans[audience] & fans[pick]), share * len(fans[pick])
            if seen >= 10 and seen >= 2 * expected:
                yield audience, pick, "linked"
            elif expected >= 5 and seen <= 0.8 * expected:
                yield audience, pick, "unlinked"


async def score(table, floor, seed, folder):
    with gzip.open(table, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    people = sorted({row["person"] for row in rows})
    held_out = set(random.Random(seed).sample(people, len(people) // 2))
    half = folder / f"{seed}-{table.stem}"
    with half.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row for row in rows if row["person"] not in held_out)
    by_audience, counts = defaultdict(list), Counter()
    for audience, pick, label in labelled_pairs(rows, held_out, floor):
        by_audience[audience].append((pick, label))
    async with Context.create(env={"HEARSAY_CACHE_DIR": str(folder)}, audience_data=half) as context:
        for audience, pairs in by_audience.items():
            for group in (pairs[start : start + 25] for start in range(0, len(pairs), 25)):
                claims = [{"type": "audience_affinity", "subject": audience, "value": pick} for pick, _ in group]
                report = await acheck_claims(claims, context=context)
                counts.update((label, claim.verdict) for (_, label), claim in zip(group, report.claims, strict=True))
    return counts


passed = True
with tempfile.TemporaryDirectory() as folder:
    for name, (floor, splits) in TABLES.items():
        table = Path(sys.argv[1], f"{name}.csv.gz")
        counts = sum((asyncio.run(score(table, floor, seed, Path(folder))) for seed in range(1, splits + 1)), Counter())
        for label, wrong, limit in (("linked", "contradicted", 0.02), ("unlinked", "supported", 0.03)):
            total = sum(n for (each, _), n in counts.items() if each == label)
            errors, decided = counts[label, wrong] / total, 1 - counts[label, "unverifiable"] / total
            print(
                f"{name}, {splits} splits, {total:,} {label} pairs: {errors:.1%} {wrong}, {decided:.1%} decided",
                flush=True,
            )
            passed &= errors <= limit and decided >= 0.8
sys.exit(not passed)
