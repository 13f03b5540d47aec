/* A name was replaced if several symbols differ by that alone, and hardly any still has it. */
#include "signatures/cxx/names.h"
#include "signatures/diff/mangled/exports.h"

#include <string.h>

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

/* What outlives the renaming of a class or namespace. */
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
            if (!(new->symbol->flags &barred))
                substitutions_between(old->key, new->key, &found);
        FOR_EACH (substitution, found)
            vote(poll, old, *substitution);
        if (found.count)
            map_add(voted, old);
    }
}

/* The most votes first; of equals, a namespace before what it holds. */
static int compare_proposals(const void *left_slot, const void *right_slot) {
    const Proposal *left = left_slot, *right = right_slot;
    Substitution one = left->substitution, other = right->substitution;
    int order = ORDER_OF(right->votes, left->votes);
    order = order ? order : ORDER_OF(str_length(one.before), str_length(other.before));
    order = order ? order : str_compare(one.before, other.before);
    return order ? order : str_compare(one.after, other.after);
}

static bool has_vanished(const Snapshot *release, Substitution substitution, size_t lost) {
    /* Standard names have abbreviations; any other is spelled out in a symbol that mentions it. */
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

void find_replacements(const Snapshot *new_release, ExportVec *olds, ExportVec *news,
                       SubstitutionVec *replacements) {
    AUTO(poll_free) Poll poll = {0};
    AUTO(map_free) Map voted = {0};
    poll_exports(&poll, olds, news, export_name_key, 0, &voted);
    /* Any private copy may share a leaf by chance. */
    poll_exports(&poll, olds, news, leaf_key, FLAG(PRIVATE), &voted);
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
