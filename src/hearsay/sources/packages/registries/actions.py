"""The repositories of GitHub Actions."""

import base64
from urllib.parse import quote

import msgspec

from hearsay.model.packages import Package
from hearsay.net.request import Response
from hearsay.sources import github
from hearsay.store.lookup import HOURS, Lookup


def address(lookup: Lookup, name: str) -> str:
    return f"{lookup.settings.github_url}/repos/{name}"


async def package(lookup: Lookup, name: str) -> Package | None:
    def parse(response: Response) -> Package | None:
        if response.status == 404:
            return None
        repository = msgspec.json.decode(response.body)
        return Package(
            name=repository["full_name"], url=repository.get("html_url") or response.url, releases=(), complete=False
        )

    request = github.request(lookup, f"repos/{name}")
    return await lookup.answer(
        github.service(lookup), f"repository {name.lower()}", Package | None, request, parse, HOURS
    )


async def commit_of(lookup: Lookup, name: str, ref: str) -> str | None:
    """The commit that a tag, branch or hash names."""

    def parse(response: Response) -> str | None:
        return str(msgspec.json.decode(response.body)["sha"]) if response.status == 200 else None

    request = github.request(lookup, f"repos/{name}/commits/{quote(ref, safe='')}?per_page=1", accept=(200, 404, 422))
    return await lookup.answer(
        github.service(lookup), f"commit {name.lower()} {ref}", str | None, request, parse, HOURS
    )


async def target_of(lookup: Lookup, name: str, route: str) -> str | None:
    """The hash that a tag object or a ref points to. The commits route knows no tag object by its own hash."""

    def parse(response: Response) -> str | None:
        return str(msgspec.json.decode(response.body)["object"]["sha"]) if response.status == 200 else None

    request = github.request(lookup, f"repos/{name}/git/{quote(route)}", accept=(200, 404, 422))
    return await lookup.answer(github.service(lookup), f"git {name.lower()} {route}", str | None, request, parse, HOURS)


async def inputs_of(lookup: Lookup, name: str, folder: str, ref: str) -> tuple[str, list[str]] | None:
    """The address of an Action's own description, and the inputs that it declares. None if it has none."""

    def parse(response: Response) -> tuple[str, list[str]] | None:
        import yaml

        if response.status != 200:
            return None
        file = msgspec.json.decode(response.body)
        try:
            inputs = yaml.load(base64.b64decode(file["content"]), yaml.BaseLoader).get("inputs")
        except (yaml.YAMLError, AttributeError):
            return None
        return (file.get("html_url") or response.url, list(inputs)) if isinstance(inputs, dict) else None

    for ending in ("yml", "yaml"):
        route = f"repos/{name}/contents{folder}/action.{ending}?ref={quote(ref, safe='')}"
        request = github.request(lookup, route, accept=(200, 404, 422))
        kind = tuple[str, list[str]] | None
        if found := await lookup.answer(github.service(lookup), f"inputs {route}", kind, request, parse, HOURS):
            return found
    return None
