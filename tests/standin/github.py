import base64
import hashlib
from pathlib import Path

import yaml

from standin.registries import tarred
from standin.server import Reply

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
OWN = {"login": "github-actions[bot]", "type": "Bot"}


def repository(outside, files):
    """As GitHub's API serves one commit."""
    blobs = {hashlib.sha1(content.encode()).hexdigest(): (path, content) for path, content in files.items()}
    tree = [{"path": path, "mode": "100644", "type": "blob", "sha": sha} for sha, (path, _) in blobs.items()]
    outside.routes["/github/repos/o/r/pulls/7"] = {"head": {"sha": "f00d"}}
    outside.routes["/github/repos/o/r/git/trees/f00d"] = {"tree": tree, "truncated": False}
    outside.routes["/github/repos/o/r/tarball/f00d"] = Reply(b"", 302, {"Location": "/codeload"})
    outside.routes["/codeload"] = tarred({f"o-r-f00d/{path}": content for path, content in files.items()})
    for sha, (_, content) in blobs.items():
        encoded = base64.encodebytes(content.encode()).decode()
        outside.routes[f"/github/repos/o/r/git/blobs/{sha}"] = {"content": encoded, "encoding": "base64"}
