"""Whether a passage is about a symbol, and not about one with a similar name."""

import re

from hearsay.model.findings import Passage

OWNER_ALIASES = {"fs.promises": "fsPromises", "dns.promises": "dnsPromises"}


def names(text: str, symbol: str) -> bool:
    """By its whole name, or the last two parts of it."""
    symbol = symbol.removeprefix("node:").replace("()", "")
    for long, short in OWNER_ALIASES.items():
        symbol = symbol.replace(long, short)
    *owners, name = [re.escape(part) for part in symbol.split(".") if part != "prototype"] or [""]
    # Node writes fsPromises.rm beside fs.rm, and dir.read for an instance of Dir. Tavily puts a space after the dot.
    owner = rf"(?i:{owners[-1]})(?:Promises)?(?:\. ?(?:prototype\.)?|#|['’]s (?:\w+ )?)" if owners else ""
    return bool(re.search(rf"(?<![\w$]){owner}{name}(?![\w$])", text))


def heading_names(heading: str, full_names: tuple[str, ...], symbol: str) -> bool:
    """An API heading names only what it defines: not its owner, nor the types in its signature."""
    last = symbol.replace("()", "").rpartition(".")[2]
    defined = (*full_names, re.split(r"\(|->|→| = ", heading)[0].strip())
    return any(names(each, symbol) and re.split(r"[. ]", each)[-1] == last for each in defined)


def is_anchored(passage: Passage, symbol: str) -> bool:
    if passage.api_heading:
        is_of_module = "." not in symbol and any(name.startswith(f"{symbol}.") for name in passage.names)
        return is_of_module or heading_names(passage.api_heading, passage.names, symbol)
    prose = "" if passage.is_code else passage.text
    return any(names(text, symbol) for text in (*passage.heading_path, *passage.names, prose))
