"""Whether a call takes a keyword, following **kwargs to where they end."""

from collections.abc import Sequence
from typing import NamedTuple

from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.places import Found, Place
from hearsay.code.python.surface.facts import BY_ATTRS, Definition, Forward, Parameter, Refusal, last_name
from hearsay.code.python.syntax import steps_of
from hearsay.code.quote import Quote

MAX_HOPS = 8
RECORDS = ("dataclass", *BY_ATTRS)


class Takes(NamedTuple):
    accepted: bool | None
    place: Place | None = None  # the function that decides
    quote: Quote | None = None
    default: str | None = None
    cause: str = ""  # why it is not known, or why a refusal is in doubt
    parameters: tuple[Parameter, ...] = ()
    refusal: Refusal | None = None


UNKNOWN_SIGNATURE, OPEN_KEYWORDS = Takes(None, cause="unknown_signature"), Takes(None, cause="open_keywords")


def implementations(found: Found) -> list[Place]:
    """Overloads count only where they are all that there is, as in a stub."""
    plain = [p for p in found.places if not (p.definition and p.definition.has_decorator("overload"))]
    return plain if plain and not found.places[0].is_standard else list(found.places)


def takes(names: Names, found: Found, keyword: str, via: Forward | None = None, hops: int = 0) -> Takes:
    found = names.value(found)
    answers = [_takes(names, place, keyword, via, hops) for place in implementations(found)]
    if OPEN_KEYWORDS in answers:  # an overload may name what the function itself takes from **kwargs
        overloads = (place for place in found.places if place.definition and place.definition.has_decorator("overload"))
        answers += [answer for place in overloads if (answer := _takes(names, place, keyword, via, hops)).accepted]
    if accepted := [answer for answer in answers if answer.accepted]:
        defaults = {answer.default for answer in accepted} - {None, "..."}
        chosen = next((answer for answer in accepted if answer.default in defaults), accepted[0])
        return chosen if len(defaults) <= 1 and not found.unsure else chosen._replace(default=None)
    if found.unsure or not answers:
        return UNKNOWN_SIGNATURE
    return max(reversed(answers), key=lambda answer: (answer.accepted is None, bool(answer.cause)))


def _takes(names: Names, place: Place, keyword: str, via: Forward | None, hops: int) -> Takes:
    definition = place.definition
    if definition is None or definition.kind not in ("function", "class") or hops > MAX_HOPS or place.wrapper:
        return UNKNOWN_SIGNATURE  # what is called is made at run time
    if definition.kind == "function":
        answer = _function(names, place, definition, keyword, via, hops)
    elif place.is_instance:
        answer = takes(names, names.in_class(place, "__call__"), keyword, via, hops + 1)
    else:
        answer = _constructor(names, place, keyword, via, hops)
    if answer.accepted is not False:
        return answer
    if not place.is_exact and not place.is_instance:
        return UNKNOWN_SIGNATURE  # what is called may be replaced
    if definition.kind == "function" and _decorator_may_take(names, place, definition, keyword):
        return answer._replace(cause="decorated")
    return answer


def _decorator_may_take(names: Names, place: Place, function: Definition, keyword: str) -> bool:
    """Whether one may take the keyword for itself. For one that cannot be read, a stub or the overloads vouch."""
    scope = place.owner.definition if place.owner and place.owner.definition else place.file
    overloads = [each for each in scope.members.get(place.title, ()) if each.has_decorator("overload")]
    declared = [parameter for signature in (*function.stubs, *overloads) for parameter in signature.parameters]
    stub_lacks_it = declared and not any(each.name == keyword or each.kind == "**" for each in declared)
    for decorator, does in names.wrappings(place).items():
        if does is None:
            may_take = (
                not stub_lacks_it or keyword in decorator.words or (decorator.has_variables and not function.stubs)
            )
        else:
            may_take = does.wraps and keyword in (*does.words, *decorator.words)
            may_take = may_take or does.replaces_keywords or (does.edits_keywords and decorator.has_variables)
        if may_take:
            return True
    return False


def _function(names: Names, place: Place, function: Definition, keyword: str, via: Forward | None, hops: int) -> Takes:
    is_bound = place.owner is not None and not function.has_decorator("staticmethod")
    own = function.parameters[is_bound and function.parameters[:1] != () and function.parameters[0].kind != "*" :]
    if refusal := function.refuses.get(keyword):
        return Takes(False, place, refusal.quote, parameters=own, refusal=refusal)
    for index, parameter in enumerate(own):
        if parameter.name != keyword:
            continue
        if via and (keyword in via.keywords or (parameter.kind != "keyword" and index < via.positional)):
            return UNKNOWN_SIGNATURE  # the caller sets the keyword itself
        if parameter.kind in ("either", "keyword"):
            return Takes(True, place, parameter.quote, parameter.default, parameters=own)
        return UNKNOWN_SIGNATURE  # it has the keyword, but not as a keyword
    if own and not via and all(parameter.kind == "positional" for parameter in own):
        return UNKNOWN_SIGNATURE  # it takes only positional arguments, which go by any name
    if not any(parameter.kind == "**" for parameter in own):
        return Takes(False, place, parameters=own)
    if keyword in function.takes and keyword not in function.warns_of:
        return Takes(True, place, function.takes[keyword], parameters=own)
    answers = [takes(names, _callee(names, place, each.callee), keyword, each, hops + 1) for each in function.forwards]
    is_touched = keyword in function.touches or keyword in function.takes
    if answers and all(answer.accepted for answer in answers):
        return answers[0]._replace(default=None) if is_touched or function.is_open or answers[1:] else answers[0]
    if not function.is_open and not is_touched and all(answer.accepted is False for answer in answers):
        return max(answers, key=lambda answer: bool(answer.cause), default=Takes(False, place, parameters=own))
    return OPEN_KEYWORDS


def _callee(names: Names, place: Place, callee: str) -> Found:
    first, *rest = steps_of(callee)
    receiver = place.receiver
    if receiver and first == "super" and len(rest) == 2:
        found = names.in_class(receiver, rest[1], after=place.owner)
        if found.places or found.unsure:
            return found
        return Found(unsure="its **kwargs go on to whichever class it is mixed with")
    return names.evaluate(callee, place)


def _constructor(names: Names, place: Place, keyword: str, via: Forward | None, hops: int) -> Takes:
    lineage = names.lineage(place)
    readable = [each for each in lineage if each]
    answer = _declared_constructor(names, place, lineage, keyword, via, hops)
    if answer.accepted is False:
        changed = [each for each in readable if not (each.definition and each.definition.has_decorator(*RECORDS))]
        if any(names.beyond_declared(each, "__init__").unsure for each in changed):
            return answer._replace(cause="decorated")
        if any(not each.is_standard and each.definition and each.definition.may_replace_init for each in readable):
            return answer._replace(cause="decorated")
    return answer


def _declared_constructor(
    names: Names, place: Place, lineage: Sequence[Place | None], keyword: str, via: Forward | None, hops: int
) -> Takes:
    for each in lineage:
        definition = each and each.definition
        if not each or not definition or "__init__" in definition.members:
            break
        templates = [base for base in definition.bases if last_name(base) in ("NamedTuple", "TypedDict")]
        if any(base.endswith(")") for base in templates):
            break  # the call that makes its base lists the fields
        is_plain_record = bool(templates)
        if any("init" in decorator.words for decorator in definition.decorators):
            return UNKNOWN_SIGNATURE  # its constructor may not be made from its fields
        if is_plain_record or definition.has_decorator(*RECORDS):
            return _fields(each, lineage, keyword, is_closed="TypedDict" not in map(last_name, definition.bases))
        if "__new__" in definition.members:
            break  # it stands before any record that it extends
    initialiser, maker = names.in_class(place, "__init__"), names.in_class(place, "__new__")
    is_stub = any(c and c.definition and c.definition.quote.stub for c in lineage)
    is_compiled = any(c and c.definition and c.definition.quote.stub and not c.is_standard for c in lineage)
    if all(each.is_standard and is_compiled for each in (*initialiser.places, *maker.places)):
        return UNKNOWN_SIGNATURE if initialiser.unsure or is_stub else Takes(False, place)
    if not initialiser.places:
        return takes(names, maker._replace(unsure=maker.unsure or initialiser.unsure), keyword, via, hops + 1)
    answer = takes(names, initialiser, keyword, via, hops + 1)
    if answer.accepted is False and not all(each.is_standard for each in maker.places):
        made = takes(names, maker, keyword, via, hops + 1)
        return made if made.accepted is not False else answer
    return answer


def _fields(record: Place, lineage: Sequence[Place | None], keyword: str, *, is_closed: bool) -> Takes:
    fields = [
        (name, each, definitions[0])
        for each in lineage
        if each and each.definition and each.is_standard == record.is_standard
        for name, definitions in each.definition.members.items()
        if definitions[0].annotation and last_name(definitions[0].annotation) not in ("ClassVar", "KW_ONLY")
    ]
    for name, owner, field in fields:
        if name == keyword:
            if "init=False" in field.quote.text:
                return UNKNOWN_SIGNATURE  # the field is left out of the constructor
            return Takes(True, owner, field.quote, field.target if "(" not in (field.target or "") else None)
    members = [
        d for each in lineage if each and each.definition for own in each.definition.members.values() for d in own
    ]
    is_annotated = all(d.annotation or not (d.target or "").endswith(")") for d in members)  # attr.ib() needs none
    if (
        not is_closed
        or not is_annotated
        or (
            None in lineage and "NamedTuple" not in map(last_name, record.definition.bases if record.definition else ())
        )
    ):
        return UNKNOWN_SIGNATURE  # it may have more fields than can be seen
    if any("alias" in field.quote.text or name == f"_{keyword}" for name, _, field in fields):
        return UNKNOWN_SIGNATURE  # its fields may go by other names
    return Takes(False, record, parameters=tuple(Parameter(name, "either") for name, _, _ in fields))
