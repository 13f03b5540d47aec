#include "report/text/answer.h"

#include "report/history_wording.h"
#include "report/wording.h"

enum { LIST_WIDTH = 80 };

void text_match_heading(Terminal *terminal, const Match *match) {
    terminal_print(terminal, STYLE_BOLD, "%s",
                   spell_subject(match->name, match->member, match->member_kind));
    terminal_print(terminal, STYLE_PLAIN, ": %s%s in %s", match->is_public ? "" : "private ",
                   word_match_kind(match), word_history(match->package, match->variant));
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
    if (word_answer_doubts(answer))
        terminal_line(terminal, STYLE_YELLOW, "%s", word_answer_doubts(answer));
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
