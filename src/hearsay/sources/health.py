"""Whether each source answers. No call here costs money."""

import time

import msgspec

from hearsay.model.errors import SourceError
from hearsay.net.concurrency import together
from hearsay.net.request import Request, Response, Service, origin_of
from hearsay.sources import github
from hearsay.sources.packages.indexes import npm_indexes, python_indexes
from hearsay.store.lookup import Lookup


async def ask_each_source(lookup: Lookup) -> list[tuple[str, str, str]]:
    """Each source's name, address and outcome."""
    settings = lookup.settings
    probes = [
        ("PyPI", index.request(f"{index.url}{index.simple_path}/pip/", accept="*/*"))
        for index in python_indexes(settings)
    ]
    probes += [("npm", index.request(f"{index.url}/ms")) for index in npm_indexes(settings).values()]
    probes += [
        ("OSV", Request(f"{settings.osv_url}/v1/vulns/PYSEC-2018-28")),
        ("deps.dev", Request(f"{settings.depsdev_url}/v3/systems/npm/packages/ms")),
        ("GitHub", github.request(lookup, "rate_limit")),
    ]
    if settings.extract_model or settings.judge_models or settings.fix_model:
        key = {"Authorization": f"Bearer {settings.llm_api_key}"} if settings.llm_api_key else {}
        probes.append(("models", Request(f"{settings.llm_base_url}/models", credentials=key)))

    async def probe(name: str, request: Request) -> tuple[str, str, str]:
        def parse(response: Response) -> None:
            if response.status == 200 and name != "PyPI":
                msgspec.json.decode(response.body)

        started = time.monotonic()
        try:
            await lookup.fetch(Service(name), msgspec.structs.replace(request, attempts=1, patience=5), parse)
            outcome = f"answers, {(time.monotonic() - started) * 1000:.0f} ms"
        except SourceError as error:
            outcome = f"FAILS: {error}"
        return name, origin_of(request.url), outcome

    return await together(probe(*each) for each in probes)
