"""Notices output that changed while EXTRACTOR_VERSION or DIFF_VERSION did not.

digests.txt has a line for each fixture: hashes of its inputs, of its snapshots and of its stored
changes. After adding a fixture or raising a version, run `pytest rules --record-digests`.
"""

import hashlib
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from stored import sql

FILE = Path(__file__).with_name("digests.txt")

CHANGES = """SELECT v.name, (SELECT text FROM name_texts WHERE id = owner),
    t.space, t.kind, circumstances, impact, t.public, t.folded, v.member, v.old_text, v.new_text,
    hint_kind, (SELECT text FROM content_texts WHERE id = hint), v.file, c.line, affects, details
    FROM changes c JOIN change_types t ON t.id = c.type
    JOIN change_texts v USING (comparison, ordinal) ORDER BY ordinal"""


@dataclass(frozen=True)
class Digests:
    inputs: str
    snapshots: str
    changes: str


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def stored_changes(database):
    """The lists that end a row are spelled out, since their ids depend on the order of storing."""
    names = dict(sql(database, "SELECT id, '+' || text FROM name_texts"))

    def spelled(ids):
        return ids and "".join(names.get(id, "-") + "\0" for id in json.loads(ids)).encode()

    return [(*row[:-2], *map(spelled, row[-2:])) for row in sql(database, CHANGES)]


def store_sides(sigtrail, inputs):
    """Stores the folders old and new as fixture 1.0 and 2.0. `inputs` is all that made them."""
    snapshots = []
    for folder, version in (("old", "1.0"), ("new", "2.0")):
        text = sigtrail.text("dump", folder, "--package", "fixture", "--version", version, status=0)
        (sigtrail.folder / f"{folder}.sigtrail").write_text(text)
        sigtrail.run("add", f"{folder}.sigtrail", status=0)
        snapshots.append(re.sub(r"(?m)^(sigtrail-snapshot|extractor) .*", "", text))
    return Digests(digest(inputs), digest(snapshots), digest(stored_changes(sigtrail.database)))


def current_versions():
    headers = "".join(path.read_text() for path in (ROOT / "signatures").rglob("*.h"))
    versions = dict(re.findall(r"(EXTRACTOR_VERSION|DIFF_VERSION) = (\d+)", headers))
    for compiler in ("gcc", "clang"):
        version = subprocess.check_output([compiler, "-dumpversion"], text=True)
        versions[compiler] = re.match(r"\d+", version)[0]
    return dict(sorted(versions.items()))


class Ledger:
    def __init__(self, text, versions, is_recording=False):
        rows = [line.split() for line in text.splitlines()]
        self.recorded_versions = dict(row for row in rows if len(row) == 2)
        self.recorded = {row[0]: Digests(*row) for row in rows if len(row) == 3}
        self.versions = versions
        self.is_recording = is_recording
        self.seen = {}

    def keeps(self, *names):
        return all(self.recorded_versions.get(name) == self.versions[name] for name in names)

    def check(self, now):
        self.seen[now.inputs] = now
        if not self.keeps("gcc", "clang"):
            return  # test_digests.py says so, once
        before = self.recorded.get(now.inputs)
        if before and before.snapshots != now.snapshots:
            assert not self.keeps("EXTRACTOR_VERSION"), "snapshots changed: raise EXTRACTOR_VERSION"
        elif before and before.changes != now.changes:
            assert not self.keeps("DIFF_VERSION"), "findings changed: raise DIFF_VERSION"
        is_current = before and self.keeps("EXTRACTOR_VERSION", "DIFF_VERSION")
        assert is_current or self.is_recording, "run pytest rules --record-digests"

    def text(self):
        rows = list(self.versions.items())
        rows += sorted((each.inputs, each.snapshots, each.changes) for each in self.seen.values())
        return "".join(" ".join(row) + "\n" for row in rows)
