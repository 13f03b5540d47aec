"""compat on Python source. The interpreter says which versions really work."""

import subprocess
import sys

import pytest
from harness import Sigtrail, write_files

OLD = """
def run(a, size=1): pass
def gone(): pass
class Group: WORLD = None
def wrap(function=None): return lambda f: f
class Base:
    def __init__(self, width=1): pass
    def step(self, x): pass
    def reset(self): pass
class Status:
    def __init__(self, code): pass
class Record:
    def __init__(self, name, size=1): pass
Sized = Borrowed = Assigned = Record
class Hint: pass
def advance(base, x, y): pass
"""
MIDDLE = OLD.replace("size=1", "group=1")
NEW = """
def run(a, size=1, *, fast=False): pass
def added(): pass
class Meta(type):
    @property
    def WORLD(cls): pass
class Group(metaclass=Meta): pass
def wrap(function=None, recursive=True): return lambda f: f
class Base:
    def __init__(self, depth=1): pass
    def step(self, x, y): pass
class Network:
    def __init__(self, mode, size): pass
class Lstm(Network):
    def __init__(self, *args, **kwargs): super().__init__("lstm", *args, **kwargs)
import dataclasses, enum, typing
class Status(enum.Enum):
    OK = 200, "fine"
    def __new__(cls, code, phrase):
        member = object.__new__(cls)
        member._value_ = code
        return member
@dataclasses.dataclass
class Sized:
    name: str
    size: int
@dataclasses.dataclass
class Record(Sized):
    size: int = dataclasses.field(init=False, default=1)
class Borrowed(Base):
    __init__ = Network.__init__
def _start(self, name): pass
class Assigned(Network):
    __init__ = _start
if typing.TYPE_CHECKING:
    class Hint: pass
advance = Base.step
"""
RELEASES = {"1.9": OLD, "1.10": MIDDLE, "2.0": NEW}
PRELUDE = "import lib\nfrom importlib.metadata import version\n"
HELPERS = """
import lib
_cache = None
def current():
    global _cache
    if _cache is None:
        _cache = tuple(int(part) for part in lib.__version__.split(".")[:2])
    return _cache
def at_least(major, minor=0):
    return current() >= (major, minor)
"""
CONSUMERS = [
    "lib.run(1, size=2)",
    "from lib import gone as g",
    "import lib.extra",
    "from lib import *\nrun(1, fast=True)",
    "class C(lib.Base): pass\nC(depth=2)",
    "lib.Group.WORLD",
    "lib.Lstm(8)",
    "lib.Status(200)",
    "lib.Record('a')",
    "lib.Record('a', size=2)",
    "lib.Sized('a')",
    "lib.Borrowed('a', size=2)",
    "lib.Borrowed('a')",
    "lib.Assigned('a')",
    "lib.advance(lib.Base(), 1, 2)",
    "def f(x: 'lib.Hint'): pass",
    "try:\n from lib import added\nexcept ModuleNotFoundError:\n pass",
    "lib.run(*[1], **{}, fast=True)",
    "f = lambda: lib.wrap(recursive=False)\nf()",
    "@lib.wrap(recursive=False)\ndef f(): pass",
    "def f(lib): lib.gone()\nf(type('T', (), {'gone': int}))",
    "x = lib.Base()\nx.step(1)",
    "lib.Base.step(lib.Base(), 1, 2)",
    "def f(x: 'lib.Base'): x.reset()\nf(lib.Base())",
    "class C(lib.Base):\n def __init__(self): super().__init__(width=2)\nC()",
    "class C(lib.Base):\n def reset(self): pass\n def f(self): self.reset()\nC().f()",
    "class C:\n def __init__(s): s.x = lib.Base()\n def f(s): s.x.reset()\nC().f()",
    "try:\n from lib import added as f\nexcept ImportError:\n from lib import gone as f\nf()",
    "try:\n lib.added()\nexcept ImportError:\n pass",
    "try:\n lib.run(1, fast=1)\nexcept TypeError:\n lib.run(1, size=1)",
    "try:\n import lib.extra\n OK = True\nexcept Exception:\n OK = False\nif OK: lib.added()",
    "try:\n lib.added\nexcept AttributeError:\n raise RuntimeError('too old')",
    "lib.added() if hasattr(lib, 'added') else lib.gone()",
    "f = getattr(lib, 'added', None)\nif f is not None: lib.run(1, fast=1)",
    "import typing\nif typing.TYPE_CHECKING: from lib import added",
    "if lib.__version__ >= '2': lib.added()",
    "if lib.__version__ > '1.10': lib.added()",
    "if version('lib') == '1.9': lib.gone()\nelif not version('lib') < '2': lib.added()",
    "def f():\n if int(lib.__version__.split('.')[0]) < 2: return\n lib.added()\nf()",
    "from helpers import at_least\nif at_least(2): lib.added()",
    "from helpers import at_least\nat_least(1, minor=10) and lib.added()",
]


@pytest.fixture(scope="module", name="sigtrail")
def stored_releases(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("python"))
    for version, source in RELEASES.items():
        files = {
            "lib/__init__.py": f"__version__ = '{version}'\n{source}",
            f"lib-{version}.dist-info/METADATA": f"Name: lib\nVersion: {version}\n",
            **({"lib/extra.py": ""} if source is NEW else {}),
        }
        folder = write_files(sigtrail.folder / version, files)
        sigtrail.run("add", folder / "lib", "--package", "lib", "--version", version)
    return sigtrail


def fit_of(sigtrail, folder, source):
    write_files(folder, {"main.py": f"{PRELUDE}{source}\n", "helpers.py": HELPERS})
    (fit,) = sigtrail.json("compat", folder)["packages"]
    return fit


def runs(folder, release):
    command = [sys.executable, "-BS", folder / "main.py"]
    done = subprocess.run(command, env={"PYTHONPATH": release}, capture_output=True, check=False)
    return done.returncode == 0


@pytest.mark.parametrize("source", CONSUMERS)
def test_agrees_with_the_interpreter(sigtrail, tmp_path, source):
    fit = fit_of(sigtrail, tmp_path, source)
    order = list(RELEASES)
    works = [
        version
        for first, last in fit["works"]
        for version in order
        if order.index(first) <= order.index(version) <= order.index(last)
    ]
    assert works == [version for version in order if runs(tmp_path, sigtrail.folder / version)]
    assert fit["unchecked"] == []


@pytest.mark.parametrize(
    "source",
    ["lib.never()", "import other\nif other.is_new(lib.__version__): lib.added()", "lib.Hint()"],
)
def test_what_cannot_be_known_blocks_nothing(sigtrail, tmp_path, source):
    fit = fit_of(sigtrail, tmp_path, source)
    assert fit["blockers"] == []
    assert len(fit["unchecked"]) == 1


def test_a_parsed_version_is_ordered_by_number(sigtrail, tmp_path):
    source = "from packaging.version import parse\nif parse(version('lib')) > parse('1.9'):"
    (blocker,) = fit_of(sigtrail, tmp_path, source + "\n lib.added()")["blockers"]
    assert blocker["versions"] == [["1.10", "1.10"]]
    assert blocker["location"]["line"] == 5


def test_own_modules_are_not_the_package(sigtrail, tmp_path):
    write_files(tmp_path, {"main.py": "from lib import gone\n", "lib.py": "gone = 1\n"})
    assert sigtrail.json("compat", tmp_path)["packages"] == []
