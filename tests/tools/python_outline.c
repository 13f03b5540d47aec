/*
 * Prints how the parser reads Python files, for comparing with CPython.
 *
 *   python_outline skip|full|late FILE...   "late" skips bodies, then parses each on demand
 *   python_outline fetch INPUT              prints the path of a cached download
 *
 * Each file gives one line of JSON: [error, record...]. A record is a statement, a clause or a
 * parameter: [depth, line, label, expression...].
 */
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "packages/registry/registry.h"

#include <stdio.h>

static void print_string(const char *before, const char *string) {
    fputs(before, stdout);
    if (!string) {
        fputs("null", stdout);
        return;
    }
    putchar_unlocked('"');
    for (; *string; string++) {
        if ((unsigned char)*string < ' ' || *string == '"' || *string == '\\')
            printf("\\u%04x", *string);
        else
            putchar_unlocked(*string);
    }
    putchar_unlocked('"');
}

static void print_expressions(const PyNode *list) {
    FOR_EACH_NODE (node, list) {
        if (node->kind == PY_PAIR) {
            print_expressions(node->value);
            print_expressions(node->target);
        } else {
            print_string(",", py_unparse(node));
        }
    }
}

static Str label_of(const PyNode *node) {
    static const char *const KINDS[PY_SKIPPED] = {
        [PY_PARAMETER] = "parameter",
        [PY_FUNCTION] = "def",
        [PY_CLASS] = "class",
        [PY_ASSIGN] = "assign",
        [PY_AUGMENT] = "augment",
        [PY_TYPE] = "type",
        [PY_IMPORT] = "import",
        [PY_FROM] = "from",
        [PY_ALIAS] = "alias",
        [PY_IF] = "if",
        [PY_WHILE] = "while",
        [PY_FOR] = "for",
        [PY_TRY] = "try",
        [PY_EXCEPT] = "except",
        [PY_WITH] = "with",
        [PY_MATCH] = "match",
        [PY_CASE] = "case",
        [PY_SIMPLE] = "simple",
    };
    const char *flag = node->flags & PY_ASYNC             ? " async"
                       : node->flags & PY_POSITIONAL_ONLY ? " /"
                       : node->flags & PY_KEYWORD_ONLY    ? " ="
                       : node->flags & PY_VAR_POSITIONAL  ? " *"
                       : node->flags & PY_VAR_KEYWORD     ? " **"
                                                          : "";
    return str_format("%s%s%s%s", KINDS[node->kind], node->text ? " " : "",
                      node->text ? node->text : "", flag);
}

/* `late` is where skipped bodies are parsed to, or NULL to leave them. */
static void print_records(const PyNode *list, int depth, Arena *late) {
    FOR_EACH_NODE (node, list) {
        if (node->kind == PY_SKIPPED)
            continue;
        printf(",[%d,%u", depth, node->line);
        if (node->kind < PY_PARAMETER) {
            print_string(",\"expression\",", py_unparse(node));
            putchar(']');
            continue;
        }
        print_string(",", label_of(node));
        bool has_operands =
            node->kind == PY_CLASS || node->kind == PY_WITH || node->kind == PY_SIMPLE;
        print_expressions(node->kind == PY_TRY ? NULL : node->target);
        print_expressions(has_operands ? node->items : NULL);
        print_string(",", py_unparse(node->annotation));
        print_string(",", py_unparse(node->value));
        putchar(']');
        print_records(has_operands ? NULL : node->items, depth + 1, late);
        bool parse_now = late && node->kind == PY_FUNCTION;
        print_records(parse_now ? py_function_body(node, late) : node->body, depth + 2, late);
        print_records(node->otherwise, depth + 3, late);
        print_records(node->kind == PY_TRY ? node->target : NULL, depth + 4, late);
    }
}

static void print_file(const char *path, const char *mode) {
    AUTO(text_free) Text source = {0};
    AUTO(arena_free) Arena arena = {0};
    const Error *error = py_read_source(path, &source);
    PyDepth depth = str_equal(mode, "full") ? PY_PARSE_BODIES : PY_SKIP_BODIES;
    PyModule module =
        error ? (PyModule){.error = error->message} : py_parse(text_string(&source), depth, &arena);
    print_string("[", module.error);
    print_records(module.statements, 0, str_equal(mode, "late") ? &arena : NULL);
    puts("]");
}

static int print_download(const char *input) {
    Str package;
    Download download;
    const Error *error = registry_fetch(input, (BuildTarget){0}, &package, &download);
    puts(error ? error->message : download.path);
    return error ? 2 : 0;
}

int main(int count, char **arguments) {
    if (count == 3 && str_equal(arguments[1], "fetch"))
        return print_download(arguments[2]);
    for (int i = 2; i < count; i++)
        print_file(arguments[i], arguments[1]);
    return 0;
}
