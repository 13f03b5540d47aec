#include "report/history.h"
#include "report/history_wording.h"
#include "report/text/answer.h"
#include "report/text/change.h"
#include "report/text/timeline.h"
#include "report/wording.h"

#include <string.h>

enum { WIDEST_NAME_COLUMN = 48, BODY_INDENT = 6 };

static Str spelled(const Match *match) {
    return spell_subject(match->name, match->member, match->member_kind);
}

void text_search(Terminal *terminal, const Answer *answer) {
    size_t name_width = 0, history_width = 0;
    FOR_EACH (match, answer->matches) {
        size_t name = strlen(spelled(match)),
               history = strlen(word_history(match->package, match->variant));
        name_width = name > name_width && name <= WIDEST_NAME_COLUMN ? name : name_width;
        history_width = history > history_width ? history : history_width;
    }
    FOR_EACH (match, answer->matches) {
        if (match_echoes_previous(answer, match))
            continue;
        terminal_print(terminal, STYLE_BOLD, "%-*s", (int)name_width, spelled(match));
        terminal_print(terminal, STYLE_PLAIN, "  %-10s  %-*s  %s", word_match_kind(match),
                       (int)history_width, word_history(match->package, match->variant),
                       word_periods(match, PRESENCE_PRESENT));
        if (!match->is_public)
            terminal_print(terminal, STYLE_DIM, "  (private)");
        terminal_newline(terminal);
    }
    text_answer_end(terminal, answer);
}

void text_changes(Terminal *terminal, const Answer *answer) {
    const Finding *last = NULL;
    FOR_EACH (finding, answer->findings) {
        if (!last || last->package != finding->package || last->variant != finding->variant ||
            !same_step(&last->event, &finding->event)) {
            if (last)
                terminal_newline(terminal);
            text_step(terminal, word_history(finding->package, finding->variant), &finding->event);
        }
        last = finding;
        const Change *change = &finding->event.change;
        text_event_title(terminal, change, true);
        if (terminal->verbose)
            text_change_body(terminal, change, BODY_INDENT);
        else if (change->before && change->after)
            text_change_sides(terminal, change, BODY_INDENT);
    }
    if (last) {
        terminal_newline(terminal);
        terminal_line(terminal, STYLE_PLAIN, "%s", word_count(answer->findings.count, "change"));
    }
    text_answer_end(terminal, answer);
}
