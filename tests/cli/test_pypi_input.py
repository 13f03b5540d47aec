"""pypi: inputs, with the real pip and an index of our own."""

import platform
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import write_files
from packaging_tools import (
    HEADER,
    dead_server,
    identity_of,
    refusal_of,
    serving,
    snapshot_of,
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
