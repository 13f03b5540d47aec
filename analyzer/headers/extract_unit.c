/* The worker's entry point: parses a batch, extracts it and records each header's errors. */
#include "analyzer/common/c_lexer.h"
#include "analyzer/headers/branch_states.h"
#include "analyzer/headers/extraction.h"
#include "analyzer/headers/parser_heap.h"
#include "analyzer/headers/system_headers.h"
#include "analyzer/headers/undeclared.h"
#include "support/limits.h"

#include <string.h>

static void list_known_names(const Snapshot *out, Map *known) {
    FOR_EACH (entity, out->entities) {
        if (!HAS(entity, OPAQUE) && !strchr(entity->name, ':'))
            map_add(known, entity->name);
        FOR_EACH (member, entity->members)
            if (member->name && !strchr(entity->name, ':'))
                map_add(known, member->name);
    }
}

/* Lists a failed header's unknown identifiers, any of which may be a declaration that clang
 * missed. */
static void list_unparsed_names(const Header *header, const Map *known, MemberVec *members) {
    AUTO(text_free) Text content = {0};
    AUTO_VEC StrVec names = {0};
    if (!header_text(header, &content))
        return;
    CLexer lexer = {.at = text_string(&content)};
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END;)
        if (token.kind == C_IDENTIFIER && !map_has(known, c_token_text(token)) &&
            !c_token_in(token, "if ifdef ifndef else elif endif define defined undef include error "
                               "extern static inline const typedef struct union enum void char "
                               "int long unsigned float double return"))
            VEC_PUSH(&names, c_token_text(token));
    str_sort_unique(&names);
    FOR_EACH (name, names)
        VEC_PUSH(members, (Member){.kind = MEMBER_UNPARSED_NAME, .name = *name});
}

/* Clarifies errors that our own restrictions may have caused: the allowlist and the nesting
 * limit. */
static Str reword(Str message) {
    if (ends_with(message, "' file not found") &&
        (starts_with(message, "'/") || strstr(message, "../")))
        return str_format("%s in the input or a -I folder", message);
    return starts_with(message, "bracket nesting level exceeded") ? limit_refusal(LIMIT_NESTING)
                                                                  : message;
}

/* Cuts off local paths, as in "(unnamed struct at /tmp/x/foo.h:3:1)", to keep output
 * reproducible. */
static Str describe(const CompileError *error, size_t count) {
    Str message = reword(error->message);
    const char *path = strstr(message, " at /");
    int length = path ? (int)(path - message) : (int)str_length(message);
    Str where = error->line ? str_format("line %u", error->line) : "at its end";
    return str_format("%s: %.*s%s", where, length < 160 ? length : 160, message,
                      count > 1 ? str_format(" (and %zu more errors)", count - 1) : "");
}

/* Adds an entity per header read. Its `size` is the error count, its `note` the first error, and
 * its `value` a BranchState for each branch. It is UNREADABLE if an error is more than a missing
 * include. */
static void add_headers(Unit *unit, Snapshot *out) {
    AUTO(map_free) Map known = {0};
    AUTO(map_free) Map first_errors = {0};
    if (unit->errors.count)
        list_known_names(out, &known);
    AUTO(map_free) Map unparsed = {0};
    Language language = unit->batch->configuration.language;
    FOR_EACH (error, unit->errors) {
        /* Missing system headers come before other errors, most of which they cause. */
        const CompileError *first = map_get(&first_errors, error->header);
        if (!first || (system_headers_advice(error->message, language) &&
                       !system_headers_advice(first->message, language)))
            map_put(&first_errors, error->header, error);
        if (!is_missing_include(error->message))
            map_add(&unparsed, error->header);
    }
    AUTO(map_free) Map states = {0};
    find_branch_states(unit, &states);
    FOR_EACH (header, unit->included) {
        if (map_has(&unit->batch->ignored, *header))
            continue;
        AUTO_VEC MemberVec unparsed_names = {0};
        Entity entity = {.space = SPACE_HEADER,
                         .kind = ENTITY_HEADER,
                         .name = (*header)->name,
                         .value = map_get(&states, *header),
                         .size = map_number(&unit->error_counts, *header)};
        const CompileError *error = map_get(&first_errors, *header);
        flags_set_if(&entity.flags, FLAG_UNREADABLE, map_has(&unparsed, *header));
        if (error) {
            entity.note = describe(error, entity.size);
            list_unparsed_names(*header, &known, &unparsed_names);
        }
        undeclared_names_list(unit, *header, &unparsed_names);
        entity.members = (MemberList){unparsed_names.items, unparsed_names.count};
        snapshot_add(out, &entity);
    }
}

Error *extract_batch(const void *batch, Snapshot *out) {
    parser_heap_prepare();
    Unit unit;
    TRY(unit_parse(&unit, batch));
    Extraction extraction = {
        .unit = &unit, .out = out, .is_cxx = unit.batch->configuration.language == LANGUAGE_CXX};
    extract_declarations(&extraction);
    extract_macros(&extraction);

    add_headers(&unit, out);
    /* The AST is most of a worker's memory, so free it before the result is sorted and packed. */
    clang.disposeTranslationUnit(unit.parsed);
    return NULL;
}
