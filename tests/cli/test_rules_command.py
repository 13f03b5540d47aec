"""`sigtrail rules`, and the reference page that it generates."""

import pytest
from harness import ROOT


def test_the_rules_page_is_current(sigtrail):
    page = sigtrail.text("rules", "--format", "markdown", status=0)
    advice = "run sigtrail rules --format markdown -o docs/rules.md"
    assert page == (ROOT / "docs/rules.md").read_text(encoding="utf-8"), advice


def test_every_kind_is_listed_and_says_why_and_what_to_do(sigtrail):
    listing = sigtrail.text("rules", status=0)
    for rule in sigtrail.json("rules", status=0)["rules"]:
        assert f"\n  {rule['kind']} " in listing
        assert rule["explanation"].endswith(".") and rule["advice"].endswith(".")
        assert "|" not in rule["explanation"] + rule["advice"], "a pipe ends a cell of the page"


def test_one_kind_or_circumstance(sigtrail):
    (rule,) = sigtrail.json("rules", "field-added", status=0)["rules"]
    assert (rule["severity"], rule["breaks"]) == ("abi-break", ["binary"])
    text = " ".join(sigtrail.text("rules", "field-added", status=0).split())
    assert rule["explanation"] in text and rule["advice"] in text
    assert "the space was reserved" in sigtrail.text("rules", "reserved-space", status=0)


@pytest.mark.parametrize(
    "typed, suggestion",
    [
        ("feild-added", "did you mean field-added?"),
        ("soname", "did you mean soname-changed?"),
        ("zzzzzzzzzzzz", "'sigtrail rules' lists them"),
    ],
)
def test_an_unknown_kind_gets_a_suggestion(sigtrail, typed, suggestion):
    assert suggestion in sigtrail.error("rules", typed)
