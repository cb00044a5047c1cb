import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import hearsay
from hearsay.render.markdown import code, escaped, link

HOSTILE = [
    "@octo",
    "#12",
    "<img src=x>",
    "![a](http://e.example)",
    "`",
    "``",
    "\\",
    "\n",
    "::error::",
    "**",
    "&#64;",
    " ",
    "a",
]


def test_a_report(outside, check, snapshot):
    text = "Bumps tidewrack from 1.3.0 to 2.0.0, which fixes CVE-2023-1001.\n\nThe `buoy` package is MIT licensed."
    assert hearsay.to_markdown(check(text)).replace(outside.url, "") == snapshot


def test_a_limit_keeps_the_contradictions(check):
    report = check("`pip install " + " ".join(f"buoy==1.{n}.0" for n in range(16)) + "`")
    shown = hearsay.to_markdown(report, limit=900, unfold=True)
    assert len(shown) <= 900 and "buoy 1.15.0" in shown and "more claims did not fit" in shown


@given(st.lists(st.sampled_from(HOSTILE)).map("".join))
def test_text_stays_text(text):
    html = MarkdownIt().render(f"- a {escaped(text)} b {code(text)} c {link(f'https://a.example/{text}')}")
    outside_code = re.sub(r'<code>.*?</code>|<a href="[^"]*">a.example</a>|</?(?:ul|li)>', "", html)
    assert not re.search(r"[<@#]|::", outside_code)
