"""Makes installed packages, and lists a stack as the commands see it."""

import json
import os
import subprocess
from pathlib import Path

from harness import PROGRAM, write_files

TOOL = os.environ.get("STACK_LISTING", Path(PROGRAM).parent / "tests/stack_listing")


def listing(sigtrail, stack, *more):
    """Its packages are by name; of several with one name, the first."""
    done = subprocess.run(
        [TOOL, stack, *more],
        cwd=sigtrail.folder,
        env={**os.environ, **sigtrail.environment},
        stdout=subprocess.PIPE,
        check=True,
    )
    found = json.loads(done.stdout)
    found["versions"] = [f"{each['package']} {each['version']}" for each in found["packages"]]
    found["packages"] = {each["package"]: each for each in reversed(found["packages"])}
    return found


def code_of(package):
    assert not package["absent"]
    return sorted(name for name in package["files"] if "-info" not in name)


def installed_files(name, version, files, metadata="", site=""):
    info = f"{name}-{version}.dist-info"
    files = {**files, f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n{metadata}"}
    rows = [f"{path},sha256={len(content)},{len(content)}\n" for path, content in files.items()]
    files[f"{info}/RECORD"] = "".join(rows) + f"{info}/RECORD,,\n"
    return {os.path.join(site, path): content for path, content in files.items()}


def install(site, name, version, files, metadata=""):
    """Returns the package's .dist-info folder."""
    write_files(site, installed_files(name, version, files, metadata))
    return Path(site) / f"{name}-{version}.dist-info"
