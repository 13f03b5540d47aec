/* A result in the shape that CI systems take: a status and a flat list of alerts, worst first. */
#pragma once

#include "report/upgrade_report.h"
#include "results/compatibility.h"
#include "support/text.h"

typedef enum AlertLevel { ALERT_ERROR, ALERT_WARNING, ALERT_NOTE, ALERT_LEVEL_COUNT } AlertLevel;

typedef struct AlertRule {
    const char *id, *explanation, *advice;
    AlertLevel level; /* the default level */
} AlertRule;

/* All text but `file` is printable, apart from the newlines of `message`, and of bounded length. */
typedef struct Alert {
    AlertRule rule;
    AlertLevel level; /* errors are the causes of a failing exit status */
    bool is_doubt;    /* an error that proves no break: evidence is missing */
    Severity severity;
    Str id;              /* the same in every run */
    unsigned occurrence; /* from 1, among the alerts with this id */
    Str subject, message;
    Str file; /* may be NULL */
    uint32_t line;
    Str acceptance; /* the reason, if it is accepted */
} Alert;

typedef struct Alerts {
    GateStatus status;
    Str title, summary;
    Str home; /* the file on which to place alerts that have none */
    VEC(Alert) list;
    size_t counts[ALERT_LEVEL_COUNT]; /* including alerts that did not fit in the list */
    StrVec gaps;
    Map occurrences;
    Str package; /* while it is set, alerts are about this package of a stack, and not on a file */
} Alerts;

Alerts alerts_from_compat(const Compatibility *result, Str consumer);
Alerts alerts_from_upgrade(const UpgradeView *view, bool with_compatible);
void alerts_free(Alerts *alerts);

/* `format` is SARIF, JUnit or GitHub's annotations. */
void alerts_write(const Alerts *alerts, Format format, Text *out);

void sarif_write(const Alerts *alerts, Text *out);
void junit_write(const Alerts *alerts, Text *out);
void github_write(const Alerts *alerts, Text *out);

/* "120 more alerts are left out ...", for a format that shows `shown`; NULL if that is all. */
Str word_alerts_left_out(const Alerts *alerts, size_t shown);

/* The rest is for the code that builds the list. */

enum { ALERT_LINE_BYTES = 400 };

bool alerts_are_full(const Alerts *alerts);

/* Counts the alert, and lists it if there is room. Without an id, it gets one from its subject. */
void alerts_add(Alerts *alerts, Alert alert);

/* Add those of a diff's changes, or of its unread parts, that have this level. */
void alerts_add_changes(Alerts *alerts, const DiffView *view, AlertLevel level,
                        bool with_compatible);
void alerts_add_unread_parts(Alerts *alerts, const DiffView *view, AlertLevel level);

/* Adds an error alert if the status is not a pass and none exists, so that no format looks
 * green. */
void alerts_explain_status(Alerts *alerts);

/* Appends "LABELtext" as a line of a message, unless `text` is NULL. */
void alert_add_line(Text *message, const char *label, const char *text);
