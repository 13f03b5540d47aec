#include "db/query/overloads.h"

#include "signatures/cxx/names.h"
#include "support/text.h"

#include <string.h>

/* Drops spaces, and moves a const that precedes its type behind it, where the demangler has it. */
static Str canonical(const char *text) {
    enum { DEEPEST = 64 };
    AUTO(text_free) Text out = {0};
    uint64_t pending = 0; /* by depth of brackets */
    unsigned depth = 0;
    for (const char *at = text ? text : "";; at++) {
        bool starts_type = !out.length || strchr("<(,", out.bytes[out.length - 1]);
        uint64_t bit = (uint64_t)1 << (depth % DEEPEST);
        if (starts_type && starts_with(at, "const ")) {
            pending |= bit;
            at += strlen("const");
            continue;
        }
        if ((pending & bit) && strchr("*&,>)", *at)) {
            text_add(&out, "const");
            pending &= ~bit;
        }
        if (!*at)
            return text_intern(&out);
        depth += (unsigned)((*at == '<' || *at == '(') - (*at == '>' || *at == ')'));
        if (*at != ' ')
            text_add_char(&out, *at);
    }
}

bool is_overload(const Entity *entity, const Demangled *signature) {
    Demangled own = {0};
    if (entity->space == SPACE_SYMBOL)
        demangle(entity->name, &own);
    else if (entity->kind == ENTITY_FUNCTION && entity->scope)
        own = demangled_from_text(str_format("%s%s", entity->name, entity->scope));
    if (!own.parameters)
        return false;
    bool names_instance = cxx_without_arguments(signature->name) != signature->name;
    Str parameters = str_equal(signature->parameters, "void") ? NULL : signature->parameters;
    if (canonical(own.parameters) == canonical(parameters) &&
        canonical(own.qualifiers) == canonical(signature->qualifiers))
        return !names_instance || ends_with(canonical(own.name), canonical(signature->name));
    /* A declaration may spell a parameter by its alias. */
    return entity->space != SPACE_SYMBOL && entity->target &&
           is_overload(&(Entity){.space = SPACE_SYMBOL, .name = entity->target}, signature);
}
