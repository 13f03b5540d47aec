#include "report/text_change.h"

#include "report/wording.h"

#include <string.h>

void text_change_note(Terminal *terminal, int indent, const char *label, const char *text) {
    if (text)
        terminal_line(terminal, str_equal(label, "hint") ? STYLE_CYAN : STYLE_DIM, "%*s%s%s%s",
                      indent, "", label ? label : "", label ? ": " : "", text);
}

enum { LINE_WIDTH = 100 };

/* How many leading bytes of two lists to leave out, keeping one shared item for orientation. */
static size_t shared_head(const char *left, const char *right) {
    size_t last = 0, before_last = 0;
    for (size_t i = 0; left[i] && left[i] == right[i]; i++) {
        if (left[i] == ' ' && i && left[i - 1] == ',') {
            before_last = last;
            last = i + 1;
        }
    }
    return before_last;
}

/* The same for their trailing bytes. */
static size_t shared_tail(const char *left, const char *right) {
    size_t i = strlen(left), j = strlen(right), last = 0, before_last = 0;
    for (size_t length = 1; i && j && left[--i] == right[--j]; length++) {
        if (left[i] == ',') {
            before_last = last;
            last = length;
        }
    }
    return before_last;
}

static const char *list_in(const char *text) {
    const char *opening = text + strcspn(text, "({");
    return *opening ? opening + 1 : opening;
}

/* Leaves out the items of a long list that the other spelling has too. */
static const char *abridge(const char *text, const char *other) {
    if (!other || (strlen(text) <= LINE_WIDTH && strlen(other) <= LINE_WIDTH))
        return text;
    const char *list = list_in(text), *other_list = list_in(other);
    size_t head = shared_head(list, other_list);
    size_t tail = shared_tail(list + head, other_list + head);
    return str_format("%.*s%s%.*s%s%s", (int)(list - text), text, head ? "..., " : "",
                      (int)(strlen(list) - head - tail), list + head, tail ? ", ..." : "",
                      !tail             ? ""
                      : list[-1] == '(' ? ")"
                                        : "}");
}

static void write_side(Terminal *terminal, Style style, const char *lead, const char *text,
                       const char *other) {
    text = terminal->verbose ? text : abridge(text, other);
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
