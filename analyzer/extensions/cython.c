#include "analyzer/extensions/cython.h"

#include "analyzer/extensions/parameters.h"
#include "analyzer/extensions/tables.h"
#include "analyzer/extensions/type_layout.h"
#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"

enum { CO_VARARGS = 4, CO_VARKEYWORDS = 8, MOST_PARAMETERS = 1024 };

static void add_parameter(const Runtime *runtime, CodeShape shape, uint64_t index, Flags kind,
                          Overload *overload) {
    const Object *name = sequence_item(runtime, shape.names, index);
    VEC_PUSH(&overload->parameters,
             (Member){.kind = MEMBER_PARAMETER,
                      .flags = kind,
                      .name = object_is(name, OBJECT_STRING) ? name->text : NULL});
}

/* The names are those of the positional parameters, the keyword-only ones, then the variadic. */
Object *cython_code_new(Runtime *runtime, CodeShape shape) {
    Object *code = object_new(runtime, OBJECT_CODE);
    uint64_t named = shape.positional + shape.keyword_only;
    if (named > MOST_PARAMETERS)
        return code;
    Overload overload = {0};
    for (uint64_t i = 0; i < shape.positional; i++)
        add_parameter(runtime, shape, i, flag_if(FLAG_POSITIONAL_ONLY, i < shape.positional_only),
                      &overload);
    if (shape.flags & CO_VARARGS)
        add_parameter(runtime, shape, named, FLAGS(FLAG_VAR_POSITIONAL), &overload);
    for (uint64_t i = shape.positional; i < named; i++)
        add_parameter(runtime, shape, i, FLAGS(FLAG_KEYWORD_ONLY), &overload);
    if (shape.flags & CO_VARKEYWORDS)
        add_parameter(runtime, shape, named + !!(shape.flags & CO_VARARGS), FLAGS(FLAG_VAR_KEYWORD),
                      &overload);
    memory_of(runtime)->allocated += overload.parameters.capacity * sizeof(Member);
    runtime->machine.chores += named;
    bool is_whole = true;
    FOR_EACH (parameter, overload.parameters)
        is_whole &= parameter->name != NULL;
    if (is_whole)
        function_add_overload(code, &overload);
    VEC_FREE(&overload.parameters);
    return code;
}

typedef struct Details {
    const Object *code;
    Object *defaults, *keyword_defaults, *annotations;
    unsigned flags;
    bool has_defaults; /* they are known, even if there are none */
} Details;

/* The struct differs between releases, but always has these after the code object: an int of flags,
 * the two kinds of default, a function that computes them instead, and the annotations. The flags
 * are the last word whose upper half is padding, which nothing has written. */
static Details details_of(Runtime *runtime, const Object *function) {
    enum { MOST_WORDS = 32 };
    Memory *memory = memory_of(runtime);
    Details details = {0};
    Address flags = 0;
    for (Address at = function->address; at < function->address + (Address)WORD * MOST_WORDS;
         at += WORD)
        if (object_is(object_in_word(runtime, at), OBJECT_CODE))
            details.code = object_in_word(runtime, at);
        else if (memory_load(memory, at, WORD).unknown == (uint64_t)UINT32_MAX << 32)
            flags = at;
    if (!flags)
        return details;
    details.flags = (unsigned)memory_load(memory, flags, 4).bits;
    details.defaults = object_in_word(runtime, flags + WORD);
    details.keyword_defaults = object_in_word(runtime, flags + WORDS(2));
    details.annotations = object_in_word(runtime, flags + WORDS(4));
    Address getter = memory_word(memory, flags + WORDS(3));
    Value pair = unknown();
    if (getter && machine_call(&runtime->machine, getter, ARGUMENTS(value_of(function)),
                               SMALL_ALLOWANCE, FOR_OBJECT, &pair)) {
        details.defaults = sequence_item(runtime, object_at(runtime, value_or_zero(pair)), 0);
        details.keyword_defaults =
            sequence_item(runtime, object_at(runtime, value_or_zero(pair)), 1);
    }
    details.has_defaults = !getter || details.defaults;
    return details;
}

static const Type *annotation_named(Object *annotations, const char *name) {
    const Object *annotation = entry_find(annotations, str_intern(name));
    return object_is(annotation, OBJECT_STRING) ? type_from_text(annotation->text) : NULL;
}

static void add_signature(const Runtime *runtime, Object *function, const Details *details) {
    Overload overload = {.result = annotation_named(details->annotations, "return"),
                         .has_self = true};
    size_t positional = 0, default_count = sequence_length(runtime, details->defaults);
    FOR_EACH (parameter, details->code->overloads.items->parameters) {
        VEC_PUSH(&overload.parameters, *parameter);
        positional += parameter_has_position(parameter);
    }
    for (size_t i = 0; i < overload.parameters.count; i++) {
        Member *parameter = &overload.parameters.items[i];
        parameter->type = annotation_named(details->annotations, parameter->name);
        if (i < positional && i + default_count >= positional)
            parameter->value = spell_default(
                sequence_item(runtime, details->defaults, i + default_count - positional));
        else if (HAS(parameter, KEYWORD_ONLY) &&
                 entry_find(details->keyword_defaults, parameter->name))
            parameter->value =
                spell_default(entry_find(details->keyword_defaults, parameter->name));
    }
    function_add_overload(function, &overload);
}

/* Before Cython 3, a function may lack its defaults and its variadic parameters. */
static bool is_old_cython(Runtime *runtime) {
    runtime->machine.chores += runtime->modules->entries.count / 8;
    FOR_EACH (entry, runtime->modules->entries)
        if (starts_with(entry->name, "_cython_"))
            return starts_with(entry->name, "_cython_0");
    return false;
}

/* It starts as a PyCFunctionObject does. Under the limited API it points to one. */
void cython_recognize_function(Runtime *runtime, Object *object) {
    enum { IS_STATIC = 1, IS_CLASS_METHOD = 2, IS_C_METHOD = 4 };
    if (!object_is(object, OBJECT_OTHER) || object->path || object->literal)
        return;
    Address first = memory_word(memory_of(runtime), object->address + OBJECT_HEADER);
    const Object *inner = object_at(runtime, first);
    if (object_is(inner, OBJECT_FUNCTION) && inner->owner == object) {
        object->kind = OBJECT_FUNCTION;
        object->text = inner->text;
        object->method = inner->method;
    } else if (!machine_is_code(&runtime->machine, memory_word(memory_of(runtime), first + WORD)) ||
               !tables_read_method(runtime, first, object)) {
        return;
    }
    object->class = NULL;
    object->is_cython = true;
    Details details = details_of(runtime, object);
    object->is_c_method = details.flags & IS_C_METHOD;
    flags_set_if(&object->flags, FLAG_STATIC, details.flags & IS_STATIC);
    flags_set_if(&object->flags, FLAG_CLASS_METHOD, details.flags & IS_CLASS_METHOD);
    if (details.has_defaults && !is_old_cython(runtime) && details.code &&
        details.code->overloads.count)
        add_signature(runtime, object, &details);
}

void cython_note_import(Runtime *runtime, Str dict_path, Str key) {
    if (!key || !starts_with(key, "__Pyx_") || !ends_with(dict_path, ".__pyx_capi__") ||
        runtime->shared_runtime)
        return;
    runtime->shared_runtime = python_parent(dict_path);
    runtime->machine.is_halted = true;
}

bool cython_intercept(Runtime *runtime, Address code, Value *result) {
    enum { VECTORCALL = 48 };
    const Object *function = object_argument(runtime, 0);
    Memory *memory = memory_of(runtime);
    if (!function || !function->is_cython || !runtime->machine.call ||
        (code != memory_word(memory, function->address + VECTORCALL) &&
         code != memory_word(memory, memory_word(memory, function->address + OB_TYPE) + TP_CALL)))
        return false;
    ValueList arguments = ARGUMENTS(argument(runtime, 0), argument(runtime, 1),
                                    argument(runtime, 2), argument(runtime, 3));
    uint64_t raises = runtime->machine.raises;
    machine_call(&runtime->machine, code, arguments, machine_allowance(&runtime->machine),
                 FOR_OBJECT, result);
    runtime->machine.raises = raises;
    *result = value_of(object_or_other(runtime, object_at(runtime, value_or_zero(*result))));
    return true;
}
