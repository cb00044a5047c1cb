"""The kinds of file that may hold lines that nothing runs."""

from hearsay.model.patterns import pattern

SCRIPTS = pattern(
    r"(?:^|/)(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|Procfile|Dockerfile[\w.-]*|package\.json|tox\.ini|"
    r"\.pre-commit-config\.yaml|\.gitlab-ci\.yml|\.github/workflows/[^/]+\.ya?ml)$|\.(?:sh|bash|mk|dockerfile|py)$"
)
SETTINGS = pattern(r"\.(?:toml|ini|cfg)$|(?:^|/)(?:\.[\w-]+rc(?:\.json|\.ya?ml)?|\.flake8|[\w.-]+\.jsonc?)$")
NAMED_AS_SETTINGS = pattern(r"config|rc\.|package\.json")
PAGE = pattern(r"\.(?:mdx?|markdown|rst)$")
EXAMPLE = pattern(r"(?:^|/)(?:examples?|samples?|docs?)/.*\.(?:py|[cm]?[jt]s)$|\.ipynb$")
TEST = pattern(r"(?:^|/)(?:tests?/|test_)")
NOT_THE_PROJECTS = pattern(
    r"(?:^|/)(?:node_modules|site-packages|\.?venv|_?vendor\w*|fixtures?|test_?data|templates?|third_party)/"
)


def is_script_or_settings(path: str) -> bool:
    is_data = path.endswith(".json") and not NAMED_AS_SETTINGS.search(path)
    return not path.endswith(".py") and not is_data and bool(SCRIPTS.search(path) or SETTINGS.search(path))


def is_page_or_example(path: str) -> bool:
    return bool(PAGE.search(path) or EXAMPLE.search(path))
