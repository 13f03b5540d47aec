/* Annotations for GitHub Actions. Newlines are escaped, so untrusted text cannot start a
 * command. */
#include "report/ci/alerts.h"
#include "report/wording.h"

#include <string.h>

/* GitHub shows this many annotations of each level for a step, and silently drops the rest. */
enum { MOST_PER_LEVEL = 10 };

static const char *const commands[ALERT_LEVEL_COUNT] = {"error", "warning", "notice"};
static const char MESSAGE_SPECIALS[] = "%\r\n", PROPERTY_SPECIALS[] = "%\r\n:,";

static void add_escaped(Text *out, const char *text, const char *specials) {
    for (; *text; text++) {
        if (strchr(specials, *text))
            text_printf(out, "%%%02X", (unsigned char)*text);
        else
            text_add_char(out, *text);
    }
}

static void annotate(Text *out, const Alert *alert, Str title) {
    text_printf(out, "::%s ", commands[alert->level]);
    if (alert->file) {
        text_add(out, "file=");
        add_escaped(out, word_clipped(alert->file, SIZE_MAX), PROPERTY_SPECIALS);
        text_add(out, alert->line ? str_format(",line=%u,", alert->line) : ",");
    }
    text_add(out, "title=");
    add_escaped(out, title, PROPERTY_SPECIALS);
    text_add(out, "::");
    add_escaped(out, alert->message, MESSAGE_SPECIALS);
    text_add_char(out, '\n');
}

/* Annotates each location once before any twice, so that one struct cannot use up the limit. */
static size_t annotate_level(const Alerts *alerts, AlertLevel level, size_t room, Text *out) {
    size_t written = 0;
    for (int wants_first = 1; wants_first >= 0; wants_first--) {
        AUTO(map_free) Map places = {0};
        FOR_EACH (alert, alerts->list) {
            if (alert->level != level || written == room)
                continue;
            bool is_first = !alert->file || map_add(&places, word_place(alert->file, alert->line));
            if (is_first == wants_first) {
                annotate(out, alert, str_format("%s: %s", alert->rule.id, alert->subject));
                written++;
            }
        }
    }
    return written;
}

void github_write(const Alerts *alerts, Text *out) {
    Alert summary = {.level = alerts->status == GATE_PASSED ? ALERT_NOTE : ALERT_ERROR};
    size_t shown = 0;
    for (AlertLevel level = 0; level < ALERT_LEVEL_COUNT; level++)
        shown += annotate_level(alerts, level, MOST_PER_LEVEL - (level == summary.level), out);
    Str left_out = word_alerts_left_out(alerts, shown);
    summary.message = left_out ? str_format("%s\n%s", alerts->summary, left_out) : alerts->summary;
    annotate(out, &summary, str_format("sigtrail: %s", alerts->title));
}
