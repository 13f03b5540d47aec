/*
 * Static types and single-phase init by default. MULTI_PHASE fills the module in a slot, and
 * Py_LIMITED_API makes heap types as well.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#define METHOD(function) ((PyCFunction)(void (*)(void))(function))
#define WITH_KEYWORDS (METH_VARARGS | METH_KEYWORDS)

enum { MODE_READ = 1, MODE_WRITE = 2 };

typedef struct Buffer {
    PyObject ob_base;
    int size;
    double scale;
} Buffer;

static PyObject *version(PyObject *self, PyObject *unused) {
    return PyLong_FromLong(3);
}

static PyObject *identity(PyObject *self, PyObject *value) {
    return Py_NewRef(value);
}

static PyObject *count(PyObject *self, PyObject *const *values, Py_ssize_t size) {
    return PyLong_FromSsize_t(size);
}

static PyObject *add(PyObject *self, PyObject *args) {
    int left = 0, right = 0;
    if (!PyArg_ParseTuple(args, "i|i:add", &left, &right))
        return NULL;
    return PyLong_FromLong(left + right);
}

static PyObject *clamp(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"value", "low", "high", NULL};
    int value = 0, low = 0, high = 9;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "i|i$i", keywords, &value, &low, &high))
        return NULL;
    return PyLong_FromLong(value < low ? low : value > high ? high : value);
}

static PyObject *undocumented(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"", "path", "mode", "strict", NULL};
    PyObject *items = NULL;
    const char *path = NULL;
    Py_ssize_t length = 0;
    int mode = 0, strict = 0;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "O!s#|i$p:undocumented", keywords, &PyList_Type,
                                     &items, &path, &length, &mode, &strict))
        return NULL;
    return PyLong_FromSsize_t(length + mode + strict);
}

static int buffer_init(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"size", "scale", NULL};
    Buffer *buffer = (Buffer *)self;
    int parsed =
        PyArg_ParseTupleAndKeywords(args, kwargs, "i|d", keywords, &buffer->size, &buffer->scale);
    return parsed ? 0 : -1;
}

static PyObject *view_call(PyObject *self, PyObject *args, PyObject *kwargs) {
    return Py_NewRef(args);
}

static PyObject *get_size(PyObject *self, void *unused) {
    return PyLong_FromLong(((Buffer *)self)->size);
}

static int set_size(PyObject *self, PyObject *value, void *unused) {
    return value && PyArg_Parse(value, "i", &((Buffer *)self)->size) ? 0 : -1;
}

static PyMethodDef buffer_methods[] = {
    {"clear", version, METH_NOARGS, "clear($self, /)\n--\n\nEmpties it."},
    {"resize", METHOD(clamp), WITH_KEYWORDS, "resize($self, /, value, low=0, *, high=9)\n--\n\n"},
    {"from_bytes", identity, METH_O | METH_CLASS, "from_bytes($type, data, /)\n--\n\n"},
    {"limit", version, METH_NOARGS | METH_STATIC, "limit()\n--\n\n"},
    {NULL},
};
static PyGetSetDef buffer_getsets[] = {{"length", get_size}, {"size", get_size, set_size}, {NULL}};
static PyMemberDef buffer_members[] = {
    {"scale", T_DOUBLE, offsetof(Buffer, scale)},
    {"capacity", T_INT, offsetof(Buffer, size), READONLY},
    {NULL},
};
static PyMethodDef view_methods[] = {{"release", version, METH_NOARGS}, {NULL}};
static PyMethodDef cursor_methods[] = {{"advance", version, METH_NOARGS}, {NULL}};
static const char buffer_doc[] = "Buffer(size, scale=1.0)\n--\n\nSome bytes.";

/* View's own name says another module, and Cursor is in none. */
#ifdef Py_LIMITED_API
static PyType_Slot buffer_slots[] = {
    {Py_tp_doc, (void *)buffer_doc}, {Py_tp_init, buffer_init},
    {Py_tp_methods, buffer_methods}, {Py_tp_getset, buffer_getsets},
    {Py_tp_members, buffer_members}, {0},
};
static PyType_Slot view_slots[] = {{Py_tp_call, view_call}, {Py_tp_methods, view_methods}, {0}};
static PyType_Slot cursor_slots[] = {{Py_tp_methods, cursor_methods}, {0}};
static PyType_Spec buffer_spec = {"kit._ext.Buffer", sizeof(Buffer), 0, Py_TPFLAGS_BASETYPE,
                                  buffer_slots};
static PyType_Spec view_spec = {"kit.View", sizeof(Buffer), 0, Py_TPFLAGS_DEFAULT, view_slots};
static PyType_Spec cursor_spec = {"kit._ext.Cursor", 0, 0, Py_TPFLAGS_DEFAULT, cursor_slots};

static int add_types(PyObject *module) {
    PyObject *buffer = PyType_FromSpec(&buffer_spec);
    if (!buffer || !PyType_FromSpec(&cursor_spec))
        return -1;
    PyObject *view = PyType_FromModuleAndSpec(module, &view_spec, buffer);
    if (!view || PyModule_AddType(module, (PyTypeObject *)view) < 0)
        return -1;
    if (PyModule_AddObjectRef(module, "Buffer", buffer) < 0)
        return -1;
    return PyModule_AddObject(module, "OldBuffer", buffer);
}
#else
static PyTypeObject buffer_type = {
    .ob_base.ob_base.ob_refcnt = 1,
    .tp_name = "kit._ext.Buffer",
    .tp_basicsize = sizeof(Buffer),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_doc = buffer_doc,
    .tp_new = PyType_GenericNew,
    .tp_init = buffer_init,
    .tp_methods = buffer_methods,
    .tp_getset = buffer_getsets,
    .tp_members = buffer_members,
};
static PyTypeObject view_type = {
    .ob_base.ob_base.ob_refcnt = 1,
    .tp_name = "kit.View",
    .tp_call = view_call,
};
static PyTypeObject cursor_type = {
    .ob_base.ob_base.ob_refcnt = 1,
    .tp_name = "kit._ext.Cursor",
    .tp_methods = cursor_methods,
};

static int add_types(PyObject *module) {
    view_type.tp_base = &buffer_type;
    view_type.tp_methods = view_methods;
    if (PyType_Ready(&buffer_type) < 0 || PyType_Ready(&cursor_type) < 0)
        return -1;
    if (PyModule_AddType(module, &view_type) < 0)
        return -1;
    if (PyModule_AddObjectRef(module, "Buffer", (PyObject *)&buffer_type) < 0)
        return -1;
    return PyModule_AddObject(module, "OldBuffer", Py_NewRef((PyObject *)&buffer_type));
}
#endif

static PyMethodDef functions[] = {
    {"version", version, METH_NOARGS, "version($module, /)\n--\n\nThe version."},
    {"identity", identity, METH_O, "identity($module, value, /)\n--\n\n"},
    {"count", METHOD(count), METH_FASTCALL, "count($module, /, *values)\n--\n\n"},
    {"add", add, METH_VARARGS, "Adds one or two numbers."},
    {"clamp", METHOD(clamp), WITH_KEYWORDS, "clamp($module, /, value, low=0, *, high=9)\n--\n\n"},
    {"undocumented", METHOD(undocumented), WITH_KEYWORDS},
    {NULL},
};
static PyMethodDef more_functions[] = {{"added_later", version, METH_NOARGS}, {NULL}};
static PyMethodDef io_functions[] = {{"flush", version, METH_NOARGS}, {NULL}};
static PyModuleDef io_definition = {PyModuleDef_HEAD_INIT, "kit._ext.io", NULL, -1, io_functions};

static int add_constants(PyObject *module) {
    static const struct {
        const char *name;
        long value;
    } levels[] = {{"LEVEL_LOW", 1}, {"LEVEL_MIDDLE", 5}, {"LEVEL_HIGH", 9}, {NULL}};
    for (int i = 0; levels[i].name; i++)
        if (PyModule_AddIntConstant(module, levels[i].name, levels[i].value) < 0)
            return -1;
    if (PyModule_AddIntMacro(module, MODE_READ) < 0 || PyModule_AddIntMacro(module, MODE_WRITE) < 0)
        return -1;
    if (PyDict_SetItemString(PyModule_GetDict(module), "EPSILON", PyFloat_FromDouble(0.5)) < 0)
        return -1;
    return PyModule_AddStringConstant(module, "BACKEND", "plain");
}

static int fill(PyObject *module) {
    if (add_types(module) < 0 || add_constants(module) < 0)
        return -1;
    PyObject *error = PyErr_NewException("kit._ext.Error", PyExc_ValueError, NULL);
    if (PyModule_AddObjectRef(module, "Error", error) < 0)
        return -1;
    PyObject *io = PyModule_Create(&io_definition);
    if (PyModule_AddObject(module, "io", io) < 0 || PyModule_AddIntConstant(io, "BLOCK", 512) < 0)
        return -1;
    PyObject *timeout = PyErr_NewExceptionWithDoc("kit.Timeout", "Too slow.", error, NULL);
    if (PyModule_AddObject(io, "Timeout", timeout) < 0)
        return -1;
    return PyModule_AddFunctions(module, more_functions);
}

#if defined(MULTI_PHASE) || defined(Py_LIMITED_API)
static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_ext", NULL, 0, functions, slots};

PyMODINIT_FUNC PyInit__ext(void) {
    return PyModuleDef_Init(&definition);
}
#else
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_ext", NULL, -1, functions};

PyMODINIT_FUNC PyInit__ext(void) {
    PyObject *module = PyModule_Create(&definition);
    return module && fill(module) == 0 ? module : NULL;
}
#endif
