/* Scans a header's tokens, without preprocessing, for includes, macros, guards and C++ syntax. */
#include "analyzer/common/c_lexer.h"
#include "analyzer/headers/header_set.h"
#include "analyzer/headers/templates.h"
#include "support/encoding.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>
#include <xxhash.h>

/* The bits in unsafe_macros. Only MACRO_UNBALANCED spreads to the macros that use one, since a call
 * of a balanced function-like macro is a valid expression. */
enum { MACRO_UNBALANCED = 1, MACRO_NOT_A_VALUE = 2 };

typedef struct Scan {
    HeaderSet *set;
    Header *header;
    const char *text;
    CLexer lexer;
    int depth;     /* nesting of conditionals, not counting the include guard */
    Str tested;    /* the macro tested by the #ifndef that opens the file */
    size_t tokens; /* count of tokens and directives seen so far */
    CToken previous;
    StructureScan structure;
    Map macro_uses;
    StrVec class_head; /* the words since `class`, `struct` or `union`, that one first */
} Scan;

static CToken next_token(Scan *scan) {
    CToken token = c_lexer_next(&scan->lexer);
    Str known = token.kind == C_IDENTIFIER ? str_find(token.start, token.length) : NULL;
    if (known)
        map_add(&scan->set->mentions, known);
    return token;
}

static void scan_include(Scan *scan) {
    CToken token = c_lexer_next(&scan->lexer);
    bool angled = c_token_is(token, "<");
    if (!angled && *token.start != '"')
        return;
    size_t length = strcspn(token.start + 1, angled ? ">\n" : "\"\n");
    Include include = {str_intern_n(token.start + 1, length),
                       angled,
                       scan->depth > 0,
                       NULL,
                       scan->structure.branch,
                       scan->header->structure.c_linkage.count % 2};
    VEC_PUSH(&scan->header->includes, include);
    if (angled)
        scan->lexer.at = token.start + 1 + length;
    if (!include.conditional && !*path_extension(include.spelling))
        scan->header->needs_cxx = true;
    if (!include.conditional && angled &&
        word_row_has(word_table_row("headers.txt", "c++20-headers"), include.spelling))
        scan->header->needs_cxx20 = true;
}

static StrVec *body_of(HeaderSet *set, Str macro) {
    MapValue *body = map_slot(&set->macro_bodies, (uintptr_t)macro);
    if (!body->pointer) {
        body->pointer = arena_alloc(&set->arena, sizeof(StrVec));
        VEC_PUSH(&set->macros, macro);
    }
    return body->pointer;
}

static void keep_definition(Scan *scan, CToken define, CToken name, const char *end) {
    const char *start = name.start + name.length;
    char *text = arena_alloc(&scan->set->arena, (size_t)(end - start) + 1);
    memcpy(text, start, (size_t)(end - start));
    VEC_PUSH(&scan->set->definitions,
             (MacroDefinition){c_token_text(name), text, scan->header,
                               (size_t)(define.start - scan->text), (size_t)(end - scan->text),
                               scan->structure.branch, NULL});
}

static void scan_define(Scan *scan, CToken define) {
    HeaderSet *set = scan->set;
    CToken token = c_lexer_next(&scan->lexer), previous = token, first = token;
    if (token.kind != C_IDENTIFIER)
        return;
    Str name = c_token_text(token);
    StrVec *body = body_of(set, name);
    size_t flaws = *scan->lexer.at == '(' ? MACRO_NOT_A_VALUE : 0, length = 0;
    int open = 0;
    for (; !c_token_ends_line(token = next_token(scan)); previous = token, length++) {
        if (token.kind == C_IDENTIFIER)
            VEC_PUSH(body, c_token_text(token));
        if (token.kind == C_IDENTIFIER && c_token_is(previous, "##") && *token.start == '_')
            VEC_PUSH(&set->pasted_suffixes, c_token_text(token));
        open += c_token_in(token, "( [") - c_token_in(token, ") ]");
        if (open < 0 || c_token_in(token, "{ } ; _Pragma __LINE__ __FILE__ __DATE__ __TIME__ "
                                          "__COUNTER__ __TIMESTAMP__ __BASE_FILE__"))
            flaws |= MACRO_UNBALANCED;
    }
    keep_definition(scan, define, first, previous.start + previous.length);
    structure_add_definition(&scan->structure, name);
    if (flaws || open)
        *map_counter(&set->unsafe_macros, name) |= flaws | (open ? MACRO_UNBALANCED : 0);
    if (name == scan->tested && scan->tokens == 1 && length <= 1) {
        scan->header->guard = name;
        scan->header->is_guarded = true;
        scan->depth--;
        if (scan->structure.branch != NO_BRANCH)
            scan->header->structure.branches.items[scan->structure.branch].is_guard = true;
    }
}

/* Whether the #if just read has "#else #error" as its only alternative, so that it always holds. */
static bool only_refuses(CLexer ahead) {
    int depth = 1;
    for (CToken token; depth && (token = c_lexer_next(&ahead)).kind != C_END;) {
        if (token.kind != C_DIRECTIVE)
            continue;
        CToken word = c_lexer_next(&ahead);
        depth += c_token_in(word, "if ifdef ifndef") - c_token_is(word, "endif");
        if (depth == 1 && c_token_in(word, "else elif")) {
            CToken end = c_lexer_next(&ahead);
            return end.kind == C_NEWLINE && c_lexer_next(&ahead).kind == C_DIRECTIVE &&
                   c_token_is(c_lexer_next(&ahead), "error");
        }
    }
    return false;
}

static void scan_directive(Scan *scan) {
    CToken word = c_lexer_next(&scan->lexer);
    structure_add_directive(&scan->structure, word);
    if (c_token_in(word, "include include_next import")) {
        scan_include(scan);
    } else if (c_token_is(word, "define")) {
        scan_define(scan, word);
    } else if (c_token_is(word, "if") && !scan->tokens && only_refuses(scan->lexer)) {
        scan->tokens--; /* the include guard may follow */
    } else if (c_token_in(word, "if ifdef ifndef")) {
        scan->depth++;
        for (CToken token; !scan->tokens && !c_token_ends_line(token = next_token(scan));)
            if (token.kind == C_IDENTIFIER)
                scan->tested = c_token_text(token);
    } else if (c_token_is(word, "endif")) {
        scan->depth -= scan->depth > 0;
    } else if (c_token_is(word, "error")) {
        const Branch *branches = scan->header->structure.branches.items;
        int branch = scan->structure.branch;
        scan->header->always_fails |= branch == NO_BRANCH || (branches[branch].is_guard &&
                                                              branches[branch].parent == NO_BRANCH);
    } else if (c_token_is(word, "pragma")) {
        scan->header->is_guarded |= c_token_is(c_lexer_next(&scan->lexer), "once");
        scan->tokens -= !scan->tokens; /* a #pragma may precede the guard */
    }
    while (scan->lexer.in_directive && c_lexer_next(&scan->lexer).kind != C_END)
        continue;
}

static bool shows_cxx(CToken previous, CToken token) {
    if (previous.kind != C_IDENTIFIER)
        return false;
    if (token.kind == C_IDENTIFIER)
        return c_token_in(previous, "namespace class using constexpr");
    return (c_token_is(token, "<") && c_token_is(previous, "template")) ||
           (c_token_is(token, "::") && !c_token_in(previous, "gnu clang")) ||
           (token.kind == C_STRING && c_token_is(previous, "extern"));
}

/* Records the template's name: the last identifier before a top-level "<" or "(". */
static void scan_extern_template(Scan *scan) {
    CLexer ahead = scan->lexer;
    CToken previous = {0}, name = {0};
    int depth = 0;
    for (CToken token;
         !c_token_ends_line(token = c_lexer_next(&ahead)) && !c_token_in(token, "; extern");
         previous = token) {
        if (depth == 0 && previous.kind == C_IDENTIFIER && c_token_in(token, "< ("))
            name = previous;
        depth += c_token_in(token, "< (") - c_token_in(token, "> )");
    }
    if (name.length)
        map_add(&scan->set->extern_templates, c_token_text(name));
}

static bool shows_cxx20(const Scan *scan, CToken token) {
    static const WordRow *words;
    if (token.kind == C_PUNCTUATOR)
        return starts_with(token.start, "<=>");
    if (c_token_is(token, "concept") || c_token_is(token, "requires"))
        return c_token_in(scan->previous, "> ) const noexcept");
    if (c_token_is(token, "enum"))
        return c_token_is(scan->previous, "using");
    words = words ? words : word_table_row("headers.txt", "c++20-words");
    return *token.start == 'c' && map_has(&words->set, str_find(token.start, token.length));
}

static bool may_be_macro(CToken word) {
    size_t at = 0;
    while (at < word.length && !is_lower(word.start[at]))
        at++;
    return *word.start == '_' || (at == word.length && at > 1);
}

/* Export macros stand beside a class's name, so each word of its head counts as one. */
static void scan_class_head(Scan *scan, CToken token) {
    StrVec *head = &scan->class_head;
    if (token.kind == C_IDENTIFIER && (head->count || c_token_in(token, "class struct union"))) {
        VEC_PUSH(head, c_token_text(token));
    } else if (head->count && c_token_in(token, "{ : ;")) {
        for (size_t i = 1; *token.start != ';' && i < head->count; i++)
            map_add(&scan->set->defined_classes, head->items[i]);
        head->count = 0;
    }
}

static void scan_code(Scan *scan, CToken token) {
    Header *header = scan->header;
    header->has_code = true;
    if (!scan->depth && !header->needs_cxx)
        header->needs_cxx = shows_cxx(scan->previous, token);
    else if (!header->needs_cxx && !header->offers_cxx && token.kind != C_STRING)
        header->offers_cxx = shows_cxx(scan->previous, token);
    header->needs_cxx20 |= !scan->depth && shows_cxx20(scan, token);
    structure_add_token(&scan->structure, scan->previous, token);
    scan_class_head(scan, token);
    if (token.kind != C_IDENTIFIER)
        return;
    if (c_token_is(token, "template") && c_token_is(scan->previous, "extern"))
        scan_extern_template(scan);
    if (!scan->structure.now.body_depth && may_be_macro(token) &&
        map_add(&scan->macro_uses, c_token_text(token)))
        VEC_PUSH(&header->macro_uses, c_token_text(token));
}

Error *header_scan(HeaderSet *set, Header *header) {
    AUTO(text_free) Text content = {0};
    TRY(file_read(header->template_path ? header->template_path : header->path, &content));
    bool is_recoded = encoding_clean(&content);
    if (header->template_path) {
        AUTO(text_free) Text source = content;
        content = (Text){0};
        template_fill(text_string(&source), &content);
    }
    if (is_recoded || header->template_path)
        text_add_n(&header->recoded, content.bytes, content.length);
    if (strlen(text_string(&content)) != content.length)
        return error_new("it is not text");
    header->needs_cxx = !str_equal(path_extension(header->path), ".h") && header->is_entry;
    header->size = content.length;
    header->content_hash = XXH3_64bits(text_string(&content), content.length);
    header->token_hash = c_text_hash(text_string(&content));
    Scan scan = {.set = set,
                 .header = header,
                 .text = text_string(&content),
                 .previous = {.start = ""},
                 .structure = {&header->structure, &set->arena, .branch = NO_BRANCH}};
    scan.lexer.at = scan.structure.lines.counted = scan.text;
    for (CToken token; (token = next_token(&scan)).kind != C_END; scan.tokens++) {
        if (token.kind == C_DIRECTIVE)
            scan_directive(&scan);
        else
            scan_code(&scan, token);
        scan.previous = token;
    }
    structure_finish(&scan.structure);
    map_free(&scan.macro_uses);
    VEC_FREE(&scan.class_head);
    return NULL;
}

static bool is_unbalanced(HeaderSet *set, Str macro, Map *visited, unsigned depth) {
    if (depth > LONGEST_CHAIN)
        return true;
    const StrVec *body = map_get(&set->macro_bodies, macro);
    if (body && map_add(visited, macro))
        FOR_EACH (used, *body)
            if (is_unbalanced(set, *used, visited, depth + 1))
                *map_counter(&set->unsafe_macros, macro) |= MACRO_UNBALANCED;
    return map_number(&set->unsafe_macros, macro) & MACRO_UNBALANCED;
}

/* Whether the word is one of those that `answers` starts with, or a macro that expands to one. */
static bool leads_to(const HeaderSet *set, Str word, Map *answers, unsigned depth) {
    if (depth > LONGEST_CHAIN || !map_add(answers, word))
        return map_number(answers, word);
    bool leads = false;
    const StrVec *body = map_get(&set->macro_bodies, word);
    for (size_t i = 0; body && !leads && i < body->count; i++)
        leads = leads_to(set, body->items[i], answers, depth + 1);
    *map_counter(answers, word) = leads;
    return leads;
}

static bool tests_for_cxx(const Header *header) {
    FOR_EACH (branch, header->structure.branches)
        if (!branch->in_body && (branch->has_code || branch->has_directive))
            FOR_EACH (word, branch->condition)
                if (str_equal(word->text, "__cplusplus"))
                    return true;
    return false;
}

void header_scan_finish(HeaderSet *set) {
    AUTO(map_free) Map visited = {0};
    AUTO(map_free) Map cuda = {0};
    AUTO(map_free) Map linkage = {0};
    FOR_EACH (macro, set->macros)
        is_unbalanced(set, *macro, &visited, 0);
    FOR_EACH (word, word_table_row("headers.txt", "cuda-words")->words)
        *map_counter(&cuda, *word) = true;
    FOR_EACH (word, word_table_row("headers.txt", "extern-c-macros")->words)
        *map_counter(&linkage, *word) = true;
    for (size_t i = set->definitions.count; i-- > 0;) {
        MacroDefinition *definition = &set->definitions.items[i];
        definition->next = map_get(&set->first_definitions, definition->name);
        map_put(&set->first_definitions, definition->name, definition);
        if (strstr(definition->text, "\"C\""))
            *map_counter(&linkage, definition->name) = true;
    }
    FOR_EACH (slot, set->headers) {
        Header *header = *slot;
        header->offers_cxx |= tests_for_cxx(header);
        header->uses_cuda = ends_with(header->name, ".cuh");
        FOR_EACH (word, header->macro_uses) {
            header->uses_cuda |= leads_to(set, *word, &cuda, 0);
            header->offers_cxx |= leads_to(set, *word, &linkage, 0);
        }
    }
}
