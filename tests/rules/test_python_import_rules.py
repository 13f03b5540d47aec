"""Which Python names can be imported, and from where."""

import pytest
from harness import Sigtrail, write_files
from interpreter import Case, judge
from oracle import describe


ROTATE = "def rotate(x, angle): pass"
ATTEND = "from pkg.%s import rotate\ndef attend(): pass"

CASES = [
    Case("function removed", "`def f(): pass|`", "f()", "function-removed f api-break"),
    Case("function added", "`|def f(): pass`", "0", "function-added f compatible"),
    Case("class removed", "`class A:\n def f(self): pass|`", "A", "class-removed A api-break"),
    Case("class added", "`|class A:\n def f(self): pass`", "0", "class-added A compatible"),
    Case("constant removed", "`LIMIT = 1|`", "LIMIT", "variable-removed LIMIT api-break"),
    Case("constant changed", "LIMIT = `1|2`", "LIMIT > 0", "value-changed LIMIT risk"),
    Case(
        "module removed",
        "",
        "import pkg.a; 0",
        "module-removed a api-break",
        {"a.py": f"`{ROTATE}|`"},
    ),
    Case(
        "package removed",
        "",
        "import pkg.a.b; 0",
        "module-removed a api-break",
        {"a/__init__.py": "`X = 1|`", "a/b.py": f"`{ROTATE}|`"},
    ),
    Case("module added", "", "0", "module-added a compatible", {"a.py": f"`|{ROTATE}`"}),
    Case(
        "module moved",
        "",
        "import pkg.a; 0",
        "module-moved a api-break; module-added b compatible",
        {"a.py": f"`{ROTATE}|`", "b.py": f"`|{ROTATE}`"},
        hint="import pkg.b",
    ),
    Case(
        "definition moved",
        "",
        "from pkg.a import rotate; 0",
        "definition-moved a.rotate api-break",
        {"a.py": f"#\n`{ROTATE}|`", "b.py": f"#\n`|{ROTATE}`"},
        hint="from pkg.b import rotate",
    ),
    Case(
        "definition moved to a module that imported it",
        "",
        "from pkg.a import rotate; 0",
        "definition-moved a.rotate api-break; parameter-removed b.rotate.angle api-break",
        {
            "a.py": f"#\n`{ROTATE}|`",
            "b.py": f"`{ATTEND % 'a'}|def rotate(x): pass\ndef attend(): pass`",
        },
        hint="from pkg.b import rotate",
    ),
    Case(
        "definition renamed",
        "def `rotate|turn`(x, angle): pass",
        "rotate(1, 2)",
        "definition-renamed rotate api-break",
        hint="from pkg import turn",
    ),
    Case(
        "renamed, with an alias",
        "def `rotate|turn`(x): pass\n`|rotate = turn`",
        "rotate(1)",
        "export-added turn compatible",
    ),
    Case(
        "definition moves and its name stays",
        f"`{ROTATE}|from .b import rotate`",
        "rotate(1, 2)",
        "export-added b.rotate compatible",
        {"b.py": f"#\n`|{ROTATE}`"},
    ),
    Case(
        "definition moves and changes",
        f"`{ROTATE}|from ._b import rotate`",
        "rotate(1, 2)",
        "parameter-removed rotate.angle api-break; export-added _b.rotate (compatible)",
        {"_b.py": "#\n`|def rotate(x): pass`"},
    ),
    Case(
        "re-export removed",
        "`from .a import rotate|`",
        "rotate(1, 2)",
        "export-removed rotate api-break",
        {"a.py": ROTATE},
        hint="from pkg.a import rotate",
    ),
    Case(
        "one finding for all paths",
        "`from .a import rotate|`",
        "rotate(1, 2)",
        "function-removed rotate api-break",
        {"a.py": f"#\n`{ROTATE}|`"},
    ),
    Case(
        "__getattr__ may supply it",
        "`def f(): pass|def __getattr__(name):\n if name[0] == '_': raise AttributeError\n"
        " return lambda: None`",
        "pkg.f()",
        "name-obscured f risk",
    ),
    Case(
        "private definition removed, with __getattr__ in place of its import",
        "__all__ = []\n`from ._impl import f; __all__ += ['f']|def __getattr__(name): return dict`",
        "bool(pkg.f())",
        "name-obscured f risk",
        {"_impl.py": "`def f(): |`pass"},
    ),
    Case(
        "module replaces itself by name",
        "",
        "from pkg.a import f; f()",
        "module-added b compatible; name-obscured a.f risk",
        {
            "a.py": "`def f(): pass|import sys, pkg.b as _b; sys.modules['pkg.a'] = _b`",
            "b.py": "`|def f(): pass`",
        },
    ),
    Case(
        "module to package",
        "",
        "from pkg.a import rotate; 0",
        "",
        {"a.py": f"`{ROTATE}|`", "a/__init__.py": f"`|{ROTATE}`"},
    ),
    Case(
        "module to package, losing an incidental import",
        "",
        "from pkg.attention import rotate; 0",
        "export-removed attention.rotate api-break; module-moved rope api-break;"
        "module-added attention.rope compatible",
        {
            "attention.py": f"`{ATTEND % 'rope'}|`",
            "rope.py": f"`{ROTATE}|`",
            "attention/__init__.py": "`|def attend(): pass`",
            "attention/rope.py": f"`|{ROTATE}`",
        },
        hint="from pkg.attention.rope import rotate",
    ),
    Case(
        "incidental import lost",
        "",
        "from pkg.a import rotate; 0",
        "export-removed a.rotate (api-break)",
        {"a.py": "`from .b import rotate|`\ndef f(): pass", "b.py": ROTATE},
    ),
    Case("import of another package lost", "", "import pkg.a; 0", "", {"a.py": "#\n`import os|`"}),
    Case(
        "private module",
        "",
        "from pkg._a import rotate; 0",
        "function-removed _a.rotate (api-break)",
        {"_a.py": f"#\n`{ROTATE}|`"},
    ),
    Case(
        "a module that the package imports is lost",
        "from ._core import run",
        "run()",
        "import-fails pkg._core api-break; module-removed _core (api-break)",
        {"_core.py": "`def run(): pass|`"},
    ),
    Case(
        "a name is served with a warning",
        "`from ._a import rotate|def __getattr__(name):\n import warnings\n"
        " if name != 'rotate': raise AttributeError(name)\n"
        " warnings.warn('use turn instead', DeprecationWarning)\n"
        " from ._a import rotate\n return rotate`",
        "pkg.rotate(1, 2)",
        "deprecation-added rotate compatible",
        {"_a.py": ROTATE},
        hint="its deprecation says: use turn instead",
    ),
    Case(
        "the package says what replaces a name",
        "`def f(): pass|def __getattr__(name):\n"
        " if name == 'f': raise AttributeError('f is gone; call g')\n raise AttributeError(name)`",
        "pkg.f()",
        "function-removed f api-break",
        hint="its deprecation says: f is gone; call g",
    ),
    Case(
        "a namesake that refuses the old calls is no move",
        "",
        "from pkg.a import rotate; 0",
        "function-removed a.rotate api-break; function-added b.rotate compatible",
        {"a.py": f"#\n`{ROTATE}|`", "b.py": "#\n`|def rotate(x, angle, axis): pass`"},
    ),
    Case(
        "the same body under another name",
        "def `load|fetch`(path):\n return [line.strip() for line in path]",
        "load('')",
        "definition-renamed load api-break",
        hint="from pkg import fetch",
    ),
    Case(
        "a function that only passed its calls on",
        "def area(y, x=None): pass\n`def trapz(y, x=None): return area(y, x=x)|"
        "def trapz2(y, *, x=None): pass`",
        "trapz(1)",
        "definition-renamed trapz api-break; function-added trapz2 compatible",
        hint="from pkg import area",
    ),
    Case(
        "a switch offers another implementation",
        "`from ._a import rotate|import os\n"
        "if os.environ.get('NEW_ROTATE'): from ._b import rotate\n"
        "else: from ._a import rotate`",
        "rotate(1, 2)",
        "",
        {"_a.py": ROTATE, "_b.py": "def rotate(x): pass"},
    ),
    Case(
        "a shared prefix is no rename",
        "def require_`sigopt|numba`(test): pass",
        "require_sigopt(1)",
        "function-removed require_sigopt api-break; function-added require_numba compatible",
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_rule(case, tmp_path, ledger):
    judge(case, tmp_path, ledger)


@pytest.mark.parametrize("file, inputs", [("%s.py", "%s.py"), ("%s/__init__.py", "%s")])
def test_lone_modules_are_compared_whatever_their_names(tmp_path, file, inputs):
    source = "class A:\n def f(self%s): pass\nclass B(A): pass"
    write_files(tmp_path, {file % "before": source % ", a", file % "after": source % ""})
    report = Sigtrail(tmp_path).json("diff", inputs % "before", inputs % "after", status=1)
    assert [describe(change) for change in report["changes"]] == [
        ("parameter-removed", "after.A.f.a", "api-break")
    ]


def test_private_breaks_do_not_decide_the_verdict(tmp_path):
    write_files(tmp_path, {"old/m.py": "def _f(): pass", "new/m.py": "\n"})
    assert Sigtrail(tmp_path).json("diff", "old", "new", status=0)["verdict"] == "none"
