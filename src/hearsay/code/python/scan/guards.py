"""Whether a test is about the environment: a version, a platform or a feature."""

import ast
import builtins
import re
from collections.abc import Callable
from functools import reduce
from operator import or_

from hearsay.code.flags import is_named_as_a_flag, speaks_of_a_version
from hearsay.code.python.scan.scopes import Scope
from hearsay.code.python.syntax import Function, chain_of, own_statements, string_of, walk
from hearsay.code.scans import FIXTURE, HERE
from hearsay.model.symbols import PYTHON_MODULES

# A guard is a set of these bits: the kinds of use that the program expects to fail.
UNGUARDED, IMPORT, MEMBER, CALL = 0, 1, 2, 4
DELIBERATE = 8  # it is about the environment, and so covers the functions that are only called under it
PERHAPS = 16  # it may be meant for any use, but nothing shows that
STANDARD = 32  # it covers the standard library too, whose stubs describe every common platform
BRANCH = 64  # it excuses nothing by itself: the use stands under some condition
EVERY_USE = IMPORT | MEMBER | CALL
TEST_OF_PACKAGES = EVERY_USE | DELIBERATE
TEST = TEST_OF_PACKAGES | STANDARD

ABOUT_THE_ENVIRONMENT = re.compile(
    r"sys\.(?:(?:hex)?version|platform|implementation|modules|maxsize|getwindowsversion)|os\.(?:name|uname)$|"
    r"(?:platform|sysconfig|importlib[._]metadata|pkg_resources|packaging\.version|distutils\.version)\.|"
    r"importlib\.util\.find_spec|inspect\.(?:signature|getfullargspec)|(?:\w+\.)?(?:TYPE_CHECKING|MYPY)$"
)
OF_THE_PLATFORM = ("sys.platform", "os.name", "platform.system")
COMMON_PLATFORMS = set("win win32 windows nt posix darwin linux cygwin".split())
VERSIONS = ("__version__", "__version_info__", "version_info")
PROBES = ("hasattr", "getattr", "callable", "dir", "vars")
SKIPS = re.compile(r"(?i)skip|xfail|requires?_|needs_|_only\b|only_|expectedFailure")
CONDITIONS = re.compile(r"(?i)skip(?:if|unless)\(\)$")


class Flags:
    """It learns which of a program's names hold the result of such a test."""

    def __init__(self, scope: Callable[[], Scope]) -> None:
        self._scope = scope
        self._guards: dict[str, int] = {}
        self._plain: set[str] = set()  # names that hold a number or a string that is written out
        self._functions: dict[str, Function] = {}

    def note_function(self, node: Function) -> None:
        self._functions[node.name] = node

    def note_assignment(self, name: str, given: ast.expr, under: int) -> None:
        """A constant is a flag if it is set under a guard, as `HAS_YAML = False` is."""
        if not isinstance(given, ast.Constant):
            guard = self._of_parts(given) if _may_carry_a_test(given) else UNGUARDED
        elif under & (DELIBERATE | PERHAPS):
            guard = TEST_OF_PACKAGES | (under & STANDARD) if under & DELIBERATE else PERHAPS
        else:
            guard = PERHAPS if isinstance(given.value, bool) and self._scope().outer is None else UNGUARDED
            self._plain.update([name] if type(given.value) in (int, float, str) else [])
        if guard:
            self._guards[name] = self._guards.get(name, UNGUARDED) | guard

    def guard_of(self, test: ast.expr) -> int:
        if isinstance(test, ast.Constant):
            return UNGUARDED if test.value else TEST
        return self._of_parts(test) or (PERHAPS if self._looks_like_a_flag(test) else UNGUARDED)

    def guard_by(self, decorators: list[ast.expr]) -> int:
        """Of a test that may be skipped. Where its condition is written out, that tells whether it is about Python."""
        guard = UNGUARDED
        for decorator in (each for each in decorators if SKIPS.search(chain_of(each) or "")):
            condition = (
                decorator.args[:1]
                if isinstance(decorator, ast.Call) and CONDITIONS.search(chain_of(decorator) or "")
                else []
            )
            is_written_out = condition and not isinstance(condition[0], ast.Constant)
            guard |= TEST_OF_PACKAGES | self.guard_of(condition[0]) if is_written_out else TEST
        return guard

    def _of_parts(self, test: ast.expr) -> int:
        guard, nodes = UNGUARDED, walk(test)
        is_common = all(text.lower() in COMMON_PLATFORMS for text in filter(None, map(string_of, nodes)))
        for node in nodes:
            if isinstance(node, ast.Name | ast.Attribute):
                is_of_the_platform = is_common and (self._imported_as(node) or "").startswith(OF_THE_PLATFORM)
                guard |= TEST_OF_PACKAGES if is_of_the_platform else self._of_name(node)
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                guard |= self._of_call(node.func.id, node.args)
        return guard

    def _of_name(self, node: ast.Name | ast.Attribute) -> int:
        name = node.id if isinstance(node, ast.Name) else node.attr
        imported = self._imported_as(node)
        if name in VERSIONS:
            return _test_of(imported or "sys")
        if imported and ABOUT_THE_ENVIRONMENT.match(imported):
            return TEST
        if imported and speaks_of_a_version(name) and "." in imported:
            return TEST if isinstance(node, ast.Attribute) or name.isupper() else PERHAPS
        return self._guards.get(name, UNGUARDED)

    def _of_call(self, name: str, arguments: list[ast.expr]) -> int:
        if name in PROBES and arguments:
            root = _root_of(arguments[0])
            if root and (imported := self._import_bound_to(root)):
                return _test_of(imported)
            return PERHAPS if name == "hasattr" else UNGUARDED
        if function := self._functions.pop(name, None):
            # It is read once, which also ends any recursion.
            tests = [
                getattr(each, "test", None) or getattr(each, "value", None) for each in own_statements(function.body)
            ]
            probes = any(isinstance(each, ast.Try) and _imports(each) for each in function.body)
            guards = [self._of_parts(test) for test in tests if test]
            self._guards[name] = TEST if probes else reduce(or_, guards, UNGUARDED) & ~PERHAPS
        return self._guards.get(name, UNGUARDED)

    def _imported_as(self, node: ast.Name | ast.Attribute) -> str | None:
        """Its dotted name, if it starts at an import, or at a name that the program does not bind."""
        if isinstance(node, ast.Name):
            return self._import_bound_to(node.id)
        owner = self._imported_as(node.value) if isinstance(node.value, ast.Name | ast.Attribute) else None
        return owner and f"{owner}.{node.attr}"

    def _import_bound_to(self, name: str) -> str | None:
        scope = self._scope()
        if not (chain := scope.look_up(name)):
            return None if scope.knows(name) else name
        return None if chain.module in (HERE, FIXTURE) else ".".join([chain.module, *chain.steps])

    def _looks_like_a_flag(self, test: ast.expr) -> bool:
        """What another module or a caller has worked out can only be told by its name."""
        match test:
            case ast.BoolOp():
                return any(map(self._looks_like_a_flag, test.values))
            case ast.UnaryOp():
                return self._looks_like_a_flag(test.operand)
            case ast.Compare():
                names = [_last_name(node) for node in walk(test) if isinstance(node, ast.Name | ast.Attribute)]
                if any(speaks_of_a_version(name) and name not in self._plain for name in names):
                    return True
                return isinstance(test.comparators[0], ast.Constant | ast.Tuple) and self._looks_like_a_flag(test.left)
            case ast.Call():
                return (not test.args or speaks_of_a_version(_last_name(test.func))) and self._looks_like_a_flag(
                    test.func
                )
            case ast.Name() | ast.Attribute():
                return self._is_named_as_a_flag(test)
        return False

    def _is_named_as_a_flag(self, node: ast.Name | ast.Attribute) -> bool:
        name, root, scope = _last_name(node), _root_of(node) or "", self._scope()
        imported = self._imported_as(node)
        if imported and "(" not in imported:
            return name.isupper() or is_named_as_a_flag(name, is_shared=True)
        is_local = scope.outer is not None and scope.has(root)
        if isinstance(node, ast.Attribute):
            return root in ("self", "cls") and is_named_as_a_flag(name, is_shared=False)
        return name not in self._plain and is_named_as_a_flag(name, is_shared=not is_local)


def _test_of(imported: str) -> int:
    """What a package has says nothing of Python. What the project's own module has may."""
    top = imported.partition(".")[0]
    return TEST if not top or top in PYTHON_MODULES or top in dir(builtins) else TEST_OF_PACKAGES


def _may_carry_a_test(given: ast.expr) -> bool:
    """A call that is handed a version among other things, such as a client with its user agent, is no test."""
    if isinstance(given, ast.Call):
        return not given.keywords and (len(given.args) < 2 or _last_name(given.func) in (*PROBES, "map"))
    return isinstance(given, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Subscript | ast.Attribute | ast.Name)


def _imports(node: ast.Try) -> bool:
    return any(isinstance(statement, ast.Import | ast.ImportFrom) for statement in node.body)


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _root_of(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Call):
        node = node.value if isinstance(node, ast.Attribute) else node.func
    return node.id if isinstance(node, ast.Name) else None
