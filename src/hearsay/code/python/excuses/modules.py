"""Why a module that a release has no file for may still be imported."""

from hearsay.code.python.excuses import release_wide, stubs
from hearsay.code.python.resolve.absences import MissingModule
from hearsay.code.python.surface import typeshed

WITHOUT_STUBS = ("test", "idlelib", "encodings", "lib2to3")


def older_than_the_stubs(absence: MissingModule) -> bool:
    """The stubs still say when each module came, but have forgotten those that went long ago."""
    if absence.is_of_another_python:
        lifetime = typeshed.lifetime(absence.module)
        return absence.setting.is_older and bool(lifetime and lifetime[1])
    return absence.setting.is_older and bool(absence.parent and absence.parent.is_standard)


def unbuilt_release(absence: MissingModule) -> bool:
    return bool(absence.parent and not absence.parent.release.layout.is_built)


def package_makes_modules(absence: MissingModule) -> bool:
    """A package above it changes its search path or sys.modules, or the release runs a .pth file at start-up."""
    if absence.is_of_another_python or not absence.parent:
        return False
    parts = absence.parent.module.split(".")
    above = [absence.setting.names.module(".".join(parts[:length])) for length in range(1, len(parts) + 1)]
    return absence.parent.release.layout.has_hooks or any(not place or place.file.makes_modules for place in above)


def undocumented_module(absence: MissingModule) -> bool:
    parent = absence.parent
    if absence.is_of_another_python or not parent or not parent.is_standard:
        return False
    if absence.module.partition(".")[0] in WITHOUT_STUBS or absence.name.startswith("_"):
        return True
    return absence.name in parent.file.members or stubs.is_undocumented(parent, absence.name)


def module_made_elsewhere(absence: MissingModule) -> bool:
    if not absence.parent or absence.parent.is_standard:
        return False
    release = absence.parent.release
    return any(
        release_wide.makes_module(other, absence.module) for other in (release, *absence.setting.neighbours(release))
    )


def standard_module_shim(absence: MissingModule) -> bool:
    """A .pth file can serve a private copy under the old name, as setuptools does with distutils."""
    if not absence.is_of_another_python:
        return False
    providers, copy = absence.setting.providers, f"._{absence.module.partition('.')[0]}"
    hooked = [release for release in providers.listed(providers.pinned) if release.layout.has_hooks]
    return any(module.endswith(copy) for release in hooked for module in release.layout.modules)
