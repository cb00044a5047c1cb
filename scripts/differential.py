"""Makes parameter claims from installed packages and checks them against the same releases on the registry.

A true claim is a keyword of `inspect.signature`. A false one is a mutation whose call really raises for that keyword.
"""

import importlib
import inspect
import pkgutil
import random
import sys
import warnings
from collections import Counter
from importlib.metadata import version

import hearsay

PACKAGES = {
    "click": "click", "rich": "rich", "jinja2": "jinja2", "starlette": "starlette", "packaging": "packaging",
    "markdown-it-py": "markdown_it", "httpx2": "httpx2", "pydantic": "pydantic", "uvicorn": "uvicorn", "redis": "redis",
    "anyio": "anyio", "jsonschema": "jsonschema", "pyyaml": "yaml", "fastapi": "fastapi",
}  # fmt: skip
CALLABLES_EACH = 220
choose = random.Random(1)


def callables(top):
    package = importlib.import_module(top)
    names = [top, *(m.name for m in pkgutil.walk_packages(package.__path__, f"{top}.", lambda _: None))]
    for name in (name for name in names if "._" not in name and ".tests" not in name and ".benchmarks" not in name):
        try:
            module = importlib.import_module(name)
        except ImportError:
            continue
        for short, thing in list(vars(module).items()):
            is_own = getattr(thing, "__module__", "") == name or name == top
            if short[0] == "_" or not is_own or not (inspect.isclass(thing) or inspect.isfunction(thing)):
                continue
            yield f"{name}.{short}", thing, 0
            for member, method in vars(thing).items() if inspect.isclass(thing) else ():
                if member[0] != "_" and inspect.isfunction(method):
                    yield f"{name}.{short}.{member}", method, 1


def raises_for(thing, signature, keyword):
    """Python refuses an unknown keyword before it runs the body, so only such calls are made."""
    target = thing.__init__ if inspect.isclass(thing) else thing
    if (
        not inspect.isfunction(target)
        or target.__code__.co_flags & inspect.CO_VARKEYWORDS
        or keyword in signature.parameters
    ):
        return False
    try:
        thing(**{keyword: None})
    except TypeError as error:
        return f"unexpected keyword argument '{keyword}'" in str(error)
    return False


def claims_of(distribution, top):
    found = sorted(callables(top), key=lambda each: each[0])
    for symbol, thing, skipped in choose.sample(found, min(CALLABLES_EACH, len(found))):
        try:
            signature = inspect.signature(thing)
        except (TypeError, ValueError):
            continue
        real = [
            p.name
            for p in list(signature.parameters.values())[skipped:]
            if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        ]
        real = choose.sample(real, min(3, len(real)))
        mutated = (
            [f"{name}s" for name in real[:1]]
            + [f"max_{name}" for name in real[1:2]]
            + [choose.choice(["timeout", "name", "strict", "encoding"])]
        )
        base = {
            "type": "parameter_exists",
            "ecosystem": "pypi",
            "package": distribution,
            "version": version(distribution),
            "symbol": symbol,
        }
        yield from ((base | {"parameter": name}, True) for name in real)
        yield from ((base | {"parameter": name}, False) for name in mutated if raises_for(thing, signature, name))


warnings.simplefilter("ignore")
counts = Counter()
with hearsay.Context.create(use_models=False, timeout=600) as context:
    for distribution, top in PACKAGES.items():
        labelled, own = list(claims_of(distribution, top)), Counter()
        for start in range(0, len(labelled), 500):
            part = labelled[start : start + 500]
            report = hearsay.check_claims([claim for claim, _ in part], context=context)
            for (_, is_true), claim in zip(part, report.claims, strict=True):
                own[is_true, claim.verdict] += 1
                if claim.verdict == ("contradicted" if is_true else "supported") or ("-v" in sys.argv and claim.cause):
                    print(f"  {'OPEN' if claim.cause else 'WRONG'} {claim.statement} {claim.reason}")
        counts += own
        undecided = own[True, "unverifiable"] + own[False, "unverifiable"]
        print(f"{distribution} {version(distribution)}: {own.total()} claims, {undecided} undecided", flush=True)

decided = 1 - (counts[True, "unverifiable"] + counts[False, "unverifiable"]) / counts.total()
accused, backed = counts[True, "contradicted"], counts[False, "supported"]
false = sum(n for (is_true, _), n in counts.items() if not is_true)
print(
    f"{counts.total():,} claims ({false:,} false): {accused} true ones contradicted, {backed} false ones "
    f"supported, {decided:.1%} decided"
)
sys.exit(bool(accused or backed or decided < 0.85 or counts.total() <= 5000))
