#include "report/compat_report.h"

#include "report/ci/alerts.h"

bool fit_fails(const Compatibility *result, const PackageFit *fit) {
    return result->against ? fit->blockers.count > 0 : !fit->works.count;
}

bool compat_fails(const Compatibility *result) {
    FOR_EACH (fit, result->packages)
        if (fit_fails(result, fit))
            return true;
    /* A consumer that does not use the package cannot be broken by it. */
    return !result->packages.count && !result->against;
}

void compat_write(const Compatibility *result, Str consumer, Format format, Terminal *terminal) {
    if (format == FORMAT_TEXT) {
        compat_write_text(result, terminal);
    } else if (format == FORMAT_JSON) {
        compat_write_json(result, terminal->out);
    } else if (format == FORMAT_MARKDOWN) {
        compat_write_markdown(result, terminal->out);
    } else if (format == FORMAT_HTML) {
        compat_write_html(result, terminal->out);
    } else {
        AUTO(alerts_free) Alerts alerts = alerts_from_compat(result, consumer);
        (format == FORMAT_SARIF   ? sarif_write
         : format == FORMAT_JUNIT ? junit_write
                                  : github_write)(&alerts, terminal->out);
    }
}
