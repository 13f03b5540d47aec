"""Imports a package, and answers questions about it. The accuracy script's judge.

Usage: python_probe.py FOLDER PACKAGE, with a JSON [verb, subject] on each line of the input.
"""

import ast
import contextlib
import dis
import functools
import importlib
import inspect
import json
import logging
import os
import re
import signal
import site
import sys
import tempfile
import traceback
import typing
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

FOLDER, PACKAGE = Path(sys.argv[1]), sys.argv[2]
NOT_FOR_IMPORT = {"tests", "conftest", "setup"}
REFUSAL = re.compile("unexpected keyword|positional|multiple values|missing \\d+ required")
ABSENT, INSTANCE_ATTRIBUTE = object(), object()


class Entered(BaseException):
    """Stops a call as the function behind its wrappers starts."""


class Overdue(BaseException):
    """Stops code that waits for something."""


def overdue(*_: object) -> None:
    raise Overdue


@contextlib.contextmanager
def within(seconds: int) -> Iterator[None]:
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)


@functools.cache
def load(name: str) -> Any:
    """The module, ABSENT, or the exception that leaves it unknown."""
    try:
        with within(120):
            return importlib.import_module(name)
    except BaseException as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        return ABSENT if f"{name}.".startswith(f"{missing}.") else error


def name_of(thing: Any) -> str:
    return f"{getattr(thing, '__module__', '')}.{getattr(thing, '__qualname__', '')}"


@functools.cache
def instance_attributes(cls: type) -> set[str]:
    """The fields of the class itself, and what the bytecode of its methods stores."""
    names = set(vars(cls).get("__dataclass_fields__", ())) | set(vars(cls).get("model_fields", ()))
    with contextlib.suppress(Exception):
        names |= set(inspect.get_annotations(cls))
    for member in list(vars(cls).values()):
        for function in (getattr(member, "fset", member), getattr(member, "fget", member)):
            function = inspect.unwrap(function) if isinstance(function, FunctionType) else None
            if not isinstance(function, FunctionType):
                continue
            code = function.__code__
            steps = list(dis.get_instructions(code))
            names |= {
                step.argval
                for before, step in zip(steps, steps[1:])
                if step.opname == "STORE_ATTR" and (before.argval,) == code.co_varnames[:1]
            }
            if any(re.match("register_|setattr|add_module", name) for name in code.co_names):
                names |= {each for each in code.co_consts if isinstance(each, str)}
    return names


def member_of(cls: type, name: str) -> Any:
    for base in cls.__mro__:
        if name in vars(base):
            return vars(base)[name]
    if not name.startswith("__") and hasattr(cls, name):
        return getattr(cls, name)
    if any(name in instance_attributes(base) for base in cls.__mro__):
        return INSTANCE_ATTRIBUTE
    hooks = [getattr(cls, hook, None) for hook in ("__getattr__", "__getattribute__")]
    if any(
        isinstance(hook, FunctionType) and hook.__module__.startswith(PACKAGE) for hook in hooks
    ):
        with contextlib.suppress(Exception, Overdue), within(2):
            return INSTANCE_ATTRIBUTE if hasattr(cls(), name) else ABSENT
    return ABSENT


def resolve(path: str) -> tuple[Any, Any]:
    """What holds the path's last name, and its value. Raises if that cannot be told."""
    parent, _, name = path.rpartition(".")
    holder = load(parent) if parent else None
    holder = resolve(parent)[1] if holder is ABSENT else holder
    if isinstance(holder, BaseException):
        raise holder
    if holder is ABSENT:
        return None, ABSENT
    if isinstance(holder, type):
        return holder, member_of(holder, name)
    try:
        found = getattr(holder, name, ABSENT)
    except ImportError as error:  # as pydantic says that a name is gone
        if type(error) is ImportError or isinstance(error, ModuleNotFoundError):
            raise
        found = ABSENT
    found = load(path) if found is ABSENT else found
    if isinstance(found, BaseException):
        raise found
    return holder, found


def callable_at(path: str) -> tuple[Any, int]:
    """What a call of the path calls, and how many objects are passed before the arguments."""
    holder, thing = resolve(path)
    if not isinstance(holder, type):
        return thing, 0
    if isinstance(thing, (staticmethod, classmethod)):
        return getattr(holder, path.rpartition(".")[2]), 0
    return thing, int(hasattr(type(thing), "__get__") and not isinstance(thing, type))


def constructor_of(cls: type) -> tuple[type, Any]:
    return next(
        (base, getattr(base, name))
        for base in cls.__mro__
        for name in ("__init__", "__new__")
        if name in vars(base) and (base is object or base.__module__ != "typing")
    )


def signature_of(path: str) -> inspect.Signature:
    function, bound = callable_at(path)
    signature = inspect.signature(function)
    kinds = [each.kind.name for each in signature.parameters.values()]
    # inspect stops at the catch-all of a metaclass or of __new__.
    if isinstance(function, type) and kinds == ["VAR_POSITIONAL", "VAR_KEYWORD"]:
        signature, bound = inspect.signature(constructor_of(function)[1]), 1
    parameters = list(signature.parameters.values())
    bound = bound if parameters and parameters[0].kind < inspect.Parameter.VAR_POSITIONAL else 0
    return signature.replace(parameters=parameters[bound:])


def wrappers_of(function: Any) -> list[Any]:
    """From the outermost to the function itself."""
    chain = [constructor_of(function)[1] if isinstance(function, type) else function]
    while len(chain) < 16 and hasattr(chain[-1], "__wrapped__"):
        chain.append(chain[-1].__wrapped__)
    return chain


def describe_call(path: str) -> dict[str, Any]:
    signature = signature_of(path)
    chain = wrappers_of(callable_at(path)[0])
    result = signature.return_annotation
    if isinstance(result, str):
        result = getattr(chain[-1], "__globals__", {}).get(result)
    return {
        "parameters": [
            [each.name, each.kind.name, None if each.default is each.empty else show(each.default)]
            for each in signature.parameters.values()
        ],
        "wrappers": [each.__code__.co_qualname for each in chain[:-1] if hasattr(each, "__code__")],
        "result": name_of(result) if isinstance(result, type) else None,
        "async": inspect.iscoroutinefunction(chain[-1]) or inspect.isasyncgenfunction(chain[-1]),
    }


def show(value: object) -> str:
    return re.sub(" at 0x[0-9a-f]+", "", repr(value))[:80]


def describe_thing(path: str) -> dict[str, Any]:
    holder, thing = resolve(path)
    if thing is ABSENT:
        return {"kind": "absent"}
    name = path.rpartition(".")[2]
    facts: dict[str, Any] = {"kind": "value", "id": path}
    facts["imports"] = not isinstance(holder, type) and isinstance(load(path), ModuleType)
    if isinstance(thing, ModuleType):
        return facts | {"kind": "module"}
    if isinstance(thing, type):
        hasattr(thing, "probed")  # a placeholder for a missing dependency raises here
        facts |= {"kind": "class", "id": name_of(thing), "bases": list(map(name_of, thing.__mro__))}
        facts["abstract"] = sorted(getattr(thing, "__abstractmethods__", ()))
        facts["constructor"] = name_of(constructor_of(thing)[0])
    elif isinstance(thing, property):
        facts |= {"kind": "property", "writable": thing.fset is not None}
    elif callable(thing) or isinstance(thing, classmethod):
        facts |= {"kind": "function", "static": not callable_at(path)[1]}
        if getattr(thing, "__name__", None) == name and "<" not in name_of(thing):
            facts["id"] = name_of(thing)
    if isinstance(holder, type) and facts["kind"] != "class":
        declarer = next((base for base in holder.__mro__ if name in vars(base)), holder)
        facts["id"] = f"{name_of(declarer)}.{name}"
        facts["is_abstract"] = bool(getattr(thing, "__isabstractmethod__", False) is True)
    if facts["kind"] in ("class", "function"):
        with contextlib.suppress(Exception):
            facts |= describe_call(path)
    return facts


def describe(path: str) -> dict[str, Any]:
    try:
        return describe_thing(path)
    except BaseException as error:
        return {"kind": "unknown", "why": type(error).__name__}


def assigned_in(module: ModuleType) -> set[str]:
    try:
        tree = ast.parse(inspect.getsource(module))
    except Exception:  # no source, or a __getattr__ that raises
        return set()
    nodes = [each for each in tree.body if isinstance(each, (ast.Assign, ast.AnnAssign))]
    targets = [each.targets[0] if isinstance(each, ast.Assign) else each.target for each in nodes]
    return {each.id for each in targets if isinstance(each, ast.Name)}


def offered_by(name: str, module: ModuleType) -> list[str]:
    """Its __all__; else what it defines, and what a package takes from its own modules."""
    with contextlib.suppress(Exception):
        return [each for each in module.__all__ if isinstance(each, str) and each.isidentifier()]
    assigned, names = assigned_in(module), []
    for each, thing in list(vars(module).items()):
        with contextlib.suppress(Exception):
            if isinstance(thing, (ModuleType, logging.Logger, typing.TypeVar, typing.ParamSpec)):
                continue
            home = str(getattr(thing, "__module__", "")) if callable(thing) else ""
            is_front = hasattr(module, "__path__") and home.partition(".")[0] == PACKAGE
            if home == name or is_front or each in assigned:
                names.append(each)
    return names


def public_modules() -> list[str]:
    names = set()
    for file in (FOLDER / PACKAGE).rglob("*"):
        parts = [*file.parent.relative_to(FOLDER).parts, file.name.partition(".")[0]]
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        is_public = all(each.isidentifier() and each[0] != "_" for each in parts)
        if file.suffix in (".py", ".so") and is_public and NOT_FOR_IMPORT.isdisjoint(parts):
            names.add(".".join(parts))
    return sorted(names)


def walk(_: None) -> dict[str, Any]:
    """Describes each public module and name, and each member once for its declaring class."""
    found = {}
    for module in public_modules():
        if not isinstance(load(module), ModuleType):
            continue
        for name in offered_by(module, load(module)):
            if not name.startswith("_"):
                found[f"{module}.{name}"] = describe(f"{module}.{name}")
        found.setdefault(module, describe(module))
    classes = {facts["id"]: path for path, facts in found.items() if facts["kind"] == "class"}
    classes |= {path: path for path in classes if path in found and found[path].get("id") == path}
    for path in classes.values():
        cls = resolve(path)[1]
        own = [base for base in cls.__mro__ if str(base.__module__).partition(".")[0] == PACKAGE]
        for base in own:
            if base is cls or name_of(base) not in classes:
                for name in list(vars(base)):
                    if name.isidentifier() and (name[0] != "_" or name == "__call__"):
                        found[f"{path}.{name}"] = describe(f"{path}.{name}")
    return found


def blank(cls: Any) -> Any:
    """An object to call a method on."""
    try:
        return object.__new__(cls)
    except TypeError:  # abstract, or built in
        return None


def call_through_wrappers(path: str, count: int, keywords: list[str], value: Any) -> bool | None:
    """Whether a real call reaches the function, which is stopped before its first line."""
    function, bound = callable_at(path)
    chain = wrappers_of(function)
    code = getattr(chain[-1], "__code__", None)
    if len(chain) == 1 or not code or not isinstance(chain[0], (FunctionType, MethodType)):
        return None

    def stop(frame: Any, *_: object) -> None:
        if frame.f_code is code:
            raise Entered

    owner = function if isinstance(function, type) else resolve(path)[0]
    try:
        first = [blank(owner)] if bound or owner is function else []
        with within(2):
            sys.settrace(stop)
            chain[0](*first, *[value] * count, **dict.fromkeys(keywords, value))
    except Entered:
        return True
    except BaseException as error:
        return False if isinstance(error, TypeError) and REFUSAL.search(str(error)) else None
    finally:
        sys.settrace(None)
    return True


def bind(call: list[Any]) -> bool | None:
    """Whether [path, number of positional arguments, keywords] binds; None if nothing tells."""
    path, count, keywords = call
    try:
        signature, is_class = signature_of(path), isinstance(callable_at(path)[0], type)
    except Exception:  # what a module has may depend on what was imported before
        return None
    try:
        binds = signature.bind(*range(count), **dict.fromkeys(keywords)) is not None
    except TypeError:
        binds = False
    # The wrapper of a constructor may do all the work itself, which is slow.
    values = () if binds and is_class else (None, "x")
    tries = (call_through_wrappers(path, count, keywords, value) for value in values)
    return next((reached for reached in tries if reached is not None), binds)


def main() -> None:
    questions = [json.loads(line) for line in sys.stdin]
    out, errors = os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(2), "w")
    sys.excepthook = lambda _, error, __: traceback.print_exception(error, file=errors)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    site.addsitedir(str(FOLDER))
    sys.argv[1:] = []
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, overdue)
    verbs: dict[str, Any] = {"walk": walk, "describe": describe, "bind": bind}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        json.dump([verbs[verb](subject) for verb, subject in questions], out)
    out.close()
    os._exit(0)  # imported code may have left threads running


if __name__ == "__main__":
    main()
