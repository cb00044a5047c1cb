"""The pins that differ between two states of a project."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.pins import Pin, Workspace
from hearsay.project import Project


class Moved(NamedTuple):
    workspace: Workspace
    old: Pin | None
    new: Pin


def moved_pins(before: Project, after: Project) -> Iterator[Moved]:
    for ecosystem in ECOSYSTEMS:
        for workspace in after.workspaces(ecosystem):
            earlier = before.workspace(posixpath.join(workspace.folder or "", "."), ecosystem)
            for key, pin in workspace.pins.items():
                old = earlier.pins.get(key)
                old = old if old and old.name == pin.name and not old.is_private else None
                is_same = old and (
                    old.versions == pin.versions if old.versions or pin.versions else old.range == pin.range
                )
                if not is_same and not pin.is_private and not after.owns(pin.name):
                    yield Moved(workspace, old, pin)
            yield from _nested(workspace, earlier, after)


def _nested(workspace: Workspace, earlier: Workspace, project: Project) -> Iterator[Moved]:
    """Those that only other packages see."""
    lock = next((pin.file for pin in workspace.pins.values() if pin.basis == "lock"), "")
    for name, versions in workspace.nested.items():
        seen, was = workspace.pins[name].versions if name in workspace.pins else (), earlier.nested.get(name, ())
        gone = [version for version in was if version not in versions]
        for version in (each for each in versions if each not in was and each not in seen and not project.owns(name)):
            old, new = (
                Pin(ecosystem=workspace.ecosystem, name=name, versions=own, basis="lock", file=lock, is_direct=False)
                for own in (tuple(gone[-1:]), (version,))
            )
            yield Moved(Workspace(ecosystem=workspace.ecosystem, runtime=workspace.runtime), old if gone else None, new)
