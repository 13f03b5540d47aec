# cython: language_level=3
import os
from collections import OrderedDict
from os.path import join

LIMIT = 9
VERSION = "1.0"

cpdef enum Color:
    RED
    GREEN
    BLUE = 5


def version():
    return VERSION


def add(left, right=1):
    return left + right


def clamp(value, low=0, *, high, strict=False):
    return value, low, high, strict


def collect(first, *values, **options):
    def inner(value):
        return value, first

    return inner


cpdef int multiply(int left, int right=2):
    return left * right


cdef int hidden(int value):
    return -value


plus = add


cdef class Shape:
    cdef public int x
    cdef readonly int id
    cdef int secret

    SIDES = 0

    def __init__(self, x, id=0):
        self.x, self.id = x, id

    def __call__(self, x):
        self.x = x

    def move(self, dx, *, dy=0):
        self.x += hidden(dx + dy)

    cpdef double area(self):
        return 0

    cdef int unseen(self):
        return self.secret

    @staticmethod
    def count():
        return 0

    @classmethod
    def parse(cls, text, strict=True):
        return cls(len(text))

    @property
    def left(self):
        return self.x

    @left.setter
    def left(self, value):
        self.x = value


cdef class Circle(Shape):
    cpdef double area(self):
        return 3


Round = Circle


class ShapeError(ValueError):
    pass


class Canvas:
    DEPTH = 8

    class Layer:
        def hide(self, fade=False):
            pass

    def __init__(self, width, height=1):
        self.width = width

    def draw(self, shape, *, color=None):
        pass

    @staticmethod
    def blank(size):
        pass

    @property
    def size(self):
        return self.width
