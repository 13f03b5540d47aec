"""conda: inputs, with the real client and a channel of our own."""

import hashlib
import json
import os
import platform
import shutil
import signal
import threading

import pytest
from harness import write_files
from packaging_tools import (
    HEADER,
    assert_kept_nowhere,
    conda_bytes,
    identity_of,
    kept_files,
    refusal_of,
    serving,
    snapshot_of,
    start,
    survivors,
)

pytestmark = pytest.mark.skipif(
    not any(map(shutil.which, ["micromamba", "mamba", "conda"])), reason="no conda client"
)
PLATFORM = "linux-" + platform.machine().replace("x86_64", "64")


@pytest.fixture(autouse=True)
def channel(sigtrail, tmp_path):
    records = {}

    def publish(version, build, padding=0, **overrides):
        index = dict(name="demo", version=version, build=build, build_number=0, subdir="noarch")
        script = f"touch '{tmp_path}/script-ran'\n"
        files = {"api.h": HEADER, "bin/.demo-post-link.sh": script, "pad": os.urandom(padding)}
        content = conda_bytes(index, files)
        name = f"demo-{version}-{build}.conda"
        write_files(tmp_path / "channel/noarch", {name: content})
        checksum = hashlib.md5(content).hexdigest()
        records[name] = {**index, "depends": [], "size": len(content), "md5": checksum, **overrides}

    publish("1.2", "large_0", padding=5000)
    publish("1.2", "small_0", padding=1000)
    publish("1.2.1", "tiny_0")
    publish("2.9", "old_0")
    publish("2.10", "new_0")
    publish("3.0", "forged_0", md5="0123456789abcdef" * 2)
    publish("4.0", "big_0", padding=900_000)
    publish("5.0", "odd_0[url=elsewhere]")
    for subdir, packages in {"noarch": records, PLATFORM: {}}.items():
        repodata = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": packages}
        write_files(tmp_path / "channel", {f"{subdir}/repodata.json": json.dumps(repodata)})
    with serving(tmp_path) as url:
        sigtrail.environment.update(
            HOME=str(tmp_path),
            CONDA_CHANNELS=f"{url}/channel",
            CONDA_PKGS_DIRS=str(tmp_path / "packages"),
            SIGTRAIL_CACHE="",
            no_proxy="127.0.0.1",
        )
        yield


@pytest.mark.parametrize(
    "spec, chosen",
    [("1.2", "1.2-small_0"), ("1.2=large_0", "1.2-large_0"), ("1.2=l*", "1.2-large_0")],
)
def test_choice_of_build(sigtrail, tmp_path, spec, chosen):
    assert f"demo-{chosen}.conda" in snapshot_of(sigtrail, f"conda:demo={spec}")
    assert not (tmp_path / "script-ran").exists()


def test_version_prefix_takes_the_newest_and_is_cached(sigtrail):
    assert identity_of(sigtrail, "conda:demo=2") == ("demo", "2.10")
    assert identity_of(sigtrail, "conda:demo=2", PATH="/absent") == ("demo", "2.10")


@pytest.mark.parametrize(
    "spec, cause",
    [
        ("conda:demo=1.5", "version 1.5 does not exist"),
        ("conda:demo=1.2=other_0", "build other_0 does not exist"),
        ("conda:absent=1", "no package absent"),
        ("conda:demo=3.0", "failed"),
        ("conda:demo=5.0", "version 5.0 does not exist"),
    ],
)
def test_errors_give_the_cause(sigtrail, spec, cause):
    assert cause in refusal_of(sigtrail, spec)


def test_missing_client(sigtrail):
    assert "micromamba" in refusal_of(sigtrail, "conda:demo=1.2", PATH="/absent")


def test_unreachable_channel_keeps_its_secrets(sigtrail, tmp_path):
    with serving(tmp_path) as server:
        url = server.replace("//", "//someone:hunter2@") + "/t/tk-secret/absent"
        message = refusal_of(sigtrail, "conda:demo=1.2", CONDA_CHANNELS=url)
    assert "cannot reach" in message
    assert "hunter2" not in message and "secret" not in message


@pytest.mark.parametrize("channel_path", ["/channel", "/t/tk-hunter2/private"])
def test_private_channel_works_and_keeps_its_secrets(sigtrail, tmp_path, channel_path):
    shutil.copytree(tmp_path / "channel", tmp_path / "t/tk-hunter2/private")
    with serving(tmp_path, "ada:hunter2") as server:
        url = server.replace("//", "//ada:hunter2@") + channel_path
        done = sigtrail.run("add", "conda:demo=1.2", status=0, CONDA_CHANNELS=url)
    assert "hunter2" not in done.stdout + done.stderr
    assert_kept_nowhere(sigtrail, "hunter2")


def test_users_settings_change_nothing(sigtrail, tmp_path):
    settings = "dry_run: true\nverbosity: 2\npinned_packages: [demo=2.9]\n"
    write_files(tmp_path, {".condarc": settings})
    assert identity_of(sigtrail, "conda:demo=1.2") == ("demo", "1.2")


def test_unwritable_home(sigtrail, tmp_path):
    nowhere = str(tmp_path / "channel/noarch/repodata.json/home")
    places = ["HOME", "XDG_CACHE_HOME", "CONDA_PKGS_DIRS", "MAMBA_ROOT_PREFIX"]
    assert "declared_function" in snapshot_of(
        sigtrail, "conda:demo=1.2", **dict.fromkeys(places, nowhere)
    )


def test_damaged_listing_of_the_client(sigtrail, tmp_path):
    settings = {"CONDA_LOCAL_REPODATA_TTL": "1000", "MAMBA_LOCAL_REPODATA_TTL": "1000"}
    snapshot_of(sigtrail, "conda:demo=1.2", **settings)
    listings = [path for path in (tmp_path / "packages/cache").iterdir() if path.is_file()]
    assert listings
    for path in listings:
        path.write_bytes(path.read_bytes()[:50])
    assert identity_of(sigtrail, "conda:demo=2.9", **settings) == ("demo", "2.9")


def test_full_disk(sigtrail):
    run = start(sigtrail, "dump", "conda:demo=4.0", file_size=500_000)
    assert "no room for the download" in run.communicate()[0]
    assert kept_files(sigtrail) == []


def test_interrupt_leaves_nothing(sigtrail, tmp_path):
    downloading, ended = threading.Event(), threading.Event()
    with serving(tmp_path, midway=lambda: (downloading.set(), ended.wait())) as server:
        sigtrail.environment["CONDA_CHANNELS"] = f"{server}/channel"
        run = start(sigtrail, "dump", "conda:demo=1.2")
        assert downloading.wait(300)
        os.killpg(run.pid, signal.SIGINT)
        run.communicate()
        ended.set()
        assert (run.returncode, survivors(run), kept_files(sigtrail)) == (-signal.SIGINT, [], [])
        assert identity_of(sigtrail, "conda:demo=1.2") == ("demo", "1.2")
