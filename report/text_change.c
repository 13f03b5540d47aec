#include "report/text_change.h"

#include "report/wording.h"

void text_change_note(Terminal *terminal, int indent, const char *label, const char *text) {
    if (text)
        terminal_line(terminal, str_equal(label, "hint") ? STYLE_CYAN : STYLE_DIM, "%*s%s%s%s",
                      indent, "", label ? label : "", label ? ": " : "", text);
}

void text_change_sides(Terminal *terminal, const Change *change, int indent) {
    if (change->before == change->after) {
        if (change->before)
            terminal_line(terminal, STYLE_PLAIN, "%*s  %s", indent, "", change->before);
        return;
    }
    if (change->before && change->before != change->name)
        terminal_line(terminal, STYLE_RED, "%*s- %s", indent, "", change->before);
    if (change->after && change->after != change->name)
        terminal_line(terminal, STYLE_GREEN, "%*s+ %s", indent, "", change->after);
}

void text_change_body(Terminal *terminal, const Change *change, int indent) {
    text_change_sides(terminal, change, indent);
    text_change_note(terminal, indent, NULL, word_details(change->details));
    text_change_note(terminal, indent, "note", word_circumstances(change->circumstances));
    text_change_note(terminal, indent, "hint", word_hint(change->hint));
}
