#include "report/text/gate.h"

#include "report/gate_wording.h"

#include <string.h>

enum { MOST_ENTRIES = 20 };

static void write_entries(const DiffView *view, Terminal *terminal) {
    const Gate *gate = view->gate;
    size_t most = terminal->verbose ? SIZE_MAX : MOST_ENTRIES;
    const char *yaml = word_entries_to_paste(view->diff, gate, most);
    if (!yaml)
        return;
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_PLAIN,
                  "If %s intended, add this to %s:", gate->failures == 1 ? "it is" : "they are",
                  gate->configuration);
    terminal_newline(terminal);
    for (size_t length; (length = strcspn(yaml, "\n")); yaml += length + 1)
        terminal_line(terminal, STYLE_PLAIN, "%.*s", (int)length, yaml);
    if (gate->failures > most)
        terminal_line(terminal, STYLE_DIM,
                      "  # %zu more with --verbose; or accept many by 'name' pattern or 'kind'",
                      gate->failures - most);
}

void gate_write_text(const DiffView *view, Terminal *terminal) {
    static const Style of_status[] = {STYLE_GREEN, STYLE_RED, STYLE_YELLOW};
    static const Style of_level[] = {STYLE_PLAIN, STYLE_YELLOW, STYLE_RED};
    terminal_newline(terminal);
    terminal_line(terminal, of_status[view->gate->status], "%s", word_gate_status(view->gate));
    AUTO_VEC GateNotes notes = word_gate_notes(view->gate);
    FOR_EACH (note, notes)
        terminal_line(terminal, of_level[note->level], "  %s%s",
                      note->file ? str_format("%s:%u: ", note->file, note->line) : "", note->text);
    write_entries(view, terminal);
}
