"""The reuse of what was read from each module of a large Python package."""

import os

import pytest
from harness import write_files
from snapshots import dump_text

# Between them, these have each kind of thing that reading a module notes.
FILES = {
    "kit/__init__.py": """
import sys
from .lazy import Lazy
table = {"models": ["Model"], "base": ["Base"]}
sys.modules[__name__] = Lazy(__name__, table)
""",
    "kit/lazy.py": """
class Lazy:
    def __getattr__(self, name):
        if name.endswith("Fast"):
            name = name[:-4]
        raise AttributeError(name)
""",
    "kit/base.py": """
import functools
from typing import Literal
__all__ = ["Base", "Mode", "supply"]
Mode = Literal["fast", "slow"]
class Base:
    def prepare(self, size): pass
def supply(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        kwargs.pop("legacy", None)
        return function(1, *args, **kwargs)
    return wrapper
def export(thing):
    __all__.append(thing.__name__)
    return thing
@export
def exported(): pass
""",
    "kit/models.py": """
import dataclasses, functools, sys, typing, warnings
from .base import *
from . import nowhere
if sys.platform == "win32":
    def only_there(): pass
if typing.cast(bool, 0):
    def either(a): return a
else:
    def either(a, b): return b
@typing.overload
def pick(a: int) -> int: ...
@typing.overload
def pick(a: str) -> str: ...
@supply
def supplied(first, second, mode: Mode = "fast"): pass
half = functools.partial(either, b=1)
@dataclasses.dataclass(kw_only=True)
class Options:
    size: int = dataclasses.field(default=3)
class Model(Base):
    def __init__(self, **kwargs):
        self.options = Options()
        self.prepare(**kwargs)
    def old(self):
        warnings.warn("use new instead", FutureWarning)
        return Options()
""",
    "kit/typed.py": "from .base import Base as Shown\ndef typed(a): pass\n",
    "kit/typed.pyi": "def typed(a: int) -> str: ...\nclass Shown: ...\n",
    "kit/broken.py": "def fine(): pass\ndef broken(:\n",
    "kit/one/__init__.py": "from . import part\nfrom .part import *\n",
    "kit/one/part.py": "def in_one(): pass\n",
    "kit/two/__init__.py": "from . import part\nfrom .part import *\n",
    "kit/two/part.py": "def in_two(): pass\n",
    "kit/nested.py": "value = [[[[[[[[1]]]]]]]]\n",
    **{f"kit/filler{i}.py": f"def filler{i}(): pass\n" for i in range(100)},
}


@pytest.fixture
def cache(sigtrail):
    return sigtrail.folder / "cache/sigtrail/analysis"


@pytest.fixture
def release(sigtrail):
    return write_files(sigtrail.folder / "release", FILES)


def test_unchanged_modules_are_reused_wherever_they_lie(sigtrail, cache, release):
    uncached = dump_text(sigtrail, release, "--no-cache")
    assert not cache.exists()
    assert dump_text(sigtrail, release) == uncached
    (log,) = cache.iterdir()
    filled = log.read_bytes()
    assert dump_text(sigtrail, write_files(sigtrail.folder / "elsewhere", FILES)) == uncached
    assert log.read_bytes() == filled


def test_a_small_package_is_not_kept(sigtrail, cache):
    dump_text(sigtrail, write_files(sigtrail.folder / "small", {"kit/a.py": "def f(): pass"}))
    assert not cache.exists()


@pytest.mark.parametrize(
    "edits, options, effect",
    [
        ({"kit/base.py": FILES["kit/base.py"].replace("slow", "safe")}, [], "'safe'"),
        ({"kit/one/part.py": "def in_six(): pass\n"}, [], "kit.one.in_six"),
        ({"kit/filler0.pyi": "class Stubbed: ...\n"}, [], "Stubbed"),
        ({}, ["--limit", "nesting=8"], "nested too deeply"),
    ],
)
def test_what_a_module_depends_on_may_change(sigtrail, cache, release, edits, options, effect):
    assert effect not in dump_text(sigtrail, release)
    (log,) = cache.iterdir()
    size = log.stat().st_size
    write_files(release, edits)
    cached = dump_text(sigtrail, release, *options)
    assert effect in cached
    assert cached == dump_text(sigtrail, release, "--no-cache", *options)
    assert options or log.stat().st_size < 1.1 * size


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content.replace(b"filler69", b"filler96"),
        lambda content: content[:-9],
        lambda content: b"?" + content,
    ],
)
def test_a_damaged_log_changes_nothing_and_is_made_again(sigtrail, cache, release, damage):
    expected = dump_text(sigtrail, release)
    (log,) = cache.iterdir()
    intact = log.read_bytes()
    log.write_bytes(damage(intact))
    for _ in range(3):
        assert dump_text(sigtrail, release) == expected
    assert log.read_bytes() == intact


@pytest.mark.parametrize("megabytes, stays", [(1100, False), (900, True)])
def test_the_logs_used_longest_ago_make_room(sigtrail, cache, release, megabytes, stays):
    other = write_files(cache, {"other.log": ""}) / "other.log"
    os.truncate(other, megabytes << 20)
    os.utime(other, (0, other.stat().st_mtime - 60))
    dump_text(sigtrail, release)
    assert other.exists() == stays
    assert len(list(cache.iterdir())) == 1 + stays
