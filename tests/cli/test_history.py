"""when, show and search, on small headers and libraries."""

import pytest
from harness import Sigtrail, build_library, write_files

OLD = """
typedef struct config_v1 { int size; int rate; int mode; } config_t;
typedef enum color { RED, GREEN = 5 } color_t;
typedef int (*PFN_encode_v1)(int);
#define PFN_encode PFN_encode_v1
int create_v2(int flags);
#define create create_v2
int configure(config_t *config, color_t color);
int promised(void);
int doomed(void);
"""
NEW = """
typedef struct config_v2 { int size; int mode; } config_t;
typedef enum color { RED, BLUE = 2, GREEN = 5 } color_t;
typedef int (*PFN_encode_v1)(int);
int create_v2(int flags);
int create_v4(int flags, void *extra);
#define create create_v4
int configure(config_t *config, color_t color);
int promised(void);
"""
BOTH = "int create_v2(int f) { return f; } int configure(config_t *c, color_t k) { return k; }"
OLD_CODE = BOTH + "int doomed(void) { return 0; } int secret_helper(void) { return 1; }"
NEW_CODE = BOTH + "int create_v4(int f, void *e) { return f; } int promised(void) { return 0; }"


def add_release(sigtrail, version, header, code=None, ship_header=True):
    folder = write_files(sigtrail.folder / version, {"demo.h": header})
    if code:
        build_library(folder / "libdemo.so.1", '#include "demo.h"\n' + code)
    if not ship_header:
        (folder / "demo.h").unlink()
    sigtrail.run("add", folder, "--package", "demo", "--version", version, status=0)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    sigtrail = Sigtrail(folder, XDG_CACHE_HOME=str(folder / "cache"))
    add_release(sigtrail, "2.0", NEW, NEW_CODE)
    add_release(sigtrail, "1.9", OLD, OLD_CODE)
    add_release(sigtrail, "1.10", OLD, OLD_CODE)
    return sigtrail


def when(sigtrail, name):
    return sigtrail.json("when", name, status=0)["matches"][0]


def events(match):
    return [(event["kind"], event["previous"], event["version"]) for event in match["events"]]


def test_a_removed_alias_names_both_releases_and_the_replacement(demo):
    match = when(demo, "PFN_encode")
    assert match["present"] == [["1.9", "1.10"]]
    assert events(match) == [("macro-removed", "1.10", "2.0")]
    text = demo.text("when", "PFN_encode")
    assert "1.9 to 1.10" in text and "in 2.0" in text and "PFN_encode_v1" in text


@pytest.mark.parametrize("name", ["config_t.rate", "config_t::rate"])
def test_a_field_is_followed_through_a_renamed_tag(demo, name):
    match = when(demo, name)
    assert (match["name"], match["member"]) == ("config_t", "rate")
    assert match["present"] == [["1.9", "1.10"]]
    assert events(match) == [("field-removed", "1.10", "2.0")]
    assert when(demo, "config_t.size")["present"] == [["1.9", "2.0"]]


def test_a_shifted_field_has_the_cause_as_its_event(demo):
    assert [event["member"] for event in when(demo, "config_t.mode")["events"]] == ["rate"]
    assert when(demo, "config_t.size")["events"] == []


def test_a_parameter_is_followed_through_an_alias(demo):
    match = when(demo, "create(extra)")
    assert match["present"] == [["2.0", "2.0"]]
    assert events(match) == [("parameter-added", "1.10", "2.0")]


def test_a_parameter_goes_with_its_function(demo):
    assert events(when(demo, "create_v4(extra)")) == [("function-added", "1.10", "2.0")]


@pytest.mark.parametrize(
    "typed, name, namespace",
    [
        ("color_t.BLUE", "BLUE", "source"),
        ("color::BLUE", "BLUE", "source"),
        ("struct config_v1", "config_v1", "source"),
        ("configure()", "configure", "source"),
        ("secret_helper", "secret_helper", "symbol"),
        ("demo.h", "demo.h", "header"),
    ],
)
def test_spellings_of_a_name(demo, typed, name, namespace):
    match = when(demo, typed)
    assert (match["name"], match["namespace"]) == (name, namespace)


def test_a_library_has_only_its_own_events(demo):
    match = when(demo, "libdemo.so.1")
    assert (match["namespace"], match["events"]) == ("library", [])


def test_the_source_name_comes_before_its_symbol(demo):
    matches = demo.json("when", "doomed")["matches"]
    assert [match["namespace"] for match in matches] == ["source", "symbol"]
    assert events(matches[1]) == [("symbol-removed", "1.10", "2.0")]
    assert demo.text("when", "doomed").count("present") == 1


@pytest.mark.parametrize(
    "typed, meant",
    [("confgure", "configure"), ("config_t.rat", "config_t.rate"), ("rate", "config_v1.rate")],
)
def test_a_mistyped_name_gets_suggestions(demo, typed, meant):
    answer = demo.json("when", typed, status=1)
    assert answer["matches"] == [] and meant in answer["suggestions"]
    assert meant in demo.text("when", typed, status=1)


def test_search_takes_substrings_and_globs_and_hides_private_names(demo):
    def names(*arguments):
        return {match["name"] for match in demo.json("search", *arguments)["matches"]}

    assert names("pfn_") == {"PFN_encode", "PFN_encode_v1"}
    assert names("CREATE_v?") == {"create_v2", "create_v4"}
    assert names("secret") == set()
    assert names("secret", "--all") == {"secret_helper"}


def test_show_prints_layout_enumerators_and_targets(demo):
    text = demo.text("show", "config_t", "--version", "1.9")
    assert "demo.h:2" in text and "size 12" in text and "offset 8" in text
    members = demo.json("show", "color_t")["matches"][0]["declarations"][-1]["members"]
    assert [member["name"] for member in members] == ["RED", "BLUE", "GREEN"]
    assert "int create_v4(int flags, void *extra);" in demo.text("show", "create")


def test_show_takes_the_latest_release_with_the_name(demo):
    assert demo.json("show", "doomed")["matches"][0]["version"] == "1.10"
    assert "not in this version" in demo.text("show", "doomed", "--version", "2.0", status=1)
    assert "demo@7" in demo.error("show", "doomed", "--version", "7")


def test_show_tells_declared_from_exported(demo):
    assert "not exported" in demo.text("show", "promised", "--version", "1.9")
    assert "not exported" not in demo.text("show", "promised")
    assert "not declared" in demo.text("show", "secret_helper")


def test_a_stored_diff_equals_the_diff_of_the_files(demo):
    stored = demo.json("diff", "demo@1.10", "demo@2.0")
    assert stored["changes"] and stored["changes"] == demo.json("diff", "1.10", "2.0")["changes"]


def test_a_release_without_headers_is_unknown_and_is_reached_across(sigtrail):
    add_release(sigtrail, "1", OLD, OLD_CODE)
    add_release(sigtrail, "3", NEW, NEW_CODE)
    add_release(sigtrail, "2", NEW, NEW_CODE, ship_header=False)
    source, symbol = sigtrail.json("when", "doomed")["matches"]
    assert (source["present"], source["unknown"]) == ([["1", "1"]], [["2", "2"]])
    assert events(source) == [("function-removed", "1", "3")]
    assert events(symbol) == [("symbol-removed", "1", "2")]


def test_a_header_only_release_joins_the_architecture(sigtrail):
    add_release(sigtrail, "2", NEW)
    add_release(sigtrail, "1", OLD, OLD_CODE)
    add_release(sigtrail, "3", NEW, NEW_CODE)
    source, symbol = sigtrail.json("when", "doomed")["matches"]
    assert source["variant"] and source["variant"] == symbol["variant"]
    assert events(source) == [("function-removed", "1", "2")]
    assert events(symbol) == [("symbol-removed", "1", "3")]
