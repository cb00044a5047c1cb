import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from standin.docs import sphinx

from hearsay.library.examples import AUDIENCE, EXAMPLES

COMMAND = [sys.executable, "-m", "hearsay", "mcp"]


@pytest.fixture(params=["stdio", "http"])
def server(request, outside):
    Path(".env").write_text("HEARSAY_TIMEOUT=nonsense")  # never read
    Path("requirements.txt").write_text("tidewrack==2.0.0")
    env = os.environ | sphinx(outside) | {"HEARSAY_AUDIENCE_DATA": str(AUDIENCE)}
    if request.param == "stdio":
        yield StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=env)
        return
    with subprocess.Popen([*COMMAND, "--http", "--port", "0"], env=env, stderr=subprocess.PIPE, text=True) as process:
        yield process.stderr.readline().split()[-1]
        process.terminate()


def test_the_official_client_drives_every_tool(outside, server):
    async def drive():
        async with Client(server) as client:
            assert "Do not state what is contradicted" in client.instructions
            tools = (await client.list_tools()).tools
            assert sum(len(tool.model_dump_json(exclude_none=True)) for tool in tools) < 16_000
            assert len(tools) == 12 and all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

            result = await client.call_tool("hearsay_claim", {"sentence": "tidewrack 2.0.0 fixes CVE-2023-1001."})
            assert result.structured_content["claims"][0]["correction"].endswith("The fix is in 2.0.2.")
            assert "CONTRADICTED: tidewrack 2.0.0 fixes" in result.content[0].text

            result = await client.call_tool("hearsay_check", {"text": "`tidewrack.drain` waits for the tide."})
            assert "Passage from" in result.content[0].text

            claims = [{"type": "yanked", "package": "tidewrack", "version": "2.0.1"}, {"type": "nonsense"}]
            report = (await client.call_tool("hearsay_verify", {"claims": claims})).structured_content
            assert (report["totals"]["supported"], len(report["dropped"])) == (1, 1)

            result = await client.call_tool(
                "check_claim", {"claim": "Retries.", "source": f"{outside.url}/docs/api.html"}
            )
            assert result.structured_content["finding"] == "no_quote"

            result = await client.call_tool("hearsay_taste", EXAMPLES["taste"].given)
            assert result.structured_content["totals"]["supported"] == 2

            result = await client.call_tool("hearsay_upgrade", {"packages": ["tidewrack==2.1.0"]})
            assert result.structured_content["upgrades"][0]["old"] == "2.0.0"

            code = "import oar\noar.row(speed=2)\n"
            files = {"oar.py": 'def row(pace: int = 1):\n    "Rows on."\n'}
            outside.pypi("oar", {"1.0.0": {"files": files}, "2.0.0": {"files": {"oar.py": "def row(speed): ..."}}})
            result = await client.call_tool("hearsay_code", {"code": code, "pins": "oar==1.0.0"})
            assert "`speed` is in oar from 2.0.0" in result.content[0].text

            found = await client.call_tool("hearsay_lookup", {"symbol": "oar.row", "version": "1.0.0"})
            assert "signature: def row(pace: int=1)\ndocumentation: Rows on." in found.content[0].text

            diff = "--- a/a.md\n+++ b/a.md\n@@ -0,0 +1 @@\n+tidewrack 2.0.0 fixes CVE-2023-1001.\n"
            assert "(a.md:1)" in (await client.call_tool("hearsay_diff", {"diff": diff})).content[0].text

            result = await client.call_tool("hearsay_check", {"txt": "a"})
            assert result.is_error and "txt" in result.content[0].text

    asyncio.run(drive())


def test_the_server_knows_the_working_directorys_project_and_sees_it_change(outside, write):
    async def verdicts():
        server = StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ))
        async with Client(server) as client:
            for version in ("2.0.0", "2.1.0"):
                write({"requirements.txt": f"tidewrack=={version}"})
                result = await client.call_tool("hearsay_claim", {"sentence": "tidewrack supports Python 3.9."})
                yield result.structured_content["claims"][0]["verdict"]

    async def collect():
        return [each async for each in verdicts()]

    write({"requirements.txt": ""})
    assert asyncio.run(collect()) == ["supported", "contradicted"]
