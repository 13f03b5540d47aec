/* Renders the manual as Markdown. */
#include "cli/markup.h"

#include <string.h>

static void add_escaped(Text *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text))
            text_add_char(out, '\\');
        text_add_char(out, *text);
    }
}

static void add_prose(Text *out, const char *text) {
    add_escaped(out, text, "\\`*[<|$~");
}

static void title(Text *out, const char *summary) {
    text_printf(out,
                "# Reference\n\n"
                "<!-- Written by: sigtrail manual --format markdown -o docs/reference.md -->\n\n"
                "sigtrail %s. This page is also `man sigtrail`.\n",
                summary);
}

static void section(Text *out, const char *heading) {
    text_printf(out, "\n## %s\n", heading);
}

static void subsection(Text *out, const char *heading) {
    text_printf(out, "\n### %s\n", heading);
}

static void paragraph(Text *out, const char *text) {
    text_add_char(out, '\n');
    add_prose(out, text);
    text_add_char(out, '\n');
}

static void code(Text *out, const char *lines) {
    text_printf(out, "\n```\n%s\n```\n", lines);
}

static void list(Text *out, const char *terms) {
    text_printf(out, "\n| %s | Meaning |\n|---|---|\n", terms);
}

static void item(Text *out, const char *term, const char *meaning) {
    text_add(out, "| `");
    add_escaped(out, term, "|");
    text_add(out, "` | ");
    add_prose(out, meaning);
    text_add(out, " |\n");
}

const Markup markdown_markup = {title, section, subsection, paragraph, code, list, item};
