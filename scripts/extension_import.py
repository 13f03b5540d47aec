"""Imports an extension module, and writes as JSON the names that its binary defines.

Usage: python3 -I -S extension_import.py FOLDER MODULE HOME OUTPUT

HOME is where the binary puts its names: the module itself, or its package. It is walked twice: when
the init function returns, before Python code can attach anything, and when the whole import ends.
The second walk adds only native objects under their own names, which a function of the binary has
registered meanwhile. This reads the object layouts of CPython 3.11.
"""

import ctypes
import enum
import inspect
import json
import os
import re
import sys
import types
from collections import deque
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import ExtensionFileLoader
from typing import Any

# A parameter is its name, its kind in a snapshot's words, and whether it has a default.
Parameter = tuple[str, str, bool]
KINDS = ("positional-only", "plain", "var-positional", "keyword-only", "var-keyword")

# What Python or a binding tool adds to any module or class, whatever its author wrote.
PLUMBING = re.compile(r"__(?!(init|call)__)\w+__|__[Pp]yx_.*|_pybind11_.*|__entries|@.*|_abc_impl")
PYBIND11_ENUM_PLUMBING = ("__init__", "name", "value")
STRUCT_SEQUENCE_PLUMBING = ("n_fields", "n_sequence_fields", "n_unnamed_fields")

HEAP_TYPE = 1 << 9
# The words to follow from an object to its C function.
CODE_PATHS: dict[type, tuple[int, ...]] = {
    types.BuiltinFunctionType: (2, 1),
    types.MethodDescriptorType: (5, 1),
    types.ClassMethodDescriptorType: (5, 1),
    types.WrapperDescriptorType: (6,),
}
FIELD_TYPES = (types.GetSetDescriptorType, types.MemberDescriptorType)


def file_at(address: int) -> str:
    """The loaded file that holds an address, or "" for the heap."""
    info = (ctypes.c_char_p * 4)()
    found = ctypes.CDLL(None).dladdr(ctypes.c_void_p(address), info)
    return os.path.realpath(os.fsdecode(info[0] or b"")) if found else ""


def code_address(value: object) -> int | None:
    for kind, words in CODE_PATHS.items():
        if issubclass(type(value), kind):
            address = id(value)
            for word in words:
                address = ctypes.c_size_t.from_address(address + 8 * word).value
            return address
    return None


def is_cython_function(value: object) -> bool:
    return type(value).__name__ in ("cython_function_or_method", "fused_cython_function")


def is_nanobind_function(value: object) -> bool:
    return type(value).__name__ in ("nb_func", "nb_method")


def is_bound_in_cxx(cls: type) -> bool:
    """Such a class has the tool's `__init__`, which only raises, unless it defines one."""
    ancestors = (*cls.__mro__, *inspect.getmro(type(cls)))
    return any(each.__name__.startswith(("pybind11_", "nb_type")) for each in ancestors)


def is_enum(cls: type) -> bool:
    return issubclass(cls, enum.Enum) or "__entries" in vars(cls) or "@entries" in vars(cls)


def unwrap(value: Any) -> Any:
    is_wrapper = type(value).__name__ in ("staticmethod", "classmethod", "instancemethod", "method")
    return unwrap(value.__func__) if is_wrapper else value


def split_parameters(text: str) -> Iterator[str]:
    """Splits what follows a signature's opening parenthesis, up to the closing one."""
    depth, start = 0, 0
    for token in re.finditer(r"""'[^'\n]*'|"[^"\n]*"|->|[][(){}<>,]""", text):
        if depth == 0 and token[0] in ",)":
            yield text[start : token.start()].strip()
            start = token.end()
            if token[0] == ")":
                return
        depth += (token[0] in tuple("([{<")) - (token[0] in tuple(")]}>"))


def parse_signature(text: str) -> list[Parameter]:
    found: list[Parameter] = []
    kind = "plain"
    for piece in filter(None, split_parameters(text)):
        name = re.split("[:= ]", piece.lstrip("*"))[0]
        if piece == "/":
            found = [(each[0], "positional-only", each[2]) for each in found]
        elif piece.startswith("**"):
            found.append((name, "var-keyword", False))
        elif piece.startswith("*"):
            found += [(name, "var-positional", False)] if name else []
            kind = "keyword-only"
        else:
            found.append((name, kind, "=" in re.sub(r"\[[^\]]*\]", "", piece)))
    return found


def documented_signatures(function: Any) -> list[list[Parameter]]:
    """The signatures that pybind11 or nanobind puts in a docstring."""
    text, opening = function.__doc__ or "", re.escape(function.__name__) + r"\("
    if is_nanobind_function(function):
        text, pattern = text.partition("\n\n")[0], rf"^{opening}"
    elif "\nOverloaded function.\n" in text:
        pattern = rf"^\d+\. {opening}"
    else:
        pattern = rf"\A{opening}(?=(?s:.*)\) -> )"
    return [parse_signature(text[each.end() :]) for each in re.finditer(pattern, text, re.M)]


def inspected_signatures(function: Any) -> list[list[Parameter]]:
    # Cython 0.29 shows keywords that a function refuses, and leaves out defaults that it has.
    if any(
        name.startswith("_cython_0_") and type(function) in vars(module).values()
        for name, module in sys.modules.items()
        if is_cython_function(function)
    ):
        return []
    try:
        parameters = inspect.signature(function).parameters.values()
    except (ValueError, TypeError, AttributeError):
        return []
    return [[(each.name, KINDS[each.kind], each.default is not each.empty) for each in parameters]]


def signatures(value: Any, owner: Any) -> list[list[Parameter]]:
    """One for each overload, without self; none if the import does not show them."""
    function = unwrap(value)
    if isinstance(function, types.WrapperDescriptorType):
        is_shown = function.__name__ == "__init__" and owner.__text_signature__
        return inspected_signatures(owner) if is_shown else []
    record = type(getattr(function, "__self__", None)).__name__
    if is_nanobind_function(function) or record == "PyCapsule" or record.startswith("pybind11"):
        found = documented_signatures(function)
        has_self = type(value).__name__ in ("instancemethod", "nb_method")
    elif code_address(function):
        found = inspected_signatures(function)
        has_self = not isinstance(function, types.BuiltinFunctionType) and bool(
            re.match(r"\((\$|self\b|cls\b)", function.__text_signature__ or "")
        )
    else:
        found = inspected_signatures(function)
        has_self = isinstance(owner, type) and not isinstance(value, staticmethod)
    return [each[has_self and bool(each) and each[0][1] in KINDS[:2] :] for each in found]


class Walk:
    def __init__(self, folder: str, path: str) -> None:
        self.folder, self.path = os.path.realpath(folder), path
        self.module: Any = None
        self.is_late = False
        self.names: dict[str, dict[str, Any]] = {}
        self.attributes: dict[str, set[str]] = {}
        self.aliases: dict[str, str] = {}
        # The first path of each class and module, by id. Holding the object keeps its id unique.
        self.homes: dict[int, tuple[str, object]] = {}

    def is_in_binary(self, address: int) -> bool:
        """The binary is the module's file and the plain libraries beside it."""
        file = file_at(address)
        is_library = file.startswith(self.folder) and not re.search(r"\.(cpython-|abi3)", file)
        return is_library or file == os.path.realpath(self.module.__file__)

    def owns_function(self, value: Any, depth: int = 3) -> bool:
        function = unwrap(value)
        if address := code_address(function):
            return self.is_in_binary(address)
        if is_cython_function(function):
            return function.__globals__ is vars(self.module)
        if is_nanobind_function(function):
            return True
        if not callable(function) or isinstance(function, type) or depth == 0:
            return False
        # Cython code may hand its function to a decorator that is written in Python.
        inner = [getattr(function, "__wrapped__", None)]
        if isinstance(function, types.FunctionType):
            inner += inspect.getclosurevars(function).nonlocals.values()
        return any(self.owns_function(each, depth - 1) for each in inner)

    def owns_class(self, cls: type) -> bool:
        if not cls.__flags__ & HEAP_TYPE:
            return self.is_in_binary(id(cls))
        if id(cls) in self.homes or any(map(self.owns_function, list(vars(cls).values()))):
            return True
        home = sys.modules.get(cls.__module__)
        is_imported = home and vars(home).get(cls.__name__) is cls and not self.owns_module(home)
        return not is_imported

    def owns_module(self, module: types.ModuleType) -> bool:
        file, spec = vars(module).get("__file__"), vars(module).get("__spec__")
        is_fileless = file is None and spec is None and module.__name__ != "cython_runtime"
        return is_fileless or file in (self.module.__file__, sys.modules[self.path].__file__)

    def is_imported_value(self, name: str, value: object) -> bool:
        """Cython's `from a import B` leaves no trace but that `a` has the same B."""
        return "__test__" in vars(self.module) and any(
            vars(other).get(name, self) is value and not self.owns_module(other)
            for other in list(sys.modules.values())
            if isinstance(other, types.ModuleType)
        )

    def kind_of(self, owner: Any, name: str, value: Any) -> str | None:
        """None for what the binary does not define."""
        in_class = isinstance(owner, type)
        if issubclass(type(value), types.ModuleType):
            return "module" if not in_class and self.owns_module(value) else None
        if issubclass(type(value), type):
            return "class" if self.owns_class(value) else None
        if is_enum(type(value)):
            return "enum value" if self.owns_class(type(value)) else None
        if self.owns_function(value):
            if isinstance(value, types.WrapperDescriptorType) and is_bound_in_cxx(owner):
                return None
            return "method" if in_class else "function"
        if in_class and isinstance(value, (property, *FIELD_TYPES)):
            is_own = not isinstance(value, property) or self.owns_function(value.fget or value.fset)
            return "property" if is_own else None
        function = unwrap(value)
        is_function = isinstance(function, types.FunctionType) or is_cython_function(function)
        if is_function or code_address(function):
            return None
        if in_class:
            if hasattr(type(value), "__get__"):
                return "property"
            return None if is_enum(owner) or hasattr(owner, "_fields") else "constant"
        return None if self.is_imported_value(name, value) else "constant"

    def members(self, owner: Any) -> Iterator[tuple[str, Any]]:
        found, skipped = dict(vars(owner)), tuple[str, ...]()
        if isinstance(owner, type):
            if issubclass(owner, enum.Enum):
                found.update(owner.__members__)
            elif is_enum(owner):
                skipped = PYBIND11_ENUM_PLUMBING
            elif issubclass(owner, tuple):
                skipped = STRUCT_SEQUENCE_PLUMBING
        for name, value in found.items():
            if not PLUMBING.fullmatch(name) and (name not in skipped or type(value) is owner):
                yield name, value

    def is_registered_late(self, name: str, value: Any, kind: str) -> bool:
        if kind in ("function", "method", "class"):
            is_native = kind == "class" or not isinstance(unwrap(value), types.FunctionType)
            return is_native and getattr(unwrap(value), "__name__", None) == name
        return kind != "constant"

    def note(self, path: str, owner: Any, name: str, value: Any) -> str | None:
        if path in self.names:
            return str(self.names[path]["kind"])
        kind = self.kind_of(owner, name, value)
        if not kind or self.is_late and not self.is_registered_late(name, value, kind):
            return None
        shown = signatures(value, owner) if kind in ("function", "method") else []
        self.names[path] = {"kind": kind, "late": self.is_late, "signatures": shown}
        return kind

    def run(self) -> None:
        root = self.path, sys.modules[self.path]
        self.homes[id(root[1])] = root
        queue = deque[tuple[str, Any]]([root])
        while queue:
            prefix, owner = queue.popleft()
            self.attributes.setdefault(prefix, set()).update(dir(owner), vars(owner))
            # Of several names for one class, its own comes first.
            for name, value in sorted(self.members(owner), key=is_renamed):
                path = f"{prefix}.{name}"
                kind = self.note(path, owner, name, value)
                if kind in ("class", "module") and isinstance(value, (type, types.ModuleType)):
                    home = self.homes.setdefault(id(value), (path, value))[0]
                    if home == path:
                        queue.append((path, value))
                    else:
                        self.aliases[path] = home
                elif kind in (None, "constant") and not inspect.isroutine(value):
                    self.attributes.setdefault(path, set()).update(dir(value))


def is_renamed(member: tuple[str, Any]) -> bool:
    name, value = member
    return not isinstance(value, type) or value.__name__ != name


def main(folder: str, path: str, home: str, output: str) -> None:
    walk = Walk(folder, home)
    execute = ExtensionFileLoader.exec_module

    def execute_and_walk(self: ExtensionFileLoader, module: types.ModuleType) -> None:
        execute(self, module)
        if vars(self)["name"] == path and not walk.module:
            walk.module = module
            walk.run()

    setattr(ExtensionFileLoader, "exec_module", execute_and_walk)
    sys.path.insert(0, folder)
    import_module(path)
    walk.is_late = True
    walk.run()
    truth = {
        "home": home,
        "names": walk.names,
        "aliases": walk.aliases,
        "attributes": walk.attributes,
    }
    with open(output, "w", encoding="utf-8") as file:
        json.dump(truth, file, default=sorted, indent=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
