"""Writes an interface as C or C++ headers, and as the source of their library."""

from collections import defaultdict
from dataclasses import replace

from generated.model import BUILTINS, TYPE_KINDS, Language, Member

HEADERS = ["core.h", "extra.h", "io.h", "util.h"]
C = Language(
    kinds=["function"] * 3 + "struct struct union enum typedef callback variable macro".split(),
    homes=HEADERS,
    traits=["pointer", "inline", "deprecated", "variadic", "typedef", "anonymous", "versioned"],
    member_traits=["pointer", "const", "array", "bits", "wrapped"],
)
CXX = Language(
    kinds="function function class class class enum typedef variable macro".split(),
    homes=HEADERS,
    traits=["pointer", "inline", "deprecated", "overloaded", "template", "scoped", "nested"],
    member_traits=["pointer", "const", "array", "field", "virtual", "static", "private"],
)
BODY = " { __builtin_trap(); }"


class NativeWriter:
    """`files` are the headers, `source` defines what they declare, and `names` lists that."""

    def __init__(self, declarations, is_cxx):
        self.is_cxx = is_cxx
        self.by_serial = {declaration.serial: declaration for declaration in declarations}
        self.definitions = []
        self.names = set()
        headers = defaultdict(list, {"types.h": []})
        for declaration in declarations:
            text = getattr(self, "write_" + declaration.kind)(declaration)
            if is_cxx and declaration.kind != "macro":
                text = f"namespace {self.namespace(declaration)} {{ {text} }}"
            headers["types.h" if declaration.kind in TYPE_KINDS else declaration.home].append(text)
            self.names.add(self.qualified(declaration))
            if declaration.kind in TYPE_KINDS:  # debug info shows only what an export reaches
                user = Member("value", declaration.serial, 0, set())
                self.definitions.append(f"void use{user.type}({self.parameters([user])}){BODY}")
        self.files = {}
        for name, lines in headers.items():
            includes = [] if name == "types.h" else ['#include "types.h"']
            self.files["include/" + name] = "\n".join(["#pragma once", *includes, *lines, ""])
        self.source = "\n".join([f'#include "{name}"' for name in self.files] + self.definitions)

    def namespace(self, declaration):
        return "lib::inner" if "nested" in declaration.traits else "lib"

    def qualified(self, declaration):
        if not self.is_cxx or declaration.kind == "macro":
            return declaration.name
        return f"{self.namespace(declaration)}::{declaration.name}"

    def type(self, user):
        target = self.by_serial.get(user.type)
        if not target:
            text = user.type if user.type in BUILTINS else "int"
        elif self.is_cxx or target.kind in ("typedef", "callback") or "typedef" in target.traits:
            text = self.qualified(target)
        else:
            text = f"{target.kind} {target.name}"
        if "pointer" in user.traits:
            return text + (" const *" if "const" in user.traits else " *")
        return text

    def parameters(self, members):
        return ", ".join(f"{self.type(member)} {member.name}" for member in members)

    def field(self, member):
        text = f"{self.type(member)} {member.name}"
        if "wrapped" in member.traits:
            return f"union {{ {text}; struct {{ char tag; }} {member.name}_parts; }};"
        if "bits" in member.traits and self.type(member) in ("int", "unsigned"):
            return f"{text} : {member.number + 1};"
        return f"{text}[{member.number + 1}];" if "array" in member.traits else text + ";"

    def tag(self, declaration, body):
        kind, name = declaration.kind, declaration.name
        if "typedef" not in declaration.traits:
            scoped = " class" * ("scoped" in declaration.traits)
            return f"{kind}{scoped} {name} {{ {body} }};"
        tag = "" if "anonymous" in declaration.traits else f"{name}_tag"
        return f"typedef {kind} {tag} {{ {body} }} {name};"

    def write_struct(self, declaration):
        return self.tag(declaration, " ".join(map(self.field, declaration.members)))

    write_union = write_struct

    def write_enum(self, declaration):
        names = (member.name.upper() for member in declaration.members)
        return self.tag(declaration, ", ".join(names).replace(",", f" = {declaration.number},", 1))

    def write_typedef(self, declaration):
        return f"typedef {self.type(declaration)} {declaration.name};"

    def write_callback(self, declaration):
        parameters = self.parameters(declaration.members)
        return f"typedef {self.type(declaration)} (*{declaration.name})({parameters});"

    def write_variable(self, declaration):
        self.definitions.append(f"{self.type(declaration)} {self.qualified(declaration)};")
        return f"extern {self.type(declaration)} {declaration.name};"

    def write_macro(self, declaration):
        if "inline" not in declaration.traits:
            return f"#define {declaration.name} {declaration.number}"
        names = [member.name for member in declaration.members]
        return f"#define {declaration.name}({', '.join(names)}) ({' + '.join(names)})"

    def write_function(self, declaration):
        traits, members = declaration.traits, declaration.members
        if "versioned" in traits:
            symbol = f"{declaration.name}_v{declaration.number}"
            function = self.overload(replace(declaration, name=symbol), members)
            return f"{function}\n#define {declaration.name} {symbol}"
        overloads = [members, members[1:]] if "overloaded" in traits else [members]
        return " ".join(self.overload(declaration, each) for each in overloads)

    def overload(self, declaration, members):
        traits, result = declaration.traits, self.type(declaration)
        parameters = self.parameters(members) + ", ..." * ("variadic" in traits)
        text = "__attribute__((deprecated)) " * ("deprecated" in traits)
        text += f"{result} {declaration.name}({parameters})"
        if "template" in traits:
            return f"template <class T> {text}{BODY}"
        if "inline" in traits:
            return f"{'inline' if self.is_cxx else 'static inline'} {text}{BODY}"
        self.definitions.append(f"{result} {self.qualified(declaration)}({parameters}){BODY}")
        return text + ";"

    def write_class(self, declaration):
        base = self.by_serial.get(declaration.type)
        bases = f" : public {self.qualified(base)}" if base and base.kind == "class" else ""
        members = " ".join(self.class_member(declaration, each) for each in declaration.members)
        return f"class {declaration.name}{bases} {{ {members} }};"

    def class_member(self, owner, member):
        traits = member.traits
        access = "private: " if "private" in traits else "public: "
        if traits & {"field", "array"}:
            return access + self.field(member)
        specifier = "virtual " if "virtual" in traits else "static " * ("static" in traits)
        parameters = ", ".join([self.type(member)] * member.number)
        qualifier = " const" * ("const" in traits and specifier != "static ")
        method = f"{member.name}({parameters}){qualifier}"
        self.definitions.append(f"int {self.qualified(owner)}::{method}{BODY}")
        return f"{access}{specifier}int {method};"
