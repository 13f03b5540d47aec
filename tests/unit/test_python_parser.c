/* What CPython 3.11 cannot judge: newer syntax, errors, bounds and spellings. */
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "tests/unit/unit.h"

#include <string.h>

static Arena arena;

static const PyNode *parse(const char *source, PyDepth depth) {
    PyModule module = py_parse(source, depth, &arena);
    if (module.error)
        fail_msg("%s", module.error);
    return module.statements;
}

static Str texts_of(const PyNode *list) {
    AUTO(text_free) Text texts = {0};
    FOR_EACH_NODE (node, list)
        text_printf(&texts, "%s%s", node == list ? "" : " ", node->text ? node->text : "?");
    return text_intern(&texts);
}

TEST(reads_type_parameters) {
    const PyNode *node =
        parse("class A[T: int = bool, *Ts = *X, **P]: ...\ntype B[K] = list[K]", PY_SKIP_BODIES);
    assert_string_equal(texts_of(node->otherwise), "T Ts P");
    assert_string_equal(py_unparse(node->otherwise->annotation), "int");
    assert_string_equal(py_unparse(node->otherwise->value), "bool");
    assert_int_equal(node->otherwise->next->flags, PY_VAR_POSITIONAL);
    assert_int_equal(node->next->kind, PY_TYPE);
    assert_string_equal(py_unparse(node->next->value), "list[K]");
}

TEST(reads_nested_f_strings_and_t_strings) {
    const char *source =
        "def f():\n  t\"{a:{b}} {f\"{\"}\"}\" # }\"\n}\" f'{c = !r}'\ndef g(): ...";
    for (PyDepth depth = PY_SKIP_BODIES; depth <= PY_PARSE_BODIES; depth++) {
        const PyNode *node = parse(source, depth);
        assert_string_equal(texts_of(node), "f g");
        assert_int_equal(node->next->line, 4);
        assert_string_equal(texts_of(py_function_body(node, &arena)->items), "a b f\"{\"}\"}\" c");
    }
}

TEST(reads_bare_except_lists) {
    const PyNode *node = parse("try: pass\nexcept A, B: pass", PY_SKIP_BODIES);
    assert_string_equal(py_unparse(node->items->value), "(A, B)");
}

TEST(finds_attributes_in_skipped_bodies) {
    const PyNode *node = parse("def f(me):\n"
                               "  me.a, x, me.b = me.no, 1; me.c: int\n"
                               "  if me.no == 1: me.d = me.e = g(\n"
                               "    me.no, 1)\n"
                               "  me.no.x = mean.no = 'me.no = 1'\n"
                               "  me.register_buffer(\n 'f', 0)\n"
                               "  setattr(me, 'g' + x, 0)\n",
                               PY_SKIP_BODIES);
    assert_string_equal(texts_of(node->body->items), "a b c d e f ?");
}

TEST(keeps_what_stands_before_an_error) {
    PyModule module =
        py_parse("def f(): ...\nclass A:\n def g(s): ...\n def h(s) oops\ndef i(): ...",
                 PY_SKIP_BODIES, &arena);
    assert_string_equal(module.error, "line 4: expected ':'");
    assert_string_equal(texts_of(module.statements), "f A");
    assert_string_equal(texts_of(module.statements->next->body), "g");
}

TEST(names_errors_at_both_depths) {
    static const char *const CASES[][2] = {
        {"def f():\n x = (1,\n\n", "line 2: bracket is never closed"},
        {"def f():\n x = 1)\n", "line 2: unmatched closing bracket"},
        {"def f():\n '''a\n\n", "line 2: unterminated string"},
        {"def f():\n f'{a\n", "line 2: expected '}' in f-string"},
        {"def f():\nx = 1\n", "line 2: expected an indented block"},
        {"if a:\n  b\n c\n", "line 3: unexpected indentation"},
        {"print 'a'\n", "line 1: invalid syntax"},
        {"f() = 1\n", "line 1: cannot assign to this expression"},
        {"x = $\n", "line 1: invalid character"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        for (PyDepth depth = PY_SKIP_BODIES; depth <= PY_PARSE_BODIES; depth++)
            assert_string_equal(py_parse(CASES[i][0], depth, &arena).error, CASES[i][1]);
}

TEST(bounds_nesting) {
    static const char *const CASES[][2] = {
        {"", "("},   {"", "-"},   {"", "a+"},      {"a", ".b"},
        {"a", "()"}, {"", "f'{"}, {"", "lambda:"}, {"if a: b\n", "elif a: b\n"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        AUTO(text_free) Text source = {0};
        text_add(&source, CASES[i][0]);
        for (int repeat = 0; repeat < 100000; repeat++)
            text_add(&source, CASES[i][1]);
        assert_non_null(
            strstr(py_parse(source.bytes, PY_PARSE_BODIES, &arena).error, "nested too deeply"));
    }
}

TEST(spells_values_one_way) {
    const PyNode *node = py_parse_expression(" [0x10,1E3, 1_0e-6,(\"a\" 'b'), ((x)).y]", &arena);
    assert_string_equal(py_unparse(node), "[16, 1000.0, 1e-05, 'ab', x.y]");
    assert_null(py_dotted_name(node));
    assert_null(py_parse_expression("a b", &arena));
    assert_null(py_parse_expression("a) + (b", &arena));
}

TEST(spells_types_one_way) {
    static const char *const CASES[][2] = {
        {"typing.Optional['List[int]']", "list[int] | None"},
        {"Union[str, None, Optional[int | str]]", "int | str | None"},
        {"Callable[['a.B'], Tuple[()]]", "Callable[[a.B], tuple[()]]"},
        {"Annotated['int', 'str'] | Literal['List']", "Annotated[int, 'str'] | Literal['List']"},
        {"'not a type at all'", "'not a type at all'"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_string_equal(py_unparse_annotation(py_parse_expression(CASES[i][0], &arena)),
                            CASES[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_type_parameters),
        cmocka_unit_test(reads_nested_f_strings_and_t_strings),
        cmocka_unit_test(reads_bare_except_lists),
        cmocka_unit_test(finds_attributes_in_skipped_bodies),
        cmocka_unit_test(keeps_what_stands_before_an_error),
        cmocka_unit_test(names_errors_at_both_depths),
        cmocka_unit_test(bounds_nesting),
        cmocka_unit_test(spells_values_one_way),
        cmocka_unit_test(spells_types_one_way),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
