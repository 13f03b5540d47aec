"""The guard of EXTRACTOR_VERSION and DIFF_VERSION, which each rule's test goes through."""

import pytest
from digests import Digests, Ledger

VERSIONS = {"DIFF_VERSION": "1", "EXTRACTOR_VERSION": "1", "clang": "14", "gcc": "12"}
RECORDED = Digests("inputs", "snapshots", "changes")


def ledger_after(raised, is_recording):
    first = Ledger("", VERSIONS, is_recording=True)
    first.check(RECORDED)
    return Ledger(first.text(), {**VERSIONS, raised: "2"}, is_recording)


@pytest.mark.parametrize(
    "now, right, wrong",
    [
        (Digests("inputs", "other", "changes"), "EXTRACTOR_VERSION", "DIFF_VERSION"),
        (Digests("inputs", "snapshots", "other"), "DIFF_VERSION", "EXTRACTOR_VERSION"),
    ],
)
def test_other_output_is_recorded_only_with_its_own_version_raised(now, right, wrong):
    with pytest.raises(AssertionError, match=f"raise {right}"):
        ledger_after(wrong, is_recording=True).check(now)
    with pytest.raises(AssertionError, match="--record-digests"):
        ledger_after(right, is_recording=False).check(now)
    ledger = ledger_after(right, is_recording=True)
    ledger.check(now)
    assert Ledger(ledger.text(), VERSIONS).recorded == {"inputs": now}


def test_the_digests_are_those_of_these_compilers(ledger):
    if not ledger.is_recording and not ledger.keeps("gcc", "clang"):
        pytest.skip("digests.txt was recorded with other compilers")
    assert ledger.is_recording or ledger.recorded_versions == ledger.versions
