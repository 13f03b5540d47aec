#include "report/history.h"
#include "report/text_answer.h"

#include <string.h>

enum { WIDEST_NAME_COLUMN = 48 };

void text_search(Terminal *terminal, const Answer *answer) {
    size_t name_width = 0, history_width = 0;
    FOR_EACH (match, answer->matches) {
        size_t name = strlen(match->name),
               history = strlen(word_history(match->package, match->variant));
        name_width = name > name_width && name <= WIDEST_NAME_COLUMN ? name : name_width;
        history_width = history > history_width ? history : history_width;
    }
    FOR_EACH (match, answer->matches) {
        if (match_echoes_previous(answer, match))
            continue;
        terminal_print(terminal, STYLE_BOLD, "%-*s", (int)name_width, match->name);
        terminal_print(terminal, STYLE_PLAIN, "  %-10s  %-*s  %s", word_match_kind(match),
                       (int)history_width, word_history(match->package, match->variant),
                       word_periods(match, PRESENCE_PRESENT));
        if (!match->is_public)
            terminal_print(terminal, STYLE_DIM, "  (private)");
        terminal_newline(terminal);
    }
    text_answer_end(terminal, answer);
}
