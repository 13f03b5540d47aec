/* Which releases a consumer works with, as a pull-request comment. */
#include "report/compat_report.h"
#include "report/markdown/inline.h"
#include "report/markdown/page.h"
#include "report/wording.h"

enum { UNFOLDED_BLOCKERS = 15, UNFOLDED_OTHERS = 3 };

/* The same failure in several places is written once, with its first place. */
static void add_uses(const BlockerVec *uses, const char *heading, size_t unfolded, Page *page) {
    if (!uses->count)
        return;
    Part *part = page_add(page, "use", unfolded);
    text_add(&part->heading, heading);
    AUTO(map_free) Map places = {0};
    AUTO(map_free) Map written = {0};
    FOR_EACH (use, *uses)
        ++*map_counter(&places, blocker_key(use));
    FOR_EACH (use, *uses) {
        if (!map_add(&written, blocker_key(use)))
            continue;
        const Problem *problem = &use->problem;
        size_t count = map_number(&places, blocker_key(use));
        text_printf(&part->body, "- **%s** with %s: %s · %s%s\n", markdown_code(problem->name),
                    markdown_prose(word_ranges(&use->versions)),
                    markdown_prose(word_problem(problem)),
                    markdown_code(word_place(problem->file, problem->line)),
                    count > 1 ? str_format(" and %s", word_count(count - 1, "other place")) : "");
        part_end_item(part, count);
    }
}

static void add_risks(const PackageFit *fit, Page *page) {
    if (!fit->risks.count)
        return;
    Part *part = page_add(page, "use", UNFOLDED_OTHERS);
    text_add(&part->heading, "### Risks\n");
    FOR_EACH (risk, fit->risks)
        part_add_line(part, str_format("**%s** with %s: %s · %s", markdown_code(risk->name),
                                       markdown_prose(word_ranges(&risk->versions)),
                                       markdown_prose(word_risk(risk)),
                                       markdown_code(word_place(risk->file, risk->line))));
}

static void add_fit(const PackageFit *fit, Page *page) {
    Part *part = page_add(page, "requirement", UNFOLDED_BLOCKERS);
    text_printf(&part->heading, "## %s\n\n%s %s\n\n%s used, %s stored.\n",
                markdown_code(fit->package), fit_fails(fit) ? "❌" : "✅",
                markdown_prose(word_fit(fit)), word_count(fit->uses, "name"),
                word_count(fit->stored, "version"));
    FOR_EACH (loose, fit->loose_requirements)
        part_add_line(part, str_format("**Warning:** %s admits failing versions: %s · %s",
                                       markdown_code(loose->text),
                                       markdown_prose(word_ranges(&loose->failing)),
                                       markdown_code(word_place(loose->file, loose->line))));
    add_uses(&fit->blockers, "### Blockers\n", UNFOLDED_BLOCKERS, page);
    add_uses(&fit->unchecked, "### Unchecked\n\nFor these uses, no known blocker is not proof.\n",
             UNFOLDED_OTHERS, page);
    add_risks(fit, page);
}

void compat_write_markdown(const Compatibility *result, Text *out) {
    AUTO(page_free) Page page = {0};
    /* Failing packages first, since the last ones may not fit. */
    for (int failing = 1; failing >= 0; failing--)
        FOR_EACH (fit, result->packages)
            if (fit_fails(fit) == failing)
                add_fit(fit, &page);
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
