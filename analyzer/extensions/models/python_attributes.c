/* Models of attributes, dicts and imports: the calls by which a name comes into a scope. A key may
 * be a C string or a Python string, so one model serves both forms of a function. */
#include "analyzer/extensions/binding_tools.h"
#include "analyzer/extensions/cython.h"
#include "analyzer/extensions/models/models.h"
#include "analyzer/extensions/type_layout.h"
#include "signatures/model/python/path.h"
#include "support/word_table.h"

#include <string.h>

enum { DEEPEST_BASE = 16, LONGEST_PATH = 512 };

/* Follows first bases only. */
static Object *own_attribute(Object *object, Str name) {
    for (size_t i = 0; object && i < DEEPEST_BASE; i++) {
        Object *found = entry_find(object, name);
        if (found)
            return found;
        object = object->bases.count ? object->bases.items[0] : NULL;
    }
    return NULL;
}

static Object *special_attribute(Runtime *runtime, Object *object, Str name) {
    if (str_equal(name, "__dict__"))
        return object_dict(runtime, object);
    if (word_in(name, "__name__ __qualname__ __module__"))
        return string_new(runtime, object->kind >= OBJECT_FUNCTION && !str_equal(name, "__module__")
                                       ? object->text
                                       : NULL);
    if (str_equal(name, "__dictoffset__") && str_equal(object->path, "builtins.type"))
        return integer_new(runtime, known(TP_DICT));
    if (object->kind == OBJECT_MODULE && str_equal(name, "__all__")) {
        entry_delete(runtime, object, name); /* code that asks for it may go on to change it */
        return sequence_new(runtime, OBJECT_LIST, 0);
    }
    return NULL;
}

Object *attribute_get(Runtime *runtime, Object *object, Str name) {
    if (!object || !name)
        return object_new(runtime, OBJECT_OTHER);
    Object *found = special_attribute(runtime, object, name);
    if (!found && object->kind != OBJECT_DICT)
        found = own_attribute(object, name);
    if (found)
        return found;
    Str path = object->path && str_length(object->path) < LONGEST_PATH
                   ? python_join(object->path, name)
                   : NULL;
    if (str_equal(path, "sys.modules"))
        return runtime->modules;
    found = entry_find(runtime->modules, path);
    if (found)
        return found;
    found = foreign_new(runtime, path);
    found->owner = object;
    found->text = name;
    return found;
}

static Value get_attribute(Runtime *runtime, unsigned name_index) {
    return value_of(
        attribute_get(runtime, object_argument(runtime, 0), text_argument(runtime, name_index)));
}

static Value has_attribute(Runtime *runtime, unsigned name_index) {
    Object *object = object_argument(runtime, 0);
    Str name = text_argument(runtime, name_index);
    if (own_attribute(object, name) ||
        (name && word_in(name, "__name__ __qualname__ __module__ __dict__")))
        return known(1);
    return is_scope(object) && name && !starts_with(name, "__") ? known(0)
                                                                : likely(!is_scope(object));
}

static Value get_optional_attribute(Runtime *runtime, unsigned result_index) {
    Value exists = has_attribute(runtime, 1);
    memory_store(memory_of(runtime), known_argument(runtime, result_index), WORD,
                 exists.bits ? get_attribute(runtime, 1) : known(0));
    return known(exists.bits);
}

/* Every type inherits these from `object`. */
static Value look_up_in_type(Runtime *runtime, unsigned name_index) {
    Object *type = object_argument(runtime, 0);
    Str name = text_argument(runtime, name_index);
    Object *found = own_attribute(type, name);
    if (!found && name && word_in(name, "__reduce__ __reduce_ex__"))
        return known(python_symbol(runtime, "PyBaseObject_Type"));
    return found || object_is(type, OBJECT_CLASS) ? value_of(found) : likely(0);
}

/* A null value would delete the name, but more often stands for a conversion that was not seen. */
static Value set_entry(Runtime *runtime, unsigned value_index) {
    Object *holder = object_argument(runtime, 0), *value = object_argument(runtime, value_index);
    Str name = text_argument(runtime, 1);
    entry_set(runtime, holder, name, value);
    binding_tools_note_entry(runtime, name, value);
    return known(0);
}

static Value delete_entry(Runtime *runtime, unsigned name_index) {
    entry_delete(runtime, object_argument(runtime, 0), text_argument(runtime, name_index));
    return known(0);
}

static Value set_attribute(Runtime *runtime, unsigned value_index) {
    Value value = argument(runtime, value_index);
    const Object *holder = object_argument(runtime, 0);
    bool deletes = !value.bits && !value.unknown && object_is(holder, OBJECT_MODULE) &&
                   entry_find(object_argument(runtime, 0), text_argument(runtime, 1));
    return deletes ? delete_entry(runtime, 1) : set_entry(runtime, value_index);
}

static Value add_constant(Runtime *runtime, unsigned is_string) {
    Value value = argument(runtime, 2);
    entry_set(runtime, object_argument(runtime, 0), text_argument(runtime, 1),
              is_string ? string_new(runtime, text_argument(runtime, 2))
                        : integer_new(runtime, value));
    return known(0);
}

static Value dict_item(Runtime *runtime, unsigned key_index) {
    Object *dict = object_argument(runtime, 0);
    Str key = text_argument(runtime, key_index);
    Object *found = entry_find(dict, key);
    if (!found && object_is(dict, OBJECT_OTHER) && dict->path) {
        cython_note_import(runtime, dict->path, key);
        return value_of(object_new(runtime, OBJECT_OTHER)); /* another module's table has it */
    }
    return !found && (!key || runtime->probe) ? likely(0) : value_of(found);
}

static Value dict_item_through_pointer(Runtime *runtime, unsigned result_index) {
    Value item = dict_item(runtime, 1);
    memory_store(memory_of(runtime), known_argument(runtime, result_index), WORD, item);
    return (Value){item.bits != 0, item.unknown != 0};
}

static Value dict_contains(Runtime *runtime, unsigned key_index) {
    Value item = dict_item(runtime, key_index);
    return (Value){item.bits != 0, item.unknown != 0};
}

static Value set_default(Runtime *runtime, unsigned has_result_pointer) {
    Value item = dict_item(runtime, 1);
    if (!item.bits)
        set_entry(runtime, 2);
    Value kept = item.bits ? item : argument(runtime, 2);
    if (has_result_pointer)
        memory_store(memory_of(runtime), known_argument(runtime, 3), WORD, kept);
    return has_result_pointer ? known(item.bits != 0) : kept;
}

static Value any_item(Runtime *runtime, unsigned key_index) {
    return value_of(object_or_other(
        runtime, entry_find(object_argument(runtime, 0), text_argument(runtime, key_index))));
}

/* A dict that is not known has one unknown item. */
static Value next_in_dict(Runtime *runtime, unsigned position_index) {
    Memory *memory = memory_of(runtime);
    const Object *dict = object_is(object_argument(runtime, 0), OBJECT_DICT)
                             ? entry_holder(object_argument(runtime, 0))
                             : NULL;
    uint64_t position = memory_word(memory, known_argument(runtime, position_index));
    size_t count = dict ? dict->entries.count : 0;
    for (; position < count && !dict->entries.items[position].value; position++)
        runtime->machine.chores++;
    if (position >= count + (!dict || HAS(dict, OPEN)))
        return known(0);
    Entry entry = position < count ? dict->entries.items[position] : (Entry){0};
    memory_set_word(memory, known_argument(runtime, position_index), position + 1);
    memory_set_word(memory, known_argument(runtime, 2), string_new(runtime, entry.name)->address);
    memory_set_word(memory, known_argument(runtime, 3),
                    object_or_other(runtime, entry.value)->address);
    return known(1);
}

void entries_add_all(Runtime *runtime, Object *holder, Object *items) {
    for (size_t i = 0; i < sequence_length(runtime, items); i++, runtime->machine.effort++) {
        Object *item = sequence_item(runtime, items, i);
        const Object *name = is_sequence(item) ? sequence_item(runtime, item, 0) : item;
        entry_set(runtime, holder, object_is(name, OBJECT_STRING) ? name->text : NULL,
                  sequence_item(runtime, item, 1));
    }
    if (is_sequence(items))
        return;
    const Object *source = entry_holder(items);
    if (!source || HAS(source, OPEN) || (items->kind != OBJECT_DICT && !source->entries.count))
        scope_open(runtime, holder);
    for (size_t i = 0; source && i < source->entries.count; i++, runtime->machine.effort++)
        if (source->entries.items[i].value)
            entry_set(runtime, holder, source->entries.items[i].name,
                      source->entries.items[i].value);
}

static Value update_dict(Runtime *runtime, unsigned copies) {
    Object *target = copies ? object_new(runtime, OBJECT_DICT) : object_argument(runtime, 0);
    entries_add_all(runtime, target, object_argument(runtime, !copies));
    return copies ? value_of(target) : known(0);
}

static Value list_names(Runtime *runtime, unsigned index) {
    const Object *module = object_argument(runtime, index);
    Object *names = sequence_new(runtime, OBJECT_LIST, 0);
    if (!object_is(module, OBJECT_MODULE))
        list_append(runtime, names, value_of(string_new(runtime, NULL)));
    else
        for (size_t i = 0; i < module->entries.count; i++, runtime->machine.effort++)
            if (module->entries.items[i].value)
                list_append(runtime, names,
                            value_of(string_new(runtime, module->entries.items[i].name)));
    return value_of(names);
}

static Value dict_of(Runtime *runtime, unsigned index) {
    return value_of(
        object_dict(runtime, object_or_other(runtime, object_argument(runtime, index))));
}

/* Python source in a string may define anything in the globals that it is given. */
static Value run_source(Runtime *runtime, unsigned globals_index) {
    scope_open(runtime, object_argument(runtime, globals_index));
    return value_of(object_new(runtime, OBJECT_OTHER));
}

static Object *imported(Runtime *runtime, Str name) {
    Object *module = entry_find(runtime->modules, name);
    if (module)
        return module;
    module = foreign_new(runtime, name);
    if (name)
        entry_set(runtime, runtime->modules, name, module);
    return module;
}

static Value import_module(Runtime *runtime, unsigned name_index) {
    return value_of(imported(runtime, text_argument(runtime, name_index)));
}

/* `import a.b` yields `a`, and `from a.b import c` yields `a.b`. */
static Value import_statement(Runtime *runtime, unsigned level_index) {
    Str name = text_argument(runtime, 0), package = runtime->module_name;
    uint64_t level = value_or_zero(value_truncate(argument(runtime, level_index), 4));
    for (uint64_t i = 0; package && i < level; i++)
        package = python_parent(package);
    /* Under Python 2's rules, Cython tries each import as a relative one first. */
    if (name && level == 1 &&
        word_row_has(word_table_row(EXTENSION_WORDS, "standard-modules"), name))
        level = 0;
    if (name && !sequence_length(runtime, object_argument(runtime, 3)))
        name = python_top(name);
    if (name && level)
        name = !package ? NULL : *name ? python_join(package, name) : package;
    return value_of(imported(runtime, name));
}

static Value add_module(Runtime *runtime, unsigned name_index) {
    Str name = text_argument(runtime, name_index);
    return value_of(str_equal(name, "builtins") ? imported(runtime, name)
                                                : module_named(runtime, name));
}

static Value all_modules(Runtime *runtime, unsigned of_builtins) {
    return value_of(of_builtins ? object_dict(runtime, imported(runtime, str_intern("builtins")))
                                : runtime->modules);
}

static Value system_object(Runtime *runtime, unsigned name_index) {
    return value_of(attribute_get(runtime, imported(runtime, str_intern("sys")),
                                  text_argument(runtime, name_index)));
}

const Model python_attribute_models[] = {
    {"PyObject_GetAttr PyObject_GetAttrString PyObject_GenericGetAttr "
     "_PyObject_GenericGetAttrWithDict",
     get_attribute, 1},
    {"PyObject_HasAttr PyObject_HasAttrString PyObject_HasAttrWithError "
     "PyObject_HasAttrStringWithError",
     has_attribute, 1},
    {"_PyObject_LookupAttr PyObject_GetOptionalAttr PyObject_GetOptionalAttrString",
     get_optional_attribute, 2},
    {"_PyType_Lookup", look_up_in_type, 1},
    {"PyObject_SetAttr PyObject_SetAttrString PyObject_GenericSetAttr", set_attribute, 2},
    {"PyDict_SetItem PyDict_SetItemString _PyDict_SetItem_KnownHash PyObject_SetItem "
     "PyMapping_SetItemString PyModule_AddObject PyModule_AddObjectRef PyModule_Add",
     set_entry, 2},
    {"PyDict_DelItem PyDict_DelItemString PyObject_DelItem PyObject_DelAttr PyObject_DelAttrString",
     delete_entry, 1},
    {"PyModule_AddIntConstant", add_constant, false},
    {"PyModule_AddStringConstant", add_constant, true},
    {"PyDict_GetItem PyDict_GetItemString PyDict_GetItemWithError _PyDict_GetItem_KnownHash "
     "_PyDict_GetItemStringWithError",
     dict_item, 1},
    {"PyDict_GetItemRef PyDict_GetItemStringRef PyMapping_GetOptionalItem",
     dict_item_through_pointer, 2},
    {"PyDict_Contains PyDict_ContainsString", dict_contains, 1},
    {"PyDict_SetDefault", set_default, false},
    {"PyDict_SetDefaultRef", set_default, true},
    {"PyObject_GetItem PyMapping_GetItemString", any_item, 1},
    {"PyDict_Next", next_in_dict, 1},
    {"PyDict_Update PyDict_Merge", update_dict, false},
    {"PyDict_Copy", update_dict, true},
    {"PyModule_GetDict PyObject_GenericGetDict PyType_GetDict", dict_of, 0},
    {"PyObject_Dir", list_names, 0},
    {"PyRun_String PyRun_StringFlags", run_source, 2},
    {"PyEval_EvalCode", run_source, 1},
    {"PyImport_ImportModule PyImport_Import PyImport_GetModule PyImport_ImportModuleNoBlock",
     import_module, 0},
    {"PyImport_ImportModuleLevel PyImport_ImportModuleLevelObject", import_statement, 4},
    {"PyImport_AddModule PyImport_AddModuleObject PyImport_AddModuleRef", add_module, 0},
    {"PyImport_GetModuleDict", all_modules, false},
    {"PyEval_GetBuiltins PyInterpreterState_GetDict", all_modules, true},
    {"PySys_GetObject", system_object, 0},
    {0},
};
