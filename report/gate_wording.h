/* The sentences about a check that all formats share. */
#pragma once

#include "results/gate.h"

/* "Check failed: 2 changes at or above api-break" */
Str word_gate_status(const Gate *gate);

typedef enum NoteLevel { NOTE_ADVICE, NOTE_WARNING, NOTE_ERROR } NoteLevel;

typedef struct GateNote {
    NoteLevel level;
    const char *kind; /* such as evidence-lost or bump; report/ci/diff.c describes each */
    Str text;
    Str file; /* of the accept entry concerned; may be NULL */
    uint32_t line;
} GateNote;

typedef VEC(GateNote) GateNotes;

/* The check's findings other than changes, worst first. The caller frees the vector. */
GateNotes word_gate_notes(const Gate *gate);

/* Why the gate's `small_version` is too small. */
Str word_small_version(const Gate *gate);

/* "field-retyped ring head": one printable line, for a comment beside an entry's id. */
Str word_entry_label(const Change *change);
Str word_doubt_label(const Doubt *doubt);

/* "dropped in 2.0 (until 2027-03-31)" */
Str word_acceptance(const Acceptance *entry);

/* Lines of YAML that accept the first `most` failing changes; NULL if none fails. */
Str word_entries_to_paste(const Diff *diff, const Gate *gate, size_t most);
