#include "analyzer/extensions/torch_parser.h"

#include "analyzer/extensions/models/models.h"
#include "signatures/model/operator.h"
#include "signatures/model/python/parameter.h"
#include "support/word_table.h"

#include <string.h>

enum { OLD_STRING_SIZE = 8, NEW_STRING_SIZE = 32, LONGEST_VECTOR = 64 * NEW_STRING_SIZE };

/* They differ from an operator's schema in having no result, and in C++'s spelling of strings and
 * lists: "c10::string_view" and "{0,1}". */
static bool parse(Str text, MemberVec *parameters) {
    const char *close = text ? strrchr(text, ')') : NULL;
    if (!close || (close[1] && close[1] != '|'))
        return false;
    AUTO(text_free) Text schema = {0};
    for (const char *at = text; at <= close; at++) {
        while (starts_with(at + identifier_length(at), "::"))
            at += identifier_length(at) + strlen("::");
        text_add_n(&schema, *at == '{' ? "[" : *at == '}' ? "]" : at, 1);
    }
    text_add(&schema, " -> ()");
    return operator_parse(text_string(&schema), &(Entity){0}, parameters);
}

static void add_aliases(Overload *overload) {
    for (size_t i = 0, count = overload->parameters.count; i < count; i++) {
        Str name = overload->parameters.items[i].name;
        const WordRow *aliases = word_table_row(EXTENSION_WORDS, str_format("alias-of-%s", name));
        for (size_t j = 0; aliases && j < aliases->words.count; j++)
            if (!parameter_for_keyword((MemberList){overload->parameters.items, count},
                                       aliases->words.items[j]))
                VEC_PUSH(&overload->parameters,
                         (Member){.kind = MEMBER_PARAMETER,
                                  .name = aliases->words.items[j],
                                  .value = name,
                                  .flags = FLAGS(FLAG_LEGACY, FLAG_KEYWORD_ONLY)});
    }
}

/* If a list of integers is the only positional parameter, its items may be passed one by one. */
static bool takes_loose_integers(const MemberVec *parameters) {
    const Member *first = parameters->items;
    return first && parameters->count && parameter_has_position(first) && first->type &&
           strstr(first->type->name, "IntArrayRef") &&
           (parameters->count == 1 || !parameter_has_position(first + 1));
}

static void add_overloads(Object *function, const MemberVec *parameters) {
    for (size_t is_loose = 0; is_loose <= takes_loose_integers(parameters); is_loose++) {
        Overload overload = {0};
        FOR_EACH (parameter, *parameters)
            VEC_PUSH(&overload.parameters, *parameter);
        add_aliases(&overload);
        if (is_loose && overload.parameters.count)
            overload.parameters.items[0] = (Member){.kind = MEMBER_PARAMETER,
                                                    .name = parameters->items->name,
                                                    .flags = FLAGS(FLAG_VAR_POSITIONAL)};
        function_add_overload(function, &overload);
    }
}

bool torch_parser_read(const Runtime *runtime, Address vector, Object *function) {
    const Memory *memory = &runtime->machine.memory;
    Address begin = memory_word(memory, vector), end = memory_word(memory, vector + WORD);
    if ((uint32_t)begin || end <= begin || end - begin > LONGEST_VECTOR ||
        memory_word(memory, vector + WORDS(2)) != end)
        return false;
    Str first = cxx_string_at(runtime, begin);
    unsigned size = first && memory_word(memory, begin + WORD) == str_length(first)
                        ? NEW_STRING_SIZE
                        : OLD_STRING_SIZE;
    AUTO_VEC MemberVec parameters = {0};
    for (Address at = begin; at < end; at += size, parameters.count = 0)
        if (!parse(cxx_string_at(runtime, at), &parameters))
            return false;
    for (; function->overloads.count; function->overloads.count--)
        VEC_FREE(&VEC_LAST(function->overloads).parameters);
    for (Address at = begin; at < end; at += size, parameters.count = 0)
        if (parse(cxx_string_at(runtime, at), &parameters))
            add_overloads(function, &parameters);
    return true;
}
