#include "report/explain_report.h"

#include "report/wording.h"

enum { LONGEST_LINE = 300 };

static void write_row(Terminal *terminal, const char *label, Style style, const char *value) {
    if (!value || !*value)
        return;
    terminal_print(terminal, STYLE_DIM, "  %-8s", label);
    terminal_line(terminal, style, "%s", value);
}

static void write_diagnosis(Terminal *terminal, const ExplainedError *error,
                            const Diagnosis *diagnosis) {
    write_row(terminal, "Cause:", STYLE_PLAIN, word_diagnosis(diagnosis));
    if (diagnosis->reason == REASON_CHANGED) {
        write_row(terminal, "Before:", STYLE_PLAIN, diagnosis->before);
        write_row(terminal, "After:", STYLE_PLAIN, diagnosis->after);
    }
    if (diagnosis->is_guess && diagnosis_has_cause(diagnosis))
        write_row(terminal, "Note:", STYLE_YELLOW,
                  diagnosis->fact.kind ? "unless a module of your own has this name"
                                       : "the log does not name this package; its history fits");
    if (diagnosis->assumes_header)
        write_row(terminal, "Note:", STYLE_YELLOW,
                  "the log does not say what you include; the versions hold for that header");
    if (diagnosis->is_stale_object)
        write_row(terminal, "Note:", STYLE_YELLOW,
                  "this holds if the object was pickled by a release without the attribute");
    if (diagnosis->is_inferred)
        write_row(terminal, "Note:", STYLE_YELLOW,
                  "the source lacks the name, but some of these releases may make it at run time");
    write_row(terminal, "Yours:", STYLE_PLAIN, word_position(diagnosis));
    if (error->diagnoses.count > 1)
        write_row(terminal, "Build:", STYLE_PLAIN, diagnosis->variant);
    write_row(terminal, "Works:", STYLE_GREEN, word_ranges(&diagnosis->works));
    write_row(terminal, "Fails:", STYLE_RED, word_ranges(&diagnosis->fails));
    write_row(terminal, "Unread:", STYLE_PLAIN, word_unexamined(diagnosis));
    write_row(terminal, diagnosis_has_cause(diagnosis) ? "Fix:" : "Next:", STYLE_BOLD,
              word_fix(error, diagnosis));
}

static void write_error(Terminal *terminal, const ExplainedError *error) {
    bool is_cut = !terminal->verbose && str_length(error->message) > LONGEST_LINE;
    terminal_print(terminal, STYLE_BOLD, "%.*s%s",
                   is_cut ? LONGEST_LINE : (int)str_length(error->message), error->message,
                   is_cut ? "..." : "");
    if (error->occurrences > 1)
        terminal_print(terminal, STYLE_DIM, " (%zu times)", error->occurrences);
    terminal_newline(terminal);
    if (!error->diagnoses.count) {
        write_row(terminal, "Cause:", STYLE_PLAIN, "unknown: nothing that is stored matches");
        write_row(terminal, "Next:", STYLE_BOLD, word_next_step(error));
    }
    if (error->diagnoses.count > 1)
        terminal_line(terminal, STYLE_YELLOW, "  Several fit; the best is first.");
    FOR_EACH (diagnosis, error->diagnoses) {
        if (error->diagnoses.count > 1)
            terminal_newline(terminal);
        write_diagnosis(terminal, error, diagnosis);
    }
    if (error->left_out)
        terminal_line(terminal, STYLE_DIM, "  and %s%zu more; the whole traceback may tell which",
                      error->is_estimated ? "about " : "", error->left_out);
}

void text_explanation(Terminal *terminal, const Explanation *explanation) {
    if (!explanation->errors.count) {
        terminal_line(terminal, STYLE_PLAIN, "Found no error that a library's version may cause.");
        write_row(terminal, "Next:", STYLE_BOLD, word_next_step(NULL));
    }
    size_t written = 0;
    /* Errors with a cause come first, lest thousands of others bury them. */
    for (int has_cause = 1; has_cause >= 0; has_cause--) {
        FOR_EACH (error, explanation->errors) {
            if (explained_error_has_cause(error) != has_cause)
                continue;
            if (written++)
                terminal_newline(terminal);
            write_error(terminal, error);
        }
    }
    if (explanation->is_truncated) {
        terminal_newline(terminal);
        terminal_line(
            terminal, STYLE_YELLOW,
            "Incomplete: the log has too many distinct errors, so not all were examined.");
    }
}
