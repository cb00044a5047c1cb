"""Reads the Python releases of one environment for the engine."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.code.model import Absence, Broken, Use
from hearsay.code.python import excuses
from hearsay.code.python.resolve.absences import PythonAbsence, Setting
from hearsay.code.python.resolve.names import Names
from hearsay.code.python.resolve.providers import Providers
from hearsay.code.python.resolve.suggestions import with_suggestions
from hearsay.code.python.resolve.uses import Resolved, resolved
from hearsay.code.python.surface import typeshed
from hearsay.code.python.surface.distribution import Distribution
from hearsay.code.releases.environment import Environment
from hearsay.model.answers import Entry
from hearsay.model.ecosystems import loose_name
from hearsay.model.symbols import PYTHON, SymbolAnswer
from hearsay.model.versions import numbers


class PythonResolver:
    def __init__(self, environment: Environment) -> None:
        fetcher, runtime = environment.fetcher, environment.workspace.runtime
        self._standard = fetcher.once("typeshed", lambda: typeshed.distribution(fetcher.lookup.shared.derived))
        series = numbers(environment.instead.get("python") or runtime.lowest or "")[:2]
        is_python_2 = series[:1] == (2,)  # the stubs know nothing of it, not even which modules it has
        python = series if len(series) == 2 and not is_python_2 else None
        is_older = is_python_2 or bool(python and python < typeshed.oldest() and not runtime.allows_newer)
        providers = Providers(environment)
        self._setting = Setting(Names(providers.of, self._standard, python), providers, is_older)

    def resolve(self, use: Use, imports: Sequence[str]) -> Resolved:
        self._setting.imports = imports
        return resolved(use, self._setting)

    def excuse(self, absence: Absence, *, is_thorough: bool) -> str | None:
        return excuses.first_for(absence, is_thorough=is_thorough)

    def explained(self, absence: Absence) -> Broken:
        assert isinstance(absence, PythonAbsence)
        broken = with_suggestions(absence)
        return broken if broken.package == PYTHON else replace(broken, rests_on=self._uncertain_in(absence.use))

    def readings(self, package: str, symbol: str, parameter: str | None) -> list[Use]:
        from hearsay.code.python.resolve.spelling import readings

        return readings(package, symbol, parameter, self._setting)

    def describe(self, use: Use, *, with_text: bool) -> SymbolAnswer:
        from hearsay.code.python.resolve.describing import described

        return described(use, self._setting.names, with_text=with_text)

    def entry(self, use: Use) -> tuple[Entry, list[str]] | None:
        from hearsay.code.python.resolve.listing import Listing

        return Listing(self._setting.names).of_use(use)

    def catalogue(self, package: str) -> list[Entry]:
        from hearsay.code.python.resolve.listing import Listing

        return Listing(self._setting.names).of_release(self._setting.providers.open(package))

    def main_module(self, package: str) -> str:
        tops = [top for top in self._setting.providers.open(package).tops if top[0] != "_"]
        return next((top for top in tops if loose_name(top) == loose_name(package)), tops[0] if tops else package)

    def _uncertain_in(self, use: Use) -> dict[str, tuple[str, ...]]:
        """Resolves the use afresh, to see which of the packages that have no exact version it leads through."""
        providers, passed = self._setting.providers, []
        if not any(providers.other_releases.values()):
            return {}

        def noting(module: str, asking: Distribution | None) -> Distribution | None:
            if release := providers.of(module, asking):
                passed.append(release.name)
            return release

        resolved(
            use, dataclasses.replace(self._setting, names=Names(noting, self._standard, self._setting.names.python))
        )
        return {name: others for name in passed if (others := providers.other_releases.get(loose_name(name)))}
