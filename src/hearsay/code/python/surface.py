"""Python source to facts. Every branch of an `if` or `try` counts, since any of them may be the one that runs."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import msgspec

from hearsay.code.archive import Members, Wanted
from hearsay.code.python.facts import Definition, Module, Surface, Version
from hearsay.code.python.functions import (
    Function,
    Source,
    chain_of,
    decorators_of,
    deprecation_of,
    read_function,
    spelled,
)
from hearsay.code.quote import Quote

Scope = dict[str, list[Definition]]
Guard = tuple[Version | None, Version | None]

LARGEST_MODULE = 1_500_000  # its syntax tree takes a hundred times that
# Plain strings, since patterns over every line would take as long as parsing.
MAKES_NAMES = ("globals()", "sys.modules[__name__]", "exec(", "__path__ =", "__path__.", "_convert_(", "global_enum")
MAKES_NAMES_TOO = re.compile(r"\nsys\.modules\[|\n(?:\S.*)?(?:locals|vars)\(\)")
MAKES_ATTRIBUTES = (
    "setattr(self",
    "setattr(cls",
    "__setattr__(",
    "self.__dict__",
    "cls.__dict__",
    "vars(self)",
    "locals()",
)
PATCH = re.compile(r"\n *(?:\w+\.)*(\w+\.\w+) ?=[^=]|setattr\(\s*(?:\w+\.)*(\w+),")
NAME_IN_STRING = re.compile(r"""["'.:]([A-Za-z_]\w*)["']""")
CODE_FILE = re.compile(r"(.*?)(?:\.pyi?|\.[\w-]+\.(?:so|pyd)|\.so|\.pyd|\.pyx)")


def read_surface(url: str, read: Callable[[Wanted], Members], *, is_wheel: bool) -> Surface:
    modules: dict[str, Module] = {}
    stubs: dict[str, Module] = {}
    patched: set[str] = set()

    def wanted(path: str) -> bool:
        name = _module_name(path, is_wheel)
        is_source = path.endswith((".py", ".pyi")) and ".tests." not in f"{name}."
        if name and not is_source:
            modules.setdefault(name, Module(path=path, is_open=True))
        return bool(name) and is_source

    for path, data in read(wanted):
        name, text = _module_name(path, is_wheel) or "", data.decode(errors="replace").removeprefix("\ufeff")
        (stubs if path.endswith("i") else modules)[name] = read_module(name, path, text)
        patched |= {member or f"{owner}.*" for member, owner in PATCH.findall(text) if not member.startswith("self.")}
    for name, stub in stubs.items():
        if (module := modules.get(name)) and module.path.endswith(".py"):
            module.members = stub.members | module.members
        else:
            modules[name] = stub
    for name in list(modules):
        while (name := name.rpartition(".")[0]) and name not in modules:
            modules[name] = Module(path=name.replace(".", "/"), is_open=True)  # a namespace, which others may add to
    encoded = {name: msgspec.Raw(msgspec.json.encode(module)) for name, module in modules.items()}
    return Surface(url=url, modules=encoded, homes=_homes(modules), patched=frozenset(patched))


def _module_name(path: str, is_wheel: bool) -> str | None:
    found = CODE_FILE.fullmatch(
        re.sub(r"^[^/]+\.data/(?:pure|plat)lib/" if is_wheel else r"^[^/]+/(?:src/|lib/)?", "", path)
    )
    parts = found[1].removesuffix("/__init__").split("/") if found else [""]
    is_own = is_wheel or parts[0] not in ("setup", "tests", "test", "docs", "examples")
    return ".".join(parts) if is_own and all(part.isidentifier() for part in parts) else None


def _homes(modules: dict[str, Module]) -> dict[str, str]:
    homes = defaultdict(list)
    for module_name, module in modules.items():
        for name, definitions in module.members.items():
            for definition in definitions[-1:] if name[0] != "_" else ():
                if definition.kind in ("function", "class") or (definition.kind == "value" and name.isupper()):
                    homes[name].append(module_name)
                for member, inner in definition.members.items():
                    if member[0] != "_":
                        homes[member].append(f"{module_name}:{name}")
                    for parameter in inner[-1].parameters[1:] if member == "__init__" else ():
                        homes[f"{parameter.name}="].append(f"{module_name}:{name}")
    return {name: " ".join(places[:12]) for name, places in homes.items()}


def read_module(name: str, path: str, text: str) -> Module:
    module = Module(path=path, is_open=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text) if len(text) <= LARGEST_MODULE else None
        if tree is None:
            return module
        source = Source(text, path)
        package = name if "__init__." in path else name.rpartition(".")[0]
        reader = _Binder(source, package)
        module.members = reader.scope(tree.body)
        module.deprecation = deprecation_of(tree, source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return module
    for names in re.findall(r"  global ([\w, ]+)\n", text):
        for each in re.findall(r"\w+", names):
            module.members.setdefault(each, [Definition(kind="value", quote=Quote(1, source.lines[0]))])
    first = module.members.get("__all__") or next(iter(module.members.values()), None)
    module.quote = first[0].quote if first else source.quote(tree.body[0].lineno) if tree.body else None
    module.stars = tuple(reader.stars)
    module.exported = _exported(tree) if len(re.findall(r"\b__all__\b", text)) == 1 else None
    own = text.replace("globals(), locals()", "")  # as __import__ takes them
    is_dynamic = any(each in own for each in MAKES_NAMES) or (
        ("s()" in text or "sys.modules" in text) and MAKES_NAMES_TOO.search(text)
    )
    module.is_open = "__getattr__" in module.members or bool(is_dynamic)
    module.strings = tuple(sorted(set(NAME_IN_STRING.findall(text)))) if module.is_open else ()
    return module


def _exported(tree: ast.Module) -> tuple[str, ...] | None:
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and chain_of(statement.targets[0]) == "__all__":
            names = getattr(statement.value, "elts", None)
            if names is not None and all(isinstance(name, ast.Constant) for name in names):
                return tuple(str(name.value) for name in names)
    return None


class _Binder:
    def __init__(self, source: Source, package: str) -> None:
        self.source, self.package = source, package
        self.stars: list[str] = []

    def scope(self, body: Sequence[ast.stmt]) -> Scope:
        scope: Scope = {}
        for statement, (since, until) in _flattened(body, (None, None)):
            for name, definition in self._bound(statement):
                definition.since, definition.until = since, until
                scope.setdefault(name, []).append(definition)
        return scope

    def _bound(self, node: ast.stmt) -> Iterator[tuple[str, Definition]]:
        if isinstance(node, Function):
            yield node.name, read_function(node, self.source)
        elif isinstance(node, ast.ClassDef):
            yield node.name, self._class(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                target = alias.name if alias.asname else alias.name.partition(".")[0]
                yield (
                    alias.asname or target,
                    Definition(kind="import", quote=self.source.quote(node.lineno), target=target),
                )
        elif isinstance(node, ast.ImportFrom):
            above = self.package.rsplit(".", node.level - 1)[0] if node.level else None
            module = ".".join(filter(None, [above, node.module]))
            self.stars += [module for alias in node.names if alias.name == "*"]
            for alias in (alias for alias in node.names if alias.name != "*"):
                yield (
                    alias.asname or alias.name,
                    Definition(kind="import", quote=self.source.quote(alias.lineno), target=f"{module}.{alias.name}"),
                )
        else:
            yield from self._assigned(node)

    def _assigned(self, node: ast.stmt) -> Iterator[tuple[str, Definition]]:
        targets = [*getattr(node, "targets", ()), getattr(node, "target", None), getattr(node, "name", None)]
        targets += [item.optional_vars for item in getattr(node, "items", ())]
        value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
        for target in targets if not isinstance(node, ast.Delete) else ():
            for name in (
                (n for n in ast.walk(target) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
                if target
                else ()
            ):
                given = value and name is target and (chain_of(value) or spelled(value))
                annotation = chain_of(node.annotation) or "?" if isinstance(node, ast.AnnAssign) else None
                quote = self.source.quote(node.lineno, min(node.end_lineno or 0, node.lineno + 3))
                yield name.id, Definition(kind="value", quote=quote, target=given or None, annotation=annotation)

    def _class(self, node: ast.ClassDef) -> Definition:
        members = self.scope(node.body)
        text = "\n".join(self.source.lines[node.lineno - 1 : node.end_lineno])
        for offset, line in enumerate(text.split("\n")):
            for name in (
                re.findall(r"\b(?:self|cls)\.(\w+)\b(?=\s*(?::[^=]+|(?:, [\w.]+)*\s*)=[^=])", line[:300])
                if "=" in line and ("self." in line or "cls." in line)
                else ()
            ):
                members.setdefault(name, [Definition(kind="value", quote=self.source.quote(node.lineno + offset))])
        hooks = [
            s for s in node.body if getattr(s, "name", "") in ("__getattr__", "__getattribute__", "__init_subclass__")
        ]
        slots = [s for s in node.body if isinstance(s, ast.Assign) and chain_of(s.targets[0]) == "__slots__"]
        for name in (name for slot in slots for name in NAME_IN_STRING.findall(ast.unparse(slot))):
            members.setdefault(name, [Definition(kind="value", quote=self.source.of(slots[0]))])
        warns_at_once = members.get("__init__", [])[-1:]
        return Definition(
            kind="class",
            quote=self.source.header(node),
            decorators=decorators_of(node),
            deprecation=deprecation_of(node, self.source)
            or next((d.deprecation for d in warns_at_once if "overload" not in d.decorators), None),
            bases=tuple(chain_of(base) or "?" for base in node.bases),
            metaclass=next((chain_of(k.value) or "?" for k in node.keywords if k.arg == "metaclass"), None),
            members=members,
            is_open=bool(
                members.keys() & {"__getattr__", "__getattribute__", "__init_subclass__"}
                or any(each in text for each in MAKES_ATTRIBUTES)
            ),
            strings=tuple(name for hook in hooks for name in NAME_IN_STRING.findall(ast.unparse(hook))),
        )


def _flattened(body: Sequence[ast.stmt], guard: Guard) -> Iterator[tuple[ast.stmt, Guard]]:
    for node in body:
        if isinstance(node, ast.If):
            when_true, when_false = _guards(node.test, guard)
            yield from _flattened(node.body, when_true) if "__main__" not in ast.dump(node.test) else ()
            yield from _flattened(node.orelse, when_false)
            continue
        yield node, guard
        if not isinstance(node, Function | ast.ClassDef):
            branches = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
            for part in ("body", "orelse", "finalbody"):
                yield from _flattened([inner for branch in branches for inner in getattr(branch, part, ())], guard)


def _guards(test: ast.expr, guard: Guard) -> tuple[Guard, Guard]:
    """The Python versions in which each branch of a test can run."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        narrowed = guard
        for part in test.values:
            narrowed = _guards(part, narrowed)[0]
        return narrowed, guard
    found = (
        re.fullmatch(r"sys\.version_info (>=|<) \((\d), (\d+)\)", ast.unparse(test))
        if isinstance(test, ast.Compare)
        else None
    )
    if not found:
        return guard, guard
    (since, until), version = guard, (int(found[2]), int(found[3]))
    newer, older = (max(since or version, version), until), (since, min(until or version, version))
    return (newer, older) if found[1] == ">=" else (older, newer)
