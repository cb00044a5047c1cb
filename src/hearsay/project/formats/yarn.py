"""yarn.lock: Yarn 1's own syntax, and the YAML of later versions."""

from typing import Any

from msgspec.structs import replace

from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of
from hearsay.project.formats.npm import SECTIONS, declared_as, split


def parse(text: str) -> Facts:
    if "\n__metadata:" in f"\n{text}":
        from hearsay.project.formats.pnpm import yaml_documents

        entries = yaml_documents(text)[0]
        del entries["__metadata"]
    else:
        entries = _classic(text)
    locked = []
    for descriptors, entry in entries.items():
        name, wanted = split(descriptors.split(",")[0].strip('" '))
        if wanted.startswith("patch:") and "builtin" in wanted:
            continue  # Yarn's own patch of a package that has its own entry too
        declared = declared_as(name, wanted)
        needs = tuple(each for section in SECTIONS for each in entry.get(section, ()))
        own = Locked(declared.name, entry["version"], host_of(entry.get("resolved", "")), needs, "", declared.alias)
        locked.append(replace(own, version=None, host=LOCAL) if declared.is_local else own)
    return Facts(ecosystem="npm", locked=tuple(locked))


def _classic(text: str) -> dict[str, Any]:
    levels: list[dict[str, Any]] = [{}]
    for line in text.splitlines():
        content, depth = line.strip(), (len(line) - len(line.lstrip())) // 2
        if content and not content.startswith("#"):
            if content.endswith(":"):
                levels[depth + 1 :] = [levels[depth].setdefault(content[:-1], {})]
            else:
                key, _, value = content.partition(" ")
                levels[depth][key.strip('"')] = value.strip('"')
    return levels[0]
