/* A pull-request comment that reads as release notes: the verdict, causes from worst, then gaps. */
#include "report/gate_wording.h"
#include "report/markdown/block.h"
#include "report/markdown/inline.h"
#include "report/markdown/page.h"
#include "report/verdict.h"
#include "report/wording.h"

enum { UNFOLDED_BLOCKS = 10, UNFOLDED_GROUPS = 6, UNFOLDED_GAPS = 3, MOST_TO_PASTE = 10 };

static const char *const headings[] = {
    [SEVERITY_COMPATIBLE] = "### Compatible changes\n",
    [SEVERITY_RISK] = "### Risks\n\nIt builds and loads, but may behave differently.\n",
    [SEVERITY_API_BREAK] = "### API breaks\n\nSource that worked must change.\n",
    [SEVERITY_ABI_BREAK] =
        "### ABI breaks\n\nPrograms built against the old release fail or misbehave.\n",
};

static void write_verdict(const DiffView *view, const Outline *outline, Text *out) {
    static const char *const marks[GATE_STATUS_COUNT] = {
        [GATE_PASSED] = "✅", [GATE_FAILED] = "❌", [GATE_UNSURE] = "⚠️"};
    const Diff *diff = view->diff;
    GateStatus status = diff_view_status(view);
    text_printf(out, "## %s → %s\n\n", markdown_code(diff_view_title(view, SIDE_OLD)),
                markdown_code(diff_view_title(view, SIDE_NEW)));
    if (view->gate)
        text_printf(out, "%s **%s**\n\n%s.", marks[status], word_gate_status(view->gate),
                    word_verdict(view, outline));
    else
        text_printf(out, "%s**%s.**", status == GATE_UNSURE ? "⚠️ " : "",
                    word_verdict(view, outline));
    text_printf(out, " Evidence: %s",
                diff->evidence ? word_evidence(diff->evidence) : "none in common");
    if (diff->gaps.count)
        text_printf(out, "; %s, listed below", word_count(diff->gaps.count, "gap"));
    text_add(out, ".\n");
}

static void add_notes(const Gate *gate, Part *part) {
    static const char *const labels[] = {
        [NOTE_ADVICE] = "", [NOTE_WARNING] = "**Warning:** ", [NOTE_ERROR] = "**Error:** "};
    AUTO_VEC GateNotes notes = word_gate_notes(gate);
    FOR_EACH (note, notes) {
        Str place = note->file
                        ? str_format(" · %s", markdown_code(word_place(note->file, note->line)))
                        : "";
        part_add_line(part,
                      str_format("%s%s%s", labels[note->level], markdown_prose(note->text), place));
    }
}

/* For a report too long to take in. It counts all, whatever the sections have room for. */
static void add_summary(const Outline *outline, Page *page) {
    enum { FEWEST_CHANGES = 30, KINDS_WIDTH = 160 };
    const size_t *counts = outline->counts;
    if (counts[SEVERITY_ABI_BREAK] + counts[SEVERITY_API_BREAK] + counts[SEVERITY_RISK] <
        FEWEST_CHANGES)
        return;
    Text *out = &page_add(page, "change", 0)->heading;
    text_add(out, "| Severity | Changes | Most frequent kinds |\n|---|--:|---|\n");
    for (Severity severity = SEVERITY_ABI_BREAK; severity > SEVERITY_NONE; severity--) {
        AUTO_VEC StrVec kinds = outline_kinds(outline, severity);
        if (kinds.count)
            text_printf(out, "| %s | %zu | %s |\n", severity_names[severity], counts[severity],
                        word_list((StrList){kinds.items, kinds.count}, KINDS_WIDTH));
    }
}

static const char *heading_of(const Block *block) {
    if (!block->is_public)
        return "### Private names\n\nThese are no part of the verdict.\n";
    return block->is_accepted
               ? "### Accepted changes\n\nThey pass the check, but users meet them all the same.\n"
               : headings[block->severity];
}

/* Breaks get most of the room; a group says much in little of it. */
static size_t shares_of(const Block *block) {
    if (!block->is_public || block->severity == SEVERITY_COMPATIBLE)
        return 1;
    size_t shares = block->severity == SEVERITY_RISK ? 1 : 3;
    return block->is_group ? shares : 2 * shares;
}

/* Groups are a part of their own: they come last, but stand for most of the changes. */
static void add_section(const DiffView *view, const Block *first, const Block *end, Page *page) {
    const char *heading = heading_of(first);
    for (int groups = 0; groups <= 1; groups++) {
        Part *part = NULL;
        for (const Block *block = first; block < end; block++) {
            if (block->is_group != groups)
                continue;
            if (!part) {
                part = page_add(page, "change", groups ? UNFOLDED_GROUPS : UNFOLDED_BLOCKS);
                part->shares = shares_of(block);
                text_add(&part->heading, heading);
                heading = "#### Across many names\n";
            }
            if (part_has_room(part))
                markdown_block(view, block, &part->body);
            part_end_item(part, block->changes.count);
        }
    }
}

static void add_gaps(const Diff *diff, Page *page) {
    if (!diff->gaps.count)
        return;
    Part *part = page_add(page, "gap", UNFOLDED_GAPS);
    text_add(&part->heading, "### Gaps\n\nWhat could not be read or compared.\n");
    FOR_EACH (gap, diff->gaps)
        part_add_line(part, markdown_prose(word_gap(gap)));
}

/* Foreign text is only in the comments that end the YAML's lines, so it cannot close the fence. */
static void add_entries_to_paste(const DiffView *view, Page *page) {
    const Gate *gate = view->gate;
    Str entries = word_entries_to_paste(view->diff, gate, MOST_TO_PASTE);
    if (!entries)
        return;
    Part *part = page_add(page, "change", 1);
    size_t listed = gate->failures < MOST_TO_PASTE ? gate->failures : MOST_TO_PASTE;
    text_printf(&part->heading, "### If this is intended\n\nAccept %s in %s, with a reason:\n",
                listed < gate->failures ? str_format("the first %zu changes", listed)
                                        : "each change",
                gate->configuration ? markdown_code(gate->configuration) : "the configuration");
    text_printf(&part->body, "```yaml\n%s```\n", entries);
    part_end_item(part, listed);
}

void diff_write_markdown(const DiffView *view, Terminal *terminal) {
    AUTO(outline_free) Outline outline = outline_diff(view->diff, view->with_private, true);
    AUTO(page_free) Page page = {0};
    Part *head = page_add(&page, "note", UNFOLDED_BLOCKS);
    write_verdict(view, &outline, &head->heading);
    if (view->gate)
        add_notes(view->gate, head);
    add_summary(&outline, &page);
    const Block *blocks = outline.blocks.items;
    for (size_t first = 0, end = 0; first < outline.blocks.count; first = end) {
        while (end < outline.blocks.count &&
               str_equal(heading_of(&blocks[end]), heading_of(&blocks[first])))
            end++;
        add_section(view, blocks + first, blocks + end, &page);
    }
    add_gaps(view->diff, &page);
    if (view->gate)
        add_entries_to_paste(view, &page);
    if (outline.private_count && !view->with_private)
        text_printf(&page_add(&page, "change", 0)->heading, "*`--all` adds %s to private names.*\n",
                    word_count(outline.private_count, "change"));
    page_write(&page, terminal->out);
}
