/* Go or no-go, the table and the affected uses are plain HTML. The changes are data for
 * data/web/report.js, as for one release. */
#include "report/compat_report.h"
#include "report/html/diff.h"
#include "report/upgrade_report.h"
#include "report/verdict.h"
#include "report/wording.h"

enum { MOST_OPEN_GROUPS = 12, MOST_GAPS = 200, MOST_COMPATIBLE = 2000 };

static void add_count(size_t count, const char *tone, const char *noun, Text *out) {
    html_add(out, "<li class=\"%s\"><b>%s</b> %s</li>", count ? tone : "zero", html_number(count),
             noun);
}

static size_t count_breaks(const PackageUpgrade *package) {
    return package->counts[SEVERITY_ABI_BREAK] + package->counts[SEVERITY_API_BREAK];
}

static void add_decision(const UpgradeView *view, Text *out) {
    const Upgrade *upgrade = view->upgrade;
    Decision decision = upgrade_decision(view);
    UseCounts all = {0};
    size_t unchecked = 0, broken = 0, breaks = 0;
    FOR_EACH (package, upgrade->packages) {
        FOR_EACH (use, package->uses)
            ++*(use_is_blocker(use) ? &all.blockers : &all.others);
        breaks += count_breaks(package);
        unchecked += package->unchecked.count;
        broken += package->already_broken.count;
    }
    html_add(out,
             "<section id=\"verdict\" class=\"banner %s\"><p><strong>%s</strong> %s</p>\n"
             "<ul class=\"counts\">",
             html_status_tone(decision.tone), decision.heading, decision.reason);
    add_count(all.blockers, "abi-break", all.blockers == 1 ? "blocker" : "blockers", out);
    if (all.others || upgrade->has_consumer)
        add_count(all.others, "api-break", "to review", out);
    if (!upgrade->has_consumer)
        add_count(breaks, "api-break", breaks == 1 ? "break" : "breaks", out);
    if (upgrade->has_consumer) {
        add_count(unchecked, "risk", "unchecked", out);
        add_count(broken, "zero", "already broken", out);
    }
    html_add(out, "</ul></section>\n");
}

static bool has_section(const PackageUpgrade *package) {
    return package->uses.count || package->already_broken.count ||
           (!package->is_unread && !package_is_complete(package));
}

static void add_touched(const PackageUpgrade *package, bool own, Text *out) {
    html_add(out, "<td class=\"touched %s\">%s",
             count_uses(package, own).blockers ? "abi-break" : "api-break",
             word_use_counts(package, own));
}

static void add_row(const Upgrade *upgrade, const PackageUpgrade *package, Text *out) {
    Str number = html_number((size_t)(package - upgrade->packages.items));
    if (has_section(package))
        html_add(out, "<tr><td><a href=\"#uses-%s\">%s</a>", number, package->package);
    else if (diff_verdict(&package->diff))
        html_add(out, "<tr><td><a href=\"#package=%s\">%s</a>", number, package->package);
    else
        html_add(out, "<tr><td>%s", package->package);
    if (package->old_package)
        html_add(out, " <small>was %s</small>", package->old_package);
    const char *tone = package->is_unread ? "risk"
                       : package->status == PACKAGE_UNCHANGED
                           ? "zero"
                           : severity_names[package_verdict(package)];
    html_add(out, "<td>%s<td>%s<td><span class=\"tag %s\">%s</span>", package->versions[SIDE_OLD],
             package->versions[SIDE_NEW], tone, word_package_verdict(package));
    size_t breaks = count_breaks(package);
    html_add(out, "<td class=\"number\">%s", breaks ? html_number(breaks) : "");
    if (upgrade->has_consumer)
        add_touched(package, true, out);
    add_touched(package, false, out);
    html_add(out, "\n");
}

static void open_table(const Upgrade *upgrade, const char *id, Text *out) {
    html_add(
        out,
        "<div class=\"scroll\"><table id=\"%s\" class=\"packages\"><thead><tr><th>Package<th>Old"
        "<th>New<th>Verdict<th class=\"number\">Breaks",
        id);
    if (upgrade->has_consumer)
        html_add(out, "<th>Your code");
    html_add(out, "<th>Other packages<tbody>\n");
}

static void add_tables(const Upgrade *upgrade, const PackageRefs *differing, Text *out) {
    html_add(out, "<h2 class=\"part\">Packages <small>%s</small></h2>\n",
             word_package_counts(upgrade));
    if (differing->count) {
        open_table(upgrade, "packages", out);
        FOR_EACH (package, *differing)
            add_row(upgrade, *package, out);
        html_add(out, "</table></div>\n");
    }
    if (differing->count == upgrade->packages.count)
        return;
    html_add(out, "<details class=\"more\"><summary>%s</summary>",
             word_count(upgrade->packages.count - differing->count, "unchanged package"));
    open_table(upgrade, "unchanged", out);
    FOR_EACH (package, upgrade->packages)
        if (!package_is_shown(package))
            add_row(upgrade, package, out);
    html_add(out, "</table></div></details>\n");
}

static void add_group(const UpgradeView *view, const AffectedGroup *group, Text *out) {
    const AffectedUse *use = group->first;
    const char *tone = use_is_blocker(use) ? "abi-break" : !use->change.name ? "risk" : "api-break";
    html_add(out, "<li class=\"use\"><span class=\"tag %s\">%s</span><div><p>", tone,
             word_use_effect(use->effect));
    bool is_listed = !view->upgrade->has_consumer || !use->user || use_is_blocker(use);
    if (use->change.name && is_listed)
        html_add(out, "<a href=\"#finding=%s\"><code>%s</code></a>", change_id(&use->change),
                 use->problem.name);
    else
        html_add(out, "<code>%s</code>", use->problem.name);
    html_add(out, ": %s</p>\n", group->reason);
    if (group->fix)
        html_add(out, "<p class=\"fix\">Fix: %s</p>\n", group->fix);
    html_add(out, "<p class=\"places\">");
    FOR_EACH (place, group->places)
        html_add(out, "<code>%s</code> ", *place);
    html_add(out, "<small>%s%s%s</small></p></div></li>\n",
             use->problem.stage ? word_stage(use->problem.stage) : "", use->user ? " in " : "",
             use->user);
}

/* Blockers are always in sight. After the first `open` groups, the others fold. */
static void add_uses(const UpgradeView *view, const PackageUpgrade *package,
                     const AffectedUses *uses, size_t open, const char *noun, Text *out) {
    AUTO(affected_groups_free)
    AffectedGroups groups = group_affected(package, uses, &view->use_paths);
    AUTO(text_free) Text shown = {0}, folded = {0};
    size_t others = 0, hidden = 0;
    FOR_EACH (group, groups) {
        bool folds = !use_is_blocker(group->first) && others++ >= open;
        hidden += folds ? group->places.count : 0;
        add_group(view, group, folds ? &folded : &shown);
    }
    if (shown.length)
        text_printf(out, "<ul class=\"uses\">%s</ul>\n", shown.bytes);
    if (!hidden)
        return;
    html_add(out, "<details class=\"more\"><summary>%s</summary>", word_count(hidden, noun));
    text_printf(out, "<ul class=\"uses\">%s</ul></details>\n", folded.bytes);
}

static void add_unread(const Diff *diff, Text *out) {
    size_t count = diff_unread_count(diff), shown = 0;
    if (!count)
        return;
    html_add(out,
             "<details class=\"more\"><summary>%s not read, and may have changed</summary><ul>",
             word_count(count, "part"));
    FOR_EACH (gap, diff->gaps)
        if (gap->is_unread && shown++ < MOST_GAPS)
            html_add(out, "<li><small>%s</small></li>\n", word_gap(gap));
    if (count > MOST_GAPS)
        html_add(out, "<li><small>and %s more</small></li>", html_number(count - MOST_GAPS));
    html_add(out, "</ul></details>\n");
}

static void add_section(const UpgradeView *view, const PackageUpgrade *package, Text *out) {
    Str number = html_number((size_t)(package - view->upgrade->packages.items));
    html_add(out, "<section id=\"uses-%s\" class=\"package\"><h2 class=\"part\">%s", number,
             word_package_move(view, package));
    if (view->upgrade->is_of_stacks && diff_verdict(&package->diff))
        html_add(out, " <small><a href=\"#package=%s\">its changes</a></small>", number);
    html_add(out, "</h2>\n");
    add_uses(view, package, &package->uses, MOST_OPEN_GROUPS, "more use", out);
    add_uses(view, package, &package->unchecked, 0, "unchecked use", out);
    add_uses(view, package, &package->already_broken, 0, "already broken use", out);
    add_unread(&package->diff, out);
    html_add(out, "</section>\n");
}

static void add_notes(const Upgrade *upgrade, Text *out) {
    AUTO_VEC StrVec notes = word_upgrade_notes(upgrade, SIZE_MAX);
    if (!notes.count)
        return;
    html_add(out, "<h2 class=\"part\">Not checked</h2><ul id=\"notes\">\n");
    FOR_EACH (note, notes)
        html_add(out, "<li>%s</li>\n", *note);
    html_add(out, "</ul>\n");
}

/* A stack may gain a hundred thousand names, which would be most of the page. Returns a remark for
 * the package's heading. */
static Str drop_many_compatible(Outline *outline) {
    size_t count = outline->counts[SEVERITY_COMPATIBLE], kept = 0;
    if (count <= MOST_COMPATIBLE)
        return "";
    FOR_EACH (block, outline->blocks) {
        if (block->severity == SEVERITY_COMPATIBLE && kept)
            VEC_FREE(&block->changes);
        else
            outline->blocks.items[kept++] = *block;
    }
    outline->blocks.count = kept;
    return str_format("; of its %s compatible changes, only --package shows all",
                      html_number(count));
}

static void add_changes(const UpgradeView *view, const PackageRefs *packages, HtmlPage *page) {
    const Upgrade *upgrade = view->upgrade;
    page_data_list(&page->data, "layouts");
    json_t *causes = page_data_list(&page->data, "causes");
    json_t *list = page_data_list(&page->data, "packages");
    FOR_EACH (package, *packages) {
        DiffView own = upgrade_package_view(view, *package);
        AUTO(outline_free) Outline outline = outline_diff(own.diff, own.with_private, true);
        Str title = str_format("%s%s", word_package_move(view, *package),
                               upgrade->packages.count > 1 ? drop_many_compatible(&outline) : "");
        html_diff_causes(&own, &outline, &page->data);
        Str number = html_number((size_t)(*package - upgrade->packages.items));
        if (upgrade->is_of_stacks && outline.blocks.count)
            json_array_append_new(
                list,
                json_pack("[o, I]", PAGE_DATA_ROW(&page->data, number, (*package)->package, title),
                          (json_int_t)outline.blocks.count));
    }
    if (json_array_size(causes))
        html_add(&page->body,
                 "<h2 class=\"part\">%s</h2><noscript><p>The list of changes needs "
                 "JavaScript.</p></noscript>\n",
                 upgrade->has_consumer ? "The changes behind these uses" : "All changes");
}

void upgrade_write_html(const UpgradeView *view, Text *out) {
    const Upgrade *upgrade = view->upgrade;
    AUTO(html_page_free) HtmlPage page = {0};
    html_diff_begin(upgrade_title(view, SIDE_OLD), upgrade_title(view, SIDE_NEW), &page);
    add_decision(view, &page.body);
    AUTO_VEC PackageRefs packages = packages_worst_first(upgrade);
    if (upgrade->is_of_stacks)
        add_tables(upgrade, &packages, &page.body);
    FOR_EACH (package, packages)
        if (has_section(*package))
            add_section(view, *package, &page.body);
    add_notes(upgrade, &page.body);
    add_changes(view, &packages, &page);
    html_page_write(&page, out);
}
