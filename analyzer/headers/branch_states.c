#include "analyzer/headers/branch_states.h"

#include <string.h>

/* A header may be entered several times, and a branch is read if any of them did not skip it. */
typedef struct Tally {
    int entries;
    uint32_t lines;
    int *skips; /* by line: how many skipped ranges reach its start */
    char *states;
} Tally;

static Tally *tally_new(Arena *arena, const Structure *structure) {
    Tally *tally = arena_alloc(arena, sizeof *tally);
    FOR_EACH (branch, structure->branches)
        tally->lines = branch->end_line < tally->lines ? tally->lines : branch->end_line + 1;
    tally->skips = arena_alloc(arena, tally->lines * sizeof(int));
    tally->states = arena_alloc(arena, structure->branches.count + 1);
    return tally;
}

static void count_skips(Unit *unit, const Map *tallies) {
    const CXSourceRangeList *skipped = clang.getAllSkippedRanges(unit->parsed);
    for (unsigned i = 0; i < skipped->count; i++) {
        Place start = unit_place(unit, clang.getRangeStart(skipped->ranges[i]));
        Tally *tally = map_get(tallies, start.header);
        if (!tally || start.line + 1 >= tally->lines)
            continue;
        unsigned last = unit_place(unit, clang.getRangeEnd(skipped->ranges[i])).line;
        tally->skips[start.line + 1]++;
        if (last + 1 < tally->lines)
            tally->skips[last + 1]--;
    }
}

static void settle(Tally *tally, const Structure *structure) {
    for (uint32_t line = 1; line < tally->lines; line++)
        tally->skips[line] += tally->skips[line - 1];
    for (size_t i = 0; i < structure->branches.count; i++)
        tally->states[i] = tally->skips[structure->branches.items[i].end_line] < tally->entries
                               ? BRANCH_READ
                               : BRANCH_SKIPPED;
}

bool is_missing_include(const char *message) {
    return strstr(message, "' file not found") != NULL;
}

void find_branch_states(Unit *unit, Map *states) {
    AUTO(arena_free) Arena arena = {0};
    AUTO(map_free) Map tallies = {0};
    AUTO_VEC HeaderVec headers = {0};
    FOR_EACH (header, unit->included) {
        if (!(*header)->structure.branches.count)
            continue;
        if (!map_has(&tallies, *header)) {
            map_put(&tallies, *header, tally_new(&arena, &(*header)->structure));
            VEC_PUSH(&headers, *header);
        }
        ((Tally *)map_get(&tallies, *header))->entries++;
    }
    count_skips(unit, &tallies);
    FOR_EACH (header, headers)
        settle(map_get(&tallies, *header), &(*header)->structure);
    FOR_EACH (error, unit->errors) {
        Tally *tally = is_missing_include(error->message) ? NULL : map_get(&tallies, error->header);
        int branch =
            tally ? structure_branch_at(&error->header->structure, error->line) : NO_BRANCH;
        if (branch != NO_BRANCH)
            tally->states[branch] = BRANCH_FAILED;
    }
    FOR_EACH (header, headers)
        map_put(states, *header, str_intern(((Tally *)map_get(&tallies, *header))->states));
}
