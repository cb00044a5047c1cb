"""Where a symbol is declared, with its default and its documentation, or where else its name is found."""

import re

from msgspec.structs import replace

from hearsay.code.model import Use
from hearsay.code.python.resolve.calls import takes
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.resolve.spelling import homes_of
from hearsay.code.python.resolve.uses import title_of_call
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.descriptions import signature_and_docstring
from hearsay.code.quote import Quote
from hearsay.model.findings import Proof
from hearsay.model.symbols import SymbolAnswer
from hearsay.model.text import listed, shorten

LITERAL = re.compile(r"""None|True|False|-?\d[\d._e]*|'[^']*'|"[^"]*\"""")
CONSTANT = re.compile(r"[\w.]*\b_?[A-Z][A-Z\d_]*")
LONGEST_DOCSTRING = 20_000


def described(use: Use, names: Names, *, with_text: bool) -> SymbolAnswer:
    names.start_anew()
    found = names.reach(use.module, use.steps)
    if not found.places:
        return _of_what_is_missing(use, names)
    answer = _of_parameter(use.keyword, found, names) if use.keyword else _of_symbol(use.name, found, names)
    defined = next((place for place in found.places if place.kind in ("function", "class")), None)
    if not with_text or not defined or not defined.definition:
        return answer
    quote = defined.definition.quote
    source = defined.release.files.text(quote.stub or defined.file.path)
    signature, docstring = signature_and_docstring(source, quote.line)
    return replace(answer, signature=signature, documentation=docstring[:LONGEST_DOCSTRING])


def _of_what_is_missing(use: Use, names: Names) -> SymbolAnswer:
    if use.kind == "module":
        return SymbolAnswer(owner_found=True)
    owners = () if use.keyword else names.reach(use.module, use.steps[:-1]).places
    if not owners:
        return SymbolAnswer()
    homes = homes_of(use.name, None if owners[0].is_standard else owners[0].release)
    return SymbolAnswer(
        owner_found=True, detail="".join(f"There is a {use.name} in {h}." for h in homes[:1] if ":" not in h)
    )


def _of_symbol(name: str, found: Found, names: Names) -> SymbolAnswer:
    definitions = [place.definition for place in found.places if place.definition]
    place = next((place for place in found.places if place.kind not in ("module", "import")), found.places[0])
    lifetime = typeshed.lifetime_proof(place.module) if place.is_standard and not place.definition else None
    is_plain_value = place.definition and len(found.places) == 1
    value = _literal(place.definition.target, place, names) if place.definition and is_plain_value else None
    return SymbolAnswer(
        proof=lifetime or _declaration(name, place),
        owner_found=True,
        default=None if place.owner else value,
        default_proof=place.proof() if value else None,
        since=lifetime if lifetime and not lifetime.quote.startswith(f"{place.module}: 3.0-") else None,
        is_remnant=any(definition.is_remnant or definition.target == "None" for definition in definitions),
    )


def _declaration(name: str, place: Place) -> Proof | None:
    if place.is_standard and place.via and not place.via.is_standard:
        return place.via.proof()
    if not place.definition or not place.definition.is_listed:
        return place.proof()
    # It is made at run time, so the line of the table that lists it stands for it.
    lines = enumerate(place.release.files.text(place.file.path).split("\n"), 1)
    listing = re.compile(rf"""["'.:]{re.escape(name)}["']""")
    return next(
        (place.proof(Quote(number, line.strip()[:300])) for number, line in lines if listing.search(line)), None
    )


def _of_parameter(keyword: str, called: Found, names: Names) -> SymbolAnswer:
    answer = takes(names, called, keyword)
    function = answer.place
    if not function or not function.definition:
        return SymbolAnswer(owner_found=True)
    if answer.accepted:
        proof, default = function.proof(answer.quote), _literal(answer.default, function, names)
        is_remnant = keyword in function.definition.warns_of
        return SymbolAnswer(proof=proof, owner_found=True, default=default, default_proof=proof, is_remnant=is_remnant)
    parameters = ", ".join(each.kind + each.name if "*" in each.kind else each.name for each in answer.parameters)
    hints = [f"The signature that decides is {title_of_call(function)[:-2]}({shorten(parameters, 400)})."]
    if not function.is_standard and (homes := called.places[0].release.homes(f"{keyword}=")[:2]):
        hints.append(f"{keyword} belongs to {listed([home.partition(':')[2] for home in homes])}.")
    return SymbolAnswer(owner_found=True, detail=" ".join(hints))


def _literal(written: str | None, place: Place, names: Names) -> str | None:
    """A default's value, through the constant that it may name."""
    if not written or LITERAL.fullmatch(written):
        return written
    constants = names.evaluate(written, place).places if CONSTANT.fullmatch(written) else ()
    if len(constants) != 1 or constants[0].owner or not (constant := constants[0].definition):
        return None
    return _literal(constant.target, constants[0], names) if constant.target != written else None
