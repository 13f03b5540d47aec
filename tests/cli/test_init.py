"""What `init` takes for a project's interface, judged by what `check` then fails on."""

import shutil
import subprocess

import pytest
import yaml
from git_tools import commit_all, git
from harness import build_library, write_files

HEADERS = [
    "include/kit/kit.h",
    "include/kit/extra.h",
    "include/kit/core/state.h",
    "src/plugin.h",
    "src/table.h",
    "contrib/zip/include/zip.h",
    "third_party/json/json.h",
    "tests/helper.h",
]
INSTALLED = {"kit", "extra", "plugin"}
CMAKE_START = "cmake_minimum_required(VERSION 3.23)\nproject(kit NONE)\n"
SCRIPTS = {
    "cmake lists": {
        "CMakeLists.txt": CMAKE_START
        + """
set(names kit extra) # core/state.h is ours
foreach(name IN LISTS names)
  list(APPEND headers "${PROJECT_SOURCE_DIR}/include/${PROJECT_NAME}/${name}.h")
endforeach()
INSTALL(FILES ${headers} DESTINATION include/kit)
install(FILES src/table.h DESTINATION share/doc)
add_subdirectory(src)
""",
        "src/CMakeLists.txt": """
if(WIN32)
  install(FILES table.h TYPE INCLUDE)
elseif(NOT APPLE)
  install(FILES plugin.h TYPE INCLUDE)
else()
  install(FILES table.h TYPE INCLUDE)
endif()
""",
    },
    "cmake folders and functions": {
        "CMakeLists.txt": CMAKE_START
        + """
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/cmake)
include(Publish)
install(DIRECTORY include/ DESTINATION include FILES_MATCHING PATTERN "*.h" PATTERN core EXCLUDE)
file(GLOB_RECURSE own CONFIGURE_DEPENDS src/*.h)
list(FILTER own EXCLUDE REGEX "tab.e\\\\.h$")
publish(include ${own})
""",
        "cmake/Publish.cmake": """
function(publish folder)
  install(FILES ${ARGN} DESTINATION ${folder})
endfunction()
""",
    },
    "cmake targets and copies": {
        "CMakeLists.txt": CMAKE_START
        + """
add_library(kit INTERFACE)
target_sources(kit PRIVATE FILE_SET own TYPE HEADERS FILES src/table.h
                   INTERFACE FILE_SET HEADERS FILES include/kit/kit.h)
set_target_properties(kit PROPERTIES PUBLIC_HEADER "include/kit/extra.h")
install(TARGETS kit FILE_SET HEADERS DESTINATION include PUBLIC_HEADER DESTINATION include)
configure_file(src/plugin.h staged/plugin.h COPYONLY)
install(DIRECTORY ${CMAKE_BINARY_DIR}/staged/ DESTINATION include)
"""
    },
    "make": {
        "config.mk": "PUBLIC := $(wildcard include/kit/*.h)\n",
        "Makefile": """include config.mk
NAMES = plugin
install: # src/table.h is ours
\tmkdir -p $(PREFIX)/include
\tinstall -m 644 $(PUBLIC) \\
\t    $(PREFIX)/include
\t@for f in $(NAMES:%=src/%.h); do cp "$$f" $(PREFIX)/include; done
uninstall:
\tcp src/table.h $(PREFIX)/include
""",
    },
    "make through a staging folder": {
        "Makefile": """STAGE ?= $(abspath out)
EXPORTS := plugin.h $(patsubst include/%,%,$(wildcard include/*/*.h))
install: stage
\tmkdir -p $(PREFIX)/include && cp -r $(STAGE)/include/* $(PREFIX)/include/
stage: $(addprefix $(STAGE)/include/,$(EXPORTS))
$(STAGE)/include/%.h: src/%.h
\tinstall -D $< $@
$(STAGE)/include/%.h: include/%.h
\tinstall -D $< $@
"""
    },
    "automake": {
        "Makefile.am": "nobase_include_HEADERS = include/kit/kit.h \\\n\tinclude/kit/extra.h\n",
        "src/Makefile.am": "pkginclude_HEADERS = $(srcdir)/plugin.h\nnoinst_HEADERS = table.h\n",
    },
    "meson": {
        "meson.build": """project('kit')
install_subdir('include' / meson.project_name(), install_dir: get_option('includedir'),
               exclude_directories: ['core'])
headers = []
subdir('src')
install_headers(headers, subdir: 'kit')
""",
        "src/meson.build": """# 'table.h' is ours
foreach name : ['plugin']
  if get_option('plugins') == true
    headers += files(name + '.h')
  endif
endforeach
""",
    },
}


def stem(path):
    return path.rpartition("/")[2].partition(".")[0]


def declare(folder, headers, parameter):
    return write_files(folder, {name: f"int {stem(name)}({parameter});\n" for name in headers})


def release(sigtrail, files):
    """Tags the files, and returns what `init` prints."""
    git(write_files(sigtrail.folder, files), "init")
    commit_all(sigtrail.folder, "v1.0")
    return sigtrail.text("init", status=0)


def settings(sigtrail):
    return yaml.safe_load((sigtrail.folder / ".sigtrail.yml").read_text())


def broken(sigtrail):
    changes = sigtrail.json("check", status=1)["changes"]
    return {c["name"] for c in changes if c["public"] and c["severity"].endswith("-break")}


def really_installed(folder, prefix):
    """Has the build system say so."""
    if (folder / "CMakeLists.txt").exists():
        build = prefix / "build"
        commands = [["cmake", "-B", build], ["cmake", "--install", build, "--prefix", prefix]]
    else:
        commands = [["make", "install", f"PREFIX={prefix}"]]
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {header.stem for header in (prefix / "include").rglob("*.h")}


@pytest.mark.parametrize("system", SCRIPTS)
def test_the_installed_headers_are_public(sigtrail, tmp_path_factory, system):
    declare(sigtrail.folder, HEADERS, "void")
    said = release(sigtrail, SCRIPTS[system])
    assert "not installed: include/kit/core, src/table.h\n" in said
    assert "third-party: contrib, third_party\n" in said and "docs: tests\n" in said
    assert "do not show" not in said
    declare(sigtrail.folder, HEADERS, "int flags")
    assert broken(sigtrail) == INSTALLED
    if system.startswith(("cmake", "make")):
        assert really_installed(sigtrail.folder, tmp_path_factory.mktemp("prefix")) == INSTALLED


@pytest.mark.parametrize("system", ["cmake lists", "make", "meson"])
def test_scripts_from_windows_in_a_folder_with_spaces(sigtrail, system):
    sigtrail.folder = declare(sigtrail.folder / "my kit", HEADERS, "void")
    files = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in SCRIPTS[system].items()}
    assert "not installed: include/kit/core, src/table.h\n" in release(sigtrail, files)


def test_a_header_that_joins_an_installed_folder_is_public_too(sigtrail):
    declare(sigtrail.folder, HEADERS, "void")
    release(sigtrail, SCRIPTS["make"])
    commit_all(declare(sigtrail.folder, ["include/kit/later.h"], "void"), "v1.1")
    declare(sigtrail.folder, ["include/kit/later.h", "include/kit/core/state.h"], "int flags")
    assert broken(sigtrail) == {"later"}


def test_each_side_installs_by_its_own_scripts(sigtrail):
    def install(*names):
        files = " ".join(f"src/{name}.h" for name in names)
        return {"CMakeLists.txt": f"install(FILES {files} TYPE INCLUDE)\r\n"}

    top = sigtrail.folder
    git(top, "init")
    sigtrail.folder = declare(top / "my kit", ["src/a.h", "src/b.h", "src/c.h", "src/d.h"], "void")
    commit_all(write_files(top, {f"my kit/{k}": v for k, v in install("a", "b").items()}), "v1.0")
    assert "installed: src/a.h, src/b.h\n" in sigtrail.text("init", status=0)

    declare(write_files(sigtrail.folder, install("a", "b", "c")), ["src/c.h", "src/d.h"], "int x")
    sigtrail.run("check", status=0)
    write_files(sigtrail.folder, install("a", "c"))
    assert broken(sigtrail) == {"b", "b.h"}
    (write_files(sigtrail.folder, install("a", "b", "c")) / "src/b.h").unlink()
    git(top, "add", "--update")
    assert broken(sigtrail) == {"b", "b.h"}

    commit_all(top, "v2.0")
    sigtrail.folder = declare(sigtrail.folder, ["src/c.h", "src/d.h"], "void") / "src"
    assert broken(sigtrail) == {"c"}
    (top / "my kit/src/a.h").rename(top / "my kit/src/a.h.in")
    git(write_files(top / "my kit", install("a")), "add", "--all")
    assert broken(sigtrail) == {"c", "c.h"}
    write_files(top / "my kit", install("a", "${more}"))
    assert "do not show all the headers" in sigtrail.error("check")


@pytest.mark.parametrize(
    "script",
    [
        "vendor_list(more)\ninstall(FILES src/plugin.h ${more} DESTINATION include)",
        "install(FILES src/plugin.h TYPE INCLUDE)\nset(x a)\n"
        + "set(x ${x}${x}${x})\n" * 40
        + "macro(again)\nagain()\nagain()\nendmacro()\nagain()",
    ],
    ids=["unknown", "endless"],
)
def test_rules_that_are_not_understood_hide_no_header(sigtrail, script):
    declare(sigtrail.folder, HEADERS, "void")
    assert "do not show every header" in release(sigtrail, {"CMakeLists.txt": script})
    declare(sigtrail.folder, HEADERS, "int flags")
    assert broken(sigtrail) == INSTALLED | {"state"}


def bindings(module, keyword):
    return f"""#include <pybind11/pybind11.h>
namespace py = pybind11;
static int grow(int by) {{ return by; }}
PYBIND11_MODULE({module}, m) {{ m.def("grow", &grow, py::arg("{keyword}")); }}
"""


@pytest.mark.parametrize("module", ["_native", "TORCH_EXTENSION_NAME"])
def test_bindings_are_public_but_not_what_lies_beside_them(sigtrail, module):
    def version(word):
        return {
            "setup.py": f"def {word}(): pass\nCppExtension('kit._native', ['csrc/bind.cpp'])\n",
            "kit/__init__.py": "from ._native import grow\n",
            "csrc/bind.cpp": bindings(module, word),
            "csrc/kernels.h": f"int {word}(void);\n",
            "csrc/generate.py": f"def {word}(): pass\n",
            "examples/toy.cpp": bindings("toy", word),
        }

    assert "docs: examples\n" in release(sigtrail, version("by"))
    (sigtrail.folder / "csrc/bind.cpp").rename(sigtrail.folder / "csrc/module.cpp")
    sigtrail.run("check", status=0)
    (sigtrail.folder / "csrc/module.cpp").unlink()
    write_files(sigtrail.folder, version("amount"))
    assert broken(sigtrail) == {"kit.grow"}


def test_a_lone_module_beside_its_bindings_stays_public(sigtrail):
    def version(word):
        return {
            "CMakeLists.txt": "",
            "kit.h": "int kit(void);\n",
            "python/setup.py": "setup(py_modules=['kit'])\n",
            "python/bind.cpp": bindings("_kit", "by"),
            **dict.fromkeys(["python/kit.py", "python/kit_test.py"], f"def {word}(): pass\n"),
        }

    release(sigtrail, version("run"))
    write_files(sigtrail.folder, version("stop"))
    assert broken(sigtrail) == {"kit.run"}


def build_archive(path, function):
    path.parent.mkdir(parents=True, exist_ok=True)
    member = path.with_suffix(".o")
    source = f"int {function}(void) {{ return 0; }}".encode()
    subprocess.run(["gcc", "-c", "-x", "c", "-", "-o", member], input=source, check=True)
    subprocess.run(["ar", "rcs", path, member], check=True)
    member.unlink()


def test_the_installed_libraries_are_public_with_their_generated_headers(sigtrail):
    build = sigtrail.folder / "build"
    for name in ["libkit2.a", "libhelpers.a", "lib/libgtest.a", "_deps/z/libz.a"]:
        build_archive(build / name, "kit")
    build_library(build / "tests/libmock.so", "int mock;")
    files = {
        ".gitignore": "build\n",
        "CMakeLists.txt": "set_target_properties(kit PROPERTIES OUTPUT_NAME kit2)\n"
        "install(TARGETS kit)\n",
        "include/kit.h": '#include "kit_export.h"\nKIT_API int kit(void);\n',
        "build/CMakeCache.txt": "",
        "build/kit_export.h": "#define KIT_API extern\n",
        "build/probe.h": "int probe(void);\n",
    }
    assert "not installed: build/libhelpers.a\n" in release(sigtrail, files)
    assert settings(sigtrail)["inputs"] == ["include", "build/libkit2.a", "build/kit_export.h"]
    assert sigtrail.json("check", status=0)["gaps"] == []
    build_archive(build / "libkit2.a", "other")
    assert broken(sigtrail) == {"kit"}


def test_a_git_baseline_is_compared_without_the_build(sigtrail):
    build_library(sigtrail.folder / "build/libkit.so", "int kit;")
    git(declare(write_files(sigtrail.folder, {".gitignore": "build\n"}), ["kit.h"], "void"), "init")
    commit_all(sigtrail.folder, "v1.0")
    sigtrail.run("init", "--baseline", "git:.@v1.0", status=0)
    sigtrail.run("check", status=0)


def test_a_build_in_the_source_does_not_hide_a_template(sigtrail):
    files = {".gitignore": "kit.h\nout\n", "kit.h.in": "int kit(void);\n", "gen.py": "x = 1\n"}
    declare(sigtrail.folder, ["kit.h", "out/include/kit.h"], "void")
    assert "ignored: kit.h, out\n" in release(sigtrail, files)
    assert settings(sigtrail)["inputs"] == "kit.h.in"
    shutil.rmtree(sigtrail.folder / "out")
    declare(sigtrail.folder, ["kit.h.in"], "int flags")
    assert broken(sigtrail) == {"kit"}
