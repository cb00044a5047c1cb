"""Large files are read by helper processes, with the same result."""

import os
import sys
from functools import partial
from pathlib import Path

import pytest

from hearsay.code.cores import HELPER, WORTH_A_HELPER, Helpers
from hearsay.code.python.surface.modules import read_module

LARGE = "def one(a, b=2): ...\n#" + "x" * WORTH_A_HELPER
PROCESS_ID = "__import__('os').getpid() #" + "x" * WORTH_A_HELPER


def among_two_packages(helpers, read, text):
    with helpers.reading_a_package(), helpers.reading_a_package():
        return helpers.on_any_core(read, text)


def test_a_helper_starts_only_beside_another_package_and_ends_with_the_reading():
    helpers = Helpers(HELPER, 1)
    with helpers.reading_a_package():
        assert helpers.on_any_core(eval, PROCESS_ID) == os.getpid()
    helper = among_two_packages(helpers, eval, PROCESS_ID)
    assert helper != os.getpid()
    with pytest.raises(ProcessLookupError):
        os.kill(helper, 0)


@pytest.mark.parametrize("command", [HELPER, [sys.executable, "-c", "print(1)"], ["./no-such-python"]])
def test_the_result_is_the_same_even_if_the_helper_fails(command):
    read = partial(read_module, "kelp", "kelp.py")
    assert among_two_packages(Helpers(command, 1), read, LARGE) == read(LARGE)


def test_a_helper_imports_nothing_of_the_project(write):
    write({"pickle.py": "open('ran', 'w')", "hearsay.py": "open('ran', 'w')"})
    assert among_two_packages(Helpers(HELPER, 1), eval, PROCESS_ID) != os.getpid()
    assert not Path("ran").exists()
