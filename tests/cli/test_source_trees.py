"""Source trees that were never built, and --path."""

from harness import write_files

TEMPLATE = """\
/* @brief Written by ada@example.org, @YEAR@ */
#include "config.h"
#define DEMO_MAJOR ${demo:Major}
#define DEMO_SUFFIX "${demo:Suffix}"
#define DEMO_API @DEMO_EXPORT@
#cmakedefine DEMO_THREADS
#cmakedefine01 DEMO_FAST
@EXTRA_INCLUDES@
#if @HAVE_GPU@
#include <@GPU_HEADER@>
#endif
typedef @INDEX@ demo_index;
DEMO_API int demo_run(demo_index index, char name[@LENGTH@]);
"""


def headers_of(snapshot):
    return [line.split()[1] for line in snapshot.splitlines() if line.startswith("header ")]


def test_a_template_is_the_api_and_src_include_is_not(sigtrail, tmp_path):
    files = {
        "Makefile": "",
        "src/demo.h.in": TEMPLATE,
        "src/config.h.cmake": "#cmakedefine DEMO_SIZE @SIZE@\n",
        "src/include/core.h": "int core(void);\n",
        "contrib/extra/include/extra.h": "int extra(void);\n",
    }
    old = write_files(tmp_path / "old", files)
    new = write_files(tmp_path / "new", {**files, "src/demo.h.in": TEMPLATE + "int added(void);\n"})
    assert headers_of(sigtrail.text("dump", old)) == ["config.h", "demo.h"]
    report = sigtrail.json("diff", old, new)
    assert [change["name"] for change in report["changes"]] == ["added"]
    assert not report["gaps"]
    assert headers_of(sigtrail.text("dump", old, "--path", "src/include")) == ["core.h"]


def test_a_settings_template_does_not_hide_src_include(sigtrail, tmp_path):
    files = {"Makefile": "", "src/config.h.in": "", "src/include/demo.h": "int run(void);\n"}
    assert headers_of(sigtrail.text("dump", write_files(tmp_path / "tree", files))) == ["demo.h"]


def test_a_built_header_replaces_its_template(sigtrail, tmp_path):
    files = {"src/demo.h.in": "#define LIMIT @N@\n", "out/include/demo.h": "#define LIMIT 77\n"}
    snapshot = sigtrail.text("dump", write_files(tmp_path / "tree", files))
    assert headers_of(snapshot) == ["demo.h"]
    assert "77" in snapshot


def test_path_narrows_and_names_stay(sigtrail, tmp_path):
    files = {
        "CMakeLists.txt": "",
        "api/python/demo/__init__.py": "def top(): pass\n",
        "api/python/demo/layers/__init__.py": "def layer(): pass\n",
        "tools/helper/__init__.py": "def assist(): pass\n",
    }
    tree = write_files(tmp_path / "tree", files)
    assert "python demo.top " in sigtrail.text("dump", tree)
    narrow = sigtrail.text("dump", tree, "--path", "api/python/demo/layers/", "--path", "tools")
    assert "python demo.layers.layer " in narrow and "python helper.assist " in narrow
    assert "demo.top" not in narrow
    assert "--path nowhere" in sigtrail.error("dump", tree, "--path", "nowhere")


def test_an_include_folder_is_read_whole_though_it_holds_another(sigtrail, tmp_path):
    files = {"demo/api.h": "int api(void);\n", "bundled/include/part.h": "int part(void);\n"}
    folder = write_files(tmp_path / "prefix" / "include", files)
    for given in folder, "prefix/include", "prefix":
        assert headers_of(sigtrail.text("dump", given)) == ["demo/api.h", "part.h"]
