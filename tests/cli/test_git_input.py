"""git:REPO@REF, on generated repositories."""

import shutil
import socket

import pytest
from git_tools import commit_all, git
from harness import changes_of, write_files


def commit(folder, parameters, tag=None):
    write_files(folder, {"gizmo/__init__.py": f"def run({parameters}): pass\n"})
    return commit_all(folder, tag)


@pytest.fixture(name="repository")
def make_repository(tmp_path):
    folder = write_files(tmp_path / "my repo" / "gizmo", {"setup.py": ""})
    git(folder, "init", "-b", "main")
    commit(folder, "a", "v1.0")
    commit(folder, "b", "release/1.1")
    return folder


def release_line(sigtrail, source, **environment):
    return sigtrail.text("dump", source, **environment).splitlines()[1]


def test_tags_give_the_identity_and_the_content(sigtrail, repository):
    report = sigtrail.json("diff", f"git:{repository}@v1.0", f"git:{repository}@release/1.1")
    assert (report["new"]["package"], report["new"]["version"]) == ("gizmo", "1.1")
    assert changes_of(report, "gizmo.run", "parameter-renamed")
    line = release_line(sigtrail, f"git:{repository}@v1.0")
    assert git(repository, "rev-parse", "v1.0^{commit}") in line
    assert "2024-03-05" in line


def test_a_commit_follows_a_tag_on_a_release_branch(sigtrail, repository):
    before = commit(repository, "c")
    git(repository, "checkout", "-b", "stable")
    fix = commit(repository, "d")
    commit(repository, "e", "v1.2")
    git(repository, "checkout", "main")
    after = commit(repository, "f")
    for ref, version in [(before, "1.1+1"), (fix, "1.1+2"), (after, "1.2+1")]:
        assert f"version={version}.g{ref[:7]} " in release_line(sigtrail, f"git:{repository}@{ref}")


def test_work_tree_filters_and_attributes_play_no_part(sigtrail, repository, tmp_path):
    write_files(repository, {".gitattributes": "*.py export-ignore filter=spy\n"})
    commit(repository, "committed")
    git(repository, "config", "filter.spy.smudge", f"touch {tmp_path}/ran")
    write_files(repository, {"gizmo/__init__.py": "def run(edited): pass\n"})
    assert "committed" in sigtrail.text("dump", f"git:{repository}@HEAD", GIT_DIR="elsewhere")
    assert not (tmp_path / "ran").exists()
    assert "edited" in (repository / "gizmo/__init__.py").read_text()


def test_a_url_is_mirrored_and_fetched_when_needed(sigtrail, repository, tmp_path):
    url, cache = f"git:file://{repository}", {"SIGTRAIL_CACHE": str(tmp_path / "cache")}
    assert "package=gizmo version=1.0 " in release_line(sigtrail, f"{url}@v1.0", **cache)
    commit(repository, "c", "v1.2")
    assert "version=1.2 " in release_line(sigtrail, f"{url}@main", **cache)
    shutil.rmtree(repository)
    assert "version=1.2 " in release_line(sigtrail, f"{url}@v1.2", **cache)
    assert "cannot reach" in sigtrail.error("dump", f"{url}@v1.3", **cache)


def test_credentials_are_neither_shown_nor_kept(sigtrail, repository, tmp_path):
    cache = tmp_path / "cache"
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        site = f"http://ada:hunter2@127.0.0.1:{unanswered.getsockname()[1]}/"
        plain = {"SIGTRAIL_CACHE": str(cache), "no_proxy": "*"}
        for source in (f"git:{site}gizmo@v1.0", f"git:{site}gizmo"):
            assert "hunter2" not in sigtrail.error("add", source, **plain)
        redirected = {
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.{repository.parent}/.insteadOf",
            "GIT_CONFIG_VALUE_0": site,
        }
        sigtrail.run("add", f"git:{site}gizmo@v1.0", status=0, **plain, **redirected)
    for path in [sigtrail.database, *cache.rglob("*")]:
        assert path.is_dir() or b"hunter2" not in path.read_bytes()


def test_files_missing_from_a_partial_clone_are_gaps(sigtrail, repository, tmp_path):
    write_files(repository, {"gizmo/large.py": "def large(): pass\n" * 100})
    commit(repository, "c")
    git(repository, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--bare", "--filter=blob:limit=500", f"file://{repository}", "part.git")
    snapshot = sigtrail.text("dump", f"git:{tmp_path}/part.git@main")
    assert "package=part " in snapshot and "gizmo.run" in snapshot
    assert "gap python gizmo/large.py" in snapshot


def test_entries_stay_inside_the_tree(sigtrail, repository, tmp_path):
    write_files(tmp_path, {"outside.py": "def outside(): pass\n"})
    (repository / "gizmo/absolute.py").symlink_to(tmp_path / "outside.py")
    (repository / "gizmo/alias.py").symlink_to("__init__.py")
    commit(repository, "c")
    snapshot = sigtrail.text("dump", f"git:{repository}@HEAD")
    assert "gizmo.alias.run" in snapshot and "outside" not in snapshot
    inner = git(repository, "rev-parse", "HEAD:gizmo")
    tree = git(repository, "mktree", stdin=f"040000 tree {inner}\t..\n")
    climbing = git(repository, "commit-tree", "-m", "Climb", tree)
    assert "outside the tree" in sigtrail.error("dump", f"git:{repository}@{climbing}")


def test_bad_inputs_are_explained(sigtrail, repository):
    assert "git:REPO@REF" in sigtrail.error("dump", f"git:{repository}")
    assert "no such folder" in sigtrail.error("dump", "git:--version@v1.0")
    for ref in ("v9", "--all"):
        assert f"commit '{ref}'" in sigtrail.error("dump", f"git:{repository}@{ref}")
