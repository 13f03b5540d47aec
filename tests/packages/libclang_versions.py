"""Snapshots and results under two versions of libclang. scripts/test-libclang runs this."""

import os

import pytest
from harness import changes_of, write_files

SHAPES = """#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>
typedef struct { struct { int a; union { long b; char c[8]; }; } inner[2]; enum { X } e; } c_t;
namespace ns {
struct Half { short bits; };
enum class Kind { small, large };
template <class T, int N = 4, class Tag = void> struct Small { T items[N]; };
template <class T, Kind K = Kind::large, bool B = true> struct Flagged {};
template <class T> struct Traits;
template <> struct Traits<Half> { static Half one(); };
template <> struct Traits<std::string> { using type = Traits<Half>; };
template <class R, class... A> struct Traits<R(Half, A...)> { static R call(Half, A...); };
struct Scalar { operator Half() const; operator Small<Half>() const; };
template <class T> struct Box {
    using Pair = std::pair<T, Half>;
    std::vector<std::pair<Half, T>> items;
    auto self() -> decltype(*this);
    template <class U> Box<U> map(std::function<U(const T &, Half *)> f) const;
};
Small<Half> small(Flagged<int>, std::vector<Traits<Half>>, std::array<Half, 3>);
void call(std::map<std::string, Small<int, 2>> &, void (*)(Half, Box<Half> *));
}
"""


def read_twice(releases, folder, *inputs):
    """The paths of two snapshots, by the usual libclang and by the other."""
    paths = folder / "usual.sigtrail", folder / "other.sigtrail"
    for path, library in zip(paths, ("", os.environ["OTHER_LIBCLANG"])):
        options = "--evidence", "headers", "-o", path
        releases.sigtrail.run("dump", *inputs, *options, status=0, SIGTRAIL_LIBCLANG=library)
    return paths


def lines_that_differ(paths):
    usual, other = (set(path.read_text().splitlines()) for path in paths)
    parsers = {line for line in usual ^ other if line.startswith("extractor ")}
    assert len(parsers) == 2, "the two libclangs are of one version"
    return sorted((usual ^ other) - parsers)


def test_templates_and_unnamed_types_are_spelled_alike(releases, tmp_path):
    package = write_files(tmp_path / "package", {"api.hpp": SHAPES})
    assert lines_that_differ(read_twice(releases, tmp_path, package)) == []


def test_nccl_has_one_snapshot(releases, tmp_path):
    assert lines_that_differ(read_twice(releases, tmp_path, "conda:nccl=2.29.2.1")) == []


@pytest.mark.parametrize(
    "inputs",
    [
        ["conda:libtorch=2.6.0", "--header", "c10/core/TensorImpl.h"],
        ["pypi:nvidia-cuda-runtime==13.0.96"],
    ],
)
def test_a_baseline_holds_under_either(releases, tmp_path, inputs):
    paths = read_twice(releases, tmp_path, *inputs)
    for old, new in (paths, paths[::-1]):
        assert releases.sigtrail.json("diff", old, new, "--all", "--strict")["changes"] == []
        releases.sigtrail.run("check", "--baseline", old, new, status=0)


@pytest.mark.parametrize(
    "before, after, name",
    [
        ("std::array<Half, 3>", "std::array<Half, 4>", "ns::small"),
        ("std::function<U(const T &, Half *)>", "std::vector<U>", "ns::Box::map"),
    ],
)
def test_a_real_change_still_shows(releases, tmp_path, before, after, name):
    old = write_files(tmp_path / "old", {"api.hpp": SHAPES})
    new = write_files(tmp_path / "new", {"api.hpp": SHAPES.replace(before, after)})
    sides = read_twice(releases, old, old)[0], read_twice(releases, new, new)[1]
    assert "source" in changes_of(releases.sigtrail.json("diff", *sides), name)[0]["breaks"]


def test_the_newer_one_finds_no_change_between_two_copies(releases, tmp_path):
    sides = [releases.unpack_headers("conda:nccl=2.29.2.1", tmp_path / name) for name in "ab"]
    library = os.environ["OTHER_LIBCLANG"]
    report = releases.sigtrail.json("diff", *sides, "--all", "--strict", SIGTRAIL_LIBCLANG=library)
    assert (report["changes"], report["complete"]) == ([], True)


def test_a_header_that_asks_about_its_compiler_changes_only_if_edited(releases, tmp_path):
    header = """#include "config.h"
        #if __has_builtin(__remove_cvref) && ENABLED
        int modern(void);
        #else
        int classic(void);
        #endif"""
    files = {"api.hpp": header, "config.h": "#define ENABLED 1", "other.h": "int other(void);"}
    old = read_twice(releases, tmp_path, write_files(tmp_path / "old", files))[1].read_text()
    write_files(tmp_path, {"baseline": old})
    new = write_files(tmp_path / "new", {**files, "other.h": "long other(void);"})
    report = releases.sigtrail.json("diff", tmp_path / "baseline", new)
    assert ({c["name"] for c in report["changes"]}, report["complete"]) == ({"other"}, True)
    write_files(new, {"config.h": "#define ENABLED 0"})
    assert changes_of(releases.sigtrail.json("diff", tmp_path / "baseline", new), "modern")
