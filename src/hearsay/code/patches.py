"""Whether a patch really touches a given object."""

import sys
from collections import defaultdict
from collections.abc import Collection

from hearsay.code.linking import File, Foreign, Linker, Own
from hearsay.code.model import CALL, INSTANCE, NEW, SUBCLASS, Lack, Use, is_name
from hearsay.code.scans import Chain, Patch

MAKING = (CALL, NEW, INSTANCE)


class OwnPatches:
    """Those of one program, for the uses in that same program."""

    def __init__(self, file: File, linker: Linker) -> None:
        self._file, self._linker = file, linker
        self._by_name: defaultdict[str, list[Patch]] = defaultdict(list)
        for patch in (patch for patch in file.scan.patches if patch.how != "filled"):
            self._by_name["" if patch.how == "module" else patch.name].append(patch)

    def excuse_for(self, use: Use) -> str:
        if not self._by_name:
            return ""
        path = _path_of(Chain(use.module, use.steps[:-1] if use.kind == "assignment" else use.steps))
        candidates = (patch for name in (*path, "") for patch in self._by_name.get(name, ()))
        ways = {patch.how for patch in candidates if self._touches(patch, path, use)}
        return "patched" if ways - {"extended"} else "added_by_a_plugin" if ways else ""

    def _touches(self, patch: Patch, path: list[str], use: Use) -> bool:
        owner = self._linker.value(patch.owner, self._file)
        if isinstance(owner, Own):
            return False
        chain = owner.chain if owner else patch.owner if patch.how == "mocked" else None
        return _replaces_a_step(patch, chain, path, use)


def _replaces_a_step(patch: Patch, owner: Chain | None, path: list[str], use: Use) -> bool:
    if patch.how == "module":
        return bool(patch.name) and (use.module == patch.name or use.module.startswith(f"{patch.name}."))
    if patch.how == "extended":
        is_member = owner and len(use.steps) > len(owner.steps) and use.kind != "keyword"
        return bool(owner and is_member and Chain(use.module, use.steps[: len(owner.steps)]) == owner)
    owner_names = list(filter(is_name, _path_of(owner))) if owner else []
    if not patch.name:
        return bool(owner_names) and use.kind != "module" and owner_names[-1] in path[: None if use.is_call else -1]
    if patch.name not in path or (
        patch.how == "constant" and use.name == patch.name and (use.is_called or use.is_call)
    ):
        return False
    before = path[: path.index(patch.name)]
    if not before:  # the import itself, as another module holds it
        return patch.how == "mocked"
    is_of_an_object = any(step in MAKING for step in before)
    if not owner_names:
        return is_of_an_object or patch.variable in before
    return owner_names[-1] in before or (is_of_an_object and owner_names[0] == path[0])


def supplies(patch: Patch, file: File, linker: Linker, lack: Lack, tops: Collection[str]) -> bool:
    """Whether a patch in other code may add what a library lacks. `tops` are that library's modules."""
    is_named = patch.name == lack.name or (not patch.name and lack.name in patch.words)
    if (
        patch.how in ("mocked", "module", "filled")
        or (patch.how == "constant" and lack.is_called)
        or (patch.name and not is_named)
    ):
        return False
    owner = linker.value(patch.owner, file)
    if isinstance(owner, Own):
        # Any other class of its own counts as a subclass, if it is one.
        is_of_the_library = file.path.partition("/")[0].removesuffix(".py") in tops
        # By the function that makes it. A copy that a method makes of its own object gets no names that are new.
        steps = patch.owner.steps if patch.owner else ()
        is_filled_in = steps[-1:] == (CALL,) and INSTANCE not in steps
        return (
            is_of_the_library
            and (is_named or is_filled_in)
            and bool(owner.definition and owner.definition.name in lack.owners)
        )
    chain = owner.chain if isinstance(owner, Foreign) else patch.owner
    names = list(filter(is_name, _path_of(chain))) if chain else []
    title = names[-1] if names else patch.variable
    if title in lack.owners or (lack.is_of_object and may_be_named_after(patch.variable, lack.owners)):
        return True
    if lack.is_of_object and not patch.name and chain and _may_give_one_of(chain, lack.owners, tops):
        return True
    if not is_named or not lack.is_of_object:
        return False
    if patch.how == "registered":
        return not title[:1].isupper() and (not isinstance(owner, Foreign) or names[0] in tops)
    return not isinstance(owner, Foreign) or not _is_known(owner.chain, lack, tops)


def _is_known(owner: Chain, lack: Lack, tops: Collection[str]) -> bool:
    """Whether it is a module, a class, or an object of a named class. One of the same library may be a subclass."""
    steps = [step for step in owner.steps if step != SUBCLASS]
    top, named = owner.module.partition(".")[0], steps[:-1] if steps[-1:] and steps[-1] in MAKING else steps
    if not steps:
        return True
    if not named or not named[-1][0].isupper():
        return False
    return top in sys.stdlib_module_names or not (lack.extensible and top in tops)


def _may_give_one_of(chain: Chain, classes: Collection[str], tops: Collection[str]) -> bool:
    """Whether it comes from a function of the same library that is named after one of the classes."""
    steps = [step for step in chain.steps if step != "__class__"]
    is_a_result = len(steps) > 1 and steps[-1] == CALL and chain.module.partition(".")[0] in tops
    return is_a_result and spells_one_of(steps[-2], classes)


def spells_one_of(function: str, classes: Collection[str]) -> bool:
    """`get_handler_class` may well give Handler."""
    return function[:1].islower() and any(title.lower() in function.replace("_", "").lower() for title in classes)


def may_be_named_after(variable: str, classes: Collection[str]) -> bool:
    """`request` may well be an HttpRequest."""
    bare = variable.replace("_", "")
    return len(bare) > 3 and any(title.lower().endswith(bare) for title in classes)


def _path_of(chain: Chain) -> list[str]:
    return [*filter(None, chain.module.split(".")), *chain.steps]
