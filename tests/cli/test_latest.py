"""git:.@latest is the release that the work tree follows."""

import pytest
from git_tools import commit_all, git
from harness import write_files

CHECK = "check", "--baseline", "git:.@latest"


@pytest.fixture
def folder(sigtrail):
    """main has 1.0, 2.0 and 3.0rc1, a maintenance branch 1.0.1, and a release branch 2.1."""
    folder = sigtrail.folder = write_files(sigtrail.folder / "my kit", {"kit.py": "size = 1\n"})
    git(folder, "init", "-b", "main")
    for tag in "v1.0", None, "v2.0", None, None, "v3.0rc1", None:
        commit_all(folder, tag)
    for branch, start, tag in ("fixes", "v1.0", "v1.0.1"), ("stable", "main~3", "v2.1"):
        git(folder, "checkout", "-b", branch, start)
        git(folder, "commit", "--allow-empty", "-m", f"Open {branch}")
        commit_all(folder, tag)
        commit_all(folder)
    git(folder, "checkout", "main")
    return folder


def baseline(sigtrail):
    return sigtrail.json(*CHECK)["old"]["version"]


def test_each_commit_follows_its_own_line(sigtrail, folder):
    expected = {
        "main": "2.1",
        "main~3": "2.0",
        "v2.0": "1.0",
        "v2.0~1": "1.0",
        "fixes": "1.0.1",
        "v1.0.1": "1.0",
        "stable": "2.1",
        "v2.1~1": "2.0",
    }
    for ref, version in expected.items():
        git(folder, "checkout", "--detach", ref)
        assert (ref, baseline(sigtrail)) == (ref, version)


@pytest.mark.parametrize("default", ["main", "develop"])
def test_a_topic_branch_does_not_follow_what_was_released_since(sigtrail, folder, default):
    git(folder, "branch", "-M", default)
    git(folder, "checkout", "-b", "topic", "v2.0~1")
    git(folder, "commit", "--allow-empty", "-m", "Topic")
    assert baseline(sigtrail) == "1.0"


def test_edits_follow_the_tag_below_them(sigtrail, folder):
    git(folder, "checkout", "v2.0")
    write_files(folder, {"kit.py": "length = 1\n"})
    assert sigtrail.json(*CHECK, status=1)["old"]["version"] == "2.0"


def test_the_first_release_passes_with_a_warning(sigtrail, folder):
    git(folder, "checkout", "v1.0")
    assert "no release precedes v1.0" in sigtrail.run(*CHECK, status=0).stderr


def test_a_shallow_clone_says_how_to_fetch(sigtrail, folder, tmp_path):
    git(tmp_path, "clone", "--depth", "6", folder.as_uri(), "clone")
    sigtrail.folder = tmp_path / "clone"
    assert "git fetch --unshallow --tags" in sigtrail.error(*CHECK)
    sigtrail.run("check", "--baseline", "git:.@v2.0", status=0)
    git(sigtrail.folder, "fetch", "--unshallow", "--tags")
    assert baseline(sigtrail) == "2.1"
