/* The parts are two snapshots. A fixed one stands in for a second that is missing or damaged. */
#include "report/diff_report.h"
#include "signatures/model/snapshot_format.h"
#include "tests/fuzz/fuzz.h"

#include <jansson.h>
#include <string.h>

static const char fixed[] = SNAPSHOT_MAGIC "1\n"
                                           "release package=demo version=1 variant=x86_64\n"
                                           "evidence symbols dwarf headers python\n"
                                           "library libfoo.so library target=x86_64 size=8\n"
                                           "header foo.h header\n"
                                           "source f function type=int file=foo.h\n"
                                           "  parameter s type=\"*struct S\"\n"
                                           "source S scope=tag struct size=4 file=foo.h\n"
                                           "  field x type=int\n"
                                           "python pkg scope=module module\n"
                                           "python pkg.f function\n"
                                           "  parameter a\n"
                                           "symbol f scope=libfoo.so function owner=libfoo.so\n"
                                           "end\n";

static bool parse_part(Parts *parts, Snapshot *snapshot) {
    AUTO(text_free) Text text = parts_next(parts);
    if (snapshot_parse(text.bytes, text.length, snapshot)) {
        snapshot_free(snapshot);
        return false;
    }
    require_round_trip(snapshot);
    return true;
}

static void require_json(const Text *report) {
    json_error_t problem;
    json_t *value = json_loadb(report->bytes, report->length, JSON_DECODE_INT_AS_REAL, &problem);
    if (!value)
        fuzz_fail("%s, in:\n%s", problem.text, report->bytes);
    json_decref(value);
}

static void compare(const Snapshot *old, const Snapshot *new, Format format) {
    AUTO(diff_free) Diff diff = {0};
    diff_snapshots(old, new, &diff);
    DiffView view = {.diff = &diff,
                     .old = old,
                     .new = new,
                     .old_label = str_intern("old"),
                     .new_label = str_intern("new"),
                     .with_private = true};
    AUTO(text_free) Text report = {0};
    diff_write(&view, format, &(Terminal){.out = &report});
    if (format == FORMAT_JSON || format == FORMAT_SARIF)
        require_json(&report);
    REQUIRE(!strchr(text_string(&report), '\x1b'));
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    AUTO(snapshot_free) Snapshot first = {0}, second = {0};
    if (!parse_part(&parts, &first))
        return;
    if (!parse_part(&parts, &second))
        require_success(snapshot_parse(fixed, strlen(fixed), &second));
    /* All formats for each input would take most of the time. */
    compare(&first, &second, size % FORMAT_COUNT);
    compare(&second, &first, size / FORMAT_COUNT % FORMAT_COUNT);
}
