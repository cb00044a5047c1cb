"""One release's Python code. A module is parsed only when a name leads into it."""

import re
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Protocol

from msgspec import Struct

from hearsay.code.cores import HELPERS
from hearsay.code.model import EDITION
from hearsay.code.python.surface.facts import Module, opaque

# What does not parse on this interpreter may on another.
READER = "python{}/{}.{}".format(EDITION, *sys.version_info)
COMPILED = (".so", ".pyd")
CODE_FILE = re.compile(r"(.*?)(?:\.pyi?|\.[\w-]+\.(?:so|pyd)|\.so|\.pyd|\.pyx|\.pyc)")
MAX_HOMES = 12
Remember = Callable[[str, Any, Callable[[], Any]], Any]  # a question, the answer's type, and how to work it out


class Layout(Struct, kw_only=True, omit_defaults=True):
    """What a release's list of files and its metadata say."""

    modules: dict[str, list[str]]  # the files of each
    requires: tuple[str, ...] = ()
    is_built: bool = True  # else it is an sdist, whose build may add anything
    has_hooks: bool = False  # a .pth file, which runs at start-up


class Files(Protocol):
    def text(self, path: str) -> str: ...

    def texts(self) -> Mapping[str, str]:
        """Every module's source, by path."""

    def binary(self, path: str) -> bytes: ...


def module_name(path: str, *, is_built: bool) -> str | None:
    inside = re.sub(r"^[^/]+\.data/(?:pure|plat)lib/" if is_built else r"^[^/]+/(?:src/|lib/)?", "", path)
    found = CODE_FILE.fullmatch(inside)
    parts = found[1].removesuffix("/__init__").split("/") if found else [""]
    is_own = is_built or parts[0] not in ("setup", "tests", "test", "docs", "examples")
    return ".".join(parts) if is_own and "__pycache__" not in parts and all(map(str.isidentifier, parts)) else None


def is_source(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


def is_searched(path: str) -> bool:
    """A package's own tests are a large part of many wheels, and add nothing to it."""
    return is_source(path) and "/tests/" not in path


def layout_of(paths: Iterable[str], metadata: str, *, is_built: bool) -> Layout:
    modules: dict[str, list[str]] = {}
    every = list(paths)
    for path in every:
        if name := module_name(path, is_built=is_built):
            modules.setdefault(name, []).append(path)
    for name in list(modules):
        while (name := name.rpartition(".")[0]) and name not in modules:
            modules[name] = []  # a namespace, which others may add to
    head = re.split(r"\r?\n\r?\n", metadata, maxsplit=1)[0]
    return Layout(
        modules=modules,
        requires=tuple(re.findall(r"(?m)^Requires-Dist: *(.*\S)", head)),
        is_built=is_built,
        has_hooks=any(path.endswith(".pth") for path in every),
    )


class Distribution:
    """`key` tells this copy of the code from every other in the store."""

    def __init__(
        self,
        name: str,
        version: str,
        key: str,
        url: Callable[[], str],
        layout: Layout,
        files: Files,
        remember: Remember,
    ) -> None:
        self.name, self.version, self.key, self.url, self.layout, self.files = name, version, key, url, layout, files
        self._remember = remember
        self._lock = threading.Lock()
        self._modules: dict[str, Module] = {}

    def module(self, name: str) -> Module | None:
        if name not in self.layout.modules:
            return None
        with self._lock:
            if name not in self._modules:
                self._modules[name] = self.recalled(f"module {name}", Module, lambda: self._read(name))
        return self._modules[name]

    def recalled(self, question: str, kind: Any, work_out: Callable[[], Any]) -> Any:
        return self._remember(f"{READER} {self.key} {question}", kind, work_out)

    def _read(self, name: str) -> Module:
        paths = self.layout.modules[name]
        # A package wins over a module of its name.
        sources = sorted((path for path in paths if is_searched(path)), key=lambda path: "__init__." in path)
        read = {path[-1]: self._parsed(name, path) for path in sources}
        if "y" in read and "i" in read:
            from hearsay.code.python.surface.modules import with_stub

            return with_stub(read["y"], read["i"])
        return next(iter(read.values()), None) or opaque(paths[0] if paths else name.replace(".", "/"))

    def _parsed(self, name: str, path: str) -> Module:
        from hearsay.code.python.surface.modules import read_module

        return HELPERS.on_any_core(partial(read_module, name, path), self.files.text(path))

    @cached_property
    def tops(self) -> list[str]:
        return [name for name in self.layout.modules if "." not in name]

    @cached_property
    def compiled(self) -> list[str]:
        return [path for paths in self.layout.modules.values() for path in paths if path.endswith(COMPILED)]

    def homes(self, name: str) -> list[str]:
        """Where a public name is defined, as "module" or "module:Class". For "name=", the classes that take it."""
        found: list[str] = self.recalled(f"homes {name}", list[str], lambda: self._homes(name)[:MAX_HOMES])
        return found

    def _homes(self, wanted: str) -> list[str]:
        name, homes = wanted.removesuffix("="), []
        defines = re.compile(rf"(?m)(?:def |class |self\.|^ *|[(,] *){re.escape(name)} *[(:=,)]")
        takes = re.compile(rf"def __init__\([^)]*\b{re.escape(name)}\b")
        pattern = defines if name == wanted else takes
        paths = {path for path, text in self.files.texts().items() if name in text and pattern.search(text)}
        for module_name, own in self.layout.modules.items() if name[:1] != "_" else ():
            module = self.module(module_name) if paths.intersection(own) else None
            for title, definitions in module.members.items() if module else ():
                last = definitions[-1]
                if title == wanted and (
                    last.kind in ("function", "class") or (last.kind == "value" and name.isupper())
                ):
                    homes.append(module_name)
                parameters = [p.name for each in last.members.get("__init__", [])[-1:] for p in each.parameters[1:]]
                if title[0] != "_" and name in (last.members if name == wanted else parameters):
                    homes.append(f"{module_name}:{title}")
            if len(homes) >= MAX_HOMES:
                break
        return homes
