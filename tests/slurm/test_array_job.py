"""The manual's recipe for Slurm, on a real cluster that loses a task."""

import os
import re
import signal
import subprocess
import threading

import cluster
import pytest
from harness import PROGRAM, Sigtrail, write_files
from packages import manual
from packaging_tools import serving, using_index, wheel_bytes
from stored import sql

SUBMIT, MERGE, RESUBMIT = (
    call for call in manual.other_calls("docs/track.md") if re.match("sbatch|sigtrail db", call)
)
LOST_TASK = re.search(r"--array=(\d+) ", RESUBMIT)[1]
VERSIONS = [f"{major}.{minor}" for major in (1, 2, 3, 4) for minor in range(10)]
QUESTIONS = [
    ["list"],
    ["list", "torch"],
    ["when", "torch.only_in_7"],
    ["when", "torch.ops.function_3"],
    ["when", "torch.load(option_20)"],
]


def release(number):
    """Each release adds, removes and changes names, so a wrong neighbour shows in the changes."""
    functions = (f"def function_{i}(x, y{(number + i) // 25}=0): pass\n" for i in range(2000))
    return {
        "torch/__init__.py": f"def only_in_{number}(): pass\ndef load(option_{number}=0): pass\n",
        "torch/ops.py": "\n" * number + "".join(functions),
    }


@pytest.fixture(scope="module")
def slurm():
    with cluster.running() as running:
        yield running


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A folder with an index of wheels, and a preset that takes the recipe's `torch` from it."""
    files = {"sigtrail/presets.ini": "[torch]\nsource = pypi:torch\n"}
    for number, version in enumerate(VERSIONS):
        wheel = wheel_bytes("torch", version, release(number))
        files[f"index/torch/torch-{version}-py3-none-any.whl"] = wheel
    return write_files(tmp_path_factory.mktemp("source"), files)


def user(folder, source, url):
    settings = {"XDG_CONFIG_HOME": str(source), "XDG_CACHE_HOME": str(folder / "cache")}
    (folder / "bin").mkdir()
    (folder / "bin/sigtrail").symlink_to(PROGRAM)
    path = f"{folder}/bin:{os.environ['PATH']}"
    return Sigtrail(folder, **using_index(f"{url}/index"), **settings, PATH=path)


def answers(sigtrail):
    found = {
        view: sorted(sql(sigtrail.database, f"SELECT * FROM {view}"), key=repr)
        for view in ("v_releases", "v_signatures", "v_changes")
    }
    for question in [*QUESTIONS, ["db", "verify"]]:
        text = sigtrail.text(*question, status=0)
        found[" ".join(question)] = text.replace(str(sigtrail.database), "")
    assert all(found.values())
    return found


@pytest.fixture(scope="module")
def single_run(source, tmp_path_factory):
    with serving(source) as url:
        sigtrail = user(tmp_path_factory.mktemp("single"), source, url)
        sigtrail.run("track", "torch", status=0)
    assert len(sql(sigtrail.database, "SELECT * FROM v_releases")) == len(VERSIONS)
    return answers(sigtrail)


class Killer:
    """Kills the lost task once it has stored a release.

    Every download waits for this check, so the task cannot finish before it is killed.
    """

    def __init__(self, slurm, folder, how):
        self.slurm, self.folder, self.how = slurm, folder, how
        self.lock, self.task = threading.Lock(), None

    def __call__(self):
        with self.lock:
            logs = [] if self.task else self.folder.glob(f"slurm-*_{LOST_TASK}.out")
            for log in (log for log in logs if " stored\n" in log.read_text()):
                self.task = log.stem.removeprefix("slurm-")
                self.how(self.slurm, self.task)
                cluster.wait_until(self.has_ended, "the task to end")

    def has_ended(self):
        return self.slurm.tasks()[self.task][0] not in ("RUNNING", "COMPLETING")


@pytest.mark.parametrize(
    "how, ending",
    [(cluster.Cluster.cancel, signal.SIGTERM), (cluster.Cluster.kill, signal.SIGKILL)],
    ids=["cancelled", "killed"],
)
def test_a_resubmitted_task_completes_the_history(how, ending, slurm, source, single_run, tmp_path):
    killer = Killer(slurm, tmp_path, how)
    with serving(source, midway=killer) as url:
        sigtrail = user(tmp_path, source, url)
        environment = os.environ | sigtrail.environment | slurm.environment

        def shell(command):
            options = {"cwd": tmp_path, "env": environment, "timeout": 3 * cluster.PATIENCE}
            return subprocess.run(["sh", "-c", command], **options).returncode

        assert shell(SUBMIT) != 0
        job = killer.task.partition("_")[0]
        tasks = {name: end for name, end in slurm.tasks().items() if name.startswith(f"{job}_")}
        assert tasks.pop(killer.task)[1] in (ending, (128 + ending) << 8)
        assert set(tasks.values()) == {("COMPLETED", 0)}

        assert shell(RESUBMIT) == 0
        (log,) = set(tmp_path.glob("slurm-*.out")) - set(tmp_path.glob(f"slurm-{job}_*.out"))
        assert re.search(r"torch: \d+ added, \d+ already stored", log.read_text())

        assert shell(MERGE) == 0
        assert answers(sigtrail) == single_run
        assert sigtrail.text("track", status=0) == f"torch: {len(VERSIONS)} already stored\n"
