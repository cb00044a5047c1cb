"""The uses that a symbol may stand for, as prose spells it: with or without its module, and of a class or an object."""

import re
from collections.abc import Iterator, Sequence

from hearsay.code.model import CALL, Use
from hearsay.code.python.resolve.absences import Setting
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import MAX_HOMES, Distribution
from hearsay.model.symbols import PYTHON, PYTHON_BUILTINS, unabbreviated

Chain = tuple[str, tuple[str, ...]]  # a module, and the steps from it
STEP = re.compile(r"\(\)|[^.()]+")


def readings(package: str, symbol: str, parameter: str | None, setting: Setting) -> list[Use]:
    release = None if package == PYTHON else setting.providers.open(package)
    steps = STEP.findall(_with_its_package(symbol, release).removesuffix("()"))
    chains = [chain for start in _chains(steps, release, setting) for chain in _of_objects_too(start, setting)]
    if not any(setting.names.reach(*chain).places for chain in chains):
        chains = _loosely(steps, parameter, release, setting) or chains
    if parameter:
        return [Use("keyword", *chain, keyword=parameter, is_set=True) for chain in chains]
    if not chains and release and _is_spelled_nowhere(symbol, release, setting):
        return [Use("member", release.tops[0], (symbol,), in_prose=True)]
    members = [Use("member", module, steps, in_prose=True) for module, steps in chains if steps]
    return [*members, *_as_modules(chains, setting)]


def homes_of(name: str, release: Distribution | None) -> list[str]:
    """Where a name is defined: "module" or "module:Class"."""
    return release.homes(name) if release else typeshed.homes(name)


def _with_its_package(symbol: str, release: Distribution | None) -> str:
    """Code spells `django.db.models.Index` as "models.Index", and so does prose."""
    symbol = unabbreviated(symbol)
    root, dot, rest = symbol.partition(".")
    if not release or not dot or root in release.layout.modules:
        return symbol
    modules = [name for name in release.layout.modules if name.endswith(f".{root}")]
    is_module = root.islower() or rest.isupper() or not release.homes(root)
    return f"{modules[0]}.{rest}" if len(modules) == 1 and is_module else symbol


def _chains(steps: Sequence[str], release: Distribution | None, setting: Setting) -> list[Chain]:
    first, *rest = steps
    if first in release.tops if release else typeshed.lifetime(first):
        return [(first, tuple(rest))]
    is_module = release and any(name.endswith(f".{first}") for name in release.layout.modules)
    if release and rest and first.islower() and not is_module:
        return []  # a variable, or another package's module
    return [(module, (*start, *rest)) for module, start in _anywhere(first, release, setting)]


def _anywhere(name: str, release: Distribution | None, setting: Setting) -> list[Chain]:
    """A name without its module: what the package exports under it, else whatever it defines."""
    tops = release.tops if release and name not in PYTHON_BUILTINS else ["builtins"]
    if exported := [(top, (name,)) for top in tops if setting.names.reach(top, (name,)).places]:
        return list(exported)
    homes = homes_of(name, release)
    if len(homes) >= MAX_HOMES:
        return []  # too many things have the name to tell which is meant
    places = [home.partition(":") for home in [home for home in homes if ":" not in home] or homes]
    return [(module, (owner, name) if owner else (name,)) for module, _, owner in places]


def _of_objects_too(chain: Chain, setting: Setting) -> Iterator[Chain]:
    """Prose does not tell a class from its instances."""
    module, steps = chain
    yield chain
    of_objects: tuple[str, ...] = ()
    for step in steps:
        owners = setting.names.reach(module, of_objects).places
        is_class = step != CALL and any(place.kind == "class" and not place.is_instance for place in owners)
        is_made = is_class and setting.names.reach(module, (*of_objects, CALL)).places
        of_objects += (CALL, step) if is_made else (step,)
    if of_objects != steps:
        yield module, of_objects


def _loosely(
    steps: Sequence[str], parameter: str | None, release: Distribution | None, setting: Setting
) -> list[Chain]:
    """What is there under a spelling that code could not use."""
    first, last = steps[0], steps[-1]
    chains: list[Chain] = []
    if len(steps) == 2:  # "datetime.utcnow" means the class that has its module's name
        chains += [(first, (title, last)) for title in (first, first.capitalize()) if setting.names.module(first)]
    if parameter and steps[1:] and last[0].isupper() and setting.names.module(first):
        chains += _anywhere(last, release, setting)
    return [chain for chain in chains if setting.names.reach(*chain).places]


def _as_modules(chains: Sequence[Chain], setting: Setting) -> Iterator[Use]:
    for module, steps in chains:
        dotted = ".".join([module, *steps])
        if not steps or typeshed.lifetime_proof(dotted):
            yield Use("module", dotted)
        elif (parent := setting.names.module(dotted.rpartition(".")[0])) and parent.file.makes_modules:
            yield from [Use("module", dotted)] if steps[-1].islower() and parent.file.quote else []


def _is_spelled_nowhere(symbol: str, release: Distribution, setting: Setting) -> bool:
    """A name without its owner is absent if neither the release nor what it may inherit from has the word."""
    if "_" not in symbol or not symbol.isidentifier() or release.compiled or not release.tops:
        return False
    releases = setting.providers.with_requirements(release)
    return not any(symbol in text for other in releases for text in other.files.texts().values())
