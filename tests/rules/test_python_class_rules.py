"""Python classes: members, bases and constructors."""

import pytest
from interpreter import Case, judge


FAMILY = "\nclass B(A): pass\nclass C(A): pass\nclass D(B, C): pass"
DATACLASS = "from dataclasses import dataclass\n@dataclass\nclass A:\n"
HEIR = "\n@dataclass\nclass B(A):\n z: int = 0"
FORWARDS = "\nclass B(A):\n def __init__(self, %s**kwargs): super().__init__(**kwargs)"

CASES = [
    Case(
        "method removed from a base",
        "class A:\n `def f(self): |`pass" + FAMILY,
        "D().f()",
        "method-removed A.f api-break",
    ),
    Case(
        "parameter of an operator renamed",
        "class A:\n def __getitem__(self, `key|i`): pass\n def __radd__(self, `a|b`): pass",
        "A()[1], 1 + A()",
        "",
    ),
    Case(
        "parameter of __call__ renamed",
        "class A:\n def __call__(self, `key|index`): pass",
        "A()(key=1)",
        "parameter-renamed A.__call__.key api-break keyword",
    ),
    Case(
        "class no longer states what every class has",
        "class A:\n `__module__ = 'pkg'; __name__ = 'A'|pass`",
        "A.__module__, A.__name__",
        "",
    ),
    Case(
        "hook that only Python 2 called is removed",
        "class A:\n def __bool__(self): return False\n `def __nonzero__(self): |`pass",
        "bool(A())",
        "",
    ),
    Case(
        "method added to a base",
        "class A:\n `|def f(self): `pass" + FAMILY,
        "bool(D())",
        "method-added A.f compatible",
    ),
    Case(
        "method of a base changed",
        "class A:\n def f(self`, a|`): pass" + FAMILY,
        "D().f(1)",
        "parameter-removed A.f.a api-break",
    ),
    Case(
        "constructor of a base changed",
        "class A:\n def __init__(self`|, a`): pass" + FAMILY,
        "bool(D())",
        "parameter-added A.__init__.a api-break",
    ),
    Case(
        "first constructor",
        "class A:\n `|def __init__(self, a): `pass" + FAMILY,
        "bool(A())",
        "parameter-added A.a api-break",
    ),
    Case(
        "constructor removed",
        "class A:\n `def __init__(self, a): |`pass" + FAMILY,
        "bool(A(1))",
        "parameter-removed A.a api-break",
    ),
    Case(
        "method moves to a base",
        "class A:\n `|def f(self): `pass\nclass B(A):\n `def f(self): |`pass",
        "B().f()",
        "method-added A.f compatible",
    ),
    Case(
        "override dropped for a narrower method",
        "class A:\n def f(self): pass\nclass B(A):\n `def f(self, a=1): |`pass",
        "B().f(1)",
        "parameter-removed B.f.a api-break",
    ),
    Case(
        "narrower override added",
        "class A:\n def f(self, a=1): pass\nclass B(A):\n `|def f(self): `pass",
        "B().f(1)",
        "parameter-removed B.f.a api-break",
    ),
    Case(
        "method to property",
        "class A:\n `|@property`\n def f(self): return 1",
        "A().f()",
        "declaration-kind-changed A.f api-break",
    ),
    Case(
        "property to method",
        "class A:\n `@property|`\n def f(self): return 1",
        "A().f + 1",
        "declaration-kind-changed A.f api-break",
    ),
    Case(
        "attribute to property", "class A:\n `x = 1|@property\n def x(self): return 1`", "A().x", ""
    ),
    Case(
        "setter removed",
        "class A:\n @property\n def x(self): pass\n `@x.setter\n def x(self, value): pass|`",
        "A().x = 1; 0",
        "setter-removed A.x api-break",
    ),
    Case(
        "static to instance",
        "class A:\n `@staticmethod|`\n def f(`|self, `a): pass",
        "A.f(1)",
        "instance-required A.f api-break",
    ),
    Case(
        "instance to static",
        "class A:\n `|@staticmethod`\n def f(`self, |`a): pass",
        "A().f(1)",
        "",
    ),
    Case(
        "instance to static, keeping self",
        "class A:\n `|@staticmethod`\n def f(self): pass",
        "A().f()",
        "parameter-added A.f.self api-break",
    ),
    Case(
        "static to class method",
        "class A:\n @`static|class`method\n def f(`|cls, `a): pass",
        "A.f(1)",
        "",
    ),
    Case(
        "instance attribute removed",
        "class A:\n def __init__(self): `self.x = 1|pass`",
        "A().x",
        "attribute-removed A.x api-break",
    ),
    Case(
        "attribute added", "class A:\n `pass|x = 1`", "bool(A())", "attribute-added A.x compatible"
    ),
    Case(
        "enum member removed",
        "import enum\nclass E(enum.Enum):\n a = 1\n `b = 2|`",
        "E.b",
        "attribute-removed E.b api-break",
    ),
    Case(
        "enum member renumbered",
        "import enum\nclass E(enum.Enum):\n a = `1|2`",
        "E.a.name",
        "value-changed E.a risk",
    ),
    Case(
        "base removed",
        "class A:\n def f(self): pass\nclass B`(A)|`: pass\nclass C(B): pass",
        "C().f()",
        "base-removed B.A api-break",
    ),
    Case(
        "base added", "class A: pass\nclass B`|(A)`: pass", "bool(B())", "base-added B.A compatible"
    ),
    Case(
        "base inserted",
        "class A: pass\nclass M(A): pass\nclass B(`A|M`): pass",
        "isinstance(B(), A)",
        "base-added B.M compatible",
    ),
    Case("object spelled out", "class A`(object)|`: pass", "bool(A())", ""),
    Case(
        "abstract method added",
        "import abc\nclass A(abc.ABC):\n `|@abc.abstractmethod\n def f(self): `pass",
        "class Mine(A): pass\nbool(Mine())",
        "abstract-method-added A.f api-break",
    ),
    Case(
        "dataclass field removed",
        DATACLASS + " x: int = 0\n `y: int = 0|`" + HEIR,
        "B(y=1).z",
        "field-removed A.y api-break",
    ),
    Case(
        "dataclass field required",
        DATACLASS + " x: int\n `|y: int`" + HEIR,
        "B(1).z",
        "parameter-added A.y api-break",
    ),
    Case(
        "dataclass field appended",
        DATACLASS + " x: int\n `|y: int = 0`",
        "A(1).x",
        "parameter-added A.y compatible optional",
    ),
    Case(
        "dataclass fields reordered",
        DATACLASS + " `x|y`: int\n `y|x`: int" + HEIR,
        "B(1, 2).x",
        "parameter-reordered A.y api-break",
    ),
    Case(
        "dataclass default changed",
        DATACLASS + " x: int = `1|2`" + HEIR,
        "B().z",
        "default-changed A.x risk",
    ),
    Case(
        "named tuple field renamed",
        "import typing\nclass A(typing.NamedTuple):\n `size|count`: int",
        "A(1).size",
        "parameter-renamed A.size api-break keyword",
    ),
    Case(
        "keyword left to the base constructor",
        "class A:\n def __init__(self, a=1): pass" + FORWARDS % "`*, a=1, |`",
        "bool(B(a=2))",
        "",
    ),
    Case(
        "keyword that the base constructor refuses",
        "class A:\n def __init__(self, a=1): pass" + FORWARDS % "`*, b=1, |`",
        "bool(B(b=2))",
        "parameter-removed B.__init__.b api-break",
    ),
    Case(
        "forwarded keyword removed from the base",
        "class A:\n def __init__(self`, a=1|`): pass" + FORWARDS % "",
        "bool(B(a=2))",
        "parameter-removed A.__init__.a api-break",
    ),
    Case(
        "private method",
        "class A:\n `def _f(self): |`pass",
        "A()._f()",
        "method-removed A._f (api-break)",
    ),
    Case(
        "method of a private base",
        "class _A:\n `def f(self): |`pass\nclass B(_A): pass",
        "B().f()",
        "method-removed _A.f api-break",
    ),
    Case(
        "special method",
        "class A:\n `def __call__(self): |`pass",
        "A()()",
        "method-removed A.__call__ api-break",
    ),
    Case(
        "keywords no longer forwarded",
        "class A:\n def __init__(self, a=1): pass\nclass B(A):\n"
        " def __init__(self`, **k|`): super().__init__(`**k|`)",
        "bool(B(a=2))",
        "parameter-removed B.__init__.a api-break",
    ),
    Case(
        "constructor that only passes on",
        "class A:\n def __init__(self, a): pass\nclass B(A):\n"
        " `pass|def __init__(self, *a, **k): super().__init__(*a, **k)`",
        "bool(B(1))",
        "",
    ),
    Case(
        "own method under another package's base",
        "from base import B\nclass A(B):\n `def tune(self): pass|pass`",
        "A().tune()",
        "method-removed A.tune api-break unknown-base",
        other="class B: pass",
    ),
    Case(
        "override of a stored base's method",
        "from base import B\nclass A(B):\n `def tune(self): pass|pass`",
        "A().tune()",
        "method-removed A.tune compatible inherited",
        other="class B:\n def tune(self): pass",
        stores_other=True,
    ),
    Case(
        "own method under a stored base",
        "from base import B\nclass A(B):\n `def tune(self): pass|pass`",
        "A().tune()",
        "method-removed A.tune api-break",
        other="class B:\n def train(self): pass",
        stores_other=True,
    ),
    Case(
        "a class derives from the import of its own name",
        "from ._a import A`|\nclass A(A): pass`",
        "A().f()",
        "",
        {"_a.py": "class A:\n def f(self): pass"},
    ),
    Case(
        "a base gives way to another package's",
        "import base\nclass A(`ValueError|base.Error`): pass",
        "issubclass(A, ValueError)",
        "base-removed A.ValueError risk other-base; base-added A.Error compatible",
        other="class Error(ValueError): pass",
    ),
    Case(
        "a base that a call made is written out",
        "def _meta(): return type('B', (), {})\nclass A`(_meta())|`: pass",
        "bool(A())",
        "",
    ),
    Case(
        "a class inside a method has attributes of its own",
        "class A:\n def f(self):\n  class B:\n   def g(self): self.`x|y` = 1\n  `self.z = 1|pass`",
        "a = A(); a.f(); a.z",
        "attribute-removed A.z api-break",
    ),
    Case(
        "a stub stops repeating what another package supplies",
        "import base\nglobals().update(base.build())",
        "pkg.A().parse(), pkg.E.keys()",
        "name-obscured A.parse risk; name-obscured E.keys risk",
        {
            "__init__.pyi": "import base\nclass A(base.B):\n `def parse(self): ...|...`\n"
            "class E(int, metaclass=base.M):\n `@classmethod\n def keys(cls): ...|...`"
        },
        other="class B:\n def parse(self): pass\nclass M(type):\n def keys(cls): pass\n"
        "def build(): return {'A': B, 'E': M('E', (int,), {})}",
    ),
    Case(
        "an inherited keyword becomes a parameter before others",
        "class B:\n def __init__(self, scale=1): pass\nclass A(B):\n"
        " def __init__(self, `|scale=1, `name='', **kw): super().__init__(**kw); self.name = name",
        "A('x').name",
        "parameter-added A.__init__.scale api-break optional shifts-positions",
    ),
    Case(
        "an inherited keyword becomes the last parameter",
        "class B:\n def __init__(self, scale=1): pass\nclass A(B):\n"
        " def __init__(self, name='', `|scale=1, `**kw): super().__init__(**kw); self.name = name",
        "A('x', scale=2).name",
        "",
    ),
    Case(
        "an inherited method is restated for type checkers",
        "from typing import TYPE_CHECKING\nclass B:\n def f(self, x=0): pass\n"
        "class A(B):\n if TYPE_CHECKING:\n  `pass|def f(self): ...`",
        "A().f(1)",
        "",
    ),
    Case(
        "a method is attached from outside",
        "class A:\n `def f(self): pass|pass\nfor _n in ['f']: setattr(A, _n, lambda self: None)`",
        "A().f()",
        "",
    ),
    Case(
        "a dataclass under another package's loses a field",
        "import base, dataclasses\n@dataclasses.dataclass\nclass A(base.B):\n"
        " x: int = 0\n `y: int = 0|`",
        "A(1, b=1, y=1).x",
        "field-removed A.y api-break",
        other="import dataclasses\n@dataclasses.dataclass\nclass B:\n a: int\n b: int = 0",
    ),
    Case(
        "a dataclass under a mixin without fields gains a first field",
        "import base, dataclasses\n@dataclasses.dataclass\nclass A(base.PushToHubMixin):\n"
        " `|w: int = 0\n `x: int = 0",
        "A(1).x",
        "parameter-added A.w api-break optional shifts-positions",
        other="class PushToHubMixin: pass",
    ),
    Case(
        "a base's other name",
        "import typing\nclass A(`typing.Tuple|tuple`): pass",
        "isinstance(A(), tuple)",
        "",
    ),
    Case(
        "a base makes the constructor keyword-only",
        "from dataclasses import dataclass\n"
        "class _B:\n def __init_subclass__(cls): `pass|dataclass(cls, kw_only=True)`\n"
        "class A(_B):\n"
        " `def __init__(self, x=1, y=2): self.x, self.y = x, y|x: int = 1; y: int = 2`",
        "A(1).x",
        "parameter-kind-changed A api-break",
    ),
    Case(
        "a ready-made object's private class is replaced",
        "class `_A|_B`:\n `def reset(self): pass|def other(self, x): pass`\nmeter = `_A|_B`()",
        "meter.reset()",
        "method-removed meter.reset api-break; method-added meter.other compatible;"
        "class-removed _A (api-break); class-added _B (compatible)",
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_rule(case, tmp_path, ledger):
    judge(case, tmp_path, ledger)
