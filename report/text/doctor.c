#include "report/doctor_report.h"
#include "report/text/change.h"
#include "report/wording.h"

enum { LIST_WIDTH = 84, MOST_PROBLEMS = 40, MOST_GAPS = 5 };

static void write_problem(const StackProblem *problem, Terminal *terminal) {
    terminal_line(terminal, problem->accepted ? STYLE_PLAIN : STYLE_BOLD, "%s", word_need(problem));
    AUTO_VEC ProblemNotes notes =
        word_problem_notes(problem, terminal->verbose ? SIZE_MAX : LIST_WIDTH);
    FOR_EACH (note, notes) {
        Style style = str_equal(note->label, "Error") ? STYLE_RED
                      : str_equal(note->label, "Fix") ? STYLE_CYAN
                                                      : STYLE_PLAIN;
        terminal_print(terminal, STYLE_DIM, "  %-10s", str_format("%s:", note->label));
        terminal_line(terminal, style, "%s", note->text);
    }
    terminal_newline(terminal);
}

static void write_doubts(const StackHealth *health, Terminal *terminal) {
    FOR_EACH (doubt, health->unchecked) {
        terminal_line(terminal, STYLE_YELLOW, "Not checked: %s", word_doubt(doubt));
        terminal_line(terminal, STYLE_DIM, "  %s%s",
                      word_place(doubt->problem.file, doubt->problem.line),
                      doubt->places.count
                          ? str_format(" and %s", word_count(doubt->places.count, "other place"))
                          : "");
    }
}

void doctor_write_text(const StackHealth *health, Terminal *terminal) {
    size_t count = health->problems.count;
    size_t shown = terminal->verbose || count < MOST_PROBLEMS ? count : MOST_PROBLEMS;
    for (size_t i = 0; i < shown; i++)
        write_problem(&health->problems.items[i], terminal);
    if (shown < count)
        terminal_line(terminal, STYLE_DIM, "and %zu more", count - shown);
    GateStatus status = health_status(health);
    bool lists_doubts = terminal->verbose || status == GATE_UNSURE;
    if (lists_doubts)
        write_doubts(health, terminal);
    for (size_t i = 0; i < health->gaps.count && (lists_doubts || i < MOST_GAPS); i++)
        terminal_line(terminal, STYLE_YELLOW, "Not read in full: %s: %s",
                      health->gaps.items[i].subject, health->gaps.items[i].reason);
    FOR_EACH (entry, health->stale)
        terminal_line(terminal, STYLE_YELLOW, "%s", word_stale_entry(*entry));
    bool hides = shown < count ||
                 (!lists_doubts && (health->unchecked.count || health->gaps.count > MOST_GAPS));
    terminal_line(terminal, status_style(status), "%s%s", word_stack_health(health),
                  hides ? " (see --verbose)" : "");
}
