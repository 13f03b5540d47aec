/* Models of CPython's strings, numbers, sequences and capsules, and of its interpreter's state. */
#include "analyzer/extensions/cython.h"
#include "analyzer/extensions/models/models.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_DATA = 32, LONGEST_STRING = 1 << 16 };

static Value new_object(Runtime *runtime, unsigned kind) {
    return value_of(object_new(runtime, kind));
}

static Value string_from_c(Runtime *runtime, unsigned index) {
    return value_of(string_new(runtime, text_argument(runtime, index)));
}

static Value string_from_bytes(Runtime *runtime, unsigned size_index) {
    Value size = argument(runtime, size_index);
    const char *bytes =
        size.unknown || size.bits > LONGEST_STRING
            ? NULL
            : memory_bytes(memory_of(runtime), known_argument(runtime, 0), size.bits);
    return value_of(string_new(
        runtime, bytes && !memchr(bytes, '\0', size.bits) ? str_intern_n(bytes, size.bits) : NULL));
}

static Value string_from_format(Runtime *runtime, unsigned index) {
    return value_of(
        string_new(runtime, format_arguments(runtime, text_argument(runtime, index), index + 1)));
}

static Value concatenate(Runtime *runtime, unsigned index) {
    Str left = text_argument(runtime, index), right = text_argument(runtime, index + 1);
    bool is_known = left && right && str_length(left) + str_length(right) < LONGEST_STRING;
    return value_of(is_known ? string_new(runtime, str_format("%s%s", left, right))
                             : object_new(runtime, OBJECT_OTHER));
}

static Value as_string(Runtime *runtime, unsigned index) {
    Object *object = object_argument(runtime, index);
    return value_of(object_is(object, OBJECT_STRING) ? object : string_new(runtime, NULL));
}

/* The pointer is known even where the characters are not. */
static Value characters_of(Runtime *runtime, unsigned has_size) {
    const Object *object = object_argument(runtime, 0);
    Str text = object && object->kind != OBJECT_OTHER ? object->text : NULL;
    if (has_size)
        memory_store(memory_of(runtime), known_argument(runtime, 1), WORD,
                     text ? known(str_length(text)) : unknown());
    return known(text ? memory_keep(memory_of(runtime), text, str_length(text))
                      : memory_allocate(memory_of(runtime), 0, FILL_UNKNOWN));
}

Object *bytes_new(Runtime *runtime, Address data, uint64_t size) {
    Memory *memory = memory_of(runtime);
    Object *bytes = object_adopt(runtime, OBJECT_BYTES,
                                 memory_allocate(memory, BYTES_DATA + size + 1, FILL_UNKNOWN), 0);
    bytes->number = memory_copy(memory, bytes_data(bytes), data, size);
    runtime->machine.effort += bytes->number / WORD;
    memory_store(memory, bytes_data(bytes) + size, 1, known(0));
    memory_set_word(memory, bytes->address + OB_SIZE, size);
    return bytes;
}

Address bytes_data(const Object *bytes) {
    return bytes->address + BYTES_DATA;
}

static Value bytes_from_memory(Runtime *runtime, unsigned size_index) {
    return value_of(
        bytes_new(runtime, known_argument(runtime, 0), known_argument(runtime, size_index)));
}

static Value encode(Runtime *runtime, unsigned index) {
    Str text = text_argument(runtime, index);
    if (!text)
        return new_object(runtime, OBJECT_BYTES);
    return value_of(bytes_new(runtime, characters_of(runtime, false).bits, str_length(text)));
}

static Value data_of_bytes(Runtime *runtime, unsigned through_pointers) {
    Memory *memory = memory_of(runtime);
    const Object *bytes = object_or_other(runtime, object_argument(runtime, 0));
    if (!through_pointers)
        return known(bytes_data(bytes));
    memory_set_word(memory, known_argument(runtime, 1), bytes_data(bytes));
    memory_copy(memory, known_argument(runtime, 2), bytes->address + OB_SIZE, WORD);
    return known(0);
}

static Value compare_strings(Runtime *runtime, unsigned tests_equality) {
    Str left = text_argument(runtime, 0), right = text_argument(runtime, 1);
    if (!left || !right)
        return likely(!tests_equality);
    int order = strcmp(left, right); /* its size differs between C libraries */
    return known(tests_equality ? left == right : (uint64_t)ORDER_OF(order, 0));
}

static Value integer(Runtime *runtime, unsigned is_signed) {
    Value value = argument(runtime, 0);
    bool is_huge = !is_signed && !value.unknown && value.bits > INT64_MAX;
    return value_of(is_huge ? literal_new(runtime, str_format("%" PRIu64, value.bits))
                            : integer_new(runtime, value));
}

static Value value_of_integer(Runtime *runtime, unsigned index) {
    const Object *object = object_argument(runtime, index);
    char *end = NULL;
    uint64_t number = object && object->literal ? strtoull(object->literal, &end, 10) : 0;
    return end && !*end ? known(number) : unknown();
}

static Value constant_numbered(Runtime *runtime, unsigned offset) {
    static const char *const symbols[] = {"_Py_NoneStruct", "_Py_FalseStruct", "_Py_TrueStruct"};
    Value number = value_truncate(argument(runtime, 0), 4);
    uint64_t index = offset ? offset + (number.bits != 0) : number.bits;
    if (number.unknown || index >= COUNT_OF(symbols))
        return new_object(runtime, OBJECT_OTHER);
    return known(python_symbol(runtime, symbols[index]));
}

static Value truth_of(Runtime *runtime, unsigned negates) {
    const Object *object = object_argument(runtime, 0);
    if (!object || !object->literal)
        return likely(!negates);
    return known(word_in(object->literal, "None False 0") == (bool)negates);
}

static Value new_sequence(Runtime *runtime, unsigned kind) {
    return value_of(sequence_new(runtime, kind, known_argument(runtime, 0)));
}

static Value pack(Runtime *runtime, unsigned first) {
    Object *tuple = sequence_new(runtime, OBJECT_TUPLE, known_argument(runtime, 0));
    for (unsigned i = 0; i < sequence_length(runtime, tuple); i++, runtime->machine.effort++)
        memory_store(memory_of(runtime), sequence_slot(runtime, tuple, i), WORD,
                     argument(runtime, first + i));
    return value_of(tuple);
}

static Value set_item(Runtime *runtime, unsigned value_index) {
    memory_store(memory_of(runtime),
                 sequence_slot(runtime, object_argument(runtime, 0), known_argument(runtime, 1)),
                 WORD, argument(runtime, value_index));
    return known(0);
}

static Value get_item(Runtime *runtime, unsigned position_index) {
    Value position = argument(runtime, position_index);
    if (!is_sequence(object_argument(runtime, 0)) && position.bits > 1)
        return likely(0); /* a loop may go on until this fails */
    return value_of(object_or_other(
        runtime, position.unknown
                     ? NULL
                     : sequence_item(runtime, object_argument(runtime, 0), position.bits)));
}

static Value append(Runtime *runtime, unsigned item_index) {
    if (object_is(object_argument(runtime, 0), OBJECT_LIST))
        list_append(runtime, object_argument(runtime, 0), argument(runtime, item_index));
    return known(0);
}

/* Inline code sets a slice only to extend a list. */
static Value extend(Runtime *runtime, unsigned items_index) {
    const Object *list = object_argument(runtime, 0),
                 *items = object_argument(runtime, items_index);
    size_t count = is_sequence(items) ? sequence_length(runtime, items) : 1;
    for (size_t i = 0; object_is(list, OBJECT_LIST) && i < count; i++, runtime->machine.effort++)
        list_append(runtime, list,
                    value_of(object_or_other(runtime, sequence_item(runtime, items, i))));
    return known(0);
}

static Value convert_sequence(Runtime *runtime, unsigned kind) {
    const Object *from = object_argument(runtime, 0);
    if (!is_sequence(from))
        return new_object(runtime, OBJECT_OTHER);
    size_t length = sequence_length(runtime, from);
    Object *to = sequence_new(runtime, kind, length);
    runtime->machine.effort += memory_copy(memory_of(runtime), sequence_slot(runtime, to, 0),
                                           sequence_slot(runtime, from, 0), WORD * length) /
                               WORD;
    return value_of(to);
}

static Value size_of(Runtime *runtime, unsigned index) {
    const Object *object = object_argument(runtime, index);
    if (object_is(object, OBJECT_DICT) && !object->owner && !HAS(object, OPEN))
        return known(object->entries.count);
    return is_sequence(object) || object_is(object, OBJECT_BYTES)
               ? memory_load(memory_of(runtime), object->address + OB_SIZE, WORD)
               : unknown();
}

static Value iterate(Runtime *runtime, unsigned index) {
    Object *iterator = object_new(runtime, OBJECT_ITERATOR);
    iterator->owner = object_argument(runtime, index);
    return value_of(iterator);
}

/* What is not known yields one unknown item, so that a loop's body is seen, and perhaps more.
 * An item that is iterated in turn is most likely a pair that is being unpacked. */
static Value next_item(Runtime *runtime, unsigned index) {
    Object *iterator = object_argument(runtime, index);
    if (!iterator)
        return likely(0);
    const Object *source = iterator->kind == OBJECT_ITERATOR ? iterator->owner : NULL;
    uint64_t position = iterator->number++;
    if (is_sequence(source))
        return value_of(position < sequence_length(runtime, source)
                            ? object_or_other(runtime, sequence_item(runtime, source, position))
                            : NULL);
    if (!source || !source->is_enum) {
        if (position > (source && source->is_item))
            return likely(0);
        Object *item = object_new(runtime, OBJECT_OTHER);
        item->is_item = true;
        return value_of(item);
    }
    for (; position < source->entries.count; position = iterator->number++) {
        const Entry *entry = &source->entries.items[position];
        runtime->machine.chores++;
        if (entry->value && *entry->name != '_' && entry->value->kind == OBJECT_OTHER) {
            entry_set(runtime, entry->value, str_intern("name"), string_new(runtime, entry->name));
            return value_of(entry->value);
        }
    }
    return known(0);
}

static Value new_capsule(Runtime *runtime, unsigned pointer_index) {
    Object *capsule = object_new(runtime, OBJECT_CAPSULE);
    capsule->number = known_argument(runtime, pointer_index);
    return value_of(capsule);
}

static Value pointer_of_capsule(Runtime *runtime, unsigned index) {
    const Object *capsule = object_argument(runtime, index);
    return known(object_is(capsule, OBJECT_CAPSULE) && capsule->number
                     ? capsule->number
                     : memory_allocate(memory_of(runtime), 0, FILL_UNKNOWN));
}

static uint64_t int_argument(const Runtime *runtime, unsigned index) {
    Value value = value_truncate(argument(runtime, index), 4);
    return value.unknown ? UINT32_MAX : value.bits;
}

static Value new_code(Runtime *runtime, unsigned has_positional_only) {
    CodeShape shape = {.positional = int_argument(runtime, 0),
                       .positional_only = has_positional_only ? int_argument(runtime, 1) : 0,
                       .keyword_only = int_argument(runtime, 1 + has_positional_only),
                       .flags = int_argument(runtime, 4 + has_positional_only),
                       .names = object_argument(runtime, 8 + has_positional_only)};
    return value_of(cython_code_new(runtime, shape));
}

/* No exception is set in it. */
static Value thread_state(Runtime *runtime, unsigned size) {
    if (!runtime->thread_state)
        runtime->thread_state = memory_allocate(memory_of(runtime), size, FILL_ZERO);
    return known(runtime->thread_state);
}

static Value clear_three(Runtime *runtime, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        memory_set_word(memory_of(runtime), known_argument(runtime, i), 0);
    return known(0);
}

static Value version(Runtime *runtime, unsigned major) {
    Str text = str_format("%u.%u.0 ", major, runtime->python_minor);
    return known(runtime->python_minor ? memory_keep(memory_of(runtime), text, str_length(text))
                                       : memory_allocate(memory_of(runtime), 0, FILL_UNKNOWN));
}

const Model python_value_models[] = {
    {"PyUnicode_FromString PyUnicode_InternFromString PyUnicode_DecodeFSDefault", string_from_c, 0},
    {"PyUnicode_FromStringAndSize PyUnicode_DecodeUTF8 PyUnicode_Decode PyUnicode_DecodeASCII "
     "PyUnicode_DecodeLatin1",
     string_from_bytes, 1},
    {"PyUnicode_FromFormat", string_from_format, 0},
    {"PyUnicode_Concat PyNumber_Add", concatenate, 0},
    {"PyObject_Str PyObject_Repr", as_string, 0},
    {"PyUnicode_AsUTF8 PyModule_GetName", characters_of, false},
    {"PyUnicode_AsUTF8AndSize", characters_of, true},
    {"PyUnicode_AsUTF8String PyUnicode_AsEncodedString PyUnicode_AsASCIIString", encode, 0},
    {"PyBytes_FromStringAndSize PyMemoryView_FromMemory", bytes_from_memory, 1},
    {"PyBytes_AsString", data_of_bytes, false},
    {"PyBytes_AsStringAndSize", data_of_bytes, true},
    {"PyUnicode_Compare PyUnicode_CompareWithASCIIString", compare_strings, false},
    {"_PyUnicode_EqualToASCIIString PyUnicode_EqualToUTF8", compare_strings, true},
    {"PyLong_FromLong PyLong_FromLongLong PyLong_FromSsize_t", integer, true},
    {"PyLong_FromUnsignedLong PyLong_FromUnsignedLongLong PyLong_FromSize_t", integer, false},
    {"Py_GetConstant Py_GetConstantBorrowed", constant_numbered, 0},
    {"PyBool_FromLong", constant_numbered, 1},
    {"PyObject_IsTrue", truth_of, false},
    {"PyObject_Not", truth_of, true},
    {"PyDict_New _PyDict_NewPresized", new_object, OBJECT_DICT},
    {"PyTuple_New", new_sequence, OBJECT_TUPLE},
    {"PyList_New", new_sequence, OBJECT_LIST},
    {"PyTuple_Pack", pack, 1},
    {"PyTuple_SetItem PyList_SetItem", set_item, 2},
    {"PyTuple_GetItem PyList_GetItem PyList_GetItemRef PySequence_GetItem", get_item, 1},
    {"PyList_Append", append, 1},
    {"PyList_SetSlice", extend, 3},
    {"PyList_Extend", extend, 1},
    {"PySequence_Tuple PyList_AsTuple", convert_sequence, OBJECT_TUPLE},
    {"PySequence_List", convert_sequence, OBJECT_LIST},
    {"PyObject_Size PyObject_Length PySequence_Size PyTuple_Size PyList_Size PyDict_Size "
     "PyBytes_Size PyMapping_Size PySet_Size PyUnicode_GetLength PyObject_LengthHint",
     size_of, 0},
    {"PyObject_GetIter", iterate, 0},
    {"PyIter_Next", next_item, 0},
    {"PyCapsule_New", new_capsule, 0},
    {"PyCapsule_GetPointer PyCapsule_Import", pointer_of_capsule, 0},
    {"PyCode_New PyUnstable_Code_New", new_code, false},
    {"PyCode_NewWithPosOnlyArgs PyUnstable_Code_NewWithPosOnlyArgs", new_code, true},
    {"PyThreadState_Get _PyThreadState_UncheckedGet PyThreadState_GetUnchecked "
     "PyGILState_GetThisThreadState PyEval_SaveThread",
     thread_state, 512},
    {"PyErr_Fetch PyErr_GetExcInfo", clear_three, 3},
    {"Py_GetVersion", version, 3},
    {"Py_NewRef Py_XNewRef PySequence_Fast", model_argument, 0},
    {"Py_IsInitialized PyGILState_Check PyEval_ThreadsInitialized PyThread_acquire_lock "
     "PyCapsule_IsValid PyErr_ExceptionMatches PyErr_GivenExceptionMatches",
     model_constant, 1},
    {"PyErr_Occurred PyErr_GetRaisedException PyErr_Clear PyErr_Restore PyErr_NoMemory "
     "PyErr_SetString _Py_Dealloc Py_IncRef Py_DecRef _Py_IncRef _Py_DecRef PyMem_Free "
     "PyObject_Free PyThread_tss_get PyObject_GC_Track PyObject_GC_UnTrack PyType_Modified "
     "PyUnicode_InternInPlace PyObject_Hash PyInterpreterState_GetID",
     model_constant, 0},
    {"PyLong_AsLong PyLong_AsLongLong PyLong_AsSsize_t PyLong_AsSize_t PyLong_AsUnsignedLong "
     "PyLong_AsUnsignedLongLong PyLong_AsLongAndOverflow PyNumber_AsSsize_t",
     value_of_integer, 0},
    {"PyObject_IsInstance "
     "PyCallable_Check PySequence_Check PyMapping_Check PyIter_Check PyNumber_Check PyIndex_Check "
     "PyLong_AsVoidPtr PyCapsule_GetContext PyCapsule_GetName",
     model_unknown, 1},
    {"PyObject_RichCompareBool PySequence_Contains PySet_Contains PyObject_IsSubclass "
     "PyType_IsSubtype PyUnicode_Contains PyUnicode_Tailmatch PyObject_CheckBuffer",
     model_unknown, 0},
    {0},
};
