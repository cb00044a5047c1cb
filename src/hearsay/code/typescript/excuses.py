"""Why an absence may be none. Each excuse is named after its cause, and code/causes.py says what that means."""

import re
from functools import partial

from hearsay.code.excusing import Excuses
from hearsay.code.model import ANY_PLACE, DEFAULT, NEW, PARAMETER, REQUIRED, Absence
from hearsay.code.typescript.resolve import runtime
from hearsay.code.typescript.resolve.absences import MissingMember, MissingOption, MissingSubpath
from hearsay.code.typescript.resolve.types import title_of
from hearsay.code.typescript.resolve.uses import has_path
from hearsay.code.typescript.surface import node
from hearsay.code.typescript.surface.package import Package, split

# Every object or function has these, and every module once a bundler has been at it.
EVERYWHERE = set(
    """apply arguments bind call caller constructor default hasOwnProperty isPrototypeOf length name
    propertyIsEnumerable prototype then toLocaleString toString valueOf""".split()
)


def made_by_an_install_script(absence: MissingSubpath) -> bool:
    return absence.package.layout.runs_scripts


def hidden_subpath(absence: MissingSubpath) -> bool:
    """Some bundlers pass over `exports`."""
    package = absence.package
    return file_is_there(absence) and "exports" in package.manifest and not package.targets(absence.subpath)


def file_is_there(absence: MissingSubpath) -> bool:
    return has_path(absence.package, absence.subpath)


def on_every_object(absence: MissingMember) -> bool:
    return absence.use.name in EVERYWHERE or absence.use.name.startswith("__")


def known_only_from_typings(absence: MissingMember | MissingOption) -> bool:
    """Of Node's modules, only the exports themselves have been measured, and what a test is given."""
    use = absence.use
    if absence.entry.package:
        return False
    if _is_of_a_test(absence):
        return node.may_export(node.TEST_CONTEXT, use.name, absence.setting.providers.node_major)
    names = [step for step in use.steps if step not in (DEFAULT, NEW, REQUIRED)]
    if use.keyword or len(names) != 1 or (use.kind == "type" and absence.is_open):
        return True
    return node.may_export(use.module.removeprefix("node:"), use.name, absence.setting.providers.node_major)


def types_of_another_release(absence: MissingMember) -> bool:
    """A type may come and go within the releases of a twin under @types, unless the project pins that."""
    package, providers = absence.entry.package, absence.setting.providers
    if absence.use.kind != "type" or not package:
        return False
    typed_by = [module.where.package for module in absence.entry.modules]
    return not absence.is_typed or any(each is not package and not providers.is_pinned(each) for each in typed_by)


def untyped(absence: MissingMember) -> bool:
    return _rests_on_typings(absence) and not (absence.is_typed and absence.entry.files)


def private_member(absence: MissingMember) -> bool:
    return _rests_on_typings(absence) and absence.use.name.startswith("_")


def defined_in_the_code(absence: MissingMember) -> bool:
    files, providers = absence.entry.files, absence.setting.providers
    return _rests_on_typings(absence) and runtime.may_define(
        files, absence.use.name, providers, partial(_is_unrelated, absence)
    )


def set_elsewhere(absence: MissingMember) -> bool:
    package = absence.entry.package
    return package is not None and runtime.adds_to_its_own_module(package, absence.use.name)


def generated_name(absence: MissingMember) -> bool:
    package = absence.entry.package
    return _rests_on_typings(absence) and package is not None and runtime.may_put_together(package, absence.use.name)


def inherited_from_another_package(absence: MissingMember) -> bool:
    """The code of another package, whose types are part of the owner's, has the name."""
    package, name = absence.entry.package, absence.use.name
    if not package or not _rests_on_typings(absence):
        return False
    for typings in dict.fromkeys(part.where.package for part in absence.owner.parts):
        described = _described_by(typings)
        if described == "node" and (node.is_exported_anywhere(name) or name.isupper()):
            return True
        if described not in ("node", package.name):
            code = typings if described == typings.name else absence.setting.providers.package(described, package)
            if code and runtime.defines_anywhere(code, name):
                return True
    return False


def added_by_a_plugin(absence: MissingMember) -> bool:
    """A module's exports cannot be added to, but its types can."""
    package, use = absence.entry.package, absence.use
    if _is_of_a_test(absence):  # the test may hand it to any package that it imports
        imported = absence.setting.providers.several([split(each)[0] for each in absence.setting.imports], None)
        return any(each and runtime.defines_anywhere(each, use.name) for each in imported)
    if not package or (absence.is_sealed and use.kind != "type"):
        return False
    neighbours = absence.setting.providers.neighbours(package, absence.setting.imports)
    if any(_augments(other, package, use.name) for other in (package, *neighbours)):
        return True
    return len(use.steps) > 1 and any(runtime.defines_anywhere(other, use.name) for other in neighbours)


def given_to_a_callback(absence: MissingMember) -> bool:
    """Middleware of any package may have added to it, and which overload calls it is not worked out."""
    return any(step.startswith(PARAMETER) for step in absence.use.steps) and not _is_of_a_test(absence)


def open_options(absence: MissingOption) -> bool:
    """Where the types allow anything, an option may be meant for a dependency, or be the program's own data."""
    package = absence.entry.package
    is_said_to_be_an_option = absence.use.positional == ANY_PLACE
    may_be_handed_on = not is_said_to_be_an_option or (package and package.manifest.get("dependencies"))
    return absence.is_unresolved or (absence.is_open and bool(may_be_handed_on))


def option_in_the_code(absence: MissingOption) -> bool:
    """A package hands its options on to its own parts, which are named after it."""
    if not (files := absence.entry.files):
        return True
    package, option = files[0].package, absence.use.keyword
    if runtime.mentions(package, option):
        return True
    parts = [name for name in package.manifest.get("dependencies") or () if name.startswith(f"{package.name}-")]
    return any(part and runtime.mentions(part, option) for part in absence.setting.providers.several(parts, package))


def unread_option(absence: MissingOption) -> bool:
    """JavaScript passes over an option that nothing reads, so the program runs."""
    return absence.use.kind == "keyword"


OF_SUBPATHS = Excuses[MissingSubpath]([made_by_an_install_script, hidden_subpath, file_is_there])
OF_MEMBERS = Excuses[MissingMember](
    quick=[
        on_every_object,
        known_only_from_typings,
        types_of_another_release,
        untyped,
        private_member,
        defined_in_the_code,
        generated_name,
        inherited_from_another_package,
    ],
    thorough=[set_elsewhere, added_by_a_plugin, given_to_a_callback],
)
OF_OPTIONS = Excuses[MissingOption]([known_only_from_typings, open_options, option_in_the_code, unread_option])


def first_for(absence: Absence, *, is_thorough: bool) -> str | None:
    match absence:
        case MissingSubpath():
            return OF_SUBPATHS.first_for(absence, is_thorough=is_thorough)
        case MissingMember():
            return OF_MEMBERS.first_for(absence, is_thorough=is_thorough)
        case MissingOption():
            return OF_OPTIONS.first_for(absence, is_thorough=is_thorough)
    return None


def _is_of_a_test(absence: MissingMember | MissingOption) -> bool:
    """The `t` of `node:test`, which Node makes and hands straight to the test."""
    parts = absence.owner.parts if isinstance(absence, MissingMember) and not absence.entry.package else ()
    return {title_of(part) for part in parts} == {node.TEST_CONTEXT.partition(".")[2]}


def _is_unrelated(absence: MissingMember, title: str) -> bool:
    """Whether the typings know a class of the code as another than the owner's, and neither extends the other."""
    package, parts = absence.entry.package, absence.owner.parts
    owners = {title_of(part) for part in parts if part.declaration and part.declaration.kind == "class"}
    if not package or not owners:
        return False
    declared = re.compile(rf"class {re.escape(title)}\b")
    if not any(declared.search(text) for text in package.files.typings().values()):
        return False
    bases = runtime.bases_of(package)
    # A constant may construct a subclass of the class that it is declared to give.
    is_exact = any(absence.use.steps[-3:-1] == (owner, NEW) for owner in owners)
    return title not in _with_bases(owners, bases) and (is_exact or owners.isdisjoint(_with_bases({title}, bases)))


def _with_bases(titles: set[str], bases: dict[str, list[str]]) -> list[str]:
    lineage = list(titles)
    for title in lineage:
        lineage += [base for base in bases.get(title, ()) if base not in lineage]
    return lineage


def _rests_on_typings(absence: MissingMember) -> bool:
    """The package's exports do not settle it."""
    return absence.entry.package is not None and absence.is_exported is None


def _described_by(typings: Package) -> str:
    if not typings.name.startswith("@types/"):
        return typings.name
    name = typings.name.removeprefix("@types/")
    return f"@{name.replace('__', '/')}" if "__" in name else name


def _augments(other: Package, package: Package, name: str) -> bool:
    def search() -> bool:
        ambient, word = other.layout.ambient, re.compile(rf"\b{re.escape(name)}\b")
        paths = {path for module, paths in ambient.items() if split(module)[0] == package.name for path in paths}
        return any(word.search(other.files.typings().get(path, "")) for path in paths)

    return bool(other.recalled(f"augments {package.name} {name}", bool, search))
