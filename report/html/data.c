#include "report/html/data.h"

#include "report/gate_wording.h"
#include "report/wording.h"

#include <string.h>

json_t *page_data_list(PageData *data, const char *key) {
    if (!data->object)
        data->object = json_pack("{s:[n]}", "strings");
    if (!json_object_get(data->object, key))
        json_object_set_new(data->object, key, json_array());
    return json_object_get(data->object, key);
}

static size_t number_of(PageData *data, const char *text) {
    if (!text)
        return 0;
    size_t *number = map_counter(&data->numbers, str_intern(text));
    if (!*number) {
        AUTO(text_free) Text printable = {0};
        text_add_printable(&printable, text);
        json_t *strings = page_data_list(data, "strings");
        *number = json_array_size(strings);
        json_array_append_new(strings, json_from_text(text_string(&printable)));
    }
    return *number;
}

json_t *page_data_texts(PageData *data, const char *const *texts, size_t count) {
    json_t *row = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(row, json_integer((json_int_t)number_of(data, texts[i])));
    return row;
}

static const char *word_breaks(unsigned impact) {
    static const char *const words[] = {[IMPACT_BINARY] = "binary",
                                        [IMPACT_SOURCE] = "source",
                                        [IMPACT_BOTH] = "binary and source"};
    return words[impact & IMPACT_BOTH];
}

json_t *page_data_change(PageData *data, const Change *change, Str path) {
    Str place = path ? word_place(path, change->line) : NULL;
    if (!place && change->space == SPACE_SYMBOL)
        place = change->owner;
    json_t *row = PAGE_DATA_ROW(
        data, change->folded ? NULL : change_id(change), rules[change->kind].kind,
        rules[change->kind].explanation, severity_names[change_severity(change)],
        word_breaks(change->impact), change->name, change->member, change->before, change->after,
        place, word_details(change->details), word_circumstances(change->circumstances),
        word_hint(change->hint), change->accepted ? word_acceptance(change->accepted) : NULL);
    json_array_append_new(row, page_data_texts(data, change->affects.items, change->affects.count));
    return row;
}

static int append_script_safe(const char *bytes, size_t length, void *out) {
    for (const char *mark; (mark = memchr(bytes, '<', length)); bytes = mark + 1) {
        text_add_n(out, bytes, (size_t)(mark - bytes));
        text_add(out, "\\u003c");
        length -= (size_t)(mark - bytes) + 1;
    }
    text_add_n(out, bytes, length);
    return 0;
}

void page_data_write(PageData *data, Text *out) {
    page_data_list(data, "strings");
    json_dump_callback(data->object, append_script_safe, out, JSON_COMPACT | JSON_ENSURE_ASCII);
}

void page_data_free(PageData *data) {
    json_decref(data->object);
    map_free(&data->numbers);
}
