/*
 * The analysis cache must change no result, whether it is intact or damaged. The first part is the
 * damage, and the others are the files of a Python package. If there are none, a parse of headers
 * is cached instead.
 *
 * A line of damage is a letter, an offset, a space and some text, with "|" for each NUL. 'w' writes
 * the text there, 'i' inserts it, and 'c' cuts off the rest. Capitals count from the end.
 */
#include "analyzer/common/analysis_cache.h"
#include "analyzer/headers/parse_cache.h"
#include "analyzer/python/module_cache.h"
#include "analyzer/python/python_reader.h"
#include "signatures/model/snapshot_format.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

CacheLog *__wrap_module_cache_open(const Codebase *codebase);

/* A package this small would get no cache. */
CacheLog *__wrap_module_cache_open(const Codebase *codebase) {
    (void)codebase;
    return cache_log_open(str_intern("modules"));
}

static void apply(char *line, Text *bytes) {
    char *text = NULL;
    size_t offset = strtoul(line + 1, &text, 10) % (bytes->length + 1);
    offset = isupper((unsigned char)*line) ? bytes->length - offset : offset;
    int action = tolower((unsigned char)*line);
    AUTO(text_free) Text before = *bytes;
    *bytes = (Text){0};
    text_add_n(bytes, text_string(&before), offset);
    for (text += *text == ' '; *text; text++)
        text_add_n(bytes, *text == '|' ? "" : text, 1);
    size_t rest = action == 'i' ? offset : bytes->length;
    if (action != 'c' && rest < before.length)
        text_add_n(bytes, before.bytes + rest, before.length - rest);
}

static void damage(Str path, Text *edits) {
    AUTO(text_free) Text bytes = {0};
    require_success(file_read(path, &bytes));
    for (char *rest = edits->bytes, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            apply(line, &bytes);
    fuzz_file(&bytes, FILE_HEADER, path_below(path, fuzz_folder()));
}

static Text read_package(const Inventory *inventory) {
    AUTO(snapshot_free) Snapshot release = {0};
    python_read(inventory, &(Extensions){0}, &(PythonOptions){.uses_cache = true}, &release);
    snapshot_finish(&release);
    Text text = {0};
    snapshot_write(&release, &text);
    return text;
}

static void require_same_package(const Inventory *inventory, const Text *expected) {
    AUTO(text_free) Text text = read_package(inventory);
    if (!str_equal(text.bytes, expected->bytes))
        fuzz_fail("the cache turns\n%sinto\n%s", expected->bytes, text.bytes);
}

static void cache_modules(Parts *parts, Text *edits) {
    static const char *const names[] = {"pkg/__init__.py", "pkg/core.py", "pkg/core.pyi",
                                        "pkg/_impl.py"};
    AUTO(inventory_free) Inventory inventory = {0};
    for (size_t i = 0; i < COUNT_OF(names) && parts->at < parts->end; i++)
        VEC_PUSH(&inventory.files, parts_next_file(parts, FILE_PYTHON, names[i]));
    Str log = analysis_cache_prepare(str_intern("modules.log"));
    AUTO(text_free) Text fresh = read_package(&inventory);
    AUTO(text_free) Text written = {0}, kept = {0};
    require_success(file_read(log, &written));
    require_same_package(&inventory, &fresh);
    require_success(file_read(log, &kept));
    REQUIRE(kept.length == written.length); /* each module was found in it */
    damage(log, edits);
    require_same_package(&inventory, &fresh);
    /* That may have appended to the damage. */
    require_same_package(&inventory, &fresh);
}

static size_t parse_count;

/* Stands in for libclang: its result is the text of other.h, and it looks for absent.h. */
static Error *parse(const void *context, Snapshot *found) {
    const Batch *batch = context;
    Str other = path_join(fuzz_folder(), "include/other.h");
    AUTO(text_free) Text text = {0};
    TRY(file_read(other, &text));
    parse_trace_add_path(batch->trace, batch->headers.items[0]->path, true);
    parse_trace_add_path(batch->trace, other, true);
    parse_trace_add_path(batch->trace, path_join(fuzz_folder(), "include/absent.h"), false);
    batch->trace->saw_stat = true;
    snapshot_add(
        found, &(Entity){.space = SPACE_HEADER, .kind = ENTITY_HEADER, .name = text_intern(&text)});
    parse_count++;
    return NULL;
}

/* Returns the key of the entry. */
static Str require_parsed(const HeaderSet *set, const char *content) {
    fuzz_file(&(Text){.bytes = (char *)content, .length = strlen(content)}, FILE_HEADER,
              "include/other.h");
    ParseCache *cache = parse_cache_new(set, &(StrVec){0}, (LibclangInfo){0}, NULL);
    Batch batch = {.set = set, .configuration = {.language = LANGUAGE_C}, .headers = set->headers};
    AUTO(snapshot_free) Snapshot found = {0};
    Error *failure = NULL;
    Task task = {NULL, parse, &batch, &found, &failure, parse_cache_enrol(cache, &batch)};
    Str key = task.cache->key;
    tasks_run(&(TaskVec){&task, 1, 1}, 1);
    require_success(failure);
    REQUIRE(found.entities.count == 1 && str_equal(found.entities.items->name, content));
    VEC_FREE(&batch.trace->lookups);
    map_free(&batch.trace->positions);
    parse_cache_free(cache);
    return key;
}

static void cache_parse(Text *edits) {
    AUTO(inventory_free) Inventory inventory = {0};
    AUTO(header_set_free) HeaderSet set = {0};
    AUTO(snapshot_free) Snapshot release = {0};
    VEC_PUSH(&inventory.files, fuzz_file(&(Text){0}, FILE_HEADER, "include/kit.h"));
    require_success(header_set_build(&set, &inventory, &(HeaderOptions){0}, &release));
    parse_count = 0;
    Str entry = analysis_cache_prepare(require_parsed(&set, "old"));
    require_parsed(&set, "old");
    REQUIRE(parse_count == 1);
    damage(entry, edits);
    AUTO(text_free) Text damaged = {0};
    require_success(file_read(entry, &damaged));
    require_parsed(&set, "old");
    /* Nor may damage make an outdated entry look current. */
    fuzz_file(&damaged, FILE_HEADER, path_below(entry, fuzz_folder()));
    require_parsed(&set, "new");
}

void fuzz(const char *bytes, size_t size) {
    Str folder = path_join(fuzz_folder(), "cache");
    setenv("SIGTRAIL_CACHE", folder, true);
    file_remove_tree(folder);
    Parts parts = {bytes, bytes + size};
    AUTO(text_free) Text edits = parts_next(&parts);
    if (parts.at < parts.end)
        cache_modules(&parts, &edits);
    else
        cache_parse(&edits);
}
