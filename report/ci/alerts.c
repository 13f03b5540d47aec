#include "report/ci/alerts.h"

#include "report/wording.h"

#include <inttypes.h>
#include <xxhash.h>

enum { MOST_ALERTS = 20000 };

bool alerts_are_full(const Alerts *alerts) {
    return alerts->list.count >= MOST_ALERTS;
}

void alerts_add(Alerts *alerts, Alert alert) {
    alerts->counts[alert.level]++;
    if (alerts_are_full(alerts))
        return;
    if (alerts->package) {
        AUTO(text_free) Text message = {0};
        text_add(&message, alert.message);
        alert_add_line(&message, "Package: ", alerts->package);
        alert_add_line(&message, "File: ", word_place(alert.file, alert.line));
        alert.message = text_intern(&message);
        alert.file = NULL;
        alert.line = 0;
    }
    if (!alert.id) {
        Str key =
            str_format("%s\n%s\n%s", alert.rule.id, alert.subject, alert.file ? alert.file : "");
        alert.id = str_format("%012" PRIx64, (uint64_t)XXH3_64bits(key, str_length(key)) >> 16);
    }
    alert.subject = word_clipped(alert.subject, ALERT_LINE_BYTES / 2);
    alert.occurrence = (unsigned)++*map_counter(&alerts->occurrences, alert.id);
    VEC_PUSH(&alerts->list, alert);
}

void alerts_explain_status(Alerts *alerts) {
    static const AlertRule unsure = {"verdict-unknown",
                                     "The evidence does not tell whether anything breaks.",
                                     "Give both sides the same kinds of evidence: libraries, debug "
                                     "info, headers or Python source.",
                                     ALERT_ERROR};
    static const AlertRule failed = {"verdict-failed", "The command failed as a whole.",
                                     "The text format shows what it found.", ALERT_ERROR};
    if (alerts->status == GATE_PASSED || alerts->counts[ALERT_ERROR])
        return;
    bool is_doubt = alerts->status == GATE_UNSURE;
    alerts_add(alerts, (Alert){.rule = is_doubt ? unsure : failed,
                               .level = ALERT_ERROR,
                               .is_doubt = is_doubt,
                               .subject = str_intern("verdict"),
                               .message = alerts->summary});
}

void alert_add_line(Text *message, const char *label, const char *text) {
    if (text)
        text_printf(message, "%s%s%s", message->length ? "\n" : "", label,
                    word_clipped(text, ALERT_LINE_BYTES));
}

Str word_alerts_left_out(const Alerts *alerts, size_t shown) {
    size_t total = 0;
    for (AlertLevel level = 0; level < ALERT_LEVEL_COUNT; level++)
        total += alerts->counts[level];
    if (shown >= total)
        return NULL;
    return str_format("Left out to keep within this format's limits: %zu of %s. "
                      "--format json lists all.",
                      total - shown, word_count(total, "finding"));
}

void alerts_free(Alerts *alerts) {
    VEC_FREE(&alerts->list);
    VEC_FREE(&alerts->gaps);
    map_free(&alerts->occurrences);
}

void alerts_write(const Alerts *alerts, Format format, Text *out) {
    (format == FORMAT_SARIF   ? sarif_write
     : format == FORMAT_JUNIT ? junit_write
                              : github_write)(alerts, out);
}
