"""What a diff, a check, compat and when say in Markdown, SARIF, JUnit and annotations."""

import json
import re
import subprocess

import pytest
import yaml
from formats import Comment, place_of, read_annotations, read_junit, read_sarif, validate
from harness import Sigtrail, write_files

OLD = "def gone(): pass\ndef spare(): pass\ndef run(size, retries=1): pass\n"
NEW = "def fresh(a, b): pass\n\n\ndef run(retries=2): pass\n"
CONFIG = """baseline: old.sigtrail
inputs: src
accept:
  - name: demo.spare
    reason: nobody calls it
  - name: demo.never
    reason: long done
"""
MODULE = "my lib/src/demo/__init__.py"


@pytest.fixture
def project(tmp_path):
    """A failing check, in a folder below the top of its repository."""
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    files = {"old/demo/__init__.py": OLD, "src/demo/__init__.py": NEW, ".sigtrail.yml": CONFIG}
    project = Sigtrail(write_files(tmp_path / "my lib", files))
    project.run("dump", "old", "-o", "old.sigtrail", status=0)
    return project


@pytest.fixture
def stored(project):
    project.run("add", "old", "--package", "demo", "--version", "1.0", status=0)
    project.run("add", "src", "--package", "demo", "--version", "2.0", status=0)
    write_files(project.folder, {"app/main.py": "import demo\ndemo.gone()\n"})
    return project


def test_a_comment_shows_failures_and_accepted_changes(project):
    comment = Comment(project.text("check", "--format", "markdown", status=1))
    failing, accepted = comment.prose().split("Accepted changes")
    assert "Check failed" in failing and "fits no change" in failing
    assert "nobody calls it" in accepted
    assert {"demo.gone", "demo.spare", MODULE, f"{MODULE}:4"} <= set(comment.texts("code"))
    assert "- run(size, retries=1)\n+ run(retries=2)\n" in comment.blocks("diff")


def test_the_entries_in_a_comment_make_the_check_pass(project):
    (entries,) = Comment(project.text("check", "--format", "markdown", status=1)).blocks("yaml")
    config = yaml.safe_load(CONFIG)
    config["accept"] += [{**entry, "reason": "2.0"} for entry in yaml.safe_load(entries)["accept"]]
    write_files(project.folder, {".sigtrail.yml": yaml.safe_dump(config)})
    comment = Comment(project.text("check", "--format", "markdown", status=0))
    assert "Check passed" in comment.prose() and not comment.blocks("yaml")
    assert "demo.gone" in comment.texts("code")
    suite = read_junit(project.text("check", "--format", "junit", status=0))
    assert (suite.get("failures"), suite.get("errors")) == ("0", "0")
    levels = {note["level"] for note in read_annotations(project.text("check", "--format=github"))}
    assert "error" not in levels


def test_sarif_places_results_in_the_repository_and_opens_none_for_accepted_ones(project):
    run = read_sarif(project.text("check", "--format", "sarif", status=1))
    results = run["results"]
    by_rule = {result["ruleId"]: result for result in results}
    assert place_of(by_rule["parameter-removed"]) == ("my%20lib/src/demo/__init__.py", 4)
    assert place_of(by_rule["entry-unused"]) == ("my%20lib/.sigtrail.yml", 6)
    assert by_rule["parameter-removed"]["level"] == "error"
    assert by_rule["default-changed"]["level"] == "warning"
    assert "demo.gone" in json.dumps(results) and "demo.spare" not in json.dumps(results)
    notes = [
        note["message"]["text"] for note in run["invocations"][0]["toolExecutionNotifications"]
    ]
    (accepted,) = [note for note in notes if "demo.spare" in note]
    assert "Reason: nobody calls it" in accepted
    assert "function-added" not in by_rule
    verbose = read_sarif(project.text("check", "--format", "sarif", "--verbose"))["results"]
    assert "function-added" in {result["ruleId"] for result in verbose}


def test_fingerprints_are_distinct_and_outlast_moved_lines(project):
    def fingerprints():
        results = read_sarif(project.text("diff", "old", "src", "--format", "sarif"))["results"]
        return [result["partialFingerprints"]["sigtrailId/v1"] for result in results]

    before = fingerprints()
    write_files(project.folder, {"src/demo/__init__.py": "\n" * 9 + NEW})
    assert fingerprints() == before and len(set(before)) == len(before) == 4


def test_junit_has_a_failure_for_each_failing_change(project):
    check = validate("check", project.json("check", status=1))["check"]
    suite = read_junit(project.text("check", "--format", "junit", status=1))
    assert int(suite.get("failures")) == check["failures"] == 2
    assert suite.find("*/skipped").get("message") == "Accepted: nobody calls it"
    assert suite.find("testcase").get("file") == MODULE


def test_annotations_are_placed_and_end_with_the_verdict(project):
    *notes, verdict = read_annotations(project.text("check", "--format", "github", status=1))
    (note,) = [note for note in notes if note["title"].startswith("parameter-removed")]
    assert (note["level"], note["file"], note["line"]) == ("error", MODULE, "4")
    assert "\naccept:\n  - id: " in note["message"]
    assert verdict["level"] == "error" and "Check failed" in verdict["message"]


@pytest.mark.parametrize("command", ["check other", "diff src src --require dwarf"])
def test_no_format_looks_green_when_evidence_is_missing(project, command):
    write_files(project.folder, {"other/a.h": "int f(void);"})

    def report(name):
        return project.text(*command.split(), "--format", name, status=3)

    validate("diff", json.loads(report("json")))
    assert "could not tell" in Comment(report("markdown")).prose()
    assert read_junit(report("junit")).get("errors") != "0"
    assert "error" in [result["level"] for result in read_sarif(report("sarif"))["results"]]
    assert read_annotations(report("github"))[-1]["level"] == "error"


@pytest.fixture
def flood(sigtrail):
    """900 causes that do not group. The first has 12 changes."""
    old = "".join(f"def f{i:03}({'é' * 30}{i}): pass\n" for i in range(900))
    new = "".join(f"def f{i:03}(): pass\n" for i in range(900))
    files = {"old/demo.py": f"def a({','.join('bcdefghijklm')}): pass\n{old}"}
    write_files(sigtrail.folder, {**files, "new/demo.py": f"def a(): pass\n{new}"})
    return lambda name: sigtrail.text("check", "--baseline=old", "new", "--format", name, status=1)


def test_a_comment_that_is_cut_counts_what_it_left_out(flood):
    text = flood("markdown")
    comment = Comment(text)
    shown = [code for code in comment.texts("code") if code.startswith("demo.f")]
    (left_out,) = re.findall(r"Left out to fit a comment: (\d+) changes", comment.prose())
    assert len(shown) > 100 and len(shown) + int(left_out) == 900
    assert text.count("<details>") == text.count("</details>")
    assert len(yaml.safe_load(comment.blocks("yaml")[0])["accept"]) == 10


def test_the_few_annotations_that_github_shows_go_to_different_places(flood):
    *notes, verdict = read_annotations(flood("github"))
    assert len({note["line"] for note in notes}) == len(notes) == 9
    assert "903 of 912 findings" in verdict["message"]


def test_overloads_do_not_repeat_in_a_comment(sigtrail):
    old = "void f(int a, int b, char c);\nvoid f(int a, int b, char c, double d, double e);"
    write_files(sigtrail.folder, {"old/a.hpp": old, "new/a.hpp": old.replace("int", "long")})
    comment = Comment(sigtrail.text("diff", "old", "new", "--format", "markdown"))
    lines = "".join(comment.blocks("diff")).splitlines()
    assert len(lines) == len(set(lines)) == 4


@pytest.mark.parametrize("options, status", [((), 0), (("--against", "demo@2.0"), 1)])
def test_compat_blames_the_consumers_line(stored, options, status):
    def report(name):
        return stored.text("compat", "app", *options, "--format", name, status=status)

    level = "error" if status else "warning"
    (result,) = read_sarif(report("sarif"))["results"]
    assert (result["level"], place_of(result)) == (level, ("my%20lib/app/main.py", 2))
    note = read_annotations(report("github"))[0]
    assert (note["level"], note["file"], note["line"]) == (level, "my lib/app/main.py", "2")
    assert int(read_junit(report("junit")).get("failures")) == status
    assert {"demo.gone", "my lib/app/main.py:2"} <= set(Comment(report("markdown")).texts("code"))


def test_when_as_a_comment(stored):
    comment = Comment(stored.text("when", "demo.run", "--format", "markdown", status=0))
    assert "parameter-removed" in comment.prose() and "Present in 1.0 to 2.0" in comment.prose()
    assert "- run(size, retries=1)\n+ run(retries=2)\n" in comment.blocks("diff")
    assert "demo.run" in stored.text("when", "demo.rnu", "--format", "markdown", status=1)
    assert "no sarif format" in stored.error("when", "demo.run", "--format", "sarif")
