#include "analyzer/headers/structure.h"

#include <string.h>

uint32_t line_counter_at(LineCounter *counter, const char *at) {
    for (const char *newline;
         counter->counted < at &&
         (newline = memchr(counter->counted, '\n', (size_t)(at - counter->counted)));
         counter->counted = newline + 1)
        counter->newlines++;
    counter->counted = at > counter->counted ? at : counter->counted;
    return counter->newlines + 1;
}

static void end_declaration(Nesting *now) {
    *now = (Nesting){.class_line = now->class_line, .class_depth = now->class_depth};
}

/* `struct ALIGNED(8) {` opens a class and `struct point origin() {` a function. Outside a class,
 * `BEGIN(name) {` has too few words for a function. */
static bool opens_body(const Nesting *now, CToken previous) {
    if (now->is_namespace || now->is_type || !now->has_call)
        return false;
    if (now->has_tag)
        return now->words_after_tag >= 2 && c_token_in(previous, ") const noexcept override");
    return now->class_depth || now->words >= 2;
}

static void open_brace(StructureScan *scan, CToken previous, CToken brace) {
    Nesting *now = &scan->now;
    if (opens_body(now, previous)) {
        uint32_t line = line_counter_at(&scan->lines, brace.start);
        now->body_depth = 1;
        VEC_PUSH(&scan->out->bodies, (FunctionBody){now->line, line, line});
        return;
    }
    if (!now->class_depth)
        now->class_line = now->line;
    if (now->class_depth ||
        (!now->is_namespace && (now->has_tag || now->is_type || c_token_is(previous, "="))))
        now->class_depth++;
    end_declaration(now);
}

static void add_word(Nesting *now, CToken previous, CToken word) {
    now->words++;
    now->words_after_tag += now->has_tag;
    now->is_type |= c_token_is(word, "typedef");
    if (c_token_is(word, "namespace"))
        now->is_namespace = true;
    else if (!now->has_tag && c_token_in(word, "struct class union enum") &&
             !c_token_in(previous, "< ,"))
        now->has_tag = true;
}

static void add_to_body(StructureScan *scan, CToken token) {
    Nesting *now = &scan->now;
    if (token.kind != C_PUNCTUATOR)
        return;
    now->body_depth += (*token.start == '{') - (*token.start == '}');
    now->after_body = !now->body_depth;
    if (now->after_body)
        VEC_LAST(scan->out->bodies).end_line = line_counter_at(&scan->lines, token.start);
}

static void add_to_branch(Branch *branch, CToken token) {
    static const char *const opening[] = {"extern", "\"C\"", "{"};
    uint32_t at = branch->tokens++;
    branch->has_code = true;
    if (c_token_is(token, at ? ";" : "}") && (!at || branch->linkage == LINKAGE_CLOSES))
        branch->linkage = LINKAGE_CLOSES;
    else if (!at || branch->linkage == LINKAGE_OPENS)
        branch->linkage =
            at < COUNT_OF(opening) && c_token_is(token, opening[at]) ? LINKAGE_OPENS : LINKAGE_NONE;
    else
        branch->linkage = LINKAGE_NONE;
}

void structure_add_token(StructureScan *scan, CToken previous, CToken token) {
    Nesting *now = &scan->now;
    if (scan->branch != NO_BRANCH)
        add_to_branch(&scan->out->branches.items[scan->branch], token);
    if (now->body_depth) {
        add_to_body(scan, token);
        return;
    }
    /* What looked like a body may have been a member's initialiser, as in `: size{0}, next{}`. */
    if (now->after_body && !c_token_in(token, ", {"))
        end_declaration(now);
    now->after_body = false;
    if (!now->start) {
        now->start = token.start;
        now->line = line_counter_at(&scan->lines, token.start);
    }
    char mark = (char)(token.kind == C_PUNCTUATOR ? *token.start : 0);
    if (mark == '(' || (mark == ')' && now->parentheses)) {
        now->parentheses += mark == '(' ? 1 : -1;
        now->has_call = true;
    } else if (mark == ';') {
        end_declaration(now);
    } else if (now->parentheses) {
        return;
    } else if (mark == '{') {
        now->is_namespace |= previous.kind == C_STRING;
        open_brace(scan, previous, token);
    } else if (mark == '}') {
        now->class_depth -= now->class_depth > 0;
        end_declaration(now);
    } else if (c_token_is(token, ":")) {
        /* A constructor's initialisers follow its parenthesis, and a class's bases its name. */
        now->is_type |=
            now->has_tag && previous.kind == C_IDENTIFIER && !c_token_in(previous, "noexcept try");
    } else if (token.kind == C_IDENTIFIER) {
        add_word(now, previous, token);
    }
}

static CWordList read_condition(StructureScan *scan, CToken word) {
    AUTO_VEC CWordVec words = {0};
    if (c_token_in(word, "ifndef elifndef"))
        c_condition_words("!", &words);
    if (c_token_in(word, "ifdef ifndef elifdef elifndef"))
        c_condition_words("defined", &words);
    if (!c_token_is(word, "else"))
        c_condition_words(word.start + word.length, &words);
    return (CWordList){arena_copy(scan->arena, words.items, words.count * sizeof(CWord)),
                       words.count};
}

static void open_branch(StructureScan *scan, CToken word, int previous) {
    const Nesting *now = &scan->now;
    uint32_t line = line_counter_at(&scan->lines, word.start);
    Branch branch = {.parent = scan->branch,
                     .previous = previous,
                     .line = line,
                     .outer_line = now->class_depth                 ? now->class_line
                                   : now->start && !now->after_body ? now->line
                                                                    : line,
                     .condition = read_condition(scan, word),
                     .in_body = now->body_depth > 0};
    scan->branch = (int)scan->out->branches.count;
    VEC_PUSH(&scan->out->branches, branch);
}

static bool is_linkage_block(const Branch *branch, bool is_open) {
    bool fits = branch->condition.count && branch->previous == NO_BRANCH &&
                !branch->has_directive &&
                (is_open ? branch->linkage == LINKAGE_CLOSES
                         : branch->linkage == LINKAGE_OPENS && branch->tokens == 3);
    FOR_EACH (word, branch->condition)
        fits = fits && word_in(word->text, "defined ( ) || __cplusplus c_plusplus");
    return fits;
}

static int close_branch(StructureScan *scan, uint32_t line) {
    int closed = scan->branch;
    Branch *branch = &scan->out->branches.items[closed];
    branch->end_line = line;
    scan->branch = branch->parent;
    if (is_linkage_block(branch, scan->out->c_linkage.count % 2)) {
        VEC_PUSH(&scan->out->c_linkage, line);
        branch->has_code = false;
    }
    return closed;
}

void structure_add_directive(StructureScan *scan, CToken word) {
    if (c_token_in(word, "if ifdef ifndef")) {
        VEC_PUSH(&scan->at_if, scan->now);
        open_branch(scan, word, NO_BRANCH);
    } else if (scan->branch == NO_BRANCH) {
        return;
    } else if (c_token_in(word, "elif elifdef elifndef else")) {
        scan->now = VEC_LAST(scan->at_if);
        open_branch(scan, word, close_branch(scan, line_counter_at(&scan->lines, word.start)));
    } else if (c_token_is(word, "endif")) {
        scan->at_if.count--;
        close_branch(scan, line_counter_at(&scan->lines, word.start));
    } else {
        Branch *branch = &scan->out->branches.items[scan->branch];
        CLexer rest = {word.start + word.length, true};
        branch->has_error |= c_token_is(word, "error");
        branch->has_include |= c_token_is(word, "include");
        branch->has_directive |=
            c_token_in(word, "define include include_next import") ||
            (c_token_is(word, "pragma") && c_token_is(c_lexer_next(&rest), "pack"));
    }
}

void structure_add_definition(StructureScan *scan, Str macro) {
    if (scan->branch == NO_BRANCH)
        return;
    Branch *branch = &scan->out->branches.items[scan->branch];
    bool tests_only_it = str_equal(c_word_at(branch->condition, 0), "!");
    FOR_EACH (word, branch->condition)
        tests_only_it &= word->text == macro || word_in(word->text, "! defined ( )");
    branch->is_fallback |= tests_only_it;
}

void structure_finish(StructureScan *scan) {
    while (scan->branch != NO_BRANCH)
        close_branch(scan, line_counter_at(&scan->lines, strchr(scan->lines.counted, '\0')) + 1);
    VEC_FREE(&scan->at_if);
}

void structure_free(Structure *structure) {
    VEC_FREE(&structure->branches);
    VEC_FREE(&structure->bodies);
    VEC_FREE(&structure->c_linkage);
}

int structure_branch_at(const Structure *structure, uint32_t line) {
    const Branch *branches = structure->branches.items;
    size_t low = 0, high = structure->branches.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (branches[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    int found = (int)low - 1;
    while (found != NO_BRANCH && branches[found].end_line <= line)
        found = branches[found].parent;
    return found;
}

bool structure_has_c_linkage_at(const Structure *structure, uint32_t line) {
    size_t passed = 0;
    while (passed < structure->c_linkage.count && structure->c_linkage.items[passed] < line)
        passed++;
    return passed % 2;
}
