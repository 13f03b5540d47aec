/* Compares PyTorch operator schemas. Calls bind by Python's rules, and the dispatcher also checks
 * types. Schemas from source take precedence. Schemas from a binary's strings never prove an
 * addition or removal, because the linker merges a string that is the suffix of another. */
#include "signatures/diff/passes.h"
#include "signatures/diff/python/parameters.h"
#include "signatures/model/operator.h"
#include "support/text.h"

#include <string.h>

/* "Tensor(a!)[]" takes what "Tensor[]" takes, and "SymInt[2]" what "int[2]" does. */
static Str accepted_by(Str type) {
    AUTO(text_free) Text text = {0};
    for (const char *at = type; *at; at++) {
        const char *close = *at == '(' ? strchr(at, ')') : NULL;
        if (close && ends_with(text_string(&text), "Tensor")) {
            at = close;
        } else if (starts_with(at, "Sym") && is_upper(at[3])) {
            at += strlen("Sym");
            text_add_char(&text, (char)(*at - 'A' + 'a'));
        } else if (*at != '!') {
            text_add_char(&text, *at);
        }
    }
    return text_intern(&text);
}

/* Whether type `new` accepts all values of `old`. A sized list, as int[2], also accepts a
 * scalar. */
static bool is_widened(Str old, Str new) {
    if (ends_with(new, "?")) {
        Str plain = str_intern_n(new, str_length(new) - 1);
        old = str_intern_n(old, str_length(old) - ends_with(old, "?"));
        return old == plain || is_widened(old, plain);
    }
    if (ends_with(old, "[]") && ends_with(new, "]"))
        return strncmp(old, new, str_length(old) - 1) == 0;

    if (ends_with(new, "]") && !ends_with(new, "[]"))
        return starts_with(new, old) && new[str_length(old)] == '[';
    return operator_type_takes(new, old);
}

static void judge_types(Change *change, Pair pair) {
    const Member *old = entity_member(pair.old, MEMBER_PARAMETER, change->member);
    const Member *new = entity_member(pair.new, MEMBER_PARAMETER, change->member);
    Str before = accepted_by(old->type->name), after = accepted_by(new->type->name);
    if (before == after)
        return;
    change->kind = CHANGE_PARAMETER_RETYPED;
    change->circumstances = is_widened(before, after) ? GIVEN(WIDENED) : 0;
}

/* The results' types, without the names that they may have. */
static Str result_types(const Entity *entity) {
    AUTO(text_free) Text text = {0};
    for (const char *at = accepted_by(entity->type->name); *at; at++)
        if (*at == ' ' && text.length && at[-1] != ',')
            at += strcspn(at, ",)") - 1;
        else
            text_add_char(&text, *at);
    return text_intern(&text);
}

static Signature signature_of(const Entity *entity) {
    Signature signature = {.declarer = entity};
    FOR_EACH (parameter, entity->members)
        VEC_PUSH(&signature.parameters, *parameter);
    return signature;
}

static Subject subject_of(Pair pair) {
    return (Subject){pair.old, pair.new, operator_overload_name(pair.new ? pair.new : pair.old),
                     true};
}

static void compare_schemas(Comparison *comparison, Pair pair) {
    if (!pair.old->type || !pair.new->type)
        return;
    ChangeVec *changes = &comparison->diff->changes;
    size_t first = changes->count;
    AUTO(signature_free) Signature old = signature_of(pair.old);
    AUTO(signature_free) Signature new = signature_of(pair.new);
    compare_parameter_lists(comparison, subject_of(pair), &old, &new);
    for (size_t i = first; i < changes->count; i++)
        if (changes->items[i].kind == CHANGE_ANNOTATION_CHANGED)
            judge_types(&changes->items[i], pair);
    if (pair.old->type != pair.new->type) {
        bool is_alike = result_types(pair.old) == result_types(pair.new);
        Change *change = subject_record(
            comparison, is_alike ? CHANGE_ANNOTATION_CHANGED : CHANGE_RETURN_TYPE_CHANGED,
            subject_of(pair));
        if (!is_alike && str_equal(pair.old->type->name, "()"))
            change->circumstances = GIVEN(RESULT_ADDED);
    }
    for (size_t i = first; i < changes->count; i++) {
        changes->items[i].before = spell_operator(pair.old);
        changes->items[i].after = spell_operator(pair.new);
    }
}

static const Entity *counterpart(const Snapshot *release, const Entity *entity) {
    return snapshot_find(release, entity->space, entity->name, entity->scope);
}

/* The files that have a gap and yielded no operator. */
static Map unread_files(const Snapshot *release) {
    AUTO(map_free) Map read = {0};
    FOR_EACH (entity, release->spaces[SPACE_OPERATOR])
        if (entity->file)
            map_add(&read, entity->file);
    Map unread = {0};
    FOR_EACH (gap, release->gaps)
        if (gap->evidence == EVIDENCE_PYTHON && gap->subject && !map_has(&read, gap->subject))
            map_add(&unread, gap->subject);
    return unread;
}

static void record_unmatched(Comparison *comparison, Side side) {
    const Snapshot *other = comparison_side(comparison, !side);
    AUTO(map_free) Map unread = unread_files(other);
    FOR_EACH (entity, comparison_side(comparison, side)->spaces[SPACE_OPERATOR]) {
        if (counterpart(other, entity) ||
            (entity->kind != ENTITY_MODULE && entity->file && map_has(&unread, entity->file)))
            continue;
        if (entity->kind == ENTITY_MODULE) {
            Str reason = str_intern("it has no source for these operators, so none is reported "
                                    "as added or removed");
            VEC_PUSH(&comparison->diff->gaps, (DiffGap){!side,
                                                        {EVIDENCE_PYTHON, entity->name, reason},
                                                        .is_unread = side == SIDE_OLD});
        } else if (presence_of_missing(&comparison->views[!side], entity) == PRESENCE_UNKNOWN) {
            continue;
        } else if (side == SIDE_OLD) {
            subject_record(comparison, CHANGE_OPERATOR_REMOVED, subject_of((Pair){.old = entity}))
                ->before = spell_operator(entity);
        } else {
            subject_record(comparison, CHANGE_OPERATOR_ADDED, subject_of((Pair){.new = entity}))
                ->after = spell_operator(entity);
        }
    }
}

/* A binary's schemas may lack the namespace, so `compared` holds each name with and without it. */
static void compare_kept(Comparison *comparison, Space space, Map *compared) {
    FOR_EACH (old, comparison->old->spaces[space]) {
        const Entity *new = counterpart(comparison->new, old);
        if (!new || entity_equal(old, new))
            continue;
        Str name = operator_overload_name(old);
        const char *separator = strstr(name, "::");
        if (map_add(compared, name))
            compare_schemas(comparison, (Pair){.old = old, .new = new});
        if (separator && space == SPACE_OPERATOR)
            map_add(compared, str_intern(separator + 2));
    }
}

void compare_operators(Comparison *comparison) {
    AUTO(map_free) Map compared = {0};
    if (comparison->diff->evidence & EVIDENCE_PYTHON) {
        compare_kept(comparison, SPACE_OPERATOR, &compared);
        record_unmatched(comparison, SIDE_OLD);
        record_unmatched(comparison, SIDE_NEW);
    }
    if (comparison->diff->evidence & EVIDENCE_SYMBOLS)
        compare_kept(comparison, SPACE_BINARY_OPERATOR, &compared);
}
