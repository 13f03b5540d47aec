"""The Python parser agrees with CPython on its standard library and on awkward source."""

import ast
import sysconfig
from pathlib import Path

import pytest
from python_oracle import differences, outlines

AWKWARD = {
    "empty": b"",
    "bom and crlf": b"\xef\xbb\xbfdef f(a='''1\r\n2'''):\r\n    pass\r\nx = 1\r\n",
    "latin-1": b"#!/bin/python\n# -*- coding: latin-1 -*-\ndef caf\xe9(a='\xe9'): pass",
    "shift-jis": "# vim: fileencoding=shift_jis\n名前 = '表'\n".encode("shift_jis"),
    "tabs and form feeds": b"class A:\n\tdef f(s):\n\t\tpass\n\x0c\n\tx = 1\n\x0cy = 2\n",
    "continuations": b"def f(): \\\n  return 1 + \\\n2\ndef g():\n  x = 'a\\\nb'\n  \\\n  y\nz = 1",
    "dedented insides": b"def f():\n  x = [\n1]\n# )'\n  '''\ndef no(): \"\n'''\ndef g(): ... # (",
    "soft keywords": b"match = type(case)\nmatch[x]: int\nmatch (x)\nmatch * 2\ntype = match.x\n",
    "match": b"match x, y:\n case [1 | -2 as a, *_] if a: pass\n case {'k': P(x=0), **r}: pass\n",
    "with": b"with (a as b, c,): pass\nwith (a, b) as c, (d): pass\nwith (a).b: pass\n",
    "except star": b"try: pass\nexcept* (A, B) as e: pass\nelse: pass\nfinally: pass\n",
    "escapes": rb"""'\0' '1\\0', b'\xff\0\u', r'\'', '\N{EM DASH}\\', '\ud800\U0001F600\x85'""",
    "fields": b"""def f():\n f"{a!r:'^#{w}} {{{b['#']=}\\N{EM DASH}" rf'\\{c}'; 1if"{"else 2\nx""",
    "numbers": b"x = 0xFFFF_FFFF_FFFF_FFFF_F, 0o17, 0b1, 1_0.0e-7, .5j, 1e999, 1e15, 00, 1 .real",
    "precedence": b"x = (-a) ** -b ** c, (a, *b), a - (b - c), (a < b) < c, (not a) + (y := 1)",
    "lambdas": b"(lambda a, /, b=1, *, c, **d: (yield)) if (a if b else c) else lambda *a, b: 0",
    "indexes": b"x[a:b, ::c, *d][e,][*f][()] **= [i async for i, in (a if b else c) if d if e]",
}


def test_standard_library():
    root = Path(sysconfig.get_path("stdlib"))
    paths = [
        path
        for path in sorted(root.rglob("*.py"))
        if not {"site-packages", "test"} & set(path.relative_to(root).parts)
    ]
    assert len(paths) > 400
    assert differences(paths) == []


@pytest.mark.filterwarnings("ignore:invalid")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_source(name, tmp_path):
    ast.parse(AWKWARD[name])
    path = tmp_path / "a b.py"
    path.write_bytes(AWKWARD[name])
    assert differences([path]) == []


@pytest.mark.parametrize(
    "source, cause",
    [
        (b"x = 1\ny = '\xe9'\n", "line 2: not valid UTF-8"),
        (b"x = 1\n\0", "line 2: null byte in source"),
        (b"# coding: klingon\n", "cannot decode as klingon"),
    ],
)
def test_undecodable_source(source, cause, tmp_path):
    path = tmp_path / "bad.py"
    path.write_bytes(source)
    assert outlines("skip", [path]) == [[f"{path}: {cause}"]]


@pytest.mark.parametrize("mode", ["full", "skip"])
def test_tabs_and_spaces_mix_where_cpython_lets_them(mode, tmp_path):
    shapes = [
        "if a:\n{}b\n{}c\n",
        "def f():\n{}b\n{}c\n",
        "class A:\n{}def f():\n{}b\n",
        "if a:\n{}if b:\n{}c\n",
        "if a:\n{0}if b:\n{0} c\n{1}d\n",
        "if a:\n{}if b: c\n{}else: d\n",
        "if a:\n{}try: b\n{}except: c\n",
        "if a:\n{}@b\n{}def f(): c\n",
        "match a:\n{}case 1: b\n{}case 2: c\n",
        "if a:\n{}match b:\n{}case 1: c\n",
    ]
    indents = ["\t", " " * 8, " \t", "\t ", "\t\t", " " * 4, " " * 9]
    sources = [shape.format(one, two) for shape in shapes for one in indents for two in indents]
    paths = [tmp_path / f"{index}.py" for index in range(len(sources))]
    for path, source in zip(paths, sources):
        path.write_text(source)
    for source, (error, *_) in zip(sources, outlines(mode, paths)):
        try:
            ast.parse(source)
            assert error is None, source
        except SyntaxError as expected:
            assert f"line {expected.lineno}: " in (error or ""), source
            assert "tabs" not in error or isinstance(expected, TabError), source


@pytest.mark.parametrize("mode", ["full", "late"])
def test_source_cut_anywhere_gives_an_outline_or_an_error(mode, tmp_path):
    cuts = [source[:length] for source in AWKWARD.values() for length in range(len(source))]
    paths = [tmp_path / f"{index}.py" for index in range(len(cuts))]
    for path, cut in zip(paths, cuts):
        path.write_bytes(cut)
    errors = [outline[0] for outline in outlines(mode, paths)]
    assert len(errors) == len(cuts)
    assert all(error is None or "line " in error or "decode" in error for error in errors)
