"""Fixtures for all suites, and what a skipped test means."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "formats")

from harness import Sigtrail  # noqa: E402

CTEST_SKIPPED = 77

# Where scripts/setup installs nvcc if the machine has none that is new enough.
CUDA_TOOLS = Path(__file__).resolve().parents[1] / "build-tools/cuda/bin"
if CUDA_TOOLS.is_dir():
    os.environ["PATH"] = f"{CUDA_TOOLS}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def sigtrail(tmp_path):
    return Sigtrail(tmp_path, XDG_CACHE_HOME=str(tmp_path / "cache"))


@pytest.fixture
def tidy_scratch(sigtrail, tmp_path):
    """Fails a test after which the program has left a temporary file."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    sigtrail.environment["TMPDIR"] = str(folder)
    yield
    assert not list(folder.iterdir())


def pytest_sessionfinish(session, exitstatus):
    """A skip shows in CTest's summary, and fails in CI."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = 1 if os.environ.get("CI") == "true" else CTEST_SKIPPED
