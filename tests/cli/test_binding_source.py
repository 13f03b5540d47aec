"""nanobind source, and the parameters that bindings take from their C++ declarations."""

import pytest
from harness import write_files
from snapshots import dump

HEADER = """
namespace lib { namespace ops {
API int add(int a, std::pair<int, int> b = {1, 2});
namespace detail { int add(int a); }
}}
namespace unused { int plain(int, int, int); }
extern "C" { int nothing(void); }
struct Animal { void eat(int grams, bool fast) const; };
template <class T> class API Pet final : public Animal {
public:
    static Pet make(int age);
    static int older(const Pet &self, int by);
    int run(int speed) const { return add(speed, speed); }
    int jump(), hidden;
    int call(int);
    int call(int, int);
};
"""

DECLARATIONS = """
#include "lib/ops.h"
namespace o = lib::ops;
static int plain(int a) { return nothing(); }
int rest(int a, py::args, const py::kwargs &options);
template <class... T> int pack(T... values);
int by_macro(int a, MORE_PARAMETERS);
int branching(int a
#ifdef FAST
    , int b
#endif
);
int twin(int); int twin(int, int);
"""

# What follows the name in def(), and the parameters that Python sees; None if they are not known.
FUNCTIONS = [
    ("&plain", "arg0"),
    ('plain, "Text.", py::call_guard<py::gil_scoped_release>()', "arg0"),
    ("&o::add", "arg0 arg1"),
    ("&lib::ops::detail::add", "arg0"),
    ("nothing", ""),
    ("&elsewhere", "arg0 arg1 arg2"),
    ("torch::wrap_pybind_function(plain)", "arg0"),
    ("[](std::map<int, int> a, int b = 1) { return a < b; }", "arg0 arg1"),
    ("[] { return 1; }", ""),
    ("local", "arg0 arg1"),
    ("py::overload_cast<int, int>(&twin)", "arg0 arg1"),
    ("static_cast<int (*)(int)>(&twin)", "arg0"),
    ("(int (*)(int, int)) &twin", "arg0 arg1"),
    ("&rest", "arg0 *args **kwargs"),
    ('&rest, "a"_a', "a *args **kwargs"),
    ('&rest, "a"_a, "args"_a, "options"_a', "a *args **kwargs"),
    ('&o::add, nb::arg(), "b"_a', "arg0 b"),
    ("&twin", None),
    ("&missing", None),
    ("&pack<int, int>", None),
    ("&by_macro", None),
    ("&branching", None),
    ("&plain, names", None),
]

METHODS = [
    ("&Class::run", "arg0"),
    ("&Pet<int>::jump", ""),
    ("&Class::eat", "arg0 arg1"),
    ("&Class::older", "arg0"),
    ("&o::add", "arg0"),
    ("[](Class &self) {}", ""),
    ("py::overload_cast<int, int>(&Class::call)", "arg0 arg1"),
    ("py::overload_cast<int>(&Class::run, py::const_)", "arg0"),
    ("static_cast<int (Class::*)(int)>(&Class::call)", "arg0"),
    ("&Class::call", None),
]


def parameters(entity):
    def stars(flags):
        return "*" * ("var-positional" in flags) + "**" * ("var-keyword" in flags)

    listed = entity.members.get("parameter", [])
    assert all("positional-only" in each.flags for name, each in listed if name[-1].isdigit())
    return None if "opaque" in entity.flags else " ".join(stars(e.flags) + n for n, e in listed)


def test_parameters_come_from_the_declaration(sigtrail, tmp_path):
    def definitions(prefix, cases):
        return "".join(f'.def("{prefix}{n}", {case})' for n, (case, _) in enumerate(cases))

    module = f"""PYBIND11_MODULE(ext, m) {{
        using Class = Pet<int>;
        auto local = [](int a, int b) {{}};
        m{definitions("f", FUNCTIONS)};
        py::class_<Class>(m, "Pet"){definitions("m", METHODS)}
            .def(py::init<int, std::pair<int, int>>()).def_static("make", &Class::make);
        py::class_<Made>(m, "Made").def(py::init(&Class::make));
    }}"""
    files = {
        "bind.cpp": DECLARATIONS + module,
        "include/lib/ops.h": HEADER,
        "other.cu": "int elsewhere(int a, int b, int c) {} int plain(int, int) {}",
    }
    write_files(tmp_path / "in", files)
    snapshot = dump(sigtrail, "in")
    for path, cases in (("ext.f", FUNCTIONS), ("ext.Pet.m", METHODS)):
        found = [parameters(snapshot.find("python", f"{path}{n}")) for n in range(len(cases))]
        assert list(zip([case for case, _ in cases], found)) == cases
    assert parameters(snapshot.find("python", "ext.Pet.__init__")) == "arg0 arg1"
    assert parameters(snapshot.find("python", "ext.Pet.make")) == "arg0"
    assert parameters(snapshot.find("python", "ext.Made.__init__")) == "arg0"


def changes(sigtrail, template, old, new):
    for side, text in (("old", old), ("new", new)):
        source = f"NB_MODULE(ext, m) {{ {template.replace('@', text)}; }}"
        write_files(sigtrail.folder / side, {"ext.cpp": source})
    report = sigtrail.json("diff", "old", "new")
    return {each["kind"] for each in report["changes"] if each["severity"] != "compatible"}


@pytest.mark.parametrize(
    "template, old, new, kind",
    [
        ('m.def("f", [](@) {})', "int a", "int a, int b = 0", "parameter-added"),
        ('m.def("f", [](@) {})', "int a", "long renamed", None),
        ('m.def("f", [](int a) {}@)', "", ', "a"_a', None),
        ('m.def("f", [](int a) {}@)', ', "a"_a', "", "parameter-kind-changed"),
        ('m.def("f", [](int, int) {}).def("f", @)', "[](int) {}", "&unknown", None),
        (
            'm.def_submodule("s").def("f", &f, @"a"_a)',
            "",
            "nb::kw_only(), ",
            "parameter-kind-changed",
        ),
        ('nb::class_<T>(m, "T").@("x", &T::x)', "def_rw", "def_ro", "setter-removed"),
        (
            'nb::class_<T>(m, "T").@("x", &T::x)',
            "def_prop_rw_static",
            "def_prop_ro_static",
            "setter-removed",
        ),
        ('nb::class_<T>(m, "T").@("x", &T::x)', "def_rw", "def_prop_rw", None),
        (
            'nb::class_<T>(m, "T").def(@)',
            "nb::init<int>()",
            "nb::new_([]() {})",
            "parameter-removed",
        ),
        ('nb::class_<T>(m, "T").def(@)', "nb::init<int>()", "nb::new_([](int) {})", None),
        (
            'nb::class_<T>(m, "T").def_static("__new__", [](int, int) {}, @, "a"_a)',
            '"cls"_a',
            '"type"_a',
            None,
        ),
        (
            'nb::class_<T>(m, "T").def_static("make", [](int, int) {}, @, "a"_a)',
            '"cls"_a',
            '"type"_a',
            "parameter-renamed",
        ),
        ("@", 'm.attr("X") = 1', 'm.add_object("X", one)', None),
        ("@", 'm.attr("X") = 1', 'PyModule_AddObject(m.ptr(), "X", one)', "name-obscured"),
        ("@", 'm.attr("X") = 1', "Py_INCREF(other.ptr())", "variable-removed"),
        ("@", 'nb::class_<T>(m, "T")', 'Alias t{m, "T"}', "name-obscured"),
        ('nb::enum_<E>(m, "E")@', '.value("A", E::A)', "", "attribute-removed"),
        ("@", 'nb::exception<E>(m, "Error")', "", "class-removed"),
        ("@", 'py::register_exception<E>(m, "E")', 'static py::exception<E> e(m, "E")', None),
        ('nb::exception<E>(m, "E", PyExc_@Error)', "Value", "Type", "base-removed"),
    ],
)
def test_a_change_to_a_binding(sigtrail, template, old, new, kind):
    found = changes(sigtrail, template, old, new)
    assert kind in found if kind else not found


def test_an_incompatible_call_is_traced_to_the_declaration(sigtrail, tmp_path):
    for version, count in (("1", 2), ("2", 3), ("3", 5)):
        declaration = f"int fwd({', '.join(['Tensor'] * count)});"
        source = declaration + 'PYBIND11_MODULE(ext, m) { m.def("fwd", &fwd, "Forward."); }'
        write_files(tmp_path / version, {"ext.cpp": source})
        sigtrail.run("add", version, "--package", "ext", "--version", version, status=0)
    error = "TypeError: fwd(): incompatible function arguments.\n    1. (arg0: T, arg1: T) -> T\n\n"
    frame = '  File "use.py", line 1, in <module>\n    y = ext.fwd(a, g(b, c), None)\n'

    def explain(log):
        (finding,) = sigtrail.json("explain", stdin=log)["findings"]
        return finding["cause"], finding["works"]

    invoked = "Invoked with: Parameter containing:\ntensor([1, 2]), 2, 3, None, True"
    assert explain(error + invoked) == ("changed", [["3", "3"]])
    assert explain(frame + error) == ("changed", [["2", "2"]])
    assert explain(error) == ("changed", [])
    assert explain(error + "Invoked with: 'wrong', 'types'") == ("unknown", [])


@pytest.mark.parametrize(
    "body, complete", [("m.def(name, &f);", False), ('m.def("f", &f).def(-py::self);', True)]
)
def test_a_computed_name_makes_an_edit_incomplete(sigtrail, body, complete):
    helper = f"void bind(py::module_ &m, const char *name) {{ {body} }}"
    for side, calls in (("old", 'bind(m, "a"); bind(m, "b");'), ("new", 'bind(m, "a");')):
        block = f"PYBIND11_MODULE(ext, m) {{ {calls} }}"
        write_files(sigtrail.folder / side, {"ext.cpp": block, "bind.cpp": helper})
    assert sigtrail.json("diff", "old", "new")["complete"] == complete
    assert sigtrail.json("diff", "old", "old")["complete"]


@pytest.mark.parametrize("depth, kind", [(3, "function-removed"), (12, "name-obscured")])
def test_helpers_that_nest_too_deep_may_define_any_name(sigtrail, depth, kind):
    helpers = "".join(f"void h{n}(py::module_ m) {{ h{n + 1}(m); }}\n" for n in range(depth))
    helpers += f"void h{depth}(py::module_ m) {{}}"
    for side in ("old", "new"):
        write_files(sigtrail.folder / side, {"helpers.cpp": helpers})
    assert changes(sigtrail, "@", 'm.def("f", &f)', "h0(m)") == {kind}


HELPERS = """
#define DEFINE(name) m.def(#name, &name)
#define FIELD(name) .def_rw(#name, &T::name)
#define CHECK(name) assert(name)
nb::class_<T> make(nb::module_ &m) { return nb::class_<T>(m, "T"); }
void fill(nb::module_ *m) { m->def("f", &f); }
"""
CLASS, METHOD, FUNCTION = 'nb::class_<T>(m, "T")', '.def("f", &f)', 'm.def("f", &f)'


@pytest.mark.parametrize(
    "old, new, kinds",
    [
        (FUNCTION, "DEFINE(f)", {"name-obscured"}),
        (FUNCTION, "CHECK(f)", {"function-removed"}),
        (FUNCTION, "fill(&m)", set()),
        (FUNCTION, 'm.template def<>("f", &f)', set()),
        (
            FUNCTION,
            f"\n#if A\nif (a) {{\n#else\nif (b) {{\n#endif\n{FUNCTION}; }}",
            {"name-obscured"},
        ),
        (CLASS + METHOD, f"{CLASS} FIELD(x) {METHOD}", set()),
        (CLASS + METHOD, "make(m)" + METHOD, {"name-obscured"}),
        (CLASS + METHOD, CLASS, {"method-removed"}),
        ('m.def_submodule("s")' + METHOD, 'add_all(m.def_submodule("s"))', {"name-obscured"}),
    ],
)
def test_a_definition_that_is_not_followed_is_not_removed(sigtrail, old, new, kinds):
    for side in ("old", "new"):
        write_files(sigtrail.folder / side, {"helpers.cpp": HELPERS})
    assert changes(sigtrail, "@", old, new) == kinds


def test_source_after_a_nul_is_hashed(sigtrail):
    changes(sigtrail, 'm.def("g", &g); /* \0 */ @', FUNCTION, "")
    assert not sigtrail.json("diff", "old", "new")["complete"]
    assert sigtrail.json("diff", "old", "old")["complete"]
