#include "cli/command.h"
#include "report/rules_report.h"
#include "report/wording.h"
#include "support/similarity.h"

#include <string.h>

enum { MOST_TYPOS = 3, LIST_WIDTH = 120 };

static void list_names(StrVec *names) {
    for (size_t i = 0; i < CHANGE_KIND_COUNT; i++)
        VEC_PUSH(names, str_intern(rules[i].kind));
    for (size_t i = 0; i < CIRCUMSTANCE_COUNT; i++)
        VEC_PUSH(names, str_intern(circumstances[i].name));
}

/* Suggests the names that contain the word, or else the closest name. */
static Error *unknown_kind(Str word) {
    AUTO_VEC StrVec similar = {0};
    const char *nearest = NULL;
    size_t least = MOST_TYPOS + 1;
    AUTO_VEC StrVec names = {0};
    list_names(&names);
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        if (*word && strcasestr(name, word))
            VEC_PUSH(&similar, name);
        size_t distance = edit_distance(name, word, MOST_TYPOS);
        if (distance < least) {
            least = distance;
            nearest = name;
        }
    }
    const char *suggestion =
        similar.count ? word_list((StrList){similar.items, similar.count}, LIST_WIDTH) : nearest;
    if (suggestion)
        return error_new("unknown kind '%s'; did you mean %s?", word, suggestion);
    return error_new("unknown kind '%s'; 'sigtrail rules' lists them", word);
}

static Error *run(const Options *options, Outcome *outcome) {
    const Rule *rule = NULL;
    const Circumstance *circumstance = NULL;
    if (options->arguments.count) {
        Str word = options->arguments.items[0];
        if (rule_index(word) >= 0)
            rule = &rules[rule_index(word)];
        else if (circumstance_index(word) >= 0)
            circumstance = &circumstances[circumstance_index(word)];
        else
            return unknown_kind(word);
    }
    if (options->format == FORMAT_JSON)
        json_rules(rule, circumstance, &outcome->text);
    else if (options->format == FORMAT_MARKDOWN)
        markdown_rules(rule, circumstance, &outcome->text);
    else
        text_rules(rule, circumstance, &outcome->terminal);
    return NULL;
}

const Command command_rules = {
    .name = "rules",
    .usage = "[KIND]",
    .summary = "the kinds of change: what each breaks, and how to avoid it",
    .description = "Lists the kinds of change, and the circumstances that change their verdicts.\n"
                   "With a KIND, says what it breaks, why, and how to avoid it.\n\n"
                   "Examples:\n"
                   "  sigtrail rules\n"
                   "  sigtrail rules field-added\n"
                   "  sigtrail rules reserved-space --format json\n",
    .formats = FORMAT_BIT(MARKDOWN),
    .most_arguments = 1,
    .list_choices = list_names,
    .run = run,
};
