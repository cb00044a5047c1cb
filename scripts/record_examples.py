"""Records the facts of the bundled examples. Nothing is written if a verdict would change on replay."""

import asyncio
import sys

from hearsay import Context
from hearsay.library.examples import AUDIENCE, EXAMPLES, FOLDER, PROJECT


def verdicts(result):
    return [(each.verdict, each.reason) for each in getattr(result, "claims", [result])]


async def record(example) -> bytes:
    async with Context.create(use_models=False, audience_data=AUDIENCE if example.kind == "taste" else None) as context:
        recorded = context.record()
        live = await example.run(context)
    evidence = recorded().encode()
    if getattr(live, "incomplete", False) or verdicts(live) != verdicts(await example.replay(evidence)):
        sys.exit(f"{example.id}: a look-up failed, or the replay differs from the run. Nothing was written.")
    return evidence


chosen = {"project": PROJECT} if sys.argv[1:] == ["project"] else EXAMPLES
for name, content in {name: asyncio.run(record(example)) for name, example in chosen.items()}.items():
    (FOLDER / f"{name}.json").write_bytes(content)
    print(f"{name}: {len(content):,} bytes")
