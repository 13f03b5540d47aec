"""track, with a git repository and a wheel index of our own."""

import io
import os
import signal
import subprocess
import zipfile

import pytest
from harness import PROGRAM, write_files
from packaging_tools import dead_server, serving, using_index, wheel_bytes
from stored import sql


def module(*names):
    return "".join(f"def {name}(): pass\n" for name in names)


def statuses(report):
    (package,) = report["packages"]
    return {release["version"]: release["status"] for release in package["releases"]}


def stored(sigtrail, *options):
    return [release["version"] for release in sigtrail.json("list", *options)["releases"]]


def history(sigtrail, name, *options):
    (match,) = sigtrail.json("when", name, *options, status=0)["matches"]
    return match


class Repository:
    def __init__(self, folder):
        self.folder = write_files(folder, {"README": ""})
        self.git("init", "-q")

    def git(self, *arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        moment = "2024-03-04T12:00:00Z"
        dates = {"GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
        environment = {**os.environ, **dates, "GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["git", *identity, *arguments], cwd=self.folder, env=environment, check=True)

    def commit(self, tag, *names):
        write_files(self.folder, {"demo/__init__.py": module(*names)} if names else {})
        self.git("add", ".")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        if tag:
            self.git("tag", tag)


@pytest.fixture
def repository(tmp_path):
    made = Repository(tmp_path / "demo")
    made.commit("v1.0", "old")
    made.commit("v1.0.1", "old", "patched")
    made.commit(None, "old", "patched", "new")
    made.commit("v1.1rc1", "old", "new")
    made.commit("v1.1", "old", "new")
    made.commit("v1.10", "new")
    return made


@pytest.fixture
def publish(sigtrail, tmp_path):
    def add(name, version, content=None, tags="py3-none-any"):
        content = content or wheel_bytes(name, version, {"demo/__init__.py": module(name)})
        folder = tmp_path / "index" / name.replace("_", "-")
        write_files(folder, {f"{name}-{version}-{tags}.whl": content})

    with serving(tmp_path / "index") as url:
        sigtrail.environment.update(
            using_index(url),
            XDG_CONFIG_HOME=str(tmp_path / "config"),
        )
        yield add


@pytest.mark.parametrize(
    "options, versions",
    [
        ([], ["1.0", "1.0.1", "1.1", "1.10"]),
        (["--until", "1.0"], ["1.0", "1.0.1"]),
        (["--since", "v1.1.0", "--until", "1.1"], ["1.1"]),
        (["--latest-patch"], ["1.0.1", "1.1", "1.10"]),
        (["--pre", "--since", "1.1"], ["1.1rc1", "1.1", "1.10"]),
    ],
)
def test_dry_run_selects_and_stores_nothing(sigtrail, repository, options, versions):
    report = sigtrail.json("track", "git:demo", "--dry-run", *options, status=0)
    assert list(statuses(report).items()) == [(version, "pending") for version in versions]
    assert stored(sigtrail) == []
    assert "Nothing is tracked" in sigtrail.text("track", status=0)


def test_bare_track_adds_what_is_new_with_the_same_options(sigtrail, repository, tmp_path):
    report = sigtrail.json("track", "git:demo", "--package", "p", "--latest-patch", status=0)
    assert {release["date"] for release in report["packages"][0]["releases"]} == {"2024-03-04"}
    repository.commit("v2.0", "old")
    repository.commit("v2.0.1", "old")
    sigtrail.folder = write_files(tmp_path / "elsewhere", {"file": ""})
    assert sigtrail.text("track", status=0) == "p: 1 added, 3 already stored\n"
    assert history(sigtrail, "demo.old")["present"] == [["1.0.1", "1.1"], ["2.0.1", "2.0.1"]]
    assert "other is not tracked" in sigtrail.error("track", "--package", "other")


def test_only_a_run_that_doubles_the_database_compacts_it(sigtrail, repository):
    def spare_pages():
        copy = sigtrail.folder / "copy.db"
        copy.unlink(missing_ok=True)
        sql(sigtrail.database, f"VACUUM INTO '{copy}'")
        return (sigtrail.database.stat().st_size - copy.stat().st_size) // 4096

    names = [f"f{number}" for number in range(12000)]
    repository.commit("v2.0", *names[:10000])
    sigtrail.run("track", f"git:{repository.folder}", status=0)
    assert spare_pages() == 0
    repository.commit("v2.1", *names)
    sigtrail.run("track", status=0)
    assert spare_pages() > 0


def test_commits_name_the_change(sigtrail, repository):
    sigtrail.run("track", "git:demo", "--commits", "v1.0.1..v1.1", status=0)
    (event,) = history(sigtrail, "demo.new")["events"]
    assert event["version"].startswith("1.0.1+1.g")


def test_bad_release_is_listed_and_not_fetched_again(sigtrail, publish, tmp_path):
    publish("demo", "1.0")
    publish("demo", "1.1", b"not a zip file")
    publish("demo", "1.2", tags="py3-none-win_amd64")
    publish("demo", "1.3")
    write_files(tmp_path / "index/demo", {"demo-1.2.tar.gz": "source"})
    report = sigtrail.json("track", "pypi:demo", status=2)
    assert statuses(report) == {"1.0": "added", "1.1": "failed", "1.2": "unusable", "1.3": "added"}
    publish("demo", "1.1")
    assert "1.1 failed before" in sigtrail.text("track", status=0)
    assert statuses(sigtrail.json("track", "--retry", status=0))["1.1"] == "added"
    with dead_server() as address:
        assert "cannot reach" in sigtrail.text("track", status=2, PIP_INDEX_URL=f"http://{address}")


def test_releases_that_are_read_ahead_end_as_any_other(sigtrail, publish, tmp_path):
    publish("demo", "1.0")
    publish("demo", "1.1", wheel_bytes("demo", "1.1", {"notes.txt": "nothing to analyse"}))
    publish("demo", "1.2", wheel_bytes("demo", "1.2", {"demo/__init__.py": module("later")}))
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    outcomes = []
    # The first run fills the download cache, so the second can read ahead.
    for jobs in ("1", "2"):
        place = {"SIGTRAIL_DB": str(tmp_path / f"{jobs}.db"), "TMPDIR": str(temporary)}
        report = sigtrail.json("track", "pypi:demo", "-j", jobs, status=2, **place)
        outcomes.append((report, sigtrail.text("dump", "demo@1.2", **place)))
    assert statuses(report) == {"1.0": "added", "1.1": "failed", "1.2": "added"}
    assert "demo.later" in outcomes[0][1]
    assert outcomes[0] == outcomes[1]
    assert not list(temporary.iterdir())


def test_resumes_after_an_interrupt_and_bounds_the_cache(sigtrail, publish, tmp_path):
    for version in ("1.0", "2.0", "3.0"):
        files = {"demo.py": module("run"), "weights": os.urandom(600_000)}
        publish("demo", version, wheel_bytes("demo", version, files))
    command = [PROGRAM, "track", "pypi:demo"]
    environment = {**os.environ, **sigtrail.environment}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as run:
        assert "demo 1.0 stored" in run.stderr.readline()
        run.send_signal(signal.SIGTERM)
    assert statuses(sigtrail.json("track", "--cache-size", "1", status=0))["1.0"] == "stored"
    assert stored(sigtrail) == ["1.0", "2.0", "3.0"]
    cached = [wheel.name for wheel in (tmp_path / "cache").rglob("*.whl")]
    assert cached == ["demo-3.0-py3-none-any.whl"]


def test_preset_joins_renamed_and_split_packages(sigtrail, publish, tmp_path):
    dated = io.BytesIO(wheel_bytes("old", "1.0", {}))
    with zipfile.ZipFile(dated, "a") as archive:
        archive.writestr(zipfile.ZipInfo("demo.py", (2098, 5, 6, 0, 0, 0)), module("old"))
    publish("old", "1.0", dated.getvalue())
    publish("new", "0.0.1")
    publish("new", "2.0")
    publish("extra", "2.0", wheel_bytes("extra", "2.0", {"extra.py": module("more")}))
    presets = "# Ours\r\n[cuda]\r\nsource = pypi:new pypi:extra\r\nsource = pypi:old\r\nfirst = 1"
    write_files(tmp_path / "config/sigtrail", {"presets.ini": presets})
    report = sigtrail.json("track", "cuda", status=0)
    assert statuses(report) == {"1.0": "added", "2.0": "added"}
    assert report["packages"][0]["releases"][0]["date"] == "2098-05-06"
    assert history(sigtrail, "extra.more", "--package", "cuda")["present"] == [["2.0", "2.0"]]


def test_extras_that_an_older_release_lacks_are_no_additions(sigtrail, publish, tmp_path):
    for version, more in ("1.0", ""), ("2.0", "int kit_new(void);"):
        for name, header in ("kit", f"int kit_run(void);{more}"), ("aid", "int aid_run(void);"):
            publish(name, version, wheel_bytes(name, version, {f"include/{name}.h": header}))
        pins = f"Requires-Dist: kit=={version}\nRequires-Dist: aid=={version}\n"
        publish("meta", version, wheel_bytes("meta", version, {}, pins))

    def track(preset, *options):
        write_files(tmp_path / "config/sigtrail", {"presets.ini": f"[kit]\n{preset}"})
        return statuses(sigtrail.json("track", "kit", *options, status=0))

    def changed():
        changes = sigtrail.json("diff", "kit@1.0", "kit@2.0")["changes"]
        return [change["name"] for change in changes]

    joined = "source = pypi:kit\npins = pypi:meta\nextra = pypi:aid\n"
    track("source = pypi:kit\n", "--until", "1.0")
    track(joined, "--since", "2.0")
    match = history(sigtrail, "aid_run")
    assert (match["present"], match["events"], changed()) == ([["2.0", "2.0"]], [], ["kit_new"])
    assert track(joined) == {"1.0": "added", "2.0": "stored"}
    assert (history(sigtrail, "aid_run")["present"], changed()) == ([["1.0", "2.0"]], ["kit_new"])


def test_platform_and_python_choose_the_wheel(sigtrail, publish):
    for python, machine in [("38", "s390x"), ("39", "s390x"), ("38", "x86_64")]:
        content = wheel_bytes("demo", "1.0", {"demo.py": module(f"on_{machine}_{python}")})
        publish("demo", "1.0", content, f"cp{python}-cp{python}-manylinux2014_{machine}")
    sigtrail.run("track", "pypi:demo", "--platform", "linux-s390x", "--python", "3.8", status=0)
    assert history(sigtrail, "on_s390x_38")["present"] == [["1.0", "1.0"]]


def publish_for(publish, version, *machines):
    for machine in machines:
        source = module(f"on_{machine}", "only_in_" + version.replace(".", "_"))
        content = wheel_bytes("demo", version, {"demo.py": source})
        publish("demo", version, content, f"py3-none-manylinux2014_{machine}")


def test_a_variant_chooses_its_processors_wheel(sigtrail, publish):
    publish_for(publish, "1.0", "s390x", "x86_64", "aarch64")
    assert "on_s390x" in sigtrail.text("dump", "pypi:demo==1.0", "--variant", "s390x", status=0)
    sigtrail.run("track", "pypi:demo", "--variant", "cuda12-s390x", status=0)
    assert history(sigtrail, "on_s390x")["present"] == [["1.0", "1.0"]]


def test_each_variant_has_its_own_missing_versions(sigtrail, publish):
    for version in ("1.0", "1.1", "1.2"):
        publish_for(publish, version, "aarch64", "s390x")
    publish("demo", "1.1", b"damaged", "py3-none-manylinux2014_s390x")
    sigtrail.run("track", "pypi:demo", "--variant", "s390x", status=2)
    sigtrail.run("track", "pypi:demo", "--variant", "aarch64", status=0)
    for machine, holes in ("s390x", ["1.1"]), ("aarch64", []):
        (event,) = history(sigtrail, "only_in_1_2", "--variant", machine)["events"]
        assert [hole["version"] for hole in event["missing"]] == holes


def test_a_version_of_another_variant_costs_only_that_release(sigtrail, repository):
    sigtrail.run("add", "git:demo@v1.0", "--version", "1.1", "--variant", "other", status=0)
    report = sigtrail.json("track", "git:demo", "--since", "1.1", status=2)
    assert statuses(report) == {"1.1": "failed", "1.10": "added"}
    assert "give --variant" in report["packages"][0]["releases"][0]["reason"]


@pytest.mark.parametrize(
    "presets, arguments, message",
    [
        ("", ["cudaa"], "'cudaa' is no preset"),
        ("", ["pypi:demo==1"], "choose versions with --since"),
        ("", ["pypi:demo", "--commits", "a..b"], "--commits needs a git: source"),
        ("", ["cuda", "--shard", "3/2"], "K from 1 to N"),
        ("", ["cuda", "--platform", "osx-arm64"], "takes Linux"),
        ("[a]\n\nsorce = pypi:a", ["a"], "presets.ini:3: unknown key 'sorce'"),
        ("[a]\nsource = npm:a", ["a"], "presets.ini:2: 'npm:a' is not"),
        ("source = pypi:a", ["a"], "presets.ini:1: 'source' stands before"),
        ("[a]", ["a"], "has no source"),
    ],
)
def test_mistakes_are_explained(sigtrail, tmp_path, presets, arguments, message):
    write_files(tmp_path / "sigtrail", {"presets.ini": presets})
    assert message in sigtrail.error("track", *arguments, XDG_CONFIG_HOME=str(tmp_path))


def test_merged_shards_answer_as_one_run(sigtrail, repository):
    parts = []
    for shard in ("1", "2", "3"):
        report = sigtrail.json(
            "track", "git:demo", "--shard", f"{shard}/3", "--db", shard, status=0
        )
        parts.append(list(statuses(report)))
    sigtrail.run("track", "git:demo", "--db", "whole", status=0)
    assert sorted(sum(parts, [])) == stored(sigtrail, "--db", "whole")
    assert sum(map(bool, parts)) > 1
    sigtrail.run("db", "merge", "3", "1", "2", status=0)
    assert history(sigtrail, "demo.old") == history(sigtrail, "demo.old", "--db", "whole")
    assert sigtrail.text("track", status=0) == "demo: 4 already stored\n"
