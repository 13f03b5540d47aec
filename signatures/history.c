#include "signatures/history.h"

void match_free(Match *match) {
    VEC_FREE(&match->periods);
    VEC_FREE(&match->events);
    VEC_FREE(&match->declarations);
    VEC_FREE(&match->import_paths);
}

void answer_free(Answer *answer) {
    FOR_EACH (match, answer->matches)
        match_free(match);
    VEC_FREE(&answer->matches);
    VEC_FREE(&answer->suggestions);
    VEC_FREE(&answer->packages);
    arena_free(&answer->arena);
}

Str spell_subject(Str name, Str member, MemberKind kind) {
    if (!member)
        return name;
    return kind == MEMBER_PARAMETER ? str_format("%s(%s)", name, member)
                                    : str_format("%s.%s", name, member);
}
