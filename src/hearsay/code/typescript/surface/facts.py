"""What is kept of a file of typings, and of what a file of JavaScript exports."""

from typing import Literal

from msgspec import Struct, field

from hearsay.code.quote import Quote

Kind = Literal["function", "class", "interface", "namespace", "variable", "alias", "import"]
Members = dict[str, list["Declaration"]]
CALLED, CONSTRUCTED = "()", "new"  # the members that hold call and construct signatures


class Type(Struct, omit_defaults=True):
    """One of the things that a value may be. A union or an intersection is a list of these."""

    # name: a type by its path. query: the type of a value. inline: written in place. promise, array: of `inner`.
    kind: Literal["name", "query", "inline", "promise", "array", "this", "primitive", "any"]
    path: tuple[str, ...] = ()
    module: str = ""  # of import("…")
    inline: "Declaration | None" = None
    inner: "list[Type]" = field(default_factory=list)
    arguments: "list[list[Type]]" = field(default_factory=list)


class Scope(Struct, omit_defaults=True):
    """A module's or a namespace's body."""

    declared: Members = field(default_factory=dict)
    exports: Members = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    assigned: tuple[str, ...] = ()  # the path of `export =`
    unread: str = ""  # the words of what did not parse


class Declaration(Struct, kw_only=True, omit_defaults=True):
    kind: Kind
    quote: Quote
    tags: dict[str, Quote] = field(default_factory=dict)
    # What a variable or an alias is, what a function returns, or what an interface or class extends.
    types: list[Type] = field(default_factory=list)
    generics: dict[str, list[Type]] = field(default_factory=dict)  # each with its constraint
    parameters: dict[str, list[Type]] = field(default_factory=dict)
    members: Members = field(default_factory=dict)
    statics: Members = field(default_factory=dict)
    is_open: bool = False
    scope: Scope | None = None
    # For an import: its module, or none for a local name, and the path in that.
    module: str = ""
    path: tuple[str, ...] = ()


class Typings(Struct, kw_only=True, omit_defaults=True):
    path: str
    scope: Scope
    is_module: bool = False
    modules: dict[str, list[Scope]] = field(default_factory=dict)  # of `declare module`; "" is `declare global`


class Export(Struct, frozen=True, omit_defaults=True):
    """What is known of an exported value: the keys of an object, or where it is from. Else nothing."""

    keys: tuple[str, ...] | None = None
    module: str = ""
    name: str = ""  # empty for the whole module


class Exports(Struct, kw_only=True, omit_defaults=True):
    names: dict[str, Export] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    is_module: bool = False
    is_open: bool = False
    quote: Quote | None = None
