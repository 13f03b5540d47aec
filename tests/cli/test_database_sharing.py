"""The database stores what repeats once, and both sigtrail and plain SQL get each text back."""

import re

import pytest
from stored import HEADER, add, count_rows, sql

PARAMETERS = "".join(f'\n  parameter p{i} type="text int" value={i}' for i in range(20))

# Each has a text that is, or looks like, something that the storage abbreviates.
AWKWARD = [
    "python a.a variable value=a.a file=a.py",
    'python a.b function owner=a note="see file=a.py, owner=a.b" file="a b.py"',
    "python a.c alias target=a.b file=a.py",
    "python a.d class file=a.py\n  base a.d\n  field a value=a.d\n  field b value=ab",
    r'python a.e variable value="\x01\x02\x03 e a.e" file=a.py',
    'python "a.\u00e9" variable value="a.\u00e9"',
    "source ns::f scope=(int) function owner=ns type=int target=_ZN2ns1fEi file=a.h",
    'source "ns::operator/" scope=(int) function type=int file=a.h',
    "source ::g function type=int file=a.h",
]


def signatures_in(dump):
    entities = re.findall(r"(?m)^(?:python|source) .*(?:\n  .*)*", dump)
    return sorted(re.sub(r'^\w+ ("[^"]*"|\S+) (scope=\S+ )?', "", each) for each in entities)


def test_awkward_signatures_come_back_whole(sigtrail):
    add(sigtrail, "1", HEADER, *AWKWARD, evidence="headers python")
    dump = sigtrail.text("dump", "1-None.snapshot")
    assert sigtrail.text("dump", "demo@1") == dump
    viewed = sql(sigtrail.database, "SELECT signature FROM v_signatures WHERE space <> 'header'")
    assert sorted(text for (text,) in viewed) == signatures_in(dump)
    assert len(viewed) == len(AWKWARD)


def test_the_views_give_the_texts_of_changes_as_diff_does(sigtrail):
    module = "python a scope=module module file=a.py"
    add(sigtrail, "1", HEADER, module, *AWKWARD, evidence="headers python")
    changed = [
        r'python a.e variable value="\x02\x01 e" file=a.py',
        "python a.f function" + PARAMETERS,
    ]
    add(sigtrail, "2", HEADER, module, *changed, evidence="headers python")
    changes = sigtrail.json("diff", "1-None.snapshot", "2-None.snapshot", "--all")["changes"]
    expected = {(each["name"], each["old"], each["new"]) for each in changes}
    assert len(expected) > 5
    viewed = sql(
        sigtrail.database, "SELECT name, old_text, new_text FROM v_changes WHERE NOT folded"
    )
    assert set(viewed) == expected


def methods(count):
    return [
        f"python m{i}.C.run function owner=m{i}.C file=m{i}.py{PARAMETERS}" for i in range(count)
    ]


def test_methods_of_different_classes_share_their_signature(sigtrail):
    add(sigtrail, "1", *methods(50), evidence="python")
    assert sql(sigtrail.database, "SELECT count(DISTINCT signature) FROM spans") == [(1,)]
    assert len(set(sql(sigtrail.database, "SELECT signature FROM v_signatures"))) == 50


def test_a_changed_parameter_costs_its_own_line_only(sigtrail):
    add(sigtrail, "1", *methods(1), evidence="python")
    add(sigtrail, "2", methods(1)[0].replace("value=7", "value=8"), evidence="python")
    lines = "SELECT count(*) FROM contents WHERE instr(bytes, CAST('  parameter' AS BLOB))"
    assert sql(sigtrail.database, lines) == [(21,)]


@pytest.mark.parametrize("kept", [None, "1", "2"])
def test_removing_keeps_what_is_used_and_nothing_else(sigtrail, kept):
    add(sigtrail, "1", HEADER, *AWKWARD, *methods(2), evidence="headers python")
    add(sigtrail, "2", HEADER, *methods(3), evidence="headers python")
    for version in {"1", "2"} - {kept}:
        sigtrail.run("remove", f"demo@{version}", status=0)
    assert sigtrail.json("db", "verify", status=0)["problems"] == []
    tables = ["contents", "content_hashes", "names", "prefixes", "name_hashes", "change_types"]
    left = [count_rows(sigtrail, table) for table in tables]
    sigtrail.database.unlink()
    if kept:
        sigtrail.run("add", f"{kept}-None.snapshot", status=0)
    assert left == [count_rows(sigtrail, table) if kept else 0 for table in tables]
