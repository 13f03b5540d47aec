"""pip's routes. To save time they build without optimising, and share a compiler cache."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from action_steps import STEPS, Job
from git_tools import commit_all, git
from harness import ROOT, write_files
from routes import built_version, check_main_job, run


def not_source(folder, names):
    return [
        name for name in names if folder == str(ROOT) and name.startswith(("build", "dist", ".git"))
    ]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the work tree, with what is not yet committed."""
    folder = tmp_path_factory.mktemp("pip") / "sigtrail"
    shutil.copytree(ROOT, folder, ignore=not_source)
    git(folder, "init")
    commit_all(folder)
    return folder


@pytest.fixture(scope="module")
def quickly(tmp_path_factory):
    return {
        "SKBUILD_CMAKE_BUILD_TYPE": "None",
        "SKBUILD_BUILD_DIR": "build",
        "CMAKE_C_COMPILER_LAUNCHER": "ccache",
        "CCACHE_DEPEND": 1,
        "CCACHE_DIR": tmp_path_factory.mktemp("ccache"),
        "CCACHE_BASEDIR": "/" + tmp_path_factory.getbasetemp().parts[1],
    }


@pytest.fixture
def venv(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    return tmp_path / "venv"


def pip(venv, *arguments, **options):
    return run("pip", "--python", venv / "bin/python", "--no-cache-dir", *arguments, **options)


def test_from_a_git_url(repository, quickly, venv, tmp_path):
    pip(venv, "install", f"git+file://{repository}", **quickly)
    check_main_job(venv, tmp_path)
    (record,) = venv.glob(f"lib/*/site-packages/sigtrail-{built_version()}.dist-info")
    assert os.listdir(record.parent) == [record.name]
    assert "Tag: py3-none-linux_" in (record / "WHEEL").read_text()
    for path in ("share/man/man1/sigtrail.1", "lib/cmake/Sigtrail/SigtrailConfig.cmake"):
        assert (venv / path).is_file()
    pip(venv, "uninstall", "--yes", "sigtrail")
    assert not [path for path in venv.rglob("*igtrail*") if path.is_file()]


def test_from_a_folder_as_the_hook_does(repository, quickly, tmp_path):
    """pre-commit runs `pip install .` in its clone."""
    revision = git(repository, "rev-parse", "HEAD")
    source = {"repo": str(repository), "rev": revision, "hooks": [{"id": "sigtrail-pip"}]}
    project = write_files(
        tmp_path / "project",
        {
            "api.h": "int kept(void);\nint gone(void);\n",
            ".sigtrail.yml": "baseline: git:.@v1\ninputs: api.h\n",
            ".pre-commit-config.yaml": json.dumps({"repos": [source]}),
        },
    )
    git(project, "init")
    commit_all(project, "v1")
    hook = {"folder": project, "PRE_COMMIT_HOME": tmp_path / "home", **quickly}
    run("pre-commit", "run", "--all-files", **hook)
    write_files(project, {"api.h": "int kept(void);\n"})
    assert "function-removed" in run("pre-commit", "run", "--all-files", status=1, **hook)
    (program,) = (tmp_path / "home").glob("*/py_env*/bin/sigtrail")
    check_main_job(program.parent.parent, tmp_path)


def test_the_action_builds_once_for_each_source(repository, quickly, tmp_path):
    flags = {"CMAKE_BUILD_TYPE": "None", "CMAKE_GENERATOR": "Ninja", **quickly}
    runner = {name: str(value) for name, value in flags.items()}
    job = Job(tmp_path, GITHUB_ACTION_PATH=str(repository), PATH=os.environ["PATH"], **runner)
    program = job.install(tmp_path)
    assert program == Path(job.expand(STEPS["restore"]["with"]["path"]), "bin/sigtrail")
    check_main_job(program.parent.parent, tmp_path)

    job.environment["CC"] = "absent-cc"
    assert job.install(tmp_path) == program
    key = job.values["steps.build.outputs.key"]
    for name, is_same in {"docs/new.md": True, "report/new.h": False}.items():
        (repository / name).touch()
        job.run("build", tmp_path)
        (repository / name).unlink()
        assert (job.values["steps.build.outputs.key"] == key) == is_same


def test_pip_shows_one_command_for_all_that_is_missing(repository, venv, tmp_path):
    hidden = f"-DCMAKE_FIND_ROOT_PATH={tmp_path} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
    output = pip(
        venv, "install", ".", folder=repository, status=1, CMAKE_ARGS=hidden, CC="absent-cc"
    )
    libraries = "xxhash elf dwarf sqlite3 jansson yaml tomlplusplus archive capstone".split()
    libraries += ["curl4-openssl", "clang"]
    assert (
        f"apt-get install gcc libc6-dev {' '.join(f'lib{name}-dev' for name in libraries)}\n"
        in output
    )


def test_the_command_suits_the_system(tmp_path):
    (write_files(tmp_path / "bin", {"dnf": ""}) / "dnf").chmod(0o755)
    configure = ["cmake", "-S", ROOT, "-B", tmp_path / "build"]
    hidden = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
    system = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "CONDA_PREFIX": tmp_path}
    output = run(*configure, *hidden, status=1, **system)
    assert "dnf install xxhash-devel elfutils-libelf-devel " in output
    assert "conda install -c conda-forge xxhash elfutils " in output
    assert "apt-get" not in output and "clang-devel" not in output
