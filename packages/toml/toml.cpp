/* The one file in C++, since no C parser of TOML is packaged widely. */
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
/* Some malformed documents trip an assertion just before the parser would report them. */
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

extern "C" {
#include "packages/toml/toml.h"
}

#include <cstring>

namespace {

/* toml++ bounds how deep values nest, but recurses over the parts of a dotted key without bound. */
constexpr unsigned MOST_KEY_PARTS = 16;

const char *past_string(const char *at) {
    const char quote = *at;
    const size_t width = at[1] == quote && at[2] == quote ? 3 : 1;
    const char *const opening = at;
    for (at += width; *at && strncmp(at, opening, width) != 0; at++)
        at += quote == '"' && *at == '\\' && at[1];
    while (*at == quote)
        at++;
    return at;
}

bool has_deep_key(const char *at) {
    for (unsigned dots = 0; *at;) {
        if (*at == '"' || *at == '\'') {
            at = past_string(at);
        } else if (*at == '#') {
            at += strcspn(at, "\n");
        } else {
            dots = strchr("=,\n", *at) ? 0 : dots + (*at == '.');
            if (dots == MOST_KEY_PARTS)
                return true;
            at++;
        }
    }
    return false;
}

TomlValue *add_items(TomlValue *value, size_t count, Arena *arena) {
    auto *items = static_cast<TomlValue *>(arena_alloc(arena, (count + 1) * sizeof(TomlValue)));
    value->items = items;
    value->count = count;
    return items;
}

void convert(const toml::node &node, Arena *arena, TomlValue *value) {
    value->line = node.source().begin.line ? node.source().begin.line : 1;
    if (const auto *table = node.as_table()) {
        TomlValue *item = add_items(value, table->size(), arena);
        for (const auto &[key, child] : *table) {
            item->key = str_intern(key.data());
            convert(child, arena, item++);
        }
    } else if (const auto *array = node.as_array()) {
        TomlValue *item = add_items(value, array->size(), arena);
        for (const auto &child : *array)
            convert(child, arena, item++);
    } else if (const auto *string = node.as_string()) {
        value->text = str_intern(string->get().c_str());
    } else if (const auto *integer = node.as_integer()) {
        value->text = str_format("%lld", static_cast<long long>(integer->get()));
    } else if (const auto *boolean = node.as_boolean()) {
        value->text = str_intern(boolean->get() ? "true" : "false");
    }
}

} // namespace

Error *toml_parse(const char *text, Arena *arena, TomlValue *document) {
    if (has_deep_key(text))
        return error_new("not TOML that can be read: a key has over %u parts", MOST_KEY_PARTS);
    const toml::parse_result result = toml::parse(std::string_view(text));
    if (!result) {
        const std::string_view cause = result.error().description();
        return error_new("line %u: not TOML: %.*s", result.error().source().begin.line,
                         static_cast<int>(cause.size()), cause.data());
    }
    *document = TomlValue{};
    convert(result.table(), arena, document);
    return nullptr;
}

const TomlValue *toml_get(const TomlValue *table, const char *path) {
    static const TomlValue absent = {};
    const size_t length = strcspn(path, ".");
    const Str key = str_intern_n(path, length);
    FOR_EACH (item, *table)
        if (item->key == key)
            return path[length] ? toml_get(item, path + length + 1) : item;
    return &absent;
}
