"""The examples of README.md, docs/ and --help, run as a reader would; and the manual's links."""

import functools
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import manual
import pytest
import stand_ins
import yaml
from harness import PROGRAM, ROOT, Sigtrail, write_files
from packaging_tools import serving, using_index

if not shutil.which("cmark-gfm"):
    pytest.skip("no cmark-gfm", allow_module_level=True)

# Notes the status of each call, which a pipeline or a job would hide.
RECORDER = """#!/bin/sh
"$REAL_SIGTRAIL" "$@"
status=$?
echo "$1 $status" >>"$CALLS"
exit $status
"""
SBATCH = """#!/bin/sh -e
[ "$1 $3" = "--wait --wrap" ]
tasks=${2#--array=}
for task in $(seq "${tasks%-*}" "${tasks#*-}"); do
    SLURM_ARRAY_TASK_ID=$task sh -c "$4"
done
"""
# For the other commands, 1 means that the example found nothing.
SENSIBLE_FAILURES = {"diff 1", "check 1", "doctor 1"}


@functools.cache
def help_of(*command):
    return Sigtrail(ROOT).text(*command, "--help", status=0)


COMMANDS = re.findall(r"^  (\w+) ", help_of(), re.MULTILINE)
SESSIONS = [(page, steps) for page in manual.PAGES for steps in manual.sessions(page)]
CALLS = {command for page in manual.PAGES for command in manual.other_calls(page)} | {
    command
    for name in COMMANDS
    for command in manual.calls(re.sub(r"(?m)^  ", "", help_of(name).partition("Examples:")[2]))
}
CALLS -= {steps[0].command for _, steps in SESSIONS if steps[0].command.startswith("scripts/")}
# The prose also uses these as mere names.
NEED_ARGUMENTS = "diff dump add when show search remove compat explain site db completions"
CALLS -= {f"sigtrail {name}" for name in NEED_ARGUMENTS.split()}
SYNOPSES = sorted(call for call in CALLS if manual.is_synopsis(call) or " | --" in call)
EXAMPLES = sorted(CALLS.difference(SYNOPSES))


class Terminal:
    """A shell in `home`/project, with the program on its PATH and a database of its own."""

    def __init__(self, home, **environment):
        self.folder, self.calls = home / "project", home / "calls"
        self.sigtrail = Sigtrail(self.folder, **environment)
        tools = {"bin/sigtrail": RECORDER, "bin/sbatch": SBATCH, "project/scripts/run": RECORDER}
        for name in tools:
            (write_files(home, {name: tools[name]}) / name).chmod(0o755)
        self.environment = {
            **os.environ,
            **self.sigtrail.environment,
            "PATH": f"{home}/bin:{os.environ['PATH']}",
            "REAL_SIGTRAIL": PROGRAM,
            "CALLS": str(self.calls),
        }

    def run(self, command):
        shell = ["bash", "-c", command]
        if "completions zsh" in command:
            shell = ["zsh", "-c", f"autoload compinit; compinit -D -u; {command}"]
        elif "completions fish" in command:
            shell = ["fish", "-c", command]
        self.calls.write_text("")
        done = subprocess.run(
            shell,
            cwd=self.folder,
            env=self.environment,
            input="",
            capture_output=True,
            encoding="utf-8",
        )
        said = f"{command}\n{done.stdout}{done.stderr}"
        if "cannot reach" in said and "127.0.0.1" not in self.environment.get("PIP_INDEX_URL", ""):
            pytest.skip("the registry is unreachable")
        calls = self.calls.read_text().splitlines()
        assert bool(calls) == bool(manual.CALL.search(command)), said
        failures = {call for call in calls if not call.endswith(" 0")}
        assert failures <= SENSIBLE_FAILURES and done.returncode == bool(failures), said
        return done.stdout

    def follow(self, steps):
        for step in steps:
            output = self.run(step.command)
            assert manual.first_absent(step.shown, output) is None, f"{step.command}\n{output}"


FIRST_HISTORY = ("docs/history.md", manual.sessions("docs/history.md")[0])


@pytest.fixture(scope="module")
def real_database(tmp_path_factory):
    """What the guide to histories stores, and the other pages build on."""
    terminal = Terminal(tmp_path_factory.mktemp("history"))
    terminal.follow(FIRST_HISTORY[1])
    return terminal.sigtrail.database


@pytest.mark.parametrize("page, steps", SESSIONS, ids=[page for page, _ in SESSIONS])
def test_shown_output_is_real(page, steps, real_database, tmp_path):
    terminal = Terminal(tmp_path)
    shutil.copy(real_database, terminal.sigtrail.database)
    for source in (ROOT / "examples/ring").glob("ring.[ch]"):
        shutil.copy(source, terminal.folder)
    if (page, steps) == FIRST_HISTORY:
        steps = [step for step in steps if step.shown]
    terminal.follow(steps)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The folder of stand-ins, and the environment that leads to their registries."""
    if not any(map(shutil.which, ["micromamba", "mamba", "conda"])):
        pytest.skip("no conda client")
    home, registries = tmp_path_factory.mktemp("prepared"), tmp_path_factory.mktemp("registries")
    stand_ins.publish_wheels(registries / "index")
    stand_ins.publish_conda(registries / "channel")
    stand_ins.make_project(home / "project")
    sigtrail = Sigtrail(home / "project")
    stand_ins.fill_database(sigtrail, registries)
    sigtrail.run("init", "include", "build/libfoo.so", "--version", "1.7", status=0)
    with serving(registries) as url:
        yield home, {
            **using_index(f"{url}/index"),
            "CONDA_CHANNELS": f"{url}/channel",
            "CONDA_PKGS_DIRS": str(registries / "conda-cache"),
            "SIGTRAIL_CACHE": str(registries / "cache"),
            "CUDA_HOME": "cuda",
        }


@pytest.fixture
def terminal(prepared, tmp_path):
    home, environment = prepared
    shutil.copytree(home, tmp_path, dirs_exist_ok=True)
    own = {"HOME": str(tmp_path / "home"), "XDG_CONFIG_HOME": str(tmp_path / "home/.config")}
    return Terminal(tmp_path, **environment, **own)


@pytest.mark.parametrize("command", EXAMPLES)
def test_an_example_runs(command, terminal):
    if command.startswith("sigtrail init"):
        for name in (".sigtrail.yml", "baseline.sigtrail"):
            (terminal.folder / name).unlink()
    terminal.run(command)


def assert_real_options(text, name):
    offered = re.findall(r"(?<![\w-])--?\w[\w-]*", help_of(*name) + help_of("diff") * (not name))
    used = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text)
    assert set(used) <= {*offered, "--version"} if not name else set(used) <= set(offered), text


@pytest.mark.parametrize("synopsis", SYNOPSES)
def test_a_synopsis_names_a_real_command_and_options(synopsis):
    name = synopsis[manual.CALL.search(synopsis).end() :].split()[0]
    is_general = name == "COMMAND" or name.startswith("--")
    assert is_general or name in COMMANDS
    assert_real_options(synopsis, () if is_general else (name,))


@pytest.mark.parametrize("page", manual.PAGES)
def test_the_text_names_real_options_and_scripts(page):
    for span in manual.spans(page):
        if (name := span.partition(" ")[0]) in COMMANDS:
            assert_real_options(span, (name,))
    for script in re.findall(r"(?<![\w/])scripts/[\w.-]*\w", (ROOT / page).read_text("utf-8")):
        assert (ROOT / script).is_file()


@pytest.mark.parametrize("page", manual.PAGES)
def test_links_resolve(page):
    for link in manual.links(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
            assert target.exists(), link
            assert not anchor or anchor in manual.anchors(target), link


def test_the_readme_links_every_page():
    assert set(manual.PAGES) - set(manual.links("README.md")) == {"README.md"}


def test_no_block_escapes_these_tests():
    known = {*manual.SHELL_LANGUAGES, "console", "text", "sql", "yaml", "ini", "cmake", "snapshot"}
    for page in manual.PAGES:
        for language, text in manual.blocks(page):
            assert language in known, page
            if language in manual.SHELL_LANGUAGES:
                for line in manual.joined_lines(text):
                    assert manual.CALL.search(line) or not re.search(r"\bsigtrail [a-z]", line)


def test_sql_finds_rows(terminal):
    (query,) = manual.blocks_in("sql")
    with closing(sqlite3.connect(terminal.sigtrail.database)) as database:
        assert database.execute(query).fetchall()


def test_yaml_fits_what_reads_it(terminal):
    accept, workflow, hooks, idioms = manual.blocks_in("yaml")
    config = "inputs: [include, build/libfoo.so]\nbaseline: baseline.sigtrail\n" + idioms + accept
    write_files(terminal.folder, {".sigtrail.yml": config})
    said = terminal.run("sigtrail check")
    assert all(entry["reason"] in said for entry in yaml.safe_load(accept)["accept"])

    def load(name):
        return yaml.safe_load((ROOT / name).read_text())

    (checkout, step), (repository,) = yaml.safe_load(workflow), yaml.safe_load(hooks)
    assert checkout == load(".github/workflows/example.yml")["jobs"]["ring"]["steps"][0]
    assert set(step["with"]) <= set(load("action.yml")["inputs"])
    offered = [hook["id"] for hook in load(".pre-commit-hooks.yaml")]
    assert repository["hooks"] == [{"id": offered[0], "args": ["--wheel", step["with"]["wheel"]]}]
    version = Sigtrail(ROOT).text("--version").split()[1]
    assert step["uses"].partition("@")[2] == repository["rev"] == f"v{version}"
    assert all(f"`{hook}`" in (ROOT / "docs/check.md").read_text() for hook in offered)


def test_the_preset_can_be_tracked(terminal, tmp_path):
    (preset,) = manual.blocks_in("ini")
    write_files(tmp_path / "home/.config", {"sigtrail/presets.ini": preset})
    assert "conda:libfoo-dev" in terminal.run("sigtrail track foo --dry-run --format json")


def test_the_cmake_lines_are_those_of_the_tested_example():
    (lines,) = manual.blocks_in("cmake")
    assert lines in (ROOT / "examples/ring/CMakeLists.txt").read_text()


def test_the_snapshot_is_written_back_as_it_is(sigtrail):
    (snapshot,) = manual.blocks_in("snapshot")
    write_files(sigtrail.folder, {"shown": snapshot})
    assert sigtrail.text("dump", "shown", status=0) == snapshot
