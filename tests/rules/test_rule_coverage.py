"""No rule and no circumstance goes without a fixture."""

import importlib
import re
from pathlib import Path

import pytest
from harness import ROOT
from oracle import parse_findings


def expected_findings():
    for path in Path(__file__).parent.glob("test_*.py"):
        for case in getattr(importlib.import_module(path.stem), "CASES", []):
            for findings in case.views().values():
                yield from parse_findings(findings)


@pytest.mark.parametrize("table, words", [("RULE", slice(1)), ("CIRCUMSTANCE", slice(3, None))])
def test_each_entry_has_a_fixture(table, words):
    text = "".join(path.read_text() for path in (ROOT / "signatures/diff/rules").glob("*.def"))
    defined = set(re.findall(rf'^{table}\(\w+, "([^"]+)"', text, re.MULTILINE))
    assert {word for finding in expected_findings() for word in finding[words]} == defined
