#include "analyzer/extensions/models/models.h"

#include "analyzer/extensions/operators.h"
#include "support/text.h"
#include "support/word_table.h"

#include <inttypes.h>
#include <string.h>

Value model_constant(Runtime *runtime, unsigned value) {
    (void)runtime;
    return known(value);
}

Value model_unknown(Runtime *runtime, unsigned likeliest) {
    (void)runtime;
    return likely(likeliest);
}

Value model_argument(Runtime *runtime, unsigned index) {
    return argument(runtime, index);
}

static const Model *model_of(Str symbol) {
    static const Model *const tables[] = {
        c_library_models,   cxx_container_models, python_value_models, python_attribute_models,
        python_call_models, python_type_models,   parser_models};
    static Map by_symbol;
    for (size_t i = map_needs_filling(&by_symbol) ? 0 : COUNT_OF(tables); i < COUNT_OF(tables); i++)
        for (const Model *model = tables[i]; model->symbols; model++)
            map_put_words(&by_symbol, model->symbols, model);
    return map_get(&by_symbol, symbol);
}

/* A function of CPython that has no model returns a new object. The lower half of an object's
 * address is zero, so one that returns an int succeeds too. */
bool models_call_import(Machine *machine, Str symbol, Value *result) {
    Runtime *runtime = runtime_of(machine);
    const Model *model = model_of(symbol);
    bool is_python = starts_with(symbol + (*symbol == '_'), "Py");
    if (model)
        *result = model->apply(runtime, model->detail);
    else if (is_python)
        *result = value_of(object_new(runtime, OBJECT_OTHER));
    else
        return cxx_string_call(runtime, symbol, result) || operators_call(runtime, symbol, result);
    if (is_python && !runtime->probe)
        note_progress(runtime);
    return true;
}

Outlook models_outlook(Str symbol) {
    static Map outlooks;
    size_t *outlook = map_counter(&outlooks, symbol);
    if (!*outlook)
        *outlook = word_row_matches(word_table_row(EXTENSION_WORDS, "never-return"), symbol)
                       ? OUTLOOK_ABORTS
                   : word_row_matches(word_table_row(EXTENSION_WORDS, "raise"), symbol)
                       ? OUTLOOK_RAISES
                       : OUTLOOK_RETURNS;
    return (Outlook)*outlook;
}

Str format_arguments(const Runtime *runtime, Str format, unsigned first) {
    enum { LONGEST = 1 << 16 };
    AUTO(text_free) Text text = {0};
    for (const char *at = format; at && *at; at++) {
        if (text.length > LONGEST)
            return NULL;
        if (*at != '%' || *++at == '%') {
            text_add_char(&text, *at);
            continue;
        }
        size_t modifiers = strspn(at, "lz");
        Value value = value_truncate(argument(runtime, first), modifiers ? WORD : 4);
        at += modifiers;
        Str string = *at && strchr("sUS", *at) ? text_argument(runtime, first) : NULL;
        if (string)
            text_add(&text, string);
        else if (*at && strchr("diu", *at) && !value.unknown)
            text_printf(&text, "%" PRId64, (int64_t)sign_extend(value.bits, modifiers ? WORD : 4));
        else
            return NULL;
        first++;
    }
    return format ? text_intern(&text) : NULL;
}
