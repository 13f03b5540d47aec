/* What the headers of a C API for extension modules need to state their own types. */
#pragma once
#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <wchar.h>
#define Py_PYTHON_H
#define Py_USING_UNICODE
#define WITH_THREAD 1
#define PY_MAJOR_VERSION 3
#define PY_MINOR_VERSION 11
#define PY_VERSION_HEX 0x030b00f0
#define PY_LONG_LONG long long
typedef ssize_t Py_ssize_t;
typedef Py_ssize_t Py_hash_t;
typedef intptr_t Py_intptr_t;
typedef uintptr_t Py_uintptr_t;
typedef uint32_t Py_UCS4;
typedef struct _typeobject PyTypeObject;
typedef struct _ts PyThreadState;
typedef struct _is PyInterpreterState;
typedef struct _frame PyFrameObject;
typedef struct PyMethodDef PyMethodDef;
typedef struct _object {
    Py_ssize_t references;
    PyTypeObject *type;
} PyObject;
typedef struct {
    PyObject base;
    Py_ssize_t size;
} PyVarObject;
#define PyObject_HEAD PyObject ob_base;
#define PyObject_VAR_HEAD PyVarObject ob_base;
