"""The standard library's stubs, from the copy of typeshed that typeshed-client ships."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from hearsay.code.python.surface.distribution import Distribution, Layout, Remember, layout_of
from hearsay.code.python.surface.facts import Version
from hearsay.code.quote import Quote
from hearsay.model.findings import Proof
from hearsay.model.symbols import PYTHON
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


def oldest() -> Version:
    return covered()[0]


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


def lifetime_proof(module: str) -> Proof | None:
    """The line that gives this very module's versions, if it has one."""
    line = _lifetimes().get(module)
    return Proof("artifact", f"{URL}/VERSIONS", line.text, f"VERSIONS:{line.line}") if line else None


class _Stubs:
    def text(self, path: str) -> str:
        return (_folder() / path).read_text("utf-8")

    def texts(self) -> Mapping[str, str]:
        return {path: self.text(path) for path in _paths()}

    def binary(self, path: str) -> bytes:
        return (_folder() / path).read_bytes()


def _paths() -> list[str]:
    return sorted(file.relative_to(_folder()).as_posix() for file in _folder().rglob("*.pyi"))


def distribution(remember: Remember) -> Distribution:
    key = f"typeshed {edition()}"
    layout = remember(f"{key} layout", Layout, lambda: layout_of(_paths(), "", is_built=True))
    return Distribution(PYTHON, "", key, lambda: URL, layout, _Stubs(), remember)


def own_source(module: str) -> str:
    """This interpreter's source of a module's whole package, which holds the undocumented names that stubs omit."""
    top = Path(re.__file__).parent.parent / module.partition(".")[0].lstrip("_")
    files = [top.with_suffix(".py")] if not top.is_dir() else top.rglob("*.py")
    return "\n".join(file.read_text("utf-8", "replace") for file in files if file.is_file())


@cache
def homes(name: str) -> list[str]:
    """The modules that define a class or function of this name."""
    defines = re.compile(rf"(?m)^(?:    )?class {re.escape(name)}\b|^(?:async )?def {re.escape(name)}\(".encode())
    files = (file for file in sorted(_folder().rglob("*.pyi")) if defines.search(file.read_bytes()))
    names = (".".join(file.relative_to(_folder()).with_suffix("").parts).removesuffix(".__init__") for file in files)
    return [module for module in names if not module.startswith("_")]
