#include "report/text/change.h"

#include "report/wording.h"

#include <string.h>

void text_change_note(Terminal *terminal, int indent, const char *label, const char *text) {
    if (text)
        terminal_line(terminal, str_equal(label, "hint") ? STYLE_CYAN : STYLE_DIM, "%*s%s%s%s",
                      indent, "", label ? label : "", label ? ": " : "", text);
}

enum { LINE_WIDTH = 100 };

static void write_side(Terminal *terminal, Style style, const char *lead, const char *text,
                       const char *other) {
    text = terminal->verbose ? text : word_abridged(text, other);
    size_t length = strlen(text);
    bool cut = !terminal->verbose && length > (size_t)3 * LINE_WIDTH;
    terminal_line(terminal, style, "%s%.*s%s", lead, cut ? 2 * LINE_WIDTH : (int)length, text,
                  cut ? " ..." : "");
}

void text_change_sides(Terminal *terminal, const Change *change, int indent) {
    Str before = change->before, after = change->after;
    if (before && before == after) {
        write_side(terminal, STYLE_PLAIN, str_format("%*s  ", indent, ""), before, NULL);
        return;
    }
    if (before && (after || before != change->name))
        write_side(terminal, STYLE_RED, str_format("%*s- ", indent, ""), before, after);
    if (after && (before || after != change->name))
        write_side(terminal, STYLE_GREEN, str_format("%*s+ ", indent, ""), after, before);
}

void text_change_body(Terminal *terminal, const Change *change, int indent) {
    text_change_sides(terminal, change, indent);
    text_change_note(terminal, indent, NULL, word_details(change->details));
    text_change_note(terminal, indent, "note", word_circumstances(change->circumstances));
    text_change_note(terminal, indent, "hint", word_hint(change->hint));
}

Style status_style(GateStatus status) {
    static const Style styles[GATE_STATUS_COUNT] = {
        [GATE_PASSED] = STYLE_GREEN, [GATE_FAILED] = STYLE_RED, [GATE_UNSURE] = STYLE_YELLOW};
    return styles[status];
}
