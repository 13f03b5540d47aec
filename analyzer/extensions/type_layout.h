/* Offsets in a PyTypeObject, and the flags of a PyMethodDef. They are the same from Python 3.8 on.
 */
#pragma once

enum {
    TP_NAME = 24,
    TP_BASICSIZE = 32,
    TP_DEALLOC = 48,
    TP_AS_ASYNC = 80,
    TP_REPR = 88,
    TP_AS_NUMBER = 96,
    TP_AS_SEQUENCE = 104,
    TP_AS_MAPPING = 112,
    TP_HASH = 120,
    TP_CALL = 128,
    TP_STR = 136,
    TP_GETATTRO = 144,
    TP_SETATTRO = 152,
    TP_FLAGS = 168,
    TP_DOC = 176,
    TP_RICHCOMPARE = 200,
    TP_ITER = 216,
    TP_ITERNEXT = 224,
    TP_METHODS = 232,
    TP_MEMBERS = 240,
    TP_GETSET = 248,
    TP_BASE = 256,
    TP_DICT = 264,
    TP_DESCR_GET = 272,
    TP_DESCR_SET = 280,
    TP_INIT = 296,
    TP_ALLOC = 304,
    TP_NEW = 312,
    TP_BASES = 336,
    TP_MRO = 344,
    TYPE_SIZE = 416,
    HEAP_TYPE_SIZE = 1024,
    HEAP_TYPE_ROOM = 2048, /* with what a binding tool keeps after it */
};

enum {
    METH_VARARGS = 0x1,
    METH_KEYWORDS = 0x2,
    METH_NOARGS = 0x4,
    METH_O = 0x8,
    METH_CLASS = 0x10,
    METH_STATIC = 0x20,
    METH_FASTCALL = 0x80,
    METH_METHOD = 0x200,
};
