"""What `when` says around its events, its filters, and `search` for changes."""

import pytest
from harness import Sigtrail, write_files
from stored import HEADER, add, function, snapshot, sql

COMMIT = "0123456789abcdef0123456789abcdef01234567"
HEADERS = {
    "12.9.1": "enum e { OLD = 1 }; struct s { int was; }; int f(int a, int b);\n"
    "typedef int gone_t; typedef int kept_t;\n#define alias_t kept_t\n#define LIMIT 4\n",
    "13.0.2": "enum e { NEW = 1 }; struct s { int is; }; long f(long a, int c);"
    "typedef int kept_t;",
    "13.1.0": "enum e { NEW = 2 }; struct s { long is; }; long f(long a, int c);",
}


def add_files(sigtrail, version, files):
    folder = write_files(sigtrail.folder / version, files)
    sigtrail.run("add", folder, "--package", "demo", "--version", version, status=0)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("timeline"))
    for version, header in HEADERS.items():
        add_files(sigtrail, version, {"demo.h": header})
    return sigtrail


def when(sigtrail, *arguments):
    return sigtrail.json("when", *arguments, status=0)["matches"][0]


def found(sigtrail, *arguments):
    return [change["name"] for change in sigtrail.json("search", *arguments)["changes"]]


def test_an_event_has_its_date_its_commit_and_its_doubts(sigtrail):
    add(sigtrail, "1.0", HEADER, function("f"))
    add(sigtrail, "1.1", evidence="symbols")
    add(sigtrail, "1.4", HEADER, more=f"origin={COMMIT} date=2025-06-12")
    assert when(sigtrail, "f")["events"][0]["skips_numbers"]
    assert "seem to be missing" in sigtrail.text("when", "f")
    rows = "('demo', '1.2', 'x86_64', 'broken'), ('demo', '2', 'x86_64', NULL)"
    sql(sigtrail.database, f"INSERT INTO missing VALUES{rows}")
    (event,) = when(sigtrail, "f")["events"]
    assert (event["date"], event["commit"], event["undecided"]) == ("2025-06-12", COMMIT, ["1.1"])
    assert event["missing"] == [{"version": "1.2", "reason": "broken"}]
    text = sigtrail.text("when", "f")
    assert "1.0 → 1.4  2025-06-12  commit 0123456789ab" in text
    assert "1.2 is not stored" in text and "1.1 lacked the evidence" in text


def test_a_date_is_no_part_of_the_content(sigtrail):
    add(sigtrail, "1", HEADER)
    assert add(sigtrail, "1", HEADER, more="date=2025-06-12")["action"] == "unchanged"
    assert sigtrail.json("list")["releases"][0]["date"] == "2025-06-12"


def test_releases_that_were_read_differently_say_so(sigtrail):
    add(sigtrail, "1", HEADER, extractor=0)
    assert "--replace" in sigtrail.text("add", snapshot(sigtrail, "2", HEADER, function("f")))
    assert when(sigtrail, "f")["events"][0]["read_differently"] == ["extractor"]
    assert "different versions of sigtrail" in sigtrail.text("when", "f")
    assert "another version of sigtrail" in sigtrail.text("diff", "demo@1", "demo@2")


@pytest.mark.parametrize("old, new", [("OLD", "NEW"), ("s.was", "s.is")])
def test_a_rename_is_followed(demo, old, new):
    sequel = when(demo, old)["continues_as"]
    assert {event["version"] for event in sequel["events"]} == {"13.1.0"}
    assert f"goes on as {new}" in demo.text("when", old)


def test_a_python_move_is_followed(sigtrail):
    code = "def rotate(tensor, angle{}):\n    return tensor * angle\n"
    for version, module, more in ("1", "a", ""), ("2", "b", ""), ("3", "b", ", axis"):
        files = {f"pkg/{name}.py": "" for name in ("__init__", "a", "b")}
        add_files(sigtrail, version, {**files, f"pkg/{module}.py": code.format(more)})
    sequel = when(sigtrail, "pkg.a.rotate")["continues_as"]
    assert sequel["name"] == "pkg.b.rotate"
    assert [event["kind"] for event in sequel["events"]] == ["parameter-added"]


def test_changes_to_one_signature_show_it_once(demo):
    assert len(when(demo, "f")["events"]) == 3
    assert demo.text("when", "f").count("long f(long a, int c)") == 1


def test_when_takes_filters(demo):
    def versions(*filters):
        return [event["version"] for event in when(demo, "s", *filters)["events"]]

    assert versions("--until", "13.0") == versions("--kind", "renamed") == ["13.0.2"]
    assert versions("--since", "13.1") == versions("--severity", "abi-break") == ["13.1.0"]
    assert "no change passes" in demo.text("when", "s", "--version", "1")
    assert "'typdef'" in demo.error("when", "s", "--kind", "typdef")
    assert "'bad'" in demo.error("when", "s", "--severity", "bad")


def test_search_lists_changes(demo):
    assert found(demo, "--kind", "typedef-removed", "--version", "13.0") == ["alias_t", "gone_t"]
    assert found(demo, "kept*", "--kind", "*-removed") == ["kept_t"]
    assert found(demo, "--kind", "parameter-renamed") == ["f"]
    assert "No stored change" in demo.text("search", "--version", "14", status=1)
    assert "usage" in demo.error("search")
