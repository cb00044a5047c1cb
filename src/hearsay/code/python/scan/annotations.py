"""What an annotation says that a value is."""

import ast
from collections.abc import Callable

from hearsay.code.model import INSTANCE
from hearsay.code.python.syntax import MAPPINGS, SEQUENCES, alternatives, chain_of, walk
from hearsay.code.scans import Chain, Definition, Scan, agreed, stepped

ITERATORS = {"Iterator", "Generator", "AsyncIterator", "AsyncGenerator", "AsyncIterable"}
ALIASES = ("Annotated", "Optional")
TYPING = ("typing", "typing_extensions", "collections.abc", "collections")
NAME_NO_CLASS = set("Any Callable Self TypeVar ParamSpec TypeAlias Type NewType Literal Final ClassVar".split())
Evaluate = Callable[[ast.expr], Chain | None]


def declared_by(annotation: ast.expr, evaluate: Evaluate, scan: Scan) -> Chain | None:
    return agreed([_instance_of(option, evaluate, scan) if option else None for option in alternatives(annotation)])


def aliased_by(given: ast.expr, evaluate: Evaluate) -> Chain | None:
    """The class behind an alias such as `Annotated[Session, …]`."""
    if not isinstance(given, ast.Subscript) or _name_of(given) not in ALIASES:
        return None
    return agreed([evaluate(option) if option else None for option in alternatives(given)])


def calls_in(annotation: ast.expr) -> list[ast.expr]:
    """What `Annotated` holds beside the type. Frameworks run it, even where annotations are postponed."""
    annotated = (node for node in walk(annotation) if isinstance(node, ast.Subscript) and _name_of(node) == "Annotated")
    return [extra for node in annotated for extra in _arguments_of(node)[1:] if isinstance(extra, ast.Call)]


def is_self(annotation: ast.expr) -> bool:
    return [(chain_of(option) or "").rpartition(".")[2] for option in alternatives(annotation)] == ["Self"]


def yielded_by(annotation: ast.expr | None) -> ast.expr | None:
    is_iterator = isinstance(annotation, ast.Subscript) and _name_of(annotation) in ITERATORS
    return _arguments_of(annotation)[0] if isinstance(annotation, ast.Subscript) and is_iterator else None


def _instance_of(option: ast.expr, evaluate: Evaluate, scan: Scan) -> Chain | None:
    if not isinstance(option, ast.Subscript):
        return _object_of(evaluate(option))
    name, arguments = _name_of(option), _arguments_of(option)
    is_uniform_tuple = name in ("tuple", "Tuple") and getattr(arguments[-1], "value", None) is ...
    if name in SEQUENCES or name in ITERATORS or is_uniform_tuple:
        element = declared_by(arguments[0], evaluate, scan)
        return scan.define(Definition("sequence", gives=[element])) if element else None
    if name in MAPPINGS:
        element = declared_by(arguments[-1], evaluate, scan)
        return scan.define(Definition("mapping", gives=[element])) if element else None
    return _object_of(evaluate(option.value))


def _object_of(named: Chain | None) -> Chain | None:
    """`Any`, `Callable` and a type variable name no class, so the value is no library's."""
    path = [named.module, *named.steps] if named else []
    says_nothing = bool(path) and path[0] in TYPING and not NAME_NO_CLASS.isdisjoint(path)
    return None if says_nothing else stepped(named, INSTANCE)


def _name_of(generic: ast.Subscript) -> str:
    return (chain_of(generic.value) or "").rpartition(".")[2]


def _arguments_of(generic: ast.Subscript) -> list[ast.expr]:
    return getattr(generic.slice, "elts", None) or [generic.slice]
