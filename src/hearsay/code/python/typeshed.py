"""The standard library's stubs, from the copy of typeshed that typeshed-client ships."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from hearsay.code.python.facts import Module, Version
from hearsay.code.quote import Quote
from hearsay.model.versions import numbers

URL = "https://github.com/python/typeshed/blob/main/stdlib"


@cache
def _folder() -> Path:
    spec = find_spec("typeshed_client")  # found, not imported: importing it takes longer than a whole check
    return Path(spec.origin if spec and spec.origin else "").parent / "typeshed"


@cache
def edition() -> str:
    """Tells one copy of the stubs from another."""
    import zlib

    return str(zlib.crc32(b"".join((_folder() / name).read_bytes() for name in ("VERSIONS", "builtins.pyi"))))


@cache
def covered() -> list[Version]:
    """The Python versions that the stubs describe. Guards for older ones have been deleted from them."""
    text = "".join((_folder() / name).read_text("utf-8") for name in ("builtins.pyi", "typing.pyi", "os/__init__.pyi"))
    minors = [int(minor) for minor in re.findall(r"sys\.version_info [<>]=? \(3, (\d+)\)", text)]
    return [(3, minor) for minor in range(min(minors) - 1, max(minors) + 1)]


@cache
def _lifetimes() -> dict[str, Quote]:
    lines = enumerate((_folder() / "VERSIONS").read_text("utf-8").splitlines(), 1)
    return {line.partition(":")[0]: Quote(number, line) for number, line in lines if line[:1] not in ("", "#")}


def lifetime(name: str) -> tuple[Version, Version | None, Quote] | None:
    """The first and last version of a module, and the line that says so."""
    while name and name not in _lifetimes():
        name = name.rpartition(".")[0]
    if not name:
        return None
    first, _, last = _lifetimes()[name].text.partition(": ")[2].partition("#")[0].partition("-")
    return numbers(first), numbers(last) or None, _lifetimes()[name]


@lru_cache(maxsize=64)
def stub(name: str) -> Module | None:
    from hearsay.code.python.surface import read_module

    stem = name.replace(".", "/")
    for path in (f"{stem}.pyi", f"{stem}/__init__.pyi") if lifetime(name) else ():
        file = _folder() / path
        # The second test is for file systems that ignore case.
        if file.is_file() and any(each.name == file.name for each in file.parent.iterdir()):
            return read_module(name, path, file.read_text("utf-8"))
    return None


@cache
def homes(name: str) -> list[str]:
    """The modules that define a class or function of this name."""
    defines = re.compile(rf"(?m)^(?:    )?class {re.escape(name)}\b|^(?:async )?def {re.escape(name)}\(".encode())
    files = (file for file in sorted(_folder().rglob("*.pyi")) if defines.search(file.read_bytes()))
    names = (".".join(file.relative_to(_folder()).with_suffix("").parts).removesuffix(".__init__") for file in files)
    return [module for module in names if not module.startswith("_")]
