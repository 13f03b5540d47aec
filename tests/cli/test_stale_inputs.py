"""An older copy among the inputs must not speak for the newer one."""

import zipfile

import pytest
from harness import build_library, write_files

CHECK = "check", "--baseline", "../api.sigtrail"
GUARDED = "#ifndef KIT_H\n#define KIT_H\n{}\n#endif\n"


def start(sigtrail, files, *inputs):
    sigtrail.folder = write_files(sigtrail.folder / "kit", files)
    sigtrail.run(*CHECK, *inputs, "--update", status=0)


@pytest.mark.parametrize(
    "real, copy, form, edited",
    [
        ("include/kit.h", "attic/include/kit.h", "{}", "long get(void);"),
        ("include/kit.h", "attic/include/kit.h", GUARDED, "int fetch(void);"),
        ("include/kit.h", "build/include/kit.h", "{}", "int fetch(void);"),
        ("src/kit.h", "build/kit.h", "{}", "long get(void);"),
    ],
)
def test_a_stale_header_is_named(sigtrail, real, copy, form, edited):
    header = form.format("int get(void);")
    start(sigtrail, {real: header, copy: header})
    sigtrail.run(*CHECK, status=0)
    write_files(sigtrail.folder, {real: form.format(edited)})
    (part,) = sigtrail.json(*CHECK, status=(1, 3))["unread"]
    assert real in part["reason"] and copy in part["reason"]


def test_headers_may_share_a_name(sigtrail):
    start(sigtrail, {"a/include/util.h": "int a(void);", "b/include/util.h": "int b(void);"})
    write_files(sigtrail.folder, {"b/include/util.h": "int b(void); int c(void);"})
    assert sigtrail.json(*CHECK, status=0)["complete"]


def test_a_stale_module_is_named(sigtrail):
    module = "def get(): pass\n"
    start(sigtrail, {"staged/kit/__init__.py": module, "src/kit/__init__.py": module}, "src")
    sigtrail.run(*CHECK, "staged", "src", status=0)
    write_files(sigtrail.folder, {"src/kit/__init__.py": "def fetch(): pass\n"})
    (part,) = sigtrail.json(*CHECK, "staged", "src", status=3)["unread"]
    assert part["file"] == "kit/__init__.py"


@pytest.mark.parametrize(
    "stale, fresh", [("libkit.so.1.0", "libkit.so.1.1"), ("a/libkit.so.1.0", "b/libkit.so.1.0")]
)
def test_a_stale_library_hides_no_change(sigtrail, stale, fresh):
    source = "struct box {{ {} n; }}; int get(struct box *box) {{ return box->n; }}"
    flags = "-g", "-Wl,-soname,libkit.so.1"
    build_library(sigtrail.folder / "kit" / stale, source.format("int"), *flags)
    start(sigtrail, {})
    build_library(sigtrail.folder / fresh, source.format("long"), *flags)
    sigtrail.run(*CHECK, status=(1, 3))


@pytest.mark.parametrize(
    "other, clashes",
    [("kit-1.1", True), ("kit-1.0.1", True), ("kit-1.0-2", False), ("addon-3.0", False)],
)
def test_a_side_has_one_version_of_a_package(sigtrail, other, clashes):
    for index, name in enumerate(["kit-1.0", other]):
        with zipfile.ZipFile(sigtrail.folder / f"{name}.zip", "w") as archive:
            archive.writestr(f"part{index}.py", "size = 1\n")
    done = sigtrail.run("dump", "*.zip", status=2 if clashes else 0)
    assert all((f"{name}.zip" in done.stderr) == clashes for name in ("kit-1.0", other))


def test_a_first_baseline_takes_no_empty_folder(sigtrail):
    sigtrail.folder = write_files(sigtrail.folder / "kit", {"include/kit.h": "int get(void);"})
    (sigtrail.folder / "lib").mkdir()
    assert "lib: the folder is empty" in sigtrail.error(*CHECK, "include", "lib", "--update")
    sigtrail.run(*CHECK, "include", "--update", status=0)
