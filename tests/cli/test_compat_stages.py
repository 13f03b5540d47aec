"""When a consumer's uses run, what is followed to find them, and what guards them."""

import json
import subprocess
import sys

import pytest
from harness import Sigtrail, write_files
from sides import NEW, OLD, pick

LIBRARY = """
import contextlib, warnings
from typing import Iterator, Literal
`def gone(): pass|`
def kept(): pass
class Mixin:
    `def mix(self): pass|pass`
class Part:
    def kept(self): pass
    `def gone(self): pass|`
    def __enter__(self): return self
    def __exit__(self, *_): pass
class Special(Part): pass
class Whole:
    def __init__(self):
        self.part = Part()
    @classmethod
    def load(cls): return cls()
    @property
    def first(self) -> "Part": return self.part
    def parts(self) -> list[Part]: return [self.part]
    def named(self): return {"a": Part()}
    def __getitem__(self, index) -> Part: return self.part
    def __iter__(self): yield Part()
def make():
    whole = Whole.load()
    return whole
_KINDS = {"part": Part, "special": Special}
def build(kind): return _KINDS[kind]()
@contextlib.contextmanager
def opened() -> Iterator[Part]: yield Part()
async def fetch() -> Part: return Part()
Parts = list[Part]
def some() -> Parts: return [Part()]
def anything(): return eval("Part()")
def text() -> str: return ""
default = Part()
def pad(items, `|left=False, `fill=0, *, mode: Literal["a"`, "b"|`] = "a"): pass
def scale(`x|value`, by=`1|2`, `*, fast=False, |`**options): options.clear()
def aging():
    `pass|warnings.warn("use kept instead", DeprecationWarning)`
"""


@pytest.fixture(scope="module", name="sigtrail")
def stored_releases(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("stages"))
    for version, side in (("1", OLD), ("2", NEW)):
        source = f"__version__ = '{version}'{pick(LIBRARY, side)}"
        write_files(sigtrail.folder / version, {"lib/__init__.py": source})
        sigtrail.run("add", version, "--package", "lib", "--version", version, status=0)
    return sigtrail


def runs(sigtrail, folder, code, version="2"):
    command = [sys.executable, "-BSc", code]
    environment = {"PYTHONPATH": f"{sigtrail.folder / version}:{folder}"}
    return not subprocess.run(command, env=environment, capture_output=True, check=False).returncode


def check(sigtrail, folder, files, *options, **expected):
    write_files(folder, files)
    report = sigtrail.json("compat", folder, "--against", "lib@2", *options, **expected)
    return report, report["packages"][0]


def lines(uses):
    return [use["location"]["line"] for use in uses]


OBJECTS = [
    "lib.make().part.%s()",
    "lib.Whole.load().first.%s()",
    "lib.make().parts()[0].%s()",
    "for part in lib.make().parts(): part.%s()",
    "for _, part in lib.make().named().items(): part.%s()",
    "[part.%s() for part in lib.make()]",
    "lib.make()[0].%s()",
    "lib.build('special').%s()",
    "lib.default.%s()",
    "lib.some()[0].%s()",
    "with lib.Part() as part: part.%s()",
    "with lib.opened() as part: part.%s()",
    "for _, part in enumerate([lib.Part(), lib.Part()]): part.%s()",
    "def f(parts: dict[str, lib.Part]): parts['a'].%s()\nf({'a': lib.Part()})",
    "import asyncio\nasync def f(): (await lib.fetch()).%s()\nasyncio.run(f())",
    "class A: pass\nclass B(A, lib.Mixin, lib.Part): pass\nB().%s()",
    "from lib import *\nfrom own import *\n%s()",
    "from starred import *\n%s()",
]


@pytest.mark.parametrize("name", ["gone", "kept"])
@pytest.mark.parametrize("source", OBJECTS)
def test_objects_are_followed(sigtrail, tmp_path, source, name):
    files = {
        "use.py": f"import lib\n{source % name}\n",
        "own.py": "",
        "starred.py": "from lib import *",
    }
    report, fit = check(sigtrail, tmp_path, files)
    assert runs(sigtrail, tmp_path, "import use", "1")
    assert bool(fit["blockers"]) == (not runs(sigtrail, tmp_path, "import use")) == (name == "gone")
    assert report["complete"]


@pytest.mark.parametrize(
    "source, count",
    [
        ("lib.anything().gone()", 1),
        ("getattr(lib, input())", 1),
        ("lib.text().upper(), lib.anything()", 0),
    ],
)
def test_what_cannot_be_followed_is_counted(sigtrail, tmp_path, source, count):
    files = {"use.py": f"import lib\n{source}\n"}
    report, fit = check(sigtrail, tmp_path, files, "--strict", status=3 if count else 0)
    assert (len(fit["unchecked"]), report["complete"]) == (count, not count)


@pytest.mark.parametrize(
    "call, reason",
    [
        ("pad([], 9)", "the positional argument for fill goes to left from 2 on"),
        ("pad([], fill=9)", None),
        ("pad([], mode='b')", "'b' is not among the choices for mode in 2"),
        ("pad([], mode='a')", None),
        ("scale(1)", "it leaves out by, whose default changes from 1 to 2 in 2"),
        ("scale(1, 3)", None),
        ("scale(1, 3, fast=True)", "from 2 on, fast is no parameter, and goes to **kwargs"),
        ("aging()", "it is deprecated in 2: use kept instead"),
    ],
)
def test_a_call_that_means_something_else_is_a_risk(sigtrail, tmp_path, call, reason):
    _, fit = check(sigtrail, tmp_path, {"use.py": f"import lib\nlib.{call}\n"}, status=0)
    assert runs(sigtrail, tmp_path, "import use")
    assert [(risk["reason"], risk["location"]["line"]) for risk in fit["risks"]] == [
        (reason, 2)
    ] * bool(reason)


@pytest.mark.parametrize(
    "handler, guards",
    [
        ("except Exception: pass", True),
        ("except Exception as e:\n print(e)\n lib.kept()", True),
        ("except AttributeError: print('going on without it')", True),
        ("except Exception as e: errors.append(e)", False),
        ("except Exception: logging.exception('failed')", False),
        ("except Exception:\n if errors == []: raise", False),
        ("except AttributeError: sys.exit('too new')", False),
    ],
)
def test_a_handler_guards_only_if_it_carries_on(sigtrail, tmp_path, handler, guards):
    source = f"import lib, logging, sys\nerrors = []\ntry: lib.gone()\n{handler}\n"
    assert lines(check(sigtrail, tmp_path, {"use.py": source})[1]["blockers"]) == [3] * (not guards)


@pytest.mark.parametrize(
    "handler, use",
    [
        ("pass", "gone()"),
        ("gone = None", "gone()"),
        ("gone = None", "gone and gone()"),
        ("gone = None", "if gone is not None: gone()"),
        ("gone = print", "gone()"),
    ],
)
def test_a_name_whose_import_failed(sigtrail, tmp_path, handler, use):
    source = f"try: from lib import gone\nexcept ImportError: {handler}\n{use}\n"
    _, fit = check(sigtrail, tmp_path, {"use.py": source})
    assert lines(fit["blockers"]) == [3] * (not runs(sigtrail, tmp_path, "import use"))


FAILS = "from lib import gone\n"
LAZY = """import importlib
def __getattr__(name):
    if name != "Thing": raise AttributeError(name)
    return importlib.import_module("app.sub.thing").Thing
"""
THING = {"app/sub/__init__.py": LAZY, "app/sub/thing.py": FAILS + "class Thing: pass\n"}
STAGES = [
    (
        "import",
        {"app/__init__.py": "from .a import b", "app/a/b.py": "", "app/a/__init__.py": FAILS},
    ),
    ("import", {"app/__init__.py": "import lib\ndef boot(): lib.gone()\nboot()"}),
    ("import", {"app/__init__.py": "import lib\nclass A:\n def __init__(s): lib.gone()\nA()"}),
    ("import", {"app/__init__.py": "def boot(): from . import a\nboot()", "app/a.py": FAILS}),
    ("import", {"app/__init__.py": "from .sub import Thing", **THING}),
    ("call", {"app/__init__.py": "from . import sub", **THING}),
    ("call", {"app/__init__.py": "import lib\ndef run(): lib.gone()"}),
    ("call", {"app/__init__.py": "def run(): from . import a", "app/a.py": FAILS}),
    ("call", {"app/__init__.py": "", "app/tools/a.py": FAILS}),
    ("optional", {"app/__init__.py": "", "app/tests/a.py": FAILS}),
    ("optional", {"app/__init__.py": "", "examples/demo/__init__.py": FAILS}),
    ("optional", {"app/__init__.py": "", "train.py": FAILS}),
    ("optional", {"app/__init__.py": "import lib\nif __name__ == '__main__': lib.gone()"}),
    ("optional", {"app/__init__.py": "import lib\ndef _unused(): lib.gone()"}),
]


@pytest.mark.parametrize("stage, files", STAGES, ids=range(len(STAGES)))
def test_each_use_has_a_stage(sigtrail, tmp_path, stage, files):
    _, fit = check(sigtrail, tmp_path, files, status=1)
    assert runs(sigtrail, tmp_path, "import app") == (stage != "import")
    assert [use["stage"] for use in fit["blockers"]] == [stage]
    order = ["import", "call", "optional"]
    for counted in order:
        fails = order.index(stage) <= order.index(counted)
        assert fit["stages"][counted] == [["1", "1" if fails else "2"]]
        check(sigtrail, tmp_path, {}, "--stage", counted, status=int(fails))


@pytest.mark.parametrize(
    "init",
    [
        "if lib.__version__ < '2': from . import _old",
        "try: from . import _old\nexcept ImportError: pass",
        "import sys\nif sys.platform == 'win32': from . import _old",
        "import sys\nif sys.version_info < (3, 7): from . import _old",
    ],
)
def test_a_module_that_never_runs_blocks_nothing(sigtrail, tmp_path, init):
    files = {"app/__init__.py": f"import lib\n{init}\n", "app/_old.py": FAILS}
    assert check(sigtrail, tmp_path, files, status=0)[0]["complete"]
    assert runs(sigtrail, tmp_path, "import app")
    check(sigtrail, tmp_path, {"app/late.py": "from . import _old"}, status=1)


def test_a_helper_for_other_versions_blocks_nothing(sigtrail, tmp_path):
    source = "import lib\ndef _old(): lib.gone()\ndef run():\n if lib.__version__ %s '2': _old()\n"
    check(sigtrail, tmp_path, {"use.py": source % "<"}, status=0)
    check(sigtrail, tmp_path, {"use.py": source % ">="}, status=1)


def test_a_fallback_for_unstored_versions_blocks_nothing(sigtrail, tmp_path):
    source = "import lib\ntry: lib.kept()\nexcept ValueError: lib.kept(legacy=True)\n"
    assert lines(check(sigtrail, tmp_path, {"use.py": source}, status=0)[1]["unchecked"]) == [3]


def notebook(*cells):
    cells = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)


NOTEBOOK = notebook(
    ("markdown", "lib.gone()"),
    ("code", "%pip install lib\n!ls \\\n  -l\nimport lib\nlib.kept?\nfiles = !ls"),
    ("code", "%%bash\nnot python at all"),
    ("code", "%%time\nif files:\n    %cd ..\n    lib.gone(1)"),
)


@pytest.mark.parametrize(
    "name, text",
    [
        ("study.ipynb", NOTEBOOK),
        ("study.ipynb", "\ufeff" + NOTEBOOK.replace("\n", "\r\n")),
        ("bin/train", "#!/usr/bin/env python3\nimport lib\nlib.gone(1)\n"),
        (
            "fast.pyx",
            "cimport lib.c\nimport lib\ndef f(int n):\n cdef int i = <int>n\n lib.gone(1)\n",
        ),
        ("fast.pyx", "import lib\ncdef int f(int n) except -1:\n cdef object x = lib.gone(1)\n"),
    ],
    ids=range(5),
)
def test_other_kinds_of_file_are_read(sigtrail, tmp_path, name, text):
    report, fit = check(sigtrail, tmp_path, {name: text, "bin/run": "#!/bin/sh\nlib.gone()\n"})
    assert lines(fit["blockers"]) == [text[: text.index("gone(1)")].count("\n") + 1]
    assert report["gaps"] == []


def test_a_broken_notebook_is_named(sigtrail, tmp_path):
    report, _ = check(sigtrail, tmp_path, {"use.py": "import lib", "a.ipynb": NOTEBOOK[:-9]})
    (gap,) = report["gaps"]
    assert gap["subject"].endswith("a.ipynb") and gap["reason"].startswith("line ")
    assert not report["complete"]


@pytest.mark.parametrize(
    "pattern, status", [("legacy", 0), ("src/legacy/", 0), ("**/a.py", 0), ("?.py", 0), ("leg", 1)]
)
def test_paths_can_be_excluded(sigtrail, tmp_path, pattern, status):
    files = {"use.py": "import lib", "src/legacy/a.py": FAILS}
    check(sigtrail, tmp_path, files, "--exclude", pattern, status=status)


def test_reports_lead_with_what_stops_the_import(sigtrail, tmp_path):
    files = {
        "app/__init__.py": "from . import z",
        "app/a.py": "import lib\ndef f():\n lib.default.gone()\n lib.default.gone()\n",
        "app/z.py": FAILS,
    }
    write_files(tmp_path, files)
    page = sigtrail.text("compat", tmp_path, "--against", "lib@2", "--format", "markdown")
    assert page.startswith("❌ **Fails with lib 2; 1 blocker at import**")
    for text in (page, sigtrail.text("compat", tmp_path)):
        assert text.index("z.py") < text.index("a.py")
        assert text.count("Part.gone") == 1 and "1 other place" in text
