"""when, show and search on a small Python package, with the interpreter as the judge."""

import subprocess
import sys

import pytest
from harness import Sigtrail, write_files

CACHE = """
class Cache:
    {base}
class DynamicCache(Cache):
    {own}
"""
MAX_LENGTH = "def get_max_length(self): return 0"
ARGUMENTS = """
from dataclasses import dataclass
@dataclass
class Arguments:
    output_dir: str = "out"
    {field}
@dataclass
class MoreArguments(Arguments):
    beams: int = 1
"""
TRAINER = """
{imports}
def deprecate_kwarg(old, new_name=None):
    return lambda function: function
class Trainer:
    {decorator}
    def __init__(self, model=None, {parameter}=None):
        self.model = model
    def train(self, resume=False):
        pass
    def _step(self):
        pass
class FastTrainer(Trainer):
    def __init__(self, speed=1, **kwargs):
        super().__init__(**kwargs)
"""
LEGACY = '@deprecate_kwarg("tokenizer", new_name="processor")'
TOP = "from .cache import DynamicCache\nfrom .trainer import Trainer\n"
ENCODER = "class Encoder:\n    def forward(self, return_dict={}): pass\n"

COMMON = {
    "demo/dummies.py": "class Trainer:\n    def train(self): pass\n",
    "demo/_jit/frame.py": "",
}
FIRST = {
    **COMMON,
    "demo/__init__.py": TOP + "from .optim import AdamW\n",
    "demo/optim.py": "class AdamW:\n    def step(self, closure=None): pass\n",
    "demo/cache.py": CACHE.format(base=MAX_LENGTH, own=MAX_LENGTH),
    "demo/arguments.py": ARGUMENTS.format(field='strategy: str = "no"'),
    "demo/trainer.py": TRAINER.format(imports="import os", decorator="", parameter="tokenizer"),
    "demo/bert.py": ENCODER.format(False),
    "demo/layers.py": "def initialize(shape, tp_size): pass\n",
    "demo/_jit/__init__.py": "from .frame import disable\n",
    "demo/_jit/frame.py": "def disable(fn=None): pass\n",
}
SECOND = {
    **COMMON,
    "demo/__init__.py": TOP,
    "demo/cache.py": CACHE.format(base=MAX_LENGTH, own="pass"),
    "demo/arguments.py": FIRST["demo/arguments.py"],
    "demo/trainer.py": TRAINER.format(imports="", decorator=LEGACY, parameter="processor"),
    "demo/models/__init__.py": "",
    "demo/models/bert.py": ENCODER.format(True),
    "demo/layers/__init__.py": "",
    "demo/layers/base.py": "def initialize(shape, tp_group): pass\n",
    "demo/_jit/__init__.py": "from .decorators import disable\n",
    "demo/_jit/decorators.py": "def disable(fn=None, recursive=True): pass\n",
}
THIRD = {
    **SECOND,
    "demo/cache.py": CACHE.format(base="pass", own="pass"),
    "demo/arguments.py": ARGUMENTS.format(field=""),
    "demo/trainer.py": TRAINER.format(imports="import os", decorator="", parameter="processor"),
    "demo/layers/base.py": "def initialize(shape, tp_size): pass\n",
}
RELEASES = {"1": FIRST, "2": SECOND, "3": THIRD}


def add(program, version, files):
    folder = write_files(program.folder / version, files)
    program.run("add", folder, "--package", "demo", "--version", version, status=0)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    program = Sigtrail(tmp_path_factory.mktemp("python-history"))
    for version in ("3", "1", "2"):
        add(program, version, RELEASES[version])
    return program


def only_match(program, name, *options, command="when"):
    (match,) = program.json(command, name, *options, status=0)["matches"]
    return match


def versions_of(match, presence="present"):
    return "".join(v for v in RELEASES for first, last in match[presence] if first <= v <= last)


def imports(folder, path):
    command = [sys.executable, "-B", "-c", f"import pkgutil; pkgutil.resolve_name({path!r})"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0


def assert_each_gap_has_an_event(match):
    present = versions_of(match)
    turns = {new for old, new in ("12", "23") if (old in present) != (new in present)}
    assert turns <= {event["version"] for event in match["events"]}


@pytest.mark.parametrize(
    "path",
    [
        "demo.AdamW",
        "demo.AdamW.step",
        "demo.optim",
        "demo.DynamicCache.get_max_length",
        "demo.arguments.MoreArguments.strategy",
        "demo.arguments.Arguments.__init__",
        "demo.trainer.os",
        "demo.bert.Encoder.forward",
        "demo.models.bert.Encoder",
        "demo.layers.initialize",
        "demo._jit.disable",
        "demo._jit.frame.disable",
        "demo.Trainer._step",
    ],
)
def test_a_path_is_present_where_it_imports(demo, path):
    match = only_match(demo, path)
    assert ".".join(filter(None, [match["name"], match["member"]])) == path
    assert versions_of(match) == "".join(v for v in RELEASES if imports(demo.folder / v, path))
    assert (match["namespace"], match["unknown"]) == ("python", [])
    assert_each_gap_has_an_event(match)


@pytest.mark.parametrize(
    "typed, name, member, present",
    [
        ("AdamW", "demo.AdamW", None, "1"),
        ("AdamW.step(closure)", "demo.AdamW.step", "closure", "1"),
        ("DynamicCache.get_max_length", "demo.DynamicCache.get_max_length", None, "12"),
        ("Arguments.strategy", "demo.arguments.Arguments", "strategy", "12"),
        ("strategy", "demo.arguments.Arguments", "strategy", "12"),
        ("MoreArguments(strategy)", "demo.arguments.MoreArguments", "strategy", "12"),
        ("Arguments.__init__(strategy)", "demo.arguments.Arguments.__init__", "strategy", "12"),
        ("Trainer(tokenizer)", "demo.Trainer", "tokenizer", "12"),
        ("Trainer.__init__(processor)", "demo.Trainer.__init__", "processor", "23"),
        ("FastTrainer(tokenizer)", "demo.trainer.FastTrainer", "tokenizer", "12"),
        ("Encoder", "demo.models.bert.Encoder", None, "123"),
        ("initialize", "demo.layers.base.initialize", None, "123"),
        ("initialize(tp_size)", "demo.layers.base.initialize", "tp_size", "13"),
        ("tp_group", "demo.layers.base.initialize", "tp_group", "2"),
        ("disable(recursive)", "demo._jit.disable", "recursive", "23"),
    ],
)
def test_the_end_of_a_path_follows_the_definition(demo, typed, name, member, present):
    match = only_match(demo, typed)
    assert (match["name"], match["member"], versions_of(match)) == (name, member, present)
    assert_each_gap_has_an_event(match)


def test_namesakes_come_after_the_re_exported_definition(demo):
    matches = demo.json("when", "Trainer.train")["matches"]
    assert [m["name"] for m in matches] == ["demo.Trainer.train", "demo.dummies.Trainer.train"]


def test_events_follow_a_definition_that_moves(demo):
    (event,) = only_match(demo, "demo._jit.disable(recursive)")["events"]
    assert (event["kind"], event["previous"], event["version"]) == ("parameter-added", "1", "2")
    events = only_match(demo, "demo._jit.disable")["events"]
    assert {event["severity"] for event in events} == {"compatible"}
    events = only_match(demo, "Encoder.forward(return_dict)")["events"]
    assert ("2", "risk") in [(event["version"], event["severity"]) for event in events]


def test_an_inherited_method_breaks_when_the_base_loses_it(demo):
    events = only_match(demo, "DynamicCache.get_max_length")["events"]
    assert [e["version"] for e in events if e["severity"] == "api-break"] == ["3"]


def test_what_a_module_may_supply_is_unknown(sigtrail):
    add(sigtrail, "1", {"lazy/__init__.py": "def f(): pass\n"})
    add(sigtrail, "2", {"lazy/__init__.py": "def __getattr__(name): return find(name)\n"})
    add(sigtrail, "3", {"lazy/__init__.py": "def g(): pass\n"})
    match = only_match(sigtrail, "lazy.f")
    assert (versions_of(match), versions_of(match, "unknown")) == ("1", "2")
    assert match["events"][-1]["kind"] == "function-removed"


def test_show_writes_python(demo):
    text = demo.text("show", "demo.Trainer", "--version", "2")
    for line in (
        "# demo/trainer.py:5",
        "class Trainer:",
        "self.model",
        "def __init__(self, model=None, processor=None)",
        "# still accepts tokenizer=, now processor",
        "def train(self, resume=False)",
        "# also demo.trainer.Trainer",
    ):
        assert line in text
    assert "_step" not in text and "_step" in demo.text("show", "demo.Trainer", "--all")
    text = demo.text("show", "MoreArguments")
    assert "class MoreArguments(Arguments):" in text and "output_dir: str" in text
    match = only_match(demo, "AdamW", command="show")
    assert (match["version"], match["import_paths"]) == ("1", ["demo.AdamW", "demo.optim.AdamW"])


def test_search_lists_a_definition_once(demo):
    assert only_match(demo, "adamw", command="search")["name"] == "demo.AdamW"
    assert versions_of(only_match(demo, "encoder", command="search")) == "123"
    assert demo.json("search", "disable", status=1)["matches"] == []
    assert only_match(demo, "disab*", "--all", command="search")["name"] == "demo._jit.disable"


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("DynamicCach", "demo.DynamicCache"),
        ("Trainer.trian", "demo.Trainer.train"),
        ("demo.Trainer(tokeniser)", "demo.Trainer(tokenizer)"),
    ],
)
def test_near_misses_are_suggested(demo, typed, meant):
    assert meant in demo.json("when", typed, status=1)["suggestions"]
