"""C++ from debug info, and that the compiler and its flags make no difference."""

import pytest
from harness import Sigtrail, build_library, changes_of, write_files
from snapshots import dump

HEADER = """
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace geo { inline namespace v2 {
enum class Unit : short { inch = -1, metre };
using Count = unsigned long;
struct Item { int weight; };
struct Empty {};
struct Named { virtual ~Named(); virtual const char *name(Count) const; long id; };
struct Drawn { virtual void draw() = 0; virtual void erase(); };
struct Shared { int users; };

class Shape : public Named, protected Drawn, Empty, public virtual Shared {
    struct Impl;
    std::unique_ptr<Impl> impl;
    union { int whole; float part; };
    void secret();
  protected:
    Unit unit;
  public:
    enum Kind { round, square };
    struct Corner { double x, y; };
    static int made;
    explicit Shape(int sides);
    Shape(const Shape &);
    ~Shape() override;
    virtual Corner corner(Kind) volatile;
    const char *name(unsigned long) const override;
    void draw() override;
    int area() const &;
    int area() &&;
    int one() const;
    int uno() const;
    static Shape *make(std::nullptr_t, ...);
    bool operator<(const Shape &) const;
    operator unsigned long() const;
    static void *operator new[](std::size_t);
    std::string label() const;
    std::vector<Item> items() const;
    int Item::*chosen;
    int (Shape::*measure)(Count);
};

template <class T, unsigned long N> struct Box { T items[N]; T get() const; static int count; };
template <class T, unsigned long N> T Box<T, N>::get() const { return items[0]; }
template <class T, unsigned long N> int Box<T, N>::count;
template <class... T> struct Tag {};
template <char C, short S, unsigned char B, Unit U, bool F> struct Values {};
template <class T> int operator<<(Empty, T) { return 0; }
template <class... T> int total(T... values) { return sizeof...(values); }
inline int helper(int x) { return x + 1; }
extern thread_local int depth;
}}
"""
FIRST = """
#include "api.h"
namespace geo { inline namespace v2 {
struct Shape::Impl { int cache; void fill(); };
void Shape::Impl::fill() {}
int Shape::made;
thread_local int depth;
Shape::Shape(int sides) : whole(helper(sides)) {}
Shape::Shape(const Shape &other) : whole(other.whole) {}
Shape::~Shape() {}
void Shape::secret() {}
Shape::Corner Shape::corner(Kind kind) volatile { return {}; }
const char *Shape::name(unsigned long index) const { return ""; }
void Shape::draw() {}
int Shape::area() const & { return 1; }
int Shape::area() && { return 2; }
int Shape::one() const { return whole * 7 + id; }
int Shape::uno() const { return whole * 7 + id; }
Shape *Shape::make(std::nullptr_t, ...) { return nullptr; }
bool Shape::operator<(const Shape &other) const { return false; }
Shape::operator unsigned long() const { return 0; }
void *Shape::operator new[](std::size_t size) { return ::operator new(size); }
std::string Shape::label() const { return "shape"; }
std::vector<Item> Shape::items() const { return std::vector<Item>(3); }
template struct Box<unsigned long, 3>;
template struct Box<Box<const char *, 1>, 2>;
template int operator<< <long long>(Empty, long long);
template int total<int, short>(int, short);
void tags(Tag<void(int), const Item *const, int[2], int (*)(long), volatile const short &>,
          Values<'a', -3, 200, Unit::metre, true>) {}
}}
"""
SECOND = """
#include "api.h"
geo::Named::~Named() {}
const char *geo::Named::name(Count index) const { return ""; }
void geo::Drawn::erase() {}
"""
BUILDS = [("g++", "-O0"), ("g++", "-O2"), ("clang++", "-O0"), ("clang++", "-O2")]
BUILDS += [
    ("g++", "-gdwarf-4"),
    ("g++", "-fdebug-types-section"),
    ("clang++", "-fdebug-types-section"),
]
COMPILERS = ["g++", "clang++"]


def build(folder, source, compiler, *flags, header=""):
    write_files(folder, {"api.h": header})
    return build_library(
        folder / "libgeo.so", source, "-g", "-w", *flags, compiler=compiler, language="c++"
    )


@pytest.fixture(scope="module", name="libraries")
def fixture_libraries(tmp_path_factory):
    libraries = {}
    for compiler, level in BUILDS:
        folder = write_files(
            tmp_path_factory.mktemp("geo"), {"second.cpp": SECOND, "first.cpp": FIRST}
        )
        libraries[compiler, level] = build(
            folder, "", compiler, level, "first.cpp", "second.cpp", header=HEADER
        )
    return libraries


@pytest.fixture(scope="module", name="sample", params=BUILDS, ids=" ".join)
def fixture_sample(request, libraries, tmp_path_factory):
    return dump(Sigtrail(tmp_path_factory.mktemp("dump")), libraries[request.param])


def overloads(snapshot, name):
    return {
        scope: entity for (own, scope), entity in snapshot.spaces["debug"].items() if own == name
    }


def only(snapshot, name):
    (entity,) = overloads(snapshot, name).values()
    return entity


def members(snapshot, name, kind):
    return dict(only(snapshot, name).members.get(kind, []))


def test_constructors_and_destructors_appear_once(sample):
    constructors = overloads(sample, "geo::Shape::Shape")
    assert {scope: entity["target"] for scope, entity in constructors.items()} == {
        "(int)": "_ZN3geo2v25ShapeC1Ei",
        "(const geo::Shape &)": "_ZN3geo2v25ShapeC1ERKS1_",
    }
    assert "explicit" in constructors["(int)"].flags
    destructor = only(sample, "geo::Shape::~Shape")
    assert destructor["target"] == "_ZN3geo2v25ShapeD1Ev"
    assert "virtual" in destructor.flags and not destructor.members


def test_methods_and_variables(sample):
    assert set(overloads(sample, "geo::Shape::area")) == {"() const &", "() &&"}
    for name, flags in {
        "Shape::secret": {"member", "access-private"},
        "Shape::corner": {"member", "virtual", "volatile"},
        "Shape::make": {"member", "static", "variadic"},
        "Shape::made": {"member", "static"},
        "Shape::one": {"member", "const"},
        "Shape::uno": {"member", "const"},
        "Shape::label": {"member", "const"},
        "Shape::operator<": {"member", "const"},
        "Shape::operator unsigned long": {"member", "const"},
        "Shape::operator new[]": {"member", "static"},
        "depth": {"thread-local"},
    }.items():
        assert only(sample, f"geo::{name}").flags - {"function", "variable"} == flags, name
    assert set(overloads(sample, "geo::Shape::make")) == {"(std::nullptr_t, ...)"}
    assert "geo::helper" not in sample.names("debug")


def test_bases(sample):
    bases = members(sample, "geo::Shape", "base")
    assert [(name, base.flags) for name, base in bases.items()] == [
        ("geo::Named", set()),
        ("geo::Drawn", {"access-protected"}),
        ("geo::Empty", {"access-private"}),
        ("geo::Shared", {"virtual"}),
    ]
    assert bases["geo::Drawn"]["offset"] == "128"
    # The unit that mentions it first only declares it.
    assert list(members(sample, "geo::Named", "field")) == ["id"]


def test_fields(sample):
    fields = members(sample, "geo::Shape", "field")
    assert [(name, field.flags) for name, field in fields.items()] == [
        ("impl", {"access-private"}),
        ("whole", {"access-private"}),
        ("part", {"access-private"}),
        ("unit", {"access-protected"}),
        ("chosen", set()),
        ("measure", set()),
    ]
    assert fields["chosen"]["type"] == "text int geo::Item::*"
    assert fields["measure"]["type"] == "text `int (geo::Shape::*)(unsigned long)`"


def test_virtual_functions(sample):
    virtuals = members(sample, "geo::Shape", "virtual")
    assert [(name, "override" in entry.flags) for name, entry in virtuals.items()] == [
        ("~", True),
        ("corner(geo::Shape::Kind) volatile", False),
        ("name(unsigned long) const", True),
        ("draw()", True),
    ]


def test_nested_types_and_enums(sample):
    assert only(sample, "geo::Shape::Corner").flags == {"struct", "member"}
    assert only(sample, "geo::Shape::square")["value"] == "1"
    assert only(sample, "geo::Unit").flags == {"enum", "scoped"}
    assert only(sample, "geo::Unit::inch")["value"] == "-1"
    assert "private" in only(sample, "geo::Shape::Impl").flags


def test_template_instances_have_one_spelling(sample):
    assert sample.names("debug") >= {
        "geo::Box<unsigned long, 3>::get",
        "geo::Box<unsigned long, 3>::count",
        "geo::Box<geo::Box<const char *, 1>, 2>::get",
        "geo::operator<< <long long>",
        "geo::Tag<void (int), const geo::Item *const, int[2], int (*)(long), "
        "const volatile short &>",
        "geo::Values<97, -3, 200, (geo::Unit)0, true>",
    }
    assert set(overloads(sample, "geo::total<int, short>")) == {"(int, short)"}


def test_the_standard_library_is_foreign(sample):
    standard = [
        entity for (name, _), entity in sample.spaces["debug"].items() if name.startswith("std::")
    ]
    assert standard and all("foreign" in entity.flags for entity in standard)
    assert only(sample, "geo::Item").flags == {"struct"}


@pytest.mark.parametrize("other", BUILDS[1:], ids=" ".join)
def test_builds_do_not_differ(sigtrail, libraries, other):
    for old, new in ((BUILDS[0], other), (other, BUILDS[0])):
        report = sigtrail.json("diff", libraries[old], libraries[new], "--evidence", "dwarf")
        assert report["changes"] == []
        assert sigtrail.json("diff", libraries[old], libraries[new])["gaps"] == []


INSTANCES = """
namespace geo {
template <class T> struct Wrap { struct Inner { T t; } inner; };
template <template <class> class W> struct Of {};
struct Uses {
    Wrap<Wrap<const char *>> nested;
    Wrap<int (*)(Item &, ...)> callback;
    Tag<void(), int[2][3], int Item::*, std::nullptr_t, Item &&> odd;
    Tag<> none;
    Of<Wrap> of;
};
int use(Uses uses) { return sizeof uses; }
}
"""


def test_simple_template_names_give_the_same_signatures(sigtrail, tmp_path):
    texts = []
    for flags in ([], ["-gsimple-template-names"]):
        library = build(tmp_path, FIRST + INSTANCES, "clang++", *flags, header=HEADER)
        texts.append(sigtrail.text("dump", library, "--evidence", "dwarf"))
    assert "geo::Wrap<geo::Wrap<const char *>>::Inner" in texts[1]
    assert texts[0] == texts[1]


def test_simple_template_names_hide_no_inline_namespace(sigtrail, tmp_path):
    source = "#include <map>\n#include <string>\nint f(std::map<std::string, int> *) { return 0; }"
    old, new = (
        build_library(
            tmp_path / side / "libfoo.so", source, "-g", *flags, compiler="clang++", language="c++"
        )
        for side, flags in (("old", []), ("new", ["-gsimple-template-names"]))
    )
    assert sigtrail.json("diff", old, new)["changes"] == []


CLASSES = {
    "Plain": "int i; Plain(); Plain(int); Plain &operator=(const Plain &);",
    "Destroyed": "~Destroyed();",
    "Defaulted": "~Defaulted() = default; Defaulted(const Defaulted &) = default;",
    "Copied": "Copied(const Copied &);",
    "Moved": "Moved(Moved &&);",
    "MoveOnly": "MoveOnly(MoveOnly &&) = default; MoveOnly(const MoveOnly &) = delete;",
    "Pinned": "Pinned(const Pinned &) = delete;",
    "Assigned": "Assigned &operator=(Assigned &&);",
    "Converted": "Converted(const Plain &); template <class T> Converted(const T &);",
    "Dynamic": "virtual void run() {}",
    "Holder": "Destroyed parts[2];",
    "Pointing": "Destroyed *part; static Destroyed shared;",
}


def test_gcc_agrees_with_clang_on_what_is_trivial(sigtrail, tmp_path):
    source = "".join(f"struct {name} {{ {body} }};\n" for name, body in CLASSES.items())
    source += "".join(
        f"unsigned long size({name} *it) {{ return sizeof *it; }}" for name in CLASSES
    )
    source += "Dynamic instance;"
    found = []
    for compiler, flags in (("g++", []), ("clang++", ["-fstandalone-debug"])):
        snapshot = dump(sigtrail, build(tmp_path / compiler, source, compiler, *flags))
        found.append({name for name in CLASSES if "non-trivial" in only(snapshot, name).flags})
    assert found[0] == found[1]
    assert "Holder" in found[0] and "MoveOnly" not in found[0]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_twins_in_inline_namespaces_stay_apart(sigtrail, tmp_path, compiler):
    write_files(
        tmp_path,
        {"old.cpp": "namespace io { struct File { int fd; }; File open() { return {}; } }"},
    )
    source = """
        namespace io { inline namespace v2 { struct File { long fd; }; File open() { return {}; } }}
    """
    snapshot = dump(sigtrail, build(tmp_path, source, compiler, "old.cpp"))
    assert only(snapshot, "io::File")["size"] == "4"
    assert only(snapshot, "io::v2::File")["size"] == "8"
    functions = overloads(snapshot, "io::open")
    assert len(functions) == 2 and functions["()"]["target"] == "_ZN2io4openEv"


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_nested_class_is_found_in_another_unit(sigtrail, tmp_path, compiler):
    header = "struct Outer { struct Inner; Inner *inner; };"
    files = {
        "inner.h": '#include "api.h"\nstruct Outer::Inner { int depth; };',
        "inner.cpp": '#include "inner.h"\nstatic Outer::Inner kept __attribute__((used));',
    }
    source = '#include "api.h"\nvoid use(Outer outer) {}'
    library = build(write_files(tmp_path, files), source, compiler, "inner.cpp", header=header)
    assert list(members(dump(sigtrail, library), "Outer::Inner", "field")) == ["depth"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_instances_of_an_alias_template_are_not_confused(sigtrail, tmp_path, compiler):
    source = """
        template <class T> using Pointer = T *;
        template <class T> struct Holder { Pointer<T> held; };
        void use(Holder<int>, Holder<char>) {}
    """
    snapshot = dump(sigtrail, build(tmp_path, source, compiler))
    for held in ("int", "char"):
        assert members(snapshot, f"Holder<{held}>", "field")["held"]["type"] == f"*{held}"


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    "use",
    [
        "int Item::get() { return 0; }",
        "#include <vector>\nstd::vector<Item> all() { return std::vector<Item>(1); }",
    ],
    ids=["method", "container"],
)
def test_a_class_is_reached_without_being_a_parameter(sigtrail, tmp_path, compiler, use):
    source = f'#include "api.h"\n{use}'
    old, new = (
        build(tmp_path / side, source, compiler, header=f"struct Item {{ int get(); {fields} }};")
        for side, fields in (("old", "int a;"), ("new", "int first, a;"))
    )
    changes = changes_of(sigtrail.json("diff", old, new), "Item")
    assert [change["severity"] for change in changes] == ["abi-break"]


def test_a_class_that_one_compiler_only_declares_has_not_changed(sigtrail, tmp_path):
    source = '#include "api.h"\nvoid use(Item *) {}'
    old, new = (
        build(tmp_path / compiler, source, compiler, header="struct Item { int a; };")
        for compiler in COMPILERS
    )
    assert sigtrail.json("diff", old, new, "--evidence", "dwarf")["changes"] == []


@pytest.mark.parametrize("compiler", COMPILERS)
def test_an_instance_for_a_hidden_type_is_hidden(sigtrail, tmp_path, compiler):
    header = "template <class T> struct Cell { T value; T *get() { return &value; } };"
    source = '#include "api.h"\nstruct Impl { int i; }; template struct Cell<Impl>;'
    snapshot = dump(
        sigtrail, build(tmp_path, source + "template struct Cell<int>;", compiler, header=header)
    )
    assert "private" in only(snapshot, "Cell<Impl>").flags
    assert "private" not in only(snapshot, "Cell<int>").flags
