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

Error *write_reports(const DiffView *view, const Options *options, Outcome *outcome) {
    diff_write(view, options->format, &outcome->terminal);
    FOR_EACH (report, options->reports) {
        AUTO(text_free) Text text = {0};
        diff_write(view, report->format, &(Terminal){.out = &text, .verbose = options->verbose});
        TRY(file_write(report->file, &text));
    }
    return NULL;
}
