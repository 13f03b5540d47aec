#include "signatures/diff/mangled/exports.h"

#include "signatures/cxx/names.h"

#include <assert.h>
#include <string.h>

/* One finding that stands for many. */
typedef struct Cause {
    Change change;
    StrVec affects;
} Cause;

typedef struct Recorder {
    Comparison *comparison;
    ExportVec exports[2];
    SubstitutionVec replacements;
    VEC(Cause) causes; /* one for each replacement, then the libraries' string ABIs */
} Recorder;

static void recorder_free(Recorder *recorder) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        FOR_EACH (export, recorder->exports[side])
            VEC_FREE(&export->variants);
        VEC_FREE(&recorder->exports[side]);
    }
    FOR_EACH (cause, recorder->causes)
        VEC_FREE(&cause->affects);
    VEC_FREE(&recorder->causes);
    VEC_FREE(&recorder->replacements);
}

static void set_keys(Export *export) {
    Str name = export->demangled.name, subject = export->demangled.subject;
    export->key = subject;
    export->name_key = name;
    Str parent = export->demangled.parameters ? cxx_parent(name) : NULL;
    if (!parent)
        return;
    const char *leaf = cxx_leaf(name), *rest = strstr(subject, name) + str_length(name);
    if (*leaf != '~' && !str_equal(leaf, cxx_leaf(cxx_without_arguments(parent))))
        return;
    export->name_key = str_format("%s::{%s}", parent, *leaf == '~' ? "destructor" : "constructor");
    export->key = str_format("%s%s", export->name_key, rest);
}

static void gather_exports(Recorder *recorder, Side side) {
    Comparison *comparison = recorder->comparison;
    ExportVec *exports = &recorder->exports[side];
    AUTO(map_free) Map numbers = {0};
    FOR_EACH (entry, comparison->unmatched[side]) {
        const Entity *symbol = *entry;
        Demangled demangled;
        demangle(symbol->name, &demangled);
        size_t *number = map_counter(&numbers, variant_key(symbol, &demangled));
        if (!*number) {
            const Entity *heir = side ? NULL : map_get(&comparison->libraries, symbol->owner);
            VEC_PUSH(exports, (Export){.library = heir ? heir->name : symbol->owner});
            *number = exports->count;
        }
        assert(exports->items);
        Export *export = &exports->items[*number - 1];
        VEC_PUSH(&export->variants, symbol->name);
        if (!export->symbol || demangled.role < export->demangled.role) {
            export->symbol = symbol;
            export->demangled = demangled;
            set_keys(export);
        }
    }
}

static Circumstances source_unknown(const Comparison *comparison) {
    return comparison->diff->evidence & EVIDENCE_HEADERS ? 0 : GIVEN(SOURCE_UNKNOWN);
}

static void add_replacement_causes(Recorder *recorder) {
    FOR_EACH (replacement, recorder->replacements)
        VEC_PUSH(&recorder->causes,
                 (Cause){.change = {.kind = CHANGE_TYPE_REPLACED,
                                    .circumstances = source_unknown(recorder->comparison),
                                    .space = SPACE_SYMBOL,
                                    .name = replacement->before,
                                    .before = replacement->before,
                                    .after = replacement->after}});
}

static void add_string_abi_causes(Recorder *recorder) {
    FOR_EACH (old, recorder->comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = map_get(&recorder->comparison->libraries, old->name);
        Str before = library_string_abi(old), after = library_string_abi(new);
        if (before && after && before != after && !str_equal(after, "dual"))
            VEC_PUSH(&recorder->causes,
                     (Cause){.change = {.kind = CHANGE_STRING_ABI_CHANGED,
                                        .space = SPACE_LIBRARY,
                                        .name = new->name,
                                        .before = str_format("%s string ABI", before),
                                        .after = str_format("%s string ABI", after),
                                        .file = new->file}});
    }
}

static bool is_caused_by(const Export *old, const Change *cause) {
    if (cause->kind == CHANGE_TYPE_REPLACED)
        return substitution_applies((Substitution){cause->before, cause->after},
                                    old->demangled.subject);
    return cause->name == old->library &&
           (mangled_string_abi(old->symbol->name) ||
            (old->partner && mangled_string_abi(old->partner->symbol->name)));
}

/* Whether the cause is all there is to say. */
static bool is_explained_by(const Export *old, const Change *cause) {
    if (old->partner)
        return old->key == old->partner->key;
    /* What a renamed class or namespace did not take along is a loss of its own. */
    return cause->kind != CHANGE_TYPE_REPLACED || starts_with(cause->after, "std::") ||
           !substitution_applies((Substitution){cause->before, cause->after}, old->symbol->target);
}

static void attribute(Recorder *recorder, Change *change, const Export *old) {
    FOR_EACH (cause, recorder->causes) {
        const Change *finding = &cause->change;
        if (!is_caused_by(old, finding))
            continue;
        comparison_add_detail(recorder->comparison, change,
                              (Detail){DETAIL_CAUSE, NULL, finding->before, finding->after});
        if (is_explained_by(old, finding)) {
            change->folded = true;
            change->hint = (Hint){old->partner ? HINT_REBUILD : HINT_NONE, NULL};
        }
        if (change->is_public)
            VEC_PUSH(&cause->affects, change->name);
    }
}

static Str variant_at(const Export *export, size_t index) {
    return export && index < export->variants.count ? export->variants.items[index] : NULL;
}

static Change *record_exports(Comparison *comparison, ChangeKind kind, const Export *old,
                              const Export *new) {
    Pair pair = {.old = old ? old->symbol : NULL, .new = new ? new->symbol : NULL};
    Change *change = comparison_record(comparison, kind, pair);
    change->name = (old ? old : new)->symbol->target;
    change->before = old ? old->demangled.text : NULL;
    change->after = new ? new->demangled.text : NULL;
    for (size_t i = 0; variant_at(old, i) || variant_at(new, i); i++) {
        Detail symbols = {DETAIL_SYMBOL, NULL, variant_at(old, i), variant_at(new, i)};
        comparison_add_detail(comparison, change, symbols);
        if (symbols.before)
            *map_counter(&comparison->symbol_changes, symbols.before) =
                comparison->diff->changes.count;
        if (symbols.after)
            *map_counter(&comparison->symbol_changes, symbols.after) =
                comparison->diff->changes.count;
    }
    return change;
}

static Circumstances loss_circumstances(const Comparison *comparison, const Export *old) {
    if (HAS(old->symbol, INLINE))
        return GIVEN(WEAK_COPY);
    bool never_named = old->demangled.role != ROLE_PLAIN || HAS(old->symbol, OLD_VERSION);
    return never_named ? GIVEN(STILL_COMPILES) : source_unknown(comparison);
}

static void record_loss(Recorder *recorder, const Export *old) {
    Comparison *comparison = recorder->comparison;
    const Export *new = old->partner;
    /* The new name's history needs a beginning. */
    if (new &&new->symbol->target != old->symbol->target)
        record_exports(comparison, CHANGE_SYMBOL_ADDED, NULL, new)->folded = true;
    Change *change = record_exports(
        comparison, new ? CHANGE_SIGNATURE_CHANGED : CHANGE_SYMBOL_REMOVED, old, new);
    change->circumstances = loss_circumstances(comparison, old);
    change->folded = !map_has(&comparison->libraries, old->symbol->owner);
    if (new)
        detail_parameters(comparison, change, old);
    if (new && change->before == change->after) {
        change->before = demangle_with_abi(old->symbol->name);
        change->after = demangle_with_abi(new->symbol->name);
        change->hint = (Hint){HINT_REBUILD, NULL};
    }
    if (!change->folded)
        attribute(recorder, change, old);
}

static void record_gains(Recorder *recorder) {
    Comparison *comparison = recorder->comparison;
    AUTO(map_free) Map paired_libraries = {0};
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = map_get(&comparison->libraries, old->name);
        if (new)
            map_add(&paired_libraries, new->name);
    }
    FOR_EACH (new, recorder->exports[SIDE_NEW])
        if (!new->partner)
            record_exports(comparison, CHANGE_SYMBOL_ADDED, NULL, new)->folded =
                !map_has(&paired_libraries, new->library);
}

void compare_mangled_symbols(Comparison *comparison) {
    AUTO(recorder_free) Recorder recorder = {.comparison = comparison};
    ExportVec *old = &recorder.exports[SIDE_OLD], *new = &recorder.exports[SIDE_NEW];
    reword_mangled_changes(comparison);
    gather_exports(&recorder, SIDE_OLD);
    gather_exports(&recorder, SIDE_NEW);
    find_replacements(comparison->new, old, new, &recorder.replacements);
    pair_exports(old, new);
    add_replacement_causes(&recorder);
    add_string_abi_causes(&recorder);
    FOR_EACH (export, *old)
        record_loss(&recorder, export);
    record_gains(&recorder);
    FOR_EACH (cause, recorder.causes) {
        cause->change.affects = comparison_keep_names(comparison, &cause->affects);
        cause->change.is_public = cause->affects.count > 0;
        cause->change.hint = (Hint){HINT_REBUILD, NULL};
        VEC_PUSH(&comparison->diff->changes, cause->change);
    }
}
