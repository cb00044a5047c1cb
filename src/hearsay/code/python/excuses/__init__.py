"""Why an absence may be none. Each excuse is named after its cause, and code/causes.py says what that means."""

from hearsay.code.excusing import Excuses
from hearsay.code.model import Absence
from hearsay.code.python.excuses import calls, members, modules
from hearsay.code.python.resolve.absences import BadCall, MissingMember, MissingModule

OF_MODULES = Excuses[MissingModule](
    quick=[
        modules.older_than_the_stubs,
        modules.unbuilt_release,
        modules.package_makes_modules,
        modules.undocumented_module,
    ],
    thorough=[modules.module_made_elsewhere, modules.standard_module_shim, members.unread_plugin],
)
OF_MEMBERS = Excuses[MissingMember](
    quick=[
        members.special_name,
        members.listed_in_its_module,
        members.open_surface,
        members.general_class,
        members.imported_by_a_stub,
        members.attribute_of_sys,
        members.left_out_of_a_stub,
        members.may_be_data,
        members.generated_name,
    ],
    thorough=[
        members.spelled_behind_a_stub,
        members.set_elsewhere,
        members.owner_replaced,
        members.in_a_subclass,
        members.class_replaced,
        members.unread_plugin,
    ],
    last=[members.undeclared_method],
)
OF_CALLS = Excuses[BadCall](
    quick=[calls.decorated, calls.left_out_of_a_stub],
    thorough=[
        calls.spelled_behind_a_stub,
        calls.set_elsewhere,
        calls.in_a_subclass,
        calls.class_replaced,
        members.unread_plugin,
    ],
    last=[calls.refused_only_if_set],
)


def first_for(absence: Absence, *, is_thorough: bool) -> str | None:
    match absence:
        case MissingModule():
            return OF_MODULES.first_for(absence, is_thorough=is_thorough)
        case MissingMember():
            return OF_MEMBERS.first_for(absence, is_thorough=is_thorough)
        case BadCall():
            return OF_CALLS.first_for(absence, is_thorough=is_thorough)
    return None
