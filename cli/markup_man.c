/* Renders the manual as a roff man page. */
#include "cli/markup.h"

#include <ctype.h>
#include <string.h>

/* Hyphens and quotes are kept from becoming typographic, so that they can be pasted. */
static void add_lines(Text *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            text_add(out, "\\&");
        const char *escape = *at == '-'    ? "\\-"
                             : *at == '\\' ? "\\e"
                             : *at == '\'' ? "\\(aq"
                             : *at == '~'  ? "\\(ti"
                                           : NULL;
        text_add_n(out, escape ? escape : at, escape ? strlen(escape) : 1);
    }
    text_add_char(out, '\n');
}

static void title(Text *out, const char *summary) {
    text_add(out, ".TH SIGTRAIL 1 \"\" \"sigtrail " SIGTRAIL_VERSION "\" \"User Commands\"\n"
                  ".nh\n.ad l\n.SH NAME\nsigtrail \\- ");
    add_lines(out, summary);
}

static void section(Text *out, const char *heading) {
    text_add(out, ".SH ");
    for (; *heading; heading++)
        text_add_char(out, (char)toupper((unsigned char)*heading));
    text_add_char(out, '\n');
}

static void subsection(Text *out, const char *heading) {
    text_printf(out, ".SS %s\n", heading);
}

static void paragraph(Text *out, const char *text) {
    text_add(out, ".PP\n");
    add_lines(out, text);
}

static void code(Text *out, const char *lines) {
    text_add(out, ".PP\n.RS 4\n.nf\n");
    add_lines(out, lines);
    text_add(out, ".fi\n.RE\n");
}

static void list(Text *out, const char *terms) {
    (void)out, (void)terms;
}

static void item(Text *out, const char *term, const char *meaning) {
    text_add(out, ".TP\n.B\n");
    add_lines(out, term);
    add_lines(out, meaning);
}

const Markup man_markup = {title, section, subsection, paragraph, code, list, item};
