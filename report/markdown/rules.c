/* The reference page, docs/rules.md. Text from rules.def is trusted, and has no "|". */
#include "report/markdown/inline.h"
#include "report/rules_report.h"

static const char RULE_COLUMNS[] = "| Kind | Breaks | Why | Advice |\n|---|---|---|---|\n";
static const char CIRCUMSTANCE_COLUMNS[] = "| Name | Clears | Adds | When |\n|---|---|---|---|\n";

static void write_rule(const Rule *rule, Text *out) {
    text_printf(out, "| `%s` | %s | %s | %s |\n", rule->kind, word_impact(rule->impact),
                markdown_prose(rule->explanation), markdown_prose(rule->advice));
}

static void write_circumstance(const Circumstance *circumstance, Text *out) {
    text_printf(out, "| `%s` | %s | %s | %s |\n", circumstance->name,
                word_impact(circumstance->clears), word_impact(circumstance->adds),
                markdown_prose(circumstance->explanation));
}

static void write_page(Text *out) {
    text_add(out, "# Kinds of change\n\n"
                  "This page is the output of `sigtrail rules --format markdown`. `sigtrail rules "
                  "KIND` shows one kind.\n\n"
                  "| Severity | Meaning |\n|---|---|\n");
    for (Severity severity = SEVERITY_ABI_BREAK; severity > SEVERITY_NONE; severity--)
        text_printf(out, "| `%s` | %s |\n", severity_names[severity], severity_meanings[severity]);
    text_add(out,
             "\nA kind has a usual verdict, which [circumstances](#circumstances) can change.\n");
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (!kind || rule_topic(kind) != rule_topic(kind - 1))
            text_printf(out, "\n## %s\n\n%s", rule_topic(kind), RULE_COLUMNS);
        write_rule(&rules[kind], out);
    }
    text_printf(out, "\n## Circumstances\n\n%s", CIRCUMSTANCE_COLUMNS);
    for (size_t i = 0; i < CIRCUMSTANCE_COUNT; i++)
        write_circumstance(&circumstances[i], out);
}

void markdown_rules(const Rule *rule, const Circumstance *circumstance, Text *out) {
    if (rule) {
        text_add(out, RULE_COLUMNS);
        write_rule(rule, out);
    } else if (circumstance) {
        text_add(out, CIRCUMSTANCE_COLUMNS);
        write_circumstance(circumstance, out);
    } else {
        write_page(out);
    }
}
