import json
import zlib

REFERENCE = """<html><body><section id="module-tidewrack"><h1>tidewrack — Tides</h1><p>Added in version 1.0.</p>
<dl class="py function"><dt id="tidewrack.drain">tidewrack.drain(basin, force=False)
<a class="headerlink" href="#x">¶</a></dt>
<dd><p>Empties the basin. It doesn’t wait for the tide — use a timer for that.</p><p>Added in version 1.4.</p>
<p>Changed in version 1.9: Added the <em>force</em> parameter.</p></dd></dl>
<dl class="py function"><dt id="tidewrack.drain_all">tidewrack.drain_all()</dt>
<dd><p>Unlike tidewrack.drain, this one waits for the tide to turn.</p>
<p>Deprecated since version 1.8, removed in version 2.0.</p></dd></dl></section></body></html>"""
GUIDE = "<html><body><h1>Retries</h1><p>By default, a failed sounding is never retried.</p></body></html>"


def sphinx(outside):
    """Gives tidewrack a documentation site. Returns the settings that admit it."""
    entries = "".join(f"tidewrack{name} py:function 1 api.html#$ -\n" for name in ("", ".drain", ".drain_all"))
    index = {
        "docnames": ["api", "guide"],
        "titles": ["API", "Guide"],
        "terms": {"sound": 1, "basin": [0]},
        "titleterms": {},
    }
    outside.routes |= {
        "/docs/": "<html><body>Welcome</body></html>",
        "/docs/objects.inv": b"# Sphinx inventory version 2\n#\n#\n#\n" + zlib.compress(entries.encode()),
        "/docs/searchindex.js": f"Search.setIndex({json.dumps(index)})",
        "/docs/api.html": REFERENCE,
        "/docs/guide.html": GUIDE,
    }
    outside.routes["/pypi/pypi/tidewrack/json"]["info"]["project_urls"] = {"Documentation": f"{outside.url}/docs/"}
    return {"HEARSAY_ALLOW_HOSTS": "127.0.0.1"}
