/* A suppression file. Its entries are then tried on a change. */
#include "workflows/check/suppressions.h"
#include "tests/fuzz/fuzz.h"
#include "workflows/check/config.h"

void fuzz(const char *bytes, size_t size) {
    Str file = parts_next_file(&(Parts){bytes, bytes + size}, FILE_HEADER, "ignore.abignore").path;
    AUTO(text_free) Text content = {0};
    AUTO(entries_free) EntryVec entries = {0};
    AUTO_VEC StrVec warnings = {0};
    const Error *error = config_read_file(file, &content);
    error = error ? error : suppressions_parse(file, &content, &entries, &warnings);
    REQUIRE(!error || starts_with(error->message, file));

    Str values[] = {str_intern("function"), str_intern("type"), str_intern("deleted"),
                    str_intern("include/box.h"), str_intern("_ZN3lib8old_openEPKc")};
    Facts facts = {0};
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        facts.values[fact] = (StrVec){values, COUNT_OF(values), COUNT_OF(values)};
    FOR_EACH (entry, entries) {
        /* An entry without a condition would accept every change. */
        REQUIRE(entry->acceptance.reason && !entry_fits(entry, &(Facts){0}));
        entry_fits(entry, &facts);
    }
}
