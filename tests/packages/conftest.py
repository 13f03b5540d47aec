"""Real packages. Downloads go to the user's cache; each release is analysed once a run."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import Sigtrail


class Releases:
    def __init__(self, folder):
        self.sigtrail = Sigtrail(folder)
        self.snapshots = {}

    def snapshot(self, *inputs):
        """The path of a snapshot of the inputs, which may be followed by options."""
        if inputs not in self.snapshots:
            needs_conda = any(str(word).startswith("conda:") for word in inputs)
            if needs_conda and not any(map(shutil.which, CONDA_CLIENTS)):
                pytest.skip("no conda client")
            name = re.sub(r"\W+", "-", " ".join(inputs))[:200]
            path = self.sigtrail.folder / f"{name}.sigtrail"
            done = self.sigtrail.run("dump", *inputs, "-o", path, status=(0, 2))
            if "cannot reach" in done.stderr:
                pytest.skip(f"the registry is unreachable for {inputs[0]}")
            assert done.returncode == 0, done.stderr
            self.snapshots[inputs] = path
        return self.snapshots[inputs]

    def unpack_headers(self, package, folder):
        """Puts a conda package's include folder in `folder`, and returns the latter."""
        origin = re.search(r"origin=(\S+)", self.snapshot(package, *HEADERS).read_text())[1]
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sigtrail"
        archive = next(Path(os.environ.get("SIGTRAIL_CACHE", cache)).glob(f"downloads/**/{origin}"))
        with zipfile.ZipFile(archive) as outer:
            payload = outer.read(next(name for name in outer.namelist() if name.startswith("pkg-")))
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x", "--zstd", "-C", folder, "include"], input=payload, check=True)
        return folder

    def diff(self, old, new, *options):
        return self.sigtrail.json("diff", self.snapshot(old), self.snapshot(new), *options)

    def store(self, package, *inputs):
        for one in inputs:
            self.sigtrail.run("add", self.snapshot(one), "--package", package, status=0)

    def when(self, name, package):
        return self.sigtrail.json("when", name, "--package", package, status=0)["matches"]

    def explain(self, error, package):
        """The cause, the versions that work and the hint of the one finding."""
        (found,) = self.sigtrail.json("explain", error, "--package", package, status=0)["findings"]
        return found["cause"], found["works"], found["hint"]


HEADERS = "--evidence", "headers"
CONDA_CLIENTS = ("micromamba", "mamba", "conda")


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    return Releases(tmp_path_factory.mktemp("releases"))
