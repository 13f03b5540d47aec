#include "report/markdown/block.h"

#include "report/gate_wording.h"
#include "report/markdown/inline.h"
#include "report/wording.h"

enum { GROUP_BYTES = 700, LIST_BYTES = 160, MOST_HINTS = 3 };

/* "field removed" */
static Str word_kind(ChangeKind kind) {
    AUTO(text_free) Text words = {0};
    for (const char *at = rules[kind].kind; *at; at++)
        text_add_n(&words, *at == '-' ? " " : at, 1);
    return text_intern(&words);
}

/* Under the other headings, the severity goes without saying. */
static void end_title(const Block *block, Text *out) {
    if (block->is_accepted || !block->is_public)
        text_printf(out, " · %s", severity_names[block->severity]);
    else if ((block_digest(block).impact & IMPACT_BOTH) == IMPACT_BOTH)
        text_add(out, " · breaks source too");
    text_add_char(out, '\n');
}

static void write_hints(const Block *block, Text *out) {
    /* In a long list, one hint shows the pattern. */
    size_t most = block->is_group && block->changes.count > MOST_HINTS ? 1 : MOST_HINTS;
    AUTO(map_free) Map said = {0};
    FOR_EACH (change, block->changes) {
        Str hint = word_hint((*change)->hint);
        if (!hint || !map_add(&said, hint) || said.count > most)
            continue;
        Str label = block->is_group ? str_format("Hint for %s: ", markdown_code((*change)->name))
                                    : "Hint: ";
        markdown_note(out, label, markdown_prose(hint));
    }
    if (said.count > most)
        text_printf(out, "  - And %s\n", word_count(said.count - most, "more hint"));
}

static void write_group(const DiffView *view, const Block *block, Text *out) {
    const Change *first = block->changes.items[0];
    bool is_python = first->space == SPACE_PYTHON;
    AUTO(map_free) Map seen = {0};
    AUTO_VEC StrVec names = {0};
    FOR_EACH (change, block->changes)
        if (map_add(&seen, (*change)->name))
            VEC_PUSH(&names, (*change)->name);
    text_printf(out, "- **%zu × %s**", block->changes.count, word_kind(first->kind));
    if (block->place)
        text_printf(out, "%s %s", is_python ? ":" : " in",
                    markdown_code(block->place == first->file ? diff_view_path(view, first)
                                                              : block->place));
    end_title(block, out);
    if (first->impact && first->before && first->after && !is_python)
        markdown_sides(out, &first, 1);
    bool is_one_member = is_python && block->place;
    markdown_note(out, is_one_member ? "In " : "",
                  markdown_names((StrList){names.items, names.count},
                                 is_one_member ? LIST_BYTES : GROUP_BYTES));
}

/* "field removed `a`, `b`; field added `c`" */
static void write_kinds(const Block *block, Text *out) {
    AUTO(map_free) Map written = {0};
    FOR_EACH (change, block->changes) {
        ChangeKind kind = (*change)->kind;
        if (!map_add(&written, &rules[kind]))
            continue;
        AUTO_VEC StrVec members = {0};
        AUTO(map_free) Map seen = {0}; /* overloads share their parameters' names */
        FOR_EACH (other, block->changes)
            if ((*other)->kind == kind && (*other)->member && map_add(&seen, (*other)->member))
                VEC_PUSH(&members, (*other)->member);
        text_printf(out, "%s %s", written.count > 1 ? ";" : ":", word_kind(kind));
        if (members.count)
            text_printf(out, " %s",
                        markdown_names((StrList){members.items, members.count}, LIST_BYTES));
    }
}

static void write_name(const DiffView *view, const Block *block, Text *out) {
    const Change *first = block->changes.items[0];
    text_printf(out, "- **%s**", markdown_code(first->name));
    write_kinds(block, out);
    /* The line of what is gone is one of the old file, and would send the reader astray. */
    uint32_t line = first->before && !first->after && !first->member ? 0 : first->line;
    if (first->file && first->line)
        text_printf(out, " · %s", markdown_code(word_place(diff_view_path(view, first), line)));
    else if (first->space == SPACE_SYMBOL && first->owner)
        text_printf(out, " · %s", markdown_code(first->owner));
    end_title(block, out);
    markdown_sides(out, block->changes.items, block->changes.count);
    markdown_note(out, "Effect: ", markdown_prose(block_details(block)));
    markdown_note(out, "Affects ", markdown_names(block_digest(block).affects, LIST_BYTES));
}

void markdown_block(const DiffView *view, const Block *block, Text *out) {
    (block->is_group ? write_group : write_name)(view, block, out);
    if (!block->is_group || block->severity > SEVERITY_COMPATIBLE) {
        markdown_note(
            out, "Note: ", markdown_prose(word_circumstances(block_digest(block).circumstances)));
        write_hints(block, out);
    }
    if (block->is_accepted)
        markdown_note(out, "**Accepted:** ",
                      markdown_prose(word_acceptance(block->changes.items[0]->accepted)));
}
