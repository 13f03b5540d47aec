/* An upgrade for a terminal: go or no-go, the table, each package's findings, then the notes. */
#include "report/outline.h"
#include "report/text/change.h"
#include "report/upgrade_report.h"
#include "report/verdict.h"
#include "report/wording.h"

#include <string.h>

enum { MOST_GROUPS = 25, MOST_UNCHECKED = 3, MOST_IN_FULL = 20, LIST_WIDTH = 80 };
enum { NAME, OLD, NEW, VERDICT, OWN, THEIRS, COLUMN_COUNT };

typedef struct Row {
    const char *cells[COLUMN_COUNT];
    Style style; /* of the verdict */
} Row;

static Row row_of(const PackageUpgrade *package) {
    Str old = package->versions[SIDE_OLD], new = package->versions[SIDE_NEW];
    return (Row){{word_clipped(package->package, LIST_WIDTH),
                  word_clipped(old ? old : "-", LIST_WIDTH),
                  word_clipped(new ? new : "-", LIST_WIDTH), word_package_verdict(package),
                  word_use_counts(package, true), word_use_counts(package, false)},
                 package->is_unread ? STYLE_YELLOW : severity_style(package_verdict(package))};
}

static void write_table(const Upgrade *upgrade, const PackageRefs *differing, Terminal *terminal) {
    AUTO_VEC VEC(Row) rows = {0};
    VEC_PUSH(&rows, (Row){{"Package", "Old", "New", "Verdict", "Your code", "Other packages"},
                          STYLE_PLAIN});
    FOR_EACH (package, *differing)
        VEC_PUSH(&rows, row_of(*package));
    FOR_EACH (package, upgrade->packages)
        if (!package_is_shown(package) && terminal->verbose)
            VEC_PUSH(&rows, row_of(package));
    size_t widths[COLUMN_COUNT] = {0};
    FOR_EACH (row, rows)
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            widths[i] = strlen(row->cells[i]) > widths[i] ? strlen(row->cells[i]) : widths[i];
    for (size_t r = 0; rows.count > 1 && r < rows.count; r++) {
        const Row *row = &rows.items[r];
        size_t last = *row->cells[THEIRS] ? THEIRS : *row->cells[OWN] ? OWN : VERDICT;
        if (!r)
            terminal_newline(terminal);
        for (size_t i = 0; i <= last; i++)
            if (i != OWN || upgrade->has_consumer)
                terminal_print(terminal,
                               !r             ? STYLE_BOLD
                               : i == VERDICT ? row->style
                                              : STYLE_PLAIN,
                               "%-*s", i == last ? 0 : (int)widths[i] + 2, row->cells[i]);
        terminal_newline(terminal);
    }
}

static void write_uses(const PackageUpgrade *package, const AffectedUses *uses, size_t most,
                       Terminal *terminal) {
    AUTO(affected_groups_free) AffectedGroups groups = group_affected(package, uses, NULL);
    size_t shown = terminal->verbose || groups.count < most ? groups.count : most;
    for (size_t i = 0; i < shown; i++) {
        const AffectedGroup *group = &groups.items[i];
        const AffectedUse *use = group->first;
        terminal_print(terminal, use_is_blocker(use) ? STYLE_RED : STYLE_YELLOW, "  %s",
                       word_use_effect(use->effect));
        terminal_print(terminal, STYLE_BOLD, "  %s", use->problem.name);
        terminal_line(terminal, STYLE_PLAIN, ": %s", group->reason);
        terminal_line(terminal, STYLE_DIM, "    %s%s", group->places.items[0],
                      word_group_rest(group));
        for (size_t j = 1; terminal->verbose && j < group->places.count; j++)
            terminal_line(terminal, STYLE_DIM, "    %s", group->places.items[j]);
        text_change_sides(terminal, &use->change, 4);
        if (group->fix)
            terminal_line(terminal, STYLE_CYAN, "    fix: %s", group->fix);
    }
    if (shown < groups.count)
        terminal_line(terminal, STYLE_DIM, "  and %zu more %s; --verbose shows all",
                      groups.count - shown, word_use_effect(groups.items[shown].first->effect));
}

/* A stack has too many findings to print, so a package with many gets a line for each severity. */
static void write_digest(const PackageUpgrade *package, Terminal *terminal) {
    AUTO(outline_free) Outline outline = outline_diff(&package->diff, false, true);
    for (Severity severity = SEVERITY_ABI_BREAK; severity >= SEVERITY_RISK; severity--) {
        AUTO_VEC StrVec kinds = outline_kinds(&outline, severity);
        if (!kinds.count)
            continue;
        terminal_print(terminal, severity_style(severity), "  %s", severity_names[severity]);
        terminal_line(terminal, STYLE_PLAIN, ": %s", word_list(LIST_OF(kinds), LIST_WIDTH));
    }
    terminal_line(terminal, STYLE_DIM, "  --package %s lists them", package->package);
}

static void write_unread(const PackageUpgrade *package, Terminal *terminal) {
    AUTO_VEC StrVec places = {0};
    FOR_EACH (gap, package->diff.gaps)
        if (gap->is_unread && !package->is_unread)
            VEC_PUSH(&places,
                     gap->gap.subject && !terminal->verbose ? word_gap_place(gap) : word_gap(gap));
    str_sort_unique(&places);
    for (size_t i = 0; i < places.count && (!i || terminal->verbose); i++)
        terminal_line(terminal, STYLE_YELLOW, "  not read, and may have changed: %s",
                      terminal->verbose ? places.items[i] : word_list(LIST_OF(places), LIST_WIDTH));
}

static void write_package(const UpgradeView *view, const PackageUpgrade *package,
                          Terminal *terminal) {
    const Upgrade *upgrade = view->upgrade;
    const size_t *counts = package->counts;
    size_t grave = counts[SEVERITY_ABI_BREAK] + counts[SEVERITY_API_BREAK] + counts[SEVERITY_RISK];
    bool is_asked = terminal->verbose || upgrade->packages.count == 1 || view->common.with_private;
    bool has_changes = !upgrade->has_consumer && (is_asked ? package->diff.changes.count : grave);
    bool is_in_full = has_changes && (is_asked || grave <= MOST_IN_FULL);
    if (!has_changes && !package->uses.count &&
        !(terminal->verbose && package->already_broken.count) &&
        (package->is_unread || package_is_complete(package)))
        return;
    terminal_newline(terminal);
    if (upgrade->is_of_stacks)
        terminal_line(terminal, STYLE_BOLD, "== %s", word_package_move(view, package));
    write_uses(package, &package->uses, MOST_GROUPS, terminal);
    write_uses(package, &package->unchecked, MOST_UNCHECKED, terminal);
    if (terminal->verbose)
        write_uses(package, &package->already_broken, SIZE_MAX, terminal);
    if (is_in_full) {
        DiffView own = upgrade_package_view(view, package);
        diff_write_text_findings(&own, terminal);
        return;
    }
    if (has_changes)
        write_digest(package, terminal);
    write_unread(package, terminal);
}

void upgrade_write_text(const UpgradeView *view, Terminal *terminal) {
    const Upgrade *upgrade = view->upgrade;
    Decision decision = upgrade_decision(view);
    terminal_line(terminal, STYLE_BOLD, "%s → %s", upgrade_title(view, SIDE_OLD),
                  upgrade_title(view, SIDE_NEW));
    terminal_print(terminal, status_style(decision.tone), "%s", decision.heading);
    terminal_line(terminal, STYLE_PLAIN, ". %s", decision.reason);
    terminal_line(terminal, STYLE_PLAIN, "Verdict:  %s", word_upgrade_verdict(upgrade));
    AUTO_VEC PackageRefs packages = packages_worst_first(upgrade);
    if (upgrade->is_of_stacks) {
        terminal_line(terminal, STYLE_PLAIN, "Packages: %s", word_package_counts(upgrade));
        write_table(upgrade, &packages, terminal);
    }
    FOR_EACH (package, packages)
        write_package(view, *package, terminal);
    AUTO_VEC StrVec notes = word_upgrade_notes(upgrade, terminal->verbose ? SIZE_MAX : LIST_WIDTH);
    if (notes.count)
        terminal_newline(terminal);
    FOR_EACH (note, notes)
        terminal_line(terminal, STYLE_YELLOW, "%s", *note);
}
