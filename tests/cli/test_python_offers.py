"""What a package offers when code makes its names and signatures. The interpreter is the judge."""

import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest
from harness import write_files

NAMES = ["alpha", "beta", "gamma", "alpha_loss"]
IMPL = "def alpha(): pass\ndef beta(): pass\n"
REFUSE = "\n raise AttributeError(name)"
HELPERS = """
import sys
def serve(table):
    def get(name):
        try:
            message, value = table[name]
        except KeyError:
            raise AttributeError(name) from None
        if value is None:
            raise AttributeError(message)
        return value
    return get
def invert(table):
    return {name: module for module, names in table.items() for name in names}
def fill(namespace, *names):
    for name in names:
        namespace[name] = 1
def export(function):
    module = sys.modules[function.__module__]
    if not hasattr(module, "__all__"):
        module.__all__ = []
    module.__all__.append(function.__name__)
    return function
"""
# Each is lib/__init__.py, or that and lib/_part.py.
CLOSED = [
    "for n in ('alpha', 'beta'): globals()[n] = 1",
    "for n in 'alpha beta'.split(): globals()[f'{n}_loss'] = 1",
    "globals().update({k.lower(): v for k, v in {'ALPHA': 1, 'GAMMA': 2}.items() if v < 2})",
    "import sys\nsetattr(sys.modules[__name__], '%s_loss' % 'alpha', 1)",
    "def _fill():\n global gamma\n gamma = 1\n globals()['beta'] = 2\n_fill()",
    "for n in ' alpha,\\n beta,\\n'.splitlines(): globals()[n.rstrip(',').strip()] = 1",
    "for c in 'ab': globals()['{0}lph{last}'.format(c, last='a')] = 1",
    "for i in range(0, 3, 2): globals()[('alpha', 'beta', 'gamma')[i]] = 1",
    "globals()['x_xALPHA'.title()[3:]] = 1",
    "_T = {'alpha': 1}\n_U = _T\n_U |= {'beta': 2}\nglobals().update(_T)",
    "_L = ['alpha', 'other']\n_L[1] = 'beta'\nfor n in _L: globals()[n] = 1",
    "for n in sorted(['gamma', 'beta']): globals()[n] = 1",
    "if False: alpha = 1\nelse: beta = 1",
    "exec('alpha = 1')",
    "from ._helpers import fill\nfill(globals(), 'alpha', 'gamma')",
    "from ._helpers import serve\n__getattr__ = serve({'alpha': ('', 1), 'beta': ('no b', None)})",
    "def __getattr__(name):\n if name in ('alpha', 'beta') and name != 'beta': return 1" + REFUSE,
    "from . import _impl\ndef __getattr__(name): return getattr(_impl, name)",
    "import importlib\nfrom ._helpers import invert\n_T = invert({'._impl': ['beta']})\n"
    "def __getattr__(name):\n if (home := _T.get(name)):\n"
    "  return getattr(importlib.import_module(home, __name__), name)" + REFUSE,
    "_OLD = {'lib:gamma': 1}\ndef __getattr__(name):\n"
    " if f'{__name__}:{name}' in _OLD: return 1" + REFUSE,
    "import typing\nif typing.TYPE_CHECKING: from ._impl import alpha, beta\n"
    "def __getattr__(name):\n if name == 'alpha': return 1" + REFUSE,
    "import sys\nif sys.version_info < (3, 8): alpha = 1\nelse: beta = 1",
    "import os, sys\n_WIN = os.name == 'nt'\nif _WIN or sys.platform == 'darwin': alpha = 1",
    "import sys\nif sys.version_info[0] >= 3 and sys.platform.startswith('linux'): alpha = 1",
    ("from ._part import *", "alpha = beta = 1\n__all__ = [n for n in dir() if n[0] == 'a']"),
    (
        "from ._part import *",
        "from . import _impl\nfrom ._impl import *\ngamma = 1\n"
        "__all__ = list(set(_impl.__all__) - {'alpha'})",
    ),
    (
        "from ._part import *",
        "from ._helpers import export\n@export\ndef beta(): pass\ndef gamma(): pass",
    ),
    (
        "from ._part import *",
        "alpha = beta = 1\n__all__ = ['alpha', 'beta']\n__all__.remove('beta')",
    ),
]
UNKNOWN = "import os\n_n = os.environ.get('NAME', 'alpha')\n"
# With the names that must stay in doubt.
OPEN = [
    (UNKNOWN + "globals()[_n] = 1", NAMES),
    (UNKNOWN + "globals()[_n + '_loss'] = 1", ["alpha_loss"]),
    ("def __getattr__(name):\n if name.endswith('_loss'): return 1" + REFUSE, ["alpha_loss"]),
    ("globals()[sorted(['beta', 'alpha'])[0]] = 1", NAMES),
    ("globals()['alpha_loss_'.replace('_', '', 1)] = 1", NAMES),
    ("_n = 'x'\nwhile _n != 'alpha':\n globals()[_n + '_loss'] = 1\n _n = 'alpha'", ["alpha_loss"]),
    ("def _down(n):\n if n: _down(n - 1)\n else: globals()['alpha'] = 1\n_down(5)", NAMES),
    (f"_s = '{'a' * 40000}'\nfor a in range(999): 'b' in _s\nglobals()['alpha'] = 1", NAMES),
    ("import math\ndef __getattr__(name): return getattr(math, name)", NAMES),
    (
        "_T = {}\ndef register(name): _T[name] = 1\n"
        "def __getattr__(name):\n if name in _T: return _T[name]" + REFUSE,
        NAMES,
    ),
    (
        "def _spin(n):\n for a in range(999):\n  for b in range(999): globals()[n] = 1\n_spin('x')",
        NAMES,
    ),
]


def run_python(folder, code):
    command = [sys.executable, "-BSc", f"import lib; {code}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def compare_names(sigtrail, source, **more):
    """The names that CPython loses, and the severities that sigtrail gives."""
    init, part = (source, "") if isinstance(source, str) else source
    impl = IMPL + "__all__ = ['alpha', 'beta']\n"
    files = {"__init__.py": init + "\n", "_part.py": part, "_impl.py": impl, "_helpers.py": HELPERS}
    write_files(sigtrail.folder / "new/lib", files | more)
    write_files(sigtrail.folder, {"old/lib/__init__.py": " = ".join(NAMES) + " = object()\n"})
    done = run_python(
        sigtrail.folder / "new", f"print(*(n for n in {NAMES} if not hasattr(lib, n)))"
    )
    assert done.returncode == 0, done.stderr
    changes = sigtrail.json("diff", "old", "new")["changes"]
    return done.stdout.split(), lambda severity: [
        name
        for name in NAMES
        if any((c["name"], c["severity"]) == (f"lib.{name}", severity) for c in changes)
    ]


@pytest.mark.parametrize("source", CLOSED, ids=range(len(CLOSED)))
def test_constant_code_is_evaluated(sigtrail, source):
    lost, rated = compare_names(sigtrail, source)
    assert (rated("api-break"), rated("risk")) == (lost, [])


@pytest.mark.parametrize("source, doubted", OPEN, ids=range(len(OPEN)))
def test_doubt_covers_only_the_names_that_code_can_make(sigtrail, source, doubted):
    lost, rated = compare_names(sigtrail, source)
    assert rated("risk") == doubted
    assert rated("api-break") == [name for name in lost if name not in doubted]


@pytest.mark.parametrize("owner, status", [("self", 0), ("other", 1)])
def test_a_frozen_class_sets_attributes_through_object(sigtrail, owner, status):
    start = "class Box:\n def __init__(self, other):\n  "
    sides = {"old": "self.size = 1", "new": f"object.__setattr__({owner}, 'size', 1)"}
    write_files(sigtrail.folder, {f"{side}/lib.py": start + line for side, line in sides.items()})
    sigtrail.run("diff", "old", "new", status=status)


def test_source_wins_over_a_stale_stub(sigtrail):
    stub = {"__init__.pyi": "def alpha(): ...\ndef beta(): ...\ngamma: int\n"}
    lost, rated = compare_names(sigtrail, "def alpha(): pass", **stub)
    assert rated("api-break") == lost


def test_a_stub_lists_what_the_source_leaves_open(sigtrail):
    stub = {"__init__.pyi": "alpha: int\n"}
    lost, rated = compare_names(sigtrail, UNKNOWN + "globals()[_n] = 1", **stub)
    assert rated("api-break") == lost


def test_a_version_that_comes_to_be_served_is_not_removed(sigtrail):
    served = "def __getattr__(name):\n if name == '__version__': return '2'" + REFUSE
    sources = {"1": "__version__ = '1'", "2": served, "3": "x = 1"}
    write_files(sigtrail.folder, {f"{k}/lib/__init__.py": v for k, v in sources.items()})
    for version in sources:
        sigtrail.run("add", version, "--package", "lib", "--version", version, status=0)
    (match,) = sigtrail.json("when", "lib.__version__", "--all")["matches"]
    assert match["present"] == [["1", "2"]]


def test_a_lazy_module_serves_an_old_ending(sigtrail):
    lazy = """
import importlib, sys, types
class _Lazy(types.ModuleType):
    def __getattr__(self, name):
        if name.endswith("a_loss"):
            name = name[:-5]
        if name not in _table["_impl"]:
            raise AttributeError(name)
        return getattr(importlib.import_module("lib._impl"), name)
_table = {"_impl": ["alpha"]}
_path = __path__
sys.modules[__name__] = _Lazy(__name__)
sys.modules[__name__].__path__ = _path
"""
    lost, rated = compare_names(sigtrail, lazy)
    assert rated("api-break") == lost == ["beta", "gamma"]


PRELUDE = "import dataclasses, functools, typing\n"
WRAP = "def _d(g):\n @functools.wraps(g)\n def w(%s): return g(%s)\n return w\n"
MODEL = "class f(_B):\n a: int\n b: int = 0"
CALLABLES = [
    "def _g(x, a, b=0): pass\nf = functools.partial(_g, 1)",
    "def _g(a, b, c=0): pass\nf = functools.partial(_g, b=1)",
    "class _C:\n def m(self, a, *, b=0): pass\n_c = _C()\nf = _c.m",
    "class _C:\n def __call__(self, a, /, b=0): pass\nf = _C()",
    WRAP % ("a, **k", "a, **k") + "@_d\ndef f(a, b=0, c=0): pass",
    WRAP % ("*s, **k", "None, *s, **k") + "@_d\ndef f(context, a, b=0): pass",
    WRAP % ("*s, c=0, **k", "*s, **k") + "@_d\ndef f(a, b=0): pass",
    WRAP % ("*s, **k", "*s, b=1, **k") + "@_d\ndef f(a, *, b): pass",
    WRAP % ("b", "b, 0") + "@_d\ndef f(a, c): pass",
    "def _o(n):\n def d(g):\n  def w(*s): return g(*s)\n  return w\n return d\n"
    "@_o(1)\ndef f(a, b=0): pass",
    "def _d(g):\n def w(*s, **k):\n  if len(s) > 1: return g(**dict(zip('ab', s)), **k)\n"
    "  return g(*s, **k)\n return w\n@_d\ndef f(a, *, b=0): pass",
    "def _named(*s): return dict(zip('ab', s))\n"
    "def _d(g):\n def w(*s, **k): return g(**_named(*s), **k)\n return w\n"
    "@_d\ndef f(*, a, b=0): pass",
    "class _T(typing.NamedTuple):\n a: int\n b: int\n"
    "class f(_T):\n def __new__(cls, a=0, b=0): return super().__new__(cls, a, b)",
    "def _was(old, new):\n def d(g):\n  def w(*s, **k):\n   if old in k: k[new] = k.pop(old)\n"
    "   return g(*s, **k)\n  return w\n return d\n@_was('b', 'a')\ndef f(a): pass",
    "def _g(b=0): pass\ndef f(a, **k): _g(**k)",
    "def _g(b=0): pass\ndef f(a, **k):\n k.pop('c', 0)\n _g(**k)",
    "class _B:\n def __init_subclass__(cls): dataclasses.dataclass(cls, kw_only=True)\n" + MODEL,
    "@typing.dataclass_transform()\nclass _M(type):\n"
    " def __init__(cls, *s): dataclasses.dataclass(cls)\nclass _B(metaclass=_M): pass\n" + MODEL,
    "def _model(cls): return dataclasses.dataclass(cls)\nclass _B: pass\n@_model\n" + MODEL,
    "class _S:\n def __init__(self, a, b=0): pass\n"
    "class f:\n def __new__(cls, a, b=0): return _S(a, b)\n def __init__(self, c): pass",
    "class f:\n def __new__(cls, a): return super().__new__(cls)\n"
    " def __init__(self, *s, **k): pass",
]
CALLS = ["", "1", "1, 2", "a=1", "b=1", "1, c=2", "a=1, c=2"]
# With the calls that they take. scripts/accuracy-python has the real libraries judge theirs.
MODELS = [
    ("import pydantic as p\nclass f(p.BaseModel):\n a: int\n _b: int", ["a=1", "a=1, c=2"]),
    (
        "import pydantic as p\nclass f(p.BaseModel):\n"
        " model_config = p.ConfigDict(extra='forbid')\n"
        " x: int = p.Field(..., alias='a')",
        ["a=1"],
    ),
    ("import attrs\n@attrs.define\nclass f:\n _a: int\n b: int = 0", ["1", "1, 2", "a=1"]),
]


def accepted_calls(sigtrail, source):
    """Those of CALLS that compat does not block."""
    write_files(
        sigtrail.folder,
        {
            "1/lib/__init__.py": "def f(*s, **k): pass\n",
            "2/lib/__init__.py": f"{PRELUDE}{source}\n",
            "use.py": "import lib\n" + "".join(f"lib.f({call})\n" for call in CALLS),
        },
    )
    for version in "12":
        sigtrail.run("add", version, "--package", "lib", "--version", version, status=0)
    (fit,) = sigtrail.json("compat", "use.py", "--against", "lib@2")["packages"]
    blocked = {use["location"]["line"] for use in fit["blockers"] + fit["unchecked"]}
    return [call for line, call in enumerate(CALLS, 2) if line not in blocked]


@pytest.mark.parametrize("source", CALLABLES, ids=range(len(CALLABLES)))
def test_calls_bind_as_in_the_interpreter(sigtrail, source):
    accepted = accepted_calls(sigtrail, source)
    runs = [
        call for call in CALLS if not run_python(sigtrail.folder / "2", f"lib.f({call})").returncode
    ]
    assert accepted == runs and runs


@pytest.mark.parametrize("source, calls", MODELS, ids=range(len(MODELS)))
def test_a_model_takes_its_fields(sigtrail, source, calls):
    assert accepted_calls(sigtrail, source) == calls


@pytest.mark.parametrize(
    "init, breaks",
    [
        ("from .api import run", True),
        ("try: from .api import run\nexcept ImportError: run = print", False),
        ("from ._version import built\ndef run(): pass", False),
    ],
)
def test_an_import_of_a_lost_module_breaks_the_importer(sigtrail, init, breaks):
    """No side has _version, as in a source tree that is not built."""
    files = {"lib/__init__.py": init, "lib/api.py": "from . import _core\ndef run(): pass"}
    for version, more in (("1", {"lib/_core.py": "#"}), ("2", {})):
        write_files(sigtrail.folder / version, files | more)
        sigtrail.run("add", version, "--package", "lib", "--version", version, status=0)
    changes = sigtrail.json("diff", "1", "2")["changes"]
    assert [(c["kind"], c["name"]) for c in changes] == [
        ("import-fails", "lib" if breaks else "lib.api")
    ]
    write_files(sigtrail.folder, {"use.py": "import lib\nlib.run()"})
    assert sigtrail.json("compat", "use.py")["packages"][0]["works"] == [
        ["1", "1" if breaks else "2"]
    ]


BINDINGS = 'PYBIND11_MODULE(_C, m) { m.def("scale", &scale, py::arg("x")); }\n'


@pytest.mark.parametrize(
    "module, old, new, fails",
    [
        ("_C", {"csrc/bind.cpp": BINDINGS}, {"csrc/bind.cpp": BINDINGS}, False),
        ("_C", {f"lib/_C{EXTENSION_SUFFIXES[0]}": None}, {}, False),
        ("_version", {"lib/_version.py": "scale = 1\n"}, {}, False),
        ("_core", {"lib/_core.py": "scale = 1\n"}, {}, True),
    ],
)
def test_a_source_tree_may_lack_what_its_build_makes(sigtrail, module, old, new, fails):
    for side, files in (("old", old), ("new", new)):
        sources = {name: text for name, text in files.items() if text}
        write_files(
            sigtrail.folder / side, {"lib/__init__.py": f"import lib.{module}\n", **sources}
        )
        for name in files.keys() - sources.keys():
            source = write_files(sigtrail.folder, {"m.c": "void *PyInit__C(void) { return 0; }\n"})
            command = ["cc", "-shared", "-fPIC", source / "m.c", "-o", source / side / name]
            subprocess.run(command, check=True)
    kinds = [each["kind"] for each in sigtrail.json("diff", "old", "new", "--all")["changes"]]
    assert ("import-fails" in kinds) == fails
    assert ("module-removed" in kinds) == (not new)
