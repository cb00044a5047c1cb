import json

import pytest

YES, NO, UNSURE = "supported", "contradicted", "unverifiable"

TYPES = """
import { Foreign } from "elsewhere";
interface Common { /** @default 5 */ hops?: number }
export interface PaddleRequestConfig extends Omit<Common, "x"> { timeout?: number }
type Either = PaddleRequestConfig | ({ raw: boolean } & Common);
interface Loose { [key: string]: unknown }
interface PaddleStatic {
  create(config?: Either): PaddleStatic;
  open(options: Loose): void;
  relay(options: Foreign): void;
  post(url: string, data: any, config?: PaddleRequestConfig): void;
  /** @deprecated Use create. */
  make(): void;
}
declare const paddle: PaddleStatic;
export default paddle;
"""
CODE = "exports.create = o => [o.timeout, o.hops, o.raw, o.secret]; exports.hidden = 1"


@pytest.fixture(autouse=True)
def published(outside):
    outside.npm("paddle", {f"1.{minor}.0": {} for minor in range(16)}, files={"index.d.ts": TYPES, "index.js": CODE})
    outside.npm(
        "dinghy",
        {"1.0.0": {}},
        files={"index.d.ts": 'export * from "oar"', "package.json": '{"dependencies": {"oar": "2"}}'},
    )
    outside.npm("oar", {"2.1.0": {}}, files={"index.js": "exports.row = exports.feather = 1"})
    outside.npm(
        "@types/oar", {"1.0.0": {}, "2.1.3": {"files": {"index.d.ts": "export function row(): void;"}}, "3.0.0": {}}
    )


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("In paddle 1.2.0, `paddle.create` accepts a `timeout` option.", YES),
        ("In paddle 1.2.0, `paddle.create` accepts a `raw` option.", YES),
        ("In paddle 1.2.0, `paddle.create` accepts a `retries` option.", NO),
        ("In paddle 1.2.0, `paddle.create` accepts a `secret` option.", UNSURE),
        ("In paddle 1.2.0, `paddle.open` accepts a `secret` option.", UNSURE),
        ("In paddle 1.2.0, `paddle.relay` accepts a `retries` option.", UNSURE),
        ("paddle 1.2.0's request config has a `hops` option.", YES),
        ("In paddle 1.2.0, the `hops` option of `paddle.create` defaults to 7.", NO),
        ("In paddle 1.2.0, `paddle.make` is deprecated.", YES),
        ("paddle 1.2.0 exports `paddle.destroy`.", NO),
        ("oar 2.1.0 has `oar.row`.", YES),
        ("dinghy 1.0.0 exports `dinghy.row`.", YES),
        ("oar 2.1.0 has `oar.feather`.", YES),
        ("oar 2.1.0 has `oar.scull`.", NO),
    ],
)
def test_verdict(one, text, verdict):
    claim = one(text)
    assert claim.verdict == verdict, claim.reason


def test_a_snippets_options_are_checked_and_its_data_is_not(check):
    code = 'import paddle from "paddle";\npaddle.post("/a", { colour: 1 });\npaddle.create({ timeout: 1, retries: 2 });'
    _, claim = check(f"Run `npm i paddle`.\n\n```js\n{code}\n```").claims
    assert (claim.fields.parameter, claim.verdict, len(claim.warnings)) == ("retries", UNSURE, 1)


def test_nodes_typings_alone_do_not_contradict(outside, one):
    types = (
        'declare module "fs" { interface O { force?: boolean }\n /** @since v14.14.0 */\n'
        " function rm(p: string, o: O): void; }"
    )
    outside.npm("@types/node", {"22.0.0": {"files": {"fs.d.ts": types}}})
    assert one("Node's `fs.rm` supports a `force` option.").verdict == YES
    assert one("`fs.rm` was added in Node.js v14.14.0.").verdict == YES
    assert one("Node's `fs.rm` supports a `shred` option.").verdict == UNSURE
    assert one("Node has a built-in `fs.glob` function.").verdict == UNSURE
    assert one("Node has a built-in `fs.shred` function.").verdict == NO  # its real exports lack it too


@pytest.mark.parametrize(("name", "verdict"), [("at", YES), ("brandNew", YES), ("shuffle", NO)])
def test_the_language_needs_both_sources_to_lack_a_name(outside, one, name, verdict):
    outside.npm("typescript", {"5.9.0": {"files": {"lib/lib.es5.d.ts": "interface Array<T> { at(i: number): T }"}}})
    data = {"javascript": {"builtins": {"Array": {"at": {"__compat": {}}, "brandNew": {"__compat": {}}}}}}
    outside.npm("@mdn/browser-compat-data", {"6.0.0": {"files": {"data.json": json.dumps(data)}}})
    assert one(f"`Array.prototype.{name}` is a standard JavaScript method.").verdict == verdict
