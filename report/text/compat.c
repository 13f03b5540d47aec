#include "report/compat_report.h"
#include "report/wording.h"

enum { MOST_BLOCKERS = 25, MOST_UNCHECKED = 5 };

static void write_entry(Terminal *terminal, Style style, const VersionRanges *versions, Str name,
                        Str reason, Str place) {
    terminal_print(terminal, style, "    %s", word_ranges(versions));
    terminal_print(terminal, STYLE_BOLD, "  %s", name);
    terminal_line(terminal, STYLE_PLAIN, ": %s", reason);
    terminal_line(terminal, STYLE_DIM, "      %s", place);
}

static void write_rest(Terminal *terminal, size_t count) {
    if (count)
        terminal_line(terminal, STYLE_DIM, "    and %zu more; --verbose shows all", count);
}

/* The same failure in several places is written once, with its first place. */
static void write_blockers(Terminal *terminal, const BlockerVec *blockers, Style style,
                           size_t most) {
    AUTO(map_free) Map places = {0};
    AUTO(map_free) Map written = {0};
    FOR_EACH (blocker, *blockers)
        ++*map_counter(&places, blocker_key(blocker));
    FOR_EACH (blocker, *blockers) {
        const Problem *problem = &blocker->problem;
        bool is_first = map_add(&written, blocker_key(blocker));
        if (!terminal->verbose && (!is_first || written.count > most))
            continue;
        size_t others = terminal->verbose ? 0 : map_number(&places, blocker_key(blocker)) - 1;
        Str place =
            str_format("%s%s", word_place(problem->file, problem->line),
                       others ? str_format(" and %s", word_count(others, "other place")) : "");
        write_entry(terminal, style, &blocker->versions, problem->name, word_problem(problem),
                    place);
    }
    write_rest(terminal, terminal->verbose || written.count < most ? 0 : written.count - most);
}

static void write_risks(Terminal *terminal, const PackageFit *fit) {
    size_t shown =
        terminal->verbose || fit->risks.count < MOST_UNCHECKED ? fit->risks.count : MOST_UNCHECKED;
    if (shown)
        terminal_line(terminal, STYLE_PLAIN, "  Risks");
    for (const Risk *risk = fit->risks.items; shown && risk < fit->risks.items + shown; risk++)
        write_entry(terminal, STYLE_YELLOW, &risk->versions, risk->name, word_risk(risk),
                    word_place(risk->file, risk->line));
    write_rest(terminal, fit->risks.count - shown);
}

static void write_fit(Terminal *terminal, const PackageFit *fit) {
    Str against = fit->against;
    terminal_print(terminal, STYLE_BOLD, "%s%s", fit->package,
                   fit->variant ? str_format(" (%s)", fit->variant) : "");
    terminal_line(terminal, STYLE_DIM, ": %s used, %s stored", word_count(fit->uses, "name"),
                  word_count(fit->stored, "version"));
    if (against)
        terminal_line(terminal, fit->blockers.count ? STYLE_RED : STYLE_GREEN, "  %s: %s", against,
                      fit->blockers.count ? word_count(fit->blockers.count, "blocker")
                                          : "no known blocker");
    terminal_line(terminal, fit->works.count ? STYLE_GREEN : STYLE_RED, "  No known blocker: %s",
                  fit->works.count ? word_ranges(&fit->works) : "none of the stored versions");
    if (fit->specifier && *fit->specifier)
        terminal_line(terminal, STYLE_CYAN, "  Require:          %s%s", fit->package,
                      fit->specifier);
    if (fit->blockers.count)
        terminal_line(terminal, STYLE_PLAIN, "  Blockers");
    write_blockers(terminal, &fit->blockers, STYLE_RED, MOST_BLOCKERS);
    FOR_EACH (loose, fit->loose_requirements)
        terminal_line(terminal, STYLE_YELLOW, "  %s: '%s' admits failing versions: %s",
                      word_place(loose->file, loose->line), loose->text,
                      word_ranges(&loose->failing));
    if (fit->unchecked.count)
        terminal_line(terminal, STYLE_PLAIN, "  Unchecked: %s, so no known blocker is not proof",
                      word_count(fit->unchecked.count, "use"));
    write_blockers(terminal, &fit->unchecked, STYLE_YELLOW, MOST_UNCHECKED);
    write_risks(terminal, fit);
}

void compat_write_text(const Compatibility *result, Terminal *terminal) {
    FOR_EACH (fit, result->packages) {
        if (fit != result->packages.items)
            terminal_newline(terminal);
        write_fit(terminal, fit);
    }
    if (!result->packages.count)
        terminal_line(terminal, STYLE_PLAIN, "%s", word_no_use(result));
    if (result->unstored.count)
        terminal_line(terminal, STYLE_YELLOW, "%s", word_unstored(result));
    FOR_EACH (gap, result->gaps)
        terminal_line(terminal, STYLE_YELLOW, "Not read in full: %s: %s", gap->subject,
                      gap->reason);
}
