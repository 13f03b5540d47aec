#include "report/diff_report.h"

void diff_write_junit(const DiffView *view, Terminal *terminal) {
    diff_write_text(view, terminal);
}
