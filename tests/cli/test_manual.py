"""The reference and completion, which come from the tables that --help does."""

import re

import pytest
from harness import ROOT, write_files


def offered(sigtrail, *words, **environment):
    kind, *lines = sigtrail.text("__complete", *words, status=0, **environment).splitlines()
    return [line.split("\t")[0] for line in lines] if kind == "words" else (kind, *lines)


def test_the_reference_page_is_current(sigtrail):
    page = sigtrail.text("manual", "--format", "markdown", status=0)
    advice = "run sigtrail manual --format markdown -o docs/reference.md"
    assert page == (ROOT / "docs/reference.md").read_text(encoding="utf-8"), advice


def test_the_manual_names_every_variable_of_ours(sigtrail):
    layers = ("support", "signatures", "analyzer", "db", "workflows", "report", "cli")
    sources = "".join(p.read_text("utf-8") for name in layers for p in (ROOT / name).rglob("*.c"))
    read = set(re.findall(r'getenv\("(SIGTRAIL_\w+)', sources))
    assert read == set(re.findall(r"^SIGTRAIL_\w+$", sigtrail.text("manual"), re.MULTILINE))


def test_completion_offers_the_commands_and_options_of_help(sigtrail):
    commands = offered(sigtrail, "")
    assert commands == re.findall(r"^  (\w+) ", sigtrail.text("--help"), re.MULTILINE)
    for command in commands:
        options = sigtrail.text(command, "--help").partition("\nOptions:\n")[2]
        listed = re.findall(r"^  (?:(-\w), )?(-\S+)", options, re.MULTILINE)
        names = [name for pair in listed for name in pair if name]
        assert sorted(offered(sigtrail, command, "-")) == sorted(names)


@pytest.mark.parametrize(
    "command, option",
    [
        ("diff", "--fail-on"),
        ("diff", "--evidence"),
        ("diff", "--lang"),
        ("when", "--severity"),
        ("track", "--platform"),
    ],
)
def test_every_offered_value_is_accepted(sigtrail, command, option):
    values = offered(sigtrail, command, option, "")
    assert len(values) > 2
    for value in values:
        sigtrail.run(command, option, value, "--help", status=0)


@pytest.mark.parametrize(
    "line, expected",
    [
        ("when --format ", ["text", "json", "markdown", "html"]),
        ("dump --format=", ["--format=text"]),
        ("search --kind soname-changed,typedef-rem", ["soname-changed,typedef-removed"]),
        ("dump --limit files=9,nes", ["files=9,nesting="]),
        ("rules reserved-sp", ["reserved-space"]),
        ("completions ", ["bash", "zsh", "fish"]),
        ("help wh", ["when"]),
        ("--color track ncc", ["nccl"]),
        ("--variant diff track ncc", ["nccl"]),
        ("track nccl ", []),
        ("diff a b ", []),
        ("diff --package ", []),
        ("diff -- -", ("files", "")),
        ("diff -Iinc", ("folders", "-I")),
        ("diff --report=html=r", ("files", "--report=html=")),
        ("diff -o ", ("files", "")),
        ("site -o ", ("folders", "")),
    ],
)
def test_what_comes_next(sigtrail, line, expected):
    assert offered(sigtrail, *line.split(" ")) == expected


def test_the_users_presets_are_offered(sigtrail, tmp_path):
    write_files(tmp_path, {"sigtrail/presets.ini": "[ncurses]\nsource = conda:ncurses\n"})
    assert offered(sigtrail, "track", "nc", XDG_CONFIG_HOME=str(tmp_path)) == ["nccl", "ncurses"]


def test_an_unknown_shell_or_format_is_refused(sigtrail):
    assert "bash|zsh|fish, not 'tcsh'" in sigtrail.error("completions", "tcsh")
    assert "takes text|markdown" in sigtrail.error("manual", "--format", "json")
