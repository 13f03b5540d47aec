"""What users can import from a package, with CPython as the judge."""

import subprocess
import sys

import pytest
from harness import build_library, changes_of, write_files
from snapshots import dump, dump_text

LAZY = """
import importlib, pathlib, re, types

def define_import_structure(file):
    files = pathlib.Path(file).parent.glob("[a-z]*.py")
    return {f.stem: re.findall(r'"(\\w+)"', f.read_text().partition("__all__")[2]) for f in files}

class Lazy(types.ModuleType):
    def __init__(self, name, file, structure):
        super().__init__(name)
        self.__path__ = [str(pathlib.Path(file).parent)]
        self._homes = {item: home for home, items in structure.items() for item in items}

    def __getattr__(self, name):
        if name not in self._homes:
            raise AttributeError(name)
        return getattr(importlib.import_module("." + self._homes[name], self.__name__), name)

def attach(name, submod_attrs):
    return Lazy(name, __file__, submod_attrs).__getattr__, None
"""
PARTS = {
    "pkg/_lazy.py": LAZY,
    "pkg/a.py": 'import os\ndef f(): pass\ndef g(): pass\ndef _h(): pass\n__all__ = ["f"]',
    "pkg/b.py": "from .a import g\nclass K: pass\ndef _i(): pass\nX = Y = 1\ndel Y",
}
NAMES = "f g _h K _i X Y os alias kept".split()
FRONTS = {
    "star with __all__": "from .a import *",
    "star without __all__": "from .b import *",
    "alias by assignment": "from . import a\nalias = a.f",
    "import as": "from pkg.b import K as alias\nimport os",
    "try": "try:\n from .a import f\nexcept ImportError:\n f = None\nelse:\n from .b import K",
    "type checking": "import typing\nif typing.TYPE_CHECKING:\n from .a import f\nelse:\n X = 1",
    "script": "if __name__ == '__main__':\n X = 1\nelse:\n Y = 1",
    "closed __getattr__": """
_OLD = {"f": 1}
def __getattr__(name):
    if name in _OLD:
        return 1
    elif name == "kept":
        return 2
    raise AttributeError(name)""",
    "__getattr__ with a table of its own": """
def __getattr__(name):
    old = {"f": 1, "K": 2}
    if name in old:
        return old[name]
    raise AttributeError(name)""",
    "__getattr__ that explains a removal": """
def __getattr__(name):
    if name == "f":
        message = "f has moved"
        raise AttributeError(message)
    if name == "g":
        return 1
    raise AttributeError(name)""",
    "late import": "def _go():\n global f\n from .a import f, g\n_go()",
    "lazy table": """
import sys, os, typing
from ._lazy import Lazy
_import_structure = {"a": ["f"], "b": []}
_import_structure["b"].extend(["K"])
_import_structure["a"].append("g")
if typing.TYPE_CHECKING:
    from .b import X
else:
    sys.modules[__name__] = Lazy(__name__, __file__, _import_structure)""",
    "attached table": """
import typing
from ._lazy import attach
_TABLE = {"a": ["f", "g"], "b": ["K"]}
__getattr__, _dir = attach(__name__, submod_attrs=_TABLE)
if typing.TYPE_CHECKING:
    from .b import K, X""",
    "lazy by reading files": """
import sys
from ._lazy import Lazy, define_import_structure
sys.modules[__name__] = Lazy(__name__, __file__, define_import_structure(__file__))""",
}


def importable(folder):
    probe = f"import pkg; print(*(name for name in {NAMES} if hasattr(pkg, name)))"
    return set(subprocess.check_output([sys.executable, "-Bc", probe], cwd=folder).decode().split())


@pytest.mark.parametrize("front", FRONTS)
def test_the_names_of_a_package_are_those_that_cpython_finds(sigtrail, front):
    folder = write_files(sigtrail.folder / "v1", {**PARTS, "pkg/__init__.py": FRONTS[front]})
    sigtrail.run("add", folder, "--package", "pkg", "--version", "1")
    found = {name for name in NAMES if sigtrail.json("when", f"pkg.{name}")["matches"]}
    assert found == importable(folder) != set()


def test_all_is_followed_through_extensions_and_other_modules(sigtrail):
    front = """
from . import a
from .a import *
from .b import K, X, g
__all__ = ["K"]
__all__ += a.__all__
__all__.extend(["X"])"""
    snapshot = dump(sigtrail, write_files(sigtrail.folder, {**PARTS, "pkg/__init__.py": front}))
    offered = {name for name in snapshot.names("python") if name.count(".") == 1}
    assert offered == {"pkg.K", "pkg.X", "pkg.f", "pkg.a", "pkg.b", "pkg._lazy"}
    assert "private" in snapshot.find("python", "pkg.a.g").flags


def test_import_cycles_end(sigtrail):
    files = {
        "pkg/__init__.py": "from .a import *\nfrom . import a",
        "pkg/a.py": "from .b import *\nfrom .b import loop\nclass A(B): pass",
        "pkg/b.py": "from .a import *\nfrom .a import loop\nclass B(A): pass",
    }
    folder = write_files(sigtrail.folder / "v1", files)
    assert dump(sigtrail, folder).find("python", "pkg.B")["target"] == "pkg.b.B"
    assert sigtrail.json("diff", folder, folder, "--all")["changes"] == []


def test_instance_attributes(sigtrail):
    source = """
class C:
    __slots__ = ("slot",)
    def __init__(self):
        self.plain: int = 1
        (self.alone,) = [1]
        _, self.second = 1, 2
        self.register_buffer("buffer", None)
        self.register_forward_hook(print)
        print(self.read, 1)
        '''
        self.quoted = 1
        '''
"""
    record = dump(sigtrail, write_files(sigtrail.folder, {"m.py": source})).find("python", "m.C")
    assert [name for name, _ in record.members["field"]] == "slot plain alone second buffer".split()
    assert "instance" not in record.flags


def test_stubs_complete_modules_and_stand_for_compiled_ones(sigtrail):
    files = {
        "pkg/__init__.py": "from ._C import native\ndef real(a): pass\nmade = object()",
        "pkg/__init__.pyi": "def real(stale): ...\ndef made(b: int = ...): ...",
        "pkg/_C.pyi": "@overload\ndef native(c): ...\n@overload\ndef native(c, d): ...",
    }
    snapshot = dump(sigtrail, write_files(sigtrail.folder / "v1", files))

    def parameters(*key):
        return [name for name, _ in snapshot.find("python", *key).members["parameter"]]

    assert (parameters("pkg.real"), parameters("pkg.made")) == (["a"], ["b"])
    assert parameters("pkg._C.native", "2") == ["c", "d"]
    assert "private" not in snapshot.find("python", "pkg._C.native").flags


def test_a_syntax_error_costs_the_rest_of_the_file(sigtrail):
    old = write_files(sigtrail.folder / "old", {"m.py": "def a(x): pass\ndef b(): pass"})
    new = write_files(sigtrail.folder / "new", {"m.py": "def a(): pass\ndef (\ndef b(): pass"})
    report = sigtrail.json("diff", old, new)
    assert [(change["kind"], change["name"]) for change in report["changes"]] == [
        ("parameter-removed", "m.a")
    ]
    (gap,) = report["gaps"]
    assert (gap["side"], gap["subject"], gap["reason"][:6]) == ("new", "m.py", "line 2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_files_as_people_save_them(sigtrail, encoding):
    source = "# coding: %s\ndef café(x='é'):\n\tpass\n"
    clean = write_files(sigtrail.folder / "clean", {"m.py": source % "utf-8"})
    saved = (source % encoding.replace("-sig", "")).replace("\n", "\r\n").encode(encoding)
    folder = write_files(sigtrail.folder / "with spaces", {"m.py": saved})
    assert dump_text(sigtrail, folder) == dump_text(sigtrail, clean)


def test_python_headers_and_libraries_make_one_report(sigtrail):
    for side, name in (("old", "before"), ("new", "after")):
        files = {"pkg/__init__.py": f"def {name}(): pass", "pkg/include/a.h": f"void {name}(void);"}
        folder = write_files(sigtrail.folder / side, files)
        build_library(folder / "pkg/lib/liba.so", f"void {name}(void) {{}}")
    report = sigtrail.json("diff", "old", "new")
    assert report["new"]["evidence"] == ["symbols", "headers", "python"]
    assert {c["name"] for c in changes_of(report, kind="function-removed")} == {
        "before",
        "pkg.before",
    }


def test_a_module_that_lives_on_in_sys_modules_is_not_removed(sigtrail):
    front = 'import sys\nfrom . import new\nsys.modules[f"{__name__}.old"] = new'
    write_files(sigtrail.folder / "v1", {"pkg/__init__.py": "", "pkg/old.py": "def f(): pass"})
    write_files(sigtrail.folder / "v2", {"pkg/__init__.py": front, "pkg/new.py": "def f(): pass"})
    subprocess.run(
        [sys.executable, "-Bc", "from pkg.old import f"], cwd=sigtrail.folder / "v2", check=True
    )
    report = sigtrail.json("diff", "v1", "v2", status=0)
    assert changes_of(report, "pkg.old.f")[0]["kind"] == "name-obscured"


def test_all_that_a_function_extends_hides_nothing(sigtrail):
    source = """__all__ = []
def export(function):
    __all__.append(function.__name__)
    return function
@export
def f(): pass"""
    files = {"pkg/__init__.py": "from .a import *", "pkg/a.py": source}
    folder = write_files(sigtrail.folder / "v1", files)
    assert importable(folder) == {"f"}
    assert dump(sigtrail, folder).find("python", "pkg.f")["target"] == "pkg.a.f"


def test_a_deprecation_reads_as_one_line(sigtrail):
    source = 'def f(): warn("\\n\\nf is old.\\n  Use g.\\n", DeprecationWarning)'
    old = write_files(sigtrail.folder / "old", {"m.py": source})
    new = write_files(sigtrail.folder / "new", {"m.py": "X = 1"})
    (removal,) = changes_of(sigtrail.json("diff", old, new), "m.f")
    assert removal["hint"] == "its deprecation says: f is old. Use g."
