"""What each released build wrote still opens whole, and what it offered is still offered."""

import json
import resource
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from harness import obey_permissions
from indexes import entries, history_file
from stored import sql

from released import project
from released.record import run_command

RECORDS = sorted(path.parent for path in Path(__file__).parent.glob("*/commands.jsonl"))


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def lost_from(released, current, where="output"):
    """What `current` lacks of `released`. Objects may gain fields, and lists items."""
    if isinstance(released, dict) and isinstance(current, dict):
        return [
            loss
            for key, value in released.items()
            for loss in (
                lost_from(value, current[key], f"{where}.{key}")
                if key in current
                else [f"{where}.{key} is gone"]
            )
        ]
    if isinstance(released, list) and isinstance(current, list):
        return [
            f"{where} lacks {item}"
            for item in released
            if all(lost_from(item, other) for other in current)
        ]
    same = released == current and type(released) is type(current)
    return [] if same else [f"{where} was {released!r} and is {current!r}"]


@pytest.fixture(params=RECORDS, ids=lambda record: record.name)
def record(request, sigtrail):
    shutil.copytree(request.param, sigtrail.folder, dirs_exist_ok=True)
    return request.param


@pytest.mark.parametrize(
    "current", [{"a": [{"b": 1}]}, {"a": [{"b": True}], "c": 2}, {"a": [], "c": 2}]
)
def test_a_lost_field_type_or_item_is_noticed(current):
    assert len(lost_from({"a": [{"b": 1}], "c": 2}, current)) == 1


@pytest.mark.parametrize(
    "folder, run",
    [
        pytest.param(folder, run, id=f"{folder.name}: {run['command']}")
        for folder in RECORDS
        for run in read_rows(folder / "commands.jsonl")
    ],
)
def test_a_command_keeps_its_fields_values_and_exit_status(folder, run, tmp_path):
    assert lost_from(run, run_command(folder, tmp_path, run["command"])) == []


def test_every_command_option_and_choice_is_still_offered(record, sigtrail):
    assert lost_from(dict(read_rows(record / "options.jsonl")), project.options_of(sigtrail)) == []


def test_snapshots_and_stored_releases_open_whole(record, sigtrail):
    for version in project.VERSIONS:
        written = (record / f"{version}.sigtrail").read_text()
        assert sigtrail.text("dump", f"{version}.sigtrail") == written
        assert sigtrail.text("dump", f"demo@{version}") == written


def test_the_views_keep_their_columns_and_rows_after_a_write(record, sigtrail):
    sigtrail.run("add", "2.0.sigtrail", status=0)
    for view in project.VIEWS:
        rows = project.read_view(sigtrail.database, view)
        assert lost_from(read_rows(record / f"{view}.jsonl"), rows, view) == []


def test_a_read_only_database_answers(record, sigtrail):
    sigtrail.database.chmod(0o444)
    answer = sigtrail.json("when", "demo_gone", status=0, prepare=obey_permissions)
    assert answer["matches"][0]["events"][0]["kind"] == "function-removed"
    assert sigtrail.database.read_bytes() == (record / "sigtrail.db").read_bytes()


def test_unchanged_input_passes_against_the_committed_baseline(record, sigtrail):
    project.build_release(sigtrail.folder / "built", "1.0")
    report = sigtrail.json("check", "--baseline", "baseline.sigtrail", "built", "--all", status=0)
    assert (report["changes"], report["gaps"]) == ([], [])


def test_changed_input_fails_against_the_committed_baseline(record, sigtrail):
    project.build_release(sigtrail.folder / "built", "2.0")
    report = sigtrail.json("check", "--baseline", "baseline.sigtrail", "built", "--all", status=1)
    released = read_rows(record / "commands.jsonl")[0]["output"]
    assert lost_from(released["changes"], report["changes"]) == []
    assert len(report["changes"]) == len(released["changes"])


def test_adding_a_stored_release_again_needs_no_replace(record, sigtrail):
    project.build_release(sigtrail.folder / "built", "1.0")
    for again in (["built", "--package", "demo", "--version", "1.0"], ["1.0.sigtrail"]):
        assert sigtrail.json("add", *again, status=0)["action"] == "unchanged"
    assert sigtrail.json("db", "verify", status=0)["problems"] == []


OF_SCHEMA_1 = pytest.mark.parametrize("record", [Path(__file__).parent / "517c709"], indirect=True)


def schema_of(database):
    return sql(database, "PRAGMA user_version")[0][0]


def test_a_query_migrates_the_database_to_what_adding_would_give(record, sigtrail):
    sql(sigtrail.database, "CREATE VIEW mine AS SELECT count(*) FROM v_changes")
    before = {view: project.read_view(sigtrail.database, view) for view in project.VIEWS}
    sigtrail.run("list", status=0)
    sigtrail.run("add", "1.0.sigtrail", "--db", "fresh.db", status=0)
    assert schema_of(sigtrail.database) == schema_of(sigtrail.folder / "fresh.db")
    assert {view: project.read_view(sigtrail.database, view) for view in project.VIEWS} == before
    assert sql(sigtrail.database, "SELECT * FROM mine") == [(len(before["v_changes"]),)]
    assert sigtrail.json("db", "verify", status=0)["problems"] == []


@OF_SCHEMA_1
def test_tables_that_were_made_on_first_use_are_migrated(record, sigtrail):
    digest = "(SELECT digest FROM releases WHERE version = '2.0')"
    packed = b"+pypi\0-\0+numpy<2\0+torch\0".hex()
    for statement in (
        "CREATE TABLE requirements(digest BLOB PRIMARY KEY, list BLOB NOT NULL)",
        f"INSERT INTO requirements VALUES({digest}, x'{packed}')",
        "CREATE TABLE unfinished(digest BLOB PRIMARY KEY, evidence TEXT NOT NULL)",
        f"INSERT INTO unfinished VALUES({digest}, 'dwarf')",
    ):
        sql(sigtrail.database, statement)
    (required,) = sigtrail.json("show", "demo", status=0)["required"]
    assert (required["python"], required["requirements"]) == (None, ["numpy<2", "torch"])
    releases = sigtrail.json("list", status=0)["releases"]
    assert [release["provisional"] for release in releases] == [False, True]
    assert schema_of(sigtrail.database) > 1


@OF_SCHEMA_1
def test_what_an_index_gave_is_not_read_again_after_a_migration(record, sigtrail):
    shutil.copy(sigtrail.database, sigtrail.folder / "publisher.db")
    sigtrail.run("site", "-o", "public", "--db", "publisher.db", status=0)
    checksum = entries(sigtrail.folder / "public")["demo"]["sha256"]
    history_file(sigtrail.folder / "public").unlink()
    assert "history.zst" in sigtrail.error("db", "merge", "public", "--db", "publisher.db")
    digests = b"".join(row[0] for row in sql(sigtrail.database, "SELECT digest FROM releases"))
    for statement in (
        "CREATE TABLE imports(package TEXT, location TEXT, checksum TEXT NOT NULL,"
        " digests BLOB NOT NULL, PRIMARY KEY(package, location))",
        f"INSERT INTO imports VALUES('demo', 'public', '{checksum}', x'{digests.hex()}')",
    ):
        sql(sigtrail.database, statement)
    assert sigtrail.json("db", "merge", "public", status=0)["unchanged"] == 2
    assert schema_of(sigtrail.database) > 1


def test_checking_merging_or_a_dry_run_leaves_it_as_it_is(record, sigtrail):
    assert sigtrail.json("db", "verify", status=0)["problems"] == []
    sigtrail.run("db", "merge", sigtrail.database, "--db", "merged.db", status=0)
    sigtrail.run("track", "--dry-run")
    assert sigtrail.database.read_bytes() == (record / "sigtrail.db").read_bytes()
    written = (record / "2.0.sigtrail").read_text()
    assert sigtrail.text("dump", "demo@2.0", "--db", "merged.db") == written


@OF_SCHEMA_1
def test_a_migration_without_room_loses_nothing(record, sigtrail):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    assert "demo" in sigtrail.run("list", status=0, prepare=limit_files).stdout
    assert "migrating" in sigtrail.run("db", "refresh", status=2, prepare=limit_files).stderr
    assert schema_of(sigtrail.database) == 1
    assert sigtrail.text("dump", "demo@1.0") == (record / "1.0.sigtrail").read_text()


@OF_SCHEMA_1
def test_a_query_does_not_wait_to_migrate(record, sigtrail):
    with closing(sqlite3.connect(sigtrail.database, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert "demo" in sigtrail.text("list", status=0)
    assert schema_of(sigtrail.database) == 1
