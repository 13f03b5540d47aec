"""The ways into a project's CI, each run on examples/ring."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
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
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]
    summary, outputs = tmp_path / "summary", tmp_path / "outputs"
    runner = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_OUTPUT": str(outputs),
        "RUNNER_TEMP": str(tmp_path),
        **dict.fromkeys(step["env"], ""),
    }
    succeed(ring, step["run"], **runner)
    break_interface(ring)
    failed = shell(ring, step["run"], **runner)
    assert failed.returncode == 1 and "::error file=ring.h,line=" in failed.stdout
    assert "long head" in summary.read_text()
    given = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
    assert given["status"] == "failed"
    (run,) = json.loads(Path(given["reports"], "report.sarif").read_text())["runs"]
    assert "field-retyped" in [result["ruleId"] for result in run["results"]]

    overrides = {"CHECK_FAIL_ON": "never", "CHECK_INPUTS": "ring.h\nbuild/libring.so\n"}
    succeed(ring, step["run"], **{**runner, **overrides})


def test_the_gitlab_job_fails_with_its_artifacts(ring):
    job = yaml.safe_load((ring / ".gitlab-ci.yml").read_text())["interface"]
    break_interface(ring)
    assert shell(ring, "\n".join(job["script"])).returncode == 1
    assert ElementTree.parse(ring / job["artifacts"]["reports"]["junit"]).findall(".//failure")
    assert all((ring / path).is_file() for path in job["artifacts"]["paths"])


def test_the_hook_stops_a_breaking_commit(ring, tmp_path):
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    git(hooks, "init")
    commit_all(hooks)
    attempt = f"pre-commit try-repo '{hooks}' sigtrail"
    home = {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    succeed(ring, attempt, **home)
    break_interface(ring)
    git(ring, "add", "ring.h")
    refused = shell(ring, attempt, **home)
    assert refused.returncode == 1 and "field-retyped head" in refused.stdout
