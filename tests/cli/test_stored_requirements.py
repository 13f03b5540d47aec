"""What a release requires, in snapshots, the database and `show`."""

from harness import write_files
from packaging_tools import conda_bytes, snapshot_of, wheel_bytes
from stack_tools import install
from stored import count_rows, sql

FILES = {"kit.py": "def run(): pass\n"}
NEEDS = ["numpy>=1.21", 'rich ; extra == "cli"']
METADATA = "Requires-Python: >=3.9\n" + "".join(f"Requires-Dist: {each}\n" for each in NEEDS)


def wheel(sigtrail, version="1.0", metadata=METADATA + "\nRequires-Dist: prose\n"):
    name = f"my_kit-{version}-py3-none-any.whl"
    return (
        write_files(sigtrail.folder, {name: wheel_bytes("my_kit", version, FILES, metadata)}) / name
    )


def required(sigtrail, *options):
    answer = sigtrail.json("show", "My_Kit", *options)
    return [(each["python"], each["requirements"]) for each in answer.get("required", [])]


def test_show_prints_what_a_release_requires(sigtrail):
    sigtrail.run("add", wheel(sigtrail))
    text = sigtrail.text("show", "my-kit", status=0)
    assert text.startswith("my-kit 1.0 requires\n  Python >=3.9\n  numpy>=1.21\n")
    assert "1 requirement for extras" in text and "requires" not in sigtrail.text("show", "kit.run")
    sigtrail.run("add", wheel(sigtrail, "2.0", ""))
    assert sigtrail.text("show", "my-kit") == "my-kit 2.0 requires nothing\n"
    assert required(sigtrail, "--version", "1.0") == [(">=3.9", NEEDS)]
    assert not sigtrail.json("diff", "my-kit@1.0", "my-kit@2.0")["changes"]
    sigtrail.run("remove", "my-kit", status=0)
    assert count_rows(sigtrail, "requirements") == 0


def test_requirements_survive_snapshots_and_merging(sigtrail, tmp_path):
    text = snapshot_of(sigtrail, wheel(sigtrail))
    sigtrail.run("add", "dumped.snapshot", "--db", "other.db", status=0)
    sigtrail.run("db", "merge", "other.db", status=0)
    assert required(sigtrail) == [(">=3.9", NEEDS)]
    assert snapshot_of(sigtrail, "my-kit@1.0") == text
    sigtrail.run("db", "verify", status=0)


def test_installed_and_conda_packages_have_them_too(sigtrail, tmp_path):
    install(tmp_path / "site-packages", "my_kit", "1.0", FILES, METADATA)
    sigtrail.run("add", "site-packages", status=0)
    assert required(sigtrail) == [(">=3.9", NEEDS)]
    index = {"name": "my-kit", "version": "2.0", "build": "0", "depends": ["numpy >=1.21,<2.0a0"]}
    write_files(tmp_path, {"a.conda": conda_bytes(index, {"site-packages/kit.py": "a = 1\n"})})
    sigtrail.run("add", "a.conda", status=0)
    assert required(sigtrail) == [(None, index["depends"])]


def test_a_release_that_was_stored_without_them_gains_them(sigtrail, tmp_path):
    lines = snapshot_of(sigtrail, wheel(sigtrail)).splitlines(keepends=True)
    older = [
        "extractor version=6\n" if line.startswith("extractor") else line
        for line in lines
        if not line.startswith("requirement")
    ]
    write_files(tmp_path, {"older.snapshot": "".join(older), "plain/kit.py": FILES["kit.py"]})
    sigtrail.run("add", "older.snapshot", status=0)
    assert not required(sigtrail)
    assert not sql(sigtrail.database, "SELECT 1 FROM requirements")
    for again in (wheel(sigtrail), "plain", "older.snapshot"):
        receipt = sigtrail.json("add", again, "--package", "my-kit", "--version", "1.0", status=0)
        assert (receipt["action"], required(sigtrail)) == ("unchanged", [(">=3.9", NEEDS)])
    sigtrail.run("add", wheel(sigtrail, metadata="Requires-Python: >=4\n"), "--replace", status=0)
    assert required(sigtrail) == [(">=4", [])]
