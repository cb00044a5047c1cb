"""The ecosystems that Hearsay knows, one line each."""
# ruff: noqa: E501

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from hearsay.model import versions
from hearsay.model.errors import InputError


@lru_cache(4096)
def _pep503(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


class Ecosystem(NamedTuple):
    name: str  # also the module under sources/packages/registries, and the system's name at deps.dev
    label: str
    osv: str | None
    purl: str
    scheme: versions.Scheme
    canonical: Callable[[str], str]  # equal for two spellings of one name
    valid_name: str
    cues: str  # words that hint at it in a text
    registry: str = ""  # its address, which HEARSAY_<NAME>_URL overrides
    hides_private: bool = False  # private packages have names of the same form, so an unknown name proves nothing


ECOSYSTEMS = {e.name: e for e in [
    Ecosystem("pypi", "PyPI", "PyPI", "pypi", versions.PEP440, _pep503, r"\w[\w.-]*", "pypi python pip pip3 pipx pipenv poetry uv pyproject pipfile requirements.txt setup.py"),
    Ecosystem("npm", "npm", "npm", "npm", versions.SEMVER, str, r"(?:@\w[\w.-]*/)?\w[\w.-]*", "npm npx npm_and_yarn yarn pnpm bun node nodejs javascript package.json package-lock.json devdependencies"),
    Ecosystem("cargo", "crates.io", "crates.io", "cargo", versions.SEMVER, _pep503, r"[A-Za-z][\w-]*", "cargo cargo.toml cargo.lock crates.io crate crates", "https://index.crates.io"),
    Ecosystem("go", "the Go module proxy", "Go", "golang", versions.SEMVER, str, r"[\w-]+\.[\w.-]+(?:/\w[\w.~-]*)+", "golang go.mod", "https://proxy.golang.org", hides_private=True),
    Ecosystem("maven", "Maven Central", "Maven", "maven", versions.MAVEN, str, r"\w[\w.-]*:\w[\w.-]*", "maven gradle pom.xml", "https://repo.maven.apache.org/maven2", hides_private=True),
    Ecosystem("rubygems", "RubyGems", "RubyGems", "gem", versions.RUBYGEMS, str, r"\w[\w.-]*", "rubygems gemfile gem gems", "https://rubygems.org"),
    Ecosystem("nuget", "NuGet", "NuGet", "nuget", versions.NUGET, str.lower, r"\w[\w.-]*", "nuget dotnet csproj", "https://api.nuget.org/v3-flatcontainer"),
    Ecosystem("actions", "GitHub", None, "github", versions.SEMVER, str.lower, r"\w[\w.-]*/\w[\w.-]*", "", hides_private=True),
]}  # fmt: skip

# Where a text gives no cue, a name is looked for in these.
DEFAULT_ECOSYSTEMS = ("pypi", "npm")


def ecosystem_named(name: str) -> Ecosystem:
    for ecosystem in ECOSYSTEMS.values():
        if name.lower() in (ecosystem.name, ecosystem.label.lower(), ecosystem.purl):
            return ecosystem
    raise InputError(f"unknown ecosystem {name!r}; use one of {', '.join(ECOSYSTEMS)}")


def loose_name(name: str) -> str:
    """For telling whether two mentions in a text are one package, before its ecosystem is known."""
    return _pep503(name)
