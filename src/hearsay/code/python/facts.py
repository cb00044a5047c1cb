"""What is kept of a Python module: enough to resolve names, follow **kwargs and quote the source."""

from typing import Literal

from msgspec import Raw, Struct, field

from hearsay.code.quote import Quote

Version = tuple[int, ...]
Passed = Literal["positional", "either", "keyword", "*", "**"]
Kind = Literal["function", "class", "value", "import"]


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


class Definition(Struct, kw_only=True, omit_defaults=True):
    kind: Kind
    quote: Quote
    # An import's dotted target, or the name, call or literal that a value is given.
    target: str | None = None
    annotation: str | None = None
    decorators: tuple[str, ...] = ()
    deprecation: Quote | None = None
    is_remnant: bool = False
    # The Python versions that its guards admit: from, and up to but not including.
    since: Version | None = None
    until: Version | None = None

    parameters: tuple[Parameter, ...] = ()
    forwards: tuple[Forward, ...] = ()
    takes: dict[str, Quote] = field(default_factory=dict)  # the keys that it reads from **kwargs
    touches: tuple[str, ...] = ()  # keys that it only sets or tests for
    deprecated_parameters: dict[str, Quote] = field(default_factory=dict)
    warns_of: tuple[str, ...] = ()  # parameters near a warning or an error about deprecation
    # As a decorator: it leaves the signature as it is, or it is called to make one that does.
    keeps_signature: Literal["itself", "when called"] | None = None

    bases: tuple[str, ...] = ()
    metaclass: str | None = None
    members: "dict[str, list[Definition]]" = field(default_factory=dict)
    # A function's **kwargs escape; a class makes attributes at run time.
    is_open: bool = False
    strings: tuple[str, ...] = ()  # the names that an open class's __getattr__ spells out


class Module(Struct, kw_only=True, omit_defaults=True):
    path: str
    quote: Quote | None = None
    members: dict[str, list[Definition]] = field(default_factory=dict)
    stars: tuple[str, ...] = ()
    exported: tuple[str, ...] | None = None  # __all__, where it is a plain list
    is_open: bool = False
    strings: tuple[str, ...] = ()  # the names that an open module spells out
    deprecation: Quote | None = None


class Surface(Struct, kw_only=True):
    """One release. Modules stay encoded until a claim needs them."""

    url: str
    modules: dict[str, Raw]
    homes: dict[str, str]  # each defined name, and where: "module module:Class …"
    patched: frozenset[str]  # "Owner.name" or "Owner.*", for what is assigned from outside
