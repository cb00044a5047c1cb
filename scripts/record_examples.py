"""Records the facts of the bundled examples. Nothing is written if a verdict would change on replay."""

import asyncio
import sys

from hearsay import Context
from hearsay.api.examples import EXAMPLES, FOLDER


async def record(example) -> bytes:
    async with Context.create(use_models=False) as context:
        recorded = context.record()
        live = await example.run(context)
    evidence = recorded().encode()
    replayed = await example.replay(evidence)
    if live.incomplete or [(c.statement, c.verdict) for c in live.claims] != [
        (c.statement, c.verdict) for c in replayed.claims
    ]:
        sys.exit(f"{example.id}: a look-up failed, or the replay differs from the run. Nothing was written.")
    return evidence


for name, content in {name: asyncio.run(record(example)) for name, example in EXAMPLES.items()}.items():
    (FOLDER / f"{name}.json").write_bytes(content)
    print(f"{name}: {len(content):,} bytes")
