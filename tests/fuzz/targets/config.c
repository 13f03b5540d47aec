/* A .sigtrail.yml, which is read and then edited as by `check --accept`. */
#include "workflows/check/config.h"
#include "support/file.h"
#include "tests/fuzz/fuzz.h"
#include "workflows/check/accept.h"

#include <string.h>

/* An entry is added and no setting changes, or the file is left alone. */
static void accept_one(Config *config) {
    AUTO(text_free) Text before = {0}, after = {0}, content = {0};
    AUTO_VEC NewEntries entries = {0};
    VEC_PUSH(&entries, (NewEntry){str_intern("a71c78100157"), str_intern("f: removed")});
    require_success(file_read(config->file, &before));
    if (accept_add_entries(config, &entries, str_intern("it \"never\" worked"))) {
        require_success(file_read(config->file, &after));
        REQUIRE(after.length == before.length &&
                memcmp(text_string(&after), text_string(&before), after.length) == 0);
        return;
    }
    AUTO(config_free) Config edited = {0};
    require_success(config_read_file(config->file, &content));
    require_success(config_parse(config->file, &content, &edited));
    REQUIRE(edited.entries.count == config->entries.count);
    REQUIRE(edited.settings.count == config->settings.count);
    for (size_t i = 0; i < edited.settings.count; i++)
        REQUIRE(edited.settings.items[i].value == config->settings.items[i].value);
}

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
    accept_one(&config);
}
