"""In each program, the lines that end in `//!` must be contradicted, and no others."""

import json

import pytest

HELM = {
    "package.json": {
        "exports": {
            ".": {"types": "./index.d.ts", "import": "./index.mjs", "require": "./index.cjs"},
            "./parts/*": "./parts/*.js",
        },
        "dependencies": {"helm-core": "^1.0.0"},
    },
    "index.d.ts": """
        export * from "helm-core";
        import * as h from "./schemas";
        export { h };
        export interface Options { timeout?: number }
        export declare function open(options?: Options): Promise<h.Text>;
        export declare class Wheel<in out T = 1> { static make(): Wheel; turn(): this }
        export interface Theme {}
        declare global { interface Document { helmed: boolean } }
        export declare function page(): Document;
        export type Hand = (wheel: Wheel, text: h.Text) => void;
        export declare function each(name: string, ...hands: Hand[]): void;
        export declare function rig(options: { onTurn?: Hand }): void;
        /** @deprecated Use open. */
        export declare function start(): void;
    """,
    "schemas.d.ts": """
        interface Base { parse(): unknown }
        export interface Text extends Base { min(n: number): this }
        export interface Text { max(n: number): Text }
        export declare function text(): Text;
    """,
    "index.mjs": """
        export * from "helm-core";
        import { EventEmitter } from "node:events";
        import * as h from "./schemas.mjs";
        export { h };
        export const open = (o) => o.untyped, start = 1, hidden = 1, each = 1, rig = 1, page = 1;
        export class Wheel extends EventEmitter { spin() {} }
    """,
    "index.cjs": "exports.open = exports.Wheel = exports.h = exports.start = 1;",
    "schemas.mjs": "export function text() { return { email() {} } }",
    "parts/rope.js": "exports.tie = 1;",
}
BILGE_TYPES = {
    "index.d.ts": "export = _; declare const _: _.Static; declare namespace _ { interface Static {} }",
    "common/more.d.ts": """
        import _ = require("../index");
        declare module "../index" { interface Static { pump(): void } }
    """,
}
NODE = """
    declare module "path" { function join(): string }
    declare module "node:path" { export * from "path"; }
    declare module "node:test" {
        class TestContext { plan(count: number): void }
        function test(name: string, run: (t: TestContext) => void): void;
    }
"""
PINS = {"helm": "2.0.0", "bilge": "4.1.0", "plain": "1.0.0", "plug": "1.0.0"}


def texts(files):
    return {path: json.dumps(content) if isinstance(content, dict) else content for path, content in files.items()}


def contradicted_lines(in_project, dependencies, code):
    report = in_project({"package.json": {"dependencies": dependencies}, "a.js": code})
    return [claim.span.line for claim in report.claims if claim.verdict == "contradicted"]


@pytest.fixture(autouse=True)
def published(outside, write):
    def core(more):
        return {"files": {"index.d.ts": "export const steer: 1;", "index.js": f"export const steer = 1{more};"}}

    outside.npm("helm-core", {"1.0.0": core(""), "2.0.0": core(", later = 1")})
    old = {"index.mjs": HELM["index.mjs"] + "export const gone = 1;"}
    releases = {"1.0.0": HELM | old, "1.1.0": HELM | old, "2.0.0": HELM}
    outside.npm("helm", {version: {"files": texts(own)} for version, own in releases.items()})
    outside.npm(
        "bilge", {"4.1.0": {}}, files={"index.js": "module.exports = make(['pump', 'leak', 'mixin']);", "pump.js": "1"}
    )
    outside.npm("@types/bilge", {"3.0.0": {}, "4.1.7": {"files": BILGE_TYPES}})
    outside.npm("plain", {"1.0.0": {}}, files={"index.js": "module.exports = { one: 1, two() {} };"})
    outside.npm("plug", {"1.0.0": {}}, files={"index.js": "Text.prototype.plugged = 1"}, peerDependencies={"helm": "*"})
    outside.npm("@types/node", {"20.1.0": {"files": {"path.d.ts": NODE}}})
    write({"package.json": {"dependencies": PINS}, ".nvmrc": "20"})


PROGRAMS = [
    # What is checked.
    ("a.mjs", 'import { steer, hidden } from "helm";\nimport { later } from "helm"; //!\nimport d from "helm"; //!'),
    ("a.js", 'import "helm/parts/rope";\nimport "helm/parts/sail"; //!\nexport { gone } from "helm"; //!'),
    ("a.js", 'import { h } from "helm";\nh.text().min(1).max(2).parse();\nh.text().min(1).ip(); //!\nh.email(); //!'),
    ("a.js", 'const { open } = await import("helm");\n(await open()).ip(); //!\nimport("helm/none"); //!'),
    ("a.cjs", 'const _ = require("bilge");\n_.pump(); _.leak();\n_.pluck(); //!\nrequire("bilge/pluck"); //!'),
    ("a.cjs", 'const { one, three } = require("plain");\none();\nthree(); //!'),
    ("a.ts", 'import type { Options } from "helm";\nimport type { Settings } from "helm"; //!\nconst n = <number>1;'),
    ("a.ts", 'import { Wheel } from "helm";\nfunction f(w: Wheel) { w.turn().jam(); } //!\nWheel.make().spin();'),
    ("a.ts", 'import { Wheel } from "helm";\nclass A { w = new Wheel(); f() { this.w.jam() } } //!'),
    ("a.js", 'import { open } from "helm";\nopen().then((text) => text.min(1).ip()); //!'),
    ("a.ts", 'import type { Options } from "helm";\nconst f = (o: Options) => o.timeout.toFixed() + o.wait(); //!'),
    ("a.tsx", 'import * as H from "helm";\nconst a = <H.Wheel />;\nconst b = <H.Sail />; //!'),
    ("a.vue", '<template><a/></template>\n<script setup lang="ts">\nimport { gone } from "helm" //!\n</script>'),
    ("a.svelte", '<script>\nimport { gone } from "helm" //!\n</script>\n<p>{gone}</p>'),
    ("a.mjs", 'import path, { join, _makeLong } from "node:path";\npath.relative();\npath.filename(); //!'),
    ("a.mjs", 'import { test } from "node:test";\ntest("a", (t) => {\nt.plan(1); t.skip();\nt.equal(1, 1); //!\n});'),
    ("a.ts", 'import H from "helm"; //!\nconst options: H.Options = H.open();'),
    # What is never accused.
    ("a.ts", 'import H from "helm";\nconst options: H.Options = {};'),
    ("a.mjs", 'import { test } from "node:test";\nimport rig from "plain";\ntest("a", (t) => rig(t) && t.two());'),
    ("a.mjs", 'import { test } from "node:test";\nconst rig = (c) => { c.db = 1 };\ntest("a", (t) => { t.db.go() });'),
    ("a.js", 'import { h, Wheel } from "helm";\nh.text().email(); h.text().plugged(); new Wheel().once();'),
    ("a.js", 'import * as H from "helm";\nH.a?.();\nif (typeof H.b === "function") H.b(); else H.c();\nH.d(); //!'),
    ("a.js", 'import * as H from "helm";\nconst x = H.a;\ntry { H.b() } catch {}\nif (H.c) { H.e() }\nH.d(); //!'),
    ("a.ts", 'import { Wheel } from "helm";\nconst f = (w: Wheel) => { if (w instanceof Mine) w.mine() };'),
    ("a.ts", 'import { Options } from "helm";\nconst f = (o: Options) => { assertMine(o); return o.mine() };'),
    ("a.ts", 'import { Theme } from "helm";\nconst f = (theme: Theme) => theme.fonts.bold;'),
    (
        "a.ts",
        'import { Options } from "helm";\ndeclare module "helm" { interface Options extends Mine {} }\nconst f = (o: Options) => o.mine();',
    ),
    ("a.js", 'import { page } from "helm";\npage().createElement("p");'),
    (
        "a.js",
        'import * as H from "helm";\nfunction a() { H.a() }\nfunction b() { H.b() } //!\nif (H.c) { a(); b() }\nb();',
    ),
    ("a.ts", 'import * as H from "helm";\n(H as any).a();\n// @ts-expect-error\nH.b();\nH.c(); //!'),
    ("a.js", 'import * as H from "helm";\nfunction f(H) { H.a() }\nlet w = new H.Wheel();\nw = f();\nw.b();'),
    ("a.cjs", 'const _ = require("bilge");\n_.mixin({ shout() {} });\n_.shout();'),
    ("a.mjs", 'import path from "node:path";\npromisifyAll(path);\npath.joinAsync();'),
    ("a.js", 'import { Wheel } from "helm";\nconst w = new Wheel();\nx.defineCommand("b");\nw.b();\nw.a(); //!'),
    ("a.js", 'import { a } from "helm";\nvi.mock("helm");\nimport b from "#own"; import c from "virtual:c";'),
]


def lines_of(report):
    return [claim.span.line for claim in report.claims if claim.verdict == "contradicted"]


@pytest.mark.parametrize(("name", "code"), PROGRAMS)
def test_a_program(in_project, name, code):
    code += "" if "//!" in code else '\nimport "plain/control"; //!'  # it shows that the file was checked
    assert lines_of(in_project({name: code})) == [
        n for n, line in enumerate(code.split("\n"), 1) if line.endswith("//!")
    ]


def test_a_name_that_a_package_joins_from_words(outside, in_project):
    code = 'for (const c of "red,blue".split(",")) { const a = "bg" + cap(c), b = "Bright"; all[a + b] = c } module.exports = all;'
    outside.npm("paint", {"1.0.0": {}}, files={"index.js": code, "index.d.ts": "export const red: string;"})
    program = 'const paint = require("paint");\npaint.bgRedBright();\npaint.bgPinkBright();'
    assert contradicted_lines(in_project, {"paint": "1.0.0"}, program) == [3]


@pytest.mark.parametrize(
    "other",
    [
        {"tsconfig.json": '{"compilerOptions": {"paths": {"helm": ["./own"]}}} // why'},
        {"vite.config.ts": "export default { resolve: { alias: { helm: 'other' } } }"},
        {"types.d.ts": 'declare module "helm" { export const gone: 1 }'},
        {"packages/helm/package.json": {"name": "helm"}},
        {"patches/helm+2.0.0.patch": ""},
    ],
)
def test_the_project_may_supply_it(write, in_project, other):
    write(other)
    assert lines_of(in_project({"a.ts": 'import { gone } from "helm";\nimport "plain/control";'})) == [2]


@pytest.mark.parametrize(
    "written",
    [
        'H.each("a", (wheel) => wheel.{}());',
        'H.each("a", other, function (wheel, text) {{ wheel.{}() }});',
        "H.rig({{ onTurn: wheel => wheel.{}() }});",
        "H.rig({{ onTurn(wheel) {{ wheel.{}() }} }});",
        "const hand: H.Hand = ({{ {0} }}) => {0}();",
    ],
)
def test_what_a_callback_is_given_is_followed_but_never_accused(in_project, written):
    def uses_of(name):
        return in_project({"a.ts": f'import * as H from "helm";\n{written.format(name)}'})

    real, added, slip = uses_of("turn"), uses_of("logIn"), uses_of("tunr")
    assert real.coverage.uses_held == added.coverage.uses_held + 1
    assert (added.claims, added.coverage.undecided_causes) == ((), {"given_to_a_callback": 1})
    (claim,) = slip.claims
    assert claim.verdict == "unverifiable" and "Wheel has no `tunr`" in claim.reason and "`turn`" in claim.reason


def test_a_finding_names_the_last_release_that_has_it(in_project):
    (claim,) = in_project({"a.js": 'import { gone } from "helm";'}).claims
    assert claim.correction == "`gone` is in helm up to 1.1.0; you pin 2.0.0."
    assert (claim.span.column, claim.source_url.rpartition("/")[2]) == (10, "helm-2.0.0.tgz")


def test_what_is_only_a_warning(in_project):
    code = 'import { open, start } from "helm";\nimport "unlisted";\nopen({ timeout: 1, untyped: 1, timout: 2 });'
    report = in_project({"a.js": code})
    assert [(claim.span.line, len(claim.warnings)) for claim in report.claims] == [(1, 1), (2, 1), (3, 1)]
    assert not report.totals.contradicted and "Nearest: `timeout`" in report.claims[2].warnings[0]


@pytest.mark.parametrize(("version", "lines"), [("0.9.0", [1]), ("1.0.0", [])])
def test_node_modules_is_read_where_it_holds_the_locked_version(write, in_project, version, lines):
    write({"node_modules/plain/index.js": "exports.local = 1;"})
    write({"node_modules/plain/package.json": {"name": "plain", "version": version}})
    assert lines_of(in_project({"a.js": 'require("plain").local();'})) == lines


def test_of_two_export_patterns_the_longer_wins(outside, in_project):
    exports = {"./*": "./bare/*.js", "./*.js": "./full/*.js"}
    files = {"package.json": json.dumps({"exports": exports}), "full/a.js": "export const here = 1;"}
    outside.npm("paths", {"1.0.0": {"files": files | {"bare/a.js.js": "export const other = 1;"}, "exports": exports}})
    project = {
        "package.json": {"dependencies": {"paths": "1.0.0"}},
        "a.js": 'import { here, other } from "paths/a.js";',
    }
    claims = in_project(project).claims
    assert [claim.reading.words for claim in claims if claim.verdict == "contradicted"] == ["other"]


def test_an_option_may_be_read_by_a_part_of_the_package(outside, in_project):
    files = {
        "package.json": json.dumps({"dependencies": {"chores-printer": "^1.0.0"}}),
        "index.d.ts": "export function run(options: { quiet?: boolean }): void;",
        "index.js": 'export { run } from "chores-printer";',
    }
    outside.npm("chores", {"1.0.0": {"files": files}})
    outside.npm("chores-printer", {"1.0.0": {"files": {"index.js": "export const run = (o) => o.tidy;"}}})
    code = 'import { run } from "chores";\nrun({ tidy: 1 });\nrun({ loud: 1 });'
    report = in_project({"package.json": {"dependencies": {"chores": "1.0.0"}}, "a.js": code})
    assert [claim.span.line for claim in report.claims if claim.warnings] == [3]


def test_a_parameter_named_module_does_not_open_the_exports(outside, in_project):
    plain = "exports.load = function (module) { return { module: module }; };"
    wrapped = "exports.load = 1;\n(function (module) { fill(module); })(module);"
    outside.npm("plainly", {"1.0.0": {"files": {"index.js": plain}}})
    outside.npm("wrapped", {"1.0.0": {"files": {"index.js": wrapped}}})
    code = 'require("wrapped").save();\nrequire("plainly").save();'
    assert contradicted_lines(in_project, {"plainly": "1.0.0", "wrapped": "1.0.0"}, code) == [2]


def test_a_name_may_be_put_together_or_given_a_getter(outside, in_project):
    files = {
        "index.d.ts": "export class Store { get(): void }",
        "index.js": 'class Store { get() {} }\nfor (const verb of all) Store.prototype[verb + "Raw"] = 1;\n'
        'exports.Store = Store;\nexports.__defineGetter__("later", () => 1);',
    }
    outside.npm("stores", {"1.0.0": {"files": files}})
    code = 'const s = require("stores");\nnew s.Store().getRaw();\ns.later();\nnew s.Store().getAll();\ns.sooner();'
    assert contradicted_lines(in_project, {"stores": "1.0.0"}, code) == [4, 5]


def test_a_constant_may_construct_a_subclass(outside, in_project):
    files = {
        "index.d.ts": "export class Scale {}\nexport const Linear: { new (): Scale };\ndeclare class LinearScale {}",
        "index.js": "export class Scale {}\nclass LinearScale extends Scale { ticks() {} }\n"
        "export { LinearScale as Linear };",
    }
    outside.npm("scales", {"1.0.0": {"files": files}})
    code = 'import { Linear, Scale } from "scales";\nnew Linear().ticks();\nnew Scale().ticks();'
    assert contradicted_lines(in_project, {"scales": "1.0.0"}, code) == [3]


def test_a_package_may_add_to_one_of_its_own_modules(outside, in_project):
    files = {
        "index.js": 'module.exports = require("./core");\nrequire("./more");',
        "core.js": "module.exports = { base: 1 };",
        "more.js": 'var core = require("./core"), other = {};\ncore.added = 1;\nother.apart = 1;',
    }
    outside.npm("grown", {"1.0.0": {"files": files}})
    code = 'const grown = require("grown");\ngrown.added();\ngrown.apart();'
    assert contradicted_lines(in_project, {"grown": "1.0.0"}, code) == [3]
