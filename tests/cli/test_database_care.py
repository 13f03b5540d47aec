"""db verify, db merge, the SQL views, and a database under accidents."""

import resource
import shutil

import pytest
from harness import obey_permissions
from stored import HEADER, add, function, snapshot, sql, versions


@pytest.fixture
def three(sigtrail):
    add(sigtrail, "1", HEADER, function("f"), function("g"))
    add(sigtrail, "2", HEADER, function("f", "long"), more="date=2025-06-12")
    add(sigtrail, "3", HEADER, function("f", "long"), function("h"))
    return sigtrail


def large_release(sigtrail):
    return snapshot(sigtrail, "4", HEADER, *(function(f"f{i:05}") for i in range(20000)))


@pytest.mark.parametrize(
    "damage, problem",
    [
        ("DELETE FROM spans WHERE since = 3", "demo 3 is damaged"),
        ("UPDATE spans SET until = 0", "spans that overlap"),
        ("UPDATE spans SET until = 77 WHERE until", "at no release"),
        ("UPDATE contents SET bytes = replace(bytes, 'long', 'char')", "demo@2: its content"),
        ("DELETE FROM contents", "without a name or signature"),
        ("UPDATE comparisons SET diff_version = 0", "1 → 2: the comparison is missing"),
        (
            "DELETE FROM changes WHERE type IN"
            " (SELECT id FROM change_types WHERE kind = 'function-added')",
            "2 → 3: the stored changes",
        ),
        ("DELETE FROM contents WHERE id IN (SELECT abs(new_text) FROM changes)", "their texts"),
        ("UPDATE changes SET member = 7777", "their texts"),
        (
            "INSERT INTO requirements VALUES(x'00', '[0,7777]')",
            "requirements with a missing piece: 1",
        ),
        ("DELETE FROM name_series", "queries would not find"),
        ("DELETE FROM name_hashes", "queries would not find"),
    ],
)
def test_verify_names_damaged_rows(three, damage, problem):
    assert three.json("db", "verify", status=0) == {"schema": 1, "releases": 3, "problems": []}
    sql(three.database, damage)
    assert problem in three.text("db", "verify", status=1)


def test_verify_finds_damaged_pages_and_absent_files(three):
    whole = three.database.read_bytes()
    three.database.write_bytes(whole[:8192] + b"\xff" * 4096 + whole[12288:])
    assert "SQLite" in three.text("db", "verify", status=1)
    three.database.write_bytes(whole[: len(whole) // 2])
    assert "malformed" in three.error("db", "verify")
    assert "absent.db" in three.error("db", "verify", "--db", "absent.db")
    assert not (three.folder / "absent.db").exists()


def test_a_tag_is_removed_without_the_version_that_it_resembles(three):
    add(three, "v2", HEADER, function("f", "char"))
    assert "char" in three.text("show", "f", "--version", "v2")
    assert "char" in three.text("dump", "demo@v2")
    three.run("remove", "demo@v2", status=0)
    assert versions(three) == ["1", "2", "3"]
    three.run("remove", "demo@v2", status=0)
    assert versions(three) == ["1", "3"]


def test_merge_is_idempotent_and_all_or_nothing(three):
    three.run("add", snapshot(three, "0", HEADER), "--db", "new.db", status=0)
    three.run("add", snapshot(three, "2", HEADER), "--db", "rival.db", status=0)
    message = three.error("db", "merge", "new.db", "rival.db")
    assert "rival.db" in message and "demo 2" in message and "--replace" in message
    assert "absent.db" in three.error("db", "merge", "new.db", "absent.db")
    assert versions(three) == ["1", "2", "3"]
    receipt = three.json("db", "merge", "new.db", "rival.db", "--replace")
    assert (receipt["added"], receipt["replaced"]) == (1, 1)
    assert three.json("db", "merge", "new.db", "rival.db", three.database)["unchanged"] == 6
    three.run("db", "verify", status=0)


def test_merge_carries_sources_and_missing_versions_but_no_damage(three):
    sql(three.database, "INSERT INTO tracked VALUES('demo', 'pypi:demo', NULL)")
    rows = "('demo', '0', 'x86_64', NULL), ('demo', '5', 'x86_64', 'broken')"
    sql(three.database, f"INSERT INTO missing VALUES{rows}")
    team = three.folder / "team.db"
    three.run("add", snapshot(three, "0", HEADER), "--db", team, status=0)
    three.run("db", "merge", three.database, "--db", team, status=0)
    assert sql(team, "SELECT source FROM tracked") == [("pypi:demo",)]
    assert sql(team, "SELECT version, reason FROM missing") == [("5", "broken")]
    sql(three.database, "UPDATE contents SET bytes = replace(bytes, 'long', 'char')")
    assert "damaged" in three.error("db", "merge", three.database, "--db", "other.db")
    three.run("remove", "demo", "--db", team, status=0)
    assert sql(team, "SELECT package FROM tracked UNION SELECT package FROM missing") == []


def test_the_views_agree_with_the_commands(three):
    dates = sql(three.database, "SELECT version, date FROM v_releases ORDER BY position")
    assert dates == [("1", None), ("2", "2025-06-12"), ("3", None)]
    rows = sql(three.database, "SELECT version, signature FROM v_signatures WHERE name = 'f'")
    assert {version: "long" in text for version, text in rows} == {"1": 0, "2": 1, "3": 1}
    columns = "previous", "version", "name", "kind", "severity"
    changes = three.json("search", "--since", "1", status=0)["changes"]
    rows = sql(three.database, f"SELECT {','.join(columns)} FROM v_changes")
    assert sorted(rows) == sorted(tuple(change[key] for key in columns) for change in changes)


def test_a_killed_add_leaves_the_release_whole_or_absent(three):
    release, log = large_release(three), three.folder / "sigtrail.db-wal"
    adding = three.start("add", release)
    while adding.poll() is None:
        try:
            if log.stat().st_size:
                adding.kill()
        except FileNotFoundError:
            pass
    adding.communicate()
    assert versions(three) in (list("123"), list("1234"))
    three.run("db", "verify", status=0)
    three.run("add", release, status=0)


def test_a_full_disk_loses_nothing(three):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    adding = three.start("add", large_release(three), prepare=fill_disk)
    assert "sigtrail.db: " in adding.communicate()[0] and adding.returncode == 2
    assert versions(three) == list("123")
    three.run("db", "verify", status=0)


@pytest.mark.parametrize("file, folder", [(0o444, 0o755), (0o644, 0o555), (0o444, 0o555)])
def test_a_read_only_copy_can_be_queried(three, file, folder):
    copy = three.folder / "odd ?#% name" / "copy.db"
    copy.parent.mkdir()
    shutil.copy(three.database, copy)
    copy.chmod(file)
    copy.parent.chmod(folder)
    for expected, *command in (
        ("function-removed", "when", "g"),
        ("no problem", "db", "verify"),
        ("read-only", "remove", "demo"),
    ):
        running = three.start(*command, "--db", copy, prepare=obey_permissions)
        assert expected in running.communicate()[0]
    copy.parent.chmod(0o755)
    assert list(copy.parent.iterdir()) == [copy]


def test_a_link_in_a_read_only_folder_leads_to_a_writable_database(three):
    link = three.folder / "links" / "linked.db"
    link.parent.mkdir()
    link.symlink_to(three.database)
    link.parent.chmod(0o555)
    running = three.start("remove", "demo@3", "--db", link, prepare=obey_permissions)
    output = running.communicate()[0]
    link.parent.chmod(0o755)
    assert running.returncode == 0, output


@pytest.mark.parametrize("home", ["", "/dev/null"])
def test_without_a_home_the_error_says_how_to_name_a_database(sigtrail, home):
    assert "--db" in sigtrail.error("list", SIGTRAIL_DB="", XDG_DATA_HOME="", HOME=home)
