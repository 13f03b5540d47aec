#include "report/text_answer.h"

#include "report/wording.h"

enum { LIST_WIDTH = 80 };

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
    return str_equal(match->namespace, space_namespaces[SPACE_SYMBOL])
               ? match->namespace
               : entity_kind_names[match->kind];
}

const char *word_unknown(const Match *match) {
    return match_is_python(match) ? "the stored source does not tell"
                                  : "stored without the evidence to tell";
}

void text_match_heading(Terminal *terminal, const Match *match) {
    terminal_print(terminal, STYLE_BOLD, "%s",
                   spell_subject(match->name, match->member, match->member_kind));
    terminal_print(terminal, STYLE_PLAIN, ": %s%s in %s", match->is_public ? "" : "private ",
                   word_match_kind(match), word_history(match->package, match->variant));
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

static void text_no_match(Terminal *terminal, const Answer *answer) {
    StrList packages = {answer->packages.items, answer->packages.count};
    if (answer->histories && answer->is_filtered && !answer->question)
        terminal_line(terminal, STYLE_PLAIN, "No stored change matches.");
    else if (answer->histories)
        terminal_line(terminal, STYLE_PLAIN, "Nothing stored matches '%s'.", answer->question);
    else if (packages.count)
        terminal_line(terminal, STYLE_PLAIN,
                      "No such package or variant is stored. The database has %s.",
                      word_list(packages, LIST_WIDTH));
    else
        text_empty_database(terminal);
    if (answer->suggestions.count)
        terminal_line(terminal, STYLE_PLAIN, "Did you mean:");
    FOR_EACH (suggestion, answer->suggestions)
        terminal_line(terminal, STYLE_CYAN, "  %s", *suggestion);
}

void text_answer_end(Terminal *terminal, const Answer *answer) {
    if (!answer->matches.count && !answer->findings.count)
        text_no_match(terminal, answer);
    if (answer->hidden)
        terminal_line(terminal, STYLE_DIM, "--all adds %s.",
                      word_count(answer->hidden, "private name"));
}

void text_empty_database(Terminal *terminal) {
    terminal_line(terminal, STYLE_PLAIN,
                  "The database is empty. Store a release with, for example:");
    terminal_line(terminal, STYLE_CYAN,
                  "  sigtrail add pypi:nvidia-nccl-cu12==2.27.3 --package nccl");
}
