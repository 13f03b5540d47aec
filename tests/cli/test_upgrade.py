"""`diff STACK STACK` and `diff --used-by`."""

import json
import os
import subprocess
import sys

import formats
import pytest
from harness import Sigtrail, build_library, changes_of, write_files
from packaging_tools import serving, tar_bytes, using_index, wheel_bytes
from stack_tools import installed_files
from upgrades import NEW, OLD, install_stack, make_upgrade

pytestmark = pytest.mark.usefixtures("tidy_scratch")
FILLER = {"filler 1": {"filler.py": ""}}
MINE = ("diff", "old", "new", "--used-by", "mine")


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    return Sigtrail(make_upgrade(tmp_path_factory.mktemp("upgrade")))


def upgrade(sigtrail, old, new, mine=None, *options, **expected):
    install_stack(sigtrail.folder / "old", {**old, **FILLER})
    install_stack(sigtrail.folder / "new", {**new, **FILLER})
    write_files(sigtrail.folder / "mine", mine or {})
    report = sigtrail.json(*MINE[: 5 if mine else 3], *options, **expected)
    return formats.validate("diff", report)


def rows_of(report, *keys):
    return {row["package"]: tuple(row[key] for key in keys) for row in report["packages"]}


def uses_of(report, effect="fails"):
    return [
        (use["package"], use["name"], use["file"], use["line"])
        for use in report["affected"]
        if use["effect"] == effect
    ]


def runs_with(sigtrail, side, statement):
    path = os.pathsep.join(str(sigtrail.folder / folder) for folder in (side, "mine"))
    command = [sys.executable, "-BS", "-c", statement]
    return not subprocess.run(command, env={"PYTHONPATH": path}, capture_output=True).returncode


def test_each_package_has_a_row_and_each_change_a_package(moved):
    report = formats.validate("diff", moved.json("diff", "old", "new", status=1))
    assert rows_of(report, "old", "new", "status", "verdict", "old_package") == {
        "core": ("1.0", "2.0", "changed", "api-break", None),
        "dropped": ("0.3", None, "removed", "api-break", None),
        "fresh": (None, "0.1", "added", "compatible", None),
        "gpu-runtime": ("12.8", "13.2", "changed", "abi-break", "gpu-runtime-cu12"),
        "plugin": ("1.0", "1.0", "unchanged", "none", None),
    }
    assert changes_of(report, "gpu_reset")[0]["package"] == "gpu-runtime"
    assert changes_of(report, "core.spare")[0]["package"] == "core"
    assert (report["verdict"], report["complete"], report["affected"]) == ("abi-break", True, [])


def test_a_stack_against_itself_is_a_go(moved):
    assert "Go. " in moved.text("diff", "old", "old", "--strict", status=0)


def test_used_by_lists_only_what_fails_or_shifts_with_its_line_and_fix(moved):
    report = formats.validate("diff", moved.json(*MINE, status=1))
    app = "mine/app/__init__.py"
    assert {(c["name"], c["member"]): c["uses"] for c in report["changes"]} == {
        ("gpu_reset", None): [{"file": "mine/kernel.c", "line": 3, "stage": "import"}],
        ("core.legacy", None): [{"file": app, "line": 2, "stage": "import"}],
        ("core.load", "strict"): [{"file": app, "line": 4, "stage": "call"}],
        ("core.blend", "right"): [{"file": app, "line": 5, "stage": "call"}],
    }
    fixes = {use["name"]: use["fix"] for use in report["affected"]}
    assert fixes["core.legacy"] == "from core.compat import legacy"
    assert fixes["core.load"] == "drop strict, or keep core 1.0"
    assert uses_of(report, "shifts") == [("core", "core.blend", app, 5)]
    assert report["already_broken"] == 1
    assert "already broken  core.never_there" in moved.text(*MINE, "--verbose")
    assert runs_with(moved, "old", "import app") and not runs_with(moved, "new", "import app")


def test_stage_exclude_package_and_fail_on_narrow_it(moved):
    def names(*options, status=1):
        return {use["name"] for use in moved.json(*MINE, *options, status=status)["affected"]}

    assert names("--stage", "import") == {"core.legacy", "gpu_reset"}
    assert names("--exclude", "app") == {"gpu_reset"}
    assert names("--package", "gpu_runtime_cu12") == {"gpu_reset"}
    assert "core.legacy" in names("--package", "core", "--fail-on", "abi", status=0)
    assert "neither stack has" in moved.error(*MINE, "--package", "other")


def test_evidence_that_no_changed_package_has_is_no_go(moved):
    only_python = [*MINE, "--package", "core"]
    assert "nothing to analyse" in moved.error(*only_python, "--evidence", "headers")
    moved.run(*only_python, "--evidence", "headers,python", status=1)


def test_a_folder_may_be_read_as_one_release_but_pins_may_not(moved):
    write_files(moved.folder, {"pins.txt": "core==1.0\n"})
    assert "pins.txt is a stack of packages, but mine is" in moved.error("diff", "pins.txt", "mine")
    assert "read as one release each" in moved.run("diff", "old", "mine").stderr
    assert "nowhere: No such file" in moved.error("diff", "old", "nowhere")
    for arguments in (["--old", "old", "--new", "new"], ["old", "new", "--path", "core"]):
        report = moved.json("diff", *arguments)
        assert "packages" not in report and changes_of(report, kind="parameter-removed")


def test_another_package_blocks_only_at_import(sigtrail):
    users = {
        "eager 1": {"eager/__init__.py": "from core import spare\n"},
        "lazy 1": {"lazy/__init__.py": "import core\ndef f(): core.spare()\n"},
        "careful 1": {"careful.py": "try: from core import spare\nexcept ImportError: pass\n"},
        "tested 1": {"tested/__init__.py": "", "tested/tests/a.py": "from core import spare\n"},
        "flat 1": {"flat/__init__.py": "", "flat/test_a.py": "from core import spare\n"},
    }
    mine = {"main.py": "import core\ncore.steady()\n"}
    report = upgrade(sigtrail, {**OLD, **users}, {**NEW, **users}, mine, status=1)
    blocks = {use["user"]: use["blocker"] for use in report["affected"]}
    assert blocks == {"eager": True, "lazy": False}
    assert [(c["name"], c["uses"]) for c in report["changes"]] == [("core.spare", [])]
    assert not runs_with(sigtrail, "new", "import eager")
    assert runs_with(sigtrail, "new", "import lazy, careful, tested")


def test_a_new_release_that_needs_more_of_an_unchanged_package_blocks(sigtrail):
    rest = {"base 1": {"base.py": "x = 1\n"}, "stale 1": {"stale.py": "from base import z\n"}}
    old, new = (
        {"top 1": {"top.py": "from base import x\n"}},
        {"top 2": {"top.py": "from base import x, y\n"}},
    )
    report = upgrade(
        sigtrail, {**old, **rest}, {**new, **rest}, {"main.py": "import top"}, status=1
    )
    assert uses_of(report) == [("top", "base.y", "top.py", 1)]
    assert "Already broken before the move: 1 problem" in sigtrail.text(*MINE)
    assert runs_with(sigtrail, "old", "import top") and not runs_with(sigtrail, "new", "import top")


def test_a_library_of_another_package_that_no_longer_loads(sigtrail):
    def library(name, source, *flags):
        path = sigtrail.folder / "build" / name
        return build_library(path, source, f"-Wl,-soname,{name}", *flags).read_bytes()

    old = library("libbase.so.1", "void base_a(void) {} void base_b(void) {}")
    users = {
        f"top-{x} 1": {
            f"top/libtop_{x}.so": library(
                f"libtop_{x}.so", f"void base_{x}(void); void f() {{ base_{x}(); }}", "libbase.so.1"
            )
        }
        for x in "ab"
    }
    new = library("libbase.so.1", "void base_a(void) {}")
    report = upgrade(
        sigtrail,
        {"base 1": {"base/libbase.so.1": old}, **users},
        {"base 2": {"base/libbase.so.1": new}, **users},
    )
    assert uses_of(report) == [("base", "base_b", "top/libtop_b.so", None)]
    assert report["affected"][0]["change"] == changes_of(report, "base_b")[0]["id"]


def test_a_removed_package_blocks_unless_another_has_its_names(sigtrail):
    old = {
        "gone 1": {"gone.py": "x = 1\n"},
        "tools-old 1": {"shared/__init__.py": "x = 1\n", "t/include/tool.h": "int tool(void);\n"},
    }
    new = {"successor 1": old["tools-old 1"]}
    mine = {
        "main.py": "import gone\nfrom shared import x\n",
        "main.c": "#include <tool.h>\nint main(void) { return tool(); }\n",
    }
    report = upgrade(sigtrail, old, new, mine, status=1)
    assert uses_of(report) == [("gone", "gone", "mine/main.py", 1)]
    assert report["affected"][0]["fix"] == "keep gone 1"


def test_packages_that_move_together_are_checked_together(sigtrail):
    def stack(version, base):
        return {
            f"lower {version}": {"lower.py": f"class {base}:\n    def run(self): pass\n"},
            f"upper {version}": {"upper.py": f"import lower\nclass Model(lower.{base}): pass\n"},
        }

    mine = {"main.py": "import upper\nupper.Model().run()\n"}
    report = upgrade(sigtrail, stack(1, "Base"), stack(2, "Module"), mine, "--strict", status=0)
    assert (report["affected"], report["already_broken"]) == ([], 0)
    assert runs_with(sigtrail, "new", "import main")


def test_a_failing_use_without_a_change_is_reported(sigtrail):
    def toolkit(version, number):
        return {f"kit {version}": {"kit/include/cuda.h": f"#define CUDA_VERSION {number}\n"}}

    mine = {"Makefile": "all:\n\tnvcc -arch=sm_70 a.cu\n\tnvcc -arch=sm_90 a.cu\n"}
    report = upgrade(sigtrail, toolkit(1, 12080), toolkit(2, 13020), mine, status=1)
    (change,) = report["changes"]
    assert (change["name"], change["kind"]) == ("sm_70", "gpu-target-removed")
    assert change["uses"] == [{"file": "mine/Makefile", "line": 2, "stage": "import"}]


def test_a_guarded_use_and_a_removed_neighbour_are_not_listed(sigtrail):
    mine = {"main.py": "import core\ncore.load('a')\nif hasattr(core, 'spare'): core.spare()\n"}
    report = upgrade(sigtrail, OLD, NEW, mine, "--strict", status=0)
    assert (report["changes"], report["verdict"]) == ([], "none")
    assert runs_with(sigtrail, "new", "import main")


def test_an_unchecked_use_is_named_and_makes_the_result_incomplete(sigtrail):
    mine = {"main.py": "import core, sys\ngetattr(core, sys.argv[1])()\n"}
    report = upgrade(sigtrail, OLD, NEW, mine, "--strict", status=3)
    assert [(use["file"], use["line"]) for use in report["unchecked"]] == [("mine/main.py", 2)]
    assert "Go, as far as checked" in sigtrail.text(*MINE, status=0)


def test_one_version_built_twice_is_compared(sigtrail):
    report = upgrade(sigtrail, {"a 1": {"a.py": "x = y = 1\n"}}, {"a 1": {"a.py": "x = 1\n"}})
    assert rows_of(report, "status") == {"a": ("changed",), "filler": ("unchanged",)}


def test_two_wheels_of_one_version_are_compared(sigtrail):
    for side, source in (("old", "x = y = 1\n"), ("new", "x = 1\n")):
        wheel = f"{side}/a-1-py3-none-any.whl"
        content = wheel_bytes("a", "1", {"a.py": source})
        write_files(sigtrail.folder, {wheel: content, f"{side}.txt": f"./{wheel}\n"})
    report = sigtrail.json("diff", "old.txt", "new.txt", status=1)
    assert [change["name"] for change in report["changes"]] == ["a.y"]
    assert rows_of(sigtrail.json("diff", "old.txt", "old.txt"), "status") == {"a": ("unchanged",)}


def test_headers_are_read_with_those_of_the_other_packages(sigtrail):
    types = {
        "types/include/base_types.h": "#define DECLARE(name) int name(void);\n",
        "types/include/detail/include/stddef.h": "#error private to this package\n",
    }

    def stack(version, more):
        header = f"#include <stddef.h>\n#include <base_types.h>\nDECLARE(a)\n{more}"
        return {"types 1": types, f"api {version}": {"api/include/api.h": header}}

    report = upgrade(sigtrail, stack(1, "DECLARE(b)\n"), stack(2, ""), None, "--strict", status=1)
    assert [(c["name"], c["kind"]) for c in report["changes"]] == [("b", "function-removed")]
    assert report["complete"]


def test_a_bundled_copy_of_a_header_is_not_the_one_that_the_code_includes(sigtrail):
    full, cut = "int gpu_open(void);\nint gpu_reset(void);\n", "int gpu_open(void);\n"
    mine = {"main.c": "#include <gpu.h>\nint main(void) { return gpu_reset(); }\n"}

    def stack(version, original, copy):
        bundle = {"big/include/gpu.h": copy, "big/include/big.h": "int big(void);\n"}
        return {f"gpu {version}": {"gpu/include/gpu.h": original}, f"big {version}": bundle}

    assert not uses_of(upgrade(sigtrail, stack(1, full, full), stack(2, full, cut), mine))
    write_files(sigtrail.folder, {"new/gpu/include/gpu.h": cut})
    assert uses_of(sigtrail.json(*MINE)) == [("gpu", "gpu_reset", "mine/main.c", 2)]


@pytest.mark.parametrize("folder, status", [("jit/include", 1), ("jit/backends/amd/include", 0)])
def test_headers_deep_inside_a_package_are_its_own(sigtrail, folder, status):
    old = {f"{folder}/a.h": "int a(void);\n", f"{folder}/b.h": "int b(void);\n"}
    new = {f"{folder}/a.h": "int a(void);\n"}
    report = upgrade(
        sigtrail, {"jit 1": old}, {"jit 2": new}, {"m.c": "#include <b.h>\n"}, status=status
    )
    assert report["unchecked_needs"] == ([] if status else ["b.h"])


def test_a_saved_image_is_compared_with_an_environment(sigtrail):
    system = {"usr/bin/python3.11": "", "usr/lib/python3.11/os.py": ""}
    for release, files in OLD.items():
        site = "usr/local/lib/python3.11/dist-packages"
        system.update(installed_files(*release.split(), files, site=site))
    config, layer = f"{'c' * 64}.json", f"{'a' * 64}/layer.tar"
    settings = json.dumps({"os": "linux", "architecture": "amd64"})
    manifest = json.dumps([{"Config": config, "Layers": [layer]}])
    image = {config: settings, layer: tar_bytes(system), "manifest.json": manifest}
    write_files(make_upgrade(sigtrail.folder), {"image.tar": tar_bytes(image)})
    from_image = sigtrail.json("diff", "image.tar", *MINE[2:], status=1)
    assert len(uses_of(from_image)) == 3
    assert from_image["affected"] == sigtrail.json(*MINE)["affected"]


def test_pins_download_only_what_changed_and_name_what_they_could_not(sigtrail):
    for release, files in {**OLD, **NEW, "meta 1": {}, "meta 2": {}}.items():
        name, version = release.split()
        stem = name.replace("-", "_")
        wheel = {f"{stem}-{version}-py3-none-any.whl": wheel_bytes(stem, version, files)}
        write_files(sigtrail.folder / "index" / name, wheel if name != "plugin" else {})
    pins = {
        "old.txt": "core==1.0\nplugin==1.0\nmeta==1\n",
        "new.txt": "core==2.0\nplugin==1.0\nmeta==2\n",
        "lost.txt": "core==1.0\nplugin==9\nmeta==2\n",
    }
    write_files(sigtrail.folder, {**pins, "main.py": "from core import spare\n"})
    with serving(sigtrail.folder / "index") as url:
        sigtrail.environment.update(using_index(url))
        report = sigtrail.json("diff", "old.txt", "new.txt", "--used-by", "main.py", status=1)
        lost = sigtrail.json("diff", "old.txt", "lost.txt", "--strict", status=3)
    assert uses_of(report) == [("core", "core.spare", "main.py", 1)]
    assert (report["unchecked_packages"], report["complete"]) == (["plugin"], True)
    assert rows_of(formats.validate("diff", lost), "verdict", "complete") == {
        "core": ("none", True),
        "meta": ("none", True),
        "plugin": (None, False),
    }
    assert [gap["package"] for gap in lost["unread"]] == ["plugin"]


def test_a_requirement_that_lost_its_pin_is_not_a_removal(sigtrail):
    write_files(sigtrail.folder, {"old.txt": "a==1\nb==1\n", "new.txt": "a==1\nb>=1\n"})
    write_files(sigtrail.folder / "index", {"index.html": ""})
    with serving(sigtrail.folder / "index") as url:
        report = sigtrail.json("diff", "old.txt", "new.txt", status=3, **using_index(url))
    assert rows_of(report, "status", "verdict")["b"] == ("changed", None)
    assert "new.txt:2" in [gap["file"] for gap in report["unread"]]


def test_every_format_tells_the_blocker_at_its_line(moved):
    kinds = ("markdown", "sarif", "junit", "github")
    text = moved.text(*MINE, *[f"--report={kind}={kind}.out" for kind in kinds], status=1)
    markdown, sarif, junit, github = [(moved.folder / f"{k}.out").read_text() for k in kinds]
    assert "No-go. 3 uses in your code will fail" in text and "mine/kernel.c:3" in text
    comment = formats.Comment(markdown)
    assert "table" in comment.tags() and "mine/kernel.c:3" in comment.texts("code")
    results = formats.read_sarif(sarif)["results"]
    assert ("mine/kernel.c", 3) in [formats.place_of(r) for r in results if r["level"] == "error"]
    assert formats.read_junit(junit).get("failures") == "4"
    assert "mine/kernel.c" in [alert.get("file") for alert in formats.read_annotations(github)]


def test_like_uses_are_one_item_of_a_comment(sigtrail):
    upgrade(sigtrail, OLD, NEW, {"a.py": "import core\ncore.spare()\ncore.spare()\n"})
    assert "`mine/a.py:2` and 1 other place\n" in sigtrail.text(*MINE, "--format", "markdown")


def test_alerts_without_used_by_name_the_package(moved):
    alerts = formats.read_annotations(moved.text("diff", "old", "new", "--format", "github"))
    assert any("Package: core 1.0 → 2.0" in alert["message"] for alert in alerts)
    assert not any("file" in alert for alert in alerts)


def test_a_large_lock_file_fits_a_comment_and_its_text_stays_text(sigtrail):
    def stack(version, body):
        return {f"p{n} {version}": {f"p{n}.py": body} for n in range(60)}

    functions = "".join(f"def function_{n}(old_{n}, b, c): pass\n" for n in range(80))
    install_stack(sigtrail.folder / "old", stack("1|@admin<b>\x1b[2J", functions))
    install_stack(sigtrail.folder / "new", stack(2, functions.replace(", c)", ", *, c)")))
    comment = formats.Comment(sigtrail.text("diff", "old", "new", "--format", "markdown"))
    assert len(comment.texts("table_row")) == 60
    assert comment.texts("code").count("1|@admin<b>\\x1b[2J") == 60
    assert "@admin" not in comment.prose()
    assert "\x1b" not in sigtrail.text("diff", "old", "new")
