#include "cli/reports.h"

#include "packages/inventory.h"
#include "report/wording.h"
#include "support/file.h"

Str label_inputs(StrList inputs) {
    AUTO_VEC StrVec labels = {0};
    FOR_EACH (input, inputs)
        VEC_PUSH(&labels, input_label(*input));
    return word_list((StrList){labels.items, labels.count}, 40);
}

Error *write_each_report(ReportWriter write, const void *result, const Options *options,
                         Outcome *outcome) {
    write(result, options->format, &outcome->terminal);
    FOR_EACH (report, options->reports) {
        AUTO(text_free) Text text = {0};
        write(result, report->format, &(Terminal){.out = &text, .verbose = options->verbose});
        TRY(file_write(report->file, &text));
    }
    return NULL;
}

static void write_diff(const void *view, Format format, Terminal *terminal) {
    diff_write(view, format, terminal);
}

Error *write_reports(const DiffView *view, const Options *options, Outcome *outcome) {
    return write_each_report(write_diff, view, options, outcome);
}
