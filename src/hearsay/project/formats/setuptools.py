"""setup.cfg, and the literal arguments of setup() in setup.py. The script is never run."""

import ast
import configparser
import warnings

from hearsay.project.formats.facts import Facts
from hearsay.project.formats.requirements import declared


def parse_config(text: str) -> Facts:
    config = configparser.RawConfigParser(strict=False)
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from None
    lists = [config.get("options", "install_requires", fallback="")]
    lists += config["options.extras_require"].values() if "options.extras_require" in config else ()
    return Facts(
        ecosystem="pypi",
        own_name=config.get("metadata", "name", fallback=None),
        declared=tuple(declared(line.partition(" #")[0] for each in lists for line in each.splitlines())),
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

    lists = [given.get("install_requires"), *getattr(given.get("extras_require"), "values", ())]
    items = [item.value for each in lists for item in getattr(each, "elts", ()) if isinstance(item, ast.Constant)]
    return Facts(
        ecosystem="pypi",
        own_name=string("name"),
        declared=tuple(declared(items)),
        runtime_range=string("python_requires"),
    )
