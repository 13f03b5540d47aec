"""check and init, on small projects."""

import pytest
from git_tools import commit_all, git
from harness import build_library, changes_of, write_files

FUNCTIONS = ["ring_push", "ring_pop"]


class Project:
    """A C library in git, with the program running in its top folder."""

    def __init__(self, sigtrail):
        self.folder = sigtrail.folder
        self.config = self.folder / ".sigtrail.yml"
        write_files(self.folder, {".gitignore": "build\n"})
        git(self.folder, "init")
        self.build()
        sigtrail.run("init", "--version", "1.2.0", status=0)
        commit_all(self.folder)

    def build(self, functions=FUNCTIONS, field="int", flags=("-g",), soname="libring.so.1"):
        heads = [f"int {name}(struct ring *ring)" for name in functions]
        header = f"struct ring {{ {field} size; }};\n" + "".join(f"{head};\n" for head in heads)
        write_files(self.folder, {"include/ring.h": header})
        source = header + "".join(f"{head} {{ return 0; }}\n" for head in heads)
        build_library(self.folder / "build/libring.so", source, f"-Wl,-soname,{soname}", *flags)

    def append(self, text):
        self.config.write_text(self.config.read_text() + text)


@pytest.fixture
def project(sigtrail):
    return Project(sigtrail)


def gate(sigtrail, *arguments, status):
    return sigtrail.json("check", *arguments, status=status)["check"]


def test_a_project_passes_breaks_accepts_and_updates(sigtrail, project):
    assert gate(sigtrail, status=0)["next_version"] == "1.2.1"

    project.build([*FUNCTIONS, "ring_peek"])
    passing = gate(sigtrail, status=0)
    assert (passing["bump"], passing["next_version"]) == ("minor", "1.3.0")

    project.build(["ring_push", "ring_peek"])
    failing = gate(sigtrail, status=1)
    assert (failing["status"], failing["next_version"]) == ("failed", "2.0.0")
    assert failing["unchanged_sonames"] == ["libring.so.1"]

    message = sigtrail.text("check", status=1)
    project.append(message[message.index("accept:") :].replace("TODO: say why", "unused"))
    report = sigtrail.json("check", status=0)
    (removal,) = changes_of(report, "ring_pop")
    assert removal["accepted"]["reason"] == "unused"
    assert report["check"]["bump"] == "major"
    assert "accepted: unused" in sigtrail.text("check", status=0)

    sigtrail.run("check", "--update", "--version", "2.0.0", status=0)
    assert "baseline.sigtrail" in git(project.folder, "status", "--short")
    report = sigtrail.json("check", status=0)
    assert (report["old"]["version"], report["changes"]) == ("2.0.0", [])
    assert [entry["reason"] for entry in report["check"]["unused_entries"]] == ["unused"]


def test_a_new_soname_is_not_called_unchanged(sigtrail, project):
    project.build(["ring_push"], soname="libring.so.2")
    assert gate(sigtrail, status=1)["unchanged_sonames"] == []


@pytest.mark.parametrize(
    "entry, failures",
    [
        ("name: ring_p*", 1),
        ("name: [ring_pop, ring.size]", 0),
        ("kind: '*-removed'", 1),
        ("kind: field-retyped, name: ring_pop", 2),
        ("name: '*', expires: 2999-01-01", 0),
        ("name: '*', expires: 2020-01-01", 2),
    ],
)
def test_entries_accept_what_they_name(sigtrail, project, entry, failures):
    project.build(["ring_push"], field="long")
    project.append(f"  - {{{entry}, reason: meant}}\n")
    result = gate(sigtrail, status=int(failures > 0))
    assert (result["failures"], result["accepted"]) == (failures, 2 - failures)
    assert bool(result["expired_entries"]) == ("2020" in entry)


def test_an_id_accepts_one_change_and_not_the_next(sigtrail, project):
    project.build(field="long")
    (change,) = sigtrail.json("check", status=1)["changes"]
    project.append(f"  - {{id: '{change['id']}', reason: meant}}\n")
    sigtrail.run("check", status=0)
    project.build(field="double")
    sigtrail.run("check", status=1)


def test_lost_evidence_never_passes(sigtrail, project):
    baseline = (project.folder / "baseline.sigtrail").read_bytes()
    project.build(flags=())
    result = gate(sigtrail, status=3)
    assert [loss["evidence"] for loss in result["lost_evidence"]] == ["dwarf"]
    sigtrail.run("check", "--fail-on", "never", status=3)
    sigtrail.run("check", "--update", status=3)
    assert (project.folder / "baseline.sigtrail").read_bytes() == baseline

    project.build(["ring_push"], flags=())
    sigtrail.run("check", status=1)


@pytest.mark.parametrize(
    "right, wrong",
    [
        ("int ring_push", "#error no\nint ring_push"),
        ("ring_pop(struct ring *ring);", "ring_pop(struct ring *ring)"),
        ("ring_pop(struct ring *ring);", "ring_pop(struct ring"),
        ("size; };", "size;"),
    ],
)
def test_a_header_that_stops_compiling_never_passes(sigtrail, project, right, wrong):
    header = project.folder / "include/ring.h"
    header.write_text(header.read_text().replace(right, wrong))
    assert gate(sigtrail, status=3)["lost_evidence"][0]["subject"] == "ring.h"


def test_a_subfolder_finds_the_configuration_and_options_win(sigtrail, project):
    project.build(["ring_push"])
    sigtrail.folder = project.folder / "include"
    assert gate(sigtrail, status=1)["failures"] == 1
    sigtrail.run("check", "--fail-on", "never", status=0)


def test_init_keeps_what_exists(sigtrail, project):
    written = project.config.read_text()
    assert "exists already" in sigtrail.error("init")
    assert project.config.read_text() == written


@pytest.fixture
def python_project(sigtrail):
    files = {
        "src/gizmo/__init__.py": "def run(job): pass\n",
        "src/gizmo/extras.py": "def tune(level): pass\n",
        "tests/test_gizmo.py": "def test_run(): pass\n",
    }
    git(write_files(sigtrail.folder, files), "init")
    commit_all(sigtrail.folder, "v0.9.0")
    commit_all(sigtrail.folder, "v0.10.0")
    commit_all(sigtrail.folder, "v0.11.0rc1")
    return sigtrail.folder


def test_source_is_checked_against_its_latest_tag(sigtrail, python_project):
    assert "git:.@latest" in sigtrail.text("init", status=0)
    write_files(python_project, {"tests/test_gizmo.py": ""})
    assert sigtrail.json("check", status=0)["changes"] == []

    write_files(python_project, {"src/gizmo/__init__.py": "def run(task): pass\n"})
    report = sigtrail.json("check", status=1)
    assert (report["old"]["version"], report["check"]["next_version"]) == ("0.10.0", "0.11.0")
    assert "only a snapshot" in sigtrail.error("check", "--update")

    write_files(python_project, {"src/gizmo/__init__.py": "def run(job: pass\n"})
    sigtrail.run("check", status=3)


def test_a_whole_work_tree_leaves_out_what_git_ignores(sigtrail, python_project):
    write_files(python_project, {".gitignore": "out\n", "out/stale/__init__.py": "old = 1\n"})
    assert sigtrail.json("check", "--baseline", "git:.@HEAD", status=0)["changes"] == []


def test_modules_narrow_what_is_public(sigtrail, python_project):
    write_files(python_project, {"src/gizmo/extras.py": ""})
    check = ("check", "--baseline", "git:.@latest", "src")
    sigtrail.run(*check, status=1)
    sigtrail.run(*check, "--module", "gizmo", "--module", "!gizmo.extras", status=0)
    assert "gizmoo" in sigtrail.error(*check, "--module", "gizmoo")


def test_a_stored_release_is_a_baseline(sigtrail, python_project):
    sigtrail.run("add", "src", "--package", "gizmo", "--version", "3.1", status=0)
    write_files(python_project, {"src/gizmo/extras.py": ""})
    assert gate(sigtrail, "--baseline", "gizmo@latest", "src", status=1)["next_version"] == "4.0.0"


@pytest.mark.parametrize("baseline", ["api/*.snapshot", "https://me:secret@example.org/api"])
def test_update_writes_to_no_pattern_or_url(sigtrail, project, baseline):
    before = sorted(project.folder.iterdir())
    message = sigtrail.error("check", "--update", "--baseline", baseline)
    assert "writes only a snapshot" in message and "secret" not in message
    assert sorted(project.folder.iterdir()) == before


def test_a_struct_that_stops_being_opaque_asks_for_a_minor_version(sigtrail):
    write_files(sigtrail.folder, {"old/a.h": "struct s;\n", "new/a.h": "struct s { int n; };\n"})
    assert gate(sigtrail, "new", "--baseline", "old", status=0)["bump"] == "minor"
