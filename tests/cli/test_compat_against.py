"""`compat --against` with inputs, stacks and series of versions."""

import formats
import pytest
from harness import build_library, write_files
from packaging_tools import wheel_bytes
from upgrades import NEW, OLD, make_upgrade


def blockers_of(report):
    return {
        (fit["package"], blocker["name"], blocker["location"]["line"])
        for fit in formats.validate("compat", report)["packages"]
        for blocker in fit["blockers"]
    }


def test_a_stack_needs_no_database(sigtrail):
    make_upgrade(sigtrail.folder)
    before = blockers_of(sigtrail.json("compat", "mine", "--against", "old", status=1))
    assert before == {("core", "core.never_there", 7)}
    assert blockers_of(sigtrail.json("compat", "mine", "--against", "new")) - before == {
        ("core", "core.legacy", 2),
        ("core", "core.load", 4),
        ("gpu-runtime", "gpu_reset", 3),
    }
    assert not sigtrail.database.exists()


def test_a_wheel_and_a_folder_are_inputs(sigtrail):
    files = {
        "core.whl": wheel_bytes("core", "2.0", NEW["core 2.0"]),
        "a.py": "import core\ncore.spare",
    }
    write_files(write_files(sigtrail.folder, files) / "tree", OLD["core 1.0"])
    report = sigtrail.json("compat", "a.py", "--against", "core.whl", status=1)
    assert blockers_of(report) == {("core", "core.spare", 2)}
    assert report["packages"][0]["against"] == "2.0"
    assert "no known blocker" in sigtrail.text("compat", "a.py", "--against", "tree", status=0)
    assert "lost/core.whl: No such" in sigtrail.error(
        "compat", "a.py", "--against", "lost/core.whl"
    )
    assert "an input or a stack" in sigtrail.error("compat", "a.py", "--against", "core")


@pytest.mark.parametrize("other, status", [("", 1), ("#include <other.h>\n", 0)])
def test_a_c_name_that_an_unknown_header_may_declare_is_no_blocker(sigtrail, other, status):
    source = f"#include <gpu.h>\n{other}int main(void) {{ return gpu_reset(); }}\n"
    write_files(sigtrail.folder, {"main.c": source, "lib/gpu.h": "int gpu_open(int);\n"})
    (fit,) = sigtrail.json("compat", "main.c", "--against", "lib", status=status)["packages"]
    assert fit["blockers" if status else "unchecked"][0]["name"] == "gpu_reset"


def test_a_name_of_which_only_a_versioned_one_is_left_is_a_blocker(sigtrail):
    source = "#include <gpu.h>\n#include <other.h>\nPFN_open gone;\nPFN_close others;\n"
    write_files(sigtrail.folder, {"main.c": source, "lib/gpu.h": "typedef int PFN_open_v2;\n"})
    report = sigtrail.json("compat", "main.c", "--against", "lib", status=1)
    assert blockers_of(report) == {("lib", "PFN_open", 3)}


def test_a_binary_is_checked_against_a_library(sigtrail):
    for side, more in {"old": "void kit_b(void) {}", "new": ""}.items():
        build_library(sigtrail.folder / side / "libkit.so", f"void kit_a(void) {{}} {more}")
    user = "void kit_b(void); void f(void) { kit_b(); }"
    build_library(sigtrail.folder / "libuser.so", user, "-Lold", "-lkit")
    sigtrail.run("compat", "libuser.so", "--against", "old", status=0)
    assert "kit_b" in sigtrail.text("compat", "libuser.so", "--against", "new", status=1)


def test_a_partial_version_means_the_newest_of_its_series(sigtrail):
    for version, name in {"1.2.1": "f", "1.2.9": "g", "1.2.10rc1": "f", "1.20.0": "f"}.items():
        folder = write_files(sigtrail.folder / version, {"demo.py": f"def {name}(): pass\n"})
        sigtrail.run("add", folder, "--package", "demo", "--version", version, status=0)
    write_files(sigtrail.folder, {"a.py": "from demo import f\n"})
    assert sigtrail.json("compat", "a.py", "--against", "demo@1.2", status=1)["against"] == "1.2.9"
    assert sigtrail.json("compat", "a.py", "--against", "demo@1", status=0)["against"] == "1.20.0"
    assert "demo@1.3 is not in" in sigtrail.error("compat", "a.py", "--against", "demo@1.3")
