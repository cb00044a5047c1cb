"""Hearsay checks what a text says about the outside world against primary sources."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hearsay.model import VERSION

if TYPE_CHECKING:
    from hearsay.context import Context as Context
    from hearsay.library.asking import achanges as achanges
    from hearsay.library.asking import asearch as asearch
    from hearsay.library.asking import ashow as ashow
    from hearsay.library.asking import changes as changes
    from hearsay.library.asking import search as search
    from hearsay.library.asking import show as show
    from hearsay.library.checking import acheck as acheck
    from hearsay.library.checking import acheck_claims as acheck_claims
    from hearsay.library.checking import check as check
    from hearsay.library.checking import check_claims as check_claims
    from hearsay.library.citing import acheck_claim as acheck_claim
    from hearsay.library.citing import check_claim as check_claim
    from hearsay.library.code import acheck_code as acheck_code
    from hearsay.library.code import alook_up as alook_up
    from hearsay.library.code import check_code as check_code
    from hearsay.library.code import look_up as look_up
    from hearsay.library.fixing import afix as afix
    from hearsay.library.fixing import fix as fix
    from hearsay.library.repository import acheck_diff as acheck_diff
    from hearsay.library.repository import acheck_files as acheck_files
    from hearsay.library.repository import check_diff as check_diff
    from hearsay.library.repository import check_files as check_files
    from hearsay.library.taste import acheck_taste as acheck_taste
    from hearsay.library.taste import check_taste as check_taste
    from hearsay.library.upgrading import acheck_upgrade as acheck_upgrade
    from hearsay.library.upgrading import check_upgrade as check_upgrade
    from hearsay.model.errors import HearsayError as HearsayError
    from hearsay.model.report import Report as Report
    from hearsay.render.markdown import to_markdown as to_markdown

__version__ = VERSION

# Loaded on first use, because start-up time counts on every agent turn.
_HOMES = {
    "library.asking": "show ashow search asearch changes achanges",
    "library.checking": "check acheck check_claims acheck_claims",
    "library.citing": "check_claim acheck_claim",
    "library.code": "check_code acheck_code look_up alook_up",
    "library.fixing": "fix afix",
    "library.repository": "check_files acheck_files check_diff acheck_diff",
    "library.taste": "check_taste acheck_taste",
    "library.upgrading": "check_upgrade acheck_upgrade",
    "context": "Context",
    "model.errors": "HearsayError",
    "model.report": "Report",
    "render.markdown": "to_markdown",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'hearsay' has no attribute {name!r}")
    return getattr(import_module(f"hearsay.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
