/* The C++ library that the pybind11 and nanobind fixtures bind. */
#pragma once

#include <stdexcept>

enum Color { RED, GREEN, BLUE };
enum class Unit { METER, FOOT };

struct ShapeError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Shape {
    struct Style {
        int width = 1;
    };

    virtual ~Shape() = default;
    virtual double area() const {
        return 0;
    }
    void move(int dx, int dy) {
        x += dx + dy;
    }
    int get_x() const {
        return x;
    }
    void set_x(int value) {
        x = value;
    }
    static int count() {
        return 0;
    }

    int x = 0;
    int id = 0;
};

struct Circle : Shape {
    explicit Circle(double radius = 1) : radius(radius) {
    }
    double area() const override {
        return 3 * radius * radius;
    }

    double radius;
};

template <typename T> struct Box {
    T get() const {
        return value;
    }

    T value{};
};

inline int add(int left, int right) {
    return left + right;
}

inline int negate(int value) {
    return -value;
}
