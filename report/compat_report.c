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

static void write_alerts(const Compatibility *result, Str consumer, Terminal *terminal,
                         void (*write)(const Alerts *, Text *)) {
    AUTO(alerts_free) Alerts alerts = alerts_from_compat(result, consumer);
    write(&alerts, terminal->out);
}

void compat_write(const Compatibility *result, Str consumer, Format format, Terminal *terminal) {
    switch (format) {
    case FORMAT_TEXT:
        compat_write_text(result, terminal);
        break;
    case FORMAT_JSON:
        compat_write_json(result, terminal->out);
        break;
    case FORMAT_MARKDOWN:
        compat_write_markdown(result, terminal->out);
        break;
    case FORMAT_HTML:
        compat_write_html(result, terminal->out);
        break;
    case FORMAT_SARIF:
        write_alerts(result, consumer, terminal, sarif_write);
        break;
    case FORMAT_JUNIT:
        write_alerts(result, consumer, terminal, junit_write);
        break;
    case FORMAT_GITHUB:
        write_alerts(result, consumer, terminal, github_write);
        break;
    case FORMAT_COUNT:
        break;
    }
}
