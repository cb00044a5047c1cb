"""bun.lock, which is JSON with trailing commas."""

import re

import yaml

from hearsay.model.versions import SEMVER
from hearsay.project.formats.facts import LOCAL, Facts, Locked, host_of
from hearsay.project.formats.npm import SECTIONS, split

NAME = re.compile(r"(?:@[^/]+/)?[^/]+")


def parse(text: str) -> Facts:
    try:
        document = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(error) from None
    folders = {own.get("name"): folder for folder, own in document.get("workspaces", {}).items()}
    locked = []
    for key, (release, *details) in document.get("packages", {}).items():
        *above, installed_as = NAME.findall(key)
        name, version = split(release)
        seen_from = "" if not above else folders.get(above[0]) if len(above) == 1 else None
        alias = installed_as if installed_as != name else None
        if SEMVER.key(version):
            needs = tuple(each for section in SECTIONS for each in details[1].get(section, ()))
            locked.append(Locked(name, version, host_of(details[0]), needs, seen_from, alias))
        else:
            locked.append(Locked(name, None, LOCAL, None, seen_from, alias))
    return Facts(ecosystem="npm", locked=tuple(locked), members=tuple(folders.values()))
