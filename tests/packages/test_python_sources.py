"""The Python parser agrees with CPython on every file of real packages."""

import subprocess
import zipfile

import pytest
from python_oracle import OUTLINE, differences


@pytest.mark.parametrize("release", ["pypi:transformers==4.57.6", "pypi:torch==2.1.0"])
def test_agrees_with_cpython(release, tmp_path):
    done = subprocess.run([OUTLINE, "fetch", release], capture_output=True, text=True, check=False)
    if "cannot reach" in done.stdout:
        pytest.skip(f"the registry is unreachable for {release}")
    assert done.returncode == 0, done.stdout + done.stderr
    with zipfile.ZipFile(done.stdout.rstrip("\n")) as wheel:
        names = [name for name in wheel.namelist() if name.endswith((".py", ".pyi"))]
        paths = [wheel.extract(name, tmp_path) for name in names]
    assert len(paths) > 1000
    assert differences(paths) == []
