"""-p reads the flags that the compiler would, wherever a command keeps them."""

import json
import subprocess

import pytest
from harness import write_files

HEADER = "int open_door(void);\n#if LEVEL == 9\n{}\n#endif\n"
FILES = {
    "old/door.h": HEADER.format("int lock_door(void);"),
    "new/door.h": HEADER.format(""),
    "out/user.c": '#include "door.h"\nvoid *use = lock_door;\n',
    "out/plain.rsp": "-DLEVEL=9",
    "out/my flags/outer.rsp": b"\xef\xbb\xbf-Wall\r\n@plain.rsp\r\n",
    "out/circle.rsp": "@circle.rsp",
    "out/parts/level.h": "#define LEVEL 9\n",
}


def check(sigtrail, flags):
    command = {"directory": str(sigtrail.folder / "out"), "command": f"cc {flags} -c user.c"}
    write_files(sigtrail.folder, {**FILES, "out/compile_commands.json": json.dumps([command])})
    return "check", "new", "--baseline", "old", "-p", "out"


@pytest.mark.parametrize(
    "flags", ["@plain.rsp", "-include parts/level.h", "-Iparts -imacros level.h"]
)
def test_flags_count_as_they_do_for_the_compiler(sigtrail, flags):
    (change,) = sigtrail.json(*check(sigtrail, flags), status=1)["changes"]
    assert change["name"] == "lock_door"
    for side, status in ("old", 0), ("new", 1):
        command = ["gcc", *flags.split(), f"-I../{side}", "-fsyntax-only", "user.c"]
        done = subprocess.run(command, cwd=sigtrail.folder / "out", capture_output=True)
        assert done.returncode == status


@pytest.mark.parametrize("flags", ["'@my flags/outer.rsp'", "--options-file plain.rsp"])
def test_response_files_nest_and_have_other_spellings(sigtrail, flags):
    sigtrail.run(*check(sigtrail, flags), status=1)


def test_a_forced_system_header_is_no_mistake(sigtrail):
    write_files(sigtrail.folder, {"same/door.h": "uint8_t count_doors(void);\n"})
    options = check(sigtrail, "-include stdint.h")[-2:]
    assert sigtrail.json("diff", "same", "same", *options, status=0)["gaps"] == []


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("@gone.rsp", "gone.rsp: No such file"),
        ("@circle.rsp", "circle.rsp names itself"),
        ("-include gone.h", "gone.h: no such file"),
    ],
)
def test_flags_that_cannot_be_read_are_an_error(sigtrail, flags, cause):
    message = sigtrail.error(*check(sigtrail, flags))
    assert cause in message
