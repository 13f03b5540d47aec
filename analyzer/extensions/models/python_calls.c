/* Models of calling a Python object. Most calls yield something unknown. Those that make a class,
 * an enum or a property, or that wrap a function, are told by their callee or their arguments. */
#include "analyzer/elf/decompress.h"
#include "analyzer/extensions/cython.h"
#include "analyzer/extensions/models/models.h"
#include "analyzer/extensions/tables.h"
#include "signatures/model/python/path.h"

#include <string.h>

enum { MOST_ARGUMENTS = 8 };

typedef struct PythonCall {
    Object *callee;                    /* NULL if it is not known; so are the arguments */
    Object *arguments[MOST_ARGUMENTS]; /* the positional ones */
    size_t count;
} PythonCall;

static void add_argument(PythonCall *call, Object *object) {
    if (call->count < MOST_ARGUMENTS)
        call->arguments[call->count++] = object;
}

static bool is_none(const Object *object) {
    return object && str_equal(object->literal, "None");
}

static Object *new_class(Runtime *runtime, const PythonCall *call, Object *bases, Object *members) {
    Object *class = object_new(runtime, OBJECT_CLASS);
    class->text = call->arguments[0]->text;
    class_add_bases(runtime, class, bases);
    FOR_EACH (base, class->bases)
        class->is_enum |=
            (*base)->is_enum || ((*base)->path && starts_with((*base)->path, "enum."));
    if (members)
        entries_add_all(runtime, class, members);
    return class;
}

static Object *new_property(Runtime *runtime, const PythonCall *call) {
    Object *property = object_new(runtime, OBJECT_PROPERTY);
    flags_set_if(&property->flags, FLAG_WRITABLE, call->count > 1 && !is_none(call->arguments[1]));
    return property;
}

/* Cython packs its strings, and unpacks them with the standard library. */
static Object *unpack(Runtime *runtime, const Object *packed, Compression method) {
    enum { MOST_BYTES = 8 << 20 };
    Memory *memory = memory_of(runtime);
    const char *bytes = object_is(packed, OBJECT_BYTES)
                            ? memory_bytes(memory, bytes_data(packed), packed->number)
                            : NULL;
    AUTO_FREE char *out = memory_zeroed(MOST_BYTES, 1);
    size_t size = MOST_BYTES;
    Error *error = bytes ? decompress_at_most(method, bytes, packed->number, out, &size) : NULL;
    runtime->machine.effort += size / WORD;
    runtime->machine.chores += (bytes ? packed->number : 0) / WORD + MOST_BYTES / 1024;
    runtime->has_lost_names |= !bytes || error;
    return !bytes || error ? NULL : bytes_new(runtime, memory_keep(memory, out, size), size);
}

static Object *call_method(Runtime *runtime, const PythonCall *call, Object *receiver, Str name) {
    Object *first = call->arguments[0];
    if (str_equal(name, "__prepare__"))
        return object_new(runtime, OBJECT_DICT);
    if (str_equal(name, "__mro_entries__")) {
        Object *bases = sequence_new(runtime, OBJECT_TUPLE, 1);
        memory_set_word(memory_of(runtime), sequence_slot(runtime, bases, 0), receiver->address);
        return bases;
    }
    if (receiver->kind == OBJECT_PROPERTY) {
        flags_set_if(&receiver->flags, FLAG_WRITABLE, str_equal(name, "setter"));
        return receiver;
    }
    if (receiver->kind == OBJECT_DICT && str_equal(name, "update"))
        entries_add_all(runtime, receiver, first);
    if (receiver->kind == OBJECT_DICT && str_equal(name, "__contains__") &&
        object_is(first, OBJECT_STRING) && first->text)
        return object_at(runtime, python_symbol(runtime, entry_find(receiver, first->text)
                                                             ? "_Py_TrueStruct"
                                                             : "_Py_FalseStruct"));
    return NULL;
}

static Object *call_by_path(Runtime *runtime, const PythonCall *call, Str path) {
    Object *first = call->arguments[0];
    bool is_named = object_is(first, OBJECT_STRING);
    if (str_equal(path, "builtins.property"))
        return new_property(runtime, call);
    if (first && word_in(path, "builtins.staticmethod builtins.classmethod")) {
        flags_set(&(first->wraps ? first->wraps : first)->flags,
                  strstr(path, "static") ? FLAG_STATIC : FLAG_CLASS_METHOD);
        return first;
    }
    if (word_in(path, "zlib.decompress compression.zstd.decompress"))
        return unpack(runtime, first, *path == 'z' ? COMPRESSION_ZLIB : COMPRESSION_ZSTD);
    if (is_named && starts_with(path, "enum.") && call->count == 2)
        return new_class(runtime, call, call->callee, call->arguments[1]);
    if (is_named && str_equal(path, "collections.namedtuple"))
        return new_class(runtime, call, foreign_new(runtime, str_intern("typing.NamedTuple")),
                         call->arguments[1]);
    if (word_in(path, "collections.OrderedDict builtins.dict")) {
        Object *dict = object_new(runtime, OBJECT_DICT);
        if (call->count)
            entries_add_all(runtime, dict, first);
        return dict;
    }
    if (str_equal(path, "builtins.setattr"))
        entry_set(runtime, first,
                  object_is(call->arguments[1], OBJECT_STRING) ? call->arguments[1]->text : NULL,
                  call->arguments[2]);
    return NULL;
}

static Object *call_by_shape(Runtime *runtime, const PythonCall *call) {
    Object *first = call->arguments[0], *second = call->arguments[1];
    bool is_named = object_is(first, OBJECT_STRING);
    if (is_named && call->count == 3 && object_is(second, OBJECT_TUPLE) &&
        object_is(call->arguments[2], OBJECT_DICT))
        return new_class(runtime, call, second, call->arguments[2]);
    if (is_named && call->count == 2 && call->callee && call->callee->is_enum)
        return new_class(runtime, call, call->callee, second);
    if (call->count == 4 &&
        (object_is(first, OBJECT_FUNCTION) || object_is(second, OBJECT_FUNCTION)))
        return new_property(runtime, call);
    return NULL;
}

static Value make_call(Runtime *runtime, const PythonCall *call) {
    Object *callee = call->callee, *result = NULL;
    for (size_t i = 0; i < call->count; i++)
        cython_recognize_function(runtime, call->arguments[i]);
    if (object_is(callee, OBJECT_OTHER) && callee->owner && callee->text)
        result = call_method(runtime, call, callee->owner, callee->text);
    if (!result && callee && callee->path)
        result = call_by_path(runtime, call, callee->path);
    if (!result)
        result = call_by_shape(runtime, call);
    if (result)
        return value_of(result);
    for (size_t i = 0; i < call->count; i++)
        if (object_is(entry_holder(call->arguments[i]), OBJECT_MODULE))
            scope_open(runtime, call->arguments[i]);
    result = object_new(runtime, OBJECT_OTHER);
    Object *first = call->count == 1 ? call->arguments[0] : NULL;
    /* pybind11 3 makes an enum's value by calling a class from its table, which is not known. */
    if (first && !callee && runtime->registry_pointer && runtime->classes_by_type.count)
        result->literal = first->literal;
    if (first)
        result->wraps =
            first->kind >= OBJECT_PROPERTY && first->kind != OBJECT_MODULE ? first : first->wraps;
    result->class = object_is(callee, OBJECT_CLASS) ? callee : NULL;
    return value_of(result);
}

static Value call_with_tuple(Runtime *runtime, unsigned tuple_index) {
    PythonCall call = {.callee = object_argument(runtime, 0)};
    const Object *tuple = object_argument(runtime, tuple_index);
    for (size_t i = 0; i < sequence_length(runtime, tuple) && i < MOST_ARGUMENTS; i++)
        add_argument(&call, sequence_item(runtime, tuple, i));
    return make_call(runtime, &call);
}

static Value call_with_array(Runtime *runtime, unsigned is_method) {
    PythonCall call = {.callee = object_argument(runtime, 0)};
    Address array = known_argument(runtime, 1);
    if (is_method)
        call.callee =
            attribute_get(runtime, object_in_word(runtime, array), text_argument(runtime, 0));
    uint32_t count = (uint32_t)known_argument(runtime, 2);
    for (size_t i = is_method; i < count && i < MOST_ARGUMENTS; i++)
        add_argument(&call, object_in_word(runtime, array + WORD * i));
    return make_call(runtime, &call);
}

enum { OF_METHOD = 1, WITH_FORMAT = 2, WITH_ONE = 4, WITH_NONE = 8 };

/* A format is understood if it lists objects and strings, perhaps as one tuple. */
static void add_formatted(Runtime *runtime, PythonCall *call, unsigned index) {
    const char *format = text_argument(runtime, index++);
    for (format = format && *format == '(' ? format + 1 : format;
         format && *format && strchr("ONsiln", *format); format++, index++)
        add_argument(call, *format == 's' ? string_new(runtime, text_argument(runtime, index))
                                          : object_argument(runtime, index));
    if (format && *format && !str_equal(format, ")"))
        *call = (PythonCall){0};
}

static Value call_with_list(Runtime *runtime, unsigned how) {
    PythonCall call = {.callee = object_argument(runtime, 0)};
    unsigned index = 1;
    if (how & OF_METHOD)
        call.callee = attribute_get(runtime, call.callee, text_argument(runtime, index++));
    if (how & WITH_FORMAT)
        add_formatted(runtime, &call, index);
    else if (how & WITH_ONE)
        add_argument(&call, object_argument(runtime, index));
    for (; how <= OF_METHOD && argument(runtime, index).bits && call.count < MOST_ARGUMENTS;
         index++)
        add_argument(&call, object_argument(runtime, index));
    return make_call(runtime, &call);
}

/* What inline code falls back on when a type has no vectorcall. */
static Value call_through_slot(Runtime *runtime, unsigned callee_index) {
    PythonCall call = {.callee = object_argument(runtime, callee_index)};
    for (size_t i = 0; i < known_argument(runtime, callee_index + 2) && i < MOST_ARGUMENTS; i++)
        add_argument(&call,
                     object_in_word(runtime, known_argument(runtime, callee_index + 1) + WORD * i));
    return make_call(runtime, &call);
}

static Value vectorcall_function(Runtime *runtime, unsigned unused) {
    (void)unused;
    return known(python_symbol(runtime, "PyObject_Vectorcall"));
}

const Model python_call_models[] = {
    {"_PyObject_MakeTpCall", call_through_slot, 1},
    {"PyObject_Call PyObject_CallObject PyEval_CallObjectWithKeywords", call_with_tuple, 1},
    {"PyObject_Vectorcall PyObject_VectorcallDict _PyObject_FastCallDict", call_with_array, false},
    {"PyObject_VectorcallMethod", call_with_array, true},
    {"PyObject_CallFunctionObjArgs", call_with_list, 0},
    {"PyObject_CallMethodObjArgs", call_with_list, OF_METHOD},
    {"PyObject_CallFunction _PyObject_CallFunction_SizeT", call_with_list, WITH_FORMAT},
    {"PyObject_CallMethod _PyObject_CallMethod_SizeT", call_with_list, OF_METHOD | WITH_FORMAT},
    {"PyObject_CallOneArg", call_with_list, WITH_ONE},
    {"PyObject_CallNoArgs", call_with_list, WITH_NONE},
    {"PyVectorcall_Function", vectorcall_function, 0},
    {"_Py_CheckFunctionResult", model_argument, 2},
    {0},
};
