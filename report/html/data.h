/*
 * What a page's scripts read: a JSON object whose texts are numbers into its "strings", because a
 * large diff repeats them thousands of times. A zeroed PageData is empty.
 */
#pragma once

#include "report/json/document.h"

typedef struct PageData {
    json_t *object;
    Map numbers; /* a text -> its place in "strings", where 0 is null */
} PageData;

/* The array under `key`, made on first use. */
json_t *page_data_list(PageData *data, const char *key);

/* A new array of the texts' numbers. */
json_t *page_data_texts(PageData *data, const char *const *texts, size_t count);

#define PAGE_DATA_ROW(data, ...)                                                                   \
    page_data_texts(data, (const char *const[]){__VA_ARGS__},                                      \
                    sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

/* A new row, as readChange in data/web/changes.js reads it. `path` stands for the change's file. */
json_t *page_data_change(PageData *data, const Change *change, Str path);

/* Appends JSON that is safe inside a script element: ASCII, without any "<". */
void page_data_write(PageData *data, Text *out);
void page_data_free(PageData *data);
