/*
 * Compares the C++ symbols that only one release has. A changed parameter changes one mangled name,
 * and a replaced type changes hundreds, so they are recorded together once all are known:
 *
 *   1. gather_exports joins the variants of a function into one export.
 *   2. find_replacements finds the types and namespaces that were replaced.
 *   3. pair_exports pairs removed exports with added ones, and the findings are recorded.
 *   4. reword_mangled_changes gives the other findings about C++ symbols their demangled names.
 */
#include "signatures/diff/passes.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/cxx/substitution.h"
#include "signatures/model/string_abi.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* A function with its variants and thunks, a variable with its guard, or a class's tables. */
typedef struct Export {
    const Entity *symbol; /* the main symbol, which represents the variants */
    StrVec variants;      /* every mangled name */
    Demangled demangled;
    Str library; /* as the new release calls it */
    /* The demangled subject and name, with "{constructor}" or "{destructor}" for a repeated class
     * name. Replacements are applied to an old export's keys, so that they predict its
     * partner's. */
    Str key, name_key;
    struct Export *partner;
    struct Export *next; /* the next with the same key; see index_exports */
} Export;

typedef VEC(Export) ExportVec;

static Str export_name_key(const Export *export) {
    return export->name_key;
}

/* Keeps the search linear when a name has thousands of overloads. */
enum { MOST_OVERLOADS = 64 };

/* Fills `index` with a chain of unpaired exports, in order, for each `key`. */
static void index_exports(ExportVec *exports, Str (*key)(const Export *), Map *index) {
    for (size_t i = exports->count; i-- > 0;) {
        Export *export = &exports->items[i];
        if (export->partner)
            continue;
        MapValue *head = map_slot(index, (uintptr_t)key(export));
        export->next = head->pointer;
        head->pointer = export;
    }
}

static Str whole_key(const Export *export) {
    return export->key;
}

static bool may_pair(const Export *old, const Export *new) {
    if (old->partner || new->partner || old->library != new->library ||
        old->demangled.role != new->demangled.role || HAS(old->symbol, OLD_VERSION))
        return false;
    /* Thunks that differ in their offsets alone have the same signature. */
    return old->demangled.text != new->demangled.text ||
           demangle_with_abi(old->symbol->name) != demangle_with_abi(new->symbol->name);
}

static void link_exports(Export *old, Export *new) {
    old->partner = new;
    new->partner = old;
}

/* Two lists of parameter types, and how many are the same at each end. */
typedef struct Alignment {
    StrVec old, new;
    size_t head, tail;
} Alignment;

static void alignment_free(Alignment *alignment) {
    VEC_FREE(&alignment->old);
    VEC_FREE(&alignment->new);
}

static Alignment align(const Demangled *before, const Demangled *after) {
    StrVec old = {0}, new = {0};
    demangled_parameters(before, &old);
    demangled_parameters(after, &new);
    size_t head = 0, tail = 0, shorter = old.count < new.count ? old.count : new.count;
    while (head < shorter && old.items[head] == new.items[head])
        head++;
    while (head + tail < shorter &&
           old.items[old.count - 1 - tail] == new.items[new.count - 1 - tail])
        tail++;
    return (Alignment){old, new, head, tail};
}

static size_t distance(const Demangled *old, const Demangled *new) {
    AUTO(alignment_free) Alignment lists = align(old, new);
    size_t unmatched = lists.old.count + lists.new.count - 2 * (lists.head + lists.tail);
    return 2 * unmatched + (old->qualifiers != new->qualifiers);
}

typedef struct Candidate {
    Export *old, *new;
    size_t distance;
} Candidate;

static int compare_candidates(const void *left_slot, const void *right_slot) {
    const Candidate *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->distance, right->distance);
    order = order ? order : ORDER_OF(left->old, right->old);
    return order ? order : ORDER_OF(left->new, right->new);
}

/* Pairs the overloads of each name, most similar first. */
static void pair_overloads(ExportVec *olds, ExportVec *news) {
    AUTO(map_free) Map index = {0};
    AUTO_VEC VEC(Candidate) candidates = {0};
    index_exports(news, export_name_key, &index);
    FOR_EACH (old, *olds) {
        Export *new = old->partner ? NULL : map_get(&index, old->name_key);
        if (!new || !old->demangled.parameters)
            continue;
        Demangled expected = demangled_from_text(old->key);
        for (size_t i = 0; new &&i < MOST_OVERLOADS; new = new->next, i++)
            if (new->demangled.parameters && may_pair(old, new) &&
                HAS(old->symbol, INLINE) == HAS(new->symbol, INLINE))
                VEC_PUSH(&candidates, (Candidate){old, new, distance(&expected, &new->demangled)});
    }
    VEC_SORT(&candidates, compare_candidates);
    FOR_EACH (candidate, candidates)
        if (!candidate->old->partner && !candidate->new->partner)
            link_exports(candidate->old, candidate->new);
}

/* Sets `partner` on matching exports: by equal keys first, then by closest overload. */
static void pair_exports(ExportVec *olds, ExportVec *news) {
    AUTO(map_free) Map index = {0};
    index_exports(news, whole_key, &index);
    FOR_EACH (old, *olds)
        for (Export *new = map_get(&index, old->key); new; new = new->next)
            if (may_pair(old, new))
                link_exports(old, new);
    pair_overloads(olds, news);
}

/* Adds a detail for each parameter that differs between `old` and its partner. Differences due to
 * replaced types are listed only if there are no others. */
static void detail_parameters(Comparison *comparison, Change *change, const Export *old) {
    bool as_expected = old->key == old->partner->key;
    Demangled before = as_expected ? old->demangled : demangled_from_text(old->key);
    AUTO(alignment_free) Alignment lists = align(&before, &old->partner->demangled);
    for (size_t i = lists.head;; i++) {
        Str was = i + lists.tail < lists.old.count ? lists.old.items[i] : NULL;
        Str now = i + lists.tail < lists.new.count ? lists.new.items[i] : NULL;
        if (!was && !now)
            return;
        if (was != now)
            comparison_add_detail(comparison, change,
                                  (Detail){DETAIL_PARAMETER, str_format("%zu", i + 1), was, now});
    }
}

enum { FEWEST_VOTES = 3, MOST_NAMESAKES = 32, MOST_PROPOSALS = 64, LOST_PER_STRAGGLER = 10 };

typedef struct Proposal {
    Substitution substitution;
    size_t votes;
    const Export *last_voter;
} Proposal;

typedef struct Poll {
    VEC(Proposal) proposals;
    Map numbers; /* "BEFORE AFTER" -> 1 + its index */
} Poll;

static void poll_free(Poll *poll) {
    VEC_FREE(&poll->proposals);
    map_free(&poll->numbers);
}

static void vote(Poll *poll, const Export *voter, Substitution substitution) {
    size_t *number =
        map_counter(&poll->numbers, str_format("%s %s", substitution.before, substitution.after));
    if (!*number) {
        VEC_PUSH(&poll->proposals, (Proposal){.substitution = substitution});
        *number = poll->proposals.count;
    }
    Proposal *proposal = &poll->proposals.items[*number - 1];
    proposal->votes += proposal->last_voter != voter;
    proposal->last_voter = voter;
}

/* The unqualified name, which survives the renaming of a class or namespace. */
static Str leaf_key(const Export *export) {
    return str_intern(cxx_leaf(cxx_without_arguments(export->name_key)));
}

static void poll_exports(Poll *poll, ExportVec *olds, ExportVec *news, Str (*key)(const Export *),
                         Flags barred, Map *voted) {
    AUTO(map_free) Map index = {0};
    index_exports(news, key, &index);
    FOR_EACH (old, *olds) {
        if (HAS(old->symbol, PRIVATE) || map_has(voted, old))
            continue;
        AUTO_VEC SubstitutionVec found = {0};
        const Export *new = map_get(&index, key(old));
        for (size_t i = 0; new &&i < MOST_NAMESAKES; new = new->next, i++)
            if (!flags_overlap(new->symbol->flags, barred))
                substitutions_between(old->key, new->key, &found);
        FOR_EACH (substitution, found)
            vote(poll, old, *substitution);
        if (found.count)
            map_add(voted, old);
    }
}

/* Most votes first; on a tie, a namespace before its contents. */
static int compare_proposals(const void *left_slot, const void *right_slot) {
    const Proposal *left = left_slot, *right = right_slot;
    Substitution one = left->substitution, other = right->substitution;
    int order = ORDER_OF(right->votes, left->votes);
    order = order ? order : ORDER_OF(str_length(one.before), str_length(other.before));
    order = order ? order : str_compare(one.before, other.before);
    return order ? order : str_compare(one.after, other.after);
}

static bool has_vanished(const Snapshot *release, Substitution substitution, size_t lost) {
    /* Manglings abbreviate std names as "S...", and spell out any other as <length><name>. */
    const char *leaf = cxx_leaf(substitution.before);
    bool is_standard = starts_with(substitution.before, "std");
    Str spelling = is_standard ? "S" : str_format("%zu%s", strlen(leaf), leaf);
    size_t stragglers = 0;
    FOR_EACH (symbol, release->spaces[SPACE_SYMBOL]) {
        Demangled demangled;
        if (!HAS(symbol, PRIVATE) && strstr(symbol->name, spelling) &&
            demangle(symbol->name, &demangled) &&
            substitution_applies(substitution, demangled.subject) &&
            ++stragglers * LOST_PER_STRAGGLER > lost)
            return false;
    }
    return true;
}

static bool holds(const Proposal *proposal, const Snapshot *release, const ExportVec *olds) {
    size_t lost = 0;
    FOR_EACH (old, *olds)
        lost +=
            !HAS(old->symbol, PRIVATE) && substitution_applies(proposal->substitution, old->key);
    return lost >= FEWEST_VOTES && 2 * proposal->votes > lost &&
           has_vanished(release, proposal->substitution, lost);
}

/* Finds replaced types and namespaces, and applies them to the old exports' keys. */
static void find_replacements(const Snapshot *new_release, ExportVec *olds, ExportVec *news,
                              SubstitutionVec *replacements) {
    AUTO(poll_free) Poll poll = {0};
    AUTO(map_free) Map voted = {0};
    poll_exports(&poll, olds, news, export_name_key, NO_FLAGS, &voted);
    /* Skip private symbols, which may share an unqualified name by chance. */
    poll_exports(&poll, olds, news, leaf_key, FLAGS(FLAG_PRIVATE), &voted);
    VEC_SORT(&poll.proposals, compare_proposals);
    for (size_t i = 0; i < poll.proposals.count && i < MOST_PROPOSALS; i++) {
        const Proposal *proposal = &poll.proposals.items[i];
        if (proposal->votes < FEWEST_VOTES || !holds(proposal, new_release, olds))
            continue;
        VEC_PUSH(replacements, proposal->substitution);
        FOR_EACH (old, *olds) {
            old->key = substitution_apply(proposal->substitution, old->key);
            old->name_key = substitution_apply(proposal->substitution, old->name_key);
        }
    }
}

/* A key that is equal for all symbols of one Export. */
static Str variant_key(const Entity *symbol, const Demangled *demangled) {
    /* A library with both string ABIs has two symbols with the same demangled text. */
    return str_format("%s %d %s", symbol->owner, mangled_string_abi(symbol->name),
                      demangled->subject);
}

static Str with_text(Str spelling, Str symbol, Str text) {
    const char *at = spelling ? strstr(spelling, symbol) : NULL;
    return at ? str_format("%.*s%s%s", (int)(at - spelling), spelling, text,
                           at + str_length(symbol))
              : spelling;
}

static const Entity *symbol_in(const Snapshot *release, Str name, Str library) {
    EntityList symbols = snapshot_named(release, SPACE_SYMBOL, name);
    FOR_EACH (symbol, symbols)
        if (symbol->owner == library)
            return symbol;
    return symbols.items;
}

static Str spell_vtable(const Snapshot *release, const Entity *vtable, Str text) {
    enum { HEADER_SLOTS = 2 }; /* the offset to the top, and the typeinfo */
    const Entity *library = snapshot_find(release, SPACE_LIBRARY, vtable->owner, NULL);
    uint64_t words = library && library->size ? vtable->size / library->size : 0;
    uint64_t slots = words > HEADER_SLOTS ? words - HEADER_SLOTS : 0;
    return str_format("%s (%" PRIu64 " slot%s)", text, slots, slots == 1 ? "" : "s");
}

static void reword_mangled_changes(Comparison *comparison) {
    AUTO(map_free) Map said = {0};
    FOR_EACH (change, comparison->diff->changes) {
        if (change->space != SPACE_SYMBOL || !is_mangled(change->name))
            continue;
        Str name = change->name;
        const Entity *old = symbol_in(comparison->old, name, change->owner);
        const Entity *new = symbol_in(comparison->new, name, change->owner);
        if (!old || !new || !new->qualified_name)
            continue;
        Demangled demangled;
        demangle(name, &demangled);
        change->name = new->qualified_name;
        change->before = with_text(change->before, name, demangled.text);
        change->after = with_text(change->after, name, demangled.text);
        comparison_add_detail(comparison, change, (Detail){DETAIL_SYMBOL, NULL, name, name});
        if (change->kind == CHANGE_SYMBOL_SIZE_CHANGED && demangled.role == ROLE_VTABLE) {
            change->kind = CHANGE_VTABLE_SIZE_CHANGED;
            change->before = spell_vtable(comparison->old, old, demangled.text);
            change->after = spell_vtable(comparison->new, new, demangled.text);
        }
        Str key = str_format("%d %s", change->kind, variant_key(new, &demangled));
        if (map_has(&said, key))
            fold_under(comparison, change, map_get(&said, key));
        else
            map_put(&said, key, change);
    }
}

/* A finding that explains many symbol changes. */
typedef struct CommonCause {
    Change change;
    StrVec affects;
    VEC(size_t) effects; /* the indexes of the changes that it explains */
} CommonCause;

typedef struct Recorder {
    Comparison *comparison;
    ExportVec exports[2];
    SubstitutionVec replacements;
    VEC(CommonCause) causes; /* one for each replacement, then the libraries' string ABIs */
} Recorder;

static void recorder_free(Recorder *recorder) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        FOR_EACH (export, recorder->exports[side])
            VEC_FREE(&export->variants);
        VEC_FREE(&recorder->exports[side]);
    }
    FOR_EACH (cause, recorder->causes) {
        VEC_FREE(&cause->affects);
        VEC_FREE(&cause->effects);
    }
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

static void gather_exports(Recorder *recorder, Side side, const EntityRefs *unmatched) {
    Comparison *comparison = recorder->comparison;
    ExportVec *exports = &recorder->exports[side];
    AUTO(map_free) Map numbers = {0};
    FOR_EACH (entry, *unmatched) {
        const Entity *symbol = *entry;
        Demangled demangled;
        demangle(symbol->name, &demangled);
        size_t *number = map_counter(&numbers, variant_key(symbol, &demangled));
        if (!*number) {
            const Entity *successor = side ? NULL : library_successor(comparison, symbol->owner);
            VEC_PUSH(exports, (Export){.library = successor ? successor->name : symbol->owner});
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
                 (CommonCause){.change = {.kind = CHANGE_TYPE_REPLACED,
                                          .circumstances = source_unknown(recorder->comparison),
                                          .space = SPACE_SYMBOL,
                                          .name = replacement->before,
                                          .before = replacement->before,
                                          .after = replacement->after}});
}

static void add_string_abi_causes(Recorder *recorder) {
    FOR_EACH (old, recorder->comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = library_successor(recorder->comparison, old->name);
        Str before = library_string_abi(old), after = library_string_abi(new);
        if (before && after && before != after && !str_equal(after, "dual"))
            VEC_PUSH(&recorder->causes,
                     (CommonCause){.change = {.kind = CHANGE_STRING_ABI_CHANGED,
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

/* Whether the cause fully explains the loss of `old`, so that the loss can be folded. */
static bool is_explained_by(const Export *old, const Change *cause) {
    if (old->partner)
        return old->key == old->partner->key;
    /* A member that is missing from the renamed class or namespace is a separate removal. */
    return cause->kind != CHANGE_TYPE_REPLACED || starts_with(cause->after, "std::") ||
           !substitution_applies((Substitution){cause->before, cause->after},
                                 old->symbol->qualified_name);
}

/* Links `change`, which must be the latest change, to the common causes behind it. */
static void attribute(Recorder *recorder, Change *change, const Export *old) {
    FOR_EACH (cause, recorder->causes) {
        const Change *finding = &cause->change;
        if (!is_caused_by(old, finding))
            continue;
        comparison_add_detail(recorder->comparison, change,
                              (Detail){DETAIL_CAUSE, NULL, finding->before, finding->after});
        if (is_explained_by(old, finding)) {
            VEC_PUSH(&cause->effects, recorder->comparison->diff->changes.count - 1);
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
    change->name = (old ? old : new)->symbol->qualified_name;
    change->before = old ? old->demangled.text : NULL;
    change->after = new ? new->demangled.text : NULL;
    for (size_t i = 0; variant_at(old, i) || variant_at(new, i); i++) {
        Detail symbols = {DETAIL_SYMBOL, NULL, variant_at(old, i), variant_at(new, i)};
        comparison_add_detail(comparison, change, symbols);
        if (symbols.before)
            note_symbol_change(comparison, symbols.before);
        if (symbols.after)
            note_symbol_change(comparison, symbols.after);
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
    /* Record an addition too, to start the new name's history. */
    bool is_renamed = new &&new->symbol->qualified_name != old->symbol->qualified_name;
    if (is_renamed)
        record_exports(comparison, CHANGE_SYMBOL_ADDED, NULL, new);
    Change *change = record_exports(
        comparison, new ? CHANGE_SIGNATURE_CHANGED : CHANGE_SYMBOL_REMOVED, old, new);
    change->circumstances = loss_circumstances(comparison, old);
    if (is_renamed)
        fold_under(comparison, change - 1, change);
    if (new)
        detail_parameters(comparison, change, old);
    if (new && change->before == change->after) {
        change->before = demangle_with_abi(old->symbol->name);
        change->after = demangle_with_abi(new->symbol->name);
        change->hint = (Hint){HINT_REBUILD, NULL};
    }
    if (!fold_under_lone_library(comparison, change, SIDE_OLD, old->symbol))
        attribute(recorder, change, old);
}

static void record_gains(Recorder *recorder) {
    Comparison *comparison = recorder->comparison;
    FOR_EACH (new, recorder->exports[SIDE_NEW])
        if (!new->partner)
            fold_under_lone_library(comparison,
                                    record_exports(comparison, CHANGE_SYMBOL_ADDED, NULL, new),
                                    SIDE_NEW, new->symbol);
}

void compare_mangled_symbols(Comparison *comparison, const EntityRefs unmatched[2]) {
    AUTO(recorder_free) Recorder recorder = {.comparison = comparison};
    ExportVec *old = &recorder.exports[SIDE_OLD], *new = &recorder.exports[SIDE_NEW];
    reword_mangled_changes(comparison);
    gather_exports(&recorder, SIDE_OLD, &unmatched[SIDE_OLD]);
    gather_exports(&recorder, SIDE_NEW, &unmatched[SIDE_NEW]);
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
        FOR_EACH (index, cause->effects)
            fold_under(comparison, &comparison->diff->changes.items[*index],
                       comparison_latest(comparison));
    }
}
