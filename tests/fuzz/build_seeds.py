"""Builds the binary seeds from sources/. Usage: build_seeds.py FOLDER"""

import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "sources"
ROOT = SOURCES.parents[2]
SEPARATOR = b"--8<--\n"

# The fewer bytes of padding and start-up code, the more mutations land on what is read.
SMALL = "-shared -fPIC -nostdlib -fno-asynchronous-unwind-tables -fno-exceptions -Wl,-z,norelro"
SMALL += " -Wl,-z,noseparate-code,-z,max-page-size=16"
VERSIONED = "-Wl,--version-script=exports.map,-soname,libseed.so.1,-rpath,$ORIGIN/../lib"
CROSS = "clang -fuse-ld=lld -x c exports.txt --target="

# The commands that make each seed.
ELF = {
    "versioned": [f"gcc {SMALL} -s {VERSIONED} -Wl,--build-id -x c exports.txt -lc -o lib"],
    "sysv-hash": [f"gcc {SMALL} -s -Wl,--hash-style=sysv -x c exports.txt -o lib"],
    "big-endian": [f"{CROSS}powerpc64-linux-gnu {SMALL} -s {VERSIONED} -o lib"],
    "32-bit": [f"{CROSS}i386-linux-gnu {SMALL} -s {VERSIONED} -o lib"],
    "c++": [f"g++ {SMALL} -s -x c++ classes.txt -o lib"],
    "debug-link": [
        f"gcc {SMALL} -g -x c exports.txt -o full",
        "objcopy --strip-all --add-gnu-debuglink=full full lib",
    ],
}
OBJECT = "-c -fno-asynchronous-unwind-tables -fno-exceptions"
UNLINKED = {
    "object": [f"gcc {OBJECT} -x c exports.txt -o lib"],
    "archive": [
        f"gcc {OBJECT} -x c exports.txt -o a_member_with_a_long_name.o",
        "ar rcsD lib a_member_with_a_long_name.o exports.map",
    ],
    "ptx": ["cp kernels.ptx lib"],
}
DWARF = {
    "c-5": [f"gcc {SMALL} -gdwarf-5 -O2 -x c types.txt -o lib"],
    "c-2": [f"gcc {SMALL} -gdwarf-2 -x c types.txt -o lib"],
    "c-compressed": [f"gcc {SMALL} -g -gz -x c types.txt -o lib"],
    "c++-gcc": [f"g++ {SMALL} -g -x c++ classes.txt -o lib"],
    "c++-clang": [f"clang {SMALL} -gdwarf-5 -x c++ classes.txt -o lib"],
    "c++-type-units": [f"g++ {SMALL} -gdwarf-4 -fdebug-types-section -x c++ classes.txt -o lib"],
    "dwo": [
        "gcc -c -fPIC -g -gsplit-dwarf -x c types.txt -o seed.o",
        f"gcc {SMALL} seed.o -o lib",
    ],
    "dwp": [
        "clang -c -fPIC -gdwarf-5 -gsplit-dwarf -x c types.txt -o packed.o",
        f"gcc {SMALL} packed.o -o lib",
        "llvm-dwp packed.dwo -o lib.dwp",
    ],
    "dwz": [
        f"gcc {SMALL} -g -x c types.txt -o lib",
        "cp lib twin",
        "dwz -m seed.dwo lib twin",
    ],
}
# The two machines agree in all that a module takes from pyconfig.h.
MODULE = f"{SMALL} -s -DNDEBUG -I. -I/usr/include/python3.11 -o lib"
UNTYPED = f"gcc {MODULE} -O1 -std=gnu11 -fpermissive -fno-builtin -fno-plt -x c"
ARM64 = "clang -fuse-ld=lld --target=aarch64-linux-gnu"
ARM64_CONFIG = (
    "install -D /usr/include/x86_64-linux-gnu/python3.11/pyconfig.h"
    " aarch64-linux-gnu/python3.11/pyconfig.h"
)
EXTENSION = {
    "c": [f"gcc {MODULE} -O2 with_c_api.c"],
    "c-limited-arm64": [
        ARM64_CONFIG,
        f"{ARM64} {MODULE} -O2 -DPy_LIMITED_API=0x030b0000 with_c_api.c",
    ],
    "cython": ["cython3 -3 -Xbinding=True --module-name kit._ext with_cython.pyx -o module.c"]
    + [f"gcc {MODULE} module.c"],
    "calls": [f"{UNTYPED} calls.txt"],
    "operators": [f"g++ {MODULE} -O1 -x c++ operators.txt"],
    "operators-arm64": [f"{ARM64} {MODULE} -O1 -x c++ operators.txt"],
}
HOSTILE = {
    name.replace("_", "-"): [f"{UNTYPED} -DCHOSEN={name} hostile.txt"]
    for name in re.findall(r"^CASE\((\w+)", (SOURCES / "hostile.txt").read_text(), re.M)
}


def steps():
    """The header of calls.txt. Its functions come from the models, so a new one is fuzzed too."""
    models = sorted((ROOT / "analyzer/extensions").rglob("*.c"))
    tables = re.findall(r"^const Model .*?^};", "".join(map(Path.read_text, models)), re.M | re.S)
    names = re.findall(r'{"(\w+)', "".join(tables))
    # The C library's would soon overwrite the module itself, so they are left to mutations.
    called = [number for number, name in enumerate(names) if "Py" in name] * 4
    chance = random.Random(1)
    chance.shuffle(called)
    numbers = [each for number in called for each in (number, *chance.randbytes(7))]
    functions = " ".join(f"X({name})" for name in names)
    return f"#define FUNCTIONS(X) {functions}\n#define STEPS {str(numbers)[1:-1]}\n"


STEPS = steps()


def build(commands):
    """The library, then its .dwo or dwz file and its .dwp file, as far as there are any."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source in (*SOURCES.iterdir(), *(ROOT / "tests/extensions").iterdir()):
            (folder / source.name).symlink_to(source)
        (folder / "steps.h").write_text(STEPS)
        for command in commands:
            words = command.split()
            if words[0] in ("gcc", "g++", "clang"):
                words += ["-w", f"-fdebug-prefix-map={folder}=."]
            subprocess.run(words, cwd=folder, check=True)
        files = [folder / part for part in ("lib", "seed.dwo", "lib.dwp")]
        parts = [file.read_bytes() if file.exists() else b"" for file in files]
    while not parts[-1]:
        parts.pop()
    return SEPARATOR.join(parts)


def cubin():
    """Machine code for sm_90a with a kernel of two parameters, as far as sigtrail reads it."""
    names = b"\0k\0.nv.info.k\0.nv.compat\0"
    parameter = struct.Struct("<BBH4xHHI")
    sections = [  # name, type, content
        (0, 3, names),
        (0, 2, bytes(24) + struct.pack("<IBBH16x", 1, 0x12, 0x10, 1)),
        (3, 1, parameter.pack(4, 0x17, 12, 0, 0, 4 << 18) + parameter.pack(4, 0x45, 12, 1, 8, 99)),
        (14, 1, struct.pack("<BBH", 2, 9, 1)),
    ]
    table, body = bytes(64), b""
    for name, kind, content in sections:
        offset = 64 * (len(sections) + 2) + len(body)
        table += struct.pack("<II16xQQIIQQ", name, kind, offset, len(content), 1, 0, 1, 24)
        body += content + bytes(-len(content) % 8)
    fields = (2, 190, 1, 64, 90 << 8, 64, 64, len(sections) + 1, 1)
    return struct.pack("<16sHHI16xQIH4xHHH", b"\x7fELF\2\1\1\x41\x08", *fields) + table + body


def entry(kind, capability, flags):
    code = (SOURCES / "kernels.ptx").read_bytes() if kind == 1 else cubin()
    size = len(code)
    if flags & LZ4:  # one run of literals
        code = b"\xf0" + b"\xff" * ((size - 15) // 255) + bytes([(size - 15) % 255]) + code
    fields = (kind, 257, 64, len(code), len(code), capability, flags, size)
    return struct.pack("<HHIQI8xI8xQ8xQ", *fields) + code


def container(*entries):
    """A fat binary of (kind, capability, flags) entries."""
    body = b"".join(entry(*each) for each in entries)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(body)) + body


LZ4 = 1 << 13
FATBIN = {
    "linked": container((2, 80, 0), (1, 80, LZ4)) + bytes(16) + container((2, 90, 1 << 20)),
    "relocatable": container((2, 100, 1 << 21)) + SEPARATOR + container((1, 70, 0), (2, 70, 0)),
}


def main(folder):
    seeds = {f"fatbin/{name}": data for name, data in FATBIN.items()}
    seeds |= {"unlinked/cubin": cubin(), "unlinked/fatbin": FATBIN["linked"]}
    groups = {"elf": ELF, "dwarf": DWARF, "unlinked": UNLINKED, "hostile": HOSTILE}
    for target, recipes in groups.items():
        seeds |= {f"{target}/{name}": build(commands) for name, commands in recipes.items()}
    stub = SEPARATOR + (SOURCES / "stub.txt").read_bytes()
    seeds |= {f"extension/{name}": build(commands) + stub for name, commands in EXTENSION.items()}
    for name, data in seeds.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
