"""Wires settings, store, client and budgets together once, for any number of checks."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import msgspec

from hearsay.config.environment import cache_folder, load_settings
from hearsay.model.errors import InputError
from hearsay.model.settings import Settings
from hearsay.net.budgets import Budgets

if TYPE_CHECKING:
    from hearsay.project import Project
    from hearsay.project.trees import Tree, WorkTree
    from hearsay.store.facts import Store
    from hearsay.store.lookup import Lookup, Shared

PROJECT_SECONDS = 2
MODEL_SETTINGS = ("extract_model", "judge_models", "adjudicator_model")


class _KnownProject(NamedTuple):
    project: "Project"
    tree: "WorkTree"
    made: float


class _Parts(msgspec.Struct):
    """Made on first use, since a text without claims needs none of them."""

    store: "Store | None" = None
    shared: "Shared | None" = None
    projects: dict[Path, _KnownProject] = {}


@dataclass(frozen=True)
class Context:
    """What checks share: the cache, the connections and the budgets. Make one with `Context.create()`."""

    settings: Settings
    budgets: Budgets
    notices: tuple[str, ...] = ()
    repo: Path | None = None
    _parts: _Parts = field(default_factory=_Parts, repr=False)

    @classmethod
    def create(
        cls,
        *,
        env: Mapping[str, str] | None = None,
        env_files: Sequence[str | Path] = (),
        repo: str | Path | None = None,
        use_models: bool = True,
        as_of: date | None = None,
        offline: bool = False,
        refresh: bool = False,
        timeout: float | None = None,
        audience_data: str | Path | None = None,
        found_env_file: Path | None = None,
    ) -> Self:
        """`env` stands in for the environment. `found_env_file` is a .env that nobody named, and is trusted less."""
        settings, notices = load_settings(env, env_files, found_env_file)
        if repo is not None and not Path(repo).is_dir():
            raise InputError(f"{repo} is not a folder")
        changes: dict[str, Any] = {"as_of": as_of, "offline": offline, "refresh": refresh}
        changes |= {"timeout": timeout} if timeout else {}
        changes |= {"audience_data": str(audience_data)} if audience_data else {}
        if not use_models:
            changes |= {name: getattr(Settings(), name) for name in (*MODEL_SETTINGS, "fix_model")}
        settings = msgspec.structs.replace(settings, **changes)
        return cls(settings, _budgets(settings), tuple(notices), Path(repo) if repo is not None else None)

    def with_own_budgets(self, gate: Callable[[str], None] | None = None) -> Self:
        return replace(self, budgets=_budgets(self.settings, gate))

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=msgspec.structs.replace(self.settings, **changes))

    def with_store(self, store: "Store") -> Self:
        return replace(self, _parts=_Parts(store))

    def lookup(self) -> "Lookup":
        from hearsay.store.lookup import Lookup

        return Lookup(self.settings, self._shared(), self.budgets)

    def project(self) -> "Project | None":
        """It is read again when a file that it rests on has changed, and soon in any case: new files may have come."""
        if not self.repo:
            return None
        from hearsay.project.trees import WorkTree

        known = self._parts.projects.get(self.repo)
        if not known or time.monotonic() - known.made > PROJECT_SECONDS or not known.tree.is_unchanged():
            tree = WorkTree(self.repo)
            known = self._parts.projects[self.repo] = _KnownProject(project_in(tree, self), tree, time.monotonic())
        return known.project

    def record(self) -> Callable[[], str]:
        """Start keeping the facts that checks use. The function that it returns gives the evidence file."""
        from hearsay.store.evidence import Evidence

        models = {name: getattr(self.settings, name) for name in MODEL_SETTINGS}
        table = self.settings.audience_data and Path(self.settings.audience_data).name
        evidence = self._shared().recording = Evidence(as_of=self.settings.as_of, audience_data=table, **models)
        return lambda: evidence.dumps(self._addresses())

    def replaying(self, data: bytes, name: str) -> Self:
        """A context that answers from an evidence file alone."""
        from hearsay.store.evidence import Evidence

        evidence = Evidence.loads(data, name, self._addresses())
        models = {name: getattr(evidence, name) for name in MODEL_SETTINGS}
        notice = f"Replayed with no network, from facts recorded on {evidence.recorded}."
        replaying = replace(self, notices=(*self.notices, notice), _parts=_Parts()).with_settings(
            cache_dir="off",
            as_of=self.settings.as_of or evidence.as_of,
            clock=evidence.recorded,
            audience_data=evidence.audience_data,
            **models,
        )
        replaying._shared().replay = evidence
        return replaying

    async def aclose(self) -> None:
        if self._parts.shared:
            await self._parts.shared.close()

    def close(self) -> None:
        if self._parts.shared:
            from hearsay.net.concurrency import wait_for

            wait_for(self.aclose())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _shared(self) -> "Shared":
        parts = self._parts
        if parts.shared is None:
            from hearsay.store.facts import SqliteStore
            from hearsay.store.lookup import Shared

            if parts.store is None and (folder := cache_folder(self.settings)):
                parts.store = SqliteStore(folder, self.settings.cache_max_mb * 1024 * 1024)
            parts.shared = Shared(self.settings, parts.store)
        return parts.shared

    def _addresses(self) -> dict[str, str]:
        from hearsay.sources.packages.indexes import npm_indexes, python_indexes

        addresses = {"pypi": python_indexes(self.settings)[0].url, "npm": npm_indexes(self.settings)[""].url}
        return addresses | {"depsdev": self.settings.depsdev_url}


def _budgets(settings: Settings, gate: Callable[[str], None] | None = None) -> Budgets:
    calls = {"tavily": settings.tavily_max_calls, "qloo": settings.qloo_max_calls, "llm": settings.llm_max_calls}
    return Budgets(calls, gate, settings.web_max_downloads if settings.is_public else math.inf)


def project_in(tree: "Tree", context: Context) -> "Project":
    from hearsay.project import Project
    from hearsay.project.formats.facts import Facts

    def own_indexes() -> set[str | None]:
        from hearsay.sources.packages.indexes import hosts_of_indexes

        return context._shared().once(hosts_of_indexes)

    def remember(name: str, data: bytes, parse: Callable[[], Facts]) -> Facts:
        """Even a small file is kept, since loading its parser takes as long as a warm check."""
        import hashlib

        return context._shared().derived_from_input(
            f"manifest1 {name} {hashlib.sha256(data).hexdigest()}", Facts, parse
        )

    return Project(tree, own_indexes, remember, context.repo)
