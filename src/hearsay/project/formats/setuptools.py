"""setup.cfg, and the literal arguments of setup() in setup.py. The script is never run."""

import ast
import configparser
import warnings

from hearsay.project.formats.facts import OPTIONAL, Facts
from hearsay.project.formats.requirements import declared


def parse_config(text: str) -> Facts:
    config = configparser.RawConfigParser(strict=False)
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from None
    extras = dict(config["options.extras_require"]) if "options.extras_require" in config else {}
    lists = {"": config.get("options", "install_requires", fallback="")} | extras
    lines = {group: [line.partition(" #")[0] for line in listed.splitlines()] for group, listed in lists.items()}
    return Facts(
        ecosystem="pypi",
        own_name=config.get("metadata", "name", fallback=None),
        declared=tuple(each for group, own in lines.items() for each in declared(own, group)),
        is_published=config.has_option("metadata", "name"),
        is_whole=bool(lists[""]) and not lists[""].startswith("file:"),
        extras=tuple(extras),
        runtime_range=config.get("options", "python_requires", fallback=None),
    )


def parse_script(text: str) -> Facts:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError:
        return Facts(ecosystem="pypi")
    variables = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("setup")]
    given = {each.arg: variables.get(ast.unparse(each.value), each.value) for call in calls for each in call.keywords}

    def string(name: str) -> str | None:
        node = given.get(name)
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

    def literals(node: ast.expr | None) -> list[object]:
        return [item.value for item in getattr(node, "elts", ()) if isinstance(item, ast.Constant)]

    required = given.get("install_requires")
    optional = [each for listed in getattr(given.get("extras_require"), "values", ()) for each in literals(listed)]
    # A list that is a variable may be added to later on.
    is_written_out = any(each.value is required for call in calls for each in call.keywords)
    return Facts(
        ecosystem="pypi",
        own_name=string("name"),
        declared=(*declared(literals(required)), *declared(optional, OPTIONAL)),
        is_published=bool(calls),
        is_whole=is_written_out and isinstance(required, ast.List) and len(required.elts) == len(literals(required)),
        runtime_range=string("python_requires"),
    )
