#include "report/history_wording.h"

#include "report/wording.h"
#include "support/text.h"

enum { LIST_WIDTH = 48 };

Str word_periods(const Match *match, Presence presence) {
    AUTO(text_free) Text words = {0};
    FOR_EACH (period, match->periods) {
        if (period->presence != presence)
            continue;
        text_printf(&words, "%s%s", words.length ? ", " : "", period->first);
        if (period->last != period->first)
            text_printf(&words, " to %s", period->last);
    }
    return words.length ? text_intern(&words) : NULL;
}

Str word_history(Str package, Str variant) {
    return variant ? str_format("%s (%s)", package, variant) : package;
}

const char *word_match_kind(const Match *match) {
    bool is_operator = str_equal(match->namespace, space_namespaces[SPACE_OPERATOR]);
    if (is_operator && (!match->member || match->member_kind != MEMBER_PARAMETER))
        return match->kind == ENTITY_MODULE ? "operator namespace" : "operator";
    if (match->kind == ENTITY_TARGET)
        return "GPU target";
    if (match->member)
        return member_kind_names[match->member_kind];
    return str_equal(match->namespace, space_namespaces[SPACE_SYMBOL]) ||
                   str_equal(match->namespace, space_namespaces[SPACE_KERNEL])
               ? match->namespace
               : entity_kind_names[match->kind];
}

const char *word_unknown(const Match *match) {
    return match_is_python(match) ? "the stored source does not tell"
                                  : "stored without the evidence to tell";
}

bool match_echoes_previous(const Answer *answer, const Match *match) {
    if (match == answer->matches.items ||
        !str_equal(match->namespace, space_namespaces[SPACE_SYMBOL]))
        return false;
    const Match *previous = match - 1;
    return previous->package == match->package && previous->variant == match->variant &&
           previous->name == match->name &&
           word_periods(previous, PRESENCE_PRESENT) == word_periods(match, PRESENCE_PRESENT);
}

Str word_missing(MissingList missing, bool in_full) {
    AUTO_VEC StrVec versions = {0};
    FOR_EACH (entry, missing)
        VEC_PUSH(&versions, in_full && entry->reason
                                ? str_format("%s (%s)", entry->version, entry->reason)
                                : entry->version);
    return word_list((StrList){versions.items, versions.count}, in_full ? SIZE_MAX : LIST_WIDTH);
}

Str word_answer_doubts(const Answer *answer) {
    enum { WIDTH = 60 };
    if (answer->unknown_words.count)
        return str_format("Stale: another version of sigtrail stored what this one cannot read "
                          "(%s). Upgrade, or run 'sigtrail db refresh'.",
                          word_list(LIST_OF(answer->unknown_words), WIDTH));
    if (answer->stale.count)
        return str_format("Stale: another version of sigtrail compared the releases of %s. "
                          "'sigtrail db refresh' redoes that.",
                          word_list(LIST_OF(answer->stale), WIDTH));
    return NULL;
}
