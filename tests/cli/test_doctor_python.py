"""doctor follows imports through installed packages. CPython judges every case."""

import os
import re

import pytest
from doctoring import PYTHON, causes, error_of, examine
from harness import write_files
from stack_tools import install

KIT = {
    "kit/__init__.py": """
from .core import *
from . import parts
__version__ = "2.0"
gone = 1
del gone
""",
    "kit/core.py": """
import enum, typing
__all__ = ["run", "wrap", "Base", "Box", "Mode"]
def run(size, *, fast=False): pass
def hidden(): pass
def wrap(function, name): return function
class Base:
    def __init__(self, width): pass
    def grow(self, by): pass
class Box(typing.Generic[typing.AnyStr]): pass
class Mode(enum.Enum):
    FAST = 1
""",
    "kit/made.py": """
import enum
def start():
    global LATE
    LATE = 1
start()
def rename(function): return lambda **keywords: function(keywords.pop("old"))
@rename
def renamed(new): pass
class K: locals().update(SET=1)
@enum.global_enum
class E(enum.IntEnum): ONE = 1
class Patched: pass
def patch():
    for each in [Patched]: each.__class_getitem__ = classmethod(lambda cls, item: cls)
""",
    "kit/parts.py": "",
    "kit/later.py": "value = 1",
}

# The code of `app` that fails, the name to report, and a neighbour that works.
CASES = [
    ("from kit import absent", "kit.absent", "from kit import run, parts, later"),
    ("from kit import hidden", "kit.hidden", "from kit.core import hidden"),
    ("from kit import gone", "kit.gone", "from kit import *; run"),
    ("import kit.absent", "kit.absent", "import kit.later"),
    ("import kit as k; k.parts.absent", "kit.parts.absent", "import kit as k; k.parts.__name__"),
    ("import kit; kit.run()", "kit.run", "import kit; kit.run(1)"),
    ("import kit; kit.run(1, slow=1)", "kit.run", "import kit; kit.run(**{'size': 1}, fast=1)"),
    ("import kit; kit.Base()", "kit.Base", "import kit; kit.Base(width=1).grow(2)"),
    ("import kit; kit.Base(1).grow()", "kit.core.Base.grow", "import kit; kit.Base.grow(0, 1)"),
    ("import kit; kit.Mode.SLOW", "kit.Mode.SLOW", "import kit; kit.Mode.FAST.value"),
    ("import kit\n@kit.wrap\ndef f(): pass", "kit.wrap", "import kit\n@kit.run\ndef f(): pass"),
    (
        "import kit\nclass A(kit.Base[str]): pass",
        "kit.Base.__class_getitem__",
        "import kit\nclass A(kit.Box[str]): pass",
    ),
    (
        "import kit\nclass A(kit.Base): pass\nA()",
        "kit.core.Base",
        "import kit\nclass A(kit.Base):\n def __init__(self): super().__init__(1)\nA()",
    ),
    (
        "import kit\ndef f(x: kit.Absent): pass",
        "kit.Absent",
        "from __future__ import annotations\nimport kit\ndef f(x: kit.Absent): pass",
    ),
    ("from kit import __version_info__", "kit.__version_info__", "from kit import __file__"),
    ("from kit.parts import *\nAbsent", "kit.parts.Absent", "from kit.later import *\nvalue, len"),
    ("import kit; kit.Base(1).grow(1, 2)", "kit.core.Base.grow", "import kit; kit.Base(1).grow(1)"),
    (
        "import kit\nassert kit.__version__ < '2', 'old'",
        "app",
        "import kit\nassert kit.__version__ < '3'",
    ),
    (
        "import kit, sys\nif kit.__version__ > '1':\n if sys.version_info > (3,): raise OSError()",
        "app",
        "import kit\nE = (ImportError, OSError)\ntry: from kit import absent\nexcept E: pass",
    ),
    (
        "import kit.parts\nsetattr(kit.parts, 'set', 1)\nkit.parts.unset",
        "kit.parts.unset",
        "import kit.parts\nsetattr(kit.parts, 'set', 1)\nkit.parts.set",
    ),
    ("__import__('kit.absent')", "kit.absent", "__import__('kit.later').later.value"),
    (
        "import importlib\nfor name in ('kit', 'kit.absent'): importlib.import_module(name)",
        "kit.absent",
        "import importlib\nfor name in ('kit', 'kit.later'): importlib.import_module(name)",
    ),
    (
        "def f():\n from kit import absent\nf()",
        "kit.absent",
        "def f():\n from kit import absent\ndef g():\n yield f()\ng()",
    ),
    (
        "try: import kit; kit.absent\nexcept ImportError: pass",
        "kit.absent",
        "try: import kit; kit.absent\nexcept AttributeError: pass",
    ),
    (
        "try: from kit import old\nexcept ImportError: from kit import older",
        "kit.older",
        "try: from kit import run\nexcept ImportError: from kit import older",
    ),
    (
        "import kit\nif kit.__version__ >= '2': kit.absent",
        "kit.absent",
        "import kit\nif kit.__version__ < '2': kit.absent",
    ),
    (
        "import importlib.util as u\nif u.find_spec('kit'): from kit import absent",
        "kit.absent",
        "import importlib.util as u\nif u.find_spec('other'): from kit import absent",
    ),
    (
        "import kit\nif not hasattr(kit.parts, 'a'): kit.parts.b",
        "kit.parts.b",
        "import kit\nif hasattr(kit.parts, 'a'): kit.parts.a",
    ),
    (
        "import kit\nkit.parts.a = 1\nkit.parts.b",
        "kit.parts.b",
        "import kit\nkit.parts.a = 1\nkit.parts.a",
    ),
    (
        "from importlib.metadata import version\n"
        "if int(version('kit').split('.')[0]) > 1: raise ImportError('too new')",
        "app",
        "from importlib.metadata import version\n"
        "if int(version('kit').split('.')[0]) > 2: raise ImportError('too new')",
    ),
]

# Code that works though a plain reading would say otherwise.
HARMLESS = [
    "import typing\nif typing.TYPE_CHECKING: import absent",
    "import sys\nif sys.platform == 'win32': import absent",
    "import sys\nif sys.version_info[0] == 2: import absent",
    "if __name__ == '__main__': import absent",
    "import os\nif os.environ.get('APP_DEBUG'): import absent",
    "import contextlib\nwith contextlib.suppress(ImportError): import absent",
    "class Q:\n def __enter__(s): pass\n def __exit__(s, *e): return True\nwith Q(): import absent",
    "class A:\n @property\n def has(s): return False\nif A().has: import absent",
    "from kit.made import LATE, renamed, K, ONE\nrenamed(old=1), K.SET",
    "import kit.made as m\nm.patch()\nclass A(m.Patched[int]): pass",
    "try: unicode; import absent\nexcept NameError: pass",
    "try: import msvcrt\nexcept ImportError: pass\nelse: import absent",
    "ok = False\ndef f():\n global ok\n ok = True\nf()\nif not ok: import absent",
    "import sys\nsys.modules['made'] = sys\nimport made",
    "names = ['absent']\nnames.clear()\nfor name in names: __import__(name)",
    "import collections.abc\ncollections.Set = collections.abc.Set\nfrom collections import Set",
    "class A:\n def __init__(s): s.f()\n def f(s): raise NotImplementedError\n"
    "class B(A):\n def f(s): pass\n def __init__(s): super().__init__()\nB()",
]


@pytest.fixture
def site(tmp_path):
    install(tmp_path / "site-packages", "kit", "2.0", KIT)
    return tmp_path / "site-packages"


def app_name(number):
    return f"app{number}"


def test_each_failure_is_foreseen_with_its_error(sigtrail, site):
    for number, (code, _, _) in enumerate(CASES):
        install(site, app_name(number), "1", {f"{app_name(number)}.py": code})
    report = examine(sigtrail, site, "--python", PYTHON)
    problems = {each["package"]: each for each in report["problems"]}
    for number, (code, name, _) in enumerate(CASES):
        app, problem = app_name(number), problems.pop(app_name(number), None)
        assert problem, code
        assert (problem["provider"], problem["name"]) == ("kit", name.replace("app", app)), code
        assert (problem["imports"], problem["location"]["file"]) == ([app], f"{app}.py")
        # CPython adds paths and the classes of methods, and knows which kind of object it asked.
        foreseen = re.findall(r"^\w+|\w+(?='$)", problem["error"])
        assert all(part in error_of(site, f"import {app}") for part in foreseen), code
    assert not problems


def test_their_neighbours_and_other_working_code_are_healthy(sigtrail, site):
    for number, code in enumerate([case[2] for case in CASES] + HARMLESS):
        install(site, app_name(number), "1", {f"{app_name(number)}.py": code})
        assert error_of(site, f"import {app_name(number)}") is None, code
    assert causes(examine(sigtrail, site, "--python", PYTHON)["problems"]) == []


def test_a_failure_is_reported_once_with_what_it_takes_down(sigtrail, site):
    install(site, "mid", "1", {"mid/__init__.py": "from . import a", "mid/a.py": "\nimport kit.x"})
    install(site, "top", "1", {"top.py": "import mid"})
    install(site, "upper", "1", {"upper.py": "try: import top\nexcept KeyError: pass"})
    install(site, "wary", "1", {"wary.py": "try: import mid\nexcept ImportError: pass"})
    (problem,) = examine(sigtrail, site)["problems"]
    assert problem["location"] == {"file": "mid/a.py", "line": 2}
    assert (problem["package"], problem["breaks"]) == ("mid", ["top", "upper"])
    failing = [name for name in ("mid", "top", "upper", "wary") if error_of(site, f"import {name}")]
    assert problem["imports"] == failing


def test_a_condition_that_cannot_be_told_makes_a_use_unchecked(sigtrail, site):
    install(site, "app", "1", {"app.py": "import kit, time\nif time.time() < 0: kit.parts.absent"})
    report = examine(sigtrail, site)
    assert (report["status"], report["complete"], report["problems"]) == ("passed", False, [])
    assert causes(report["unchecked"]) == [("app", "kit", "kit.parts.absent")]
    assert examine(sigtrail, site, "--strict")["status"] == "unsure"


LAZY = """
import importlib, typing
if typing.TYPE_CHECKING:
    from .good import Good
    from .bad import Bad
def __getattr__(name):
    if name not in ("Good", "Bad"):
        raise AttributeError(name)
    return getattr(importlib.import_module("." + name.lower(), __name__), name)
"""


def test_a_lazy_package_fails_only_those_that_ask_for_its_broken_part(sigtrail, site):
    files = {"__init__": LAZY, "good": "class Good: pass", "bad": "from kit import Bad"}
    install(site, "lazy", "1", {f"lazy/{name}.py": code for name, code in files.items()})
    for name in ("Good", "Bad", "Other"):
        install(site, name.lower(), "1", {f"{name.lower()}.py": f"from lazy import {name}"})
    problems = examine(sigtrail, site)["problems"]
    assert causes(problems) == [("lazy", "kit", "kit.Bad"), ("other", "lazy", "lazy.Other")]
    assert [each["imports"] for each in problems] == [["bad"], ["other"]]
    assert [bool(error_of(site, f"import {each}")) for each in ("good", "bad")] == [False, True]


def test_modules_that_a_package_makes_or_vendors_are_no_problem(sigtrail, site):
    maker = "import sys\nfor n in ['moves']: sys.modules[__name__ + '.' + n] = sys\n__path__ = []"
    install(site, "maker", "1", {"maker.py": maker})
    code = "import sys\nsys.path.append(__path__[0] + '/_vendor')\nimport inner, maker.moves"
    install(site, "app", "1", {"app/__init__.py": code, "app/_vendor/inner.py": ""})
    assert error_of(site, "import app") is None
    assert examine(sigtrail, site)["problems"] == []


def test_an_absent_package_is_named_by_the_requirement_that_brings_it(sigtrail, site):
    files = {"app.py": "import yaml, other_kit", "app_plugin.py": "import pytest_like"}
    install(site, "app", "1", files, "Requires-Dist: other-kit>=3\n")
    problems = examine(sigtrail, site)["problems"]
    assert causes(problems) == [("app", "other-kit", "other_kit"), ("app", "pyyaml", "yaml")]
    assert [each["fixes"][0]["requirement"] for each in problems] == ["other-kit>=3", "pyyaml"]
    assert len(examine(sigtrail, site, "--stage=optional")["problems"]) == 3


def test_a_backend_that_nothing_imports_may_lack_what_it_is_for(sigtrail, site):
    install(site, "backend", "1", {"backend.py": "import plots"})
    install(site, "shell", "1", {"shell.py": ""}, "Requires-Dist: backend\n")
    assert examine(sigtrail, site)["problems"] == []
    assert len(examine(sigtrail, site, "--stage=call")["problems"]) == 1
    install(site, "shell", "1", {"shell.py": "import backend"}, "Requires-Dist: backend\n")
    assert [each["breaks"] for each in examine(sigtrail, site)["problems"]] == [["shell"]]


@pytest.mark.parametrize(
    "code, name, lacking, having",
    [
        ("import imp", "imp", "3.12", "3.11"),
        ("from distutils.version import LooseVersion", "distutils", "3.12", "3.11"),
        ("from collections import Mapping", "collections.Mapping", "3.10", "3.9"),
        ("import inspect; inspect.getargspec", "inspect.getargspec", "3.11", "3.10"),
        ("from typing import Self", "typing.Self", "3.10", "3.11"),
        ("def f(a: int | None): pass", "unions written with |", "3.9", "3.10"),
        ("a: list[int] = []", "generic built-in types", "3.8", "3.9"),
        ("type A = int", "type parameter syntax", "3.11", "3.12"),
        ("from os.path import splitroot", "os.path.splitroot", "3.11", "3.12"),
        ("import sys\nif sys.version_info >= (3, 9): import tomllib", "tomllib", "3.9", "3.8"),
    ],
)
def test_the_standard_library_is_that_of_the_stacks_python(
    sigtrail, tmp_path, code, name, lacking, having
):
    for python, expected in (lacking, [("app", "python", name)]), (having, []):
        install(tmp_path / python / f"lib/python{python}/site-packages", "app", "1", {"a.py": code})
        write_files(tmp_path / python, {"pyvenv.cfg": f"version = {python}.1\n"})
        assert causes(examine(sigtrail, python)["problems"]) == expected


def test_the_first_attempt_is_blamed_if_its_fallback_is_absent_too(sigtrail, site):
    install(site, "app", "1", {"app.py": "try: import audioop\nexcept ImportError: import other"})
    (problem,) = examine(sigtrail, site, "--python=3.13")["problems"]
    assert (problem["name"], problem["fixes"][0]["requirement"]) == ("audioop", "audioop-lts")


def test_setuptools_supplies_distutils(sigtrail, site):
    install(site, "app", "1", {"app.py": "import distutils.version"})
    assert causes(examine(sigtrail, site)["unchecked"]) == [("app", "python", "distutils")]
    (problem,) = examine(sigtrail, site, "--python=3.12")["problems"]
    assert problem["fixes"] == [{"requirement": "setuptools", "basis": "known"}]
    install(site, "setuptools", "80", {"setuptools/__init__.py": ""})
    assert examine(sigtrail, site, "--python=3.12")["problems"] == []


def test_later_stages_go_into_functions_and_tests(sigtrail, site):
    files = {
        "app/__init__.py": "import kit\ndef go():\n kit.run(1, slow=1)\n kit.run(1)",
        "app/extra.py": "from kit import absent",
        "app/guarded.py": "import kit\nif kit.__version__ < '2': kit.old",
        "app/tests/test_it.py": "from kit import fixture",
    }
    install(site, "app", "1", files)
    found = [
        [(each["name"], each["stage"]) for each in examine(sigtrail, site, stage)["problems"]]
        for stage in ("--stage=import", "--stage=call", "--stage=optional")
    ]
    calls = [("kit.run", "call"), ("kit.absent", "call")]
    assert found == [[], calls, [*calls, ("kit.fixture", "optional")]]


def test_packages_that_share_a_namespace_are_told_apart(sigtrail, site):
    install(site, "space-a", "1", {"space/a/__init__.py": "here = 1"})
    install(site, "space-b", "1", {"space/b/__init__.py": "from space.a import here, absent"})
    install(site, "app", "1", {"app.py": "from space import b"})
    (problem,) = examine(sigtrail, site)["problems"]
    assert causes([problem]) == [("space-b", "space-a", "space.a.absent")]
    assert problem["imports"] == ["app", "space.b"]


def test_an_editable_install_and_a_path_file_are_followed(sigtrail, site, tmp_path):
    write_files(tmp_path, {"src/mine/__init__.py": "import loose\nfrom kit import absent"})
    write_files(site, {"more.pth": "more\n", "more/loose.py": ""})
    install(site, "mine", "1", {"__editable__.mine-1.pth": f"{tmp_path}/src\n"})
    assert "absent" in error_of(site, "import mine")
    assert causes(examine(sigtrail, site)["problems"]) == [("mine", "kit", "kit.absent")]


def test_a_damaged_record_is_named_and_the_package_is_still_checked(sigtrail, site):
    info = install(site, "app", "1", {"app/__init__.py": "from kit import absent"})
    (info / "RECORD").write_bytes(b"\0\xff junk")
    report = examine(sigtrail, site)
    assert causes(report["problems"]) == [("app", "kit", "kit.absent")]
    assert any("app-1.dist-info" in each["name"] for each in report["unchecked"])


def test_a_lost_file_and_one_for_another_python_are_problems(sigtrail, site):
    install(site, "lost", "1", {"lost/__init__.py": "import lost.part", "lost/part.py": ""})
    (site / "lost/part.py").unlink()
    files = {"old/__init__.py": "from . import _c", "old/_c.cpython-37m-x86_64-linux-gnu.so": ""}
    install(site, "old", "1", files)
    problems = examine(sigtrail, site, "--python", PYTHON)["problems"]
    assert [(each["name"], each["kind"]) for each in problems] == [
        ("lost.part", "module-missing"),
        ("old._c", "python-mismatch"),
    ]
    assert error_of(site, "import lost") and error_of(site, "import old")


def test_a_module_that_the_wheel_left_out_is_a_problem(sigtrail, site):
    install(site, "app", "1", {"app/__init__.py": "from .extra import a", "app/b.py": ""})
    assert "app.extra" in error_of(site, "import app")
    assert causes(examine(sigtrail, site)["problems"]) == [("app", "app", "app.extra")]


def test_a_pipe_in_place_of_a_module_is_not_opened(sigtrail, site):
    install(site, "app", "1", {"app.py": "import kit.later"})
    (site / "kit/later.py").unlink()
    os.mkfifo(site / "kit/later.py")
    assert causes(examine(sigtrail, site, "--stage=call")["problems"])[0][2] == "kit.later"


def test_what_lies_past_a_limit_is_unchecked(sigtrail, site):
    chain = {f"app/m{number}.py": f"import app.m{number + 1}" for number in range(300)}
    large = "#" * (2 << 20) + "\nimport absent"
    files = {"app/__init__.py": "import app.m0, app.large", "app/large.py": large, **chain}
    install(site, "app", "1", files)
    report = examine(sigtrail, site, "--limit=source-mb=1")
    assert report["problems"] == []
    assert [each["name"] for each in report["unchecked"]] == ["app/m199.py", "app/large.py"]


def test_a_module_that_cannot_be_read_makes_the_result_incomplete(sigtrail, site):
    install(site, "app", "1", {"app/__init__.py": "import app.odd", "app/odd.py": "print 'x'"})
    report = examine(sigtrail, site)
    assert [each["name"] for each in report["unchecked"]] == ["app/odd.py"]
    assert not report["complete"]
