"""A database that another version of sigtrail filled."""

import pytest
from stored import HEADER, add, function, sql


@pytest.fixture
def history(sigtrail):
    add(sigtrail, "1", HEADER, function("f"), function("g"))
    add(sigtrail, "2", HEADER, function("f", "long"))
    return sigtrail


def events(report):
    return [event["kind"] for match in report["matches"] for event in match["events"]]


def test_stale_comparisons_are_named_until_they_are_redone(history):
    fresh = history.json("when", "g")
    assert "stale" not in fresh
    sql(history.database, "UPDATE comparisons SET diff_version = diff_version - 1")
    sql(history.database, "UPDATE change_types SET kind = 'macro-removed'")
    assert history.json("when", "g")["stale"] == ["demo"]
    assert "sigtrail db refresh" in history.text("when", "g")
    assert history.json("db", "verify", status=0)["stale"] == 1

    assert history.json("db", "refresh", status=0)["redone"] == 1
    assert history.json("when", "g") == fresh
    assert history.json("db", "refresh", status=0)["redone"] == 0


def test_an_unknown_kind_of_change_is_left_out_and_named(history):
    sql(
        history.database,
        "UPDATE change_types SET kind = 'function-teleported' WHERE kind = 'function-removed'",
    )
    report = history.json("when", "g", status=0)
    assert report["unknown_words"] == ["function-teleported"]
    assert "function-teleported" not in events(report)
    assert events(history.json("when", "f", status=0)) == ["return-type-changed"]
