/* A result as CI systems take it: a status, and a flat list of alerts, worst first. */
#pragma once

#include "signatures/results/compatibility.h"
#include "signatures/results/gate.h"
#include "support/text.h"

typedef enum AlertLevel { ALERT_ERROR, ALERT_WARNING, ALERT_NOTE, ALERT_LEVEL_COUNT } AlertLevel;

typedef struct AlertRule {
    const char *id, *explanation, *advice;
    AlertLevel level; /* the usual one */
} AlertRule;

/* All text but `file` is printable, apart from the newlines of `message`, and of bounded length. */
typedef struct Alert {
    AlertRule rule;
    AlertLevel level; /* an error is a reason for the exit status */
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
    Str home; /* the file that stands for alerts without one */
    VEC(Alert) list;
    size_t counts[ALERT_LEVEL_COUNT]; /* also of those that the list had no room for */
    StrVec gaps;
    Map occurrences;
} Alerts;

Alerts alerts_from_compat(const Compatibility *result, Str consumer);
void alerts_free(Alerts *alerts);

void sarif_write(const Alerts *alerts, Text *out);
void junit_write(const Alerts *alerts, Text *out);
void github_write(const Alerts *alerts, Text *out);

/* "120 more alerts are left out ...", for a format that shows `shown`; NULL if that is all. */
Str word_alerts_left_out(const Alerts *alerts, size_t shown);

/* For those that build the list. */

enum { ALERT_LINE_BYTES = 400 };

bool alerts_are_full(const Alerts *alerts);

/* Counts the alert, and lists it if there is room. Without an id, it gets one from its subject. */
void alerts_add(Alerts *alerts, Alert alert);

/* Adds an error if the status is bad and none says so yet: no format may then look green. */
void alerts_explain_status(Alerts *alerts);

/* Appends "LABELtext" as a line of a message, unless `text` is NULL. */
void alert_add_line(Text *message, const char *label, const char *text);
