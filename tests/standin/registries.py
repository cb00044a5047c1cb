import hashlib
import io
import tarfile
import textwrap
import zipfile

from standin.server import Reply, Server


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, textwrap.dedent(content) if isinstance(content, str) else content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            data = textwrap.dedent(content).encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def ranges(*events):
    return [{"type": "ECOSYSTEM", "events": [dict([event.split()]) for event in events]}]


class Outside(Server):
    """PyPI, npm, OSV and deps.dev, each under its own path."""

    def __init__(self):
        super().__init__()
        self.records = {}
        self.routes |= {
            "/osv/v1/vulns/*": self._record,
            "/osv/v1/query": self._query,
            "/osv/v1/querybatch": self._batch,
        }
        services = """pypi npm cargo go maven rubygems nuget osv osv_exports depsdev endoflife github tavily qloo reader
            wayback arxiv arxiv_api doi"""
        self.env = {f"HEARSAY_{name.upper()}_URL": f"{self.url}/{name}" for name in services.split()}

    def pypi(self, name, releases, **common):
        """Each release has its `info` fields, and may have `date`, `yanked` and `files`."""
        listed, info = {}, {}
        for version, own in releases.items():
            own = common | own
            metadata = "".join(f"Requires-Dist: {each}\n" for each in own.get("requires_dist") or ())
            metadata += f"Requires-Python: {own['requires_python']}\n" if own.get("requires_python") else ""
            head = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            folder = f"{name.replace('-', '_')}-{version}.dist-info"
            wheel = zipped(own.get("files", {}) | {f"{folder}/METADATA": head + metadata})
            filename = f"{name.replace('-', '_')}-{version}-py3-none-any.whl"
            self.routes[f"/pypi/files/{filename}"] = wheel
            file = {
                "filename": filename,
                "url": f"{self.url}/pypi/files/{filename}",
                "digests": {"sha256": hashlib.sha256(wheel).hexdigest()},
                "upload_time": f"{own.get('date', '2020-01-15')}T12:00:00",
                "yanked": own.get("yanked", False),
            }
            listed[version] = [file]
            fields = {"name": name, "version": version, "requires_dist": None} | own | {"files": None}
            info = info if "b" in version and info else fields
            self.routes[f"/pypi/pypi/{name}/{version}/json"] = {"info": fields, "urls": [file]}
        self.routes[f"/pypi/pypi/{name}/json"] = {"info": info, "releases": listed}
        links = "".join(
            f'<a href="{file["url"]}#sha256={file["digests"]["sha256"]}"{" data-yanked" * bool(file["yanked"])}>'
            f"{file['filename']}</a>"
            for (file,) in listed.values()
        )
        self.routes[f"/pypi/simple/{name}/"] = Reply(links, 200, {"Content-Type": "text/html"})

    def npm(self, name, releases, latest=None, **common):
        versions = {}
        for version, own in releases.items():
            own = common | own
            tarball = tarred({f"package/{path}": content for path, content in own.get("files", {}).items()})
            self.routes[f"/npm/files/{name}-{version}.tgz"] = tarball
            dist = {
                "tarball": f"{self.url}/npm/files/{name}-{version}.tgz",
                "shasum": hashlib.sha1(tarball).hexdigest(),
            }
            versions[version] = {"name": name, "version": version, "dist": dist} | own | {"files": None}
            self.routes[f"/npm/{name}/{version}"] = versions[version]
        times = {version: f"{own.get('date', '2020-01-15')}T12:00:00Z" for version, own in versions.items()}
        tags = {"latest": latest or list(versions)[-1]}
        self.routes[f"/npm/{name}"] = {"name": name, "versions": versions, "time": times, "dist-tags": tags} | common

    def advisory(self, identifier, package, *events, ecosystem="PyPI", entry=None, **fields):
        affected = [{"package": {"name": package, "ecosystem": ecosystem}, "ranges": ranges(*events)} | (entry or {})]
        self.records[identifier] = {"id": identifier, "affected": affected if package else []} | fields

    def _record(self, asked):
        identifier = asked.path.rpartition("/")[2]
        aliases = [key for key, record in self.records.items() if identifier in record.get("aliases", [])]
        if identifier in self.records:
            return {"aliases": aliases} | self.records[identifier]
        hint = f", but the following aliases were: {' '.join(aliases)}" if aliases else ""
        return Reply({"code": 5, "message": f"Vulnerability not found{hint}"}, 404)

    def _about(self, query):
        return [r for r in self.records.values() if any(e["package"] == query["package"] for e in r["affected"])]

    def _query(self, asked):
        start, found = int(asked.json.get("page_token", 0)), self._about(asked.json)
        more = {"next_page_token": str(start + 2)} if found[start + 2 :] else {}
        return ({"vulns": found[start : start + 2]} if found else {}) | more

    def _batch(self, asked):
        return {
            "results": [{"vulns": [{"id": r["id"]} for r in self._about(query)]} for query in asked.json["queries"]]
        }


def stocked():
    outside = Outside()
    old = {f"1.{minor}.0": {} for minor in range(15)}
    outside.pypi(
        "tidewrack",
        old
        | {
            "1.14.1": {},
            "2.0.0": {
                "date": "2023-05-22",
                "requires_python": ">=3.8",
                "classifiers": ["Programming Language :: Python :: 3.9"],
            },
            "2.0.1": {"date": "2023-06-10", "yanked": True},
            "2.0.2": {"date": "2023-07-01"},
            "2.1.0": {"date": "2024-03-01", "requires_python": ">=3.10"},
            "3.0.0b1": {"date": "2024-04-01"},
        },
        license="BSD-3-Clause",
        requires_dist=["kelp<2,>=1.2", 'foam; extra == "fast"'],
        provides_extra=["fast"],
    )
    outside.npm(
        "driftlace",
        old
        | {
            "2.0.0-beta.2": {},
            "2.0.0": {"engines": {"node": ">= 18"}, "dependencies": {"knots": "^1.4.0"}},
            "3.0.0": {},
        },
        latest="2.0.0",
        license="(MIT OR Apache-2.0)",
    )
    outside.npm("flotsam", {"1.0.0": {"deprecated": "Use driftlace.", "license": {"type": "ISC"}}})
    outside.pypi("buoy", old, license="MIT")
    outside.npm("buoy", {"0.1.0": {}}, license="GPL-3.0-only")
    bug = ("introduced 1.2.0", "fixed 1.14.1", "introduced 2.0.0", "fixed 2.0.2")
    specific = {"severity": "HIGH", "nvd_published_at": "2023-07-02T00:00:00Z"}
    outside.advisory("GHSA-aaaa-2222-3333", "tidewrack", *bug, aliases=["CVE-2023-1001"], database_specific=specific)
    outside.advisory(
        "GHSA-bbbb-2222-3333", "driftlace", "fixed 1.5.0", "introduced 0", ecosystem="npm", aliases=["CVE-2023-2002"]
    )
    return outside
