#include "report/compat_report.h"
#include "report/history_wording.h"
#include "report/html/page.h"
#include "report/wording.h"

static void open_table(const char *heading, Text *out) {
    html_add(out,
             "<h3>%s</h3><div class=\"scroll\"><table><thead><tr><th>Versions<th>Name<th>Why"
             "<th>Where<tbody>\n",
             heading);
}

static void add_row(const VersionRanges *versions, Str name, Str reason, Str place, Text *out) {
    html_add(out, "<tr><td>%s<td><code>%s</code><td>%s<td><small>%s</small>\n",
             word_ranges(versions), name, reason, place);
}

static void add_blockers(const char *heading, const BlockerVec *blockers, Text *out) {
    if (!blockers->count)
        return;
    open_table(heading, out);
    FOR_EACH (blocker, *blockers) {
        const Problem *problem = &blocker->problem;
        add_row(&blocker->versions, problem->name, word_problem(problem),
                word_place(problem->file, problem->line), out);
    }
    html_add(out, "</table></div>\n");
}

static void add_risks(const PackageFit *fit, Text *out) {
    if (!fit->risks.count)
        return;
    open_table("Risks", out);
    FOR_EACH (risk, fit->risks)
        add_row(&risk->versions, risk->name, word_risk(risk), word_place(risk->file, risk->line),
                out);
    html_add(out, "</table></div>\n");
}

static void add_fit(const PackageFit *fit, Text *out) {
    Str against = fit->against;
    bool fails = fit_fails(fit);
    html_add(out, "<section class=\"banner %s\"><h2>%s <small>%s used, %s stored</small></h2>\n",
             fails ? "abi-break" : "compatible", word_history(fit->package, fit->variant),
             word_count(fit->uses, "name"), word_count(fit->stored, "version"));
    if (against)
        html_add(out, "<p><strong>%s</strong> %s</p>\n", against,
                 fails ? word_count(fit->blockers.count, "blocker") : "no known blocker");
    html_add(out, "<p>%s <b>%s</b></p>\n", fit->works.count ? "No known blocker in" : "Blocked in",
             fit->works.count ? word_ranges(&fit->works) : "every stored version");
    if (fit->specifier && *fit->specifier)
        html_add(out, "<p>Require <code>%s%s</code></p>\n", fit->package, fit->specifier);
    FOR_EACH (loose, fit->loose_requirements)
        html_add(out, "<p><code>%s</code> admits failing versions: %s <small>%s</small></p>\n",
                 loose->text, word_ranges(&loose->failing), word_place(loose->file, loose->line));
    html_add(out, "</section>\n");
    add_blockers("Blockers", &fit->blockers, out);
    add_blockers("Unchecked, so no known blocker is not proof", &fit->unchecked, out);
    add_risks(fit, out);
}

void compat_write_html(const Compatibility *result, Text *out) {
    AUTO(html_page_free) HtmlPage page = {.title = str_intern("Which versions work?")};
    html_add(&page.body, "<h1>%s</h1>\n", page.title);
    FOR_EACH (fit, result->packages)
        add_fit(fit, &page.body);
    if (!result->packages.count)
        html_add(&page.body, "<p>%s</p>\n", word_no_use(result));
    if (result->unstored.count)
        html_add(&page.body, "<p>%s</p>\n", word_unstored(result));
    FOR_EACH (gap, result->gaps)
        html_add(&page.body, "<p>Not read in full: <code>%s</code> %s</p>\n", gap->subject,
                 gap->reason);
    html_page_write(&page, out);
}
