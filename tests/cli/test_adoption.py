"""The ways into a project's CI, each run on examples/ring."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from action_steps import Job
from git_tools import commit_all, git
from harness import PROGRAM, ROOT


def shell(folder, command, **environment):
    return subprocess.run(
        ["bash", "-ec", command],
        cwd=folder,
        env={
            **os.environ,
            "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
            "Sigtrail_DIR": str(ROOT / "cmake"),
            **environment,
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def succeed(folder, command, **environment):
    done = shell(folder, command, **environment)
    assert done.returncode == 0, done.stdout


@pytest.fixture
def ring(tmp_path):
    folder = tmp_path / "my ring"
    shutil.copytree(ROOT / "examples/ring", folder, ignore=shutil.ignore_patterns("build"))
    git(folder, "init")
    commit_all(folder)
    succeed(folder, f"cmake -B build -G Ninja '-DSIGTRAIL_EXECUTABLE={PROGRAM}'; ninja -C build")
    return folder


def break_interface(ring):
    succeed(ring, "sed -i 's/int head/long head/' ring.h; ninja -C build")


def test_cmake_registers_a_test_and_an_update(ring):
    test = "ctest --test-dir build --no-tests=error --output-on-failure"
    succeed(ring, test)
    break_interface(ring)
    failed = shell(ring, test)
    assert failed.returncode and "field-retyped head" in failed.stdout
    succeed(ring, f"cmake --build build --target interface-update; {test}")


def test_the_action_annotates_summarises_and_fails(ring, tmp_path):
    job = Job(tmp_path)
    assert job.check(ring).returncode == 0
    assert not job.values["steps.build.outputs.key"]  # the installed program needs no build
    break_interface(ring)
    failed = job.check(ring)
    assert failed.returncode == 1 and "::error file=ring.h,line=" in failed.stdout
    assert "long head" in (tmp_path / "summary").read_text()
    assert job.values["steps.check.outputs.status"] == "failed"
    sarif = Path(job.values["steps.check.outputs.reports"], "report.sarif")
    (run,) = json.loads(sarif.read_text())["runs"]
    assert "field-retyped" in [result["ruleId"] for result in run["results"]]

    overrides = {"inputs.fail-on": "never", "inputs.inputs": "ring.h\nbuild/libring.so\n"}
    assert Job(tmp_path, overrides).check(ring).returncode == 0


@pytest.fixture
def wheel(tmp_path):
    """The program under test as a wheel, in a folder with a space in its name."""
    path = tmp_path / "my wheels/sigtrail-1-py3-none-any.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(PROGRAM, "sigtrail-1.data/scripts/sigtrail")
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: sigtrail\nVersion: 1\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            archive.writestr(f"sigtrail-1.dist-info/{name}", text)
    return path


def test_the_action_prefers_a_wheel_and_builds_nothing(ring, wheel, tmp_path):
    job = Job(tmp_path, {"inputs.wheel": str(wheel.relative_to(tmp_path))})
    assert job.install(tmp_path).is_relative_to(tmp_path / "sigtrail-programs")
    assert not job.values["steps.build.outputs.key"]
    assert job.run("check", ring).returncode == 0
    missing = Job(tmp_path, {"inputs.wheel": "absent/sigtrail-1-py3-none-any.whl"})
    failed = missing.run("install", tmp_path)
    assert failed.returncode and "absent/sigtrail-1-py3-none-any.whl" in failed.stderr


def test_the_gitlab_job_fails_with_its_artifacts(ring):
    job = yaml.safe_load((ring / ".gitlab-ci.yml").read_text())["interface"]
    break_interface(ring)
    assert shell(ring, "\n".join(job["script"])).returncode == 1
    assert ElementTree.parse(ring / job["artifacts"]["reports"]["junit"]).findall(".//failure")
    assert all((ring / path).is_file() for path in job["artifacts"]["paths"])


@pytest.fixture
def hooks(tmp_path):
    folder = tmp_path / "hooks"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", folder)
    git(folder, "init")
    commit_all(folder)
    return folder


def test_the_hook_stops_a_breaking_commit(ring, hooks, tmp_path):
    attempt = f"pre-commit try-repo '{hooks}' sigtrail"
    home = {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    succeed(ring, attempt, **home)
    break_interface(ring)
    git(ring, "add", "ring.h")
    refused = shell(ring, attempt, **home)
    assert refused.returncode == 1 and "field-retyped head" in refused.stdout


def test_the_hook_installs_a_wheel_once(ring, hooks, wheel, tmp_path):
    hook = {"id": "sigtrail", "args": ["--wheel", str(wheel), "--fail-on", "risk"]}
    source = {"repo": str(hooks), "rev": git(hooks, "rev-parse", "HEAD"), "hooks": [hook]}
    (ring / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [source]}))
    home = {"PRE_COMMIT_HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    succeed(ring, "pre-commit run --all-files", **home)
    (program,) = tmp_path.glob("cache/sigtrail-programs/*/bin/sigtrail")
    installed = program.stat().st_mtime_ns
    break_interface(ring)
    refused = shell(ring, "pre-commit run --all-files", **home)
    assert refused.returncode == 1 and "field-retyped head" in refused.stdout
    assert program.stat().st_mtime_ns == installed
