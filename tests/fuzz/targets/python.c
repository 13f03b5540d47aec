/* The parts are the files of a package. */
#include "analyzer/python/python_reader.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "consumers/python/trace.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* What is written must read back as itself, if it can stand alone: "*a" cannot everywhere. */
static void check_expression(const PyNode *expression, Arena *arena) {
    Str written = py_unparse(expression);
    Str again = py_unparse(py_parse_expression(written, arena));
    if (again && again != written)
        fuzz_fail("%s reads back as %s", written, again);
}

/* Returns how many statements there are, with skipped bodies parsed on demand. */
static size_t visit(const PyNode *statements, Arena *arena) {
    size_t count = 0;
    /* A loop for `otherwise`, since a chain of elifs may be of any length. */
    for (const PyNode *rest = NULL; statements; statements = rest, rest = NULL)
        FOR_EACH_NODE (node, statements) {
            if (node->kind < PY_PARAMETER) {
                check_expression(node, arena);
                continue;
            }
            if (node->value)
                check_expression(node->value, arena);
            py_unparse_annotation(node->annotation);
            count += 1 + visit(node->items, arena);
            count += visit(node->kind == PY_FUNCTION ? py_function_body(node, arena) : node->body,
                           arena);
            if (node->next)
                count += visit(node->otherwise, arena);
            else
                rest = node->otherwise;
        }
    return count;
}

static void parse_both_ways(const char *path) {
    AUTO(text_free) Text source = {0};
    AUTO(arena_free) Arena arena = {0};
    if (py_read_source(path, &source))
        return;
    PyModule full = py_parse(text_string(&source), PY_PARSE_BODIES, &arena);
    PyModule skipped = py_parse(text_string(&source), PY_SKIP_BODIES, &arena);
    size_t in_full = visit(full.statements, &arena), in_skipped = visit(skipped.statements, &arena);
    REQUIRE(full.error || (!skipped.error && in_skipped == in_full));
}

/* The same files as a consumer of the package that they make. */
static void trace(const Inventory *inventory, const Snapshot *release) {
    AUTO(consumer_free) Consumer consumer = {0};
    FOR_EACH (file, inventory->files) {
        ConsumerFileKind kind = strstr(file->name, ".pyx") ? CONSUMER_CYTHON : CONSUMER_PYTHON;
        VEC_PUSH(&consumer.files,
                 (ConsumerFile){.kind = kind, .path = file->path, .name = file->name});
    }
    AUTO(program_free) Program program = {0};
    AUTO_VEC GapVec gaps = {0};
    program_read(&program, &consumer, &gaps);
    /* Otherwise their imports would lead to themselves. */
    map_free(&program.by_path);
    AUTO(view_cache_free) ViewCache cache = {0};
    ReleaseView view = view_of_snapshot(release, &cache);
    AUTO(release_set_free) ReleaseSet set = {0};
    VEC_PUSH(&set.releases, &view);
    AUTO(map_free) Map tops = {0}, untraced = {0};
    map_add(&tops, str_intern("pkg"));
    AUTO(python_uses_free) PythonUses uses = {0};
    python_trace(&program, &tops, &set, &uses, &untraced);
    FOR_EACH (use, uses)
        REQUIRE(use->problem.name && use->problem.line && use->problem.stage < STAGE_COUNT);
}

void fuzz(const char *bytes, size_t size) {
    static const char *const names[] = {"pkg/__init__.py", "pkg/core.py",  "pkg/core.pyi",
                                        "pkg/_impl.py",    "pkg/fast.pyx", "pkg/fast.pxd",
                                        "pkg/part.pxi.in"};
    Parts parts = {bytes, bytes + size};
    AUTO(inventory_free) Inventory inventory = {0};
    for (size_t i = 0; i < COUNT_OF(names) && parts.at < parts.end; i++) {
        VEC_PUSH(&inventory.files, parts_next_file(&parts, FILE_PYTHON, names[i]));
        parse_both_ways(VEC_LAST(inventory.files).path);
    }
    AUTO(snapshot_free) Snapshot release = {0};
    python_read(&inventory, &(Extensions){0}, &(PythonOptions){0}, &release);
    snapshot_finish(&release);
    require_round_trip(&release);
    trace(&inventory, &release);
}
