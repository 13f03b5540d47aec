"""The project that every released build was run on: two versions with each kind of evidence."""

import re
import sqlite3
from contextlib import closing

from git_tools import commit_all, git
from harness import build_library, fatbin_library, write_files
from sides import NEW, OLD, pick

VERSIONS = {"1.0": OLD, "2.0": NEW}

SOURCES = {
    "demo.h": """#define DEMO_FLAG `1|2`
#define demo_open demo_open_v`1|2`
struct point { `int|long` x; unsigned flags : 3; };
typedef struct point point_t;
enum mode { FAST`|, SAFE` };
int demo_open(const char *name`|, int flags`);
int demo_move(point_t *point, enum mode mode);
`int demo_gone(void);|`
extern __thread int demo_errno;
""",
    "shape.hpp": """namespace demo {
class Shape {
  public:
    explicit Shape(int sides) noexcept;
    virtual int area() const;
    `|virtual int edge() const;`
    static int count();
  private:
    int sides;
};
template <class T> T twice(T value) { return value + value; }
}
""",
    "demo/__init__.py": """from os.path import *
from .core import Model, run`, legacy|`
try:
    from json import loads
except ImportError:
    loads = None
__all__ = ["Model", "run", "loads"`, "legacy"|`]
""",
    "demo/core.py": """import dataclasses
LIMIT = `1|2`
@dataclasses.dataclass
class Model:
    depth: int = 1
    `width: int = 2|`
    @property
    def size(self): pass
    @staticmethod
    async def load(path, /, *, strict=`False|True`): pass
def run(`size=1, |`**options): pass
`def legacy(): pass|`
""",
    "demo/_native.pyi": "def fast(count: int`|, step: int`) -> int: ...\n",
    "bind.cpp": """PYBIND11_MODULE(ext, m) { m.def("blend", &blend, py::arg("`alpha|weight`")); }
TORCH_LIBRARY(demo, m) { m.def("scale(Tensor self`|, float by`) -> Tensor"); }
""",
}

C_LIBRARY = """#include "demo.h"
__thread int demo_errno;
int demo_open(const char *name`|, int flags`) { return 0; }
int demo_move(point_t *point, enum mode mode) { return 0; }
`int demo_gone(void) { return 0; }|`
"""

CXX_LIBRARY = """#include "shape.hpp"
demo::Shape::Shape(int sides) noexcept : sides(sides) {}
int demo::Shape::area() const { return sides; }
`|int demo::Shape::edge() const { return 1; }`
int demo::Shape::count() { return 0; }
"""

USER_FILES = {
    "app/main.py": "from demo import legacy, Model\nModel(width=3)\n",
    "app/main.c": "#include <demo.h>\nint main(void) { return demo_gone(); }\n",
    "app/requirements.txt": "demo>=1\n",
    "errors.log": "ImportError: cannot import name 'legacy' from 'demo'\n"
    "app: symbol lookup error: app: undefined symbol: demo_gone, version DEMO_1\n",
    "repository/tracked.py": "def f(): pass\n",
    ".sigtrail.yml": """package: demo
baseline: 1.0.sigtrail
fail-on: api
accept:
  - {name: demo_gone, kind: "*-removed", reason: unused}
  - {name: point_t, reason: for a while, expires: 2020-01-01}
""",
}

# Two folders of installed packages, in which `client` needs a name that `demo` loses.
STACKS = {
    f"stacks/{version}/{path}": text
    for version, side in VERSIONS.items()
    for name, release, source in [
        ("demo", version, pick("class Model: pass\n`def legacy(): pass|`\n", side)),
        ("client", "1", "from demo import legacy\n"),
    ]
    for path, text in {
        f"{name}/__init__.py": source,
        f"{name}-{release}.dist-info/METADATA": f"Name: {name}\nVersion: {release}\n",
        f"{name}-{release}.dist-info/RECORD": f"{name}/__init__.py,,\n",
    }.items()
}

# They read only what was recorded and USER_FILES, so no compiler's version shows in their output.
COMMANDS = [
    "diff 1.0.sigtrail 2.0.sigtrail --all",
    "diff demo@1.0 demo@2.0 --fail-on never",
    "diff demo@1.0 demo@2.0 --used-by app",
    "check 2.0.sigtrail",
    "check 1.0.sigtrail --require symbols,dwarf",
    "when demo_open",
    "when point.x",
    "when demo.Model(width)",
    "when demo_gon",
    "show demo::Shape",
    "show demo.run --version 1.0",
    "search demo_",
    "search --severity abi-break",
    "explain errors.log",
    "compat app",
    "compat app --against demo@2.0",
    "list",
    "rules",
    "site -o pages",
    "add 2.0.sigtrail",
    "track git:repository",
    "remove demo@1.0",
    "db verify",
    "db merge sigtrail.db --db merged.db",
    "doctor stacks/1.0",
    "doctor stacks/2.0",
    "diff stacks/1.0 stacks/2.0",
    "diff stacks/1.0 stacks/2.0 --used-by app --strict",
    "compat app --against stacks/2.0 --stage import",
]

VIEWS = ("v_releases", "v_signatures", "v_changes")


def build_release(folder, version):
    """Without the C library, whose version would show in the symbols."""
    side = VERSIONS[version]
    write_files(folder, {name: pick(text, side) for name, text in SOURCES.items()})
    write_files(folder, {"demo.map": "DEMO_1 { global: demo_*; local: *; };"})
    flags = ["-g", "-nostdlib", "-ftls-model=initial-exec"]
    c_flags = ["-Wl,-soname,libdemo.so.1,--version-script=demo.map"]
    build_library(folder / "libdemo.so.1", pick(C_LIBRARY, side), *flags, *c_flags)
    cxx = {"compiler": "g++", "language": "c++"}
    build_library(folder / "libshape.so", pick(CXX_LIBRARY, side), *flags, **cxx)
    fatbin_library(folder / "libgpu.so", (2, int(pick("`70|80`", side))))
    return folder


def write_user_files(folder):
    write_files(folder, {**USER_FILES, **STACKS})
    git(folder / "repository", "init")
    commit_all(folder / "repository", tag="v1.0")


def options_of(sigtrail):
    """For each command, its options' spellings, each with the values that it lists."""
    offered = {}
    for command in re.findall(r"^  (\w+) ", sigtrail.text("--help"), re.MULTILINE):
        listing = sigtrail.text(command, "--help").partition("\nOptions:\n")[2]
        offered[command] = {
            spelling: re.findall(r"[a-z]+(?=\|)|(?<=\|)[a-z]+", line)
            for line in listing.splitlines()
            for spelling in re.findall(r"-[-\w]+", re.split(r"(?<=\w) ", line.strip())[0])
        }
    return offered


def read_view(database, view):
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute(f"SELECT * FROM {view}")
        columns = [column[0] for column in rows.description]
        return [dict(zip(columns, row)) for row in sorted(rows, key=str)]
