"""The inputs that a workflow gives an Action, against the action.yml at that ref."""

import asyncio
import re
from collections.abc import Iterator
from difflib import get_close_matches

import yaml

from hearsay.code.tally import Result
from hearsay.model.claims import Fields
from hearsay.model.findings import Decided, Proof
from hearsay.model.text import listed, shorten
from hearsay.project.documents import Document
from hearsay.sources.packages.registries import actions
from hearsay.unrun.files import Files, claim_at

WORKFLOW = re.compile(r"(?:^|/)(?:\.github/workflows/[^/]+|action)\.ya?ml$")
USES = re.compile(r"(\w[\w.-]*/[\w.-]+)((?:/[\w.-]+)*)@([\w./-]+)")
OF_A_CONTAINER = ("args", "entrypoint")


async def check(files: Files) -> list[Result]:
    steps = []
    for document in files.named(WORKFLOW):
        try:
            root = yaml.compose(document.text, yaml.BaseLoader) if "with:" in document.text else None
            steps += [(document, *step) for step in _steps(root, set())]
        except yaml.YAMLError:
            files.gaps.append(f"Left out the inputs in {document.name}: it does not parse.")
    found = await asyncio.gather(*(_of_step(*step, files) for step in steps))
    return [result for own in found for result in own]


def _steps(node: yaml.Node | None, seen: set[int]) -> Iterator[tuple[re.Match[str], list[yaml.Node]]]:
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    table = (
        {key.value: value for key, value in node.value if isinstance(key, yaml.ScalarNode)}
        if isinstance(node, yaml.MappingNode)
        else {}
    )
    uses, given = table.get("uses"), table.get("with")
    if isinstance(uses, yaml.ScalarNode) and isinstance(given, yaml.MappingNode):
        if (action := USES.fullmatch(uses.value)) and not action[2].endswith((".yml", ".yaml")):
            yield action, [key for key, _ in given.value if isinstance(key, yaml.ScalarNode) and key.value != "<<"]
    for inner in table.values() if isinstance(node, yaml.MappingNode) else node.value:
        yield from _steps(inner, seen)


async def _of_step(document: Document, action: re.Match[str], keys: list[yaml.Node], files: Files) -> list[Result]:
    keys = [key for key in keys if document.is_reported(key.start_mark.index, key.end_mark.index)]
    name, folder, ref = action.groups()
    declared = (
        await actions.inputs_of(files.fetcher.lookup, name, folder, ref)
        if keys and not files.project.owns(name)
        else None
    )
    if not declared:  # it may be private, or takes whatever it is given
        return []
    url, inputs = declared
    known, results = {each.lower() for each in (*inputs, *OF_A_CONTAINER)}, []
    for key in (each for each in keys if each.value.lower().replace(" ", "_") not in known):
        fields = Fields(ecosystem="actions", package=name, version=ref, symbol=action[0], parameter=key.value)
        statement = f"{action[0]} takes the input {key.value}."
        claim = claim_at(
            document, key.start_mark.index, key.end_mark.index, "parameter_exists", "unknown-input", statement, fields
        )
        nearest = [f"`{each}`" for each in get_close_matches(key.value, inputs, 2)]
        proof = Proof("artifact", url, shorten(f"inputs: {', '.join(inputs)}", 600), "action.yml")
        correction = f"Nearest: {listed(nearest, 'or')}." if nearest else None
        results.append((claim, Decided(False, proof, f"{action[0]} declares no input `{key.value}`.", correction)))
    return list(results)
