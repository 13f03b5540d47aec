"""The judge of scripts/accuracy-extensions: what it takes from an import, and what it notices."""

import re

import pytest
from extension_builds import MODULE, built
from extension_import import parse_signature
from extension_score import compare, imported, parse_snapshot, spell

RIGHT = """\
python kit._ext.Buffer class origin=binary
  field scale
python kit._ext.Buffer.resize function origin=binary
  parameter value
  parameter low value="a b=c"
  parameter high value=... keyword-only
python kit._ext.OldBuffer alias target=kit._ext.Buffer origin=binary
python kit._ext.OldBuffer.clear function origin=binary
python kit._ext.View.clear function origin=binary
python kit._ext.gone function origin=stub
"""


@pytest.fixture(scope="module")
def truth():
    return imported(MODULE, [built("c-static-gcc-O2-x86_64")])


def faults(truth, snapshot):
    found = compare(truth, parse_snapshot(snapshot)).faults
    return {fault.removesuffix(" (silent)") for fault in found}


def test_a_miss_is_silent_unless_its_scope_is_open(truth):
    opened = re.sub(r"(Buffer class)", r"\1 open", RIGHT)
    assert compare(truth, parse_snapshot(RIGHT)).silent > 0
    assert compare(truth, parse_snapshot(opened)).silent == 0


def test_right_names_leave_only_misses(truth):
    left = faults(truth, RIGHT)
    assert {fault.split()[-1].removeprefix("kit._ext.") for fault in faults(truth, "") - left} == {
        "Buffer",
        "Buffer.clear",
        "Buffer.resize",
        "Buffer.scale",
        "OldBuffer",
    }
    assert left < faults(truth, "")


@pytest.mark.parametrize(
    "old, new, fault",
    [
        ("origin=stub", "origin=binary", "false function: kit._ext.gone"),
        ("View.clear", "Cursor.advance", "false function: kit._ext.Cursor.advance"),
        ("resize function", "resize function property", "missed method: kit._ext.Buffer.resize"),
        ("parameter value", "parameter other", "parameters: kit._ext.Buffer.resize"),
        (" keyword-only", "", "parameters: kit._ext.Buffer.resize"),
        (" value=...", "", "parameters: kit._ext.Buffer.resize"),
    ],
)
def test_a_wrong_name_is_noticed(truth, old, new, fault):
    (found,) = faults(truth, RIGHT.replace(old, new)) - faults(truth, RIGHT)
    assert found.startswith(fault)


def test_what_cython_imports_or_hides_is_not_expected():
    names = imported(MODULE, [built("cython-0.29.unbound-gcc-O2-x86_64")])["names"]
    last = {name.rpartition(".")[2] for name in names}
    assert {"add", "ShapeError", "Layer", "LIMIT", "RED"} <= last
    assert not {"os", "OrderedDict", "join", "hidden", "secret", "__reduce__"} & last


@pytest.mark.parametrize(
    "text, expected",
    [
        ("a: std::pair<int, int>, /, b: E = <E.X: 0>) -> None", "(_a, b=)"),
        ("a: ndarray[dtype=f, shape=(*, 3)], *, b: str = ',)') -> (int)", "(a, kw:b=)"),
        ("f: Callable[[int, int], int], *args, k: int, **kwargs)", "(f, *args, kw:k, **kwargs)"),
    ],
)
def test_signatures_in_docstrings(text, expected):
    assert spell([parse_signature(text)]) == expected
