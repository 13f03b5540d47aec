#include "workflows/init/project.h"

#include "workflows/installs/installed_headers.h"

#include <string.h>

static void write_value(const char *lead, Str value, Text *out) {
    bool is_plain = is_identifier_start(*value) && !str_equal(value, "null");
    for (const char *at = value; *at; at++)
        is_plain &= is_identifier_char(*at) || strchr("./-@=*", *at) || (*at == ':' && at[1]);
    text_printf(out, "%s%s", lead, is_plain ? "" : "\"");
    for (const char *at = value; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\", *at))
            text_printf(out, "\\x%02x", *at);
        else
            text_add_char(out, *at);
    text_add(out, is_plain ? "\n" : "\"\n");
}

static void write_values(const char *key, const StrVec *values, Text *out) {
    text_printf(out, "%s:%s", key, values->count > 1 ? "\n" : "");
    FOR_EACH (value, *values)
        write_value(values->count > 1 ? "  - " : " ", *value, out);
}

void project_write_config(const Project *project, Text *out) {
    text_add(out, "# Read by 'sigtrail check'. Paths lead from this file's folder.\n");
    if (project->package)
        write_value("package: ", project->package, out);
    text_add(out, "\n# What users get: libraries, public headers, Python packages or a wheel.\n");
    write_values("inputs", &project->inputs, out);
    if (project->headers.count) {
        text_add(out, "\n# Only these headers, and what they include, are public.\n");
        if (project->installed.count)
            text_add(out, "# " INSTALLED_HEADERS " is those that the build scripts install.\n");
        write_values("headers", &project->headers, out);
    }
    if (project->modules.count) {
        text_add(out, "\n# Python files among the inputs that users do not import.\n");
        write_values("modules", &project->modules, out);
    }
    if (project->evidence.count) {
        text_add(out, "\n# No header among the inputs is public.\n");
        write_values("evidence", &project->evidence, out);
    }
    text_add(out, "\n# A snapshot that 'sigtrail check --update' refreshes, git:.@REF or "
                  "pypi:NAME==VERSION.\n");
    write_values("baseline", &project->baseline, out);
    text_add(out, "\n# The mildest severity that fails: abi, api, risk or never.\n"
                  "fail-on: api\n\n"
                  "# Intended changes. A failed check prints the entries to paste.\n"
                  "accept:\n");
}
