#include "consumers/c/sources.h"

#include "consumers/c/uses.h"
#include "support/file.h"
#include "support/path.h"

typedef struct SourceScan {
    CSources *sources;
    CFile *file;
    CLexer lexer;
    const char *counted; /* where the counting of lines has reached */
    uint32_t line, region;
} SourceScan;

static CWord word_of(SourceScan *reading, CToken token) {
    for (; reading->counted < token.start; reading->counted++)
        reading->line += *reading->counted == '\n';
    return (CWord){token.kind, reading->line, reading->region, c_token_text(token)};
}

static CWordList keep_words(SourceScan *reading, const CWord *words, size_t count) {
    return (CWordList){arena_copy(&reading->sources->arena, words, count * sizeof *words), count};
}

static void read_definition(SourceScan *reading, CWordList words, CDirective *directive) {
    AUTO_VEC StrVec parameters = {0};
    CMacro *macro = &directive->macro;
    size_t at = 1;
    if (macro->is_function_like) {
        for (; at < words.count && *words.items[at].text != ')'; at++)
            if (words.items[at].kind == C_IDENTIFIER)
                VEC_PUSH(&parameters, words.items[at].text);
        at += at < words.count;
    }
    macro->parameters = str_vec_keep(&parameters, &reading->sources->arena);
    macro->body = keep_words(reading, words.items + at, words.count - at);
    map_add(&reading->sources->macros, directive->name);
    map_add(&reading->sources->declared, directive->name);
    c_find_uses(reading->sources, reading->file, macro->body, directive);
}

static Str included_name(CWordList words) {
    Str first = words.items[0].text;
    if (*first == '"' && str_length(first) > 2)
        return str_intern_n(first + 1, str_length(first) - 2);
    AUTO(text_free) Text name = {0};
    for (size_t i = 1; *first == '<' && i < words.count && *words.items[i].text != '>'; i++)
        text_add(&name, words.items[i].text);
    return name.length ? text_intern(&name) : NULL;
}

/* Returns false for a directive that the analysis ignores. */
static bool parse_directive(SourceScan *reading, Str verb, CWordList words, CDirective *directive) {
    if (word_in(verb, "if ifdef ifndef elif elifdef elifndef else endif")) {
        directive->kind = *verb == 'i'               ? DIRECTIVE_IF
                          : str_equal(verb, "endif") ? DIRECTIVE_ENDIF
                                                     : DIRECTIVE_ELIF;
        directive->region = reading->region = reading->sources->regions++;
        directive->macro.body = keep_words(reading, words.items, words.count);
        return true;
    }
    if (!words.count)
        return false;
    directive->name = words.items[0].text;
    if (str_equal(verb, "define")) {
        directive->kind = DIRECTIVE_DEFINE;
        read_definition(reading, words, directive);
        return true;
    }
    if (str_equal(verb, "include")) {
        directive->kind = DIRECTIVE_INCLUDE;
        directive->is_quoted = *directive->name == '"';
        directive->name = included_name(words);
        return directive->name != NULL;
    }
    directive->kind = DIRECTIVE_UNDEF;
    return str_equal(verb, "undef");
}

static void read_directive(SourceScan *reading) {
    CToken token = c_next_operator(&reading->lexer);
    if (c_token_ends_line(token))
        return;
    CWord verb = word_of(reading, token);
    CDirective directive = {.line = verb.line, .region = reading->region};
    AUTO_VEC CWordVec words = {0};
    if (word_in(verb.text, "ifdef ifndef elifdef elifndef"))
        c_condition_words(ends_with(verb.text, "ndef") ? "!defined" : "defined", &words);
    while (!c_token_ends_line(token = c_next_operator(&reading->lexer))) {
        if (!words.count)
            directive.macro.is_function_like = *reading->lexer.at == '(';
        VEC_PUSH(&words, word_of(reading, token));
    }
    if (str_equal(verb.text, "else")) {
        words.count = 0;
        c_condition_words("1", &words);
    }
    if (parse_directive(reading, verb.text, (CWordList){words.items, words.count}, &directive))
        VEC_PUSH(&reading->file->directives, directive);
}

static void read_file(CSources *sources, Str name, const char *text) {
    sources->has_c |= ends_with(name, ".c");
    CFile file = {.name = name, .region = sources->regions++};
    SourceScan reading = {sources, &file, {.at = text}, text, 1, file.region};
    AUTO_VEC CWordVec code = {0};
    for (CToken token; (token = c_next_operator(&reading.lexer)).kind != C_END;) {
        if (token.kind == C_DIRECTIVE)
            read_directive(&reading);
        else
            VEC_PUSH(&code, word_of(&reading, token));
    }
    c_find_uses(sources, &file, (CWordList){code.items, code.count}, NULL);
    VEC_PUSH(&sources->files, file);
}

/* The include path is unknown, so take the nearest file whose path ends in the included name. */
static void resolve_include(const CSources *sources, const Map *by_name, const CFile *from,
                            CDirective *include) {
    Str beside = path_normalize(path_join(path_dirname(from->name), include->name));
    include->own = include->is_quoted ? map_get(by_name, beside) : NULL;
    include->is_surely_own = include->own != NULL;
    if (include->own || !map_has(by_name, str_format("/%s", path_basename(include->name))))
        return;
    Str ending = str_format("/%s", include->name);
    FOR_EACH (file, sources->files)
        if (file != from && (file->name == include->name || ends_with(file->name, ending)) &&
            (!include->own || shared_prefix_length(file->name, from->name) >
                                  shared_prefix_length(include->own->name, from->name)))
            include->own = file;
}

void c_sources_read(const Consumer *consumer, CSources *sources, GapVec *gaps) {
    FOR_EACH (file, consumer->files) {
        if (file->kind != CONSUMER_C)
            continue;
        AUTO(text_free) Text text = {0};
        if (file_read_text(file->path, &text))
            VEC_PUSH(gaps, (Gap){EVIDENCE_HEADERS, file->name, str_intern("it cannot be read")});
        else
            read_file(sources, file->name, text_string(&text));
    }
    AUTO(map_free) Map by_name = {0}; /* and by "/basename" */
    FOR_EACH (file, sources->files) {
        map_put(&by_name, path_normalize(file->name), file);
        map_put(&by_name, str_format("/%s", path_basename(file->name)), file);
    }
    FOR_EACH (file, sources->files)
        FOR_EACH (directive, file->directives)
            if (directive->kind == DIRECTIVE_INCLUDE)
                resolve_include(sources, &by_name, file, directive);
}

void c_sources_free(CSources *sources) {
    FOR_EACH (file, sources->files) {
        VEC_FREE(&file->directives);
        VEC_FREE(&file->uses);
        VEC_FREE(&file->used_namespaces);
        VEC_FREE(&file->aliases);
    }
    VEC_FREE(&sources->files);
    map_free(&sources->declared);
    map_free(&sources->macros);
    arena_free(&sources->arena);
}
