"""conda: inputs, with the real client and a channel of our own."""

import hashlib
import json
import os
import platform
import shutil

import pytest
from harness import write_files
from packaging_tools import HEADER, conda_bytes, identity_of, refusal_of, serving, snapshot_of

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
