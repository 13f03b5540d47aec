"""`cmake --install`, seen from the moved tree."""

import re
import shutil
import subprocess

from harness import ROOT, write_files
from routes import built_version, check_main_job, first_on_path, run


def test_the_main_job_runs(tree, tmp_path):
    check_main_job(tree, tmp_path)


def test_the_licence_docs_and_schemas_are_there(tree):
    for place, pattern in [
        ("share/doc/sigtrail", "LICENSE"),
        ("share/doc/sigtrail", "README.md"),
        ("share/doc/sigtrail", "docs/*"),
        ("share/sigtrail", "schemas/*"),
    ]:
        installed = {path.name: path.read_bytes() for path in (tree / place).glob(pattern)}
        assert installed and installed == {p.name: p.read_bytes() for p in ROOT.glob(pattern)}


def test_another_project_finds_the_package_and_its_program(tree, tmp_path):
    ring = tmp_path / "ring"
    shutil.copytree(ROOT / "examples/ring", ring, ignore=shutil.ignore_patterns("build"))
    run("cmake", "-B", "build", f"-DSigtrail_ROOT={tree}", folder=ring)
    run("cmake", "--build", "build", folder=ring)
    log = run("ctest", "--test-dir", "build", "--no-tests=error", "--verbose", folder=ring)
    assert "moved tree/bin/sigtrail" in log.replace("\\ ", " ")


def test_a_project_can_ask_for_a_version(tree, tmp_path):
    project = "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n"
    write_files(tmp_path, {"CMakeLists.txt": project + "find_package(Sigtrail ${WANT} REQUIRED)"})
    configure = ["cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tree}"]
    run(*configure, f"-DWANT={built_version()}")
    assert f"version: {built_version()}" in run(*configure, "-DWANT=999", status=1)


def test_man_shows_all_that_help_does_without_a_warning(tree):
    program = tree / "bin/sigtrail"
    shown = subprocess.run(
        ["man", "--warnings=w", "sigtrail"],
        env={"PATH": first_on_path(tree / "bin"), "LC_ALL": "C.UTF-8", "MANWIDTH": "80"},
        capture_output=True,
        text=True,
    )
    assert (shown.returncode, shown.stderr) == (0, "")
    page = " ".join(shown.stdout.split())
    commands = re.findall(r"^  (\w+) ", run(program, "--help"), re.MULTILINE)
    assert "diff" in commands
    for command in commands:
        for line in run(program, command, "--help").splitlines():
            if not line.startswith(("  --format", "Options:")):
                assert " ".join(line.removeprefix("Usage:").split()) in page
