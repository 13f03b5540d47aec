"""What `compat` makes of its findings: ranges, the gate, requirements, and `diff --used-by`."""

import zipfile

import pytest
from harness import build_library, write_files

RELEASES = {
    "1.0": "def run(): pass\ndef spare(): pass",
    "1.1": "def run(size=1): pass\ndef spare(): pass",
    "1.2": "def run(group=1): pass",
    "1.3": "def run(size=1): pass",
}
APP = "import demo\ndemo.run(size=2)\n"


@pytest.fixture(autouse=True)
def stored(sigtrail):
    for version, source in RELEASES.items():
        folder = write_files(sigtrail.folder / version, {"demo/__init__.py": source})
        sigtrail.run("add", folder, "--package", "demo", "--version", version, status=0)
    write_files(sigtrail.folder, {"my app/main.py": APP})


def test_ranges_specifier_and_blockers(sigtrail):
    (fit,) = sigtrail.json("compat", "my app", status=0)["packages"]
    assert (fit["works"], fit["specifier"]) == ([["1.1", "1.1"], ["1.3", "1.3"]], ">=1.1,!=1.2")
    (blocker,) = fit["blockers"]
    assert blocker["versions"] == [["1.0", "1.0"], ["1.2", "1.2"]]
    assert blocker["location"] == {"file": "my app/main.py", "line": 2}
    assert "demo>=1.1,!=1.2" in sigtrail.text("compat", "my app")


def test_against_is_a_gate(sigtrail):
    assert "main.py:2" in sigtrail.text("compat", "my app", "--against", "demo@1.2", status=1)
    assert "main.py" not in sigtrail.text("compat", "my app", "--against", "demo@1.3", status=0)
    assert "demo@9" in sigtrail.error("compat", "my app", "--against", "demo@9")


def test_exit_status_when_nothing_works_or_nothing_is_used(sigtrail):
    files = {"both.py": "import demo\ndemo.spare()\ndemo.run(group=1)", "other.py": "import os"}
    write_files(sigtrail.folder, {**files, "empty/notes.txt": "nothing"})
    (fit,) = sigtrail.json("compat", "both.py", status=1)["packages"]
    assert (fit["works"], fit["specifier"]) == ([], None)
    assert "no use of demo" in sigtrail.text("compat", "other.py", status=1)
    assert "nothing to check" in sigtrail.error("compat", "empty")


@pytest.mark.parametrize(
    "name, content, line",
    [
        (
            "requirements.txt",
            "\ufeffdemolition\r\nDemo[x] >= 1.1 ; os_name == 'posix' # why\r\n",
            2,
        ),
        (
            "pyproject.toml",
            '[project]\nname = "demo"\ndependencies = [\n "a[b]",\n "demo>1.0",\n]',
            5,
        ),
        ("setup.py", "setup(name='demo', install_requires=['demo~=1.1'])", 1),
    ],
)
def test_a_requirement_that_admits_a_failing_version_is_flagged(sigtrail, name, content, line):
    write_files(sigtrail.folder / "my app", {name: content, "requirements-ok.txt": "demo==1.3"})
    (loose,) = sigtrail.json("compat", "my app")["packages"][0]["requirements"]
    assert (loose["admits"], loose["location"]["line"]) == ([["1.2", "1.2"]], line)


def test_a_wheel_is_read_with_its_metadata(sigtrail):
    with zipfile.ZipFile(sigtrail.folder / "app-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("app/__init__.py", APP)
        wheel.writestr("app-1.dist-info/METADATA", "Name: app\nVersion: 1\nRequires-Dist: demo\n")
    (fit,) = sigtrail.json("compat", "app-1-py3-none-any.whl")["packages"]
    assert fit["blockers"][0]["location"]["file"] == "app/__init__.py"
    assert fit["requirements"][0]["admits"] == [["1.0", "1.0"], ["1.2", "1.2"]]


def used_names(sigtrail, old, new, consumer):
    changes = sigtrail.json("diff", old, new, "--used-by", consumer)["changes"]
    return [(change["name"], change["member"]) for change in changes]


def test_used_by_keeps_what_touches_python_code(sigtrail):
    assert len(sigtrail.json("diff", "demo@1.1", "demo@1.2")["changes"]) == 2
    assert used_names(sigtrail, "demo@1.1", "demo@1.2", "my app") == [("demo.run", "size")]


def test_used_by_keeps_what_touches_c_source_and_binaries(sigtrail):
    for side, kind in (("old", "int"), ("new", "long")):
        header = (
            f"struct lib_s {{ {kind} x; }}; void lib_use(struct lib_s *); void lib_other({kind});"
        )
        folder = write_files(sigtrail.folder / side, {"lib.h": header})
        source = (
            f'#include "lib.h"\nvoid lib_use(struct lib_s *s) {{}} void lib_other({kind} a) {{}}'
        )
        build_library(folder / "liblib.so", source)
    user = "#include <lib.h>\nvoid user(void) { lib_use(0); }"
    write_files(sigtrail.folder, {"user.c": user})
    build_library(sigtrail.folder / "libuser.so", user, "-Iold", "-Lold", "-llib")
    for consumer in ("user.c", "libuser.so"):
        assert used_names(sigtrail, "old", "new", consumer) == [("lib_s", "x")]
