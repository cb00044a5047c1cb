"""What the published code says of one use. A use fails only where every way of supplying it has been ruled out."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from hearsay.code.model import HOLDS, SUBCLASS, UNKNOWN, UNREACHED, Outcome, Use
from hearsay.code.python.excuses import elsewhere, release_wide, stubs
from hearsay.code.python.resolve.arity import fits
from hearsay.code.python.resolve.calls import implementations, takes
from hearsay.code.python.resolve.names import GENERAL_MODULES, Names
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.sightings import lifetime_proof
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import Distribution
from hearsay.model.findings import Proof
from hearsay.model.symbols import PYTHON
from hearsay.model.versions import dotted

# The other packages that may have changed a release. With True, also those that the program does not import.
Neighbours = Callable[[Distribution, bool], Sequence[Distribution]]


class Verdicts:
    """`is_older` says that the project's Python is older than the stubs describe."""

    def __init__(self, names: Names, *, is_older: bool = False) -> None:
        self._names, self._is_older = names, is_older
        self._reached: dict[tuple[str, tuple[str, ...]], Found] = {}

    def on(self, use: Use, neighbours: Neighbours | None) -> Outcome:
        """Without `neighbours`, an absence is not confirmed, and must not be held against anyone."""
        self._names.start_anew()
        if use.kind == "module":
            return self._module(use, neighbours)
        is_call = use.kind in ("keyword", "arguments")
        if not is_call and not use.steps:  # a module that was imported by a call, such as pytest.importorskip
            return UNKNOWN
        found = self._reach(use.module, use.steps if is_call else use.steps[:-1])
        if not found.places:
            return UNKNOWN if found.unsure else UNREACHED
        if use.kind == "keyword":
            return self._keyword(use, found, neighbours)
        return self._arguments(use, found, neighbours) if is_call else self._member(use, found, neighbours)

    def _reach(self, module: str, steps: tuple[str, ...]) -> Found:
        if (module, steps) not in self._reached:
            if steps:
                found = self._names.follow(self._reach(module, steps[:-1]), steps[-1:])
            elif place := self._names.module(module):
                found = Found((place,))
            else:
                found = (
                    self._names.absolute(module)
                    if self._module(Use("module", module), None).state != "fails"
                    else Found()
                )
            self._reached[module, steps] = found
        return self._reached[module, steps]

    def _module(self, use: Use, neighbours: Neighbours | None) -> Outcome:
        names, parts = self._names, use.module.split(".")
        if place := names.module(use.module):
            return _holding([place])
        length = next((n for n in range(len(parts) - 1, 0, -1) if names.module(".".join(parts[:n]))), 0)
        missing, parent = ".".join(parts[: length + 1]), names.module(".".join(parts[:length])) if length else None
        failing = Outcome(state="fails", problem=f"there is no module {missing}", names=(missing,))
        life = typeshed.lifetime(missing)
        if life and life[2].text.startswith(f"{missing}:"):
            if self._is_older and life[1]:
                return UNKNOWN
            return replace(
                failing,
                package=parent.release.name if parent else PYTHON,
                version=self._version(parent),
                proof=lifetime_proof(life[2]),
            )
        if not parent:
            return Outcome(state="unprovided")
        above = [names.module(".".join(parts[:n])) for n in range(1, length + 1)]
        if not parent.release.layout.is_built or any(not each or each.file.makes_modules for each in above):
            return UNKNOWN if parent.release.layout.modules[parent.module] else Outcome(state="unprovided")
        if parent.is_standard and (
            self._is_older
            or parts[length] in parent.file.members
            or stubs.is_undocumented(parent, parts[length])
            or parts[0] in ("test", "idlelib", "encodings")
        ):
            return UNKNOWN
        releases = [parent.release, *neighbours(parent.release, False)] if neighbours and not parent.is_standard else []
        if any(each.layout.has_hooks for each in releases[:1]) or any(
            release_wide.makes_module(each, missing) for each in releases
        ):
            return UNKNOWN
        siblings = [
            n.rpartition(".")[2] for n in parent.release.layout.modules if n.rpartition(".")[0] == parent.module
        ]
        nearest = get_close_matches(parts[length], [name for name in siblings if name[0] != "_"], 2, 0.7)
        return replace(
            failing,
            package=parent.release.name if parent else PYTHON,
            version=self._version(parent),
            proof=_listing_proof(parent, nearest),
            nearest=tuple(nearest),
        )

    def _member(self, use: Use, owner: Found, neighbours: Neighbours | None) -> Outcome:
        names, name = self._names, use.steps[-1]
        found, owner = self._reach(use.module, use.steps), names.value(owner)
        if found.places:
            return _holding(implementations(found))
        if owner.unsure or not owner.places or name.startswith("__") or (found.unsure and found.openness == "anything"):
            return UNKNOWN
        place = owner.places[0]
        scopes = [c for each in owner.places for c in (names.lineage(each) if each.definition else [each]) if c]
        is_stubbed = [
            each for each in scopes if (each.definition.quote.stub if each.definition else each.file.path[-1] == "i")
        ]
        if any(each.module in GENERAL_MODULES and each.definition for each in owner.places):
            return UNKNOWN
        # Freezers, debuggers and shells put attributes of their own on sys.
        if any(map(stubs.is_own_import, owner.places)) or (
            place.module == "sys" and not use.is_called and not place.definition
        ):
            return UNKNOWN
        if any(stubs.may_omit(each, name, is_older=self._is_older) for each in is_stubbed):
            return UNKNOWN
        if found.unsure and not (use.is_called if place.definition else place.file.has_stub and name[-1].isalpha()):
            return UNKNOWN
        head = name.partition("_")[0]
        if found.unsure and not place.definition and head != name and names.member(place, head).places:
            return UNKNOWN  # generated bindings flatten their namespaces: `part.Thing` is also `part_Thing`
        titles = tuple(
            dict.fromkeys(each.title.rpartition(".")[2] for each in scopes if each.module not in GENERAL_MODULES)
        )
        is_exact = all(each.is_exact for each in owner.places)
        inexact = tuple(each.title for each in owner.places if not each.is_exact or SUBCLASS in use.steps)
        if neighbours:
            own = list(dict.fromkeys(each.release for each in scopes if each.module not in GENERAL_MODULES)) or [
                place.release
            ]
            # What a stub or a module's own trickery leaves out must still be spelled somewhere.
            trusting = [each for each in is_stubbed if not each.is_standard]
            trusting += [place] if found.unsure and not place.definition else []
            if any(release_wide.is_spelled(each, name) for each in trusting):
                return UNKNOWN
            if found.unsure and found.openness == "generated" and place.definition:
                if any(elsewhere.defines(each.files.texts(), name) for each in own):
                    return UNKNOWN
            others = neighbours(place.release, bool(place.definition) and not place.is_standard)
            if release_wide.is_supplied(
                own, others, name, titles, () if is_exact else inexact, is_attribute=bool(place.definition)
            ):
                return UNKNOWN
            if place.definition and release_wide.is_replaced(place, others):
                return UNKNOWN
        members = {
            n: (each, own) for each in reversed(scopes) for n, own in (each.definition or each.file).members.items()
        }
        public = [n for n, (each, own) in members.items() if n[0] != "_" and names.current(each, own)]
        nearest = get_close_matches(name, public, 2, 0.7) or [n for n in public if n.lower() == name.lower()]
        shown = members[nearest[0]] if nearest and not place.definition else None
        return Outcome(
            state="undeclared" if found.unsure and place.definition else "fails",
            package=place.release.name,
            version=self._version(place),
            problem=f"{place.title} has no {'attribute ' if place.definition else ''}`{name}`",
            proof=(shown[0].proof(shown[1][0].quote) if shown else None) or place.proof() or _listing_proof(place, []),
            nearest=tuple(nearest),
            advice=release_wide.advice(place, name) if neighbours and not place.is_standard else "",
            names=(name, *titles),
            classes=inexact,
        )

    def _keyword(self, use: Use, found: Found, neighbours: Neighbours | None) -> Outcome:
        answer = takes(self._names, found, use.keyword)
        place = answer.place
        if answer.accepted is None or not place or not place.definition:
            return UNKNOWN
        if answer.accepted:
            warning = place.definition.deprecated_parameters.get(use.keyword)
            return _deprecated(place, place.proof(warning)) if warning else HOLDS
        if place.definition.quote.stub and stubs.may_omit_keyword(place, use.keyword, is_older=self._is_older):
            return UNKNOWN
        is_third_party_stub = place.definition.quote.stub and not place.is_standard
        if neighbours and is_third_party_stub and release_wide.is_spelled(place, use.keyword):
            return UNKNOWN
        nearest = get_close_matches(use.keyword, [p.name for p in answer.parameters if "*" not in p.kind], 1, 0.6)
        failing = Outcome(
            state="fails",
            problem=f"{_title(place)} takes no `{use.keyword}`",
            proof=place.proof(answer.quote),
            nearest=tuple(nearest),
        )
        return self._confirmed_call(failing, use, found, place, neighbours)

    def _arguments(self, use: Use, found: Found, neighbours: Neighbours | None) -> Outcome:
        answers = fits(self._names, found, use.positional, use.keywords)
        if not answers:
            return UNKNOWN
        if fitting := [each for each in answers if not each.problem]:
            literal = re.compile(r"None|True|False|-?\d[\d._e]*|'[^']*'")
            left_out = fitting[0].left_out if len(answers) == 1 and not fitting[0].function.is_standard else ()
            defaults = {
                each.name: each.default for each in left_out if each.default and literal.fullmatch(each.default)
            }
            return Outcome(state="holds", defaults=defaults) if defaults else HOLDS
        function = answers[-1].function
        is_stub = function.definition and function.definition.quote.stub
        if is_stub and (self._is_older or not function.is_standard or stubs.is_optional(function, answers[-1].missing)):
            return UNKNOWN
        failing = Outcome(state="fails", problem=f"{_title(function)} {answers[-1].problem}", proof=function.proof())
        return self._confirmed_call(failing, use, found, function, neighbours)

    def _confirmed_call(
        self, failing: Outcome, use: Use, called: Found, deciding: Place, neighbours: Neighbours | None
    ) -> Outcome:
        """Unless the function is replaced from outside, or overridden in a subclass that the receiver may be."""
        receivers = [each.receiver for each in called.places if each.receiver and each.kind == "function"]
        receivers += [each for each in self._names.value(called).places if each.is_instance]
        inexact = tuple(dict.fromkeys(each.title for each in receivers if not each.is_exact))
        lineage = tuple(c.title for each in receivers for c in self._names.lineage(each) if c)
        lineage += tuple(each.module.rpartition(".")[2] for each in called.places) + tuple(use.module.split("."))
        functions = tuple(dict.fromkeys([Use("member", use.module, use.steps).name, deciding.title]))
        functions = tuple(name for name in functions if name not in ("__init__", "__new__") or name in use.steps[-1:])
        if neighbours:
            own = list(dict.fromkeys([deciding.release, called.places[0].release]))
            others = neighbours(deciding.release, False)
            if any(
                release_wide.is_supplied(own, others, name, lineage, inexact, is_attribute=False)
                for name in functions
                if name[:2] != "__"
            ):
                return UNKNOWN
            owner = deciding.owner if deciding.title[:2] != "__" else None
            if owner and release_wide.is_replaced(owner, neighbours(owner.release, not owner.is_standard)):
                return UNKNOWN
        extended = tuple(each.title for each in receivers) if SUBCLASS in use.steps else inexact
        return replace(
            failing,
            package=deciding.release.name,
            version=self._version(deciding),
            names=(functions[0] if functions else use.name, *lineage),
            classes=extended,
        )

    def _version(self, place: Place | None) -> str:
        return place.release.version if place and not place.is_standard else dotted(self._names.python or ())


def _title(function: Place) -> str:
    return ".".join(each.title for each in (function.owner, function) if each).removesuffix(".__init__") + "()"


def _holding(places: Sequence[Place]) -> Outcome:
    quotes = [(each.definition or each.file).deprecation for each in places]
    return _deprecated(places[0], places[0].proof(quotes[0])) if all(quotes) else HOLDS


def _deprecated(place: Place, proof: Proof | None) -> Outcome:
    return Outcome(state="holds", package=place.release.name, version=place.release.version, deprecation=proof)


def _listing_proof(package: Place, nearest: Sequence[str]) -> Proof:
    """An empty or missing file has no line to quote, so the archive's list of files stands for it."""
    if proof := package.proof():
        return proof
    modules = package.release.layout.modules
    paths = [path for name in nearest for path in modules[f"{package.module}.{name}"]] or [package.file.path]
    return Proof("artifact", package.release.url(), paths[0], paths[0])
