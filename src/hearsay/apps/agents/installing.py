"""The packages that a command would fetch from a public registry."""

import re
import shlex
from collections.abc import Iterator

from hearsay.apps.agents.shell import UNKNOWN, Simple
from hearsay.model.claims import Claim, ClaimType, Fields, Reading
from hearsay.model.statements import statement_of
from hearsay.read.commands import COMMAND, requirements_in

OWN_INDEX = re.compile(r"(?i)index|registry|find_links|goproxy|goprivate")
OWN_FLAGS = re.compile(r" (?:(?:--(?:prefix|cwd|dir|filter|project|directory|workspace)|-[CF])[ =]\S+ |[-+]\S+ )+")
RUNS_PIP = re.compile(r"^(?:(?:uv|poetry|pdm) run )?(?:(?:python[\d.]*|py)(?: -\S+)*? -m |uv (?:-\S+ )*(?=pip ))?")


def installed_by(command: Simple) -> Iterator[Claim]:
    line = RUNS_PIP.sub("", shlex.join(command.words))
    line = line if COMMAND.match(line) else OWN_FLAGS.sub(" ", line, count=1)
    if not COMMAND.match(line) or any(map(OWN_INDEX.search, command.state.variables)):
        return
    folders = [command.state.folder, *command.state.folder.parents]
    for _, each in requirements_in(line, is_code=True):
        is_local = each.is_command and any((folder / "node_modules/.bin" / each.name).exists() for folder in folders)
        if not (each.private or is_local or UNKNOWN in f"{each.name}{each.version}"):
            fields = Fields(ecosystem=each.ecosystem, package=each.name, version=each.version)
            kind: ClaimType = "version_exists" if each.version else "package_exists"
            yield Claim(
                type=kind,
                fields=fields,
                statement=statement_of(kind, fields),
                source_sentence=line,
                reading=Reading(rule="command", words=line, pinned=each.pinned),
            )
