"""What calls to a Python function accept."""

import pytest
from interpreter import Case, judge


KEEPS_KEYWORD = """
def deprecate_kwarg(old_name, new_name):
    def decorate(function):
        def call(*args, **kwargs):
            if old_name in kwargs:
                kwargs[new_name] = kwargs.pop(old_name)
            return function(*args, **kwargs)
        return call
    return decorate
"""
DECORATOR = '@deprecate_kwarg("tokenizer", new_name="processor")'
POPS_KEYWORDS = """
def _smooth(kwargs):
    new_kwargs = kwargs.copy()
    new_kwargs.pop("auth", None)
    return new_kwargs

def checked(function):
    def call(*args, **kwargs):
        kwargs.pop("resume", None)
        return function(*args, **_smooth(kwargs=kwargs))
    return call
"""
OVERLOADS = """
from typing import overload
@overload
def f(a: int): ...
@overload
def f(a: str, b: str): ...
"""
MANY_OVERLOADS = "from typing import overload\n" + "".join(
    f"@overload\ndef f(kept{i}): ...\n`|@overload\ndef f(added{i}): ...`\n" for i in range(1500)
)

CASES = [
    Case(
        "parameter removed",
        "def f(a`, b=1|`): pass",
        "f(1, b=2)",
        "parameter-removed f.b api-break",
    ),
    Case(
        "parameter removed before another",
        "def f(`a=0, |`b=1, **k): return b",
        "f(5)",
        "parameter-removed f.a api-break shifts-positions",
    ),
    Case(
        "parameter renamed",
        "def f(`size|count`): pass",
        "f(size=1)",
        "parameter-renamed f.size api-break keyword",
        hint="use count",
    ),
    Case("positional-only parameter renamed", "def f(`a|b`, /): pass", "f(1)", ""),
    Case("variadics renamed", "def f(*`args|a`, **`kwargs|k`): pass", "f(1, x=2)", ""),
    Case(
        "parameters reordered",
        "def f(`a, b|b, a`): return a",
        "f(1, 2)",
        "parameter-reordered f.b api-break",
    ),
    Case("keyword-only parameters reordered", "def f(*, `a, b|b, a`): return a", "f(a=1, b=2)", ""),
    Case(
        "required parameter added", "def f(a`|, b`): pass", "f(1)", "parameter-added f.b api-break"
    ),
    Case(
        "optional parameter added",
        "def f(a`|, b=1`): pass",
        "f(1)",
        "parameter-added f.b compatible optional",
    ),
    Case(
        "optional parameter inserted",
        "def f(`|a=0, `b=1): return b",
        "f(5)",
        "parameter-added f.a api-break optional shifts-positions",
    ),
    Case("default removed", "def f(a`=1|`): pass", "f()", "default-removed f.a api-break"),
    Case("default added", "def f(a`|=1`): pass", "f(1)", "default-added f.a compatible"),
    Case("default changed", "def f(a=`1|2`): pass", "f()", "default-changed f.a risk"),
    Case(
        "becomes keyword-only",
        "def f(`|*, `a): pass",
        "f(1)",
        "parameter-kind-changed f.a api-break",
    ),
    Case(
        "becomes positional-only",
        "def f(a`|, /`): pass",
        "f(a=1)",
        "parameter-kind-changed f.a api-break",
    ),
    Case(
        "no longer keyword-only",
        "def f(`*, |`a): pass",
        "f(a=1)",
        "parameter-kind-changed f.a compatible widened",
    ),
    Case(
        "a star makes later parameters keyword-only",
        "class Layer:\n def forward(self, `|*`states, positions, context): pass",
        "Layer().forward(1, 2, 3)",
        "parameter-kind-changed Layer.forward.states api-break;"
        "parameter-kind-changed Layer.forward.positions api-break;"
        "parameter-kind-changed Layer.forward.context api-break",
    ),
    Case(
        "keyword swallowed",
        "def f(*, `a=1, |`b=2, **k): pass",
        "f(a=1)",
        "parameter-removed f.a risk swallowed",
    ),
    Case(
        "**kwargs cannot swallow a position",
        "def f(`a=1, |`**k): pass",
        "f(1)",
        "parameter-removed f.a api-break",
    ),
    Case(
        "**kwargs removed", "def f(a`, **k|`): pass", "f(1, b=2)", "parameter-removed f.k api-break"
    ),
    Case(
        "a keyword collides with a position",
        "def f(a`, /|`, **k): pass",
        "f(1, a=2)",
        "parameter-kind-changed f.a api-break can-collide",
    ),
    Case("becomes async", "`|async `def f(): return 1", "f() + 1", "async-changed f api-break"),
    Case(
        "no longer async", "`async |`def f(): return 1", "f().close()", "async-changed f api-break"
    ),
    Case(
        "annotation changed",
        "def f(a: `int|float`): pass",
        "f(1)",
        "annotation-changed f.a compatible",
    ),
    Case(
        "a decorator keeps the old keyword",
        f"from ._old import deprecate_kwarg\n`|{DECORATOR}`\n"
        f"def f(`tokenizer|processor`=None): pass",
        "f(1), f(tokenizer=1)",
        "deprecation-added f.tokenizer compatible; parameter-added f.processor compatible optional",
        {"_old.py": KEEPS_KEYWORD},
    ),
    Case(
        "a wrapper takes over two keywords",
        "from ._old import checked\n`|@checked`\ndef f(*, a=1`, resume=None, auth=None|`): pass",
        "f(resume=1, auth=2)",
        "",
        {"_old.py": POPS_KEYWORDS},
    ),
    Case(
        "the wrapper that took keywords goes",
        "from . import _old\nclass A:\n `@_old.checked|`\n def f(self): pass",
        "A().f(auth=2)",
        "parameter-removed A.f.auth api-break; parameter-removed A.f.resume api-break",
        {"_old.py": POPS_KEYWORDS},
    ),
    Case(
        "the decorator that kept a keyword goes",
        f"from ._old import deprecate_kwarg\n`{DECORATOR}|`\ndef f(processor=None): pass",
        "f(tokenizer=1)",
        "parameter-removed f.tokenizer api-break",
        {"_old.py": KEEPS_KEYWORD},
        hint="use processor",
    ),
    Case(
        "overload added", OVERLOADS + "`|@overload\ndef f(): ...`\ndef f(*a, **k): pass", "f(1)", ""
    ),
    Case("overloads added among many", MANY_OVERLOADS + "def f(*a, **k): pass", "f(1)", ""),
    Case(
        "overloads lose a parameter",
        OVERLOADS.replace("):", "`, c=0|`):") + "def f(a, b=0`, c=0|`): pass",
        "f(1, c=1)",
        "parameter-removed f.c api-break",
    ),
    Case(
        "reformatted", "def f(`a,b=[1,2]|\n    a,  # first\n    b = [1, 2,],\n`): pass", "f(1)", ""
    ),
    Case("requoted", """def f(a=`'x'|"x"`): return a\nMODE = `'y'|"y"`""", "f(), MODE", ""),
    Case("docstring", 'def f():\n "`Old|New` words."', "f()", ""),
    Case(
        "optional as a union",
        "from typing import Optional\ndef f(a: `Optional[int]|int | None`): pass",
        "f(1)",
        "",
    ),
    Case("version", '__version__ = "`1|2`.0"', "len(pkg.__version__)", ""),
    Case(
        "private function", "def _f(`a|`): pass", "pkg._f(1)", "parameter-removed _f.a (api-break)"
    ),
    Case(
        "a decorator that names a deprecated parameter goes",
        "def _deprecated_arg(name, since): return lambda f: f\n"
        "`@_deprecated_arg(name='a', since='1.0')|`\ndef f(a=0): pass",
        "f(a=1)",
        "",
    ),
    Case(
        "a choice is lost",
        "from typing import Literal\nMode = Literal['a'`, 'b'|`]\ndef f(mode: Mode): pass",
        "f('b')",
        "choice-removed f.mode risk",
    ),
    Case(
        "a choice is added",
        "from typing import Literal\ndef f(mode: Literal['a'`|, 'b'`]): pass",
        "f('a')",
        "annotation-changed f.mode compatible",
    ),
    Case(
        "the other branch's function changes",
        "import os\nif os.environ.get('FAST_PATH'):\n def f(x): pass\nelse:\n def f(x`|, y`): pass",
        "f(1)",
        "parameter-added f.y api-break",
    ),
    Case(
        "a function for another platform changes",
        "import sys\nif sys.platform == 'win32':\n def f(x`|, y`): pass\nelse:\n def f(x): pass",
        "f(1)",
        "",
    ),
    Case(
        "a keyword is handed to a function that refuses it",
        "def _g(a=0): pass\ndef f(`*, b=0, |`**kw): _g(**kw)",
        "f(b=1)",
        "parameter-removed f.b api-break",
    ),
    Case(
        "a keyword is handed to a function that takes it",
        "def g(b=0): pass\ndef f(`*, b=0, |`**kw): g(**kw)",
        "f(b=1)",
        "",
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_rule(case, tmp_path, ledger):
    judge(case, tmp_path, ledger)
