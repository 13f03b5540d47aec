/* Which releases a consumer works with, as a pull-request comment. */
#include "report/compat_report.h"
#include "report/markdown/inline.h"
#include "report/markdown/page.h"
#include "report/wording.h"

enum { UNFOLDED_BLOCKERS = 15, UNFOLDED_OTHERS = 3 };

/* Adds and frees the groups. */
static void add_groups(UseGroups groups, const char *heading, size_t unfolded, Page *page) {
    Part *part = groups.count ? page_add(page, "use", unfolded) : NULL;
    if (part)
        text_add(&part->heading, heading);
    for (size_t i = 0; part && i < groups.count; i++) {
        const UseGroup *group = &groups.items[i];
        text_printf(&part->body, "- **%s** with %s: %s · %s%s%s\n", markdown_code(group->name),
                    markdown_prose(group->versions), markdown_prose(group->reason),
                    markdown_code(group->places.items[0]), word_other_places(group),
                    group->stage ? str_format(" · %s", word_stage(group->stage)) : "");
        part_end_item(part, group->places.count);
    }
    use_groups_free(&groups);
}

static const char *sign_of(bool fails, bool has_doubt) {
    return fails ? "❌" : has_doubt ? "⚠️" : "✅";
}

static void add_fit(const PackageFit *fit, Page *page) {
    Part *part = page_add(page, "requirement", UNFOLDED_BLOCKERS);
    text_printf(&part->heading, "## %s\n\n%s %s\n\n%s.\n", markdown_code(fit->package),
                sign_of(fit_fails(fit), fit->risks.count || fit->unchecked.count),
                markdown_prose(word_fit(fit)), word_fit_counts(fit));
    for (Stage stage = STAGE_IMPORT; fit_has_stages(fit) && stage < STAGE_COUNT; stage++)
        part_add_line(part, str_format("%s: %s", word_stages_up_to(stage),
                                       markdown_prose(word_stage_range(fit, stage))));
    FOR_EACH (loose, fit->loose_requirements)
        part_add_line(part, str_format("**Warning:** %s admits failing versions: %s · %s",
                                       markdown_code(loose->text),
                                       markdown_prose(word_ranges(&loose->failing)),
                                       markdown_code(word_place(loose->file, loose->line))));
    add_groups(group_blockers(&fit->blockers), "### Blockers\n", UNFOLDED_BLOCKERS, page);
    add_groups(group_risks(fit), "### Risks\n", UNFOLDED_OTHERS, page);
    add_groups(group_blockers(&fit->unchecked),
               "### Unchecked\n\nFor these uses, no known blocker is not proof.\n", UNFOLDED_OTHERS,
               page);
}

void compat_write_markdown(const Compatibility *result, Text *out) {
    AUTO(page_free) Page page = {0};
    AUTO_VEC FitRefs fits = fits_worst_first(result);
    text_printf(&page_add(&page, "package", 0)->heading, "%s **%s**\n",
                sign_of(compat_status(result) == GATE_FAILED, outcome_has_doubt(result)),
                markdown_prose(word_outcome(result)));
    FOR_EACH (fit, fits)
        add_fit(*fit, &page);
    if (!result->packages.count)
        text_printf(&page_add(&page, "package", 0)->heading, "%s\n",
                    markdown_prose(word_no_use(result)));
    if (result->unstored.count) {
        Part *part = page_add(&page, "name", UNFOLDED_BLOCKERS);
        text_add(&part->heading, "## Not stored, so not checked\n");
        FOR_EACH (name, result->unstored)
            part_add_line(part, markdown_code(*name));
    }
    if (result->gaps.count) {
        Part *part = page_add(&page, "file", UNFOLDED_OTHERS);
        text_add(&part->heading, "## Not read in full\n");
        FOR_EACH (gap, result->gaps)
            part_add_line(part, str_format("%s: %s", markdown_code(gap->subject),
                                           markdown_prose(gap->reason)));
    }
    page_write(&page, out);
}
