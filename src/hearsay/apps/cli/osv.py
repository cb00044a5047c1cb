"""hearsay osv."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import click

from hearsay.apps.cli.common import env_file
from hearsay.context import Context
from hearsay.model.ecosystems import DEFAULT_ECOSYSTEMS, ecosystem_named
from hearsay.model.errors import InputError, SettingsError
from hearsay.model.text import counted, listed
from hearsay.net.concurrency import wait_for
from hearsay.sources.vulnerabilities.osv_copy import Copy
from hearsay.sources.vulnerabilities.osv_exports import download, records_in


@click.group()
def osv() -> None:
    """Keep a copy of the advisories, for --offline and for when OSV cannot be reached."""


@osv.command()
@click.argument("ecosystems", nargs=-1)
@env_file
def sync(ecosystems: tuple[str, ...], env_files: tuple[Path, ...]) -> None:
    """Download and index OSV's exports. By default, those of PyPI and npm."""
    with Context.create(env_files=env_files) as context, tempfile.TemporaryDirectory() as folder:
        copy = _copy(context)
        for ecosystem in list(map(ecosystem_named, ecosystems or DEFAULT_ECOSYSTEMS)):
            if not ecosystem.osv:
                raise InputError(f"Hearsay reads no advisories for {ecosystem.name}")
            export = Path(folder, f"{ecosystem.name}.zip")
            wait_for(download(context.lookup(), ecosystem, export, partial(_show_progress, ecosystem.osv)))
            _add(copy, export, ecosystem.name)


@osv.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@env_file
def import_(path: Path, env_files: tuple[Path, ...]) -> None:
    """Index a zip or a folder of OSV records, in JSON or YAML."""
    _add(_copy(Context.create(env_files=env_files)), path, None)


def _copy(context: Context) -> Copy:
    if copy := Copy.of(context.settings):
        return copy
    raise SettingsError("the copy is kept in the cache folder, and HEARSAY_CACHE_DIR is off")


def _add(copy: Copy, path: Path, synced: str | None) -> None:
    skipped: list[str] = []
    count = copy.add(records_in(path, skipped), synced)
    if skipped:
        print(
            f"Passed over {counted(len(skipped), 'file')} that could not be read as a record: {listed(skipped[:3])}",
            file=sys.stderr,
        )
    if not count:
        raise InputError(f"{path.name} holds no OSV record")
    print(f"Indexed {counted(count, 'record')}. The copy: {copy.description()}.")


def _show_progress(name: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(
            f"\r{name}: {done / 1e6:.0f} of {f'{total / 1e6:.0f}' if total else '?'} MB",
            end="\n" * (done == total),
            file=sys.stderr,
        )
