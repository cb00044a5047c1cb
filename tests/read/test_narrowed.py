"""Words that take something from a statement keep it from accusing. Each row has the plain statement beside it."""

import pytest

from hearsay.read import extract

A = "CVE-2023-1001"
BUMP = "Bumped vite to 1.2.0"
CODE = "```sh\npip install vite==1.2.0\n```"


def table(headers, cells):
    return f"| {headers} |\n{'|-' * (headers.count('|') + 1)}|\n| {cells} |"


def accusable(text):
    return {
        claim.statement for claim in extract(text).claims if not claim.reading.doubt and claim.type != "api_behavior"
    }


@pytest.mark.parametrize(
    ("plain", "narrowed"),
    [
        # Only listed words join a release to its fix.
        (f"{BUMP} in both packages to fix {A}.", f"{BUMP} as a first step towards fixing {A}."),
        (f"{BUMP}, which fixes {A}.", f"{BUMP} and disabled redirects, which fixes {A}."),
        (f"{BUMP}. This security update fixes {A}.", f"{BUMP}. A later PR fixes {A}."),
        (f"{BUMP} to fix a header leak ({A}).", f"{BUMP} to fix the link to {A}."),
        (f"{A} is fixed in vite 1.2.0.", f"{A} is fixed in vite 1.2.0's successor."),
        (f"{A} is fixed in vite 1.1.0 and 1.2.0.", f"{A} is fixed in vite 1.1.0, not 1.2.0."),
        (f"With vite 1.2.0, {A} is resolved.", f"With vite 1.2.0 gone, {A} is resolved."),
        (f"The maintainers fixed {A} in vite 1.2.0.", f"Our team fixed {A} in vite 1.2.0."),
        (f"vite 1.2.0 has {A}.", f"vite 1.2.0 has {A} in its changelog."),
        (f"{BUMP}.\n\nFixed:\n- {A}", f"{BUMP}.\n\nThings to fix:\n- {A}"),
        (f"{BUMP} to fix it.\n\n- {A}: a leak", f"{BUMP} to fix it.\n\n- {A} needs another bump"),
        # What follows a denial, or comes before it.
        (f"vite 1.2.0 is not affected by {A}, so we can stay.", f"vite 1.2.0 is not affected by {A} over plain HTTP."),
        (f"Good news, vite 1.2.0 is safe from {A}.", f"Without a proxy, vite 1.2.0 is safe from {A}."),
        ("`os.fork` does not exist in Python 3.12.", "`os.fork` does not exist in Python 3.12 on Windows."),
        ("There is no vite 1.2.0 on npm.", "There is no vite 1.2.0 in the lockfile."),
        ("urllib3 1.2.0 was yanked from PyPI.", "urllib3 1.2.0 was yanked from our mirror."),
        ("vite 1.2.0 has no known vulnerabilities.", "vite 1.2.0 had no known vulnerabilities."),
        ("vite is MIT.", "vite is MIT-compatible."),
        ("vite is MIT.", "vite is basically MIT."),
        ("httpx 1.2.0 needs Python 3.12.", "httpx 1.2.0 needs Python 3.12 wheels."),
        # Something else is the subject.
        ("`requests.get` has no `timeout` parameter.", "`requests.get` has no `timeout` argument, so it can hang."),
        ("`os.makedirs` accepts `parents`.", "The mock of `os.makedirs` accepts `parents`."),
        ("I chose httpx 1.2.0. It needs Python 3.12.", "The project uses httpx 1.2.0. It needs Python 3.12."),
        ("Bumped the pin for vite to 1.2.0.", "Bumped the stubs for vite to 1.2.0."),
        # A command or a pin that is only talked about.
        ("If you hit this, run `pip install vite==1.2.0`.", "The hook blocks `pip install vite==1.2.0`."),
        ("Don't forget to run `pip install vite==1.2.0`.", "If vite 1.2.0 is out, run `pip install vite==1.2.0`."),
        ("`vite==1.2.0` replaces the other pin.", "`vite==1.2.0` triggers the new warning."),
        ("I installed vite 1.2.0 from npm.", "I installed vite 1.2.0 from the company index."),
        (f"{CODE}\n\nThen restart.", f"{CODE}\n\nWhy won't it install?"),
        (f"Run:\n\n{CODE}", f"A common slip:\n\n{CODE}"),
        # Headers, lead-ins and afterwords.
        (table("Package | Latest", "vite | 1.2.0"), table("Package | Latest tested", "vite | 1.2.0")),
        (
            table("Package | New | CVEs", f"vite | 1.2.0 | {A}"),
            table("Package | New | Open CVEs", f"vite | 1.2.0 | {A}"),
        ),
        ("Notes:\n\n- vite is MIT.", "What the ticket says:\n\n- vite is MIT."),
        ("vite is MIT. Good.", "vite is MIT. Nope."),
        (f"{A} is fixed in vite 1.2.0, released in May.", f"{A} may be fixed in vite 1.2.0."),
    ],
)
def test_a_statement_is_lost_to_words_that_narrow_it(plain, narrowed):
    assert accusable(plain) - accusable(narrowed)
    assert accusable(narrowed) < accusable(plain)
