#include "report/doctor_report.h"

#include "report/wording.h"

void doctor_write(const StackHealth *health, Format format, Terminal *terminal) {
    static void (*const documents[FORMAT_COUNT])(const StackHealth *, Text *) = {
        [FORMAT_JSON] = doctor_write_json,
        [FORMAT_MARKDOWN] = doctor_write_markdown,
        [FORMAT_HTML] = doctor_write_html};
    if (format == FORMAT_TEXT) {
        doctor_write_text(health, terminal);
    } else if (documents[format]) {
        documents[format](health, terminal->out);
    } else {
        AUTO(alerts_free) Alerts alerts = alerts_from_health(health);
        alerts_write(&alerts, format, terminal->out);
    }
}

void doctor_write_constraints(const StackHealth *health, Text *out) {
    enum { LONGEST_COMMENT = 200 };
    AUTO(map_free) Map written = {0};
    text_add(out,
             "# Written by 'sigtrail doctor'. Give it to pip or uv with -c beside your\n"
             "# requirements, or with -r, which also installs the packages that are absent.\n");
    FOR_EACH (problem, health->problems) {
        if (problem->accepted)
            continue;
        text_printf(out, "\n# %s.\n", word_clipped(word_need(problem), LONGEST_COMMENT));
        if (!problem->fixes.count)
            text_add(out, "# No requirement is known to fix this.\n");
        FOR_EACH (fix, problem->fixes) {
            bool counts = fix == problem->fixes.items && requirement_is_plain(fix->requirement);
            text_printf(out, "%s%s\n",
                        !counts                               ? "# or: "
                        : map_add(&written, fix->requirement) ? ""
                                                              : "# as above: ",
                        word_clipped(fix->requirement, LONGEST_COMMENT));
        }
    }
}
