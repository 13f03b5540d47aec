"""Compares the Python parser, as tools/python_outline.c prints it, with CPython's `ast`."""

import ast
import functools
import gc
import importlib.util
import json
import os
import subprocess
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import PROGRAM

OUTLINE = os.environ.get("PYTHON_OUTLINE", str(Path(PROGRAM).parent / "tests" / "python_outline"))

OPERATORS = dict(
    zip(
        "Add Sub Mult MatMult Div FloorDiv Mod Pow LShift RShift BitOr BitXor BitAnd".split(),
        "+ - * @ / // % ** << >> | ^ &".split(),
    )
)
# Each statement's label, and the fields with its leading expressions.
STATEMENTS = {
    "FunctionDef": ("def", "decorator_list"),
    "ClassDef": ("class", "decorator_list bases keywords"),
    "Assign": ("assign", "targets"),
    "AnnAssign": ("assign", "target"),
    "AugAssign": ("augment", "target"),
    "TypeAlias": ("type", "name"),
    "ImportFrom": ("from", ""),
    "For": ("for", "target"),
    "TryStar": ("try", ""),
    "ExceptHandler": ("except", ""),
    "With": ("with", "items"),
    "match_case": ("case", "pattern"),
    "Return": ("simple return", "value"),
    "Raise": ("simple raise", "exc cause"),
    "Assert": ("simple assert", "test msg"),
    "Delete": ("simple del", "targets"),
    "Global": ("simple global", "names"),
    "Nonlocal": ("simple nonlocal", "names"),
    "alias": ("alias", "asname"),
    **{kind: (f"simple {kind.lower()}", "") for kind in ("Pass", "Break", "Continue")},
    **{kind: (kind.lower(), "") for kind in ("Import", "If", "While", "Try", "Match")},
}
VALUE_FIELDS = ("value", "test", "iter", "type", "subject", "guard")


def outlines(mode, paths):
    """[error, record...] for each file."""
    output = subprocess.run([OUTLINE, mode, *paths], stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def flatten(value):
    if isinstance(value, ast.withitem):
        value = [value.context_expr, value.optional_vars]
    if isinstance(value, list):
        return [node for item in value for node in flatten(item)]
    return [] if value is None else [value]


def parameters(arguments):
    """(label, node, default) in the order of the source."""
    positional = [(" /", one) for one in arguments.posonlyargs] + [
        ("", one) for one in arguments.args
    ]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found = [(*one, default) for one, default in zip(positional, defaults)]
    found.append((" *", arguments.vararg, None))
    found += [(" =", *pair) for pair in zip(arguments.kwonlyargs, arguments.kw_defaults)]
    found.append((" **", arguments.kwarg, None))
    return [(f"parameter {one.arg}{mark}", one, default) for mark, one, default in found if one]


def header(node):
    """The label and the expressions of a statement."""
    kind, fields = type(node).__name__, vars(node)
    if kind == "Expr":
        text = node.value.value if isinstance(node.value, ast.Constant) else None
        return "expression", [
            ast.Constant(text[:0]) if isinstance(text, (str, bytes)) else node.value
        ]
    label, leading = STATEMENTS[kind.removeprefix("Async")]
    if kind == "AugAssign":
        label += " " + OPERATORS[type(node.op).__name__]
    elif kind == "ImportFrom":
        label += " " + "." * node.level + (node.module or "")
    elif isinstance(fields.get("name"), str):
        label += " " + node.name
    if kind.startswith("Async"):
        label += " async"
    value = next((fields[name] for name in VALUE_FIELDS if name in fields), None)
    return label, [
        *flatten([fields[name] for name in leading.split()]),
        fields.get("annotation") or fields.get("returns"),
        None if label.startswith("simple") else value,
    ]


def records(nodes, depth=0, in_body=False):
    """(in a function's body, depth, line, label, expressions) in the order of the outline."""
    for node in nodes:
        fields = vars(node)
        yield in_body, depth, fields.get("lineno"), *header(node)
        if "args" in fields:
            for label, one, default in parameters(node.args):
                yield in_body, depth + 1, one.lineno, label, [one.annotation, default]
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from records(node.names, depth + 1, in_body)
        if "body" in fields or "cases" in fields:
            yield from records(
                fields.get("handlers") or fields.get("cases", ()), depth + 1, in_body
            )
            yield from records(fields.get("body", ()), depth + 2, in_body or "args" in fields)
            yield from records(fields.get("orelse", ()), depth + 3, in_body)
            yield from records(fields.get("finalbody", ()), depth + 4, in_body)
        for one in fields.get("type_params", ()):
            mark = {"TypeVarTuple": " *", "ParamSpec": " **"}.get(type(one).__name__, "")
            expressions = [getattr(one, name, None) for name in ("bound", "default_value")]
            yield in_body, depth + 3, one.lineno, f"parameter {one.name}{mark}", expressions


def operands(node):
    """Parentheses leave no node, so "(a or b) or c" reads as "a or b or c"."""
    first, *rest = node.values
    nested = isinstance(first, ast.BoolOp) and isinstance(first.op, type(node.op))
    return operands(first) + rest if nested else node.values


def same_tree(ours, theirs):
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(same_tree, ours, theirs))
    if not isinstance(ours, ast.AST):
        return ours == theirs
    if isinstance(ours, ast.BoolOp):
        return same_tree([ours.op, *operands(ours)], [theirs.op, *operands(theirs)])
    for field in ours._fields:
        if field not in ("ctx", "kind") and not same_tree(
            getattr(ours, field), getattr(theirs, field)
        ):
            return False
    return True


@functools.lru_cache(maxsize=4096)
def parse_argument(text):
    call = ast.parse(f"f({text})", mode="eval").body
    return (call.args + call.keywords)[0]


def same_expression(text, node, lines):
    if text is None or not isinstance(node, ast.AST):
        return text == node
    if isinstance(node, ast.pattern):
        return same_tree(ast.parse(f"match x:\n case {text}: pass").body[0].cases[0].pattern, node)
    # Text that is the source itself needs no second parse, which halves the time.
    if getattr(node, "lineno", 0) == getattr(node, "end_lineno", None):
        if lines[node.lineno - 1][slice(node.col_offset, node.end_col_offset)] == text.encode():
            return True
    return same_tree(parse_argument(text), node)


def first_difference(path, skipped, full, late):
    source = Path(path).read_bytes()
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None  # newer or broken on purpose; the parser only had to survive it
    if full[0] or skipped[0]:
        return full[0] or skipped[0]
    lines = importlib.util.decode_source(source).encode().split(b"\n")
    expected = list(records(tree.body))
    for ours, (_, depth, line, label, nodes) in zip(full[1:], expected):
        # CPython has no line for a case, and counts an opening parenthesis into a statement.
        placed = line in (None, ours[1]) or lines[line - 1].lstrip().startswith(b"(")
        if not placed or (ours[0], ours[2], len(ours) - 3) != (depth, label, len(nodes)):
            return f"{ours} should be {label} on line {line}"
        for text, node in zip(ours[3:], nodes):
            if not same_expression(text, node, lines):
                return f"line {line}: {text} is not the source's expression"
    if len(full) - 1 != len(expected):
        return "the number of statements differs"
    if skipped[1:] != [ours for ours, theirs in zip(full[1:], expected) if not theirs[0]]:
        return "skipping bodies changes the outline"
    return None if late == full else "bodies parsed on demand differ"


def compare_batch(paths):
    gc.disable()
    warnings.simplefilter("ignore")
    files = zip(paths, *(outlines(mode, paths) for mode in ("skip", "full", "late")))
    return [f"{file[0]}: {found}" for file in files if (found := first_difference(*file))]


def differences(paths, batch=40):
    """The first disagreement with CPython in each file that has one."""
    batches = [paths[start:][:batch] for start in range(0, len(paths), batch)]
    with ProcessPoolExecutor() as pool:
        return [one for found in pool.map(compare_batch, batches) for one in found]
