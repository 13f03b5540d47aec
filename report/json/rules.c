#include "report/json/document.h"
#include "report/rules_report.h"

static json_t *json_from_impact(unsigned impact) {
    json_t *array = json_from_breaks(impact);
    if (impact & IMPACT_RISK)
        json_array_append_new(array, json_string("risk"));
    return array;
}

static json_t *json_from_rule(ChangeKind kind) {
    const Rule *rule = &rules[kind];
    return json_pack("{s:s, s:s, s:s, s:o, s:s, s:s}", "kind", rule->kind, "topic",
                     rule_topic(kind), "severity", severity_names[severity_of(rule->impact)],
                     "breaks", json_from_breaks(rule->impact), "explanation", rule->explanation,
                     "advice", rule->advice);
}

static json_t *json_from_circumstance(const Circumstance *circumstance) {
    return json_pack("{s:s, s:o, s:o, s:s}", "name", circumstance->name, "clears",
                     json_from_impact(circumstance->clears), "adds",
                     json_from_impact(circumstance->adds), "explanation",
                     circumstance->explanation);
}

void json_rules(const Rule *rule, const Circumstance *circumstance, Text *out) {
    json_t *document = json_document_new(), *kinds = json_array(), *given = json_array();
    bool all = !rule && !circumstance;
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (all || rule == &rules[kind])
            json_array_append_new(kinds, json_from_rule(kind));
    for (size_t i = 0; i < CIRCUMSTANCE_COUNT; i++)
        if (all || circumstance == &circumstances[i])
            json_array_append_new(given, json_from_circumstance(&circumstances[i]));
    json_object_set_new(document, "rules", kinds);
    json_object_set_new(document, "circumstances", given);
    json_document_write(document, out);
}
