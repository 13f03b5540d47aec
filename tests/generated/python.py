"""Writes an interface as a Python package."""

from collections import defaultdict
from dataclasses import replace

from generated.model import Language

PYTHON = Language(
    kinds="function function class class variable".split(),
    homes=["pkg.core", "pkg.extra", "pkg._impl", "pkg.sub.io", "pkg.sub.util"],
    traits=["exported", "async", "variadic", "dataclass", "private", "listed"],
    member_traits=["default", "keyword", "field", "property", "static", "shared"],
)


def name_of(declaration):
    return "_" * ("private" in declaration.traits) + declaration.name


def annotation(member):
    return "float" if member.type in ("float", "double") else "int"


def assignment(member):
    default = f" = {member.number}" if "default" in member.traits else ""
    return f"{member.name}: {annotation(member)}{default}"


def defaults_last(members):
    return sorted(members, key=lambda member: "default" in member.traits)


def class_member(member):
    if "shared" in member.traits:  # so that it may override, or be overridden
        member = replace(member, name=["run", "stop", "size", "copy"][member.number])
    if "field" in member.traits:
        return f"{member.name}: {annotation(member)} = {member.number}"
    if "property" in member.traits:
        return f"@property\n    def {member.name}(self): ..."
    parameters = ["first", "second", "third"][: member.number]
    if "static" in member.traits:
        return f"@staticmethod\n    def {member.name}({', '.join(parameters)}): ..."
    return f"def {member.name}({', '.join(['self', *parameters])}): ..."


class PythonWriter:
    """`files` are the modules, and `names` the paths of what they define and export."""

    def __init__(self, declarations):
        self.by_serial = {declaration.serial: declaration for declaration in declarations}
        self.names = set()
        modules = defaultdict(list, {"pkg.__init__": []})
        for declaration in declarations:
            home, name = declaration.home, name_of(declaration)
            modules[home] += getattr(self, "write_" + declaration.kind)(declaration)
            modules.setdefault(home.rpartition(".")[0] + ".__init__", [])
            self.names.add(f"{home}.{name}")
            if "exported" in declaration.traits:
                modules["pkg.__init__"].append(f"from {home} import {name}")
                self.names.add(f"pkg.{name}")
        for home in sorted({declaration.home for declaration in declarations}):
            listed = [name_of(d) for d in declarations if d.home == home and "listed" in d.traits]
            if len(listed) > 1:
                modules[home].append(f"__all__ = {listed}")
        self.files = {
            module.replace(".", "/") + ".py": "\n".join([*lines, ""])
            for module, lines in modules.items()
        }

    def write_variable(self, declaration):
        return [f"{name_of(declaration)} = {declaration.number}"]

    def write_function(self, declaration):
        keywords = [member for member in declaration.members if "keyword" in member.traits]
        others = [member for member in declaration.members if member not in keywords]
        parameters = [*map(assignment, defaults_last(others)), *["*"] * bool(keywords)]
        parameters += [*map(assignment, keywords), *["**rest"] * ("variadic" in declaration.traits)]
        start = "async def" if "async" in declaration.traits else "def"
        return [f"{start} {name_of(declaration)}({', '.join(parameters)}): ..."]

    def write_class(self, declaration):
        lines, base = [], self.by_serial.get(declaration.type)
        if base and base.home != declaration.home:
            lines.append(f"from {base.home} import {name_of(base)}")
            self.names.add(f"{declaration.home}.{name_of(base)}")
        if "dataclass" in declaration.traits:
            lines += ["import dataclasses", "@dataclasses.dataclass"]
        lines.append(f"class {name_of(declaration)}({name_of(base) if base else ''}):")
        return lines + ["    " + class_member(member) for member in declaration.members]
