"""Every setting, with its variable, its default and what it does."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct, field

from hearsay.model.ecosystems import ECOSYSTEMS
from hearsay.model.errors import SettingsError

PLACEHOLDER = re.compile(r"<[^<>]*>")


def _url(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or re.search(r"\s", value):
        raise ValueError
    return value.rstrip("/")


def _redis_url(value: str) -> str:
    if urlsplit(value).scheme not in ("redis", "rediss", "unix") or urlsplit(value).port == 0:
        raise ValueError
    return value


def _count(value: str) -> int:
    if int(value) < 0:
        raise ValueError
    return int(value)


def _seconds(value: str) -> float:
    if not 0 < float(value) < 1e6:
        raise ValueError
    return float(value)


def _names(value: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value.replace(",", " ").split()))


def _ecosystems(value: str) -> tuple[str, ...]:
    if not set(names := _names(value.lower())) <= ECOSYSTEMS.keys():
        raise ValueError
    return names


def _key(value: str) -> str:
    if not re.fullmatch(r"[!-~]+", value):
        raise ValueError
    return value


EXPECTED: dict[Callable[[str], Any], str] = {
    _url: "an http or https URL",
    _redis_url: "a redis://, rediss:// or unix:// URL",
    _count: "a whole number, 0 or more",
    _seconds: "a number of seconds above 0",
    _ecosystems: f"some of {', '.join(ECOSYSTEMS)}",
    _key: "a key without spaces or special characters",
}


class Variable(NamedTuple):
    name: str
    parse: Callable[[str], Any]
    help: str

    @property
    def field(self) -> str:
        return self.name.removeprefix("HEARSAY_").lower()


VARIABLES = [
    Variable("HEARSAY_CACHE_DIR", str, "Folder of the cache, or `off`. Unset: the user's cache folder."),
    Variable("HEARSAY_CACHE_MAX_MB", _count, "Size at which the cache drops its oldest facts."),
    Variable("HEARSAY_TIMEOUT", _seconds, "Seconds for one run, reading included. Models add `HEARSAY_LLM_TIMEOUT`."),
    Variable("HEARSAY_HISTORY_SECONDS", _count, "Seconds to search other releases for the names that code misses."),
    Variable("HEARSAY_PYPI_URL", _url, "PyPI or a mirror. Unset: the index of uv or pip, else the public one."),
    Variable("HEARSAY_NPM_URL", _url, "The npm registry or a mirror. Unset: npm's setting, else the public one."),
    *(
        Variable(f"HEARSAY_{e.name.upper()}_URL", _url, f"The address of {e.label}.")
        for e in ECOSYSTEMS.values()
        if e.registry
    ),
    Variable("HEARSAY_PARTIAL_MIRRORS", _ecosystems, "Ecosystems whose mirror may lack releases, such as `pypi,npm`."),
    Variable("HEARSAY_OSV_URL", _url, "The OSV API."),
    Variable("HEARSAY_OSV_EXPORTS_URL", _url, "Where `hearsay osv sync` gets OSV's exports."),
    Variable("HEARSAY_ENDOFLIFE_URL", _url, "endoflife.date."),
    Variable("HEARSAY_DEPSDEV_URL", _url, "The deps.dev API."),
    Variable("HEARSAY_GITHUB_URL", _url, "The GitHub API."),
    Variable("GITHUB_TOKEN", _key, "Sent to the GitHub API, for private repositories and a higher rate limit."),
    Variable("HEARSAY_LLM_BASE_URL", _url, "An OpenAI-compatible endpoint."),
    Variable("HEARSAY_LLM_API_KEY", _key, "Its key. A local server needs none."),
    Variable("HEARSAY_LLM_TIMEOUT", _seconds, "Seconds to wait for a model."),
    Variable("HEARSAY_LLM_MAX_CALLS", _count, "Uncached model calls in one run."),
    Variable("HEARSAY_EXTRACT_MODEL", str, "A model that finds the claims which the rules miss."),
    Variable("HEARSAY_JUDGE_MODELS", _names, "The models that vote on documentation claims, separated by commas."),
    Variable("HEARSAY_ADJUDICATOR_MODEL", str, "The model that decides when the judges disagree."),
    Variable("HEARSAY_FIX_MODEL", str, "The model that rewrites a text in `hearsay fix`."),
    Variable("TAVILY_API_KEY", _key, "Adds Tavily's search of the official documentation."),
    Variable("HEARSAY_TAVILY_URL", _url, "The Tavily API."),
    Variable("HEARSAY_TAVILY_MAX_CALLS", _count, "Uncached Tavily calls in one run."),
    Variable("HEARSAY_VENDORS_FILE", str, "A TOML file of more vendors and their documentation sites."),
    Variable("HEARSAY_READER_URL", _url, "The reader proxy that quotations are checked through."),
    Variable("HEARSAY_WAYBACK_URL", _url, "The Wayback Machine."),
    Variable("HEARSAY_ARXIV_URL", _url, "arXiv's pages."),
    Variable("HEARSAY_ARXIV_API_URL", _url, "arXiv's export API."),
    Variable("HEARSAY_DOI_URL", _url, "The resolver of DOIs."),
    Variable("QLOO_API_KEY", _key, "Adds Qloo's audience data."),
    Variable("HEARSAY_QLOO_URL", _url, "The Qloo API."),
    Variable("HEARSAY_QLOO_MAX_CALLS", _count, "Uncached Qloo calls in one run."),
    Variable("HEARSAY_AUDIENCE_DATA", str, "Your own audience table, as `--audience-data`."),
    Variable("HEARSAY_AUDIENCE_COLUMNS", str, "Its column names, as `person=user,item=title`."),
    Variable("HEARSAY_TASTE_FILE", str, "A TOML file that overrides the controls and margins of taste checks."),
    Variable("HEARSAY_ALLOW_HOSTS", _names, "Private hosts whose pages may be read, separated by commas."),
    Variable("HEARSAY_WEB_MAX_CHARS", _count, "Web: the longest text."),
    Variable("HEARSAY_WEB_RATE_LIMIT", _count, "Web: checks for each client in one window."),
    Variable("HEARSAY_WEB_RATE_WINDOW", _seconds, "Web: that window, in seconds."),
    Variable("HEARSAY_WEB_DAILY_LIMIT", _count, "Web: checks for each client in one day (UTC)."),
    Variable("HEARSAY_WEB_TAVILY_DAILY_CAP", _count, "Web: Tavily calls in one day, for all clients together."),
    Variable("HEARSAY_WEB_MAX_CONCURRENT", _count, "Web: checks that one instance runs at once."),
    Variable("HEARSAY_WEB_DEADLINE", _seconds, "Web: seconds for one check."),
    Variable("HEARSAY_WEB_MAX_DOWNLOADS", _count, "Web: releases that one check may download."),
    Variable("HEARSAY_WEB_MAX_DOWNLOAD_MB", _count, "Web: the size of each."),
    Variable("HEARSAY_WEB_TRUST_FORWARDED", _count, "Web: the number of trusted proxies in front of it."),
    Variable("HEARSAY_WEB_REPO_URL", _url, "Web: the link to the source code in the footer."),
    Variable("HEARSAY_REDIS_URL", _redis_url, "Web: a Redis for counters and cache, so that instances act as one."),
]
# Each key, and the variable that says where it is sent.
KEY_ENDPOINTS = {
    "GITHUB_TOKEN": "HEARSAY_GITHUB_URL",
    "HEARSAY_LLM_API_KEY": "HEARSAY_LLM_BASE_URL",
    "TAVILY_API_KEY": "HEARSAY_TAVILY_URL",
    "QLOO_API_KEY": "HEARSAY_QLOO_URL",
}
PRESETS = ("claude", "codex", "gemini")
DEFAULT_LLM_URL = "https://api.tokenfactory.nebius.com/v1"


class Settings(Struct, frozen=True, kw_only=True):
    cache_dir: str | None = None
    cache_max_mb: int = 512
    timeout: float = 90
    history_seconds: int = 5
    pypi_url: str | None = None
    npm_url: str | None = None
    registry_urls: dict[str, str] = field(default_factory=dict)  # for the other ecosystems
    partial_mirrors: tuple[str, ...] = ()
    osv_exports_url: str = "https://storage.googleapis.com/osv-vulnerabilities"
    endoflife_url: str = "https://endoflife.date"
    osv_url: str = "https://api.osv.dev"
    depsdev_url: str = "https://api.deps.dev"
    github_url: str = "https://api.github.com"
    github_token: str | None = None
    llm_base_url: str = DEFAULT_LLM_URL
    llm_api_key: str | None = None
    llm_timeout: float = 300
    llm_max_calls: int = 100
    extract_model: str | None = None
    judge_models: tuple[str, ...] = ()
    adjudicator_model: str | None = None
    fix_model: str | None = None
    tavily_api_key: str | None = None
    tavily_url: str = "https://api.tavily.com"
    tavily_max_calls: int = 20
    vendors_file: str | None = None
    reader_url: str = "https://r.jina.ai"
    wayback_url: str = "https://web.archive.org"
    arxiv_url: str = "https://arxiv.org"
    arxiv_api_url: str = "https://export.arxiv.org"
    doi_url: str = "https://doi.org"
    qloo_api_key: str | None = None
    qloo_url: str = "https://api.qloo.com"
    qloo_max_calls: int = 100
    audience_data: str | None = None
    audience_columns: str | None = None
    taste_file: str | None = None
    allow_hosts: tuple[str, ...] = ()
    web_max_chars: int = 8000
    web_rate_limit: int = 6
    web_rate_window: float = 600
    web_daily_limit: int = 50
    web_tavily_daily_cap: int = 40
    web_max_concurrent: int = 2
    web_deadline: float = 45
    web_max_downloads: int = 16
    web_max_download_mb: int = 25
    web_trust_forwarded: int = 0
    web_repo_url: str | None = None
    redis_url: str | None = None

    # These come from arguments, not from variables.
    as_of: date | None = None
    offline: bool = False
    refresh: bool = False
    third_parties: bool = True  # whether a cited URL may be sent to those who keep copies
    min_paths: int = 2
    checks_code: bool = True
    explains: bool = False
    behaviour: str = "answers"  # where statements of behaviour go to the docs: in "answers", "always" or "never"
    ignore: tuple[str, ...] = ()
    is_public: bool = False  # the web server's limits on downloads apply
    clock: date | None = None  # the day of a replayed run

    def __repr__(self) -> str:
        return "Settings(…)"  # it holds keys

    @property
    def today(self) -> date:
        return self.as_of or self.clock or date.today()

    @property
    def max_download_mb(self) -> int:
        return self.web_max_download_mb if self.is_public else 100

    @property
    def has_audience_source(self) -> bool:
        return bool(self.audience_data or self.qloo_api_key)


def preset_in(model: str) -> str | None:
    """The agent's command line that a name such as "claude" or "claude:haiku" stands for."""
    found = re.fullmatch(rf"({'|'.join(PRESETS)})(?::\w[\w.\[\]-]*)?", model)
    return found[1] if found else None


def is_set(value: str | None) -> bool:
    return bool(value and value.strip() and not PLACEHOLDER.fullmatch(value.strip()))


def parse_settings(values: Mapping[str, str]) -> Settings:
    parsed = {}
    for variable in VARIABLES:
        if is_set(values.get(variable.name)):
            try:
                parsed[variable.field] = variable.parse(values[variable.name].strip())
            except ValueError:
                # The value is left out of the message, since a URL may hold a password.
                raise SettingsError(f"{variable.name} must be {EXPECTED[variable.parse]}") from None
    registries = {
        name.removesuffix("_url"): parsed.pop(name) for name in parsed.keys() - set(Settings.__struct_fields__)
    }
    return Settings(**parsed, registry_urls=registries)
