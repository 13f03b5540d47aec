#include "analyzer/headers/parse_trace.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

uint64_t file_revision(const char *path) {
    struct stat status;
    if (fstatat(AT_FDCWD, path, &status, 0) != 0) /* stat() itself is traced */
        return 0;
    if (!S_ISREG(status.st_mode))
        return status.st_mode;
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

void parse_trace_add_path(ParseTrace *trace, const char *path, bool is_opened) {
    Str interned = str_intern(path);
    size_t *position = map_counter(&trace->positions, interned);
    if (!*position) {
        VEC_PUSH(&trace->lookups, (Lookup){interned, .revision = file_revision(path)});
        *position = trace->lookups.count;
    }
    trace->lookups.items[*position - 1].is_opened |= is_opened;
}

static size_t bit_of(Str name) {
    return XXH3_64bits(name, str_length(name)) % (8 * sizeof(MacroFilter));
}

bool macro_filter_has(const MacroFilter *filter, Str name) {
    size_t bit = bit_of(name);
    /* Macros such as __LINE__ are built in, and have no definition to be seen. */
    return filter->bits[bit / 8] & 1U << bit % 8 || starts_with(name, "__") ||
           str_equal(name, "_Pragma");
}

static enum CXChildVisitResult add_macro(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    MacroFilter *filter = data;
    if (cursor.kind == CXCursor_MacroDefinition) {
        size_t bit = bit_of(cursor_name(cursor));
        filter->bits[bit / 8] |= (unsigned char)(1U << bit % 8);
    }
    return CXChildVisit_Continue;
}

static void add_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData trace) {
    (void)stack, (void)depth;
    parse_trace_add_path(trace, take_string(clang.getFileName(file)), true);
}

void parse_trace_add_unit(ParseTrace *trace, CXTranslationUnit unit) {
    clang.visitChildren(clang.getTranslationUnitCursor(unit), add_macro, &trace->macros);
    clang.getInclusions(unit, add_file, trace);
}

void parse_trace_add_all_macros(ParseTrace *trace) {
    memset(&trace->macros, 0xFF, sizeof trace->macros);
}
