"""Why a name that a module or a class does not declare may still be there."""

from hearsay.code.model import INSTANCE, SUBCLASS, Lack, is_name
from hearsay.code.python.excuses import release_wide, stubs
from hearsay.code.python.resolve.absences import MissingMember, PythonAbsence
from hearsay.code.python.resolve.names import GENERAL_MODULES, PLAIN_VALUES
from hearsay.code.python.resolve.providers import named_after
from hearsay.model.symbols import PYTHON


def special_name(absence: MissingMember) -> bool:
    return absence.name.startswith("__")


def listed_in_its_module(absence: MissingMember) -> bool:
    return open_surface(absence) and absence.is_of_module and absence.name in absence.owner.file.strings


def open_surface(absence: MissingMember) -> bool:
    return bool(absence.found.unsure) and absence.found.openness == "anything"


def general_class(absence: MissingMember) -> bool:
    """A built-in class that is named outright is just that class, and so is a text or a list of Python's own."""
    is_named_outright = absence.use.module == "builtins" and INSTANCE not in absence.use.steps
    start = absence.setting.names.module(absence.use.module)
    is_plain = start and start.is_standard and all(owner.title in PLAIN_VALUES for owner in absence.owners)
    return (
        not is_named_outright
        and not is_plain
        and any(o.module in GENERAL_MODULES and o.definition for o in absence.owners)
    )


def imported_by_a_stub(absence: MissingMember) -> bool:
    return any(map(stubs.is_own_import, absence.owners))


def attribute_of_sys(absence: MissingMember) -> bool:
    return absence.is_of_module and absence.owner.module == "sys" and not absence.use.is_called


def left_out_of_a_stub(absence: MissingMember) -> bool:
    return any(stubs.may_omit(stub, absence.name, is_older=absence.setting.is_older) for stub in absence.stubs)


def may_be_data(absence: MissingMember) -> bool:
    return bool(absence.found.unsure) and not absence.is_of_module and not absence.use.is_of_the_api


def generated_name(absence: MissingMember) -> bool:
    """A module that generates names is taken at its stub's word, if it has one."""
    if not absence.found.unsure or not absence.is_of_module:
        return False
    module, name = absence.owner, absence.name
    # Generated bindings flatten their namespaces: `part.Thing` is also `part_Thing`.
    is_flattened = "_" in name and absence.setting.names.member(module, name.partition("_")[0] or name).places
    return not module.file.has_stub or not name[-1].isalpha() or bool(is_flattened)


def spelled_behind_a_stub(absence: MissingMember) -> bool:
    """What a stub or a module's own trickery leaves out must still be spelled somewhere."""
    trusted = [stub for stub in absence.stubs if not stub.is_standard]
    trusted += (
        [absence.owner] if absence.found.unsure and absence.is_of_module and not absence.owner.is_standard else []
    )
    return any(release_wide.is_spelled(place, absence.name) for place in trusted)


def set_elsewhere(absence: MissingMember) -> bool:
    is_generating = absence.found.unsure and absence.found.openness == "generated" and not absence.is_of_module
    if (
        is_generating
        and not absence.use.is_of_the_api
        and any(release_wide.has_function(release, absence.name) for release in absence.releases)
    ):
        return True
    return release_wide.is_assigned(absence.broken.lack, absence.releases, absence.neighbours)


def owner_replaced(absence: MissingMember) -> bool:
    """The owner is a module's variable, to which the library's other code gives another value."""
    path = [*absence.use.module.split("."), *absence.use.steps]
    if absence.is_of_module or len(path) < 3 or not all(map(is_name, path[-3:])) or path[-2][0].isupper():
        return False
    return release_wide.is_assigned(Lack(path[-2], (path[-3],)), absence.releases, ())


def in_a_subclass(absence: MissingMember) -> bool:
    if all(owner.is_exact for owner in absence.owners):
        return False
    return release_wide.is_in_a_subclass(absence.broken.lack, absence.releases, absence.neighbours)


def class_replaced(absence: MissingMember) -> bool:
    return not absence.is_of_module and release_wide.is_replaced(absence.owner, absence.neighbours)


def unread_plugin(absence: PythonAbsence) -> bool:
    library = absence.use.module.partition(".")[0]
    imported = {module.partition(".")[0] for module in absence.setting.imports} - {library}
    plugins = [top for top in imported if library in top.split("_") and absence.broken.package != PYTHON]
    return any(not named_after(plugin, absence.setting.providers.pinned) for plugin in plugins)


def undeclared_method(absence: MissingMember) -> bool:
    """The project's own plain class has only what it declares, and what its library can spell or put together."""
    if _may_be_annotated_wrongly(absence):
        return True
    if not absence.found.unsure or absence.is_of_module:
        return False
    if SUBCLASS not in absence.use.steps[-3:]:
        return True
    return any(release_wide.may_generate(release, absence.name) for release in (*absence.releases, *absence.neighbours))


def _may_be_annotated_wrongly(absence: MissingMember) -> bool:
    """Nothing checks an annotation, and a common slip is to name a class where a list or a table of it is given."""
    return absence.use.steps[-2:-1] == (INSTANCE,) and any(hasattr(kind, absence.name) for kind in (dict, list))
