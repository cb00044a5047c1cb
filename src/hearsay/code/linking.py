"""Follows a chain through the project's own files, until it reaches a library or is lost."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from hearsay.code.model import CALL, DEFAULT, ELEMENT, FIELD, INSTANCE, ITEM, NEW, REQUIRED, SUBCLASS, Use, is_name
from hearsay.code.scans import FIXTURE, HERE, SUPER, WHOLE, Chain, Definition, Scan, stepped

MAX_DEPTH = 40
# Their classes are templates: a subclass gets members and a constructor that they do not have.
TEMPLATES = ("typing", "typing_extensions", "enum", "abc", "ctypes", "collections")
ADD_NOTHING = ("Generic", "ABC")
# These modules of Python's hand back what the program gave them, by an index, a loop or one of these calls.
HOLDERS = ("collections", "itertools", "queue", "weakref", "contextvars", "json", "pickle", "tomllib")
TAKING = ("get", "get_nowait", "pop", "popleft", "setdefault", "load", "loads")
Passed = tuple[tuple[str, str], ...]  # each name of the project's on the way, with the class or file that has it


class File(Struct, eq=False):
    path: str  # in the project. It is empty for a text or a file from outside
    scan: Scan
    siblings: frozenset[str] = frozenset()  # of a file outside the project: the names in its folder
    is_snippet: bool = False


class Files(Protocol):
    def is_library(self, module: str, importer: File) -> bool: ...

    def imported(self, module: str, importer: File) -> File | None:
        """The project's file that an import means."""

    def inside(self, package: File, name: str) -> File | None:
        """A package's submodule."""

    def with_fixtures(self, test: File) -> Iterator[File]:
        """The other files whose fixtures a test sees, nearest first."""


class Foreign(NamedTuple):
    """A library's value."""

    chain: Chain
    importer: File  # its workspace says which release is meant
    passed: Passed = ()


class Own(NamedTuple):
    """A definition of the project's, or with none, one of its modules."""

    file: File
    definition: Definition | None = None
    # How it is held: as INSTANCE, as SUPER, as a mapping's method, or as a result that awaits the function's wrapper.
    held_as: str = ""
    passed: Passed = ()


Value = Foreign | Own | None


class Linker:
    def __init__(self, files: Files) -> None:
        self._files, self._depth = files, 0
        self._values: dict[tuple[File, Chain], Value] = {}
        self._lineages: dict[int, list[Value]] = {}

    def linked(self, use: Use, file: File) -> tuple[Use, Foreign] | None:
        """The use of a library that it comes to. None if it stays among the project's own names, or is lost."""
        if use.module not in (HERE, FIXTURE) and self._files.is_library(use.module, file):
            return None if _is_the_programs_own(use) else (use, Foreign(Chain(use.module, use.steps), file))
        if use.kind == "module":
            return None
        reached = self._callee(use, file) if use.is_call else self._member(use, file)
        if not reached:
            return None
        use = replace(use, module=reached.chain.module, steps=reached.chain.steps)
        return None if _is_the_programs_own(use) else (use, reached)

    def value(self, chain: Chain | None, file: File) -> Value:
        if chain is None or self._depth > MAX_DEPTH:
            return None
        key = (file, chain)
        if key not in self._values:
            self._values[key] = None  # for one that is given in terms of itself
            self._depth += 1
            try:
                self._values[key] = self._evaluated(chain, file)
            finally:
                self._depth -= 1
        return self._values[key]

    def _member(self, use: Use, file: File) -> Foreign | None:
        if len(use.steps) < (2 if use.module in (HERE, FIXTURE) else 1):
            return None
        owner, name = self.value(Chain(use.module, use.steps[:-1]), file), use.steps[-1]
        if isinstance(owner, Own):
            is_inherited = owner.definition and owner.definition.kind == "class" and not self._declaring(owner, name)
            owner = self._inherited_part(owner) if is_inherited else None
        reached = self._step(owner, name)
        return reached if isinstance(reached, Foreign) else None

    def _callee(self, use: Use, file: File) -> Foreign | None:
        if use.steps[-1:] == (NEW,):
            made = self.value(Chain(use.module, use.steps[:-1]), file)
            return (
                made._replace(chain=Chain(made.chain.module, (*made.chain.steps, NEW)))
                if isinstance(made, Foreign)
                else None
            )
        called = self.value(Chain(use.module, use.steps), file)
        if not isinstance(called, Own):
            return called
        if not called.definition or called.definition.kind != "class" or called.held_as:
            return None
        lineage = [each.definition for each in self._lineage(called) if isinstance(each, Own) and each.definition]
        has_constructor = any(c.has_fields or "__init__" in c.members or "__new__" in c.members for c in lineage)
        return None if has_constructor else self._inherited_part(called)

    def _evaluated(self, chain: Chain, file: File) -> Value:
        module, steps = chain
        if module == HERE and len(steps) == 1:
            return Own(file, file.scan.definitions[int(steps[0])])
        if module in (HERE, FIXTURE) and not steps:
            return None
        if module == FIXTURE and len(steps) == 1:
            return self._fixture(steps[0], file)
        if module not in (HERE, FIXTURE) and self._files.is_library(module, file):
            return Foreign(chain, file)
        if steps:
            return self._step(self.value(Chain(module, steps[:-1]), file), steps[-1])
        imported = self._files.imported(module, file)
        return Own(imported) if imported else None

    def _fixture(self, name: str, test: File) -> Value:
        if name in test.scan.fixtures:
            return self.value(test.scan.fixtures[name], test)
        having = (file for file in self._files.with_fixtures(test) if name in file.scan.fixtures)
        return next((self.value(file.scan.fixtures[name], file) for file in having), None)

    def _step(self, value: Value, step: str) -> Value:
        if isinstance(value, Foreign):
            chain = stepped(value.chain, step)
            return value._replace(chain=chain) if chain else None
        if value is None:
            return None
        if not (definition := value.definition):
            return self._in_module(value, step)
        if definition.kind == "class":
            return self._in_class(value, step)
        if definition.kind == "function":
            return self._result(value, definition, step)
        if step == FIELD:
            return value
        if definition.kind == "object":
            return self._agreed(definition.members.get(step, []), value, (definition.name, step))
        return self._in_container(value, definition, step)

    def _in_module(self, module: Own, name: str) -> Value:
        file, exports = module.file, module.file.scan.exports
        if name in (DEFAULT, REQUIRED):
            name = WHOLE if WHOLE in exports or name == REQUIRED else "default"
            if name not in exports:
                return module
        if name in exports and (value := self._agreed([exports[name]], module, (file.path, name))):
            return value
        if not is_name(name):
            return None
        # `from . import part` is given in terms of itself.
        if name not in exports or exports[name] == Chain(".", (name,)):
            if submodule := self._files.inside(file, name):
                return Own(submodule, passed=module.passed)
        return None if name in exports else self._starred(module, name)

    def _starred(self, module: Own, name: str) -> Value:
        """Only where it is certain which star gives the name."""
        file = module.file
        libraries = [star for star in file.scan.stars if self._files.is_library(star, file)]
        for star in (star for star in file.scan.stars if star not in libraries):
            if value := self.value(Chain(star, (name,)), file):
                return _having_passed(value, module.passed)
        return self.value(Chain(libraries[0], (name,)), file) if file.scan.stars == libraries[:1] != [] else None

    def _in_class(self, owner: Own, step: str) -> Value:
        assert owner.definition
        if step in (CALL, NEW, INSTANCE, SUPER):
            return None if owner.held_as else owner._replace(held_as=SUPER if step == SUPER else INSTANCE)
        if step == SUBCLASS:
            return owner
        if step == FIELD:
            return None if self._declaring(owner, "__get__") else owner
        if not is_name(step):
            return None
        if declaring := self._declaring(owner, step):
            values = [
                self._agreed(
                    each.definition.members[step], each._replace(passed=owner.passed), (owner.definition.name, step)
                )
                for each in declaring
                if each.definition
            ]
            return _same(values)
        return self._step(self._inherited_part(owner), step)

    def _declaring(self, owner: Own, name: str) -> list[Own]:
        lineage = self._lineage(owner)[1 if owner.held_as == SUPER else 0 :]
        return [
            each for each in lineage if isinstance(each, Own) and each.definition and name in each.definition.members
        ]

    def _inherited_part(self, owner: Own) -> Foreign | None:
        """The one library class that it gets all the rest from, or an object of that, if there is one."""
        lineage = self._lineage(owner)
        bases = [each for each in lineage if not isinstance(each, Own)]
        is_open = any(isinstance(each, Own) and each.definition and each.definition.is_open for each in lineage)
        if is_open or len(bases) != 1 or not bases[0] or bases[0].chain.module in TEMPLATES:
            return None
        steps = {"": (SUBCLASS,), INSTANCE: (SUBCLASS, CALL), SUPER: (CALL,)}[owner.held_as]
        module, start = bases[0].chain
        return bases[0]._replace(chain=Chain(module, (*start, *steps)), passed=owner.passed)

    def _lineage(self, owner: Own) -> list[Value]:
        """The class and all its bases, up to the first of a library's on each line."""
        if id(owner.definition) not in self._lineages:
            self._lineages[id(owner.definition)] = self._traced(owner)
        return self._lineages[id(owner.definition)]

    def _traced(self, owner: Own) -> list[Value]:
        lineage: list[Value] = [Own(owner.file, owner.definition)]
        for each in lineage:
            if isinstance(each, Own) and each.definition and len(lineage) < MAX_DEPTH:
                for base in (self.value(chain, each.file) for chain in each.definition.bases):
                    if isinstance(base, Own):
                        is_class = base.definition and base.definition.kind == "class" and not base.held_as
                        lineage.append(base if is_class else None)
                    elif not base or not _adds_nothing(base.chain):
                        lineage.append(base)
        return lineage

    def _result(self, function: Own, definition: Definition, step: str) -> Value:
        if step == CALL and not function.held_as and definition.wrapper:
            return function._replace(held_as=definition.wrapper)
        return self._agreed(definition.gives, function) if step == (function.held_as or CALL) else None

    def _in_container(self, container: Own, definition: Definition, step: str) -> Value:
        if definition.kind == "sequence":
            return self._agreed(definition.gives, container) if step in (ELEMENT, ITEM) else None
        if (container.held_as, step) in (("", ITEM), ("get", CALL), ("pop", CALL), ("values()", ELEMENT)):
            return self._agreed(definition.gives, container)
        if (container.held_as, step) == ("values", CALL):
            return container._replace(held_as="values()")
        return container._replace(held_as=step) if not container.held_as and step in ("get", "pop", "values") else None

    def _agreed(self, chains: Sequence[Chain | None], holder: Own, *names: tuple[str, str]) -> Value:
        return _having_passed(_same([self.value(chain, holder.file) for chain in chains]), (*holder.passed, *names))


def _is_the_programs_own(use: Use) -> bool:
    """Whether it is of the program's data or callback, which Python only holds."""
    if use.module in HOLDERS:
        return any(step in (ITEM, ELEMENT) or (step == CALL and last in TAKING) for last, step in pairwise(use.steps))
    return use.module in ("typing", "collections.abc") and use.steps[:1] == ("Callable",) and INSTANCE in use.steps


def _same(values: Sequence[Value]) -> Value:
    """The one value that all are, by whichever way."""

    def identity(value: Value) -> object:
        return (
            value.chain if isinstance(value, Foreign) else value and (value.file, id(value.definition), value.held_as)
        )

    if not values or any(identity(value) != identity(values[0]) for value in values[1:]):
        return None
    return _having_passed(values[0], tuple(name for value in values[1:] if value for name in value.passed))


def _having_passed(value: Value, names: Passed) -> Value:
    return value._replace(passed=tuple(dict.fromkeys((*value.passed, *names)))) if value and names else value


def _adds_nothing(base: Chain) -> bool:
    return base.module in TEMPLATES and any(step in ADD_NOTHING for step in base.steps)


class _NoFiles:
    """Without a project, every import is taken for a library's."""

    def is_library(self, module: str, importer: File) -> bool:
        return module != FIXTURE

    def imported(self, module: str, importer: File) -> None:
        return None

    def inside(self, package: File, name: str) -> None:
        return None

    def with_fixtures(self, test: File) -> Iterator[File]:
        return iter(())


def on_its_own() -> Linker:
    return Linker(_NoFiles())


def without_own_uses(scan: Scan) -> Scan:
    """Most of a file's chains end at its own names, whatever other files hold. Those are not worth keeping."""
    linker, file = on_its_own(), File("", scan)
    has_several_bases = any(len(definition.bases) > 1 for definition in scan.definitions)

    def may_reach_a_library(use: Use) -> bool:
        if use.module != HERE or linker.linked(use, file):
            return True
        # Of several bases, all but one may turn out to be the project's own.
        return has_several_bases and linker.value(Chain(HERE, use.steps), file) is None

    scan.occurrences = [occurrence for occurrence in scan.occurrences if may_reach_a_library(occurrence.use)]
    return scan
