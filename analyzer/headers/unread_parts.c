#include "analyzer/headers/unread_parts.h"

#include "analyzer/headers/branch_states.h"
#include "signatures/model/unread.h"

enum { LONGEST_CONDITION = 100 };

typedef struct Part {
    uint32_t line, end_line; /* the first is 0 for the whole header */
    Str reason;
    bool may_declare; /* a configuration that users have may declare the names in it */
} Part;

typedef VEC(Part) Parts;

static void spell_condition(const Branch *branch, Text *text) {
    bool in_path = false; /* within __has_include's brackets */
    FOR_EACH (word, branch->condition) {
        char last = text->bytes[text->length - 1];
        bool is_tight = in_path || last == '(' || last == '!' || *word->text == ')' ||
                        (*word->text == '(' && is_identifier_char(last));
        if (text->length < LONGEST_CONDITION)
            text_printf(text, "%s%s", is_tight ? "" : " ", word->text);
        in_path = (in_path || (last == '(' && *word->text == '<')) && *word->text != '>';
    }
    if (text->length >= LONGEST_CONDITION)
        text_add(text, " ...");
}

static Str describe(const Structure *structure, const Branch *branch, bool has_failed) {
    AUTO(text_free) Text text = {0};
    text_add(&text, has_failed ? "the compiler rejects the code under" : "no configuration reads");
    if (!branch->condition.count && branch->previous != NO_BRANCH) {
        text_add(&text, " the #else of");
        branch = &structure->branches.items[branch->previous];
    }
    text_add(&text, branch->previous == NO_BRANCH ? " #if" : " #elif");
    spell_condition(branch, &text);
    return text_intern(&text);
}

/* The best state that any parse gave each branch. The best parse's errors are the header's own. */
static void join_states(const Schedule *schedule, const Header *header, Text *states) {
    const Attempt *best = schedule_best_reading(schedule, header).attempt;
    for (size_t i = 0; i < header->structure.branches.count; i++)
        text_add_char(states, BRANCH_SKIPPED);
    FOR_EACH (attempt, schedule->attempts) {
        const Entity *read = attempt_header(*attempt, header);
        for (size_t i = 0; read && i < states->length; i++)
            if (read->value[i] != BRANCH_SKIPPED && states->bytes[i] != BRANCH_READ)
                states->bytes[i] = (char)(*attempt == best ? BRANCH_READ : read->value[i]);
    }
}

/* Whether the branch or one inside it holds something that users could get. */
static bool has_content(const Header *header, size_t index) {
    const Structure *structure = &header->structure;
    const Branch *outer = &structure->branches.items[index];
    for (const Branch *branch = outer;
         branch < structure->branches.items + structure->branches.count &&
         branch->line < outer->end_line;
         branch++)
        if (branch->has_code || branch->has_directive)
            return !outer->in_body && !outer->has_error && !branch_is_dead(header, (int)index);
    return false;
}

static bool is_for_other_platform(const Schedule *schedule, const Header *header, int branch) {
    AUTO(forecast_free) Forecast forecast =
        forecast_new(&schedule->set, (Configuration){.language = LANGUAGE_CXX});
    AUTO_VEC StrVec switches = {0};
    forecast_branch(&forecast, header, branch, &switches);
    bool is_for_gpu = false;
    FOR_EACH (word, header->structure.branches.items[branch].condition)
        is_for_gpu |= word_in(word->text, "__CUDACC__ __CUDA_ARCH__");
    return !switches.count && !is_for_gpu;
}

static void list_branches(const Schedule *schedule, const Header *header, Parts *parts) {
    AUTO(text_free) Text states = {0};
    join_states(schedule, header, &states);
    uint32_t covered = 0;
    for (size_t i = 0; i < states.length; i++) {
        const Branch *branch = &header->structure.branches.items[i];
        if (states.bytes[i] == BRANCH_READ || branch->line < covered)
            continue;
        covered = branch->end_line;
        bool has_failed = states.bytes[i] == BRANCH_FAILED;
        if (has_content(header, i))
            VEC_PUSH(parts,
                     (Part){branch->line, branch->end_line,
                            describe(&header->structure, branch, has_failed),
                            branch->has_code &&
                                (has_failed || !is_for_other_platform(schedule, header, (int)i))});
    }
}

/* Returns false for a token that does more than define a macro. `rest` is a copy of its lexer. */
static bool note_definition(CToken token, CLexer rest, StrVec *macros) {
    if (token.kind != C_DIRECTIVE)
        return rest.in_directive || token.kind == C_NEWLINE;
    CToken word = c_lexer_next(&rest);
    if (c_token_in(word, "define undef"))
        VEC_PUSH(macros, c_token_text(c_lexer_next(&rest)));
    return c_token_in(word, "define undef if ifdef ifndef elif else endif");
}

/* The parts are in order, and do not overlap. */
static void record(const Header *header, const Parts *parts, Snapshot *release) {
    AUTO(text_free) Text content = {0};
    if (!parts->count || !header_text(header, &content))
        return;
    CLexer lexer = {.at = text_string(&content)};
    LineCounter lines = {.counted = lexer.at};
    CToken token = c_lexer_next(&lexer);
    FOR_EACH (part, *parts) {
        uint64_t hash = 0;
        AUTO_VEC StrVec names = {0}, macros = {0};
        bool only_defines = part->line != 0;
        for (uint32_t line;
             token.kind != C_END && (line = line_counter_at(&lines, token.start)) < part->end_line;
             token = c_lexer_next(&lexer)) {
            if (line < part->line)
                continue;
            hash = c_token_hash(&lexer, token, hash);
            only_defines = only_defines && note_definition(token, lexer, &macros);
            if (part->may_declare && token.kind == C_IDENTIFIER)
                VEC_PUSH(&names, c_token_text(token));
        }
        str_sort_unique(&names);
        str_sort_unique(&macros);
        macros.count = only_defines ? macros.count : 0;
        snapshot_add_unread(release,
                            (Unread){EVIDENCE_HEADERS, header->name, part->line, part->reason,
                                     LIST_OF(names), LIST_OF(macros)},
                            hash);
    }
}

void add_unread_parts(const Schedule *schedule, const Header *header, Str problem,
                      Snapshot *release) {
    const Entity *read = schedule_best_reading(schedule, header).header;
    AUTO_VEC Parts parts = {0};
    if (header_only_refuses(header) && problem) {
        /* It never compiles, so its error hides nothing. */
        snapshot_add_unread(release, (Unread){EVIDENCE_HEADERS, header->name, .reason = problem},
                            UNREAD_DEPENDENCY);
    } else if (!read || HAS(read, UNREADABLE)) {
        VEC_PUSH(&parts,
                 (Part){0, UINT32_MAX,
                        problem ? problem : str_intern("no configuration includes it"), false});
    } else {
        list_branches(schedule, header, &parts);
        /* All that is unread is the dependency, which belongs to neither release. */
        if (problem)
            snapshot_add_unread(release,
                                (Unread){EVIDENCE_HEADERS, header->name, .reason = problem},
                                UNREAD_DEPENDENCY);
    }
    record(header, &parts, release);
}
