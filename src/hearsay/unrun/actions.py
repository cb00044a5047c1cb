"""The inputs that a workflow gives an Action, against the action.yml at that ref."""

import asyncio
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

import yaml
from msgspec.structs import replace

from hearsay.code.tally import Result
from hearsay.model.claims import Fields
from hearsay.model.findings import Decided, Proof
from hearsay.model.text import nearest_of, shorten
from hearsay.project.documents import Document
from hearsay.sources.packages.registries import actions
from hearsay.unrun.files import Files, claim_at

WORKFLOW = re.compile(r"(?:^|/)(?:\.github/workflows/[^/]+|action)\.ya?ml$")
USES = re.compile(r"(\w[\w.-]*/[\w.-]+)((?:/[\w.-]+)*)@([\w./-]+)")
OF_A_CONTAINER = ("args", "entrypoint")


class Step(NamedTuple):
    action: str  # as `uses` has it
    keys: list[yaml.ScalarNode]  # under `with`


async def check(files: Files) -> list[Result]:
    steps = []
    for document in (each for each in files.named(WORKFLOW) if "with:" in each.text):
        try:
            root = yaml.compose(document.text, yaml.BaseLoader)
        except yaml.YAMLError:
            files.leave_out("inputs", document)
        else:
            steps += [(document, step) for step in _steps_in(root, set())]
    found = await asyncio.gather(*(_of_step(document, step, files) for document, step in steps))
    return [result for results in found for result in results]


def _steps_in(node: yaml.Node | None, seen: set[int]) -> Iterator[Step]:
    """`seen` holds the nodes that have been visited, since an anchor may lead back to one."""
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    children = node.value
    if isinstance(node, yaml.MappingNode):
        table = {key.value: value for key, value in node.value if isinstance(key, yaml.ScalarNode)}
        uses, given, children = table.get("uses"), table.get("with"), table.values()
        if isinstance(uses, yaml.ScalarNode) and isinstance(given, yaml.MappingNode):
            keys = [key for key, _ in given.value if isinstance(key, yaml.ScalarNode) and key.value != "<<"]
            yield Step(uses.value, keys)
    for child in children:
        yield from _steps_in(child, seen)


async def _of_step(document: Document, step: Step, files: Files) -> list[Result]:
    keys = [key for key in step.keys if document.is_reported(key.start_mark.index, key.end_mark.index)]
    action = USES.fullmatch(step.action)
    if not keys or not action or action[2].endswith((".yml", ".yaml")) or files.project.owns(action[1]):
        return []
    name, folder, ref = action.groups()
    if not (declared := await actions.inputs_of(files.fetcher.lookup, name, folder, ref)):
        files.fetcher.lookup.note(f"The inputs of {step.action} were not checked: it is private, or declares none.")
        return []
    url, inputs = declared
    known = {each.lower() for each in (*inputs, *OF_A_CONTAINER)}
    fields = Fields(ecosystem="actions", package=name, version=ref, symbol=step.action)
    unknown = [key for key in keys if key.value.lower().replace(" ", "_") not in known]
    return [_finding(document, key, fields, url, inputs) for key in unknown]


def _finding(document: Document, key: yaml.ScalarNode, action: Fields, url: str, inputs: list[str]) -> Result:
    start, end, fields = key.start_mark.index, key.end_mark.index, replace(action, parameter=key.value)
    statement = f"{action.symbol} takes the input {key.value}."
    claim = claim_at(document, start, end, "parameter_exists", "unknown-input", statement, fields)
    proof = Proof("artifact", url, shorten(f"inputs: {', '.join(inputs)}", 600), "action.yml")
    reason = f"{action.symbol} declares no input `{key.value}`."
    return claim, Decided(False, proof, reason, nearest_of(get_close_matches(key.value, inputs, 2)))
