"""What Python code shows of one symbol, as a text spells it."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from hearsay.code.python.resolve.calls import implementations, takes
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Found, Place, united
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.facts import Parameter
from hearsay.code.quote import Quote
from hearsay.model.findings import Proof
from hearsay.model.symbols import PYTHON_BUILTINS, Sighting
from hearsay.model.text import listed, shorten

Homes = Callable[[str], list[str]]  # where a name is defined: "module" or "module:Class"


def sight(
    names: Names, tops: Sequence[str], homes: Homes, symbol: str, parameter: str | None, *, describes: bool = False
) -> Sighting:
    """`tops` are the modules that the symbol may start from."""
    *path, last = steps = re.findall(r"\(\)|[^.()]+", symbol.removesuffix("()"))
    if steps[0] in tops:
        start = names.module(steps[0])
        if start is None:
            return _missing_module(steps[0], is_whole=not path)
        owner = names.follow(Found((start,)), path[1:])
        found = names.follow(owner, [last]) if path else owner
    else:
        owner = names.follow(_anywhere(names, tops, homes, steps[0]), path[1:]) if path else Found()
        found = names.follow(owner, [last]) if path else _anywhere(names, tops, homes, last)
    if not found.places and len(path) == 1:
        # "datetime.utcnow" means the class that has its module's name.
        namesakes = names.follow(owner, [path[0]]).places + names.follow(owner, [path[0].capitalize()]).places
        found = united([found, Found(names.follow(Found(namesakes), [last]).places)])
    if not found.places and parameter and path and steps[0] in tops and last[0].isupper():
        found = united([found, Found(_anywhere(names, tops, homes, last).places)])
    if not found.places:
        missing = _missing(names, homes, owner, found, steps)
        return replace(missing, owner_found=False) if parameter else missing
    seen = _parameter(names, homes, found, parameter) if parameter else _symbol(names, found)
    defined = next((each for each in found.places if each.kind in ("function", "class")), None)
    if describes and defined and defined.definition:
        from hearsay.code.python.surface.descriptions import described

        quote = defined.definition.quote
        signature, documentation = described(defined.release.files.text(quote.stub or defined.file.path), quote.line)
        return replace(seen, signature=signature, documentation=documentation[:20_000])
    return seen


def _anywhere(names: Names, tops: Sequence[str], homes: Homes, name: str) -> Found:
    """A name without its module: what the package exports under it, else whatever it defines."""
    starts = ["builtins"] if name in PYTHON_BUILTINS else tops
    exported = united([names.member(start, name) for top in starts if (start := names.module(top))])
    if exported.places:
        return exported
    places = homes(name)
    defined = united(
        [names.absolute(f"{home.replace(':', '.')}.{name}") for home in [p for p in places if ":" not in p] or places]
    )
    return Found(defined.places, defined.unsure if len(places) < 12 else f"many things are named {name}")


def _missing_module(name: str, *, is_whole: bool) -> Sighting:
    life = typeshed.lifetime(name)
    return Sighting(present=False, proof=lifetime_proof(life[2]), owner_found=is_whole) if life else Sighting()


def lifetime_proof(line: Quote) -> Proof:
    return Proof("artifact", f"{typeshed.URL}/VERSIONS", line.text, f"VERSIONS:{line.line}")


def _missing(names: Names, homes: Homes, owner: Found, found: Found, steps: list[str]) -> Sighting:
    name = steps[-1]
    if not owner.places:
        # Its owner is missing too. Only the outermost missing name can be shown to be absent.
        outer = (
            sight(names, steps[:1], homes, ".".join(steps[:-1]), None)
            if len(steps) > 2 and "()" not in steps and not owner.unsure
            else None
        )
        return (
            Sighting(
                present=outer.present and None, proof=outer.proof, detail=outer.detail, undeclared=outer.undeclared
            )
            if outer
            else Sighting(detail=found.unsure or "it was not found")
        )
    place = owner.places[0]
    scopes = [each for each in names.lineage(place) if each] if place.definition else [place]
    members = {n: each for each in reversed(scopes) for n in (each.definition or each.file).members if n[0] != "_"}
    spelled_out = name in place.file.strings and not place.definition
    is_stub_gap = name.startswith("_") or (not place.is_standard and place.file.path.endswith(".pyi") and homes(name))
    nearest = get_close_matches(name, members, 2, 0.65)
    proof = place.proof()
    if not place.definition and nearest:
        proof = place.proof(place.file.members[nearest[0]][0].quote)
    if (
        place.is_standard
        and not place.definition
        and (life := typeshed.lifetime(f"{place.module}.{name}"))
        and life[2].text.startswith(f"{place.module}.{name}:")
    ):
        proof = lifetime_proof(life[2])
    if found.unsure or is_stub_gap or not proof:
        undeclared = bool(
            proof and not spelled_out and not is_stub_gap and re.search("makes|metaclass|decorated", found.unsure or "")
        )
        return Sighting(
            proof=proof, detail=found.unsure or "the stubs may leave it out", owner_found=True, undeclared=undeclared
        )
    hints = [f"Did you mean {listed(nearest, 'or')}?"] if nearest else []
    hints += [f"There is a {name} in {home.replace(':', '.')}." for home in homes(name)[:1] if ":" not in home]
    return Sighting(present=False, proof=proof, detail=" ".join(hints), owner_found=True, undeclared=True)


def _symbol(names: Names, found: Found) -> Sighting:
    place = next(
        (each for each in found.places if each.definition and each.definition.kind != "import"), found.places[0]
    )
    plain = implementations(found)
    if all(each.definition and each.definition.is_listed for each in found.places):
        return Sighting(detail="it is made at run time", owner_found=True)
    deprecations = [
        each.proof(quote) if (quote := (each.definition or each.file).deprecation) else None for each in plain
    ]
    life = typeshed.lifetime(place.module) if place.is_standard and not place.definition else None
    is_own_line = life and life[2].text.startswith(f"{place.module}:")
    shown = place.via if place.is_standard and place.via and not place.via.is_standard else place
    value = _literal(names, place.definition.target, place) if place.definition and len(found.places) == 1 else None
    return Sighting(
        present=True if (proof := lifetime_proof(life[2]) if life and is_own_line else shown.proof()) else None,
        proof=proof,
        owner_found=True,
        default=value if not place.owner else None,
        default_proof=place.proof() if value else None,
        deprecation=deprecations[0] if deprecations and all(deprecations) else None,
        since=proof if life and is_own_line and life[0] > (3, 0) else None,
        is_remnant=any(
            p.definition and (p.definition.is_remnant or p.definition.target == "None") for p in found.places
        ),
    )


def _parameter(names: Names, homes: Homes, found: Found, keyword: str) -> Sighting:
    answer = takes(names, found, keyword)
    place = answer.place
    if answer.accepted is None or place is None or place.definition is None:
        return Sighting(detail=answer.why, owner_found=True)
    proof = place.proof(answer.quote)
    if answer.accepted:
        deprecation = place.definition.deprecated_parameters.get(keyword)
        return Sighting(
            present=True,
            proof=proof,
            owner_found=True,
            default=_literal(names, answer.default, place),
            default_proof=proof,
            deprecation=place.proof(deprecation) if deprecation else None,
            is_remnant=keyword in place.definition.warns_of,
        )
    hints = [f"The signature that decides is {signature(place, answer.parameters)}."]
    if nearest := get_close_matches(keyword, [parameter.name for parameter in answer.parameters], 1, 0.6):
        hints.append(f"Did you mean {nearest[0]}?")
    if elsewhere := [home.partition(":")[2] for home in homes(f"{keyword}=")[:2]]:
        hints.append(f"{keyword} belongs to {listed(elsewhere)}.")
    return Sighting(present=False, proof=proof, detail=" ".join(hints), owner_found=True, undeclared=True)


def signature(place: Place, parameters: Iterable[Parameter]) -> str:
    name = ".".join(each.title for each in (place.owner, place) if each).removesuffix(".__init__")
    return f"{name}({shorten(', '.join(p.kind + p.name if '*' in p.kind else p.name for p in parameters), 400)})"


def _literal(names: Names, text: str | None, place: Place) -> str | None:
    """A default's value, through the constant that it may name."""
    if text and re.fullmatch(r"""None|True|False|-?\d[\d._e]*|'[^']*'|"[^"]*\"""", text):
        return text
    constants = names.evaluate(text, place).places if text and re.fullmatch(r"[\w.]*\b_?[A-Z][A-Z\d_]*", text) else ()
    if (
        len(constants) == 1
        and (constant := constants[0].definition)
        and not constants[0].owner
        and constant.target != text
    ):
        return _literal(names, constant.target, constants[0])
    return None
