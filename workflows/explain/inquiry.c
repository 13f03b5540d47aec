#include "workflows/explain/inquiry.h"

#include "signatures/version.h"

void inquiry_free(Inquiry *inquiry) {
    FOR_EACH (answer, inquiry->answers)
        answer_free(*answer);
    VEC_FREE(&inquiry->answers);
    VEC_FREE(&inquiry->suspects);
    arena_free(&inquiry->arena);
}

static const Answer *ask(Inquiry *inquiry, Error *(*question)(Db *, const Query *, Answer *),
                         Str name, bool is_member) {
    Answer *answer = arena_alloc(&inquiry->arena, sizeof *answer);
    VEC_PUSH(&inquiry->answers, answer);
    Query query = {.text = name,
                   .selection = inquiry->selection,
                   .with_private = true,
                   .without_suggestions = true,
                   .without_bare_members = !is_member};
    if (!inquiry->error && name && *name)
        inquiry->error = question(inquiry->db, &query, answer);
    return answer;
}

const Answer *inquiry_when(Inquiry *inquiry, Str name) {
    return ask(inquiry, db_when, name, false);
}

const Answer *inquiry_show(Inquiry *inquiry, Str name) {
    return ask(inquiry, db_show, name, false);
}

const Answer *inquiry_holders(Inquiry *inquiry, Str member) {
    return ask(inquiry, db_when, member, true);
}

Suspect *suspect_on_shelf(Inquiry *inquiry, const Shelf *shelf, Str name) {
    Suspect *suspect = arena_alloc(&inquiry->arena, sizeof *suspect);
    size_t slots = shelf->releases.count + 1;
    *suspect = (Suspect){
        .shelf = shelf,
        .trials = arena_alloc(&inquiry->arena, slots * sizeof(Trial)),
        .spellings = arena_alloc(&inquiry->arena, slots * sizeof(Str)),
        .look_alikes = arena_alloc(&inquiry->arena, slots * sizeof(Str)),
        .diagnosis = {.package = shelf->package, .variant = shelf->variant, .name = name},
    };
    VEC_PUSH(&inquiry->suspects, suspect);
    return suspect;
}

static const Shelf *shelf_of(const Inquiry *inquiry, const Match *match) {
    static const Shelf stored_meanwhile = {0};
    FOR_EACH (shelf, *inquiry->shelves)
        if (shelf->package == match->package && shelf->variant == match->variant)
            return shelf;
    return &stored_meanwhile;
}

Suspect *suspect_of_match(Inquiry *inquiry, const Match *match, Trial present, Trial absent) {
    const Shelf *shelf = shelf_of(inquiry, match);
    Suspect *suspect = suspect_on_shelf(inquiry, shelf, match->name);
    suspect->match = match;
    suspect->diagnosis.member = match->member;
    suspect->diagnosis.member_kind = match->member_kind;
    for (size_t i = 0; i < shelf->releases.count; i++) {
        Presence presence = match_presence(match, shelf->releases.items[i].release->version);
        if (presence != PRESENCE_UNKNOWN)
            suspect->trials[i] = presence == PRESENCE_PRESENT ? present : absent;
    }
    return suspect;
}

bool suspect_has(const Suspect *suspect, Trial trial) {
    for (size_t i = 0; i < suspect->shelf->releases.count; i++)
        if (suspect->trials[i] == trial)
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
