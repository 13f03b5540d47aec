#include "report/rules_report.h"

#include <string.h>

enum { LABEL_WIDTH = 10, LINE_WIDTH = 86 };

/* Wraps the text beside its label. Writes nothing if the text is empty. */
static void write_field(Terminal *terminal, const char *label, const char *text) {
    for (; *text; label = "") {
        const char *space = strlen(text) > LINE_WIDTH ? memrchr(text, ' ', LINE_WIDTH) : NULL;
        size_t length = space ? (size_t)(space - text) : strlen(text);
        terminal_print(terminal, STYLE_DIM, "  %-*s", LABEL_WIDTH, label);
        terminal_line(terminal, STYLE_PLAIN, "%.*s", (int)length, text);
        text += length + (space != NULL);
    }
}

static void explain_rule(const Rule *rule, Terminal *terminal) {
    Severity severity = severity_of(rule->impact);
    terminal_print(terminal, STYLE_BOLD, "%s", rule->kind);
    terminal_line(terminal, severity_style(severity), "  usually %s", severity_names[severity]);
    write_field(terminal, "Meaning", str_format("%s.", severity_meanings[severity]));
    write_field(terminal, "Breaks", word_impact(rule->impact & IMPACT_BOTH));
    write_field(terminal, "Why", rule->explanation);
    write_field(terminal, "Advice", rule->advice);
}

static void explain_circumstance(const Circumstance *circumstance, Terminal *terminal) {
    terminal_print(terminal, STYLE_BOLD, "%s", circumstance->name);
    terminal_line(terminal, STYLE_PLAIN, "  a circumstance, which changes a kind's usual verdict");
    write_field(terminal, "When", circumstance->explanation);
    write_field(terminal, "Clears", word_impact(circumstance->clears));
    write_field(terminal, "Adds", word_impact(circumstance->adds));
}

static void list_all(Terminal *terminal) {
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (kind && rule_topic(kind) != rule_topic(kind - 1))
            terminal_newline(terminal);
        if (!kind || rule_topic(kind) != rule_topic(kind - 1))
            terminal_line(terminal, STYLE_BOLD, "%s", rule_topic(kind));
        Severity severity = severity_of(rules[kind].impact);
        terminal_print(terminal, STYLE_PLAIN, "  %-28s", rules[kind].kind);
        terminal_print(terminal, severity_style(severity), " %-11s", severity_names[severity]);
        terminal_line(terminal, STYLE_PLAIN, " %s", rules[kind].explanation);
    }
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_BOLD, "Circumstances, which change a kind's usual verdict");
    for (size_t i = 0; i < CIRCUMSTANCE_COUNT; i++)
        terminal_line(terminal, STYLE_PLAIN, "  %-28s %s", circumstances[i].name,
                      circumstances[i].explanation);
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_DIM, "'sigtrail rules KIND' says how to avoid one.");
}

void text_rules(const Rule *rule, const Circumstance *circumstance, Terminal *terminal) {
    if (rule)
        explain_rule(rule, terminal);
    else if (circumstance)
        explain_circumstance(circumstance, terminal);
    else
        list_all(terminal);
}
