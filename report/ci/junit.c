/* JUnit XML: a test case for each alert. It has a failure or error exactly when the command
 * fails. */
#include "report/ci/alerts.h"
#include "report/wording.h"

#include <string.h>

/* GitLab reads files of up to 30 MB. */
enum { MOST_BYTES = 25 * 1000 * 1000, MOST_GAPS = 100 };

typedef struct Suite {
    Text cases;
    size_t tests, failures, errors, skipped;
} Suite;

/* `text` is printable, apart from newlines. */
static void add_escaped(Text *out, const char *text) {
    for (; *text; text++) {
        const char *entity = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                             : *text == '"' ? "&quot;"
                                            : NULL;
        text_add_n(out, entity ? entity : text, entity ? strlen(entity) : 1);
    }
}

static void add_attribute(Text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    add_escaped(out, value);
    text_add_char(out, '"');
}

/* `element` is failure, error, skipped or, for a case that passes, system-out. */
static void add_case(Suite *suite, const char *name, const char *element, const Alert *alert) {
    Text *out = &suite->cases;
    suite->tests++;
    suite->failures += str_equal(element, "failure");
    suite->errors += str_equal(element, "error");
    suite->skipped += str_equal(element, "skipped");
    text_add(out, "    <testcase");
    add_attribute(out, "classname", str_format("sigtrail.%s", alert->rule.id));
    add_attribute(out, "name", name);
    if (alert->file)
        add_attribute(out, "file", word_clipped(alert->file, SIZE_MAX));
    if (alert->file && alert->line)
        text_printf(out, " line=\"%u\"", alert->line);
    text_printf(out, ">\n      <%s", element);
    if (alert->acceptance) {
        add_attribute(out, "message", str_format("Accepted: %s", alert->acceptance));
    } else if (alert->level == ALERT_ERROR) {
        add_attribute(out, "type",
                      alert->severity ? severity_names[alert->severity] : alert->rule.id);
        add_attribute(out, "message", str_before(alert->message, "\n"));
    }
    text_add_char(out, '>');
    add_escaped(out, alert->message);
    text_printf(out, "</%s>\n    </testcase>\n", element);
}

static const char *element_of(const Alert *alert) {
    if (alert->level == ALERT_ERROR)
        return alert->is_doubt ? "error" : "failure";
    return alert->acceptance ? "skipped" : "system-out";
}

/* Names must be unique: GitLab keeps only the first test case with each name. */
static Str name_of(const Alert *alert) {
    return str_format("%s [%s%s]", alert->subject, alert->id,
                      alert->occurrence > 1 ? str_format(":%u", alert->occurrence) : "");
}

static Str word_summary(const Alerts *alerts, size_t shown) {
    AUTO(text_free) Text summary = {0};
    text_add(&summary, alerts->summary);
    alert_add_line(&summary, "", word_alerts_left_out(alerts, shown));
    for (size_t i = 0; i < alerts->gaps.count && i < MOST_GAPS; i++)
        alert_add_line(&summary, "", alerts->gaps.items[i]);
    if (alerts->gaps.count > MOST_GAPS)
        alert_add_line(&summary, "And ", word_count(alerts->gaps.count - MOST_GAPS, "more gap"));
    return text_intern(&summary);
}

void junit_write(const Alerts *alerts, Text *out) {
    Suite suite = {0};
    size_t shown = 0;
    for (; shown < alerts->list.count && suite.cases.length < MOST_BYTES; shown++) {
        const Alert *alert = &alerts->list.items[shown];
        add_case(&suite, name_of(alert), element_of(alert), alert);
    }
    /* Some CI systems treat a suite with no tests as a broken job. */
    Alert verdict = {
        .rule.id = "verdict", .level = ALERT_NOTE, .message = word_summary(alerts, shown)};
    if (alerts->status == GATE_PASSED)
        add_case(&suite, "verdict", "system-out", &verdict);

    Str counts = str_format(" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", suite.tests,
                            suite.failures, suite.errors);
    text_printf(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"sigtrail\"%s>\n  "
                "<testsuite",
                counts);
    add_attribute(out, "name", alerts->title);
    text_printf(out, "%s skipped=\"%zu\" time=\"0\">\n%s    <system-out>", counts, suite.skipped,
                text_string(&suite.cases));
    add_escaped(out, verdict.message);
    text_add(out, "</system-out>\n  </testsuite>\n</testsuites>\n");
    text_free(&suite.cases);
}
