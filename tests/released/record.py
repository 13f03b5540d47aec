"""Has a released build write what later builds must still read and offer.

Usage, in tests/: SIGTRAIL=PROGRAM python3 -m released.record VERSION
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import Sigtrail

from released import project


def write_rows(path, rows):
    """One row a line, which keeps the files small and their differences readable."""
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def record_files(sigtrail, record):
    for version in project.VERSIONS:
        project.build_release(sigtrail.folder / version, version)
        release = [version, "--package", "demo", "--version", version]
        sigtrail.run("dump", *release, "-o", record / f"{version}.sigtrail", status=0)
        sigtrail.run("add", *release, status=0)
    project.write_user_files(sigtrail.folder)
    sigtrail.run("check", "1.0", "--version", "1.0", "--update", status=0)
    shutil.copy(sigtrail.folder / "1.0.sigtrail", record / "baseline.sigtrail")
    shutil.copy(sigtrail.database, record)
    write_rows(record / "options.jsonl", project.options_of(sigtrail).items())
    for view in project.VIEWS:
        write_rows(record / f"{view}.jsonl", project.read_view(sigtrail.database, view))


def run_command(record, folder, line):
    shutil.copytree(record, folder, dirs_exist_ok=True)
    project.write_user_files(folder)
    sigtrail = Sigtrail(folder, XDG_CACHE_HOME=str(folder / "cache"))
    done = sigtrail.run(*line.split(), "--format", "json", status=(0, 1, 3))
    return {"command": line, "status": done.returncode, "output": json.loads(done.stdout)}


def main(version):
    record = Path(__file__).resolve().parent / version
    record.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        record_files(Sigtrail(scratch), record)
        runs = [
            run_command(record, Path(scratch, f"run{number}"), line)
            for number, line in enumerate(project.COMMANDS)
        ]
    write_rows(record / "commands.jsonl", runs)


if __name__ == "__main__":
    main(*sys.argv[1:])
