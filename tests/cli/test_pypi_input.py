"""pypi: inputs, with the real pip and an index of our own."""

import os
import platform
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import PROGRAM, write_files
from packaging_tools import (
    HEADER,
    assert_kept_nowhere,
    dead_server,
    identity_of,
    kept_files,
    refusal_of,
    serving,
    snapshot_of,
    start,
    survivors,
    tar_bytes,
    using_index,
    wheel_bytes,
)

LINUX = f"manylinux2014_{platform.machine()}"


@pytest.fixture(autouse=True)
def index(sigtrail, tmp_path):
    def wheel(version, tags, metadata=""):
        content = wheel_bytes("demo_lib", version, {"api.h": HEADER}, metadata)
        return {f"demo_lib-{version}-{tags}.whl": content}

    files = {
        **wheel("1.0.0", "py3-none-any", "Requires-Dist: absent\nRequires-Python: <3\n"),
        **wheel("2.0+cpu", f"cp35-cp35m-{LINUX}"),
        **wheel("2.0+cpu", f"cp36-cp36m-{LINUX}"),
        **wheel("2.0+cpu", "cp37-cp37m-win_amd64"),
        "demo_lib-3.0.tar.gz": tar_bytes({"demo_lib-3.0/setup.py": "raise SystemExit(1)"}, "gz"),
    }
    write_files(tmp_path / "index/demo-lib", files)
    with serving(tmp_path / "index") as url:
        sigtrail.environment.update(using_index(url))
        yield


def test_cache_needs_no_client_until_it_is_damaged(sigtrail, tmp_path):
    assert identity_of(sigtrail, "pypi:Demo.Lib==1.0") == ("demo-lib", "1.0.0")
    snapshot = snapshot_of(sigtrail, "pypi:demo_lib==1.0", PATH="/absent")
    (cached,) = (tmp_path / "cache/sigtrail").rglob("*.whl")
    cached.write_bytes(cached.read_bytes()[::-1])
    assert "pip is not installed" in refusal_of(sigtrail, "pypi:demo-lib==1.0", PATH="/absent")
    assert snapshot_of(sigtrail, "pypi:demo-lib==1.0") == snapshot
    record = cached.with_name("record")
    whole, wheel = record.read_text(), cached.read_bytes()
    for damaged in (whole.replace("\n1.0.0\n", "\n1.0.8\n"), "", "\0\n\n\n"):
        write_files(cached.parent, {"record": damaged, cached.name: wheel})
        assert "pip is not installed" in refusal_of(sigtrail, "pypi:demo-lib==1.0", PATH="/absent")


def test_the_pip_beside_the_program_serves_if_the_path_has_no_recent_one(sigtrail, tmp_path):
    old_pip = """#!/bin/sh\necho 'no such option: --no-input' >&2; exit 2\n"""
    (write_files(tmp_path / "old", {"pip3": old_pip}) / "pip3").chmod(0o755)
    assert "pip 21.2" in refusal_of(sigtrail, "pypi:demo-lib==1.0", PATH=str(tmp_path / "old"))
    (tmp_path / "venv").mkdir()
    (tmp_path / "venv/pip").write_text(f'#!/bin/sh\nexec {sys.executable} -m pip "$@"\n')
    (tmp_path / "venv/pip").chmod(0o755)
    command = [shutil.copy(PROGRAM, tmp_path / "venv"), "dump", "pypi:demo-lib==1.0"]
    environment = {**sigtrail.environment, "PATH": tmp_path / "old"}
    assert b"demo-lib" in subprocess.check_output(command, env=environment)


def test_concurrent_runs_share_a_cache(sigtrail, tmp_path):
    def fetch(_):
        return identity_of(sigtrail, "pypi:demo-lib==1.0.0", SIGTRAIL_CACHE="shared cache")

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(fetch, range(4))) == {("demo-lib", "1.0.0")}
    assert len(list((tmp_path / "shared cache").rglob("*.whl"))) == 1


def test_wheel_for_another_python(sigtrail):
    assert f"demo_lib-2.0+cpu-cp36-cp36m-{LINUX}.whl" in snapshot_of(sigtrail, "pypi:demo-lib==2.0")


@pytest.mark.parametrize(
    "spec, cause",
    [
        ("pypi:demo-lib==1.5", "does not exist for this platform; the nearest are 1.0.0, 2.0+cpu"),
        ("pypi:demo-lib==3.0", "has no wheel"),
        ("pypi:absent==1.0", "no package absent"),
        ("pypi:demo-lib", "the version is missing; write pypi:NAME==VERSION"),
        ("pypi:demo-lib>=1", "not one exact version"),
        ("pypi:demo-lib==1/../2", "not one exact version"),
        ("pypi:--help==1", "not a package name"),
        ("pypi:_r==1", "not a package name"),
        ("pypi:demo-lib==1;os_name=='posix'", "not one exact version"),
        ("pypi:demo-lib@file:///demo.whl", "not one exact version"),
        ("conda:demo.conda=1", "not a package name"),
        ("conda:channel::demo=1", "not one exact version"),
        ("conda:demo", "the version is missing; write conda:NAME=VERSION"),
        ("conda:-c=1", "not a package name"),
    ],
)
def test_errors_give_the_cause(sigtrail, spec, cause):
    message = refusal_of(sigtrail, spec)
    assert spec in message and cause in message


def test_unreachable_index_keeps_its_password(sigtrail):
    with dead_server() as address:
        url = f"http://someone:hunter2@{address}/simple"
        message = refusal_of(sigtrail, "pypi:demo-lib==1.0", PIP_INDEX_URL=url)
    assert "cannot reach" in message
    assert "hunter2" not in message and "someone" not in message


def test_a_version_is_never_taken_for_a_local_source_package(sigtrail, tmp_path):
    setup = f"open({str(tmp_path / 'ran')!r}, 'w')"
    write_files(tmp_path, {"demo-lib==1+a.tar": tar_bytes({"demo/setup.py": setup})})
    assert "does not exist" in refusal_of(sigtrail, "pypi:demo-lib==1+a.tar")
    assert not (tmp_path / "ran").exists()


def test_settings_for_installing_and_a_lack_of_a_cache_are_no_obstacle(sigtrail, tmp_path):
    settings = f"[global]\nrequire-virtualenv=1\nrequire-hashes=1\nconstraint={tmp_path}/pins\n"
    write_files(tmp_path, {"pip.conf": settings + "no-binary=:all:\n", "pins": "demo-lib==9\n"})
    homeless = {"XDG_CACHE_HOME": "", "HOME": "", "PIP_CONFIG_FILE": "pip.conf"}
    run = start(sigtrail, "dump", "pypi:demo-lib==1.0", **homeless)
    output = run.communicate()[0]
    assert "declared_function" in output and "downloads will not be kept" in output
    assert kept_files(sigtrail) == []


def test_a_full_disk_is_not_held_against_the_one_release_that_is_not_yanked(sigtrail, tmp_path):
    wheel = wheel_bytes("big", "1!2.0", {"api.h": HEADER, "weights": os.urandom(900_000)})
    links = '<!DOCTYPE html><a href="big-1%212.0-py3-none-any.whl">big</a>'
    links += '<a href="big-1.0-py3-none-any.whl" data-yanked="Broken.\nSorry.">big</a>'
    write_files(tmp_path / "index/big", {"big-1!2.0-py3-none-any.whl": wheel, "index.html": links})
    output = start(sigtrail, "track", "pypi:big", file_size=500_000).communicate()[0]
    assert "no room for the download" in output
    assert kept_files(sigtrail) == []
    with sqlite3.connect(sigtrail.database) as database:
        missing = database.execute("SELECT version, reason FROM missing").fetchall()
    assert missing == [("1!2.0", None)]


def test_interrupted_track_leaves_nothing_and_keeps_no_password(sigtrail, tmp_path):
    for version in ("1.0", "2.0"):
        wheel = wheel_bytes("two", version, {"api.h": HEADER})
        write_files(tmp_path, {f"index/two/two-{version}-py3-none-any.whl": wheel})
    downloads, ended = threading.Semaphore(0), threading.Event()
    stalls = iter([False, True, False])

    def midway():
        if next(stalls):
            downloads.release()
            ended.wait()

    with serving(tmp_path / "index", "ada:hunter2", midway) as url:
        sigtrail.environment["PIP_INDEX_URL"] = url.replace("//", "//ada:hunter2@")
        run = start(sigtrail, "track", "pypi:two")
        assert downloads.acquire(timeout=300)
        run.terminate()
        assert run.wait() == -signal.SIGTERM and survivors(run) == []
        ended.set()
        assert [path.name for path in kept_files(sigtrail)] == [
            "record",
            "two-1.0-py3-none-any.whl",
        ]
        again = sigtrail.run("dump", "pypi:two==2.0", status=0)
    assert "hunter2" not in run.communicate()[0] + again.stdout + again.stderr
    assert_kept_nowhere(sigtrail, "hunter2")
