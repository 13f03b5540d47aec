#include "workflows/explain/candidates.h"

#include "signatures/versions/version.h"

#include <string.h>

void cause_search_free(CauseSearch *search) {
    FOR_EACH (answer, search->answers)
        answer_free(*answer);
    VEC_FREE(&search->answers);
    VEC_FREE(&search->candidates);
    arena_free(&search->arena);
}

static const Answer *ask(CauseSearch *search, Error *(*question)(Db *, const Query *, Answer *),
                         Str name, bool is_member) {
    Answer *answer = arena_alloc(&search->arena, sizeof *answer);
    VEC_PUSH(&search->answers, answer);
    Query query = {.text = name,
                   .selection = search->selection,
                   .without_paths = search->without_paths,
                   .with_private = true,
                   .without_suggestions = true,
                   .without_bare_members = !is_member,
                   .without_declarations = search->failure->kind == FAILURE_UNDEFINED_SYMBOL};
    if (search->db && !search->error && name && *name)
        search->error = question(search->db, &query, answer);
    return answer;
}

const Answer *search_when(CauseSearch *search, Str name) {
    return ask(search, db_when, name, false);
}

const Answer *search_show(CauseSearch *search, Str name) {
    return ask(search, db_show, name, false);
}

const Answer *search_holders(CauseSearch *search, Str member) {
    return ask(search, db_when, member, true);
}

Candidate *candidate_new(CauseSearch *search, const History *history, Str name) {
    Candidate *candidate = arena_alloc(&search->arena, sizeof *candidate);
    size_t slots = history->releases.count + 1;
    *candidate = (Candidate){
        .history = history,
        .fits = arena_alloc(&search->arena, slots * sizeof(Fit)),
        .spellings = arena_alloc(&search->arena, slots * sizeof(Str)),
        .look_alikes = arena_alloc(&search->arena, slots * sizeof(Str)),
        .is_other_build = arena_alloc(&search->arena, slots * sizeof(bool)),
        .diagnosis = {.package = history->package, .variant = history->variant, .name = name},
    };
    VEC_PUSH(&search->candidates, candidate);
    return candidate;
}

Str search_installed(const CauseSearch *search, const char *package) {
    const Installed *installed = log_facts_installed(&search->log->facts, package);
    return installed ? installed->version : NULL;
}

const History *search_history(const CauseSearch *search, const Match *match) {
    static const History stored_meanwhile = {0};
    FOR_EACH (history, *search->histories)
        if (history->package == match->package && history->variant == match->variant)
            return history;
    return &stored_meanwhile;
}

Candidate *candidate_of_match(CauseSearch *search, const Match *match, Fit present, Fit absent) {
    const History *history = search_history(search, match);
    Candidate *candidate = candidate_new(search, history, match->name);
    candidate->match = match;
    candidate->diagnosis.member = match->member;
    candidate->diagnosis.member_kind = match->member_kind;
    for (size_t i = 0; i < history->releases.count; i++) {
        Presence presence = match_presence(match, history->releases.items[i].release->version);
        if (presence != PRESENCE_UNKNOWN)
            candidate->fits[i] = presence == PRESENCE_PRESENT ? present : absent;
    }
    return candidate;
}

bool candidate_has(const Candidate *candidate, Fit fit) {
    for (size_t i = 0; i < candidate->history->releases.count; i++)
        if (candidate->fits[i] == fit)
            return true;
    return false;
}

void candidate_forget(Candidate *candidate, Fit fit) {
    for (size_t i = 0; i < candidate->history->releases.count; i++)
        if (candidate->fits[i] == fit)
            candidate->fits[i] = FIT_UNKNOWN;
}

bool traceback_enters(const Failure *failure, Str path) {
    if (!failure->frames.count)
        return false;
    Str folder = str_format("/%.*s/", (int)strcspn(path, "."), path);
    FOR_EACH (frame, failure->frames)
        if (strstr(*frame, folder))
            return true;
    return false;
}

bool match_is_in(const Match *match, Space space) {
    return str_equal(match->namespace, space_namespaces[space]);
}

Presence match_presence(const Match *match, Str version) {
    size_t low = 0, high = match->periods.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (version_compare(version, match->periods.items[middle].last) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < match->periods.count ? match->periods.items[low].presence : PRESENCE_UNKNOWN;
}
