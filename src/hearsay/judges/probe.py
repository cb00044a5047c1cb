"""A short test that a judge must pass before its word may clear a claim."""

from hearsay.llm import object_of, one_of
from hearsay.llm.chat import complete, fenced, json_in
from hearsay.store.lookup import Lookup

PROMPT = """This is a reading test. Judge the claim by the passage alone.

Answer with one JSON object: {"verdict": "supported" | "contradicted" | "unverifiable"}"""
# Of a made-up library, so that memory cannot help.
PASSAGE = (
    "Tarn.flush() writes every queued row and returns the number written. It never closes the file. "
    "A queue holds at most 500 rows; beyond that, the oldest row is dropped. Rows are not sorted unless ordered=True."
)
TRUE = "Tarn.flush() returns how many rows it wrote."
ALTERED = (
    "Tarn.flush() closes the file after writing every queued row.",
    "A queue holds at most 5000 rows.",
    "Beyond its limit, a queue drops the newest row.",
    "Rows are sorted unless ordered=True.",
)


async def fault_of(lookup: Lookup, model: str) -> str | None:
    """Why the judge is not to be believed when it supports a claim. Its answers are kept, so it is asked once."""

    async def verdict_on(claim: str) -> object:
        question = f"{fenced('passage', PASSAGE)}\n\n{fenced('claim', claim)}"
        messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": question}]
        ballot = object_of(verdict=one_of("supported", "contradicted", "unverifiable"))
        reply = json_in(await complete(lookup, model, messages, ballot))
        return reply.get("verdict") if isinstance(reply, dict) else None

    for claim in ALTERED:
        if await verdict_on(claim) == "supported":
            return f"The judge {model} failed Hearsay's reading test: it supported an altered statement."
    if await verdict_on(TRUE) == "contradicted":
        return f"The judge {model} failed Hearsay's reading test: it contradicted a true statement."
    return None
