#include "report/html/page.h"

#include "support/embedded.h"

#include <string.h>

static void add_escaped(Text *out, const char *foreign) {
    AUTO(text_free) Text printable = {0};
    text_add_printable(&printable, foreign ? foreign : "");
    for (const char *at = text_string(&printable); *at; at++) {
        if (strchr("<>&\"'", *at))
            text_printf(out, "&#%d;", *at);
        else
            text_add_char(out, *at);
    }
}

void html_add(Text *out, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        text_add_n(out, markup, (size_t)(slot - markup));
        add_escaped(out, va_arg(arguments, const char *));
    }
    text_add(out, markup);
    va_end(arguments);
}

Str html_number(size_t number) {
    return number < 1000 ? str_format("%zu", number)
                         : str_format("%s,%03zu", html_number(number / 1000), number % 1000);
}

const char *html_severity_noun(Severity severity) {
    static const char *const nouns[SEVERITY_COUNT] = {"", "compatible change", "risk", "API break",
                                                      "ABI break"};
    return nouns[severity];
}

static void add_assets(Text *out, const char *names) {
    while (*names) {
        int length = (int)strcspn(names, " ");
        Str name = str_format("web/%.*s", length, names);
        for (const EmbeddedFile *file = embedded_files; file->name; file++)
            if (str_equal(file->name, name))
                text_add_n(out, file->content, file->length);
        names += length + (names[length] == ' ');
    }
}

typedef struct Slot {
    const char *mark;
    const Text *content;
} Slot;

/* A single pass, so that marks inside content are not expanded. Slots must be in template order. */
static void fill_template(const Slot *slots, size_t count, Text *out) {
    AUTO(text_free) Text template = {0};
    add_assets(&template, "page.html");
    const char *rest = text_string(&template);
    for (const char *mark; count && (mark = strstr(rest, slots->mark)); slots++, count--) {
        text_add_n(out, rest, (size_t)(mark - rest));
        text_add_n(out, text_string(slots->content), slots->content->length);
        rest = mark + strlen(slots->mark);
    }
    text_add(out, rest);
}

void html_page_write(HtmlPage *page, Text *out) {
    Text policy = {0}, title = {0}, style = {0}, data = {0}, script = {0};
    add_assets(&style, "page.css changes.css history.css upgrade.css");
    add_assets(&script, "page.js");
    add_assets(&script, page->scripts ? page->scripts : "");
    text_add(&policy, page->loads_scripts ? " 'self' file:" : "");
    html_add(&title, "%s", page->title);
    page_data_write(&page->data, &data);
    const Slot slots[] = {{"{{policy}}", &policy},   {"{{title}}", &title},
                          {"{{style}}", &style},     {"{{trail}}", &page->trail},
                          {"{{body}}", &page->body}, {"{{data}}", &data},
                          {"{{script}}", &script}};
    fill_template(slots, COUNT_OF(slots), out);
    Text *made[] = {&policy, &title, &style, &data, &script};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        text_free(made[i]);
}

void html_page_free(HtmlPage *page) {
    text_free(&page->trail);
    text_free(&page->body);
    page_data_free(&page->data);
}

const char *html_status_tone(GateStatus status) {
    static const char *const tones[GATE_STATUS_COUNT] = {
        [GATE_PASSED] = "compatible", [GATE_FAILED] = "abi-break", [GATE_UNSURE] = "risk"};
    return tones[status];
}
