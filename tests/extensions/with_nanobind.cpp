#include "shapes.hpp"

#include <nanobind/nanobind.h>

namespace nb = nanobind;
using namespace nb::literals;

template <typename T> static void bind_box(nb::module_ &module, const char *name) {
    nb::class_<Box<T>>(module, name).def(nb::init<>()).def("get", &Box<T>::get);
}

__attribute__((noinline)) static void bind_binary(nb::module_ module, const char *name) {
    module.def(name, &add, "left"_a, "right"_a = 1);
}

__attribute__((noinline)) static void bind_io(nb::module_ &parent) {
    nb::module_ io = parent.def_submodule("io", "Reads and writes.");
    io.def("read", &negate, "size"_a);
    io.attr("BLOCK") = 512;
    bind_binary(io, "seek");
    bind_box<double>(io, "FloatBox");
    io.def_submodule("raw").def("flush", &Shape::count);
}

NB_MODULE(_ext, module) {
    module.doc() = "Shapes.";
    module.attr("VERSION") = "1.0";
    module.attr("LIMIT") = nb::int_(9);
    nb::exception<ShapeError>(module, "ShapeError", PyExc_ValueError);
    nb::enum_<Color>(module, "Color")
        .value("RED", RED)
        .value("GREEN", GREEN)
        .value("BLUE", BLUE, "The default.")
        .export_values();

    module.def("add", &add, "Adds.", "left"_a, "right"_a = 1);
    module.def("unnamed", &add);
    module.def("clamp", &add, "value"_a, nb::kw_only(), "high"_a = 9);
    module.def(
        "paint", [](Color color) { return color == RED; }, "color"_a = BLUE);
    module.def(
        "collect", [](int, nb::args, nb::kwargs) {}, "first"_a, "args"_a, "kwargs"_a);
    module.def("scale", &negate, "value"_a);
    module.def("scale", &add, "value"_a, "factor"_a);
    module.attr("plus") = module.attr("add");

    nb::class_<Shape> shape(module, "Shape");
    nb::class_<Shape::Style>(shape, "Style").def_rw("width", &Shape::Style::width);
    nb::enum_<Unit>(shape, "Unit").value("METER", Unit::METER).value("FOOT", Unit::FOOT);
    shape.def("area", &Shape::area)
        .def("move", &Shape::move, "dx"_a, nb::kw_only(), "dy"_a = 0)
        .def("shift", &Shape::move)
        .def("__call__", &Shape::set_x, "x"_a)
        .def_static("count", &Shape::count)
        .def_prop_rw("x", &Shape::get_x, &Shape::set_x)
        .def_prop_ro("left", &Shape::get_x)
        .def_ro("id", &Shape::id);
    shape.attr("SIDES") = 0;
    nb::class_<Circle, Shape>(module, "Circle")
        .def(nb::init<>())
        .def(nb::init<double>(), "radius"_a)
        .def_rw("radius", &Circle::radius);
    module.attr("Round") = module.attr("Circle");

    for (const char *name : {"minimum", "maximum", "modulo"})
        module.def(name, &add, "a"_a, "b"_a);
    bind_binary(module, "multiply");
    bind_binary(module, "divide");
    bind_box<int>(module, "IntBox");
    bind_io(module);
}
