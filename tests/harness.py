"""Runs the program and the compilers for the pytest suites."""

import ctypes
import json
import os
import struct
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("SIGTRAIL", str(ROOT / "build" / "sigtrail"))
IS_SANITIZED = os.path.exists(PROGRAM) and b"__asan_init" in Path(PROGRAM).read_bytes()


class Sigtrail:
    """The program, with a database and a working folder of its own."""

    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        self.database = self.folder / "sigtrail.db"
        self.environment = {
            "SIGTRAIL_DB": str(self.database),
            # A sanitizer's report must never pass for "found a break".
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
            # gcc 12's runtime misreads thread storage at some addresses, and its leak check then
            # crashes: https://github.com/google/sanitizers/issues/1322
            "LSAN_OPTIONS": "intercept_tls_get_addr=0",
            **environment,
        }

    def run(self, *arguments, status=(0, 1), stdin=None, prepare=None, **environment):
        """Returns the finished process, whose exit status must be `status` or among them.

        `prepare` is called in the new process, before the program starts.
        """
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **self.environment, **environment},
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            preexec_fn=prepare,
            check=False,
        )
        allowed = (status,) if isinstance(status, int) else status
        assert done.returncode in allowed, f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def start(self, *arguments, prepare=None, **options):
        """Returns the running process. Both its streams come as one, unless options differ."""
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **self.environment},
            preexec_fn=prepare,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options},
        )

    def text(self, *arguments, **options):
        return self.run(*arguments, **options).stdout

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--format", "json", **options))

    def error(self, *arguments, **options):
        """Returns the message of a command that must fail."""
        done = self.run(*arguments, status=2, **options)
        assert done.stdout == ""
        return done.stderr


def obey_permissions():
    """Makes root give up its power to read and write anywhere. For others it does nothing."""
    drop_capability, override_permissions, read_anything = 24, 1, 2
    for capability in (override_permissions, read_anything):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


def write_files(folder, files):
    """Writes {name: text or bytes} under `folder`, and returns the folder."""
    folder = Path(folder)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def build_library(path, source, *flags, compiler="gcc", language="c"):
    """Compiles `source` into the shared library `path`, which may include headers beside it."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [compiler, "-shared", "-fPIC", "-I.", "-x", language, "-", "-x", "none"]
    subprocess.run(
        [*command, "-o", path.name, *map(str, flags)],
        cwd=path.parent,
        input=source.encode(),
        check=True,
    )
    return path


def fatbin_library(path, *entries, claimed_size=None, source=""):
    """A library with one container of (kind, capability) entries that hold no code."""
    body = b"".join(struct.pack("<HHIQ12xI32x", kind, 257, 64, 0, sm) for kind, sm in entries)
    data = struct.pack("<IHHQ", 0xBA55ED50, 1, 16, claimed_size or len(body)) + body
    values = ",".join(map(str, data))
    section = '__attribute__((used, aligned(8), section(".nv_fatbin")))'
    return build_library(
        path, f"{source}{section} static const unsigned char code[] = {{{values}}};"
    )


def changes_of(report, name=None, kind=None):
    return [
        change
        for change in report["changes"]
        if name in (None, change["name"]) and kind in (None, change["kind"])
    ]
