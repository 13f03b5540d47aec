/* A diff or a check as alerts. */
#include "report/ci/alerts.h"
#include "report/gate_wording.h"
#include "report/outline.h"
#include "report/verdict.h"
#include "report/wording.h"

#include <string.h>

enum { LIST_WIDTH = 120 };

static const AlertRule note_rules[] = {
    {"evidence-lost", "Evidence that the baseline has, or that is required, is missing.",
     "Build with the same debug info and headers as the baseline, or update the baseline.",
     ALERT_ERROR},
    {"soname-unchanged", "Programs built against the baseline will load the library and fail.",
     "Change the soname, or undo the binary break.", ALERT_WARNING},
    {"entry-expired", "An entry that accepted changes has expired.",
     "Undo the changes, update the baseline, or give the entry a later date.", ALERT_WARNING},
    {"version-too-small", "The version promises that nothing breaks, but something does.",
     "Give the release a major version, or undo the break.", ALERT_WARNING},
    {"reason-placeholder", "An entry accepts changes without saying why.",
     "Replace the placeholder with the reason.", ALERT_WARNING},
    {"entry-unused", "An entry that accepts changes fits none.", "Delete the entry.",
     ALERT_WARNING},
};

static AlertRule rule_of_note(const GateNote *note, AlertLevel level) {
    for (size_t i = 0; i < COUNT_OF(note_rules); i++)
        if (str_equal(note_rules[i].id, note->kind))
            return note_rules[i];
    return (AlertRule){note->kind, "The check found this beside the changes.", "See the message.",
                       level};
}

/* Skips advice, which needs no fix and goes in the summary. */
static void add_notes(Alerts *alerts, const DiffView *view, const GateNotes *notes,
                      AlertLevel level) {
    FOR_EACH (note, *notes) {
        if (note->level == NOTE_ADVICE ||
            level != (note->level == NOTE_ERROR ? ALERT_ERROR : ALERT_WARNING))
            continue;
        alerts_add(alerts, (Alert){.rule = rule_of_note(note, level),
                                   .level = level,
                                   .is_doubt = level == ALERT_ERROR,
                                   .subject = note->text,
                                   .message = word_clipped(note->text, ALERT_LINE_BYTES),
                                   .file = diff_view_locate(view, note->file),
                                   .line = note->line});
    }
}

/* A lost kind of evidence has a note of its own. */
void alerts_add_unread_parts(Alerts *alerts, const DiffView *view, AlertLevel level) {
    static const AlertRule rule = {
        "unread", "A part that could not be read differs, and may hide a change.",
        "Review the change by hand, or give the flags that make it readable.", ALERT_WARNING};
    if (level != (alerts->status == GATE_UNSURE ? ALERT_ERROR : ALERT_WARNING))
        return;
    FOR_EACH (gap, view->diff->gaps) {
        Str text = word_clipped(word_gap(gap), ALERT_LINE_BYTES);
        if (gap->is_unread && (gap->line || !view->gate || !view->gate->losses.count))
            alerts_add(alerts,
                       (Alert){.rule = rule,
                               .level = level,
                               .is_doubt = level == ALERT_ERROR,
                               .subject = gap->gap.subject
                                              ? word_clipped(word_gap_place(gap), ALERT_LINE_BYTES)
                                              : text,
                               .message = text,
                               .file = gap->side == SIDE_NEW && gap->line
                                           ? diff_view_locate(view, gap->gap.subject)
                                           : NULL,
                               .line = gap->side == SIDE_NEW ? gap->line : 0});
    }
}

static AlertLevel level_of(const DiffView *view, const Change *change) {
    if (change_fails(change, view->threshold))
        return ALERT_ERROR;
    return change->is_public && change->impact && !change->accepted ? ALERT_WARNING : ALERT_NOTE;
}

static AlertRule rule_of_kind(ChangeKind kind) {
    const Rule *rule = &rules[kind];
    AlertLevel level = rule->impact & IMPACT_BOTH ? ALERT_ERROR
                       : rule->impact             ? ALERT_WARNING
                                                  : ALERT_NOTE;
    return (AlertRule){rule->kind, rule->explanation, rule->advice, level};
}

static void add_entry_to_paste(Text *message, const Gate *gate, const Change *change) {
    Change copy = *change;
    Diff alone = {.changes = {&copy, 1, 1}};
    Str entry = word_entries_to_paste(&alone, gate, 1);
    if (!entry || !change_fails(change, gate->threshold))
        return;
    alert_add_line(
        message, "To accept it, add this with a reason to ",
        str_format("%s:", gate->configuration ? gate->configuration : "the configuration"));
    for (const char *line = entry, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        alert_add_line(message, "", str_intern_n(line, (size_t)(end - line)));
    }
}

static Str word_change(const DiffView *view, const Change *change, Str subject) {
    AUTO(text_free) Text message = {0};
    text_printf(&message, "%s%s%s, %s: %s.", change->accepted ? "Accepted " : "",
                change->is_public ? "" : "private ", severity_names[change_severity(change)],
                rules[change->kind].kind, word_clipped(subject, ALERT_LINE_BYTES));
    /* The rule's explanation applies only if no circumstance changed the verdict. */
    if (change->impact == rules[change->kind].impact)
        text_printf(&message, " %s", rules[change->kind].explanation);
    if (change->before && change->before != change->name)
        alert_add_line(&message, "Old: ", word_abridged(change->before, change->after));
    if (change->after && change->after != change->name)
        alert_add_line(&message, "New: ", word_abridged(change->after, change->before));
    alert_add_line(&message, "Effect: ", word_details(change->details));
    alert_add_line(&message, "Affects: ", word_list(change->affects, LIST_WIDTH));
    alert_add_line(&message, "Note: ", word_circumstances(change->circumstances));
    alert_add_line(&message, "Hint: ", word_hint(change->hint));
    if (change->accepted)
        alert_add_line(&message, "Reason: ", word_acceptance(change->accepted));
    if (view->gate)
        add_entry_to_paste(&message, view->gate, change);
    return text_intern(&message);
}

static void add_change(Alerts *alerts, const DiffView *view, const Change *change) {
    Alert alert = {.rule = rule_of_kind(change->kind),
                   .level = level_of(view, change),
                   .severity = change_severity(change),
                   .file = diff_view_path(view, change),
                   .line = change->line};
    if (!alerts_are_full(alerts)) {
        alert.id = change_id(change);
        alert.subject =
            change->member ? str_format("%s (%s)", change->name, change->member) : change->name;
        alert.message = word_change(view, change, alert.subject);
        if (change->accepted)
            alert.acceptance = word_clipped(word_acceptance(change->accepted), ALERT_LINE_BYTES);
    }
    alerts_add(alerts, alert);
}

/* Keeps the outline's order, so that a format with little room shows the most important changes. */
static void add_changes(Alerts *alerts, const DiffView *view, const Outline *outline,
                        AlertLevel level, bool with_compatible) {
    for (Severity severity = SEVERITY_ABI_BREAK; severity > SEVERITY_NONE; severity--) {
        FOR_EACH (block, outline->blocks) {
            FOR_EACH (slot, block->changes) {
                const Change *change = *slot;
                bool is_wanted = with_compatible || change->impact || change->accepted;
                if (is_wanted && change_severity(change) == severity &&
                    level_of(view, change) == level)
                    add_change(alerts, view, change);
            }
        }
    }
}

void alerts_add_changes(Alerts *alerts, const DiffView *view, AlertLevel level,
                        bool with_compatible) {
    AUTO(outline_free) Outline outline = outline_diff(view->diff, view->with_private, true);
    add_changes(alerts, view, &outline, level, with_compatible);
}

static Str word_summary(const DiffView *view, const Outline *outline, const GateNotes *notes) {
    const Diff *diff = view->diff;
    AUTO(text_free) Text summary = {0};
    if (view->gate)
        alert_add_line(&summary, "", word_gate_status(view->gate));
    alert_add_line(&summary, "", word_verdict(view, outline));
    alert_add_line(&summary,
                   "Evidence: ", diff->evidence ? word_evidence(diff->evidence) : "none in common");
    if (diff->gaps.count)
        text_printf(&summary, "; %s", word_count(diff->gaps.count, "gap"));
    FOR_EACH (note, *notes)
        if (note->level == NOTE_ADVICE)
            alert_add_line(&summary, "", note->text);
    return text_intern(&summary);
}

/* Compatible changes need no action, so they become alerts only if `with_compatible` is set. */
static Alerts alerts_from_diff(const DiffView *view, bool with_compatible) {
    AUTO(outline_free) Outline outline = outline_diff(view->diff, view->with_private, true);
    AUTO_VEC GateNotes notes = view->gate ? word_gate_notes(view->gate) : (GateNotes){0};
    Str title =
        str_format("%s → %s", diff_view_title(view, SIDE_OLD), diff_view_title(view, SIDE_NEW));
    Str configuration = view->gate ? diff_view_locate(view, view->gate->configuration) : NULL;
    Alerts alerts = {.status = diff_view_status(view),
                     .title = word_clipped(title, ALERT_LINE_BYTES / 2),
                     .summary = word_summary(view, &outline, &notes),
                     .home = configuration ? configuration : view->new_label};
    for (AlertLevel level = 0; level < ALERT_LEVEL_COUNT; level++) {
        add_notes(&alerts, view, &notes, level);
        add_changes(&alerts, view, &outline, level, with_compatible);
        alerts_add_unread_parts(&alerts, view, level);
        alerts_explain_status(&alerts);
    }
    FOR_EACH (gap, view->diff->gaps)
        VEC_PUSH(&alerts.gaps, word_clipped(word_gap(gap), ALERT_LINE_BYTES));
    return alerts;
}

static void write_alerts(const DiffView *view, Terminal *terminal,
                         void (*write)(const Alerts *, Text *)) {
    AUTO(alerts_free) Alerts alerts = alerts_from_diff(view, terminal->verbose);
    write(&alerts, terminal->out);
}

void diff_write_sarif(const DiffView *view, Terminal *terminal) {
    write_alerts(view, terminal, sarif_write);
}

void diff_write_junit(const DiffView *view, Terminal *terminal) {
    write_alerts(view, terminal, junit_write);
}

void diff_write_github(const DiffView *view, Terminal *terminal) {
    write_alerts(view, terminal, github_write);
}
