/* Models of the calls that make modules, types, functions and descriptors. */
#include "analyzer/extensions/cython.h"
#include "analyzer/extensions/models/models.h"
#include "analyzer/extensions/tables.h"
#include "analyzer/extensions/type_layout.h"
#include "signatures/model/python/path.h"

/* Offsets in a PyModuleDef. */
enum {
    DEFINITION_NAME = 40,
    DEFINITION_STATE_SIZE = 56,
    DEFINITION_METHODS = 64,
    DEFINITION_SLOTS = 72
};

static void execute(Runtime *runtime, Object *module, Address definition) {
    enum { SLOT_EXECUTE = 2, MOST_SLOTS = 32 };
    Memory *memory = memory_of(runtime);
    Value table = memory_load(memory, definition + DEFINITION_SLOTS, WORD),
          number = {0, table.unknown}, status = known(0);
    for (size_t i = 0; value_or_zero(table) && i < MOST_SLOTS; i++) {
        Address row = table.bits + WORDS(2) * i;
        if (!value_or_zero(number = memory_load(memory, row, 4)))
            break;
        if (number.bits == SLOT_EXECUTE &&
            !machine_call(&runtime->machine, memory_word(memory, row + WORD),
                          ARGUMENTS(value_of(module)), USUAL_ALLOWANCE, FOR_STATUS, &status))
            status = unknown();
        /* The path that was followed ended in an error, so it left the rest out. */
        runtime->has_lost_names |= (uint32_t)status.bits != 0;
    }
    if (number.unknown)
        scope_open(runtime, module);
}

static Object *define_module(Runtime *runtime, Address definition, Str name) {
    Memory *memory = memory_of(runtime);
    bool is_main = name && str_equal(python_leaf(name), python_leaf(runtime->module_name)) &&
                   !entry_find(runtime->modules, runtime->module_name);
    Object *module =
        is_main ? module_named(runtime, runtime->module_name) : object_new(runtime, OBJECT_MODULE);
    module->text = is_main ? module->text : name;
    module->number =
        memory_allocate(memory, memory_word(memory, definition + DEFINITION_STATE_SIZE), FILL_ZERO);
    module->method.code = definition;
    tables_add_methods(runtime, module, memory_word(memory, definition + DEFINITION_METHODS));
    if (!text_in_word(runtime, definition + DEFINITION_NAME))
        scope_open(runtime, module);
    return module;
}

Object *module_from_definition(Runtime *runtime, Address definition, Str name) {
    Object *module = define_module(runtime, definition, name);
    execute(runtime, module, definition);
    return module;
}

static Value create_module(Runtime *runtime, unsigned index) {
    Address definition = known_argument(runtime, index);
    return value_of(
        define_module(runtime, definition, text_in_word(runtime, definition + DEFINITION_NAME)));
}

static Value note_definition(Runtime *runtime, unsigned index) {
    runtime->definition = known_argument(runtime, index);
    return argument(runtime, index);
}

static Value execute_module(Runtime *runtime, unsigned definition_index) {
    execute(runtime, object_or_other(runtime, object_argument(runtime, 0)),
            known_argument(runtime, definition_index));
    return known(0);
}

static Value new_module(Runtime *runtime, unsigned name_index) {
    Object *module = object_new(runtime, OBJECT_MODULE);
    module->text = text_argument(runtime, name_index);
    return value_of(module);
}

static Value module_part(Runtime *runtime, unsigned wants_definition) {
    const Object *module = object_argument(runtime, 0);
    if (!object_is(module, OBJECT_MODULE))
        return unknown();
    return known(wants_definition ? module->method.code : module->number);
}

static Value name_of(Runtime *runtime, unsigned index) {
    return value_of(
        attribute_get(runtime, object_argument(runtime, index), str_intern("__name__")));
}

static Value add_functions(Runtime *runtime, unsigned table_index) {
    tables_add_methods(runtime, object_argument(runtime, 0), known_argument(runtime, table_index));
    return known(0);
}

static Value ready(Runtime *runtime, unsigned adds_to_module) {
    Object *class = tables_ready_type(runtime, known_argument(runtime, adds_to_module));
    if (adds_to_module)
        entry_set(runtime, object_argument(runtime, 0),
                  object_is(class, OBJECT_CLASS) ? class->text : NULL, class);
    return known(0);
}

enum { HAS_BASES = 4 };

static Value from_spec(Runtime *runtime, unsigned how) {
    unsigned index = how % HAS_BASES;
    Value bases = how & HAS_BASES ? argument(runtime, index + 1) : known(0);
    Object *given = bases.bits || bases.unknown
                        ? object_or_other(runtime, object_at(runtime, value_or_zero(bases)))
                        : NULL;
    return value_of(tables_type_from_spec(runtime, known_argument(runtime, index), given));
}

static Value slot_of(Runtime *runtime, unsigned number_index) {
    Address type = known_argument(runtime, 0);
    const Object *object = object_at(runtime, type);
    bool is_laid_out = object && memory_span(memory_of(runtime), type + TP_NEW);
    return tables_slot(runtime, is_laid_out ? type : python_symbol(runtime, "PyBaseObject_Type"),
                       (uint32_t)known_argument(runtime, number_index));
}

static Value flags_of_type(Runtime *runtime, unsigned index) {
    return memory_load(memory_of(runtime), known_argument(runtime, index) + TP_FLAGS, WORD);
}

static Value new_exception(Runtime *runtime, unsigned base_index) {
    Object *class = object_new(runtime, OBJECT_CLASS);
    Str name = text_argument(runtime, 0);
    Value base = argument(runtime, base_index);
    class->text = name ? str_intern(python_leaf(name)) : NULL;
    class_add_bases(runtime, class,
                    base.bits || base.unknown
                        ? object_argument(runtime, base_index)
                        : foreign_new(runtime, str_intern("builtins.Exception")));
    return value_of(class);
}

static Value new_struct_sequence(Runtime *runtime, unsigned is_in_place) {
    enum { FIELDS = 16, MOST_FIELDS = 1024 };
    Address description = known_argument(runtime, is_in_place),
            fields = memory_word(memory_of(runtime), description + FIELDS);
    Address place = is_in_place ? known_argument(runtime, 0) : 0;
    Object *class = place && !object_at(runtime, place)
                        ? object_adopt(runtime, OBJECT_CLASS, place, 0)
                        : object_new(runtime, OBJECT_CLASS);
    Str name = text_in_word(runtime, description);
    class->text = name ? str_intern(python_leaf(name)) : NULL;
    memory_copy(memory_of(runtime), class->address + TP_NAME, description, WORD);
    memory_set_word(memory_of(runtime), class->address + TP_DICT,
                    object_dict(runtime, class)->address);
    class_add_bases(runtime, class, foreign_new(runtime, str_intern("builtins.tuple")));
    for (size_t i = 0; i < MOST_FIELDS && (name = text_in_word(runtime, fields + WORDS(2) * i));
         i++)
        entry_set(runtime, class, name, object_new(runtime, OBJECT_PROPERTY));
    return is_in_place ? known(0) : value_of(class);
}

/* Room for any struct, since the type's size may not be known. A new type is such an instance. */
static Value new_instance(Runtime *runtime, unsigned fill) {
    Memory *memory = memory_of(runtime);
    Address type = known_argument(runtime, 0),
            address = memory_allocate(memory, fill == FILL_ZERO ? HEAP_TYPE_ROOM : TYPE_SIZE, fill);
    Object *instance = object_adopt(runtime, OBJECT_OTHER, address,
                                    object_is(object_at(runtime, type), OBJECT_CLASS) ||
                                            type == python_symbol(runtime, "PyType_Type")
                                        ? type
                                        : 0);
    instance->class =
        object_is(object_at(runtime, type), OBJECT_CLASS) ? object_at(runtime, type) : NULL;
    return value_of(instance);
}

static Value new_function(Runtime *runtime, unsigned definition_index) {
    Object *function = object_new(runtime, OBJECT_FUNCTION);
    tables_read_method(runtime, known_argument(runtime, definition_index), function);
    function->owner = object_argument(runtime, !definition_index);
    memory_store(memory_of(runtime), function->address + OBJECT_HEADER, WORD,
                 argument(runtime, definition_index));
    return value_of(function);
}

static Value new_class_method(Runtime *runtime, unsigned definition_index) {
    Value function = new_function(runtime, definition_index);
    flags_set(&object_at(runtime, function.bits)->flags, FLAG_CLASS_METHOD);
    return function;
}

static Value new_getset(Runtime *runtime, unsigned definition_index) {
    return value_of(tables_read_getset(runtime, known_argument(runtime, definition_index)));
}

static Value wrap_function(Runtime *runtime, unsigned flag) {
    Object *function = object_or_other(runtime, object_argument(runtime, 0));
    cython_recognize_function(runtime, function);
    flags_set(&(function->wraps ? function->wraps : function)->flags, flag);
    return value_of(function);
}

const Model python_type_models[] = {
    {"PyModule_Create2 PyModule_FromDefAndSpec2", create_module, 0},
    {"PyModule_ExecDef", execute_module, 1},
    {"PyModule_New PyModule_NewObject", new_module, 0},
    {"PyModuleDef_Init", note_definition, 0},
    {"PyInstanceMethod_New PyMethod_New", model_argument, 0},
    {"PyModule_GetState", module_part, false},
    {"PyModule_GetDef", module_part, true},
    {"PyModule_GetNameObject PyType_GetName PyType_GetQualName", name_of, 0},
    {"PyModule_AddFunctions", add_functions, 1},
    {"PyState_FindModule", model_constant, 0},
    {"PyType_Ready", ready, false},
    {"PyModule_AddType", ready, true},
    {"PyType_FromSpec", from_spec, 0},
    {"PyType_FromSpecWithBases", from_spec, 0 | HAS_BASES},
    {"PyType_FromModuleAndSpec", from_spec, 1 | HAS_BASES},
    {"PyType_FromMetaclass", from_spec, 2 | HAS_BASES},
    {"PyType_GetSlot", slot_of, 1},
    {"PyType_GetFlags", flags_of_type, 0},
    {"PyErr_NewException", new_exception, 1},
    {"PyErr_NewExceptionWithDoc", new_exception, 2},
    {"PyStructSequence_NewType", new_struct_sequence, false},
    {"PyStructSequence_InitType PyStructSequence_InitType2", new_struct_sequence, true},
    {"PyType_GenericAlloc PyType_GenericNew", new_instance, FILL_ZERO},
    {"_PyObject_New _PyObject_NewVar _PyObject_GC_New _PyObject_GC_NewVar", new_instance,
     FILL_UNKNOWN},
    {"PyCFunction_New PyCFunction_NewEx PyCMethod_New", new_function, 0},
    {"PyDescr_NewMethod", new_function, 1},
    {"PyDescr_NewClassMethod", new_class_method, 1},
    {"PyDescr_NewGetSet", new_getset, 1},
    {"PyStaticMethod_New", wrap_function, FLAG_STATIC},
    {"PyClassMethod_New", wrap_function, FLAG_CLASS_METHOD},
    {0},
};
