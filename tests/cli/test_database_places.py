"""A database that is absent, locked, or on a network file system."""

import os
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from harness import build_library, write_files
from stored import HEADER, add, function, snapshot, versions

# Stands in for NFS. With $LOCK_ERROR, every lock fails with that errno.
NFS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#define NEXT(name, ...) ((int (*)())dlsym(RTLD_NEXT, #name))(__VA_ARGS__)
#define STATFS(name) int name(const char *path, long *status) { \\
    int result = NEXT(name, path, status); *status = 0x6969; return result; }
#define FCNTL(name) int name(int file, int command, void *argument) { \\
    if (command >= 5 && command <= 7 && getenv("LOCK_ERROR")) \\
        return errno = atoi(getenv("LOCK_ERROR")), -1; \\
    return NEXT(name, file, command, argument); }
STATFS(statfs) STATFS(statfs64) FCNTL(fcntl) FCNTL(fcntl64)
"""
ENOLCK, ENOSYS, ESTALE = "37", "38", "116"
QUERIES = [("when", "f"), ("show", "f"), ("search", "f"), ("list",), ("explain", "log")]
QUERIES += [("compat", "app.py"), ("site", "-o", "pages"), ("doctor", "site")]


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    return build_library(tmp_path_factory.mktemp("nfs") / "nfs.so", NFS, "-std=gnu11")


def mount(sigtrail, shim):
    options = sigtrail.environment["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    sigtrail.environment.update(LD_PRELOAD=str(shim), ASAN_OPTIONS=options)


def journal_of(sigtrail):
    with closing(sqlite3.connect(sigtrail.database)) as database:
        return database.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query[0])
def test_a_query_names_an_absent_database_and_creates_nothing(sigtrail, query):
    files = {"log": "ModuleNotFoundError: No module named 'a'\n", "app.py": "import a\n"}
    files["site/b-1.dist-info/METADATA"] = "Name: b\nVersion: 1\n"
    files.update({"site/b-1.dist-info/RECORD": "b.py,,\n", "site/b.py": "import a\n"})
    write_files(sigtrail.folder, files)
    given = sigtrail.run(*query, "--db", "typo/team.db", status=1 if "doctor" in query else 2)
    assert "typo/team.db" in given.stderr
    named = sigtrail.run(*query, status=(0, 1, 2), SIGTRAIL_DB="typo/team.db")
    assert "typo/team.db does not exist" in named.stderr
    home = str(sigtrail.folder / "typo")
    default = sigtrail.run(*query, status=named.returncode, SIGTRAIL_DB="", XDG_DATA_HOME=home)
    assert "does not exist" not in default.stderr
    assert not (sigtrail.folder / "typo").exists()


@pytest.mark.parametrize("command, status", [(("remove", "demo"), 2), (("db", "refresh"), 0)])
def test_an_update_creates_nothing(sigtrail, command, status):
    assert "typo/team.db: no such" in sigtrail.error(*command, "--db", "typo/team.db")
    assert "does not exist" in sigtrail.run(*command, status=status).stderr
    assert list(sigtrail.folder.iterdir()) == []


def test_a_write_needs_a_regular_file(sigtrail):
    os.mkfifo(sigtrail.folder / "pipe")
    assert "regular file" in sigtrail.error("add", snapshot(sigtrail, "1", HEADER), "--db", "pipe")
    assert "empty" in sigtrail.text("list", "--db", "pipe")


@pytest.mark.parametrize(
    "command",
    [
        ("db", "merge", "sigtrail.db", "--db", "new.db", "-o", "sigtrail.db"),
        ("diff", "demo@1", "demo@1", "--report", "json=sigtrail.db"),
        ("doctor", ".", "--constraints", "sigtrail.db"),
    ],
    ids=lambda command: command[0],
)
def test_output_does_not_overwrite_a_database(sigtrail, command):
    add(sigtrail, "1", HEADER)
    assert "is a database" in sigtrail.error(*command)
    assert versions(sigtrail) == ["1"]
    sigtrail.run("list", "-o", "1-None.snapshot", status=0)


def test_a_network_file_system_gets_no_shared_memory(sigtrail, shim):
    add(sigtrail, "1", HEADER, function("f"))
    assert journal_of(sigtrail) == "wal"
    mount(sigtrail, shim)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(versions, [sigtrail] * 4)) == [["1"]] * 4
    assert journal_of(sigtrail) == "delete"
    sigtrail.database.unlink()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda version: add(sigtrail, version, HEADER), "1234"))
    assert (versions(sigtrail), journal_of(sigtrail)) == (list("1234"), "delete")
    sigtrail.run("db", "verify", status=0)


@pytest.mark.parametrize("error", [ENOLCK, ENOSYS])
def test_without_locks_queries_work_and_writes_are_refused(sigtrail, shim, error):
    add(sigtrail, "1", HEADER, function("f"))
    before = sigtrail.database.read_bytes()
    mount(sigtrail, shim)
    assert sigtrail.json("when", "f", status=0, LOCK_ERROR=error)["matches"]
    assert "has no locks" in sigtrail.error("remove", "demo", LOCK_ERROR=error)
    assert sigtrail.database.read_bytes() == before


def test_a_stale_handle_is_named(sigtrail, shim):
    mount(sigtrail, shim)
    add(sigtrail, "1", HEADER)
    assert "Stale file handle" in sigtrail.error("list", LOCK_ERROR=ESTALE)


def test_a_lock_is_waited_out_but_not_for_ever(sigtrail, shim):
    mount(sigtrail, shim)
    add(sigtrail, "1", HEADER)
    release = snapshot(sigtrail, "2", HEADER)
    with closing(sqlite3.connect(sigtrail.database, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        patient = sigtrail.start("add", release, stdout=subprocess.DEVNULL)
        for limit, *command in ("query-lock-seconds", "list"), ("lock-seconds", "add", release):
            message = sigtrail.error(*command, "--limit", f"{limit}=1")
            assert "sigtrail.db: another process" in message and f"--limit {limit}=N" in message
        assert patient.poll() is None
    assert patient.wait() == 0 and versions(sigtrail) == ["1", "2"]
