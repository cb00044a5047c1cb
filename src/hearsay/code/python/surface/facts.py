"""What is kept of a Python module: enough to resolve names, follow values and **kwargs, and quote the source.

An expression is kept as a chain: its names and steps in one string, such as "a.b().c".
"""

from typing import Literal

from msgspec import Struct, field

from hearsay.code.quote import Quote

Version = tuple[int, ...]
Passed = Literal["positional", "either", "keyword", "*", "**"]
Kind = Literal["function", "class", "value", "import"]
# What code may make at run time, besides the names that it lists. From least to most: nothing, attributes that hold
# an object's data, names that it generates, or any name that is asked for.
Openness = Literal["", "data", "generated", "anything"]
OPENNESS: tuple[Openness, ...] = ("", "data", "generated", "anything")
BY_ATTRS = ("define", "frozen", "mutable", "attrs", "s")  # decorators. The last is attr.s
UNKNOWN = "?"  # a chain that cannot be followed


class Parameter(Struct, frozen=True, array_like=True, omit_defaults=True):
    name: str
    kind: Passed
    default: str | None = None
    quote: Quote | None = None  # where the definition's own quote stops short of it


class Forward(Struct, frozen=True, array_like=True):
    """A call that is handed the function's **kwargs."""

    callee: str
    positional: int
    keywords: tuple[str, ...]


class Refusal(Struct, frozen=True, array_like=True):
    """An error that says that something is gone."""

    quote: Quote
    message: str
    needs_a_value: bool = False  # a keyword that is None or false passes


class Made(Struct, kw_only=True, omit_defaults=True):
    """The names that a module, a class or a __getattr__ makes at run time."""

    openness: Openness = ""
    listed: set[str] = field(default_factory=set)
    warnings: dict[str, Quote] = field(default_factory=dict)  # for listed names that are served with one
    values: dict[str, str] = field(default_factory=dict)  # the chain that a listed name is given, where it is seen
    delegates: list[str] = field(default_factory=list)  # the functions that the name is handed to

    def widen(self, openness: Openness) -> None:
        self.openness = max(self.openness, openness, key=OPENNESS.index)


class Wrapping(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a function does as a decorator. It has none if it may do anything."""

    is_factory: bool = False  # it is called to make the decorator
    wraps: bool = False  # else it returns the very thing
    adds_names: bool = False  # it sets attributes, which changes a class but not a function
    keeps_result: bool = True
    edits_keywords: bool = False
    replaces_keywords: bool = False  # it hands on others than it was given, so it may take any
    words: tuple[str, ...] = ()  # keywords that its wrapper may take for itself


class Decorator(Struct, frozen=True, array_like=True, omit_defaults=True):
    chain: str
    words: tuple[str, ...] = ()  # the names in its arguments
    has_variables: bool = False


class Definition(Struct, kw_only=True, omit_defaults=True):
    kind: Kind
    quote: Quote
    # An import's dotted target, or the chain or literal that a value is given.
    target: str | None = None
    annotation: str | None = None
    # What a value is annotated as, or what a function returns: each a chain.
    gives: tuple[str, ...] = ()
    is_async: bool = False
    decorators: tuple[Decorator, ...] = ()
    deprecation: Quote | None = None
    is_remnant: bool = False
    is_listed: bool = False  # it is only named in a table of names that are made at run time
    # The Python versions that its guards admit: from, and up to but not including.
    since: Version | None = None
    until: Version | None = None
    stubs: "list[Definition]" = field(default_factory=list)  # the same name in the stub beside its module

    parameters: tuple[Parameter, ...] = ()
    forwards: tuple[Forward, ...] = ()
    takes: dict[str, Quote] = field(default_factory=dict)  # the keys that it reads from **kwargs
    touches: tuple[str, ...] = ()  # keys that it only sets or tests for
    is_open: bool = False  # its **kwargs escape
    deprecated_parameters: dict[str, Quote] = field(default_factory=dict)
    warns_of: tuple[str, ...] = ()  # parameters near a warning or an error about deprecation
    refusal: Refusal | None = None  # all that it does is raise this
    refuses: dict[str, Refusal] = field(default_factory=dict)  # by keyword
    wrapping: Wrapping | None = None
    keeps_signature: bool = False  # of the function that it is given, whatever else its wrapper does
    returned: "Definition | None" = None  # the __getattr__ that it makes

    bases: tuple[str, ...] = ()
    metaclass: str | None = None
    members: "dict[str, list[Definition]]" = field(default_factory=dict)
    may_replace_init: bool = False  # that of its subclasses
    made: Made | None = None

    def has_decorator(self, *names: str) -> bool:
        return any(last_name(each.chain) in names for each in self.decorators)


class Module(Struct, kw_only=True, omit_defaults=True):
    path: str
    quote: Quote | None = None
    members: dict[str, list[Definition]] = field(default_factory=dict)
    stars: tuple[str, ...] = ()
    exported: tuple[str, ...] | None = None  # __all__, where it is a plain list
    made: Made = field(default_factory=Made)
    refusal: Refusal | None = None  # importing it raises this
    has_stub: bool = False
    makes_modules: bool = False  # its submodules need not be files
    strings: tuple[str, ...] = ()  # the names that an open module spells out
    deprecation: Quote | None = None


def last_name(chain: str) -> str:
    while chain.endswith(")"):
        chain = chain.rpartition("(")[0]
    return chain.rpartition(".")[2]


def opaque(path: str) -> Module:
    """One that is compiled, or cannot be read."""
    return Module(path=path, made=Made(openness="anything"), makes_modules=True)
