"""Reads the settings from the environment and from .env files."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from hearsay.model import NESTED
from hearsay.model.errors import InputError, SettingsError
from hearsay.model.settings import KEY_ENDPOINTS, VARIABLES, Settings, is_set, parse_settings, preset_in
from hearsay.model.text import decode_text

# A .env that was merely found may have come with the code under review. It cannot name local files or hosts.
NOT_FROM_FOUND_FILES = ("HEARSAY_ALLOW_HOSTS", "HEARSAY_VENDORS_FILE", "HEARSAY_AUDIENCE_DATA", "HEARSAY_TASTE_FILE")


def load_settings(
    env: Mapping[str, str] | None = None, env_files: Sequence[str | Path] = (), found_file: Path | None = None
) -> tuple[Settings, list[str]]:
    """The settings, and notices about them. The environment wins, then the last file given, then the found one."""
    trusted: dict[str, str] = {}
    for path in env_files:
        trusted |= _read(Path(path))
    trusted |= {k: v for k, v in (os.environ if env is None else env).items() if is_set(v)}
    found = _read(found_file) if found_file and found_file.is_file() else {}
    found = {k: v for k, v in found.items() if k not in trusted}
    notices = [f"{name} in .env is ignored; use --env-file." for name in NOT_FROM_FOUND_FILES if found.pop(name, None)]
    for name in [name for name in found if re.fullmatch(r"HEARSAY_\w+_MODELS?", name)]:
        if any(map(preset_in, found[name].replace(",", " ").split())):
            del found[name]
            notices.append(f"{name} in .env is ignored, since it would start a program; use --env-file.")
    notices += _misspelt({*trusted, *found})
    for key, endpoint in KEY_ENDPOINTS.items():
        if key in trusted and endpoint in found:
            del trusted[key]
            notices.append(f"{key} was not used, because .env sets {endpoint}. Pass --env-file .env to trust it.")
    return parse_settings(found | trusted), notices


def _misspelt(names: set[str]) -> list[str]:
    known = [each.name for each in VARIABLES]
    if not (unknown := sorted(name for name in names - {*known, NESTED} if name.startswith("HEARSAY_"))):
        return []
    from difflib import get_close_matches

    by_end = {name.removeprefix("HEARSAY_"): name for name in known}
    meant = {name: get_close_matches(name.removeprefix("HEARSAY_"), by_end, 1) for name in unknown}
    return [
        f"{name} is not a setting." + "".join(f" Did you mean {by_end[e]}?" for e in own) for name, own in meant.items()
    ]


def cache_folder(settings: Settings) -> Path | None:
    if settings.cache_dir:
        return None if settings.cache_dir.lower() == "off" else Path(settings.cache_dir).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("hearsay")


def _read(path: Path) -> dict[str, str]:
    from dotenv.parser import parse_stream

    try:
        text = decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise SettingsError(str(error)) from None
    # ${NAME} is not expanded: that would let a file copy a key from the environment into a URL.
    return {b.key: b.value for b in parse_stream(io.StringIO(text)) if b.key and b.value and is_set(b.value)}
