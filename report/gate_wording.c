#include "report/gate_wording.h"

#include "report/wording.h"
#include "support/text.h"

Str word_gate_status(const Gate *gate) {
    Str accepted = gate->accepted ? str_format("; %zu accepted", gate->accepted) : "";
    if (gate->doubts.count > gate->open_doubts)
        accepted = str_format("%s; %s accepted", accepted,
                              word_count(gate->doubts.count - gate->open_doubts, "unread part"));
    if (gate->status == GATE_UNSURE && !gate->losses.count)
        return str_format("Check could not tell: something changed that was not read%s", accepted);
    if (gate->status == GATE_UNSURE)
        return str_format("Check could not tell: evidence is missing%s", accepted);
    if (gate->is_update)
        return str_intern("These changes go into the baseline");
    if (gate->threshold == SEVERITY_COUNT)
        return str_format("Check passed: no severity is set to fail it%s", accepted);
    const char *threshold = severity_names[gate->threshold];
    if (gate->status == GATE_PASSED)
        return str_format("Check passed: no %schange at or above %s%s",
                          gate->accepted ? "unaccepted " : "", threshold, accepted);
    return str_format("Check failed: %s at or above %s%s", word_count(gate->failures, "change"),
                      threshold, accepted);
}

static void note_entry(const Acceptance *entry, GateNotes *notes) {
    GateNote note = {.level = NOTE_WARNING, .file = entry->file, .line = entry->line};
    if (!entry->uses) {
        note.kind = "entry-unused";
        note.text = str_format("This entry fits no change, so it can go: %s", entry->reason);
    } else if (entry->has_expired) {
        note.kind = "entry-expired";
        note.text = str_format("This entry expired on %s, and no longer accepts %s: %s",
                               entry->expires, word_count(entry->uses, "change"), entry->reason);
    } else if (entry->is_placeholder) {
        note.kind = "reason-placeholder";
        note.text = str_format("This entry's reason is a placeholder, so say why it accepts %s: %s",
                               word_count(entry->uses, "change"), entry->reason);
    } else {
        return;
    }
    VEC_PUSH(notes, note);
}

static Str word_bump(const Gate *gate) {
    static const char *const reasons[BUMP_COUNT] = {
        [BUMP_PATCH] = "the interface gains and loses nothing",
        [BUMP_MINOR] = "the interface changes, but nothing breaks",
        [BUMP_MAJOR] = "it breaks users of the baseline",
    };
    return str_format("Release this as a %s version%s: %s", bump_names[gate->bump],
                      gate->next_version ? str_format(" (%s)", gate->next_version) : "",
                      reasons[gate->bump]);
}

Str word_small_version(const Gate *gate) {
    return str_format("Version %s promises users that nothing breaks, but something does: give %s",
                      gate->small_version,
                      gate->next_version ? gate->next_version : "a major version");
}

/* For the reasons that do not say themselves what to do. */
static void note_remedies(const Gate *gate, GateNotes *notes) {
    unsigned kinds = 0;
    FOR_EACH (doubt, gate->doubts)
        if (!doubt->accepted && doubt->side == SIDE_NEW && doubt->gap.subject)
            kinds |= doubt->gap.evidence;
    if (kinds & EVIDENCE_HEADERS && !gate->is_update)
        VEC_PUSH(notes, (GateNote){NOTE_ADVICE, "remedy",
                                   str_intern("To have a header read, make it compile, or give "
                                              "what it needs with 'include-dirs' or 'defines'"),
                                   NULL, 0});
    if (kinds & EVIDENCE_DWARF)
        VEC_PUSH(notes, (GateNote){NOTE_ADVICE, "remedy",
                                   str_intern("To have a library's types read, build it with -g "
                                              "and do not strip it, or give 'debug-dirs'"),
                                   NULL, 0});
}

GateNotes word_gate_notes(const Gate *gate) {
    GateNotes notes = {0};
    FOR_EACH (loss, gate->losses) {
        Str text = str_format("Missing evidence (%s)%s%s: %s", word_evidence(loss->evidence),
                              loss->subject ? " for " : "", loss->subject ? loss->subject : "",
                              loss->reason);
        VEC_PUSH(&notes, (GateNote){NOTE_ERROR, "evidence-lost", text, NULL, 0});
    }
    note_remedies(gate, &notes);
    FOR_EACH (soname, gate->stale_sonames) {
        Str text = str_format("The soname is still %s, so programs built against the baseline "
                              "will load this library and fail: change the soname",
                              *soname);
        VEC_PUSH(&notes, (GateNote){NOTE_WARNING, "soname-unchanged", text, NULL, 0});
    }
    if (gate->small_version)
        VEC_PUSH(&notes,
                 (GateNote){NOTE_WARNING, "version-too-small", word_small_version(gate), NULL, 0});
    FOR_EACH (entry, gate->acceptances)
        note_entry(*entry, &notes);
    if (gate->bump)
        VEC_PUSH(&notes, (GateNote){NOTE_ADVICE, "bump", word_bump(gate), NULL, 0});
    return notes;
}

Str word_acceptance(const Acceptance *entry) {
    return entry->expires ? str_format("%s (until %s)", entry->reason, entry->expires)
                          : entry->reason;
}

Str word_entry_label(const Change *change) {
    enum { NAME_BYTES = 160 };
    return str_format("%s %s%s%s", rules[change->kind].kind, word_clipped(change->name, NAME_BYTES),
                      change->member ? " " : "",
                      change->member ? word_clipped(change->member, NAME_BYTES) : "");
}

Str word_doubt_label(const Doubt *doubt) {
    enum { NAME_BYTES = 160 };
    const Gap *gap = &doubt->gap;
    return str_format("unread %s", gap->subject ? word_clipped(gap->subject, NAME_BYTES)
                                                : word_evidence(gap->evidence));
}

/* The id is quoted, since it may look like a number. Names are safe in a YAML comment. */
static void add_entry(Text *yaml, Str id, Str label) {
    text_printf(yaml, "  - id: \"%s\"  # %s\n    reason: \"TODO: say why\"\n", id, label);
}

Str word_entries_to_paste(const Diff *diff, const Gate *gate, size_t most) {
    AUTO(text_free) Text yaml = {0};
    size_t written = 0;
    FOR_EACH (change, diff->changes)
        if (change_fails(change, gate->threshold) && written++ < most)
            add_entry(&yaml, change_id(change), word_entry_label(change));
    FOR_EACH (doubt, gate->doubts)
        if (!doubt->accepted && gate_entries_needed(gate) && written++ < most)
            add_entry(&yaml, doubt->id, word_doubt_label(doubt));
    return written ? str_format("accept:\n%s", text_string(&yaml)) : NULL;
}
