"""What is kept of one of the project's files. It follows from the file's text alone, in either language."""

from typing import Literal, NamedTuple

from msgspec import Struct, field

from hearsay.code.model import Use

LONGEST_CHAIN = 24
# Chains start at an import or, with these in place of a module, at something of the project's own.
HERE = ""  # a definition in the same file. The first step is its number
FIXTURE = "(fixture)"  # what pytest gives for the name that is the first step
SUPER = "(super)"  # a step from a class to its object as super() sees it
WHOLE = "="  # the export that replaces a CommonJS module


class Chain(NamedTuple):
    """A value, as the way to it."""

    module: str
    steps: tuple[str, ...] = ()


def stepped(chain: Chain | None, step: str) -> Chain | None:
    return Chain(chain.module, (*chain.steps, step)) if chain and len(chain.steps) < LONGEST_CHAIN else None


def agreed(chains: list[Chain | None]) -> Chain | None:
    return chains[0] if chains and chains.count(chains[0]) == len(chains) else None


class Definition(Struct, omit_defaults=True):
    """A class, a function or a container of the project's own. An object is a literal with fixed keys."""

    kind: Literal["class", "function", "sequence", "mapping", "object"]
    name: str = ""
    gives: list[Chain | None] = field(default_factory=list)  # all that a function returns or a container holds
    wrapper: str = ""  # the step that a function's result must take first, such as an await
    members: dict[str, list[Chain | None]] = field(default_factory=dict)  # all that each is ever given
    bases: list[Chain | None] = field(default_factory=list)
    is_open: bool = False  # a decorator, a metaclass or a trick may give a class more than its body shows
    has_fields: bool = False  # they may make its constructor


class Patch(Struct, frozen=True, array_like=True):
    """A name that a program sets on something that it did not define."""

    name: str  # empty where it is worked out
    owner: Chain | None
    variable: str = ""  # what the program calls the owner
    # registered: by a call such as `register_accessor("name")`. mocked: for one test, and only if the name is there.
    # module: put in a module's place. filled: given elements. extended: handed to a plug-in.
    how: Literal["assigned", "constant", "registered", "mocked", "module", "filled", "extended"] = "assigned"
    words: tuple[str, ...] = ()  # the names that stand near one that is worked out


class Occurrence(NamedTuple):
    """A use at its place. Lines count from 1, and columns from 0, in characters."""

    use: Use  # its module and steps are a chain, which may not have reached a library yet
    line: int
    column: int
    end_column: int
    excuse: str = ""  # why the program itself expects that it may fail
    may_await_its_runtime: bool = False  # it may be run only by a version of the runtime that has it


class Scan(Struct, omit_defaults=True):
    occurrences: list[Occurrence] = field(default_factory=list)
    imports: tuple[str, ...] = ()
    definitions: list[Definition] = field(default_factory=list)
    exports: dict[str, Chain | None] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)  # the modules whose names it hands on
    fixtures: dict[str, Chain | None] = field(default_factory=dict)
    patches: list[Patch] = field(default_factory=list)
    may_list_dependencies: bool = False  # in a comment, as a script does

    def define(self, definition: Definition) -> Chain:
        self.definitions.append(definition)
        return Chain(HERE, (str(len(self.definitions) - 1),))

    def definition_at(self, chain: Chain | None, *ends: tuple[str, ...]) -> Definition | None:
        """The definition that a chain starts at, if the rest of its steps are one of `ends`."""
        is_own = chain and chain.module == HERE and chain.steps and chain.steps[1:] in ends
        return self.definitions[int(chain.steps[0])] if chain and is_own else None
