"""yarn.lock: Yarn 1's own syntax, and the YAML of later versions. Also .yarnrc.yml."""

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
        needs = tuple(each for section in SECTIONS for each in entry.get(section, ()))
        for name, wanted in (split(each.strip('" ')) for each in descriptors.split(", ")):
            if wanted.startswith("patch:") and "builtin" in wanted:
                continue  # Yarn's own patch of a package that has its own entry too
            declared, host = declared_as(name, wanted), host_of(entry.get("resolved", ""))
            own = Locked(declared.name, entry["version"], host, needs, "", declared.alias, declared.wanted)
            locked.append(replace(own, version=None, host=LOCAL) if declared.is_local else own)
    return Facts(ecosystem="npm", locked=tuple(locked))


def parse_settings(text: str) -> Facts:
    from hearsay.project.formats.pnpm import yaml_documents

    settings = next(iter(yaml_documents(text)), {})
    scopes = {
        f"@{name}": host_of(own.get("npmRegistryServer", "")) for name, own in settings.get("npmScopes", {}).items()
    }
    return Facts(ecosystem="npm", scopes=scopes, indexes=(host_of(settings.get("npmRegistryServer", "")),))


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
