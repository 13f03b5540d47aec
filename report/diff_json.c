#include "report/diff_report.h"
#include "report/json.h"

static json_t *json_from_release(const Release *release) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "package", json_from_text(release->package),
                     "version", json_from_text(release->version), "variant",
                     json_from_text(release->variant), "origin", json_from_text(release->origin),
                     "evidence", json_from_evidence(release->evidence));
}

static json_t *json_from_gap(const DiffGap *gap) {
    return json_pack("{s:s, s:s, s:o, s:o}", "side", gap->side == SIDE_OLD ? "old" : "new",
                     "evidence", evidence_names[__builtin_ctz(gap->gap.evidence)], "subject",
                     json_from_text(gap->gap.subject), "reason", json_from_text(gap->gap.reason));
}

static void add_item(json_t *item, bool *first, Text *out) {
    text_add(out, *first ? "\n    " : ",\n    ");
    json_append(item, out);
    *first = false;
}

/* One change a line, written as it is made: a diff may hold a hundred thousand. */
void diff_write_json(const DiffView *view, Terminal *terminal) {
    Text *out = terminal->out;
    const Diff *diff = view->diff;
    json_t *head = json_document_new();
    json_object_set_new(head, "old", json_from_release(&diff->old));
    json_object_set_new(head, "new", json_from_release(&diff->new));
    json_object_set_new(head, "verdict", json_string(severity_names[diff_verdict(diff)]));
    json_document_write(head, out);
    text_truncate(out, out->length - (sizeof "\n}\n" - 1));

    text_add(out, ",\n  \"gaps\": [");
    bool first = true;
    FOR_EACH (gap, diff->gaps)
        add_item(json_from_gap(gap), &first, out);
    text_add(out, first ? "],\n  \"changes\": [" : "\n  ],\n  \"changes\": [");
    first = true;
    FOR_EACH (change, diff->changes)
        if (change_is_listed(change, view->with_private))
            add_item(json_from_change(change), &first, out);
    text_add(out, first ? "]\n}\n" : "\n  ]\n}\n");
}
