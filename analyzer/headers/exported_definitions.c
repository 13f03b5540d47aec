#include "analyzer/headers/exported_definitions.h"

#include "signatures/model/unread.h"
#include "support/file.h"

#include <string.h>
#include <xxhash.h>

/* Appends the words of a list that start with `prefix`, as NAME=VALUE. Skips a word whose value
 * only the build knows, and CMake's $<generator expressions>. */
static void add_words(const char *at, const char *stops, const char *prefix, StrVec *definitions) {
    for (const char *end = at + strcspn(at, stops); at < end; at++) {
        size_t length = strcspn(at, " \t\r\n;\"");
        Str word = str_intern_n(at, length);
        at += length;
        if (!starts_with(word, prefix) || strpbrk(word, "$<>@\\"))
            continue;
        const char *name = word + (starts_with(word, "-D") ? 2 : 0);
        const char *rest = name + identifier_length(name);
        if (rest != name && (!*rest || *rest == '='))
            VEC_PUSH(definitions, *rest ? str_intern(name) : str_format("%s=1", name));
    }
}

static void read_lists(const char *text, StrVec *definitions) {
    static const struct {
        const char *key, *stops, *prefix;
    } lists[] = {
        {"Cflags:", "\n", "-D"},
        {"CFlags:", "\n", "-D"},
        {"INTERFACE_COMPILE_DEFINITIONS", "\"\n)", ""},
        {"INTERFACE_COMPILE_OPTIONS", "\"\n)", "-D"},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *at = text; (at = strstr(at, lists[i].key));) {
            at += strlen(lists[i].key);
            if (*at != '"')
                add_words(at + strspn(at, " \t\""), lists[i].stops, lists[i].prefix, definitions);
        }
}

static void list_tested_macros(const HeaderSet *set, Map *tested) {
    FOR_EACH (header, set->headers)
        FOR_EACH (branch, (*header)->structure.branches)
            FOR_EACH (word, branch->condition)
                if (!branch->in_body)
                    map_add(tested, word->text);
}

void read_exported_definitions(HeaderSet *set, const Inventory *inventory) {
    AUTO_VEC StrVec definitions = {0};
    FOR_EACH (path, inventory->package_files) {
        AUTO(text_free) Text content = {0};
        if (!file_read_text(*path, &content))
            read_lists(text_string(&content), &definitions);
    }
    str_sort_unique(&definitions);
    AUTO(map_free) Map tested = {0};
    if (definitions.count)
        list_tested_macros(set, &tested);
    FOR_EACH (definition, definitions)
        if (map_has(&tested, str_before(*definition, "=")))
            VEC_PUSH(&set->exported_definitions, *definition);
}

void record_exported_definitions(const HeaderSet *set, Snapshot *release) {
    Str reason =
        str_intern("only this release's pkg-config or CMake files define it, which changes "
                   "what users compile");
    FOR_EACH (definition, set->exported_definitions)
        snapshot_add_unread(
            release, (Unread){EVIDENCE_HEADERS, str_format("-D%s", *definition), .reason = reason},
            XXH3_64bits(*definition, str_length(*definition)));
}
