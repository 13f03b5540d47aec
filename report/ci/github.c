#include "report/diff_report.h"

void diff_write_github(const DiffView *view, Terminal *terminal) {
    diff_write_text(view, terminal);
}
