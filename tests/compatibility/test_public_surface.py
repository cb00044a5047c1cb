"""What programs may rely on. A snapshot here may only grow."""

import inspect
import re

import click
import pytest

import hearsay
from hearsay.apps.cli import hearsay as command_line
from hearsay.apps.mcp import TOOLS
from hearsay.apps.web.app import app_for
from hearsay.model.citations import Citation
from hearsay.model.fixes import Fix
from hearsay.model.report import schema_of


def test_the_library(snapshot):
    functions = {name: getattr(hearsay, name) for name in hearsay.__all__ if name.islower()} | {
        "Context.create": hearsay.Context.create
    }
    assert sorted(hearsay.__all__) == snapshot(name="names")
    assert [signature(name, function) for name, function in sorted(functions.items())] == snapshot(name="signatures")


@pytest.mark.parametrize("kind", [hearsay.Context, hearsay.Report], ids=["Context", "Report"])
def test_the_members_of_classes(snapshot, kind):
    is_public = re.compile(r"[a-z].*|__a?(?:enter|exit)__").fullmatch
    members = {name: getattr(kind, name, None) for name in filter(is_public, {*dir(kind), *kind.__annotations__})}
    assert [signature(name, each) if callable(each) else name for name, each in sorted(members.items())] == snapshot


def signature(name, function):
    own = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in own.parameters.values()]
    return f"{name}{own.replace(parameters=bare, return_annotation=own.empty)}"


def flags(command, path):
    yield " ".join([path, *sorted(option for each in command.params for option in each.opts)])
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from flags(command.get_command(None, name), f"{path} {name}")


def test_the_command_line(snapshot):
    assert list(flags(command_line, "hearsay")) == snapshot


def test_the_fields_of_results(snapshot):
    kinds = {}
    for result in (Fix, Citation):
        schema = schema_of(result)
        kinds |= schema["$defs"] | {result.__name__: schema}
    fields = [
        f"{kind}.{name} {' '.join(each.get('enum', ()))}".strip()
        for kind, own in kinds.items()
        for name, each in own["properties"].items()
    ]
    assert sorted(fields) == snapshot


def test_tools_and_routes(snapshot):
    tools = [f"{name}({', '.join(tool.takes.__struct_fields__)})" for name, tool in TOOLS.items()]
    assert [*tools, *app_for(hearsay.Context.create(), "127.0.0.1").openapi()["paths"]] == snapshot
