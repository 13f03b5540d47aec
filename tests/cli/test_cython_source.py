"""Reading Cython source as the Python module that it is built into."""

import pytest
from harness import write_files
from snapshots import dump

PXD = """
from libc.stdint cimport int64_t
cdef class Shape:
    cdef public double width, height
    cdef readonly int64_t sides
    cdef int cache, label
    cpdef double area(self, double scale=*) except? -1
cpdef enum Kind:
    ROUND, FLAT = 4
    HOLLOW
cdef object registry
"""

PYX = """
cimport cython
import math
include "more.pxi"
DEF LIMIT = 4
ctypedef fused real:
    float
    double
cdef struct Point:
    int x
cdef extern from "math.h" nogil:
    double cos(double x)
    cpdef double sine "sin"(double x)
cdef:
    int count = 0, *counts
    double (*callback)(double) noexcept
registry = {}
count = 1
from lib.m import more
SIZE = <long>sizeof(unsigned int) + c'x'
cdef inline (int, int) pair(int a) noexcept nogil: return a, a

@cython.boundscheck(False)
def fill(const double[:, ::1] grid not None, unsigned long n=0x10, *, char mark=<char>65U):
    cdef int i
    for i from 0 <= i < n:
        pass

cdef class Shape:
    def __cinit__(self, double width, height: float = 1):
        self.cache = 0
    def __dealloc__(self): pass
    cpdef double area(self, double scale=1.0) except? -1:
        return scale
    @staticmethod
    cdef Shape wrap(void *pointer): pass
    property label:
        def __get__(self): return ""
        def __set__(self, value): pass

cdef class Square(Shape):
    def __cinit__(self, *args, **kwargs): pass
"""


def parameters(entity):
    return [(name, each["type"], each["value"]) for name, each in entity.members["parameter"]]


def findings(sigtrail, old, new):
    for side, files in (("old", old), ("new", new)):
        write_files(sigtrail.folder / side / "lib", {"__init__.py": "", **files})
    report = sigtrail.json("diff", "old", "new")
    return {(each["name"], each["severity"]) for each in report["changes"]}, report["complete"]


def test_a_module_has_what_python_sees(sigtrail, tmp_path):
    files = {"__init__.py": "", "m.pyx": PYX, "m.pxd": PXD, "more.pxi": "def more(): pass"}
    write_files(tmp_path / "in/lib", files)
    snapshot = dump(sigtrail, "in")
    assert not snapshot.gaps
    found = {name[6:]: each for (name, _), each in snapshot.spaces["python"].items()}
    public = {name for name, each in found.items() if name and "private" not in each.flags}
    members = "__init__ area height label sides width".split()
    assert public == {"Kind", "SIZE", "Shape", "Square", "fill", "more", "sine"} | {
        f"Shape.{name}" for name in members
    }
    assert {found[name]["origin"] for name in public | {""}} == {"binding"}
    assert parameters(found["fill"]) == [
        ("grid", "text `const double[:, ::1] not None`", None),
        ("n", "text unsigned long", "16"),
        ("mark", "text char", "65"),
    ]
    assert parameters(found["Shape.area"]) == [("scale", "text double", "1.0")]
    assert [each[0] for each in parameters(found["Shape.__init__"])] == ["width", "height"]
    writable = {name for name, each in found.items() if "writable" in each.flags}
    assert writable == {"Shape.width", "Shape.height", "Shape.label"}
    assert [each["value"] for _, each in found["Kind"].members["field"]] == ["0", "4", "5"]
    assert "field" not in found["Shape"].members
    assert found["more"]["file"] == "lib/more.pxi"


@pytest.mark.parametrize(
    "source, broken",
    [
        ("def f(int {}): pass", "f"),
        ("cpdef int f(int {}) nogil: pass", "f"),
        ("cdef int f(int {}): pass", None),
        ("cdef class C:\n  def __cinit__(self, {}): pass", "C.__init__"),
        ("cdef class C:\n  def __cinit__(s, {}=0, **k): pass\n  def __init__(s): pass", None),
        ("cdef class C:\n  cdef:\n    readonly int {}", "C.a"),
        ("cdef class C:\n  cdef int {0}\n  def f(self): self.{0} = 1", None),
        ("cpdef enum:\n  {}", "a"),
        ("cdef enum:\n  {}", None),
        ("IF X:\n  def f({}): pass", "f"),
    ],
)
def test_only_a_name_that_python_sees_can_break(sigtrail, source, broken):
    changes, complete = findings(sigtrail, *({"m.pyx": source.format(name)} for name in "ab"))
    breaks = {name for name, severity in changes if severity == "api-break"}
    assert complete and breaks == ({f"lib.m.{broken}"} if broken else set())


@pytest.mark.parametrize("imported", ["Base", "*"])
def test_a_method_may_move_to_a_cimported_base(sigtrail, imported):
    derived = f"from .base cimport {imported}\ncdef class D(Base):\n  "
    method = "def f(self): pass"
    old = {"base.pyx": "cdef class Base:\n  pass", "m.pyx": derived + method}
    new = {"base.pyx": "cdef class Base:\n  " + method, "m.pyx": derived + "pass"}
    assert {severity for _, severity in findings(sigtrail, old, new)[0]} == {"compatible"}


@pytest.mark.parametrize(
    "files",
    [
        {"m.pyx": "cdef int x = $\ndef f(): pass"},
        {"m.pyx": 'include "part.pxi"', "part.pxi": "def g(: pass"},
        {"m.pyx": 'include "m.pyx"'},
        {"m.pyx.tp": "{{for name in 'f'}}\ndef {{name}}(): pass\n{{endfor}}"},
    ],
)
def test_what_is_not_read_is_no_removal(sigtrail, files):
    changes, complete = findings(sigtrail, {"m.pyx": "def f(): pass"}, files)
    assert not complete and all(severity != "api-break" for _, severity in changes)


def test_only_files_of_the_release_are_included(sigtrail, tmp_path):
    write_files(tmp_path, {"far.pxi": "def far(): pass", "in/m.pyx": 'include "../far.pxi"'})
    snapshot = dump(sigtrail, "in")
    assert snapshot.names("python") == {"m"} and "which is missing" in snapshot.gaps[0]


def test_an_included_pyx_is_no_module(sigtrail):
    new = {"m.pyx": 'include "part.pyx"', "part.pyx": "def f(): pass"}
    assert findings(sigtrail, {"m.pyx": "def f(): pass"}, new) == (set(), True)


def test_every_branch_of_a_template_counts(sigtrail):
    template = "{{if 'f' in found}}\ndef f(a): pass\n{{endif}}\n"
    changes = findings(sigtrail, {"m.pyx": "def f(b): pass"}, {"m.pyx.in": template})
    assert changes == ({("lib.m.f", "api-break")}, True)


@pytest.mark.parametrize("parameter, complete", [("a", True), ("b", False)])
def test_a_py_file_is_read_in_place_of_a_pyx(sigtrail, parameter, complete):
    old = {"m.py": "def f(): pass", "m.pyx": "def f(a): pass"}
    new = {**old, "m.pyx": f"def f({parameter}): pass"}
    assert findings(sigtrail, old, new) == (set(), complete)


def test_a_py_file_may_not_hold_cython(sigtrail, tmp_path):
    write_files(tmp_path / "in", {"a.py": "def f(int x): pass", "b.py": "cimport c"})
    assert len(dump(sigtrail, "in").gaps) == 2
