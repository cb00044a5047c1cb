"""What the other packages of a workspace ask of one package: a range, and the names that they import."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hearsay.code.model import Use
from hearsay.code.releases.environment import Environment
from hearsay.model.ecosystems import loose_name
from hearsay.model.findings import Proof

MAX_SCRIPTS = 200  # of one npm package


class Dependent(NamedTuple):
    name: str
    version: str
    range: str | None  # None where it holds only under a condition
    proof: Proof


class Needed(NamedTuple):
    use: Use
    proof: Proof


class Survey(NamedTuple):
    """Of the packages that change."""

    modules: dict[str, list[str]]  # by package: what a program imports it as
    dependents: dict[str, list[Dependent]]


def survey(environment: Environment, names: Collection[str], imported: Collection[str], is_whole: bool) -> Survey:
    """`imported` are the names that the project imports. Unless it `is_whole`, only their packages are asked."""
    pins = [pin for pin in environment.workspace.pins.values() if not pin.is_private]
    keys = {environment.canonical(name): name for name in names}
    askers = [
        p.name
        for p in pins
        if p.needs is None or not keys.keys().isdisjoint(map(environment.canonical, p.needs))
        if is_whole or p.is_direct or not {p.name, loose_name(p.name)}.isdisjoint(imported)
    ]
    found = Survey({}, {name: [] for name in names})
    if environment.workspace.ecosystem == "npm":
        for key, pin in environment.workspace.pins.items():
            found.modules.setdefault(pin.name, []).append(key.removeprefix("@types/"))
        for name, dependent in _peers(environment, askers):
            found.dependents.get(name, []).append(dependent)
        return found
    from hearsay.code.python.resolve.providers import Providers, Wanted, named_like, requirement_in

    pinned = [Wanted(name) for name in names]
    likely = [name for top in imported for name, _ in named_like(top, pinned)]
    direct = [pin.name for pin in pins if pin.is_direct and loose_name(pin.name) in keys]
    for release in Providers(environment).listed([Wanted(name) for name in dict.fromkeys([*direct, *likely, *askers])]):
        found.modules[release.name] = release.tops
        for line in release.layout.requires:
            requirement = requirement_in(line)
            needed = keys.get(loose_name(requirement.name)) if requirement else None
            if requirement and needed and needed != release.name:
                wanted = (
                    None if requirement.marker else line.removeprefix(requirement.name).rpartition("]")[2].strip(" ()")
                )
                proof = Proof("artifact", release.url(), f"Requires-Dist: {line}", "METADATA")
                found.dependents[needed].append(Dependent(release.name, release.version, wanted, proof))
    return found


def modules_of(environment: Environment, name: str) -> list[str]:
    from hearsay.code.python.resolve.providers import Providers

    return Providers(environment).open(name, None).tops if environment.workspace.ecosystem == "pypi" else [name]


def _peers(environment: Environment, askers: Collection[str]) -> Iterator[tuple[str, Dependent]]:
    """A plain dependency gets a copy of its own where the project's does not suit it. A peer does not."""
    from hearsay.code.typescript.resolve.providers import Providers

    for name, (version, manifest) in Providers(environment).manifests(list(askers)).items():
        for each in manifest.dependencies or ():
            if each.quote.startswith('"peerDependencies"'):
                yield each.name, Dependent(name, version, each.range, Proof("registry", manifest.url, each.quote))


def imports_of(
    environment: Environment, dependent: str, modules: Collection[str], imported: Collection[str]
) -> list[Needed]:
    """What it imports of these modules when it is loaded. `imported` are all the modules that the project imports."""
    if environment.workspace.ecosystem == "npm":
        return list(_in_javascript(environment, dependent, modules))
    from hearsay.code.python.resolve.providers import Providers
    from hearsay.code.python.surface.imports import imports_on_start

    release = Providers(environment).open(dependent, None)
    # A package may ship other top-level modules, such as plug-ins for tools, that nothing here loads.
    main = [top for top in release.tops if loose_name(top) in loose_name(release.name)] or release.tops[:1]
    found = (
        each for each in imports_on_start(release, [*main, *imported]) if each.use.module.partition(".")[0] in modules
    )
    return [Needed(each.use, Proof("artifact", release.url(), each.line, each.location)) for each in found]


def entry_of(use: Use) -> Use | None:
    """What of a use matters to the library's own needs: the module that it loads, or the name that it calls."""
    if use.kind == "arguments" and len(use.steps) == 1:
        return Use("arguments", use.module, use.steps, keywords=use.keywords)
    return Use("module", use.module) if use.kind == "module" else None


def reached_by(environment: Environment, dependent: str, entries: Collection[Use]) -> list[tuple[Use, Needed]]:
    """What a Python package is certain to ask of others, for each way in that the project takes."""
    from hearsay.code.python.reach import Reach
    from hearsay.code.python.resolve.providers import Providers
    from hearsay.code.python.surface import typeshed
    from hearsay.code.python.surface.imports import imports_on_start

    release = Providers(environment).open(dependent, None)
    reach, found = Reach(release), {}
    for entry in (each for each in entries if each.module.partition(".")[0] in release.tops):
        is_call = entry.kind == "arguments"
        for each in (
            reach.of_call(entry.module, entry.steps[0], entry.keywords)
            if is_call
            else imports_on_start(release, [entry.module])
        ):
            if not typeshed.lifetime(each.use.module) and each.use not in found:
                found[each.use] = entry, Needed(each.use, Proof("artifact", release.url(), each.line, each.location))
    return list(found.values())


def _in_javascript(environment: Environment, dependent: str, modules: Collection[str]) -> Iterator[Needed]:
    from hearsay.code.typescript.resolve import runtime
    from hearsay.code.typescript.resolve.providers import Providers
    from hearsay.code.typescript.scan import walk as uses
    from hearsay.code.typescript.surface.package import split

    package = Providers(environment).open(dependent, None)
    texts = package.files.code()
    paths = runtime.reached(package, package.code_at("."), statically=True)
    for path in [each for each in paths if any(module in texts.get(each, "") for module in modules)][:MAX_SCRIPTS]:
        found, lines = uses.uses_in(texts[path], is_typescript=False, has_markup=True), texts[path].split("\n")
        for use, line, column, _, excuse, _ in found.occurrences if found else ():
            text = lines[line - 1]
            # Only a named import fails for certain, whatever is called.
            if (
                use.kind == "member"
                and not excuse
                and len(use.steps) == 1
                and split(use.module)[0] in modules
                and text[column - 1 : column] != "."
            ):
                quote = text[max(0, column - 100) : column + 100].strip()
                yield Needed(use, Proof("artifact", package.url(), quote, f"{package.root}/{path}:{line}"))
