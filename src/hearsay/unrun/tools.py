"""Flags, subcommands and settings against the locked tool, and what a finding on one says."""

import asyncio
import re
from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from hearsay.code.releases.fetcher import Fetcher
from hearsay.code.tally import Result
from hearsay.model.claims import Claim, Fields
from hearsay.model.errors import SourceError
from hearsay.model.findings import Decided, Finding, Proof, Undecided
from hearsay.model.packages import Package
from hearsay.model.text import counted
from hearsay.model.words import well_known_on
from hearsay.net.concurrency import attempt
from hearsay.sources.packages.vocabulary import Vocabulary, vocabulary_of
from hearsay.unrun.files import Files, claim_at
from hearsay.unrun.said import Said, Tool, said_to_tools
from hearsay.unrun.spelling import has_subcommands, is_outside_the_schema
from hearsay.unrun.suppliers import Suppliers


async def check(files: Files) -> list[Result]:
    by_tool: defaultdict[Tool, list[Said]] = defaultdict(list)
    for tool, said in await files.fetcher.run(lambda: list(said_to_tools(files))):
        if said.document.is_reported(*said.stretch):
            by_tool[tool].append(said)
    found = await asyncio.gather(*(_of_tool(tool, words, files) for tool, words in by_tool.items()))
    return [result for results in found for result in results]


async def _of_tool(tool: Tool, words: list[Said], files: Files) -> list[Result]:
    vocabulary = await attempt(vocabulary_of(files.fetcher.lookup, tool.pin.ecosystem, tool.pin.name, tool.version))
    if isinstance(vocabulary, SourceError):
        files.tally.other_gaps.append(f"The flags and settings of {tool.pin.name} went unchecked. {vocabulary}")
        return []
    if tool.command and tool.command not in vocabulary.commands:
        files.fetcher.lookup.note(f"{tool.title} has no command named {tool.command}, so its flags were not checked.")
        return []
    if vocabulary.compiled and not has_subcommands(vocabulary) and any(said.kind == "subcommand" for said in words):
        files.fetcher.lookup.note(f"The subcommands of {tool.title} were not checked, since it is compiled.")
    words = [said for said in words if said.kind != "subcommand" or has_subcommands(vocabulary)]
    suppliers = Suppliers(tool, files)
    unknown = await suppliers.lacking(words, vocabulary)
    results = [(_claim(said, tool), await _finding(said, tool, vocabulary, suppliers, files)) for said in unknown]
    for said in words:
        if said.is_outermost and said not in unknown and is_outside_the_schema(vocabulary, said.word):
            reason = f"The schema that {tool.title} ships has no setting `{said.word}` at this place."
            results.append((_claim(said, tool), _warning(reason)))
    return results


def _claim(said: Said, tool: Tool) -> Claim:
    name = tool.pin.name
    fields = Fields(ecosystem=tool.pin.ecosystem, package=name, version=tool.version, symbol=name)
    statement = f"{tool.title} has the {said.kind} {said.written}."
    fields, rule = replace(fields, parameter=said.written), f"unknown-{said.kind}"
    return claim_at(said.document, *said.stretch, "parameter_exists", rule, statement, fields)


async def _finding(said: Said, tool: Tool, vocabulary: Vocabulary, suppliers: Suppliers, files: Files) -> Finding:
    lacks_it = f"{tool.title} does not spell `{said.written}`."
    if suppliers.unread:
        return _warning(f"{lacks_it} It may come from {suppliers.unread[0]}, which could not be read.")
    elsewhere = await _who_has(said, tool, files.fetcher)
    if said.kind == "subcommand":  # it cannot be told for certain from an argument
        return _warning(f"{lacks_it} If that is meant as a subcommand, it will fail. {elsewhere or ''}".strip())
    around = counted(len(suppliers.searched) - 1, "package")
    reason = f"{tool.title} has no {said.kind} `{said.written}`: the word is nowhere in it, nor in {around} around it."
    proof = Proof("artifact", vocabulary.url, f"{vocabulary.url.rpartition('/')[2]} does not contain {said.word}")
    return Decided(False, proof, reason, elsewhere)


def _warning(reason: str) -> Finding:
    return Undecided("inconclusive", reason, warnings=(reason,))


async def _who_has(said: Said, tool: Tool, fetcher: Fetcher) -> str | None:
    """A well-known plug-in that is named after the word, else the tool's newest release."""
    name, ecosystem = tool.pin.name, tool.pin.ecosystem
    plugin = f"{name}-{re.split(r'[-_]', said.word)[0]}"
    if ecosystem in well_known_on(plugin) and await _newest_that_spells(said, ecosystem, plugin, fetcher):
        return f"`{said.written}` is {plugin}'s, which you do not declare."
    version = await _newest_that_spells(said, ecosystem, name, fetcher)
    return version and f"{name} {version} spells it."


async def _newest_that_spells(said: Said, ecosystem: str, name: str, fetcher: Fetcher) -> str | None:
    package = await attempt(fetcher.run(partial(fetcher.package, ecosystem, name)))
    if not isinstance(package, Package) or not package.latest:
        return None
    newest = await attempt(vocabulary_of(fetcher.lookup, ecosystem, name, package.latest))
    return package.latest if isinstance(newest, Vocabulary) and said.is_in(newest, is_the_tool=True) else None
