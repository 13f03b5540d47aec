"""The tools that scripts/bench measures sigtrail against. Each notes its version when used."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from bench_cost import Command, output_of
from unpacked import debian_tool, debian_unstable, python_tool

GRIFFE = "2.5.0"
ABICHECK = "0.7.0"

# Its command line compares only git references, so its API does what that would.
GRIFFE_SCRIPT = """
import sys
import griffe
old, new = (
    griffe.load(sys.argv[1], search_paths=[folder], allow_inspection=False, resolve_aliases=True)
    for folder in sys.argv[2:]
)
for breakage in griffe.find_breaking_changes(old, new):
    print(breakage.explain())
"""

versions: dict[str, str] = {}


def note_version(name: str, *command: str) -> None:
    versions[name] = re.findall(r"\d+(?:\.\d+)+", output_of(Command(list(command))))[0]


def abidiff(old: Path, new: Path) -> Command:
    """Debian unstable's, which needs its own C library and so its own loader."""
    root = debian_unstable("abigail-tools")
    loader = next(root.glob("usr/lib/*/ld-linux*"))
    program = [str(loader), "--library-path", str(loader.parent), str(root / "usr/bin/abidiff")]
    note_version("abidiff", *program, "--version")
    return Command([*program, str(old), str(new)], statuses=(0, 4, 8, 12))


def stable_abidiff(old: Path, new: Path) -> Command:
    """The distribution's own, against which the targets were set."""
    program = debian_tool("abidiff", "abigail-tools")
    note_version("stable abidiff", program, "--version")
    return Command([program, str(old), str(new)], statuses=(0, 4, 8, 12))


def abicheck(old: Path, new: Path) -> Command:
    folder = python_tool("abicheck", ABICHECK)
    versions["abicheck"] = ABICHECK
    words = [sys.executable, str(folder / "bin/abicheck"), "compare", str(old), str(new)]
    return Command(words, (0, 2, 4), {"PYTHONPATH": str(folder)})


def abi_compliance_checker(*arguments: str) -> Command:
    program = debian_tool("abi-compliance-checker", "abi-compliance-checker")
    note_version(program, program, "-dumpversion")
    return Command([program, *arguments], statuses=(0, 1))


def griffe(module: str, old: Path, new: Path) -> Command:
    folder = python_tool("griffe", GRIFFE)
    versions["griffe"] = GRIFFE
    words = [sys.executable, "-c", GRIFFE_SCRIPT, module, str(old), str(new)]
    return Command(words, environment={"PYTHONPATH": str(folder)})


def sqlite(database: Path, statement: str) -> Command:
    program = debian_tool("sqlite3", "sqlite3")
    note_version(program, program, "--version")
    return Command([program, str(database), statement])


Checker = Callable[[Path, Path], Command]
CHECKERS: dict[str, Checker] = {
    "abidiff": abidiff,
    "stable abidiff": stable_abidiff,
    "abicheck": abicheck,
}
