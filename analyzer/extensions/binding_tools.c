#include "analyzer/extensions/binding_tools.h"

#include "analyzer/extensions/machine/lookahead.h"
#include "analyzer/extensions/parameters.h"
#include "signatures/model/cxx/demangle.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Encloses a C++ type's mangled name in the text of a type. */
#define TYPE_MARK "\1"

void binding_tools_note_entry(Runtime *runtime, Str name, const Object *value) {
    static const char nanobind[] = "__nb_internals_";
    if (!name || !object_is(value, OBJECT_CAPSULE))
        return;
    if (starts_with(name, nanobind)) {
        runtime->registry = value->number;
        runtime->nanobind_abi =
            (unsigned)strtoul(name + strlen(nanobind) + (name[strlen(nanobind)] == 'v'), NULL, 10);
    } else if (starts_with(name, "__pybind11_internals_")) {
        runtime->registry_pointer = value->number;
    }
}

bool function_mentions(Runtime *runtime, Address function, const char *message) {
    enum { NO = 1, YES };
    size_t *verdict =
        map_counter(&runtime->verdicts, str_format("%" PRIx64 " %s", function, message));
    AUTO_VEC Addresses constants = {0};
    if (!*verdict) {
        *verdict = NO;
        function_list_constants(&runtime->machine, function, &constants);
    }
    FOR_EACH (address, constants) {
        if (machine_is_spent(&runtime->machine))
            break;
        const char *text = memory_string(memory_of(runtime), *address);
        runtime->machine.chores += text ? strlen(text) / 256 : 0;
        *verdict = text && strstr(text, message) ? YES : *verdict;
    }
    return *verdict == YES;
}

Str cxx_type_at(const Runtime *runtime, Address type_info) {
    const Machine *machine = &runtime->machine;
    const Region *region = memory_region(&machine->memory, type_info);
    if (region && region->symbol)
        return starts_with(region->symbol, "_ZTI") ? str_intern(region->symbol + strlen("_ZTI"))
                                                   : NULL;
    Address name = images_contain(&machine->images, type_info)
                       ? memory_word(&machine->memory, type_info + WORD)
                       : 0;
    const char *text =
        images_contain(&machine->images, name) ? memory_string(&machine->memory, name) : NULL;
    return text && *text && memory_word(&machine->memory, type_info)
               ? str_intern(text + (*text == '*'))
               : NULL;
}

/* The tool's own table lacks the classes that were made here. Once it is unknown, code that looks
 * one up, as for an enum's value or a default, goes on as if it were found. */
static void forget_registry(Runtime *runtime) {
    Memory *memory = memory_of(runtime);
    Address registry =
        runtime->registry ? runtime->registry : memory_word(memory, runtime->registry_pointer);
    if (!images_contain(&runtime->machine.images, registry) &&
        !memory_load(memory, registry, WORD).unknown)
        runtime->machine.chores += memory_fill(memory, registry, unknown(), UINT16_MAX) / WORD;
}

Object *bound_class_new(Runtime *runtime, Object *scope, Str name, Str cxx_type) {
    Object *class = object_new(runtime, OBJECT_CLASS);
    class->text = name;
    entry_set(runtime, scope, name, class);
    if (cxx_type)
        map_put(&runtime->classes_by_type, cxx_type, class);
    forget_registry(runtime);
    return class;
}

void bound_class_add_base(Runtime *runtime, Object *class, Str cxx_type) {
    Object *base = cxx_type ? map_get(&runtime->classes_by_type, cxx_type) : NULL;
    if (base && base != class)
        VEC_PUSH(&class->bases, base);
    else
        flags_set(&class->flags, FLAG_OPEN);
}

Object *bound_function(Runtime *runtime, Object *scope, Str name) {
    Object *function = entry_find(scope, name);
    if (object_is(function, OBJECT_FUNCTION) && function->overloads.count && function->text == name)
        return function;
    function = object_new(runtime, OBJECT_FUNCTION);
    function->text = name;
    return function;
}

bool is_descriptor(const char *text) {
    return text && (starts_with(text, "({") || starts_with(text, "()")) && strstr(text, ") -> ");
}

static const Type *take_type(Text *text) {
    const Type *type = type_named(TYPE_VERBATIM, text_intern(text));
    text_truncate(text, 0);
    return type;
}

/* "@A@B@" is a type that is A as a parameter and B as a result. B is taken for both, since that is
 * how releases before the notation spelled it. "!" escapes a character. */
void descriptor_read(const Runtime *runtime, const char *descriptor, Address types,
                     Overload *overload) {
    enum { LONGEST_TYPE = 1 << 16, MOST_PARAMETERS = 1024 };
    AUTO(text_free) Text text = {0};
    unsigned marks = 0, depth = 0;
    for (const char *at = descriptor; *at && !overload->is_unclear; at++) {
        overload->is_unclear =
            text.length > LONGEST_TYPE || overload->parameters.count > MOST_PARAMETERS;
        if (*at == '@' && marks % 3 == 0 && at[1] && strchr("^$!", at[1])) {
            at++;
        } else if (*at == '@') {
            if (marks++ % 3 == 0 && at[1] == '*')
                text_add_n(&text, at + 1, strspn(at + 1, "*"));
        } else if (*at == '%') {
            Str type = cxx_type_at(runtime, memory_word(&runtime->machine.memory, types));
            text_printf(&text, TYPE_MARK "%s" TYPE_MARK, type ? type : "");
            types += WORD;
        } else if (*at == '{' ? !depth++ : !depth && starts_with(at, ") -> ")) {
            at += *at == '{' ? 0 : strlen(") ->");
            depth = 1;
            text_truncate(&text, 0);
        } else if (*at == '}' && depth && !--depth) {
            VEC_PUSH(&overload->parameters, unnamed_parameter(overload->parameters.count));
            VEC_LAST(overload->parameters).type = take_type(&text);
        } else {
            at += *at == '!' && at[1];
            text_add_n(&text, at, marks % 3 != 1);
        }
    }
    overload->result = take_type(&text);
    overload->is_described = true;
}

static Str spell_cxx_type(const Runtime *runtime, Str mangled) {
    const Object *class = map_get(&runtime->classes_by_type, mangled);
    Demangled demangled;
    if (class && class->defined_at)
        return class->defined_at;
    return *mangled && demangle(str_format("_ZTI%s", mangled), &demangled) ? demangled.name
                                                                           : str_intern("object");
}

const Type *descriptor_resolve(const Runtime *runtime, const Type *type) {
    AUTO(text_free) Text text = {0};
    bool is_cxx = false;
    for (const char *at = type ? type->name : ""; *at; at += *at != '\0', is_cxx = !is_cxx) {
        Str part = str_before(at, TYPE_MARK);
        text_add(&text, is_cxx ? spell_cxx_type(runtime, part) : part);
        at += str_length(part);
    }
    return type_from_text(text_intern(&text));
}
