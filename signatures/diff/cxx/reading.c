/*
 * The model has no structure for template arguments, so types that hold them are compared as
 * text, after the aliases in it have been expanded.
 */
#include "signatures/diff/cxx/passes.h"
#include "signatures/spell.h"
#include "support/text.h"

#include <string.h>

/* Aliases can nest without end, and double at each step. */
enum { DEEPEST_ALIAS = 8, LONGEST_EXPANSION = 4096 };

typedef struct Reader {
    const Snapshot *release;
    Space space;
    const Map *renames; /* of template parameters; may be NULL */
    Text out;
} Reader;

static size_t name_length(const char *at) {
    size_t length = 0;
    while (is_identifier_char(at[length]) || starts_with(at + length, "::"))
        length += at[length] == ':' ? 2 : 1;
    return length;
}

static void add_word(Text *out, const char *word) {
    if (out->length && is_identifier_char(out->bytes[out->length - 1]))
        text_add_char(out, ' ');
    text_add(out, word);
}

/* In `T::value_type`, the parameter is the first component. */
static Str renamed_parameter(const Map *renames, Str name) {
    size_t length = strcspn(name, ":");
    Str renamed = map_get(renames, str_find(name, length));
    return renamed ? str_format("%s%s", renamed, name + length) : NULL;
}

static void read_text(Reader *reader, const char *text, unsigned depth);

static void read_name(Reader *reader, Str name, bool has_arguments, unsigned depth) {
    if (word_in(name, "struct class union enum typename"))
        return;
    Str renamed = reader->renames && !depth ? renamed_parameter(reader->renames, name) : NULL;
    const Entity *alias = snapshot_find(reader->release, reader->space, name, NULL);
    if (renamed || !alias || alias->kind != ENTITY_TYPEDEF || !alias->type ||
        depth == DEEPEST_ALIAS || reader->out.length > LONGEST_EXPANSION) {
        add_word(&reader->out, renamed ? renamed : name);
        return;
    }
    Str target = spell_type(alias->type, NULL);
    /* An alias template is taken to pass its arguments on. */
    read_text(reader, has_arguments ? str_intern_n(target, strcspn(target, "<")) : target,
              depth + 1);
}

static void read_text(Reader *reader, const char *text, unsigned depth) {
    for (const char *at = text; *at;) {
        bool is_global = starts_with(at, "::") && (at == text || at[-1] != '>');
        at += is_global ? 2 : 0;
        size_t length = name_length(at);
        if (length)
            read_name(reader, str_intern_n(at, length), at[length] == '<', depth);
        else if (*at && *at != ' ')
            text_add_char(&reader->out, *at);
        at += length ? length : *at != '\0';
    }
}

static Str read_in(const Comparison *comparison, Side release, Side origin, const char *text) {
    Reader reader = {.release = comparison_side(comparison, release),
                     .space = comparison->space,
                     .renames = origin == SIDE_OLD ? &comparison->cxx.renamed_parameters : NULL};
    read_text(&reader, text, 0);
    Str reading = text_intern(&reader.out);
    text_free(&reader.out);
    return reading;
}

Str read_today(const Comparison *comparison, Side side, const char *text) {
    return read_in(comparison, SIDE_NEW, side, text);
}

bool reads_alike(const Comparison *comparison, const Type *old, const Type *new) {
    Str written = spell_type(old, NULL);
    Str wanted = read_today(comparison, SIDE_NEW, spell_type(new, NULL));
    return read_today(comparison, SIDE_OLD, written) == wanted ||
           read_today(comparison, SIDE_NEW, read_in(comparison, SIDE_OLD, SIDE_OLD, written)) ==
               wanted;
}

static bool is_instance(const Type *type) {
    return type->kind == TYPE_VERBATIM || (type->name && strchr(type->name, '<'));
}

bool instances_equivalent(const Comparison *comparison, const Type *old, const Type *new) {
    return (is_instance(old) || is_instance(new) || comparison->cxx.renamed_parameters.count) &&
           read_in(comparison, SIDE_OLD, SIDE_OLD, spell_type(old, NULL)) ==
               read_today(comparison, SIDE_NEW, spell_type(new, NULL));
}

bool text_mentions(const char *text, Str name) {
    for (size_t length; name && *text; text += length ? length : 1) {
        length = name_length(text);
        if (length == str_length(name) && starts_with(text, name))
            return true;
    }
    return false;
}
