"""Takes one use to the definition that it needs, or to its absence. Nothing here decides whether to accuse."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.code.model import HOLDS, SUBCLASS, Broken, Holds, Lack, Undecided, Use, undecided
from hearsay.code.python.resolve import tombstones
from hearsay.code.python.resolve.absences import BadCall, MissingMember, MissingModule, PythonAbsence, Setting
from hearsay.code.python.resolve.arity import Fit, fits
from hearsay.code.python.resolve.calls import implementations, takes
from hearsay.code.python.resolve.handing_on import methods_behind
from hearsay.code.python.resolve.names import GENERAL_MODULES
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.resolve.tombstones import Tombstone
from hearsay.code.python.surface import typeshed
from hearsay.model.findings import Proof
from hearsay.model.symbols import PYTHON
from hearsay.model.versions import dotted

Resolved = Holds | Undecided | PythonAbsence
LITERAL = re.compile(r"None|True|False|-?\d[\d._e]*|'[^']*'")


def resolved(use: Use, setting: Setting) -> Resolved:
    setting.names.start_anew()
    if use.kind == "module":
        return _module(use, setting)
    reached = setting.names.reach(use.module, use.steps if use.is_call else use.steps[:-1])
    if not reached.places:
        return undecided(_why_unreached(use, reached, setting))
    resolve = _keyword if use.kind == "keyword" else _arguments if use.is_call else _member
    outcome = resolve(use, reached, setting)
    if not isinstance(outcome, Holds | Undecided):
        outcome.broken = replace(outcome.broken, behind=tuple(methods_behind(use, setting.names)))
    return outcome


def _why_unreached(use: Use, reached: Found, setting: Setting) -> str:
    if setting.names.module(use.module):
        return "unknown_value" if reached.unsure else "earlier_step_missing"
    module = _module(Use("module", use.module), setting)
    if isinstance(module, Undecided):
        return "unknown_provider"
    is_certain = isinstance(module, MissingModule) and module.is_of_another_python and not setting.is_older
    parent = module.parent if isinstance(module, MissingModule) else None
    return "earlier_step_missing" if is_certain or (parent and not parent.file.makes_modules) else "unknown_value"


def _module(use: Use, setting: Setting) -> Resolved:
    names, parts = setting.names, use.module.split(".")
    if place := names.module(use.module):
        return (
            _removed(use, Found((place,)), Tombstone(place, place.file.refusal), setting)
            if place.file.refusal
            else _holding([place])
        )
    length = next((n for n in range(len(parts) - 1, 0, -1) if names.module(".".join(parts[:n]))), 0)
    missing, parent = ".".join(parts[: length + 1]), names.module(".".join(parts[:length])) if length else None
    lifetime = typeshed.lifetime_proof(missing)
    # Other packages may add to a namespace.
    if not lifetime and not (parent and parent.release.layout.modules[parent.module]):
        return undecided("unknown_provider" if setting.providers.has_private else "no_provider")
    broken = Broken(
        package=parent.release.name if parent else PYTHON,
        version=_version(parent, setting, is_exact=bool(lifetime)),
        problem=f"there is no module {missing}",
        proof=lifetime or (parent and proof_of_module(parent)),
        lack=Lack(missing),
    )
    return MissingModule(use, broken, setting, missing, parent, is_of_another_python=bool(lifetime))


def _member(use: Use, reached: Found, setting: Setting) -> Resolved:
    names, name = setting.names, use.steps[-1]
    found, owners = names.reach(use.module, use.steps), names.value(reached)
    if tombstone := _tombstone_of(use, found, reached, setting):
        return _removed(use, found if found.places else reached, tombstone, setting)
    if found.places:
        return _holding(implementations(found))
    if owners.unsure or not owners.places:
        return undecided("unknown_value")
    owner = owners.places[0]
    if owner.wrapper or owner.kind not in ("module", "class"):
        return undecided("unknown_value")
    scopes = [scope for place in owners.places for scope in names.scopes_of(place)]
    titles = [scope.title.rpartition(".")[2] for scope in scopes if scope.module not in GENERAL_MODULES]
    extensible = [place.title for place in owners.places if not place.is_exact or SUBCLASS in use.steps]
    broken = Broken(
        package=owner.release.name,
        version=_version(owner, setting),
        problem=f"{owner.title} has no {'attribute ' if owner.definition else ''}`{name}`",
        proof=owner.proof() or proof_of_module(owner),
        lack=Lack(
            name,
            tuple(dict.fromkeys(titles)),
            bool(owner.definition),
            use.is_called,
            tuple(extensible),
            may_be_served=bool(found.unsure) and found.openness == "data",
        ),
    )
    return MissingMember(use, broken, setting, owners.places, scopes, found)


def _keyword(use: Use, called: Found, setting: Setting) -> Resolved:
    answer = takes(setting.names, called, use.keyword)
    function = answer.place
    if not function or not function.definition:
        return undecided(answer.cause or "unknown_signature")
    if answer.accepted:
        warning = function.definition.deprecated_parameters.get(use.keyword)
        return _deprecated(function, function.proof(warning)) if warning else HOLDS
    problem = f"{title_of_call(function)} takes no `{use.keyword}`"
    absence = _bad_call(use, called, function, problem, function.proof(answer.quote), setting)
    absence.parameters, absence.doubt = answer.parameters, answer.cause
    if refusal := answer.refusal:
        problem = f"{title_of_call(function)} refuses `{use.keyword}`"
        absence.broken = replace(absence.broken, problem=problem, advice=tombstones.advice_of(refusal, use.keyword))
        absence.needs_a_value = refusal.needs_a_value
    return absence


def _arguments(use: Use, called: Found, setting: Setting) -> Resolved:
    if tombstone := tombstones.on_calling(called, setting.names):
        return _removed(use, called, tombstone, setting)
    candidates, is_certain = fits(setting.names, called, use.positional, use.keywords)
    if any(not fit.problem for fit in candidates):
        defaults = _defaults_relied_on(candidates[0]) if len(candidates) == 1 and is_certain else {}
        return Holds(defaults=defaults) if defaults else HOLDS
    if not candidates or not is_certain:
        return undecided("unknown_signature")
    function, problem, _, missing = candidates[-1]
    absence = _bad_call(use, called, function, f"{title_of_call(function)} {problem}", function.proof(), setting)
    absence.missing = missing
    return absence


def _tombstone_of(use: Use, found: Found, owner: Found, setting: Setting) -> Tombstone | None:
    if not found.places:
        return tombstones.on_calling_any_member(owner, setting.names) if use.is_of_the_api else None
    return tombstones.on_reading(found) or (tombstones.on_calling(found, setting.names) if use.is_of_the_api else None)


def _removed(use: Use, reached: Found, tombstone: Tombstone, setting: Setting) -> BadCall:
    is_a_stand_in = use.kind == "member" and not setting.names.reach(use.module, use.steps).places
    name = Use("member", use.module, use.steps[:-1]).name if is_a_stand_in else use.name
    problem = f"`{name}` is gone, and only raises an error"
    absence = _bad_call(use, reached, tombstone.place, problem, tombstone.place.proof(tombstone.refusal.quote), setting)
    absence.broken = replace(absence.broken, advice=tombstones.advice_of(tombstone.refusal, name))
    return absence


def _defaults_relied_on(fit: Fit) -> dict[str, str]:
    left_out = () if fit.function.is_standard else fit.left_out
    return {each.name: each.default for each in left_out if each.default and LITERAL.fullmatch(each.default)}


def _bad_call(use: Use, called: Found, function: Place, problem: str, proof: Proof | None, setting: Setting) -> BadCall:
    receivers = [place.receiver for place in called.places if place.receiver and place.kind == "function"]
    receivers += [place for place in setting.names.value(called).places if place.is_instance]
    inexact = tuple(dict.fromkeys(receiver.title for receiver in receivers if not receiver.is_exact))
    owners = [scope.title for receiver in receivers for scope in setting.names.scopes_of(receiver)]
    owners += [*(place.module.rpartition(".")[2] for place in called.places), *use.module.split(".")]
    function_names = [
        name
        for name in dict.fromkeys([Use("member", use.module, use.steps).name, function.title])
        if name not in ("__init__", "__new__") or name in use.steps[-1:]
    ]
    extensible = tuple(receiver.title for receiver in receivers) if SUBCLASS in use.steps else inexact
    broken = Broken(
        package=function.release.name,
        version=_version(function, setting),
        problem=problem,
        proof=proof,
        lack=Lack(function_names[0] if function_names else use.name, tuple(owners), False, True, extensible),
    )
    return BadCall(use, broken, setting, called, function, function_names, inexact)


def _version(place: Place | None, setting: Setting, *, is_exact: bool = False) -> str:
    """Only the list of the standard library's modules tells of Pythons older than its stubs."""
    if place and not place.is_standard:
        return place.release.version
    python = setting.names.python
    return dotted(max(python, typeshed.oldest()) if python and not (is_exact or setting.is_older) else python or ())


def title_of_call(function: Place) -> str:
    return ".".join(place.title for place in (function.owner, function) if place).removesuffix(".__init__") + "()"


def proof_of_module(module: Place, path: str | None = None) -> Proof:
    """An empty file has no line to quote, so the archive's list of files stands for it."""
    path = path or module.file.path
    return module.proof() or Proof("artifact", module.release.url(), path, path)


def _holding(places: Sequence[Place]) -> Holds:
    deprecations = [(place.definition or place.file).deprecation for place in places]
    return _deprecated(places[0], places[0].proof(deprecations[0])) if all(deprecations) else HOLDS


def _deprecated(place: Place, proof: Proof | None) -> Holds:
    return Holds(package=place.release.name, version=place.release.version, deprecation=proof)
