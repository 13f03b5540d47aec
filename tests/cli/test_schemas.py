"""The JSON of every command fits its schema, which names every field."""

import re
import shutil
import subprocess

import jsonschema
import pytest
from formats import validate
from harness import ROOT, Sigtrail, build_library, write_files

HEADERS = {
    "1.0": "struct point { int x; unsigned flags : 3; };\nenum mode { FAST };\nint gone(void);",
    "2.0": "struct point { long x; unsigned flags : 3; };\nenum mode { FAST, SAFE };",
}
MODULES = {"1.0": "def run(size=1): pass", "2.0": "def run(): pass"}
FILES = {
    "app/main.py": "import demo\ndemo.run(size=2)\ndemo.unheard_of()\n",
    "app/requirements.txt": "demo>=1\n",
    "env/site-packages/other-1.dist-info/METADATA": "Name: other\nVersion: 1\n",
    "env/site-packages/other-1.dist-info/RECORD": "other.py,,\n",
    "env/site-packages/other.py": "def f(): pass",
    ".sigtrail.yml": """baseline: "1.0"
inputs: "2.0"
accept:
  - {name: gone, reason: unused}
  - {name: point, reason: for a while, expires: 2020-01-01}
  - {name: never, reason: long done}
""",
}

# A command, and a field that must hold something for the run to prove anything.
RUNS = [
    ("diff 1.0 2.0 --all", "changes"),
    ("diff 1.0 2.0/demo.py", "gaps"),
    ("check", "check"),
    ("when point", "matches"),
    ("when run(size)", "matches"),
    ("when pont", "suggestions"),
    ("show point", "matches"),
    ("show mode", "matches"),
    ("show demo.run --version 1.0", "matches"),
    ("search o", "matches"),
    ("search --severity abi-break", "changes"),
    ("explain -", "findings"),
    ("compat app", "packages"),
    ("doctor env/site-packages", "packages"),
    ("list", "releases"),
    ("rules", "rules"),
    ("site -o pages", "timelines"),
    ("add 1.0 --package demo --version 3.0", "comparison"),
    ("add env/site-packages", "releases"),
    ("track git:repository", "packages"),
    ("remove demo@1.0", "removed"),
    ("db verify", "releases"),
    ("db merge sigtrail.db", "unchanged"),
]
ERROR = "TypeError: run() got an unexpected keyword argument 'size'"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    sigtrail = Sigtrail(write_files(tmp_path_factory.mktemp("schemas"), FILES))
    for version, header in HEADERS.items():
        folder = write_files(
            sigtrail.folder / version, {"a.h": header, "demo.py": MODULES[version]}
        )
        build_library(folder / "libdemo.so", '#include "a.h"\nvoid f(struct point *p) {}', "-g")
        validate("add", sigtrail.json("add", version, "--package", "demo", "--version", version))
    repository = write_files(sigtrail.folder / "repository", {"tracked.py": "def f(): pass"})
    git = ["git", "-C", repository, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for step in ("init -q", "add .", "commit -qm One", "tag v1.0"):
        subprocess.run([*git, *step.split()], check=True)
    return sigtrail


@pytest.mark.parametrize("line, field", RUNS)
def test_output_fits_its_schema(stored, tmp_path, line, field):
    own = {"SIGTRAIL_DB": shutil.copy(stored.database, tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    document = stored.json(*line.split(), stdin=ERROR, **own)
    assert validate(line.split()[0], document)[field]


def test_every_command_with_json_has_a_schema_and_a_run(sigtrail):
    commands = set(re.findall(r"^  (\w+) ", sigtrail.text("--help"), re.MULTILINE))
    tested = {line.split()[0] for line, _ in RUNS}
    assert commands - {"dump", "init", "manual", "completions"} == tested
    schemas = {path.name.split(".")[0] for path in (ROOT / "schemas").iterdir()}
    assert schemas - {"common"} == tested - {"check"}


@pytest.mark.parametrize("damage", [{"severity": "bad"}, {"name": None}, {"location": {}}])
def test_a_damaged_change_does_not_fit(stored, damage):
    document = stored.json("diff", "demo@1.0", "demo@2.0")
    document["changes"][0].update(damage)
    with pytest.raises(jsonschema.ValidationError):
        validate("diff", document)
