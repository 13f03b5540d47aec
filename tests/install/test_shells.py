"""Completion in the real shells: keys go to a terminal, and the finished line is read back."""

import os
import pty
import select
import shlex
import subprocess

import pytest
from harness import write_files
from routes import first_on_path

# What is typed, and what Tab makes of it. A final space shows that the word is complete.
CASES = {
    "expl": "explain ",
    "--db x.db wh": "--db x.db when ",
    "track --dr": "track --dry-run ",
    "diff --dr": "diff --dr",
    "diff --fail-on n": "diff --fail-on never ",
    "diff --fail-on=n": "diff --fail-on=never ",
    "diff --format sa": "diff --format sarif ",
    "diff --require symbols,he": "diff --require symbols,headers ",
    "diff --report ht": "diff --report html=",
    "diff --report html=rep": "diff --report html=report.html ",
    "track ncc": "track nccl ",
    "track py": "track pypi:",
    "diff pypi:a==1 rep": "diff pypi:a==1 report.html ",
    "diff my": "diff my lib.so ",
    "diff include/a": "diff include/api.h ",
    "when x --db=rep": "when x --db=report.html ",
    "diff -I in": "diff -I include/",
    "when rep": "when rep",
    "db me": "db merge ",
    "db merge rep": "db merge report.html ",
}
FILES = dict.fromkeys(["report.html", "my lib.so", "include/api.h", "index.txt"], "")

COMMANDS = {"bash": "bash --norc -i", "zsh": "zsh -f -i", "fish": "fish -i"}
COMPINIT = "bindkey -e; autoload compinit; compinit -u -D"
# The installed files are found by each shell's own means; the printed script is sourced.
SETUPS = [
    ("bash", "installed", "source /usr/share/bash-completion/bash_completion"),
    ("zsh", "installed", f'fpath+=("$XDG_DATA_DIRS/zsh/site-functions"); {COMPINIT}'),
    ("fish", "installed", "true"),
    ("bash", "printed", "source <(sigtrail completions bash)"),
    ("zsh", "printed", f"{COMPINIT}; source <(sigtrail completions zsh)"),
    ("fish", "printed", "sigtrail completions fish | source"),
]


class Terminal:
    def __init__(self, command, folder, environment):
        self.keyboard, device = pty.openpty()
        self.shell = subprocess.Popen(
            ["setsid", "--ctty", *shlex.split(command)],
            cwd=folder,
            env=environment,
            stdin=device,
            stdout=device,
            stderr=device,
        )
        os.close(device)

    def echo(self, keys):
        """Types a line, turns it into the arguments of echo, and returns what that prints."""
        start_of_line = "\x01"
        self.type(f"{keys}E''ND{start_of_line}echo BEG''IN ")
        screen = ""
        while "END" not in screen.partition("BEGIN ")[2]:
            assert select.select([self.keyboard], [], [], 120)[0], screen
            screen += os.read(self.keyboard, 65536).decode(errors="replace")
        return screen.partition("BEGIN ")[2].partition("END")[0]

    def type(self, line):
        os.write(self.keyboard, f"{line}\n".encode())

    def close(self):
        self.shell.kill()
        self.shell.wait()
        os.close(self.keyboard)


@pytest.mark.parametrize("shell, source, setup", SETUPS, ids=["-".join(s[:2]) for s in SETUPS])
def test_tab_completes(tree, tmp_path, shell, source, setup):
    # Without this folder, fish starts by reading every man page.
    home = write_files(tmp_path / "home", {".local/share/fish/generated_completions/.keep": ""})
    environment = {
        "PATH": first_on_path(tree / "bin"),
        "HOME": home,
        "TERM": "vt100",
        "XDG_DATA_DIRS": tree / "share" if source == "installed" else home,
    }
    terminal = Terminal(COMMANDS[shell], write_files(tmp_path / "work", FILES), environment)
    try:
        terminal.type(setup)
        completed = {typed: terminal.echo(f"sigtrail {typed}\t") for typed in CASES}
    finally:
        terminal.close()
    assert completed == {typed: f"sigtrail {line}" for typed, line in CASES.items()}
