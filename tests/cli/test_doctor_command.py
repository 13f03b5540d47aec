"""doctor's choice of a stack, its fixes, its accept entries and its formats."""

import pytest
from doctoring import examine
from formats import read_annotations, read_junit, read_sarif
from harness import write_files
from packaging.requirements import Requirement
from packaging_tools import wheel_bytes
from stack_tools import install

OLD = "def quote(): pass\ndef join(): pass"
KITS = {"1.0": "def quote(): pass", "1.5": OLD, "1.9": OLD, "2.0": "def join(): pass"}
KITS["2.1"] = KITS["2.0"]
APPS = {"1.0": "from kit import quote", "1.1": "from kit import quote", "1.2": "import kit"}


@pytest.fixture
def site(tmp_path):
    site = tmp_path / "site-packages"
    install(site, "kit", "2.0", {"kit.py": KITS["2.0"]})
    install(site, "app", "1.0", {"app.py": APPS["1.0"]})
    return site


def store(sigtrail, name, version, code, metadata=""):
    file = f"{name}-{version}-py3-none-any.whl"
    write_files(sigtrail.folder, {file: wheel_bytes(name, version, {f"{name}.py": code}, metadata)})
    sigtrail.run("add", file, status=0)


def fixes(sigtrail, site, *options):
    (problem,) = examine(sigtrail, site, *options)["problems"]
    return [fix["requirement"] for fix in problem["fixes"]]


def test_a_problem_tells_who_what_where_the_error_and_the_next_step(sigtrail, site):
    assert sigtrail.text("doctor", site, status=1).splitlines() == [
        "app 1.0 needs kit.quote, which kit 2.0 does not have",
        "  Where:    app.py:1",
        "  Error:    ImportError: cannot import name 'quote' from 'kit'",
        "  Breaks:   import app",
        "  Fix:      use another version of kit or app; after 'sigtrail track pypi:kit', doctor "
        "names one",
        "",
        "1 problem at import among 2 packages",
    ]
    assert not sigtrail.database.exists()


def test_a_healthy_environment_is_one_line_and_is_found_by_itself(sigtrail, tmp_path):
    none = {"VIRTUAL_ENV": "", "CONDA_PREFIX": ""}
    assert "no environment is active" in sigtrail.error("doctor", **none)
    for name, count in (".venv", 1), ("active", 2):
        write_files(tmp_path / name, {"pyvenv.cfg": "version = 3.12.1\n"})
        for number in range(count):
            site = tmp_path / name / "lib/python3.12/site-packages"
            install(site, f"p{number}", "1", {f"p{number}.py": "import os"})
    line = "No problem at import among {} with Python 3.12\n".format
    assert sigtrail.text("doctor", status=0, **none) == line("1 package")
    for variable in none:
        assert sigtrail.text("doctor", **{**none, variable: "active"}) == line("2 packages")
    assert "absent" in sigtrail.error("doctor", "absent")


def test_the_nearest_release_of_either_side_is_the_fix(sigtrail, site):
    for name, releases in ("kit", KITS), ("app", APPS):
        for version, code in releases.items():
            store(sigtrail, name, version, code)
    assert fixes(sigtrail, site, "--constraints=c.txt") == ["kit==1.9", "app==1.2"]
    lines = (sigtrail.folder / "c.txt").read_text().splitlines()
    assert [str(Requirement(line)) for line in lines if line[:1] not in "#"] == ["kit==1.9"]


def test_a_fix_fits_what_the_stack_declares_and_uses(sigtrail, site):
    for version, code in KITS.items():
        store(sigtrail, "kit", version, code)
    store(sigtrail, "kit", "1.8", OLD, "Requires-Dist: other>=2\n")
    store(sigtrail, "kit", "1.7", OLD, "Requires-Python: <3.9\n")
    install(site, "other", "1", {"other.py": ""}, "Requires-Dist: kit!=1.9\n")
    assert fixes(sigtrail, site, "--python=3.11") == ["kit==1.5"]
    install(site, "third", "1", {"third.py": ""}, "Requires-Dist: kit!=1.5; extra == 'all'\n")
    assert fixes(sigtrail, site, "--python=3.11") == ["kit==1.5"]
    install(site, "third", "1", {"third.py": ""}, "Requires-Dist: kit!=1.5\n")
    assert fixes(sigtrail, site, "--python=3.11") == ["kit==1.0"]
    install(site, "fourth", "1", {"fourth.py": "from kit import join"})
    assert fixes(sigtrail, site, "--python=3.11") == []


def test_an_absent_requirement_is_installed_and_nothing_is_downgraded(sigtrail, site):
    store(sigtrail, "app", "0.9", "")
    install(site, "app", "1.0", {"app.py": "import signals"}, "Requires-Dist: signals>=2\n")
    assert fixes(sigtrail, site) == ["signals>=2"]


def test_packages_that_overwrite_each_other_are_one_problem(sigtrail, site):
    install(site, "app", "1.0", {"app.py": ""})
    install(site, "jot", "1", {"jot/__init__.py": "from .a import a", "jot/a.py": "a = 1"})
    install(site, "pyjot", "1", {"jot/__init__.py": "from .b import b\n", "jot/b.py": "b = 1"})
    (problem,) = examine(sigtrail, site)["problems"]
    assert (problem["kind"], problem["name"]) == ("duplicate", "jot/__init__.py")


def test_an_accepted_problem_passes_until_its_entry_expires(sigtrail, site):
    assert "needs --reason" in sigtrail.error("doctor", site, "--accept")
    report = examine(sigtrail, site, "--accept", "--reason=The image never imports app")
    assert report["status"] == "passed"
    assert report["problems"][0]["accepted"]["reason"] == "The image never imports app"
    install(site, "other", "1", {"other.py": "from kit import quote"})
    assert ["accepted" in each for each in examine(sigtrail, site)["problems"]] == [True, False]
    entry = "accept: [{kind: name-missing, name: kit.*, reason: unused, expires: %s}]"
    for day, status in ("2999-01-01", "passed"), ("2001-01-01", "failed"):
        write_files(sigtrail.folder, {"other.yml": entry % day})
        assert examine(sigtrail, site, "--config=other.yml")["status"] == status
    assert "expired on 2001-01-01" in sigtrail.text("doctor", site, "--config=other.yml")


def test_every_format_has_the_problem_and_keeps_foreign_text_as_text(sigtrail, site):
    code = "import kit\nif kit.__version__ > '1': raise ImportError('<b>@all</b> \\x1b[31m')"
    install(site, "kit", "2.0", {"kit.py": "__version__ = '2.0'"})
    install(site, "app", "1.0", {"app.py": code})
    formats = ["markdown", "html", "junit", "sarif", "github"]
    text = sigtrail.text("doctor", site, *(f"--report={each}={each}.out" for each in formats))
    written = {each: (sigtrail.folder / f"{each}.out").read_text() for each in formats}
    for output in text, *written.values():
        assert "refuses to be imported with kit" in output and "\x1b" not in output
    assert "<b>@all" not in written["html"] and "`ImportError: <b>@all" in written["markdown"]
    assert read_junit(written["junit"]).get("failures") == "1"
    assert read_sarif(written["sarif"])["results"][0]["ruleId"] == "import-refused"
    assert read_annotations(written["github"])


def test_a_name_for_type_checkers_is_no_fix(sigtrail, site):
    store(sigtrail, "kit", "1.9", "import typing\nif typing.TYPE_CHECKING:\n def quote(): pass")
    store(sigtrail, "kit", "1.5", OLD)
    assert fixes(sigtrail, site) == ["kit==1.5"]


def test_advice_has_nothing_that_a_shell_would_run(sigtrail, site):
    write_files(sigtrail.folder, {"kit.py": OLD})
    sigtrail.run("add", "kit.py", "--package", "kit", "--version", "1'$(id)'", status=0)
    assert fixes(sigtrail, site) == []
    write_files(site, {"kit-2.0.dist-info/METADATA": "Name: kit;id\nVersion: 2.0\n"})
    assert "'sigtrail track pypi:NAME'" in sigtrail.text("doctor", site)
