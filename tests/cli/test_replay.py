"""scripts/replay, on a repository with a known history."""

import subprocess

from git_tools import commit_all, git
from harness import PROGRAM, ROOT, write_files


def test_each_commit_is_judged_against_its_parent_or_its_release(tmp_path):
    repository = write_files(tmp_path / "my kit", {"include/kit.h": "int a(void);\n"})
    git(repository, "init")
    commit_all(repository, "v1.0")
    for files in [{"include/kit.h": "int b(void);\n"}, {"NEWS": "b"}, {"kit.c": "int b;"}]:
        commit_all(write_files(repository, files))

    def replay(*options):
        command = [ROOT / "scripts/replay", repository, "--program", PROGRAM, *options]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout

    status, said = replay()
    assert status == 1 and "function-removed a\n" in said
    assert said.endswith("1 passed, 1 failed, 0 error, 0 unsure\n")
    assert replay("--commits", "1", "--init-each")[0] == 0
    assert replay("--commits", "1", "--release")[0] == 1
    assert not (repository / ".sigtrail.yml").exists()
