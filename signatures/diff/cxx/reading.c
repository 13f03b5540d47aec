/*
 * The model has no structure for template arguments, so types that hold them are compared as
 * text, after the aliases in it have been expanded.
 */
#include "signatures/cxx/names.h"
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
    /* std::is_same_v<A, B> is std::is_same<A, B>::value, and likewise for _t and ::type. */
    if (word_in(name, "::type ::value"))
        return;
    if (has_arguments && starts_with(name, "std::") &&
        (ends_with(name, "_t") || ends_with(name, "_v")))
        name = str_intern_n(name, str_length(name) - strlen("_t"));
    Str renamed = reader->renames && !depth ? renamed_parameter(reader->renames, name) : NULL;
    const Entity *alias = snapshot_find(reader->release, reader->space, name, NULL);
    if (renamed || !alias || alias->kind != ENTITY_TYPEDEF || !alias->type ||
        depth == DEEPEST_ALIAS || reader->out.length > LONGEST_EXPANSION) {
        add_word(&reader->out, renamed ? renamed : name);
        return;
    }
    Str target = spell_type(alias->type, NULL);
    /* An alias template is taken to pass its arguments on. */
    read_text(reader, has_arguments ? str_before(target, "<") : target, depth + 1);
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

/*
 * Template arguments are stored without their typedefs. So where a typedef has another target
 * now, which is its own finding, the old target among the arguments reads as the new one.
 */
static Str follow_retargets(const Comparison *comparison, Str text) {
    FOR_EACH (retarget, comparison->cxx.retargets) {
        Str old = retarget->old->name;
        size_t from = strcspn(text, "<");
        for (const char *at; text[from] && (at = strstr(text + from, old));) {
            size_t start = (size_t)(at - text);
            from = start + str_length(old);
            if (name_length(at - 1) || name_length(text + from))
                continue;
            text = str_format("%.*s%s%s", (int)start, text, retarget->new->name, text + from);
            from = start + str_length(retarget->new->name);
        }
    }
    return text;
}

void find_retargets(Comparison *comparison) {
    enum { MOST_RETARGETS = 64 };
    FOR_EACH (old, comparison->old->spaces[comparison->space]) {
        if (old->kind != ENTITY_TYPEDEF || !old->type || !type_is_tag(old->type) ||
            HAS(old, CLASS_MEMBER) || comparison->cxx.retargets.count == MOST_RETARGETS)
            continue;
        const Entity *new = snapshot_find(comparison->new, comparison->space, old->name, NULL);
        const Type *target =
            new &&new->kind == ENTITY_TYPEDEF &&new->type
                ? snapshot_resolve_type(comparison->new, comparison->space, new->type)
                : NULL;
        if (target && type_is_tag(target) && target != old->type)
            VEC_PUSH(&comparison->cxx.retargets, (Retarget){old->type, target});
    }
}

bool instances_equivalent(const Comparison *comparison, const Type *old, const Type *new) {
    if (!is_instance(old) && !is_instance(new) && !comparison->cxx.renamed_parameters.count)
        return false;
    /* Versions of libclang spell default arguments differently; symbols still show a real change.
     */
    if (comparison->space == SPACE_SOURCE &&
        comparison->old->release.parser !=
            comparison->new->release.parser &&cxx_without_arguments(old->name) ==
            cxx_without_arguments(new->name))
        return true;
    Str written = spell_type(old, NULL),
        wanted = read_today(comparison, SIDE_NEW, spell_type(new, NULL));
    return read_in(comparison, SIDE_OLD, SIDE_OLD, written) == wanted ||
           read_in(comparison, SIDE_OLD, SIDE_OLD, follow_retargets(comparison, written)) == wanted;
}

Str next_mention(const char **text) {
    size_t length = 0;
    while (**text && !(length = name_length(*text)))
        ++*text;
    *text += length;
    return length ? str_intern_n(*text - length, length) : NULL;
}

bool text_mentions(const char *text, Str name) {
    for (Str mention; (mention = next_mention(&text));)
        if (mention == name)
            return true;
    return false;
}
