"""Which package indexes this user installs from, by Hearsay's, uv's, pip's and npm's settings.

Only the user's own files count. A project's files may have come with the code under review.
"""

import base64
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from hearsay.model.errors import InputError
from hearsay.model.settings import Settings
from hearsay.model.text import decode_text
from hearsay.net.request import Request, Service, origin_of, without_credentials

PYPI_FILE = re.compile(r"https://[a-z.]+\.org/packages/[0-9a-f]{2}/[0-9a-f]{2}/")


class Index(NamedTuple):
    ecosystem: str
    configured: str = ""  # empty for the public registry
    credentials: Mapping[str, str] = {}
    simple_path: str = "/simple"

    def __repr__(self) -> str:
        return f"Index({self.configured!r})"  # it holds credentials

    @property
    def service(self) -> Service:
        return Service(self.ecosystem, self.configured)

    @property
    def url(self) -> str:
        if self.configured:
            return self.configured
        from packageurl.contrib import purl2url  # slow to import, so only a request asks for this

        return origin_of(purl2url.get_download_url(f"pkg:{self.ecosystem}/a@1") or purl2url.get_repo_url("pkg:pypi/a"))

    def request(self, url: str, *, accept: str = "application/json", megabytes: int = 200) -> Request:
        # PyPI keeps its files on a second host, which a company's network may route to its own mirror.
        is_own = urlsplit(url).hostname == urlsplit(self.url).hostname or (
            self.ecosystem == "pypi" and PYPI_FILE.match(url)
        )
        return Request(
            url,
            headers={"Accept": accept},
            credentials=self.credentials if origin_of(url) == origin_of(self.url) else {},
            max_bytes=megabytes * 1024 * 1024,
            patience=20,
            untrusted=not is_own,
        )


def python_indexes(settings: Settings) -> list[Index]:
    """The main index, then the extra ones."""
    if settings.pypi_url:
        return [_python_index(settings.pypi_url, "/simple")]
    given = [(url, is_main) for url, is_main in (*_uv_indexes(), *_pip_indexes()) if _is_web(url)]
    main = next((_python_index(url) for url, is_main in given if is_main), Index("pypi"))
    indexes = [main, *(_python_index(url) for url, is_main in given if not is_main)]
    return list({index.configured: index for index in indexes}.values())


def npm_indexes(settings: Settings) -> dict[str, Index]:
    """By scope; the empty scope is the main registry."""
    config = _npm_config()
    urls = {key.removesuffix("registry").rstrip(":"): url for key, url in config.items() if key.endswith("registry")}
    if settings.npm_url:
        urls[""] = settings.npm_url
    scoped = {scope: url for scope, url in urls.items() if scope[:1] in ("", "@") and _is_web(url)}
    return {"": Index("npm")} | {
        scope: Index("npm", without_credentials(url).rstrip("/"), _npm_login(url, config) or login_for(url))
        for scope, url in scoped.items()
    }


def is_mirror(settings: Settings, ecosystem: str) -> bool:
    """For the other ecosystems, deps.dev's versions are always taken in."""
    if ecosystem not in ("pypi", "npm"):
        return False
    main = python_indexes(settings)[0] if ecosystem == "pypi" else npm_indexes(settings)[""]
    return bool(main.configured) and main.url != Index(ecosystem).url


def hosts_of_indexes(settings: Settings) -> set[str | None]:
    indexes = [*python_indexes(settings), *npm_indexes(settings).values()]
    return {urlsplit(index.configured).hostname for index in indexes}


def python_index_of(indexes: list[Index], url: str) -> Index:
    """The index that a file is from, so that it gets that index's credentials."""
    return next((index for index in indexes if origin_of(url) == origin_of(index.url)), indexes[0])


def _is_web(url: str) -> bool:
    try:
        return urlsplit(url).scheme in ("http", "https") and bool(urlsplit(url).hostname)
    except ValueError:
        return False


def _python_index(url: str, suffix: str = "") -> Index:
    """An installer's address is taken as it is. Hearsay's own setting names the registry, so it gets a `suffix`."""
    address = without_credentials(url).rstrip("/")
    simple = re.search(r"/\+?simple$", address)
    return Index(
        "pypi", address[: simple.start()] if simple else address, login_for(url), simple[0] if simple else suffix
    )


def _uv_indexes() -> Iterator[tuple[str, bool]]:
    for variable, is_main in (("UV_DEFAULT_INDEX", 1), ("UV_INDEX_URL", 1), ("UV_INDEX", 0), ("UV_EXTRA_INDEX_URL", 0)):
        for given in os.environ.get(variable, "").split():
            name, url = given.split("=", 1) if re.match(r"[\w-]+=", given) else ("", given)
            yield _with_uv_login(url, name), bool(is_main)
    if text := _read(os.environ.get("UV_CONFIG_FILE") or _config_home() / "uv" / "uv.toml"):
        import tomllib

        try:
            config = tomllib.loads(text)
            indexes = [index for index in config.get("index", []) if not index.get("explicit")]
            yield from [(_with_uv_login(i["url"], i.get("name", "")), bool(i.get("default"))) for i in indexes]
            for table in (config, config.get("pip", {})):
                yield str(table.get("index-url", "")), True
                yield from [(str(url), False) for url in table.get("extra-index-url", [])]
        except (ValueError, LookupError, TypeError, AttributeError):
            return  # uv itself refuses such a file


def _with_uv_login(url: str, name: str) -> str:
    from urllib.parse import quote

    prefix = f"UV_INDEX_{re.sub(r'[^A-Z0-9]', '_', name.upper())}"
    user, password = (quote(os.environ.get(f"{prefix}_{part}", ""), safe="") for part in ("USERNAME", "PASSWORD"))
    return url.replace("://", f"://{user}:{password}@", 1) if user or password else url


def _pip_indexes() -> Iterator[tuple[str, bool]]:
    own = "pip.ini" if os.name == "nt" else "pip.conf"
    home = Path("~").expanduser()
    files = [Path("/etc/xdg/pip", own), Path("/etc", own), home / ".pip" / own, _config_home() / "pip" / own]
    files += [home / "Library/Application Support/pip" / own, Path(sys.prefix, own)]
    chosen = os.environ.get("PIP_CONFIG_FILE")
    config: dict[str, str] = {}
    for file in [] if chosen == os.devnull else [*files, *([Path(chosen)] if chosen else [])]:
        if "index" in (text := _read(file)):
            config |= _ini(text)
    for key, is_main in (("index-url", True), ("extra-index-url", False)):
        urls = os.environ.get(f"PIP_{key.upper().replace('-', '_')}") or config.get(key, "")
        yield from ((url, is_main) for url in urls.split())


def _ini(text: str) -> dict[str, str]:
    import configparser

    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return {}
    return {k.replace("_", "-"): v for part in ("global", "install") if part in parser for k, v in parser.items(part)}


def _npm_config() -> dict[str, str]:
    own = {key[11:].lower(): v for key, v in os.environ.items() if key.lower().startswith("npm_config_") and v}
    config = {}
    for line in _read(own.get("userconfig") or Path("~/.npmrc").expanduser()).splitlines():
        key, _, value = line.strip().partition("=")
        if key[:1] not in ";#":
            config[key.strip()] = re.sub(r"\$\{(\w+)\??\}", lambda v: os.environ.get(v[1], ""), value.strip(" \"'"))
    return config | own


def _npm_login(url: str, config: Mapping[str, str]) -> dict[str, str]:
    path = "//" + without_credentials(url).partition("//")[2].rstrip("/")
    while len(path) > 2:
        entry = {key.rpartition(":")[2]: v for key, v in config.items() if key.rpartition(":")[0].rstrip("/") == path}
        if entry.get("_authToken"):
            return {"Authorization": f"Bearer {entry['_authToken']}"}
        if entry.get("_auth"):
            return {"Authorization": f"Basic {entry['_auth']}"}
        if entry.get("username") and re.fullmatch(r"(?:[\w+/]{4})*(?:[\w+/]{2}[\w+/=]=)?", entry.get("_password", "!")):
            return _basic(entry["username"], base64.b64decode(entry["_password"]).decode(errors="replace"))
        path = path.rpartition("/")[0]
    return {}


def login_for(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    if parts.username or parts.password:
        return _basic(unquote(parts.username or ""), unquote(parts.password or ""))
    file = Path(os.environ.get("NETRC") or "~/.netrc").expanduser()
    if not _read(file):
        return {}
    import netrc

    try:
        entry = netrc.netrc(file).hosts.get(parts.hostname or "")
    except (netrc.NetrcParseError, OSError, ValueError):
        return {}
    return _basic(entry[0], entry[2] or "") if entry else {}


def _basic(user: str, password: str) -> dict[str, str]:
    return {"Authorization": f"Basic {base64.b64encode(f'{user}:{password}'.encode()).decode()}"}


def _config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or "~/.config").expanduser()


def _read(path: Path | str) -> str:
    try:
        return decode_text(Path(path).read_bytes(), str(path))
    except (OSError, InputError):
        return ""
