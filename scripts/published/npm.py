"""Packages from npm, beside tsc. Of one that ships its TypeScript sources, those are the project."""

import json
import re
import shutil

from shell import run

PEER, ENDINGS = "tsc", (".js", ".mjs", ".cjs", ".ts", ".tsx")
IMPORT = re.compile(rb"""(?m)^import (?!type )(?:\* as )?(\w+)?,? ?(?:\{([^}]*)\})? ?from ["'][@\w]""")
REQUIRE = re.compile(rb"""(?m)^(?:const|var|let) (\w+) = require\(["'][@\w][^"']*["']\);?$""")


def lay_out(work, name):
    environment = work / f"{name.replace('/', '+')}.npm"
    project, modules = environment / "project", environment / "node_modules"
    if not modules.exists():
        environment.mkdir(parents=True, exist_ok=True)
        (environment / "package.json").write_text("{}")
        run("npm", "install", "--ignore-scripts", name, "typescript@5", "@types/node@22", cwd=environment, check=True)
    own = modules / name
    has_sources = any(not path.name.endswith(".d.ts") for path in own.glob("src/**/*.ts"))
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(
        own / "src" if has_sources else own,
        project / "src",
        ignore=shutil.ignore_patterns("node_modules", "*.d.ts", "*.min.js", "package.json"),
    )
    manifest = json.loads((own / "package.json").read_text())
    pins = {}
    for needed in {**manifest.get("dependencies", {}), **manifest.get("peerDependencies", {})}:
        if found := next((each for each in (own / "node_modules" / needed, modules / needed) if each.exists()), None):
            installed = json.loads((found / "package.json").read_text())
            pins[needed] = (
                installed["version"]
                if installed["name"] == needed
                else f"npm:{installed['name']}@{installed['version']}"
            )
    (project / "package.json").write_text(json.dumps({"name": name, "dependencies": pins}))
    (project / ".nvmrc").write_text("22")
    (project / "node_modules").symlink_to(modules)
    options = {"allowJs": True, "checkJs": True, "noEmit": True, "skipLibCheck": True, "maxNodeModuleJsDepth": 1}
    options |= {"module": "preserve", "target": "esnext", "jsx": "preserve", "types": ["node"]}
    (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "include": ["src"]}))
    return project, environment, f"{name} {manifest['version']}{' (TypeScript)' if has_sources else ''}"


def peer(project, environment):
    done = run("node", "--max-old-space-size=6000", environment / "node_modules/typescript/bin/tsc", cwd=project)
    return {(file, int(line)) for file, line in re.findall(r"(?m)^(\S+)\((\d+),\d+\): error", done.stdout)}


def candidates(project):
    """Names that are imported from outside, or called on such an import, chosen by syntax alone."""
    for path in sorted(each for each in (project / "src").rglob("*") if each.suffix in ENDINGS and each.is_file()):
        data = path.read_bytes()
        imports = list(IMPORT.finditer(data))
        places = [
            each.start(2) + name.start(1)
            for each in imports
            for name in re.finditer(rb"(?:^|,)\s*(\w+)(?=\s*(?:,|$))", each[2] or b"")
        ]
        for name in filter(None, [*(each[1] for each in imports), *REQUIRE.findall(data)]):
            places += (call.start(1) for call in re.finditer(rb"(?m)^[^*/\n\"'`]*?(?<![\w.])%s\.(\w+)\(" % name, data))
        for at in places:
            yield "name", path, data.count(b"\n", 0, at) + 1, at - data.rfind(b"\n", 0, at) - 1
