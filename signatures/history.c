#include "signatures/history.h"

void match_free(Match *match) {
    VEC_FREE(&match->periods);
    VEC_FREE(&match->events);
    VEC_FREE(&match->declarations);
}

void answer_free(Answer *answer) {
    FOR_EACH (match, answer->matches)
        match_free(match);
    VEC_FREE(&answer->matches);
    VEC_FREE(&answer->suggestions);
    VEC_FREE(&answer->packages);
    arena_free(&answer->arena);
}

Str spell_subject(Str name, Str member, EntityKind holder) {
    if (!member)
        return name;
    return entity_kind_is_called(holder) ? str_format("%s(%s)", name, member)
                                         : str_format("%s.%s", name, member);
}
