#include "shapes.hpp"

#include <pybind11/pybind11.h>

namespace py = pybind11;
using namespace py::literals;

template <typename T> static void bind_box(py::module_ &module, const char *name) {
    py::class_<Box<T>>(module, name).def(py::init<>()).def("get", &Box<T>::get);
}

__attribute__((noinline)) static void bind_binary(py::module_ module, const char *name) {
    module.def(name, &add, "left"_a, "right"_a = 1);
}

__attribute__((noinline)) static void bind_io(py::module_ &parent) {
    py::module_ io = parent.def_submodule("io", "Reads and writes.");
    io.def("read", &negate, "size"_a);
    io.attr("BLOCK") = 512;
    bind_binary(io, "seek");
    bind_box<double>(io, "FloatBox");
    io.def_submodule("raw").def("flush", &Shape::count);
}

PYBIND11_MODULE(_ext, module) {
    module.doc() = "Shapes.";
    module.attr("VERSION") = "1.0";
    module.attr("LIMIT") = py::int_(9);
    py::register_exception<ShapeError>(module, "ShapeError", PyExc_ValueError);
    py::enum_<Color>(module, "Color")
        .value("RED", RED)
        .value("GREEN", GREEN)
        .value("BLUE", BLUE, "The default.")
        .export_values();

    module.def("add", &add, "Adds.", "left"_a, "right"_a = 1);
    module.def("unnamed", &add);
    module.def("clamp", &add, "value"_a, py::pos_only(), py::kw_only(), "high"_a = 9);
    module.def(
        "paint", [](Color color) { return color == RED; }, "color"_a = BLUE);
    module.def(
        "collect", [](int, const py::args &, const py::kwargs &) {}, "first"_a);
    module.def("scale", &negate, "value"_a);
    module.def("scale", &add, "value"_a, "factor"_a);
    module.attr("plus") = module.attr("add");

    py::class_<Shape> shape(module, "Shape");
    py::class_<Shape::Style>(shape, "Style").def_readwrite("width", &Shape::Style::width);
    py::enum_<Unit>(shape, "Unit").value("METER", Unit::METER).value("FOOT", Unit::FOOT);
    shape.def("area", &Shape::area)
        .def("move", &Shape::move, "dx"_a, py::kw_only(), "dy"_a = 0)
        .def("shift", &Shape::move)
        .def("__call__", &Shape::set_x, "x"_a)
        .def_static("count", &Shape::count)
        .def_property("x", &Shape::get_x, &Shape::set_x)
        .def_property_readonly("left", &Shape::get_x)
        .def_readonly("id", &Shape::id);
    shape.attr("SIDES") = 0;
    py::class_<Circle, Shape>(module, "Circle")
        .def(py::init<>())
        .def(py::init<double>(), "radius"_a)
        .def_readwrite("radius", &Circle::radius);
    module.attr("Round") = module.attr("Circle");

    for (const char *name : {"minimum", "maximum", "modulo"})
        module.def(name, &add, "a"_a, "b"_a);
    bind_binary(module, "multiply");
    bind_binary(module, "divide");
    bind_box<int>(module, "IntBox");
    bind_io(module);
}
