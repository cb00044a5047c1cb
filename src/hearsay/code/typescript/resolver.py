"""Reads the npm releases of one environment, and Node's typings, for the engine."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearsay.code.model import Absence, Broken, Use
from hearsay.code.releases.environment import Environment
from hearsay.code.typescript import excuses
from hearsay.code.typescript.resolve import listing, spelling
from hearsay.code.typescript.resolve.absences import Setting, TypeScriptAbsence
from hearsay.code.typescript.resolve.providers import Providers
from hearsay.code.typescript.resolve.suggestions import with_suggestions
from hearsay.code.typescript.resolve.types import Types
from hearsay.code.typescript.resolve.uses import Resolved, resolved
from hearsay.model.answers import Entry
from hearsay.model.symbols import SymbolAnswer


class TypeScriptResolver:
    def __init__(self, environment: Environment) -> None:
        providers = Providers(environment)
        self._setting = Setting(Types(providers), providers)

    def resolve(self, use: Use, imports: Sequence[str]) -> Resolved:
        self._setting.imports = imports
        return resolved(use, self._setting)

    def excuse(self, absence: Absence, *, is_thorough: bool) -> str | None:
        return excuses.first_for(absence, is_thorough=is_thorough)

    def explained(self, absence: Absence) -> Broken:
        assert isinstance(absence, TypeScriptAbsence)
        broken = with_suggestions(absence)
        return replace(broken, rests_on=self._setting.providers.uncertain) if absence.entry.package else broken

    def readings(self, package: str, symbol: str, parameter: str | None) -> list[Use]:
        return spelling.readings(package, symbol, parameter, self._setting)

    def describe(self, use: Use, *, with_text: bool) -> SymbolAnswer:
        return spelling.described(use, self._setting, with_text=with_text)

    def entry(self, use: Use) -> tuple[Entry, list[str]] | None:
        return listing.of_use(use, self._setting)

    def catalogue(self, package: str) -> list[Entry]:
        return listing.of_release(package, self._setting)

    def main_module(self, package: str) -> str:
        return package
