"""scripts/sweep: a slice of what this machine has, and that it notices each kind of failure."""

import subprocess
import sysconfig
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, write_files
from packaging_tools import HEADER, slow_header

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


def sweep(*arguments, program=PROGRAM):
    command = [ROOT / "scripts" / "sweep", "--program", program, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def installed(library):
    return subprocess.check_output(["g++", f"-print-file-name={library}"], text=True).strip()


def test_a_slice_of_the_machine():
    libraries = "libm.so.6", "libstdc++.so.6", "libsqlite3.so", "libelf.so"
    done = sweep(
        *(f"libraries={installed(library)}" for library in libraries),
        "headers=/usr/include/netinet",
        *(f"python={STANDARD_LIBRARY / name}" for name in ("asyncio", "email", "importlib")),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for row in "libraries | 4 | 0 | 0 |", "headers | 1 | 0 | 0 |", "python | 3 | 0 | 0 |":
        assert row in done.stdout


@pytest.mark.parametrize(
    "fault, message",
    [
        ("kill -SEGV $$", "dump ended with status -11"),
        ("echo 'gap dwarf libm \"the reader crashed (Aborted)\"'; exit", "the reader crashed"),
        ("echo 'a.c:1: runtime error: overflow' >&2", "runtime error: overflow"),
        ('[ "$1" = dump ] && [ -f "$2" ] && echo', "reads back to other bytes"),
        ('[ "$1" = dump ] || echo "def g(): ..." >>"$3/m.py"', "1 changes against its snapshot"),
    ],
)
def test_a_fault_fails_the_sweep(tmp_path, fault, message):
    script = f'#!/bin/sh\n{fault}\nexec "{PROGRAM}" "$@"\n'
    write_files(tmp_path, {"faulty": script, "input/m.py": "def f(): ...\n"})
    (tmp_path / "faulty").chmod(0o755)
    done = sweep(f"python={tmp_path / 'input'}", program=tmp_path / "faulty")
    assert done.returncode == 1 and message in done.stdout, done.stdout + done.stderr


def test_a_worker_that_hangs_fails_the_sweep(tmp_path, monkeypatch):
    write_files(tmp_path, {"api.h": HEADER, "slow.h": slow_header()})
    monkeypatch.setenv("SIGTRAIL_LIMITS", "worker-seconds=1")
    done = sweep(f"headers={tmp_path}")
    assert done.returncode == 1 and "worker-seconds" in done.stdout


def test_a_sweep_of_nothing_fails(tmp_path):
    done = sweep(f"python={tmp_path}")
    assert done.returncode == 1 and "python | 1 | 0 | 1 |" in done.stdout


def test_a_hang_fails_the_sweep(tmp_path):
    write_files(tmp_path, {"stuck": "#!/bin/sh\nsleep 1000\n"})
    (tmp_path / "stuck").chmod(0o755)
    done = sweep("--timeout", "0.1", f"python={tmp_path}", program=tmp_path / "stuck")
    assert done.returncode == 1 and "dump took over 0.1 seconds" in done.stdout
