"""What bots write in a pull request's review threads, read with the lines that they comment on."""

import re
from collections.abc import Sequence

from hearsay.model.report import CheckedClaim
from hearsay.project.manifest_lines import parser_for_file, requirements_by_line
from hearsay.render.markdown import claim_lines
from hearsay.sources.github.pull_requests import ReviewComment

MARKER = "<!-- hearsay-reply -->"
THIS_RELEASE = r"(?i)\b(?:this|that|the (?:specified|pinned|given|new)) (?:version|release|pin)\b(?! of| v?\d)"
THIS_PACKAGE = r"(?i)\b(?:this|that) (?:package|dependency)\b(?! version)"
PARAMETER = r"(?:keyword )?(?:argument|parameter|option|keyword|kwarg)"
CALL = re.compile(r"([A-Za-z_$][\w$]*(?:\.[\w$]+)+)\(([^()]*(?:\([^()]*\)[^()]*)*)")


def spelled_out(comment: ReviewComment) -> str:
    """Its text, with names in place of "this version" and "this argument" where the lines allow only one."""
    text = re.sub(r"(?ms)^(`{3,})suggestion\b.*?^\1", "", comment.body)
    shown = [line[1:] for line in comment.hunk.split("\n")[1:] if line[:1] != "-"]
    meant = range(max(0, len(shown) - comment.length), len(shown)) if comment.is_of_new_side else range(0)
    parser = parser_for_file(comment.path)
    by_line = requirements_by_line(parser, shown) if parser else {}
    if len(pins := [each for number in meant for each in by_line.get(number, ())]) == 1:
        text = _with_release(text, pins[0].name, (pins[0].version or "").lstrip("^~=<>"))
    if len(calls := CALL.findall("\n".join(shown[number] for number in meant))) == 1:
        text = _with_call(text, calls[0][0], re.findall(r"([A-Za-z_]\w*)\s*(?:=(?!=)|:)", calls[0][1]))
    return text


def _with_release(text: str, name: str, version: str) -> str:
    if re.fullmatch(r"\d[\w.+-]*", version):
        bare = rf"(?:\bversion |(?<![\w.@=`]))`?v?{re.escape(version)}\b`?(?!\.\d)"
        text = re.sub(THIS_RELEASE if name in text else f"{THIS_RELEASE}|{bare}", lambda _: f"`{name}` {version}", text)
    return re.sub(THIS_PACKAGE, lambda _: f"the `{name}` package", text)


def _with_call(text: str, function: str, keywords: list[str]) -> str:
    text = re.sub(r"(?i)\b(?:this|that) (?:function|method|class|api)\b", lambda _: f"`{function}`", text)
    if len(keywords) == 1:
        text = re.sub(rf"(?i)\b(?:this|that) {PARAMETER}\b(?! of)", f"the `{keywords[0]}` argument", text)
    for keyword in keywords if function not in text else ():
        unowned = rf"`{keyword}=?`(?: is(?: not|n't) an?(?: \w+)?)? {PARAMETER}\b(?! of| for| to| in `)"
        text = re.sub(unowned, lambda found: f"{found[0]} of `{function}`", text)
    return text


def reply_for(claims: Sequence[CheckedClaim]) -> str:
    lines = [line for claim in claims[:5] for line in claim_lines(claim, with_place=False)]
    return "\n".join([MARKER, "Hearsay checked this comment, and its source says otherwise.", "", *lines, ""])
