"""What must hold for any history, tried on generated ones.

SIGTRAIL_SEEDS=100 tries that many histories of each style, and `-k "c-debug-17]"` one of them.
"""

import os
import random
from collections import Counter
from itertools import pairwise, permutations

import pytest
from generated.model import history
from generated.native import C, CXX, NativeWriter
from generated.python import PYTHON, PythonWriter
from harness import Sigtrail, build_library, write_files

VERSIONS = ["1.8", "1.9", "1.10"]
STEPS = list(pairwise(VERSIONS))
LANGUAGES = {"c": C, "c++": CXX, "python": PYTHON}
# The style, and its usual number of seeds. "debug" adds a library; "binary" has no headers.
STYLES = {
    "c": 1,
    "c-debug": 1,
    "c-binary": 0,
    "c++": 0,
    "c++-debug": 1,
    "c++-binary": 1,
    "python": 3,
}
SEEDS = int(os.environ.get("SIGTRAIL_SEEDS", 0))
CASES = [(style, seed) for style, usual in STYLES.items() for seed in range(SEEDS or usual)]


def write_release(folder, declarations, style, seed):
    """Returns the input, and the names that it declares."""
    language, _, form = style.partition("-")
    if language == "python":
        writer = PythonWriter(declarations)
        return write_files(folder, writer.files), writer.names
    writer = NativeWriter(declarations, language == "c++")
    write_files(folder, writer.files)
    if not form:
        return folder, writer.names
    compiler = {"c": ["gcc", "clang"], "c++": ["g++", "clang++"]}[language][seed % 2]
    library = build_library(
        folder / "libdemo.so", writer.source, "-g", "-w", compiler=compiler, language=language
    )
    return (library, set()) if form == "binary" else (folder, writer.names)


class History:
    """Each version as files, as a snapshot, and in a database that got them in a random order."""

    def __init__(self, folder, style, seed):
        rng = random.Random(f"{style} {seed}")
        self.sigtrail = Sigtrail(folder, XDG_CACHE_HOME=str(folder / "cache"))
        self.sources, self.names, self.snapshots = {}, {}, {}
        language = LANGUAGES[style.partition("-")[0]]
        interfaces = history(language, rng.random(), len(VERSIONS))
        for version, declarations in zip(VERSIONS, interfaces):
            source, names = write_release(folder / version, declarations, style, seed)
            self.sources[version], self.names[version] = source, names
            self.snapshots[version] = folder / f"{version}.snapshot"
            self.snapshots[version].write_text(self.dump(source, version, "-j", 1))
        orders = [order for order in permutations(VERSIONS) if list(order) != VERSIONS]
        for version in rng.choice(orders):
            self.sigtrail.run("add", self.snapshots[version], status=0)
        self.diffs = {
            (old, new): self.diff(self.snapshots[old], self.snapshots[new])
            for old, new in permutations(VERSIONS, 2)
        }

    def dump(self, source, version, *options):
        labels = "--package", "demo", "--version", version
        return self.sigtrail.text("dump", source, *labels, *options, status=0)

    def sample(self, names):
        """A few for the usual run, since each costs a process; all for a longer one."""
        return sorted(names)[:: 1 if SEEDS else 6]

    def diff(self, old, new, *options):
        report = self.sigtrail.json("diff", old, new, "--all", *options)
        return {key: report[key] for key in ("verdict", "gaps", "changes")}


@pytest.fixture(scope="module", params=CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def case(request, tmp_path_factory):
    return History(tmp_path_factory.mktemp("history"), *request.param)


def test_a_snapshot_reads_back_to_the_same_bytes(case):
    for snapshot in case.snapshots.values():
        assert case.sigtrail.text("dump", snapshot, status=0) == snapshot.read_text()


def test_snapshots_differ_as_their_sources_do(case):
    old, new = STEPS[0]
    assert case.diff(case.sources[old], case.sources[new], "-j", 1) == case.diffs[old, new]
    assert case.diffs[VERSIONS[0], VERSIONS[-1]]["changes"]


def test_a_release_does_not_differ_from_itself(case):
    version = VERSIONS[-1]
    nothing = {"verdict": "none", "gaps": [], "changes": []}
    assert case.diff(case.snapshots[version], case.sources[version]) == nothing
    for snapshot in case.snapshots.values():
        assert case.diff(snapshot, snapshot) == nothing


def test_output_does_not_depend_on_the_number_of_jobs(case):
    old, new = STEPS[1]
    assert case.dump(case.sources[old], old, "-j", 4) == case.snapshots[old].read_text()
    assert case.diff(case.sources[old], case.sources[new], "-j", 4) == case.diffs[old, new]


def test_stored_releases_equal_their_files(case):
    case.sigtrail.run("db", "verify", status=0)
    for version, snapshot in case.snapshots.items():
        assert case.sigtrail.text("dump", f"demo@{version}", status=0) == snapshot.read_text()
    for (old, new), expected in case.diffs.items():
        assert case.diff(f"demo@{old}", f"demo@{new}") == expected


def without_history(event):
    fields = "kind name member severity breaks public old new hint location affects namespace"
    fields += " owner circumstances details id"
    return {field: event[field] for field in fields.split()}


def test_search_lists_the_changes_of_each_step(case):
    events = case.sigtrail.json("search", "--since", "0", "--all")["changes"]
    found = [(event["previous"], event["version"], without_history(event)) for event in events]
    assert found == [(*step, change) for step in STEPS for change in case.diffs[step]["changes"]]


def versions_in(ranges):
    spans = [VERSIONS[VERSIONS.index(first) : VERSIONS.index(last) + 1] for first, last in ranges]
    return [version for span in spans for version in span]


def test_when_knows_the_versions_that_declare_a_name(case):
    for name in case.sample(set().union(*case.names.values())):
        match = case.sigtrail.json("when", name, status=0)["matches"][0]
        assert versions_in(match["present"]) == [v for v in VERSIONS if name in case.names[v]], name


def summary(step, change):
    return (*step, change["kind"], change["member"], change["severity"])


def name_to_ask(change):
    """A method that went as its class moved is reported under the class's new path."""
    is_lost = change["kind"] in ("method-removed", "attribute-removed") and not change["member"]
    return (is_lost and change["owner"]) or change["name"]


def test_when_tells_each_change_to_a_name(case):
    changes = [(step, change) for step in STEPS for change in case.diffs[step]["changes"]]
    for name in case.sample({name_to_ask(change) for _, change in changes}):
        matches = case.sigtrail.json("when", name, "--all", status=0)["matches"]
        events = [event for match in matches for event in match["events"]]
        told = {summary((event["previous"], event["version"]), event) for event in events}
        assert {summary(*each) for each in changes if name_to_ask(each[1]) == name} <= told, name


# These name what was left. The name that it has now is an addition, folded under this finding.
DEPARTURES = ("definition-moved", "definition-renamed", "module-moved", "enumerator-renamed")
# These are all that is said, so the other way has the same finding with its sides swapped.
RENAMES = ("field-renamed", "parameter-renamed", "tag-renamed")


def has_mirror_image(change, travellers):
    """Two sorts of Python finding have none.

    A lost incidental import is a finding, without a line, but a gained one is none. And whether a
    definition moved or was renamed is a guess in each direction, which decides whether its members
    are compared, under which path, and whether its subclasses have another base.
    """
    if change["namespace"] != "python":
        return True
    if change["kind"] == "export-removed":
        return change["location"]["line"] is not None
    parts = change["name"].split(".")
    if change["kind"].startswith("base-"):
        parts.append(change["member"])
    is_of_member = change["member"] or change["kind"].startswith(("method-", "attribute-"))
    return not is_of_member or travellers.isdisjoint(parts)


def is_native_field(change):
    return change["namespace"] == "source" and change["kind"].startswith("field-")


def subjects(changes, *kinds):
    """A C field goes by its own name alone: its struct may have a typedef on one side only."""
    return {
        (each["namespace"], None if is_native_field(each) else each["name"], each["member"])
        for each in changes
        if each["kind"].endswith(kinds) and each["kind"] != "setter-removed"
    }


def left_to_symbols(changes):
    """A C++ symbol that gave way to another is neither removed nor added, even in debug info."""
    names = {each["name"] for each in changes if each["kind"] == "signature-changed"}
    names.update(*(each["affects"] for each in changes if each["kind"] == "type-replaced"))
    return {(namespace, name, None) for namespace in ("source", "symbol") for name in names}


def renames(changes):
    chosen = (each for each in changes if each["kind"] in RENAMES and each["namespace"] != "python")
    return Counter((change["kind"], change["old"], change["new"]) for change in chosen)


def test_additions_and_removals_mirror(case):
    """A report folds other findings in each direction, so this asks the database for them all."""
    backwards = dict(zip(VERSIONS, reversed(VERSIONS)))
    for version, snapshot in case.snapshots.items():
        case.sigtrail.run(
            "add", snapshot, "--version", backwards[version], "--db", "back", status=0
        )

    def changes_in(version, travellers, *options):
        found = case.sigtrail.json("search", "*", "--version", version, "--all", *options)
        return [change for change in found["changes"] if has_mirror_image(change, travellers)]

    for old, new in STEPS:
        travellers = {path.rpartition(".")[2] for path in case.names[old] ^ case.names[new]}
        forward = changes_in(new, travellers)
        backward = changes_in(backwards[old], travellers, "--db", "back")
        assert forward and backward
        paired = left_to_symbols(forward + backward)
        for there, back in (forward, backward), (backward, forward):
            gone, come = subjects(there, "-removed", *DEPARTURES), subjects(back, "-added")
            assert gone - paired == come - paired, (old, new)
        swapped = [{**each, "old": each["new"], "new": each["old"]} for each in backward]
        assert renames(forward) == renames(swapped), (old, new)
