/* The JSON data that a page's scripts read. Each text is stored as an index into "strings", because
 * a large diff repeats texts thousands of times. A zeroed PageData is empty. */
#pragma once

#include "report/json/document.h"

typedef struct PageData {
    json_t *object;
    Map numbers; /* a text -> its index in "strings", where 0 is null */
} PageData;

/* The array under `key`, made on first use. */
json_t *page_data_list(PageData *data, const char *key);

/* A new array of the texts' indexes in "strings". */
json_t *page_data_texts(PageData *data, const char *const *texts, size_t count);

#define PAGE_DATA_ROW(data, ...)                                                                   \
    page_data_texts(data, (const char *const[]){__VA_ARGS__},                                      \
                    sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

/* A new row for readChange in data/web/changes.js. `path` is shown as the change's file. */
json_t *page_data_change(PageData *data, const Change *change, Str path);

/* Appends JSON that is safe inside a script element: ASCII, without any "<". */
void page_data_write(PageData *data, Text *out);
void page_data_free(PageData *data);
