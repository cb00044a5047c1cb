"""A pull request's comments and changes on GitHub. They are never cached."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from hearsay.model.errors import SourceError
from hearsay.sources import github
from hearsay.store.lookup import Lookup

T = TypeVar("T")

PAGE = 100
MAX_PAGES = 30
WORKFLOW_LOGIN = "github-actions[bot]"


class Comment(NamedTuple):
    id: int
    login: str
    is_bot: bool
    body: str
    url: str


def comment_from(given: dict[str, Any]) -> Comment:
    user = given.get("user") or {}
    return Comment(
        int(given["id"]),
        user.get("login", ""),
        user.get("type") == "Bot",
        given.get("body") or "",
        given.get("html_url", ""),
    )


class ReviewComment(NamedTuple):
    comment: Comment
    thread: int  # the id of its thread's first comment
    path: str
    hunk: str  # it ends with the last line that is commented on
    length: int  # the number of those lines
    is_of_new_side: bool

    @property
    def body(self) -> str:
        return self.comment.body


def _review_comment_from(given: dict[str, Any]) -> ReviewComment:
    last = given.get("original_line") or 0
    return ReviewComment(
        comment_from(given),
        int(given.get("in_reply_to_id") or given["id"]),
        given.get("path") or "",
        (given.get("diff_hunk") or "").rstrip("\n"),
        last - (given.get("original_start_line") or last) + 1,
        given.get("side") != "LEFT" and given.get("subject_type") != "file",
    )


class Thread(NamedTuple):
    lookup: Lookup
    repository: str
    number: int

    async def comments(self) -> list[Comment]:
        return await self._pages(f"issues/{self.number}/comments", comment_from)

    async def review_comments(self) -> list[ReviewComment]:
        return await self._pages(f"pulls/{self.number}/comments", _review_comment_from)

    async def reply(self, thread: int, body: str) -> Comment:
        path = f"repos/{self.repository}/pulls/{self.number}/comments/{thread}/replies"
        return await github.call(self.lookup, path, comment_from, json={"body": body}, method="POST", attempts=1)

    async def diff(self) -> tuple[str, list[str]]:
        """The diff, and the changed files that GitHub leaves out of it for their size."""

        def patch(file: dict[str, Any]) -> tuple[str, str]:
            name = re.sub(r"[\t\r\n]", " ", file["filename"])
            if file.get("patch"):
                return f"--- a/{name}\n+++ b/{name}\n{file['patch']}\n", ""
            return "", name if file.get("additions") else ""

        files = await self._pages(f"pulls/{self.number}/files", patch)
        past_the_end = ["the files past the first 3,000"] if len(files) >= PAGE * MAX_PAGES else []
        return "".join(text for text, _ in files), [name for _, name in files if name] + past_the_end

    async def head(self) -> str:
        path = f"repos/{self.repository}/pulls/{self.number}"
        return await github.call(self.lookup, path, lambda pull: str(pull["head"]["sha"]))

    async def own_login(self) -> str:
        """Only a person's token can read /user. An app's learns its name from GraphQL."""
        for path, read, options in (
            ("user", lambda user: user["login"], {}),
            (
                "graphql",
                lambda answer: answer["data"]["viewer"]["login"],
                {"method": "POST", "json": {"query": "{viewer{login}}"}},
            ),
        ):
            try:
                return str(await github.call(self.lookup, path, read, attempts=1, **options))
            except SourceError:
                continue
        return WORKFLOW_LOGIN

    async def post(self, body: str, replacing: Comment | None) -> Comment:
        path = f"issues/comments/{replacing.id}" if replacing else f"issues/{self.number}/comments"
        # A second POST after an answer that got lost would leave two comments.
        options = {"method": "PATCH"} if replacing else {"method": "POST", "attempts": 1}
        return await github.call(
            self.lookup, f"repos/{self.repository}/{path}", comment_from, json={"body": body}, **options
        )

    async def _pages(self, path: str, read: Callable[[Any], T]) -> list[T]:
        found: list[T] = []
        for number in range(1, MAX_PAGES + 1):
            page = await github.call(
                self.lookup,
                f"repos/{self.repository}/{path}?per_page={PAGE}&page={number}",
                lambda each: list(map(read, each)),
            )
            found += page
            if len(page) < PAGE:
                break
        return found
