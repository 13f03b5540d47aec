"""Which C++ symbols are public, and the ways to ask for one."""

import pytest
from harness import Sigtrail, build_library, changes_of, write_files

OLD_SYMBOL = "_ZNK3lib5Shape5scaleEPKci"
NEW_SYMBOL = "_ZNK3lib5Shape5scaleEPKcj"


def release(folder, source, header=None):
    if header:
        write_files(folder, {"foo.hpp": header})
        source = f'#include "foo.hpp"\n{source}'
    return build_library(folder / "libfoo.so", source, compiler="g++", language="c++").parent


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("mangled"))
    for version, count in (("1", "int"), ("2", "unsigned")):
        source = f"""namespace lib {{
        struct Shape {{ int scale(const char *, {count}) const; int scale(double); }};
        int Shape::scale(const char *, {count}) const {{ return 1; }}
        int Shape::scale(double) {{ return 2; }} }}"""
        folder = release(sigtrail.folder / version, source)
        sigtrail.run("add", folder, "--package", "foo", "--version", version)
    return sigtrail


def test_the_report_names_the_parameter(stored):
    text = stored.text("diff", "foo@1", "foo@2")
    assert "parameter 2: int → unsigned int" in text
    assert "_ZN" not in text


@pytest.mark.parametrize(
    "name, present, changed",
    [
        (OLD_SYMBOL, ["1", "1"], True),
        (NEW_SYMBOL, ["2", "2"], True),
        ("_ZN3lib5Shape5scaleEd", ["1", "2"], False),
        ("lib::Shape::scale", ["1", "2"], True),
        ("Shape::scale", ["1", "2"], True),
        ("scale", ["1", "2"], True),
        ("lib::Shape::scale(char const*, int) const", ["1", "1"], True),
        ("lib::Shape::scale(charconst*,unsignedint)const", ["2", "2"], True),
        ("Shape::scale(const char *, int) const", ["1", "1"], True),
        ("lib::Shape::scale(double)", ["1", "2"], False),
    ],
)
def test_when(stored, name, present, changed):
    (match,) = stored.json("when", name, status=0)["matches"]
    assert match["present"] == [present]
    assert [event["kind"] for event in match["events"]] == ["signature-changed"] * changed


def test_an_unknown_overload_suggests_the_name(stored):
    for name in ("_ZN3lib5Shape5scaleEf", "lib::Shape::scale(float)"):
        assert "\n  lib::Shape::scale\n" in stored.text("when", name, status=1)


def test_show_and_search(stored):
    shown = stored.text("show", "lib::Shape::scale", status=0)
    assert NEW_SYMBOL in shown and "lib::Shape::scale(double)" in shown
    found = stored.json("search", "scale", status=0)["matches"]
    assert [match["name"] for match in found] == ["lib::Shape::scale"]


def test_headers_decide_which_symbols_count(tmp_path):
    header = """namespace lib { inline namespace v1 {
    int keep();
    struct Base { virtual ~Base(); };
    template <class T> struct Shared { T get() { return 1; } };
    template <class T> struct Copied { T get() { return 1; } };
    extern template struct Shared<int>;
    } }"""
    keep = "int lib::keep() { return 0; }"
    rest = """lib::Base::~Base() {} template struct lib::Shared<int>;
    namespace lib { int secret() { return Copied<int>().get(); } }"""
    old, new = release(tmp_path / "old", keep + rest, header), release(
        tmp_path / "new", keep, header
    )
    report = Sigtrail(tmp_path).json("diff", old, new, "--all")
    removed = {each["name"]: each for each in changes_of(report, kind="symbol-removed")}
    assert {name for name, change in removed.items() if not change["public"]} == {
        "lib::secret",
        "lib::v1::Copied::get",
    }
    for name in ("lib::v1::Base", "lib::v1::Shared::get"):
        assert removed[name]["severity"] == "abi-break"


def test_the_history_of_a_type_says_what_replaced_it(sigtrail, tmp_path):
    for version, name in ("1", "View"), ("2", "Span"):
        source = f"struct {name} {{}};" + "".join(f"void {f}({name}) {{}}" for f in "abc")
        path = tmp_path / version / "libfoo.so"
        build_library(path, source, "-g", compiler="g++", language="c++")
        sigtrail.run("add", path, "--package", "foo", "--version", version)
    (event,) = sigtrail.json("when", "View")["matches"][0]["events"]
    assert (event["kind"], event["new"], event["version"]) == ("type-replaced", "Span", "2")
