"""Manifests and lock files, one module for each format. A parser takes a file's text and gives its facts."""

import posixpath
from collections.abc import Callable
from functools import partial

from hearsay.model.patterns import pattern
from hearsay.project.formats.facts import Facts

Parser = Callable[[str], Facts]

LOCK_NAMES = """uv.lock poetry.lock pdm.lock pylock.toml Pipfile.lock package-lock.json npm-shrinkwrap.json yarn.lock
    pnpm-lock.yaml bun.lock Cargo.lock Gemfile.lock packages.lock.json gradle.lockfile""".split()
NAMED_PYLOCK = pattern(r"pylock\.[\w-]+\.toml")
REQUIREMENTS = pattern(r"(?:^|/)(?:[\w.-]*(?:requirements|constraints)[\w.-]*|requirements/[\w.-]+)\.(?:txt|in)$")
SIMPLE_MANIFEST = pattern(r"Cargo\.toml|go\.mod|Gemfile|pom\.xml|build\.gradle(?:\.kts)?|[\w.]+\.(?:[cf]sproj|props)")
_OTHER_NAMES = """pyproject.toml Pipfile setup.cfg setup.py .python-version package.json pnpm-workspace.yaml .npmrc
    .yarnrc.yml uv.toml .nvmrc .node-version""".split()


def is_lock(path: str) -> bool:
    name = posixpath.basename(path)
    return name in LOCK_NAMES or (name.startswith("pylock.") and bool(NAMED_PYLOCK.fullmatch(name)))


def is_project_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    if name.endswith((".txt", ".in")):
        return bool(REQUIREMENTS.search(path))
    return name in _OTHER_NAMES or is_lock(name) or bool(SIMPLE_MANIFEST.fullmatch(name))


def parser_for(path: str) -> Parser:
    """A file of no known name is one that a requirements file includes."""
    name = posixpath.basename(path)
    match "pylock.toml" if NAMED_PYLOCK.fullmatch(name) else name:
        case "pyproject.toml":
            from hearsay.project.formats import pyproject

            return pyproject.parse
        case "uv.toml":
            from hearsay.project.formats import pyproject

            return pyproject.parse_uv_settings
        case "bun.lock":
            from hearsay.project.formats import bun

            return bun.parse
        case "setup.cfg" | "setup.py":
            from hearsay.project.formats import setuptools

            return setuptools.parse_config if name == "setup.cfg" else setuptools.parse_script
        case "uv.lock":
            from hearsay.project.formats import uv

            return uv.parse
        case "poetry.lock" | "pdm.lock":
            from hearsay.project.formats import poetry

            return poetry.parse
        case "pylock.toml":
            from hearsay.project.formats import pylock

            return pylock.parse
        case "Pipfile" | "Pipfile.lock":
            from hearsay.project.formats import pipenv

            return pipenv.parse if name == "Pipfile" else pipenv.parse_lock
        case "package.json" | "package-lock.json" | "npm-shrinkwrap.json" | ".npmrc":
            from hearsay.project.formats import npm

            return {"package.json": npm.parse, ".npmrc": npm.parse_settings}.get(name, npm.parse_lock)
        case "pnpm-lock.yaml" | "pnpm-workspace.yaml":
            from hearsay.project.formats import pnpm

            return pnpm.parse_lock if name == "pnpm-lock.yaml" else pnpm.parse_workspace
        case "yarn.lock" | ".yarnrc.yml":
            from hearsay.project.formats import yarn

            return yarn.parse if name == "yarn.lock" else yarn.parse_settings
        case ".python-version" | ".nvmrc" | ".node-version":
            from hearsay.project.formats import runtimes

            return partial(runtimes.parse, "pypi" if name == ".python-version" else "npm")
    if is_lock(name) or SIMPLE_MANIFEST.fullmatch(name):
        from hearsay.project.formats import other_ecosystems

        return other_ecosystems.LOCKS.get(name) or partial(other_ecosystems.parse_manifest, name)
    if name.endswith(".py"):
        from hearsay.project.formats import scripts

        return scripts.parse
    from hearsay.project.formats import requirements

    return requirements.parse
