#include "report/markdown/page.h"

#include "report/wording.h"

/* GitHub allows 65,536 characters. Counting bytes is conservative; the margin is for the poster. */
enum { PAGE_BYTES = 64000 };

/* An upper bound on the text that write_part, or the end of page_write, adds. */
enum { FRAME_BYTES = 256 };

Part *page_add(Page *page, const char *noun, size_t unfolded) {
    VEC_PUSH(page, (Part){.noun = noun, .unfolded = unfolded, .shares = 1});
    return &VEC_LAST(*page);
}

bool part_has_room(const Part *part) {
    return part->body.length <= PAGE_BYTES;
}

void part_end_item(Part *part, size_t weight) {
    VEC_PUSH(&part->items, (PageItem){part->body.length, weight});
    part->weight += weight;
}

void part_add_line(Part *part, Str markdown) {
    if (part_has_room(part))
        text_printf(&part->body, "- %s\n", markdown);
    part_end_item(part, 1);
}

static size_t bytes_of(const Part *part, size_t items) {
    return items ? part->items.items[items - 1].end : 0;
}

static size_t weight_of(const Part *part, size_t items) {
    size_t weight = 0;
    for (size_t i = 0; i < items; i++)
        weight += part->items.items[i].weight;
    return weight;
}

/* Repeatedly gives one more item to the part with the fewest bytes per share, until none fits. */
static void share_room(Part *parts, size_t count, size_t room) {
    for (;;) {
        Part *poorest = NULL;
        for (Part *part = parts; part < parts + count; part++) {
            size_t used = bytes_of(part, part->shown);
            if (part->shown < part->items.count && bytes_of(part, part->shown + 1) - used <= room &&
                (!poorest ||
                 used * poorest->shares < bytes_of(poorest, poorest->shown) * part->shares))
                poorest = part;
        }
        if (!poorest)
            return;
        room -= bytes_of(poorest, poorest->shown + 1) - bytes_of(poorest, poorest->shown);
        poorest->shown++;
    }
}

static void write_part(const Part *part, Text *out) {
    enum { SMALLEST_FOLD = 3 };
    bool folds = part->shown >= SMALLEST_FOLD && part->shown - SMALLEST_FOLD >= part->unfolded;
    size_t open = folds ? part->unfolded : part->shown;
    size_t open_bytes = bytes_of(part, open), shown_weight = weight_of(part, part->shown);
    const char *body = text_string(&part->body);
    if (part->heading.length)
        text_printf(out, "%s\n", part->heading.bytes);
    if (open)
        text_printf(out, "%.*s\n", (int)open_bytes, body);
    if (folds)
        text_printf(out, "<details><summary>%s</summary>\n\n%.*s\n</details>\n\n",
                    word_count(shown_weight - weight_of(part, open),
                               str_format("%s%s", open ? "more " : "", part->noun)),
                    (int)(bytes_of(part, part->shown) - open_bytes), body + open_bytes);
    if (shown_weight < part->weight)
        text_printf(out, "*Left out to fit a comment: %s. `--format json` lists all.*\n\n",
                    word_count(part->weight - shown_weight, part->noun));
}

void page_write(Page *page, Text *out) {
    size_t count = 0, fixed = FRAME_BYTES;
    for (; count < page->count; count++) {
        size_t needed = page->items[count].heading.length + FRAME_BYTES;
        if (fixed + needed > PAGE_BYTES / 2)
            break;
        fixed += needed;
    }
    share_room(page->items, count, PAGE_BYTES - fixed);
    for (size_t i = 0; i < count; i++)
        write_part(&page->items[i], out);
    if (count < page->count)
        text_printf(out, "*Left out to fit a comment: %s. `--format json` lists all.*\n\n",
                    word_count(page->count - count, "more section"));
    if (ends_with(text_string(out), "\n\n"))
        text_truncate(out, out->length - 1);
}

void page_free(Page *page) {
    FOR_EACH (part, *page) {
        text_free(&part->heading);
        text_free(&part->body);
        VEC_FREE(&part->items);
    }
    VEC_FREE(page);
}

const char *markdown_status_mark(GateStatus status) {
    static const char *const marks[GATE_STATUS_COUNT] = {
        [GATE_PASSED] = "✅", [GATE_FAILED] = "❌", [GATE_UNSURE] = "⚠️"};
    return marks[status];
}
