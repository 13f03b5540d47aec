/* Converts macros to entities. Values come from the probe variables described in unit.h. */
#include "analyzer/common/c_lexer.h"
#include "analyzer/headers/extraction.h"

#include <fnmatch.h>
#include <string.h>

void note_macro_definition(Extraction *extraction, CXCursor cursor, Place place) {
    Str name = cursor_name(cursor);
    MacroFacts *facts = map_get(&extraction->macros, name);
    if (!facts && place.header) {
        facts = arena_alloc(&extraction->out->arena, sizeof *facts);
        map_put(&extraction->macros, name, facts);
        VEC_PUSH(&extraction->macro_names, name);
    }
    if (facts)
        facts->place = place;
}

static Str evaluate_string(CXCursor variable) {
    CXEvalResult result = clang.Cursor_Evaluate(variable);
    if (!result)
        return NULL;
    Str text = clang.EvalResult_getKind(result) == CXEval_StrLiteral
                   ? str_intern(clang.EvalResult_getAsStr(result))
                   : NULL;
    clang.EvalResult_dispose(result);
    return text;
}

static MacroFacts *probed(const Extraction *extraction, Str variable, const char *prefix) {
    return starts_with(variable, prefix)
               ? map_get(&extraction->macros, str_intern(variable + strlen(prefix)))
               : NULL;
}

/* 2024-06-07 is meant to be made a string, not subtracted. */
static bool is_date(const char *expansion) {
    return fnmatch("[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]", expansion, 0) == 0;
}

/* The line of a probe moves with each probe before it, even with one that is skipped. */
static void trace_line_use(Unit *unit, CXCursor variable, const char *text) {
    if (!text || !unit->batch->trace)
        return;
    Str line = str_format("%u", unit_place(unit, clang.getCursorLocation(variable)).line);
    if (strstr(text, line) || strstr(text, "__builtin_LINE"))
        parse_trace_add_all_macros(unit->batch->trace);
}

void note_macro_probe(Extraction *extraction, CXCursor variable) {
    Str name = cursor_name(variable);
    MacroFacts *facts = probed(extraction, name, PROBE_DEFINED);
    if (facts)
        facts->defined = true;
    facts = probed(extraction, name, PROBE_TEXT);
    if (facts) {
        facts->defined = true;
        facts->expansion = evaluate_string(variable);
        trace_line_use(extraction->unit, variable, facts->expansion);
    }
    facts = probed(extraction, name, PROBE_VALUE);
    /* Leave sizeof unevaluated: a change in size is reported for the struct, not for the macro. */
    if (facts && facts->expansion && *facts->expansion && !strstr(facts->expansion, "sizeof") &&
        !is_date(facts->expansion))
        facts->value = evaluate_number(variable);
    if (facts)
        trace_line_use(extraction->unit, variable, facts->value);
}

static void read_parameters(CLexer *lexer, Entity *macro, MemberVec *parameters) {
    flags_set(&macro->flags, FLAG_FUNCTION_LIKE);
    for (CToken token;
         !c_token_ends_line(token = c_lexer_next(lexer)) && !c_token_is(token, ")");) {
        if (token.kind == C_IDENTIFIER)
            VEC_PUSH(parameters, (Member){.kind = MEMBER_PARAMETER, .name = c_token_text(token)});
        else if (c_token_is(token, "..."))
            flags_set(&macro->flags, FLAG_VARIADIC);
    }
    macro->members = (MemberList){parameters->items, parameters->count};
}

/* A guard of only a part of its header: `#ifndef NAME`, an empty NAME, and code. */
static bool guards_code(const Header *header, const Entity *macro) {
    int index = macro->value ? NO_BRANCH : structure_branch_at(&header->structure, macro->line);
    const Branch *branch = index == NO_BRANCH ? NULL : &header->structure.branches.items[index];
    if (!branch || !branch->is_fallback || !branch->has_code || HAS(macro, FUNCTION_LIKE))
        return false;
    FOR_EACH (word, branch->condition)
        if (word->text == macro->name)
            return true;
    return false;
}

static void extract_macro(Extraction *extraction, Str name, const MacroFacts *facts) {
    const Header *header = facts->place.header;
    if (!header || !facts->defined || name == header->guard || facts->expansion == name)
        return;
    Entity macro = {.space = SPACE_SOURCE,
                    .kind = ENTITY_MACRO,
                    .name = name,
                    .scope = macro_scope(),
                    .flags = flag_if(FLAG_PRIVATE, header->is_private || *name == '_'),
                    .file = header->name,
                    .line = facts->place.line};
    AUTO_VEC MemberVec parameters = {0};
    CLexer lexer = {.at = unit_text_at(extraction->unit, facts->place), .in_directive = true};
    c_lexer_next(&lexer);
    if (*lexer.at == '(')
        read_parameters(&lexer, &macro, &parameters);
    macro.value = c_tokens_respace(&lexer, NULL);
    flags_set_if(&macro.flags, FLAG_PRIVATE, guards_code(header, &macro));
    Str expansion = facts->expansion ? facts->expansion : "";
    if (facts->value || (*expansion == '"' && ends_with(expansion, "\""))) {
        flags_set(&macro.flags, FLAG_CONSTANT);
        macro.value = facts->value ? facts->value : expansion;
    }
    if (map_has(&extraction->declared, facts->expansion)) {
        macro.target = facts->expansion;
        macro.value = facts->value;
    }
    snapshot_add(extraction->out, &macro);
}

void extract_macros(Extraction *extraction) {
    FOR_EACH (name, extraction->macro_names)
        extract_macro(extraction, *name, map_get(&extraction->macros, *name));
}
