"""pnpm-lock.yaml, from version 5 on, and the catalogs of pnpm-workspace.yaml."""

from typing import Any

import yaml

from hearsay.model.patterns import pattern
from hearsay.project.formats.facts import LOCAL, Facts, Locked
from hearsay.project.formats.npm import SECTIONS, overrides_in

# What follows the version, in brackets or after an underscore, names its peers.
KEY = pattern(r"/?((?:@[^/@]+/)?[^/@]+)[@/](\d+\.\d+\.\d[^(_]*)(?:[(_].*)?")


def yaml_documents(text: str) -> list[dict[str, Any]]:
    """Every scalar stays a string, so that 1.10 is not 1.1."""
    try:
        return [each for each in yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) if each]
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def parse_lock(text: str) -> Facts:
    document = yaml_documents(text)[-1]  # an earlier one locks pnpm itself
    needs: dict[tuple[str, str], tuple[str, ...]] = {}
    for table in ("packages", "snapshots"):
        for key, entry in (document.get(table) or {}).items():
            if found := KEY.fullmatch(key):
                own = tuple(name for section in SECTIONS for name in (entry or {}).get(section, ()))
                needs[found[1], found[2]] = needs.get((found[1], found[2]), ()) + own
    locked = [Locked(name, version, "", own, None) for (name, version), own in needs.items()]
    importers = document.get("importers") or {".": document}
    for folder, importer in importers.items():
        for name, entry in (each for section in SECTIONS for each in (importer or {}).get(section, {}).items()):
            given, seen_from = entry["version"] if isinstance(entry, dict) else entry, "" if folder == "." else folder
            if found := KEY.fullmatch(f"{name}@{given}") or (None if ":" in given else KEY.fullmatch(given)):
                alias = name if found[1] != name else None
                locked.append(Locked(found[1], found[2], "", needs.get((found[1], found[2])), seen_from, alias))
            else:
                locked.append(Locked(name, None, LOCAL, None, seen_from))
    return Facts(ecosystem="npm", locked=tuple(locked), members=tuple(importers))


def parse_workspace(text: str) -> Facts:
    document = next(iter(yaml_documents(text)), {})
    catalogs = {"default": document.get("catalog") or {}} | (document.get("catalogs") or {})
    return Facts(ecosystem="npm", catalogs=catalogs, overrides=overrides_in(document.get("overrides")))
