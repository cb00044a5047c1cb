"""What a text says of Node's own modules and of the language. Their typings leave things out, so an absence
needs a second source: Node's API reference, or MDN's compatibility data.
"""

import re

from msgspec.structs import replace

from hearsay.code.runtimes import newest_on_npm
from hearsay.code.symbols import Question, answer, only, remembered
from hearsay.model.findings import Proof
from hearsay.model.symbols import JAVASCRIPT, JAVASCRIPT_GLOBALS, NODE, NODE_MODULES, SymbolAnswer
from hearsay.sources.packages.registries import npm
from hearsay.store.lookup import DAYS, Lookup

LAST_WITH_LIB_FILES = "<7"  # from 7 on, TypeScript ships them inside its native builds


async def in_node(lookup: Lookup, major: str, question: Question) -> SymbolAnswer:
    package, version = await newest_on_npm(lookup, "@types/node", major)

    async def ask() -> SymbolAnswer:
        typed = await answer(question, NODE, only(lookup, "npm", {package.name: version}, runtime=version))
        if typed.cause != "known_only_from_typings" or not typed.proof:
            return typed
        if await _reference_lacks(question, lookup):
            return replace(typed, present=False, undeclared=True, detail="Node's API reference lacks it too.")
        return replace(typed, detail="the typings lack it, but Node's API reference does not rule it out")

    service = npm.index_for(lookup, package.name).service
    return await remembered(lookup, service, "node", f"{version} {question}", ask, lasts=DAYS)


async def _reference_lacks(question: Question, lookup: Lookup) -> bool:
    from hearsay.sources.docs.pages import page_text

    names = question.symbol.removeprefix("node:").removesuffix("()").split(".")
    page = NODE_MODULES.get(names[0], "").partition("/")[0]
    text = await page_text(lookup, f"https://nodejs.org/api/{page}.html") if page else None
    return bool(text and page in text and not re.search(rf"\b{re.escape(question.parameter or names[-1])}\b", text))


async def in_language(lookup: Lookup, question: Question) -> SymbolAnswer:
    async def ask() -> SymbolAnswer:
        package, version = await newest_on_npm(lookup, "typescript", LAST_WITH_LIB_FILES)
        typed = await answer(question, JAVASCRIPT, only(lookup, "npm", {package.name: version}))
        owner, *members = (name for name in question.symbol.removesuffix("()").split(".") if name != "prototype")
        if typed.present:
            return typed
        if question.parameter or len(members) != 1 or owner not in JAVASCRIPT_GLOBALS:
            return replace(typed, present=None, detail="TypeScript's lib files alone do not rule it out")
        return await _by_compatibility_data(owner, members[0], typed, lookup)

    service = npm.index_for(lookup, "typescript").service
    return await remembered(lookup, service, "language", str(question), ask, lasts=DAYS)


async def _by_compatibility_data(owner: str, name: str, typed: SymbolAnswer, lookup: Lookup) -> SymbolAnswer:
    from hearsay.sources.docs import compatibility

    url, members = await compatibility.builtins(lookup, *await newest_on_npm(lookup, compatibility.PACKAGE, None))
    if name in members.get(owner, ()):
        proof = Proof("artifact", url, f'"{name}":{{"__compat"', "package/data.json:1")
        return SymbolAnswer(present=True, proof=proof, owner_found=True)
    if members.get(owner) and typed.proof:
        return replace(typed, present=False, undeclared=True, detail="MDN's compatibility data lacks it too.")
    return SymbolAnswer()
