"""Asks doctor about a folder of installed packages, and CPython for the truth."""

import json
import subprocess
import sys

from formats import validate

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def examine(sigtrail, stack, *options, **environment):
    """The report, which is held to its schema and to the exit status."""
    done = sigtrail.run("doctor", stack, "--format=json", *options, status=(0, 1, 3), **environment)
    report = validate("doctor", json.loads(done.stdout))
    assert done.returncode == {"passed": 0, "failed": 1, "unsure": 3}[report["status"]]
    return report


def causes(entries):
    return [(each["package"], each["provider"], each["name"]) for each in entries]


def error_of(site, statement):
    """The last line of the traceback, or None if the statement works."""
    code = f"import ctypes, site; site.addsitedir({str(site)!r}); {statement}"
    done = subprocess.run([sys.executable, "-BIS", "-c", code], capture_output=True, text=True)
    return done.stderr.splitlines()[-1] if done.returncode else None
