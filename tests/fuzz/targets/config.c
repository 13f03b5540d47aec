/* A .sigtrail.yml. */
#include "workflows/check/config.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, size_t size) {
    Str file = parts_next_file(&(Parts){bytes, bytes + size}, FILE_HEADER, CONFIG_NAME).path;
    AUTO(text_free) Text content = {0};
    AUTO(config_free) Config config = {0};
    const Error *error = config_read_file(file, &content);
    error = error ? error : config_parse(file, &content, &config);
    if (error) {
        REQUIRE(starts_with(error->message, file));
        return;
    }
    FOR_EACH (setting, config.settings)
        REQUIRE(setting->option && setting->value && setting->line);
    /* An entry without a condition would accept every change. */
    FOR_EACH (entry, config.entries)
        REQUIRE(entry->acceptance.reason && !entry_fits(entry, &(Facts){0}));
}
