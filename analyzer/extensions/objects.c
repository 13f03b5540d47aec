#include "analyzer/extensions/objects.h"

#include "analyzer/extensions/cython.h"
#include "analyzer/extensions/type_layout.h"
#include "signatures/model/python/path.h"

#include <inttypes.h>
#include <string.h>

enum { MANY_REFERENCES = 1 << 28, LONGEST_SEQUENCE = 1 << 16 };
enum { LIST_ITEMS = 24, LIST_CAPACITY = 32, LIST_SIZE = 40, DICT_VERSION = 24 };

/* Bits of tp_flags that tell a type's subclasses. */
enum { FIRST_SUBCLASS_BIT = 24 };
static const struct {
    const char *symbol;
    unsigned subclass_bit;
} types[] = {
    [OBJECT_OTHER] = {"PyBaseObject_Type", 0},  [OBJECT_STRING] = {"PyUnicode_Type", 28},
    [OBJECT_BYTES] = {"PyBytes_Type", 27},      [OBJECT_TUPLE] = {"PyTuple_Type", 26},
    [OBJECT_LIST] = {"PyList_Type", 25},        [OBJECT_DICT] = {"PyDict_Type", 29},
    [OBJECT_ITERATOR] = {"PySeqIter_Type", 0},  [OBJECT_CAPSULE] = {"PyCapsule_Type", 0},
    [OBJECT_CODE] = {"PyCode_Type", 0},         [OBJECT_FIELD] = {"PyMemberDescr_Type", 0},
    [OBJECT_PROPERTY] = {"PyProperty_Type", 0}, [OBJECT_FUNCTION] = {"PyCFunction_Type", 0},
    [OBJECT_CLASS] = {"PyType_Type", 31},       [OBJECT_MODULE] = {"PyModule_Type", 0}};

void objects_free(Runtime *runtime) {
    FOR_EACH (slot, runtime->objects) {
        Object *object = *slot;
        FOR_EACH (overload, object->overloads)
            VEC_FREE(&overload->parameters);
        VEC_FREE(&object->overloads);
        VEC_FREE(&object->entries);
        VEC_FREE(&object->bases);
        map_free(&object->positions);
    }
    VEC_FREE(&runtime->objects);
    VEC_FREE(&runtime->scopes);
    map_free(&runtime->by_address);
}

void type_fill_slots(Runtime *runtime, Address type) {
    static const struct {
        unsigned offset;
        const char *function;
    } slots[] = {{TP_CALL, "PyObject_Call"},        {TP_GETATTRO, "PyObject_GetAttr"},
                 {TP_SETATTRO, "PyObject_SetAttr"}, {TP_ITERNEXT, "PyIter_Next"},
                 {TP_ALLOC, "PyType_GenericAlloc"}, {TP_NEW, "PyType_GenericNew"},
                 {TP_DEALLOC, "_Py_Dealloc"}};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (!memory_word(memory_of(runtime), type + slots[i].offset))
            memory_set_word(memory_of(runtime), type + slots[i].offset,
                            python_symbol(runtime, slots[i].function));
}

/* An object of which nothing is known has the type `object`, and may be of any subclass. */
static void lay_out_type(Runtime *runtime, Str symbol, Address address) {
    Memory *memory = memory_of(runtime);
    Value flags = {str_equal(symbol, "PyLong_Type") ? 1U << FIRST_SUBCLASS_BIT : 0, 0};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (str_equal(symbol, types[i].symbol) && types[i].subclass_bit)
            flags.bits = UINT64_C(1) << types[i].subclass_bit;
    if (str_equal(symbol, types[OBJECT_OTHER].symbol))
        flags.unknown = UINT64_C(0xff) << FIRST_SUBCLASS_BIT;
    memory_store(memory, address + TP_FLAGS, WORD, flags);
    memory_set_word(memory, address + TP_BASE, 0);
    memory_set_word(memory, address + TP_MRO, 0);
    memory_set_word(memory, address + TP_DESCR_GET, 0);
    memory_set_word(memory, address + TP_BASICSIZE,
                    str_equal(symbol, "PyType_Type") ? HEAP_TYPE_SIZE : OBJECT_HEADER);
    type_fill_slots(runtime, address);
}

static Str builtin_named(Str symbol) {
    static const char *const names[][2] = {{"PyBaseObject_Type", "object"},
                                           {"PyLong_Type", "int"},
                                           {"PyUnicode_Type", "str"},
                                           {"PyFloat_Type", "float"},
                                           {"PyTuple_Type", "tuple"},
                                           {"PyList_Type", "list"},
                                           {"PyDict_Type", "dict"},
                                           {"PyType_Type", "type"},
                                           {"PyProperty_Type", "property"},
                                           {"PyStaticMethod_Type", "staticmethod"},
                                           {"PyClassMethod_Type", "classmethod"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_equal(symbol, names[i][0]))
            return str_format("builtins.%s", names[i][1]);
    return NULL;
}

Address python_symbol(Runtime *runtime, const char *name) {
    Memory *memory = memory_of(runtime);
    Str symbol = str_intern(name);
    Address address = images_symbol(&runtime->machine.images, memory, symbol);
    bool is_type = ends_with(name, "_Type"),
         is_constant = starts_with(name, "_Py_") && ends_with(name, "Struct");
    if (!memory_region(memory, address)->symbol || object_at(runtime, address))
        return address;
    Reach reach = memory->reach;
    memory->reach = (Reach){0}; /* it is made once, for all paths */
    if (is_type) {
        memory_map(memory, address, (Span){.size = TYPE_SIZE, .bytes = (const unsigned char *)""},
                   0, true);
        memory_fill(memory, address, unknown(), TYPE_SIZE);
        object_adopt(runtime, OBJECT_OTHER, address, 0)->path = builtin_named(symbol);
        memory_set_word(memory, address + OB_TYPE, python_symbol(runtime, "PyType_Type"));
        lay_out_type(runtime, symbol, address);
    } else if (is_constant) {
        object_adopt(runtime, OBJECT_OTHER, address, 0)->literal =
            str_intern_n(name + strlen("_Py_"), strlen(name) - strlen("_Py_Struct"));
    } else if (str_equal(name, "_ZNSs4_Rep20_S_empty_rep_storageE")) {
        memory_map(memory, address, (Span){.size = LIST_SIZE, .bytes = (const unsigned char *)""},
                   0, true);
    } else if (starts_with(name, "PyExc_")) {
        memory_set_word(
            memory, address,
            foreign_new(runtime, str_format("builtins.%s", name + strlen("PyExc_")))->address);
    }
    memory->reach = reach;
    return address;
}

Object *object_adopt(Runtime *runtime, ObjectKind kind, Address address, Address type) {
    Object *object = arena_alloc(&runtime->arena, sizeof *object);
    *object = (Object){.kind = kind, .address = address};
    memory_of(runtime)->allocated += sizeof *object;
    VEC_PUSH(&runtime->objects, object);
    if (is_scope(object))
        VEC_PUSH(&runtime->scopes, object);
    map_slot(&runtime->by_address, address)->pointer = object;
    if (!type && !runtime->usual_types[kind])
        runtime->usual_types[kind] = python_symbol(runtime, types[kind].symbol);
    memory_set_word(memory_of(runtime), address, MANY_REFERENCES);
    memory_set_word(memory_of(runtime), address + OB_TYPE,
                    type ? type : runtime->usual_types[kind]);
    return object;
}

Object *object_new(Runtime *runtime, ObjectKind kind) {
    Memory *memory = memory_of(runtime);
    Address address =
        memory_allocate(memory, kind == OBJECT_CLASS ? TYPE_SIZE : LIST_SIZE, FILL_UNKNOWN);
    Object *object = object_adopt(runtime, kind, address, 0);
    if (kind == OBJECT_CLASS) {
        memory_set_word(memory, address + TP_DICT, object_dict(runtime, object)->address);
        type_fill_slots(runtime, address);
    }
    return object;
}

Object *object_at(const Runtime *runtime, Address address) {
    const MapValue *found = address ? map_find(&runtime->by_address, address) : NULL;
    return found ? found->pointer : NULL;
}

Object *object_in_word(const Runtime *runtime, Address address) {
    return object_at(runtime, memory_word(&runtime->machine.memory, address));
}

Object *object_argument(const Runtime *runtime, unsigned index) {
    return object_at(runtime, known_argument(runtime, index));
}

Object *object_or_other(Runtime *runtime, Object *object) {
    return object ? object : object_new(runtime, OBJECT_OTHER);
}

Object *string_new(Runtime *runtime, Str text) {
    Object *string = object_new(runtime, OBJECT_STRING);
    string->text = text;
    return string;
}

Object *literal_new(Runtime *runtime, Str spelling) {
    Object *object = object_new(runtime, OBJECT_OTHER);
    object->literal = spelling;
    return object;
}

Object *integer_new(Runtime *runtime, Value value) {
    return literal_new(runtime, value.unknown ? NULL : str_format("%" PRId64, (int64_t)value.bits));
}

Object *foreign_new(Runtime *runtime, Str path) {
    Object *object = object_new(runtime, OBJECT_OTHER);
    object->path = path;
    return object;
}

Str text_at(const Runtime *runtime, Address address) {
    const Object *object = object_at(runtime, address);
    if (object)
        return object->kind == OBJECT_STRING ? object->text : NULL;
    return str_intern(memory_string(&runtime->machine.memory, address));
}

Str text_in_word(const Runtime *runtime, Address address) {
    return text_at(runtime, memory_word(&runtime->machine.memory, address));
}

Str text_argument(const Runtime *runtime, unsigned index) {
    return text_at(runtime, known_argument(runtime, index));
}

/* Python 3.14 keeps a tuple's hash before its items. */
static unsigned tuple_items(const Runtime *runtime) {
    return runtime->python_minor >= 14 ? 32 : 24;
}

Object *sequence_new(Runtime *runtime, ObjectKind kind, uint64_t length) {
    Memory *memory = memory_of(runtime);
    length = length < LONGEST_SEQUENCE ? length : 0;
    uint64_t size = kind == OBJECT_TUPLE ? tuple_items(runtime) + WORD * length : LIST_SIZE;
    Object *sequence = object_adopt(runtime, kind, memory_allocate(memory, size, FILL_ZERO), 0);
    memory_set_word(memory, sequence->address + OB_SIZE, length);
    if (kind == OBJECT_LIST) {
        memory_set_word(memory, sequence->address + LIST_ITEMS,
                        memory_allocate(memory, WORD * length, FILL_ZERO));
        memory_set_word(memory, sequence->address + LIST_CAPACITY, length);
    }
    return sequence;
}

bool is_sequence(const Object *object) {
    return object_is(object, OBJECT_TUPLE) || object_is(object, OBJECT_LIST);
}

size_t sequence_length(const Runtime *runtime, const Object *sequence) {
    uint64_t length = is_sequence(sequence)
                          ? memory_word(&runtime->machine.memory, sequence->address + OB_SIZE)
                          : 0;
    return length < LONGEST_SEQUENCE ? length : 0;
}

Address sequence_slot(const Runtime *runtime, const Object *sequence, uint64_t index) {
    if (index >= sequence_length(runtime, sequence))
        return 0;
    Address items = sequence->kind == OBJECT_TUPLE
                        ? sequence->address + tuple_items(runtime)
                        : memory_word(&runtime->machine.memory, sequence->address + LIST_ITEMS);
    return items + WORD * index;
}

Object *sequence_item(const Runtime *runtime, const Object *sequence, uint64_t index) {
    return object_in_word(runtime, sequence_slot(runtime, sequence, index));
}

void list_append(Runtime *runtime, const Object *list, Value item) {
    Memory *memory = memory_of(runtime);
    size_t length = sequence_length(runtime, list);
    if (length >= memory_word(memory, list->address + LIST_CAPACITY)) {
        Address items = memory_allocate(memory, WORD * (2 * length + 1), FILL_ZERO);
        memory_copy(memory, items, sequence_slot(runtime, list, 0), WORD * length);
        memory_set_word(memory, list->address + LIST_ITEMS, items);
        memory_set_word(memory, list->address + LIST_CAPACITY, 2 * length + 1);
    }
    memory_set_word(memory, list->address + OB_SIZE, length + 1);
    memory_store(memory, sequence_slot(runtime, list, length), WORD, item);
}

Object *object_dict(Runtime *runtime, Object *object) {
    if (!object->dict) {
        object->dict = object_new(runtime, OBJECT_DICT);
        object->dict->owner = object;
        memory_set_word(memory_of(runtime), object->dict->address + DICT_VERSION,
                        ++runtime->dict_version);
    }
    return object->dict;
}

Object *entry_holder(Object *object) {
    return object_is(object, OBJECT_DICT) && object->owner ? object->owner : object;
}

static Entry *entry_named(Object *holder, Str name) {
    holder = entry_holder(holder);
    size_t position = holder && name ? map_number(&holder->positions, name) : 0;
    return position ? &holder->entries.items[position - 1] : NULL;
}

Object *entry_find(Object *holder, Str name) {
    const Entry *entry = entry_named(holder, name);
    return entry ? entry->value : NULL;
}

void entry_set(Runtime *runtime, Object *holder, Str name, Object *value) {
    if (runtime->probe)
        return;
    holder = entry_holder(holder);
    if (holder && holder->next_value &&
        (!value || (value->kind == OBJECT_OTHER && !value->literal))) {
        value = holder->next_value;
        holder->next_value = NULL;
    }
    runtime->unknown_values += !value && object_is(holder, OBJECT_MODULE);
    value = object_or_other(runtime, value);
    cython_recognize_function(runtime, value);
    runtime->has_lost_names |= !holder && value->kind >= OBJECT_PROPERTY;
    if (!holder || !name) {
        scope_open(runtime, holder);
        return;
    }
    const Object *wrapped = value->wraps;
    if (wrapped && (wrapped->kind == OBJECT_PROPERTY ||
                    (wrapped->text && str_equal(python_leaf(wrapped->text), name)))) {
        value = value->wraps;
        flags_set_if(&value->flags, FLAG_OPEN, value->kind == OBJECT_CLASS);
    }
    if (holder->dict) /* Cython keeps what it looked up for as long as this stays the same */
        memory_set_word(memory_of(runtime), holder->dict->address + DICT_VERSION,
                        ++runtime->dict_version);
    Entry *entry = entry_named(holder, name);
    if (is_scope(holder) && (!entry || value->kind == OBJECT_FUNCTION))
        holder->last_finding = ++runtime->machine.findings;
    if (entry) {
        entry->value = value;
        return;
    }
    VEC_PUSH(&holder->entries, (Entry){name, value});
    *map_counter(&holder->positions, name) = holder->entries.count;
    memory_of(runtime)->allocated += 4 * sizeof *entry;
}

void entry_delete(const Runtime *runtime, Object *holder, Str name) {
    Entry *entry = entry_named(holder, name);
    if (entry && !runtime->probe)
        entry->value = NULL;
}

void scope_open(const Runtime *runtime, Object *object) {
    if (object && !runtime->probe)
        flags_add(&entry_holder(object)->flags, FLAGS(FLAG_OPEN, FLAG_UNREADABLE));
}

Object *module_named(Runtime *runtime, Str name) {
    Object *module = entry_find(runtime->modules, name);
    if (object_is(module, OBJECT_MODULE))
        return module;
    module = object_new(runtime, OBJECT_MODULE);
    module->text = name;
    if (name)
        entry_set(runtime, runtime->modules, name, module);
    return module;
}

void function_add_overload(Object *function, Overload *overload) {
    enum { MOST_OVERLOADS = 1024 };
    if (function->overloads.count == MOST_OVERLOADS) {
        VEC_LAST(function->overloads).is_unclear = true;
        VEC_FREE(&overload->parameters);
        return;
    }
    FOR_EACH (other, function->overloads)
        if (overload->code && other->code == overload->code && other->result == overload->result &&
            entity_equal(
                &(Entity){.members = {other->parameters.items, other->parameters.count}},
                &(Entity){.members = {overload->parameters.items, overload->parameters.count}})) {
            VEC_FREE(&overload->parameters);
            return;
        }
    VEC_PUSH(&function->overloads, *overload);
    *overload = (Overload){0};
}
