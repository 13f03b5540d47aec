"""Remote repositories: their addresses, the user's settings, interrupts and damage."""

import os
import shutil
import signal
import sqlite3

import pytest
from git_tools import commit_all, git
from harness import write_files
from packaging_tools import assert_kept_nowhere, kept_files, serving, start, survivors


def commit(folder, name, tag=None):
    write_files(folder, {"gizmo.py": f"def {name}(): pass\n"})
    return commit_all(folder, tag)


def configure(sigtrail, settings):
    write_files(sigtrail.folder, {"gitconfig": settings})


def versions(sigtrail, *arguments):
    (package,) = sigtrail.json("track", *arguments, status=0)["packages"]
    return [release["version"] for release in package["releases"]]


@pytest.fixture(name="repository")
def make_repository(sigtrail, tmp_path):
    folder = write_files(tmp_path / "gizmo", {"README": ""})
    git(folder, "init", "-b", "main")
    commit(folder, "first", "v1.0")
    sigtrail.environment.update(
        GIT_CONFIG_GLOBAL=str(tmp_path / "gitconfig"), SIGTRAIL_CACHE="", no_proxy="127.0.0.1"
    )
    return folder


@pytest.fixture(name="source")
def make_source(repository):
    return f"git:file://{repository}"


@pytest.mark.parametrize(
    "address, cause",
    [
        ("ext::touch ran", "ext transport"),
        ("fd::0", "fd transport"),
        ("--upload-pack=touch ran;:x", "cannot start with '-'"),
        ("ssh://-oProxyCommand=false/x", "cannot start with '-'"),
    ],
)
def test_no_route_makes_an_address_a_command(sigtrail, source, tmp_path, address, cause):
    sigtrail.run("track", source, status=0)
    sigtrail.environment["GIT_ALLOW_PROTOCOL"] = "ext"
    write_files(tmp_path, {".sigtrail.yml": f'baseline: "git:{address}@latest"\n'})
    with sqlite3.connect(sigtrail.database) as database:
        database.execute("UPDATE tracked SET source = ?", [f"git:{address}"])
    assert cause in sigtrail.error("dump", f"git:{address}@v1.0")
    assert cause in sigtrail.error("check")
    assert cause in sigtrail.text("track", status=2)
    assert not list(tmp_path.rglob("ran"))


def test_odd_tags_and_ranges_stay_names(sigtrail, repository, source, tmp_path):
    git(repository, "update-ref", "refs/tags/-2.0", commit(repository, "second"))
    commit(repository, "third", "gizmo@3.0")
    assert versions(sigtrail, source) == ["1.0", "2.0", "3.0"]
    for commits in (f"--output={tmp_path}/written", "v1.0..--all"):
        assert "there is no tag" in sigtrail.error("track", source, "--commits", commits)
    assert not list(tmp_path.glob("written*"))


def test_password_of_a_preset_is_neither_shown_nor_kept(sigtrail, repository, tmp_path):
    git(tmp_path, "clone", "--bare", repository, "served/@team/gizmo.git")
    git(tmp_path / "served/@team/gizmo.git", "repack", "-ad")
    configure(sigtrail, "[core]\nlogAllRefUpdates = always\n")
    with serving(tmp_path / "served", "ada:hunter2") as site:
        url = site.replace("//", "//ada:hunter2@") + "/@team/gizmo.git"
        write_files(tmp_path, {"config/sigtrail/presets.ini": f"[gizmo]\nsource = git:{url}\n"})
        report = sigtrail.json("track", "gizmo", XDG_CONFIG_HOME=str(tmp_path / "config"), status=0)
        assert "hunter2" not in sigtrail.error("dump", f"git:{url.replace('ada', 'bob')}@main")
    (release,) = report["packages"][0]["releases"]
    assert release["inputs"] == [f"git:{site}/@team/gizmo.git@v1.0"]
    assert_kept_nowhere(sigtrail, "hunter2")
    for mistaken in (url, f"pypi:{url}", f"conda:{url}", f"git+{url}"):
        for command in ("dump", "track"):
            message = sigtrail.error(command, mistaken)
            assert site in message and "hunter2" not in message


def test_ssh_user_is_remembered(sigtrail, repository):
    site = "ssh://git@localhost/"
    configure(sigtrail, f'[url "{repository.parent}/"]\ninsteadOf = {site}\n')
    sigtrail.environment["GIT_ALLOW_PROTOCOL"] = "file"
    sigtrail.run("track", f"git:{site}gizmo", status=0)
    commit(repository, "second", "v2.0")
    assert versions(sigtrail) == ["1.0", "2.0"]


def test_users_settings_change_nothing(sigtrail, repository, source, tmp_path):
    git(repository, "checkout", "-b", "topic")
    commit(repository, "merged")
    git(repository, "checkout", "main")
    git(repository, "merge", "--no-ff", "-m", "Merge", "topic")
    plain = versions(sigtrail, "git:gizmo", "--commits", "v1.0..", "--dry-run")
    configure(
        sigtrail,
        "[safe]\nbareRepository = explicit\n[i18n]\nlogOutputEncoding = UTF-16\n"
        "[log]\ndiffMerges = combined\n[color]\nui = always\n",
    )
    sigtrail.environment["GIT_OBJECT_DIRECTORY"] = str(tmp_path / "absent")
    assert len(plain) == 2 and versions(sigtrail, source, "--commits", "v1.0..") == plain


def test_head_follows_the_default_branch(sigtrail, repository, source):
    assert "first" in sigtrail.text("dump", f"{source}@HEAD")
    git(repository, "branch", "-m", "trunk")
    commit(repository, "second")
    assert "second" in sigtrail.text("dump", f"{source}@HEAD")


def test_sha256_and_shallow_remotes(sigtrail, tmp_path, source):
    git(tmp_path, "init", "--object-format=sha256", "wide")
    commit(tmp_path / "wide", "first")
    commit(tmp_path / "wide", "second", "v2.0")
    git(tmp_path, "clone", "--depth=1", f"file://{tmp_path}/wide", "shallow")
    assert "second" in sigtrail.text("dump", source.replace("gizmo", "shallow") + "@v2.0")


def spoil_last_object(mirror):
    (pack,) = mirror.glob("objects/pack/*.pack")
    content = pack.read_bytes()
    pack.unlink()
    pack.write_bytes(content[:-40] + bytes(20) + content[-20:])


@pytest.mark.parametrize(
    "damage",
    [
        lambda mirror: (mirror / "HEAD").unlink(),
        lambda mirror: (mirror / "config").write_text("[\0"),
        lambda mirror: (mirror / "refs/tags/v1.0").write_text("garbage"),
        lambda mirror: shutil.rmtree(mirror / "objects/pack"),
        lambda mirror: (mirror / "refs/heads/main.lock").touch(),
        spoil_last_object,
    ],
)
def test_a_damaged_mirror_heals(sigtrail, repository, source, tmp_path, damage):
    git(tmp_path, "init")  # the cache is in a checkout, as in CI
    snapshot = sigtrail.text("dump", f"{source}@v1.0")
    (mirror,) = (tmp_path / "cache").rglob("mirror.git")
    commit(repository, "second")
    damage(mirror)
    assert sigtrail.text("dump", f"{source}@v1.0") == snapshot
    assert "second" in sigtrail.text("dump", f"{source}@main")


@pytest.mark.parametrize(
    "is_mirrored, send, number",
    [(True, os.kill, signal.SIGTERM), (False, os.killpg, signal.SIGINT)],
)
def test_interrupt_leaves_nothing(sigtrail, repository, source, is_mirrored, send, number):
    if is_mirrored:
        sigtrail.run("dump", f"{source}@v1.0", status=0)
    before = kept_files(sigtrail)
    write_files(repository, {"weights": os.urandom(900_000)})
    commit(repository, "second", "v2.0")
    midway = sigtrail.folder / "midway"
    os.mkfifo(midway)
    hook = f'"$@" | head -c 800000; echo >"{midway}"; sleep 600'
    write_files(sigtrail.folder, {"hook": hook})
    configure(sigtrail, f"[uploadpack]\npackObjectsHook = sh {sigtrail.folder}/hook\n")
    run = start(sigtrail, "dump", f"{source}@v2.0")
    midway.read_text()
    send(run.pid, number)
    run.communicate()
    assert (run.returncode, survivors(run), kept_files(sigtrail)) == (-number, [], before)
    configure(sigtrail, "")
    assert "second" in sigtrail.text("dump", f"{source}@v2.0")


def test_a_full_disk_is_named(sigtrail, repository, source):
    write_files(repository, {"weights": os.urandom(200_000)})
    commit(repository, "second", "v2.0")
    run = start(sigtrail, "dump", f"{source}@v2.0", file_size=100_000, LANGUAGE="de")
    assert "no room for the download" in run.communicate()[0]
    assert kept_files(sigtrail) == []


def test_an_unwritable_cache_costs_only_a_note(sigtrail, source):
    run = start(sigtrail, "track", source, SIGTRAIL_CACHE="gizmo/README/cache")
    assert run.communicate()[0].count("downloads will not be kept") == 1
    assert (run.returncode, kept_files(sigtrail)) == (0, [])
