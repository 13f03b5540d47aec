/* A comment for a pull request that bumps a lock file: go or no-go, the table, what touches code,
 * and each package's breaks in the room that is left. */
#include "report/markdown/diff.h"
#include "report/markdown/inline.h"
#include "report/markdown/page.h"
#include "report/upgrade_report.h"
#include "report/wording.h"

enum { UNFOLDED_BLOCKERS = 15, UNFOLDED_OTHERS = 3, UNFOLDED_NOTES = 6, LIST_WIDTH = 300 };

/* A project has hundreds, which would fill every comment. */
enum { MOST_UNCHECKED = 20 };

/* A pipe ends a table's cell even inside a code span, unless it is escaped. */
static Str cell_code(Str text) {
    AUTO(text_free) Text cell = {0};
    for (const char *at = text ? markdown_code(text) : ""; *at; at++)
        text_printf(&cell, "%s%c", *at == '|' ? "\\" : "", *at);
    return text_intern(&cell);
}

static void add_table(const Upgrade *upgrade, const PackageRefs *packages, Page *page) {
    Part *part = page_add(page, "package", SIZE_MAX);
    part->shares = 30;
    const char *own = upgrade->has_consumer ? " Your code |" : "";
    if (packages->count)
        text_printf(&part->body, "| Package | Old | New | Verdict |%s Other packages |\n%s%s\n",
                    own, "|---|---|---|---|---|", *own ? "---|" : "");
    FOR_EACH (slot, *packages) {
        const PackageUpgrade *package = *slot;
        text_printf(&part->body, "| %s%s | %s | %s | %s |", cell_code(package->package),
                    package->old_package ? str_format(", was %s", cell_code(package->old_package))
                                         : "",
                    cell_code(package->versions[SIDE_OLD]), cell_code(package->versions[SIDE_NEW]),
                    word_package_verdict(package));
        if (*own)
            text_printf(&part->body, " %s |", word_use_counts(package, true));
        text_printf(&part->body, " %s |\n", word_use_counts(package, false));
        part_end_item(part, 1);
    }
}

/* markdown_prose drops the space that a sentence starts with. */
static Str markdown_rest(Str text) {
    return *text ? str_format("%s%s", *text == ' ' ? " " : "", markdown_prose(text)) : text;
}

static void write_group(const PackageUpgrade *package, const AffectedGroup *group, Text *out) {
    const AffectedUse *use = group->first;
    const Change *change = &use->change;
    text_printf(out, "- **%s**%s%s: %s · %s%s\n", markdown_code(use->problem.name),
                package->package ? " of " : "",
                package->package ? markdown_code(package->package) : "",
                markdown_prose(group->reason), markdown_code(group->places.items[0]),
                markdown_rest(word_group_rest(group)));
    if (change->before && change->after)
        markdown_sides(out, &change, 1);
    markdown_note(out, "Fix: ", markdown_prose(group->fix));
}

typedef enum Section { SECTION_BLOCKERS, SECTION_REVIEW, SECTION_UNCHECKED } Section;

static void add_uses(const UpgradeView *view, const PackageRefs *packages, Section section,
                     Page *page) {
    static const char *const headings[] = {
        [SECTION_BLOCKERS] = "### Blockers\n\nThese uses worked, and now fail.\n",
        [SECTION_REVIEW] = "### To review\n\nThese may behave differently, or fail if they run.\n",
        [SECTION_UNCHECKED] = "### Unchecked uses\n"};
    static const size_t shares[] = {30, 6, 1}, unfolded[] = {UNFOLDED_BLOCKERS, UNFOLDED_OTHERS, 0};
    Part *part = NULL;
    FOR_EACH (package, *packages) {
        AUTO(affected_groups_free)
        AffectedGroups groups = group_affected(
            *package, section == SECTION_UNCHECKED ? &(*package)->unchecked : &(*package)->uses,
            &view->use_paths);
        FOR_EACH (group, groups) {
            if (use_is_blocker(group->first) != (section == SECTION_BLOCKERS))
                continue;
            if (!part) {
                part = page_add(page, "use", unfolded[section]);
                part->shares = shares[section];
                text_add(&part->heading, headings[section]);
            }
            if (section == SECTION_UNCHECKED && part->items.count == MOST_UNCHECKED) {
                part->weight += group->places.count;
                continue;
            }
            if (part_has_room(part))
                write_group(*package, group, &part->body);
            part_end_item(part, group->places.count);
        }
    }
}

static void add_notes(const Upgrade *upgrade, Page *page) {
    AUTO_VEC StrVec notes = word_upgrade_notes(upgrade, LIST_WIDTH);
    FOR_EACH (package, upgrade->packages)
        if (!package->is_unread && diff_unread_count(&package->diff))
            VEC_PUSH(&notes, str_format("Not read, and may have changed: %s of %s",
                                        word_count(diff_unread_count(&package->diff), "part"),
                                        package->package ? package->package : "the release"));
    if (!notes.count)
        return;
    Part *part = page_add(page, "note", UNFOLDED_NOTES);
    part->shares = 6;
    text_add(&part->heading, "### Not checked\n");
    FOR_EACH (note, notes)
        part_add_line(part, markdown_prose(*note));
}

static void add_breaks(const UpgradeView *view, const PackageUpgrade *package, Page *page) {
    if (diff_verdict(&package->diff) < SEVERITY_RISK)
        return;
    DiffView own = upgrade_package_view(view, package);
    AUTO(outline_free) Outline outline = outline_diff(&package->diff, own.with_private, true);
    Part *part = page_add(page, "change", 0);
    text_printf(&part->heading, "### %s\n\n%s.\n", markdown_code(word_package_move(view, package)),
                word_severity_counts(outline.counts));
    FOR_EACH (block, outline.blocks) {
        if (block->severity < SEVERITY_RISK)
            continue;
        if (part_has_room(part))
            markdown_block(&own, block, &part->body);
        part_end_item(part, block->changes.count);
    }
}

void upgrade_write_markdown(const UpgradeView *view, Text *out) {
    const Upgrade *upgrade = view->upgrade;
    AUTO(page_free) Page page = {0};
    Decision decision = upgrade_decision(view);
    Text *head = &page_add(&page, "package", 0)->heading;
    text_printf(head, "## %s → %s\n\n%s **%s.** %s\n\nVerdict: %s.",
                markdown_code(upgrade_title(view, SIDE_OLD)),
                markdown_code(upgrade_title(view, SIDE_NEW)), markdown_status_mark(decision.tone),
                decision.heading, markdown_prose(decision.reason), word_upgrade_verdict(upgrade));
    text_add(head, upgrade->is_of_stacks
                       ? str_format(" Packages: %s.\n", word_package_counts(upgrade))
                       : "\n");
    AUTO_VEC PackageRefs packages = packages_worst_first(upgrade);
    if (upgrade->is_of_stacks)
        add_table(upgrade, &packages, &page);
    for (Section section = SECTION_BLOCKERS; section <= SECTION_UNCHECKED; section++)
        add_uses(view, &packages, section, &page);
    add_notes(upgrade, &page);
    FOR_EACH (package, packages)
        if (!upgrade->has_consumer)
            add_breaks(view, *package, &page);
    page_write(&page, out);
}
