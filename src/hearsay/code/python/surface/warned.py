"""Where code says that something is deprecated or gone."""

import ast
import re

from hearsay.code.python.surface.facts import Definition
from hearsay.code.python.syntax import Function, Source, chain_of, own_statements
from hearsay.code.quote import Quote

WARNS = re.compile(
    r"Deprecat\w*Warning|RemovedIn\w+|Deprecated\w*Since\w*|FutureWarning.*deprecat|deprecat.*FutureWarning", re.DOTALL
)
SPEAKS_OF_REMOVAL = re.compile(r"eprecat|emoved|no longer")  # with or without a capital


def deprecation_of(node: Function | ast.ClassDef | ast.Module, source: Source) -> Quote | None:
    if not source.may_deprecate:
        return None
    for decorator in getattr(node, "decorator_list", ()):
        if re.search(r"(?:^|\.)_?deprecated(?:\(\))?$", chain_of(decorator) or ""):
            return source.of(decorator)
    for statement in node.body:
        if is_warning(statement, source) and not re.search(
            r"(?i)\b(?:argument|parameter|keyword|default)", source.of(statement).text
        ):
            return source.of(statement)
        if any(isinstance(inner, ast.Return) for inner in own_statements([statement])):
            break  # what follows an early return is conditional
    return _directive_in(node, source) if ".. deprecated::" in (ast.get_docstring(node, clean=False) or "") else None


def _directive_in(node: Function | ast.ClassDef | ast.Module, source: Source) -> Quote | None:
    # A directive further down, or indented, is about a parameter.
    summary = re.split(r"(?m)^(?:Parameters|Args|Arguments|Attributes|:param|-{3,})", ast.get_docstring(node) or "")[0]
    directive = re.search(r"(?ms)^\.\. deprecated::(.*?)(?=^\S|\Z)", summary)
    if directive and not re.search(r"(?i)\b(?:argument|parameter|keyword|passing|option|attribute)", directive[1]):
        lines = range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1)
        more = directive[0].rstrip().count("\n")  # its explanation is indented below it
        return next((source.quote(n, n + more) for n in lines if ".. deprecated::" in source.lines[n - 1]), None)
    return None


def is_warning(statement: ast.stmt, source: Source) -> bool:
    is_call = isinstance(statement, ast.Expr) and (chain_of(statement.value) or "").endswith("warn()")
    return is_call and bool(WARNS.search(source.of(statement).text))


def read_warnings(node: Function, function: Definition, source: Source) -> None:
    names = {parameter.name for parameter in function.parameters} | function.takes.keys()
    near = set()
    for statement in own_statements(node.body):
        text = source.of(statement).text
        if isinstance(statement, ast.Raise) and statement in node.body and SPEAKS_OF_REMOVAL.search(text):
            function.is_remnant = True
        elif isinstance(statement, ast.If) and SPEAKS_OF_REMOVAL.search(text):
            tested = names & set(re.findall(r"\w+", ast.unparse(statement.test)))
            near |= tested
            warning = next((inner for inner in statement.body if is_warning(inner, source)), None)
            for name in tested if warning and len(tested) == 1 else ():
                # "The 'x' argument is deprecated", as against one of its values.
                if warning and re.search(
                    rf"\b{name}\W+(?:(?:argument|parameter|keyword|kwarg|shortcut) )?(?:is|has been)",
                    source.of(warning).text,
                ):
                    function.deprecated_parameters[name] = source.of(warning)
    function.warns_of = tuple(sorted(near))
