"""What the tests of every way to install share."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, changes_of

BUILD = Path(PROGRAM).parent
MAIN_JOB = ["diff", "pypi:nvidia-cuda-runtime-cu12==12.9.79", "pypi:nvidia-cuda-runtime==13.0.96"]


def run(*command, folder=None, status=0, **environment):
    """Returns standard output, or all output of a command that is meant to fail."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if "cannot reach" in done.stderr or "NewConnectionError" in done.stderr:
        pytest.skip("the registry is unreachable")
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + (done.stderr if status else "")


def first_on_path(folder):
    return f"{folder}:{os.environ['PATH']}"


def built_version():
    return run(PROGRAM, "--version").split()[1]


def check_main_job(prefix, folder):
    """The native program under `prefix` compares two CUDA runtimes, from headers and symbols."""
    assert (prefix / "bin/sigtrail").read_bytes().startswith(b"\x7fELF")
    job = ["sigtrail", *MAIN_JOB, "--format", "json", "-o", "report.json"]
    run(*job, folder=folder, status=1, PATH=first_on_path(prefix / "bin"))
    report = json.loads((folder / "report.json").read_text())
    assert changes_of(report, "libcudart.so", "soname-changed")
    assert changes_of(report, "PFN_cuTensorMapEncodeTiled", "macro-removed")
