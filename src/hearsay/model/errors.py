"""Everything that Hearsay raises on purpose."""

from typing import Literal

Cause = Literal[
    "no_source", "ambiguous", "disagreement", "inconclusive", "private", "not_configured", "budget", "lookup_failed"
]


class HearsayError(Exception):
    """The base of all errors. Its message is fit to show to a user."""


class InputError(HearsayError):
    """The text, file or argument cannot be used."""


class SettingsError(HearsayError):
    """A setting has a value that cannot be used."""


class MissingExtraError(SettingsError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f'{purpose} needs the "{extra}" extra. In a checkout of Hearsay, run: pip install ".[{extra}]"'
        )


class SourceError(HearsayError):
    """A source gave no usable answer. The claims that needed it become unverifiable."""

    def __init__(self, message: str, cause: Cause = "lookup_failed", status: int | None = None) -> None:
        super().__init__(message)
        self.cause: Cause = cause
        self.status = status

    @property
    def is_outage(self) -> bool:
        """Whether it says nothing of what the source holds, as against that the source has nothing usable."""
        return self.cause == "lookup_failed"


class TooLargeError(SourceError):
    """An answer or an archive is past a limit."""
