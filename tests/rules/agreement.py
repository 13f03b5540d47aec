"""Checks that compat and explain agree with a fixture's judge, or say that they cannot tell.

The fixture is stored as 1.0, with which its consumer works, and 2.0.
"""

from dataclasses import dataclass


@dataclass
class Opinions:
    """What the commands say of one consumer."""

    compat: dict  # by version
    explain: list  # the findings for the error that 2.0 gave


def ask(sigtrail, consumer, error):
    compat = {
        version: sigtrail.json("compat", consumer, "--against", f"fixture@{version}")
        for version in ("1.0", "2.0")
    }
    findings = sigtrail.json("explain", "-", stdin=error)["findings"] if error.strip() else []
    return Opinions(compat, findings)


def listed(report, key):
    return [use for package in report["packages"] for use in package[key]]


def versions(ranges):
    return {version for pair in ranges for version in pair}


def check(opinions, fails, is_visible=True):
    """`is_visible` is false for a failure that nothing stored can show."""
    old, new = opinions.compat.values()
    assert listed(old, "blockers") == [], "compat blocks the release that works"
    if not fails:
        assert listed(new, "blockers") == [], "compat blocks a release that works"
    elif is_visible and not listed(new, "blockers"):
        assert not new["complete"], "compat is sure of a release that fails"
    for finding in opinions.explain:
        # An error may name a method that the consumer reached only with 2.0, such as a base's.
        if finding["cause"] != "unknown":
            assert "1.0" not in versions(finding["fails"]), finding
        assert "2.0" not in versions(finding["works"]), finding
