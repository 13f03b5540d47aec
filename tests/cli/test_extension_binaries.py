"""The names read from stripped extension modules are those that importing them shows.

`scripts/accuracy-extensions --builds` asks the same of many more builds.
"""

import re
import subprocess

import pytest
from extension_builds import MODULE, Build, built, judge_build
from extension_score import as_callers_see, read, spell
from harness import PROGRAM

PLAIN_C = "c-static-gcc-O2-x86_64"
UNBOUND_CYTHON = "cython-0.29.unbound-gcc-O2-x86_64"
BUILDS = [
    PLAIN_C,
    "c-limited-gcc-O2-aarch64",
    "pybind11-2.10-gcc-O1-x86_64",
    "pybind11-3.1-gcc-Os-x86_64",
    "nanobind-2.9-gcc-Os-x86_64",
    "nanobind-2.9-gcc-Os-aarch64",
    UNBOUND_CYTHON,
    "cython-3.3.bound-gcc-O1-x86_64",
]


@pytest.mark.parametrize("name", BUILDS)
def test_the_binary_shows_what_its_import_does(name):
    try:
        Build(*name.split("-")).tool_folder()
    except subprocess.CalledProcessError:
        pytest.skip("pip cannot get the binding tool")
    faults = judge_build(PROGRAM, name).faults
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "name, function, expected",
    [
        (PLAIN_C, "undocumented", "(_, path, mode=, kw:strict=)"),
        (PLAIN_C, "add", "(_, _=)"),
        (UNBOUND_CYTHON, "add", "(left, right=)"),
        (UNBOUND_CYTHON, "Shape.__init__", "(x, id=)"),
    ],
)
def test_parameters_that_only_the_code_shows(name, function, expected):
    names, _ = read(PROGRAM, built(name))
    assert spell(map(as_callers_see, names[f"{MODULE}.{function}"].signatures)) == expected


@pytest.mark.parametrize("name", [each for each in BUILDS if "bind" in each])
def test_the_numbers_of_an_enum_and_the_types_of_parameters(sigtrail, name):
    snapshot = sigtrail.text("dump", built(name), "--evidence", "python")
    assert re.findall(r"field (?:RED|GREEN|BLUE) .*value=(\d+)", snapshot) == ["0", "1", "2"]
    assert f'parameter color type="text {MODULE}.Color"' in snapshot
