import json
from pathlib import Path

import pytest

import hearsay

FALSE = "tidewrack 2.0.0 fixes CVE-2023-1001.\n"


def test_a_branch_is_compared_from_where_it_forked(git, commit, accused):
    commit({"OLD.md": FALSE})
    git("checkout", "-qb", "work")
    commit({"new.md": f"A line.\n\n{FALSE}"})
    git("checkout", "-q", "main")
    git("rm", "-q", "OLD.md")
    commit({})
    assert accused("--diff", "main...work") == [("new.md", 3)]
    git("checkout", "-q", "work")
    assert accused("--diff", "main") == [("new.md", 3)]


def test_odd_names_encodings_and_settings(git, commit, write, accused):
    wide = "tidewrack==9.9.1\r\n"
    commit({"moved.md": "Text.\n" * 30, "requirements-dev.txt": wide.encode("utf-16"), "a.png": b"\0\1"})
    for setting in ("diff.mnemonicPrefix=true", "color.ui=always", "diff.noprefix=true", "diff.interHunkContext=9"):
        git("config", *setting.split("="))
    git("mv", "moved.md", 'ré"su mé.md')
    write({'ré"su mé.md': "Text.\n" * 30 + f"\n{FALSE}", "a.png": b"\0\2"})
    write({"requirements-dev.txt": f"{wide}tidewrack==9.9.2\r\n".encode("utf-16")})
    git("add", "-A")
    assert set(accused("--diff", "staged")) == {('ré"su mé.md', 32), ("requirements-dev.txt", 2)}
    git("config", "diff.noprefix", "false")
    assert accused("--diff", "-", stdin=git("diff", "HEAD")) == [('ré"su mé.md', 32)]


def test_untracked_files_are_read_and_ignored_ones_are_not(commit, write, accused):
    commit({".gitignore": "out/\n"})
    write({"new.md": FALSE, "out/a.md": FALSE, "data.bin": FALSE})
    assert accused("--diff") == accused(".") == [("new.md", 1)]


def test_what_is_staged_is_judged_by_the_staged_project(git, write, accused):
    write({"requirements.txt": "tidewrack==2.1.0", "a.md": "The tidewrack package supports Python 3.9."})
    git("add", "-A")
    write({"requirements.txt": "tidewrack==2.0.0"})
    assert (accused("--diff", "staged"), accused("--diff")) == ([("a.md", 1)], [])


def test_an_added_line_counts_though_an_old_one_says_the_same(commit, write, accused):
    commit({"a.md": FALSE})
    write({"a.md": f"{FALSE}\n{FALSE}"})
    assert accused("--diff") == [("a.md", 3)]


def test_a_changed_manifest_is_read_whole(git, commit, write, accused):
    others = {f"own-{n}": "workspace:*" for n in range(30)}
    commit({"package.json": {"dependencies": others}})
    write({"package.json": {"dependencies": others | {"driftlace": "9"}}})
    diff = git("diff")
    assert accused("--diff") == accused("--diff", "-", stdin=diff) == [("package.json", 33)]
    git("checkout", ".")
    assert accused("--diff", "-", stdin=diff) == [("package.json", 33)]


def test_commit_messages(git, commit, accused, cli):
    commit({}, FALSE)
    git("checkout", "-qb", "work")
    commit({}, f"Bump\n\n{FALSE}")
    expected = [(f"commit {git('rev-parse', '--short', 'HEAD').strip()}", 3)]
    assert accused("--commits", "main") == accused("--commits", "main..work") == expected
    assert "cannot list" in cli("check", "--commits", "--output=x", status=64).stderr


def test_stdin_uses_the_project_of_the_working_directory(cli, git, write, accused):
    write({"packages/kit/package.json": {"name": "design-kit"}})
    text = "Run `pnpm add design-kit` in your app."
    assert (accused("-", stdin=text), accused("-", "--no-project", stdin=text)) == ([], [(None, 1)])
    assert "0 contradicted" in cli("claim", text).stdout
    line = json.dumps({"id": 1, "text": text})
    assert json.loads(cli("batch", stdin=line).stdout)["report"]["totals"]["contradicted"] == 1


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("requirements.txt", "tidewrack==9.1.0  # hearsay: ignore\ntidewrack==9.2.0", 2),
        ("requirements.txt", "# hearsay: ignore\ntidewrack==9.1.0\ntidewrack==9.2.0", 3),
        ("Dockerfile", "RUN pip install tidewrack==9.1.0 # hearsay: ignore\nRUN pip install tidewrack==9.2.0", 2),
        ("a.ts", f"// {FALSE.strip()} hearsay: ignore\nf();\n\n// {FALSE}", 4),
    ],
)
def test_a_comment_silences_its_line(write, accused, name, content, line):
    write({name: content})
    assert accused(name) == [(name, line)]
    assert accused(name, "--ignore", "tide*") == []


def test_the_library_checks_files_and_changes(outside, git, commit, write):
    commit({"a.md": "Text.\n", "hearsay.toml": 'ignore = ["CVE-2023-2002"]'})
    write({"a.md": f"{FALSE}\ndriftlace 1.0.0 fixes CVE-2023-2002.\n"})
    with hearsay.Context.create(repo=".") as context:
        reports = [hearsay.check_diff(given, context=context) for given in ("HEAD", git("diff"))]
        reports.append(hearsay.check_files([Path()], context=context))
    assert [report.totals.contradicted for report in reports] == [1, 1, 1]
    assert hearsay.check_files(["a.md"]).totals.contradicted == 1  # it finds the files' own project
    assert hearsay.check_diff().totals.contradicted == 2
