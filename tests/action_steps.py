"""Runs the shell steps of action.yml as GitHub's runner would."""

import os
import re
import subprocess
from pathlib import Path

import yaml
from harness import PROGRAM, ROOT

STEPS = {
    step.get("id"): step
    for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
}


class Job:
    """`values` are what ${{ ... }} stands for. Each step adds its outputs to them."""

    def __init__(self, temporary, values=(), **environment):
        self.temporary = Path(temporary)
        self.values = {"runner.temp": str(temporary), **dict(values)}
        self.environment = {
            **os.environ,
            "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
            "RUNNER_TEMP": str(temporary),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(self.temporary / "outputs"),
            "GITHUB_STEP_SUMMARY": str(self.temporary / "summary"),
            **environment,
        }

    def expand(self, text):
        return re.sub(r"\${{ (.*?) }}", lambda found: self.values.get(found[1], ""), text)

    def run(self, name, folder):
        step, outputs = STEPS[name], self.temporary / "outputs"
        outputs.write_text("")
        own = {variable: self.expand(text) for variable, text in step["env"].items()}
        done = subprocess.run(
            ["bash", "-ec", step["run"]],
            cwd=folder,
            env={**self.environment, **own},
            capture_output=True,
            text=True,
        )
        for line in outputs.read_text().splitlines():
            output, _, value = line.partition("=")
            self.values[f"steps.{name}.outputs.{output}"] = value
        return done

    def install(self, folder):
        """Returns the program that the action will run."""
        for name in ("build", "install"):
            done = self.run(name, folder)
            assert done.returncode == 0, done.stdout + done.stderr
        return Path(self.values["steps.install.outputs.program"])

    def check(self, folder):
        self.install(folder)
        return self.run("check", folder)
