/* SARIF 2.1.0, within the limits of GitHub code scanning. */
#include "report/ci/alerts.h"
#include "report/json/document.h"
#include "report/wording.h"
#include "support/path.h"

#include <string.h>

/* Code scanning keeps 5,000 results of a run, and refuses a run with five times as many. */
enum { MOST_RESULTS = 5000, MOST_GAPS = 100 };

static const char *const level_names[ALERT_LEVEL_COUNT] = {"error", "warning", "note"};

/* Even in a plain message, braces mark a placeholder and brackets a link. */
static json_t *sarif_message(const char *text) {
    AUTO(text_free) Text escaped = {0};
    for (; *text; text++) {
        if (strchr("[]\\", *text))
            text_add_char(&escaped, '\\');
        else if (strchr("{}", *text))
            text_add_char(&escaped, *text);
        text_add_char(&escaped, *text);
    }
    return json_pack("{s:s}", "text", text_string(&escaped));
}

static Str uri_of(Str file) {
    AUTO(text_free) Text uri = {0};
    Str path = path_normalize(file);
    text_add(&uri, *path == '/' ? "file://" : "");
    for (const char *at = path; *at; at++) {
        if (is_letter(*at) || is_digit(*at) || strchr("/-._~", *at))
            text_add_char(&uri, *at);
        else
            text_printf(&uri, "%%%02X", (unsigned char)*at);
    }
    return text_intern(&uri);
}

/* Code scanning refuses a result without a file and a line. */
static json_t *sarif_location(const Alerts *alerts, const Alert *alert) {
    Str file = alert->file ? alert->file : alerts->home;
    return json_pack("{s:{s:{s:s}, s:{s:I}}}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(file ? file : "."), "region", "startLine",
                     (json_int_t)(alert->file && alert->line ? alert->line : 1));
}

static json_t *sarif_rule(const AlertRule *rule) {
    Str help = str_format("%s %s", rule->explanation, rule->advice);
    return json_pack("{s:s, s:o, s:o, s:o, s:{s:s}, s:{s:[s]}}", "id", rule->id, "shortDescription",
                     sarif_message(rule->id), "fullDescription", sarif_message(rule->explanation),
                     "help", sarif_message(help), "defaultConfiguration", "level",
                     level_names[rule->level], "properties", "tags", "compatibility");
}

static json_t *sarif_result(const Alerts *alerts, const Alert *alert, size_t rule_number) {
    /* The upload computes "primaryLocationLineHash" from the file, and warns of any other value. */
    json_t *result =
        json_pack("{s:s, s:I, s:s, s:o, s:[o], s:{s:s}}", "ruleId", alert->rule.id, "ruleIndex",
                  (json_int_t)rule_number, "level", level_names[alert->level], "message",
                  sarif_message(alert->message), "locations", sarif_location(alerts, alert),
                  "partialFingerprints", "sigtrailId/v1", alert->id);
    if (alert->severity)
        json_object_set_new(result, "properties",
                            json_pack("{s:s}", "severity", severity_names[alert->severity]));
    return result;
}

static void notify(json_t *notifications, AlertLevel level, Str text) {
    if (text)
        json_array_append_new(notifications, json_pack("{s:s, s:o}", "level", level_names[level],
                                                       "message", sarif_message(text)));
}

static json_t *sarif_invocation(const Alerts *alerts, size_t shown) {
    json_t *notifications = json_array();
    bool is_sure = alerts->status != GATE_UNSURE;
    notify(notifications, is_sure ? ALERT_NOTE : ALERT_ERROR, alerts->summary);
    notify(notifications, ALERT_WARNING, word_alerts_left_out(alerts, shown));
    for (size_t i = 0; i < alerts->gaps.count && i < MOST_GAPS; i++)
        notify(notifications, ALERT_WARNING, alerts->gaps.items[i]);
    if (alerts->gaps.count > MOST_GAPS)
        notify(notifications, ALERT_WARNING,
               word_count(alerts->gaps.count - MOST_GAPS, "more gap"));
    for (size_t i = 0; i < shown; i++)
        if (alerts->list.items[i].acceptance)
            notify(notifications, ALERT_NOTE, alerts->list.items[i].message);
    /* Code scanning drops an unsuccessful run whole. Doubt is a result of the level "error". */
    return json_pack("{s:b, s:o}", "executionSuccessful", true, "toolExecutionNotifications",
                     notifications);
}

void sarif_write(const Alerts *alerts, Text *out) {
    json_t *descriptors = json_array(), *results = json_array();
    AUTO(map_free) Map rule_numbers = {0};
    size_t shown = 0;
    for (; shown < alerts->list.count && shown < MOST_RESULTS; shown++) {
        const Alert *alert = &alerts->list.items[shown];
        /* Code scanning ignores "suppressions", and would open an alert for an accepted change. */
        if (alert->acceptance)
            continue;
        size_t *number = map_counter(&rule_numbers, str_intern(alert->rule.id));
        if (!*number) {
            json_array_append_new(descriptors, sarif_rule(&alert->rule));
            *number = json_array_size(descriptors);
        }
        json_array_append_new(results, sarif_result(alerts, alert, *number - 1));
    }
    json_t *run =
        json_pack("{s:{s:{s:s, s:s, s:o}}, s:[o], s:o, s:{s:s, s:s}}", "tool", "driver", "name",
                  "sigtrail", "semanticVersion", SIGTRAIL_VERSION, "rules", descriptors,
                  "invocations", sarif_invocation(alerts, shown), "results", results, "properties",
                  "title", alerts->title, "status", gate_status_names[alerts->status]);
    json_document_write(json_pack("{s:s, s:s, s:[o]}", "$schema",
                                  "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                  "2.1.0", "runs", run),
                        out);
}
