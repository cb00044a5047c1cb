"""The GitHub API."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from hearsay.model.errors import InputError, SourceError
from hearsay.net.request import Request, Response, Service
from hearsay.store.lookup import Lookup

T = TypeVar("T")
PULL = re.compile(r"(?:https?://[\w.-]+/)?(\w[\w.-]*/(?!\.\.?[/#])[\w.-]+)(?:#|/pull/)(\d{1,10})(?:[/?#]\S*)?")


class PullRequest(NamedTuple):
    text: str
    closed: str | None
    head: str = ""  # its last commit


def service(lookup: Lookup) -> Service:
    return Service("github", lookup.settings.github_url)


def request(lookup: Lookup, path: str, **options: Any) -> Request:
    token = lookup.settings.github_token
    return Request(
        f"{lookup.settings.github_url}/{path}",
        headers={"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"},
        credentials={"Authorization": f"Bearer {token}"} if token else {},
        **options,
    )


async def call(lookup: Lookup, path: str, read: Callable[[Any], T], **options: Any) -> T:
    """Never cached."""
    asked = request(lookup, path, accept=(200, 201), **options)
    return await lookup.fetch(service(lookup), asked, lambda answer: read(msgspec.json.decode(answer.body)))


def text_of(pull: dict[str, Any]) -> str:
    return f"# {pull['title']}\n\n{pull.get('body') or ''}"


async def pull_request(lookup: Lookup, reference: str) -> PullRequest:
    found = PULL.fullmatch(reference.strip())
    if not found:
        raise InputError(f"{reference!r} is neither owner/repo#123 nor the URL of a pull request")

    def parse(response: Response) -> PullRequest:
        pull = msgspec.json.decode(response.body)
        closed = pull.get("closed_at") and pull["closed_at"][:10]
        return PullRequest(text_of(pull), closed, (pull.get("head") or {}).get("sha", ""))

    asked = request(lookup, f"repos/{found[1]}/pulls/{found[2]}", accept=(200,))
    try:
        return await lookup.answer(service(lookup), f"pull {found[1]} {found[2]}", PullRequest, asked, parse, lasts=0)
    except SourceError as error:
        hint = {
            404: " It may be private; set GITHUB_TOKEN.",
            401: " Check GITHUB_TOKEN.",
            403: " GITHUB_TOKEN raises the rate limit.",
        }
        raise InputError(f"cannot read {found[1]}#{found[2]}: {error}{hint.get(error.status or 0, '')}") from None
