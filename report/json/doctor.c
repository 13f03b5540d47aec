#include "report/doctor_report.h"
#include "report/json/document.h"

static json_t *json_from_fixes(const StackProblem *problem) {
    static const char *const bases[] = {[FIX_PROVIDER] = "stored",
                                        [FIX_CONSUMER] = "stored",
                                        [FIX_DECLARED] = "declared",
                                        [FIX_KNOWN] = "known"};
    json_t *fixes = json_array();
    FOR_EACH (fix, problem->fixes)
        json_array_append_new(fixes, json_pack("{s:o, s:s}", "requirement",
                                               json_from_text(fix->requirement), "basis",
                                               bases[fix->basis]));
    return fixes;
}

static json_t *json_from_problem(const StackProblem *shown, bool is_unchecked) {
    const Problem *problem = &shown->problem;
    json_t *object = json_pack(
        "{s:o, s:o, s:o, s:s, s:o, s:o, s:s, s:s, s:o, s:o}", "package",
        json_from_text(shown->consumer.package), "provider",
        json_from_text(shown->provider.package), "name", json_from_text(problem->name), "stage",
        stage_name(problem->stage), "location", json_from_location(problem->file, problem->line),
        "reason", json_from_text((is_unchecked ? word_doubt : word_need)(shown)), "id", shown->id,
        "kind", problem_kind_name(shown), "other_names",
        json_from_list(LIST_OF(shown->other_names)), "other_places",
        json_from_list(LIST_OF(shown->places)));
    if (!is_unchecked)
        json_object_update_new(object, json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "error",
                                                 json_from_text(word_error(shown)), "breaks",
                                                 json_from_list(LIST_OF(shown->breaks)), "imports",
                                                 json_from_list(LIST_OF(shown->imports)),
                                                 "requires", json_from_text(shown->declared),
                                                 "fixes", json_from_fixes(shown), "advice",
                                                 json_from_text(word_remedy(shown))));
    if (shown->accepted)
        json_object_set_new(object, "accepted", json_from_acceptance(shown->accepted));
    return object;
}

void doctor_write_json(const StackHealth *health, Text *out) {
    json_t *packages = json_array(), *problems = json_array(), *unchecked = json_array();
    FOR_EACH (member, health->packages)
        json_array_append_new(packages,
                              json_pack("{s:o, s:o}", "package", json_from_text(member->package),
                                        "version", json_from_text(member->version)));
    FOR_EACH (problem, health->problems)
        json_array_append_new(problems, json_from_problem(problem, false));
    FOR_EACH (doubt, health->unchecked)
        json_array_append_new(unchecked, json_from_problem(doubt, true));
    FOR_EACH (gap, health->gaps)
        json_array_append_new(unchecked, json_pack("{s:n, s:n, s:o, s:s, s:o, s:o, s:s}", "package",
                                                   "provider", "name", json_from_text(gap->subject),
                                                   "stage", stage_name(STAGE_IMPORT), "location",
                                                   json_from_location(gap->subject, 0), "reason",
                                                   json_from_text(gap->reason), "kind", "unread"));
    json_t *document = json_document_new();
    json_object_update_new(document, json_pack("{s:b, s:s, s:o, s:s, s:o, s:o, s:o}", "complete",
                                               health_is_complete(health), "status",
                                               gate_status_names[health_status(health)], "python",
                                               json_from_text(health->python), "stage",
                                               stage_name(health->last_stage), "packages", packages,
                                               "problems", problems, "unchecked", unchecked));
    json_document_write(document, out);
}
