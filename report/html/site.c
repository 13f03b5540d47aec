#include "report/html/site.h"

#include "report/history_wording.h"
#include "report/html/diff.h"
#include "report/html/when.h"
#include "report/wording.h"
#include "support/path.h"

#include <string.h>

static const char front_page[] = "index.html";
static const char way_up[] = "../../"; /* from a history's folder */

static Error *write_page(Site *site, Str name, HtmlPage *page) {
    AUTO(text_free) Text document = {0};
    html_page_write(page, &document);
    return site_folder_write(&site->folder, name, &document);
}

Error *site_start(const Site *site) {
    return site_folder_claim(&site->folder, front_page);
}

static Error *write_report(Site *site, SiteRelease *release, const Snapshot *old,
                           const Snapshot *new) {
    AUTO(diff_free) Diff diff = {0};
    diff_snapshots(old, new, &diff);
    DiffView view = {.diff = &diff, .old = old, .new = new, .with_private = site->with_private};
    AUTO(outline_free) Outline outline = outline_diff(&diff, site->with_private, true);
    release->previous = old->release.version;
    release->report = str_format("%s/v%s.html", release->folder, site_slug(release->version));
    release->gaps = diff.gaps.count;
    memcpy(release->counts, outline.counts, sizeof release->counts);
    AUTO(html_page_free) HtmlPage page = {0};
    html_add(&page.trail, "<a href=\"%s%s\">All packages</a><a href=\"%s\">%s</a>", way_up,
             front_page, front_page, release->history);
    html_diff_page(&view, &outline, &page);
    return write_page(site, release->report, &page);
}

Error *site_add_release(Site *site, Str variant, const Snapshot *old, const Snapshot *new) {
    Str package = new->release.package;
    SiteRelease release = {.history = word_history(package, variant),
                           .folder =
                               str_format("packages/%s%s%s", site_slug(package), variant ? "~" : "",
                                          variant ? site_slug(variant) : ""),
                           .version = new->release.version,
                           .date = new->release.date};
    if (old)
        TRY(write_report(site, &release, old, new));
    VEC_PUSH(&site->releases, release);
    return NULL;
}

static bool is_beyond_ascii(char c) {
    return (unsigned char)c >= 0x80;
}

static bool is_key_char(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || is_beyond_ascii(c);
}

/* A key is ASCII, so that C and JavaScript agree on the order. Mirrors wordsOf in search.js. */
static void add_key_char(Text *key, char c) {
    if (is_beyond_ascii(c))
        text_printf(key, "%%%02x", (unsigned char)c);
    else
        text_add_char(key, (char)(is_upper(c) ? c - 'A' + 'a' : c));
}

Str site_search_key(Str name, Str member) {
    Str whole = member ? str_format("%s.%s", name, member) : name;
    AUTO(text_free) Text key = {0};
    for (size_t end = str_length(whole), start; end; end = start ? start - 1 : 0) {
        for (start = end; start && is_key_char(whole[start - 1]);)
            start--;
        if (start < end && key.length)
            text_add_char(&key, ' ');
        for (size_t i = start; i < end; i++)
            add_key_char(&key, whole[i]);
    }
    return text_intern(&key);
}

/* A script rather than JSON, because a page opened from file:// cannot use fetch(). */
Error *site_add_shard(Site *site, Str first_key, const Answer *answer) {
    if (!answer->matches.count)
        return NULL;
    AUTO(page_data_free) PageData data = {0};
    json_t *matches = page_data_list(&data, "matches");
    FOR_EACH (match, answer->matches)
        json_array_append_new(matches, html_match(&data, match));
    size_t number = site->shard_keys.count;
    VEC_PUSH(&site->shard_keys, first_key);
    site->names += answer->matches.count;
    AUTO(text_free) Text script = {0};
    text_printf(&script, "receiveShard(%zu,", number);
    page_data_write(&data, &script);
    text_add(&script, ");\n");
    return site_folder_write(&site->folder, str_format("names/%zu.js", number), &script);
}

static void add_release_row(const SiteRelease *release, Text *out) {
    if (!release->report) {
        html_add(out,
                 "<tr><th>%s <small>%s</small>"
                 "<td colspan=\"6\"><small>nothing earlier to compare with</small>\n",
                 release->version, release->date ? release->date : "");
        return;
    }
    html_add(out, "<tr><th><a href=\"%s%s\">%s</a> <small>%s</small><td>%s", way_up,
             release->report, release->version, release->date ? release->date : "",
             release->previous);
    for (Severity severity = SEVERITY_ABI_BREAK; severity > SEVERITY_NONE; severity--)
        html_add(out, "<td class=\"number %s\">%s",
                 release->counts[severity] ? severity_names[severity] : "zero",
                 html_number(release->counts[severity]));
    html_add(out, "<td class=\"number zero\">%s\n", html_number(release->gaps));
}

static void add_release_table(const SiteRelease *first, const SiteRelease *end, Text *out) {
    html_add(out, "<div class=\"scroll\"><table id=\"releases\"><thead><tr><th>Release"
                  "<th>Compared with<th class=\"number\">ABI breaks<th class=\"number\">API breaks"
                  "<th class=\"number\">Risks<th class=\"number\">Compatible"
                  "<th class=\"number\">Gaps<tbody>\n");
    while (end > first)
        add_release_row(--end, out);
    html_add(out, "</table></div>\n");
}

static json_t *json_from_release(PageData *data, const SiteRelease *release) {
    json_t *counts = json_object();
    for (Severity severity = SEVERITY_COMPATIBLE; severity < SEVERITY_COUNT; severity++)
        json_object_set_new(counts, severity_names[severity],
                            json_integer((json_int_t)release->counts[severity]));
    return json_pack("[o, o]",
                     PAGE_DATA_ROW(data, release->history, release->folder, release->version,
                                   release->previous, release->report),
                     counts);
}

/* Builds the front page (`history` is NULL) or the common part of a history's page. */
static HtmlPage search_page(const Site *site, Str title, Str history) {
    HtmlPage page = {.title = title,
                     .scripts = "sides.js changes.js timeline.js search.js chart.js site.js",
                     .loads_scripts = true};
    html_add(&page.body, "<h1>%s</h1>\n<section id=\"search\"></section>\n", title);
    json_array_append_new(page_data_list(&page.data, "places"),
                          PAGE_DATA_ROW(&page.data, history ? way_up : "", history));
    json_t *keys = page_data_list(&page.data, "keys");
    FOR_EACH (key, site->shard_keys)
        json_array_append_new(keys, json_string(*key));
    json_t *releases = page_data_list(&page.data, "releases");
    FOR_EACH (release, site->releases)
        if (!history || release->history == history)
            json_array_append_new(releases, json_from_release(&page.data, release));
    return page;
}

static void add_history_card(const SiteRelease *first, const SiteRelease *end, const char *root,
                             Text *out) {
    html_add(out,
             "<section class=\"history\" data-folder=\"%s\"><h2><a href=\"%s%s/%s\">%s</a> "
             "<small>%s, %s to %s</small></h2></section>\n",
             first->folder, root, first->folder, front_page, first->history,
             word_count((size_t)(end - first), "release"), first->version, end[-1].version);
}

static Error *write_history(Site *site, const SiteRelease *first, const SiteRelease *end) {
    AUTO(html_page_free) HtmlPage page = search_page(site, first->history, first->history);
    html_add(&page.trail, "<a href=\"%s%s\">All packages</a>", way_up, front_page);
    add_history_card(first, end, way_up, &page.body);
    add_release_table(first, end, &page.body);
    return write_page(site, str_format("%s/%s", first->folder, front_page), &page);
}

Error *site_finish(Site *site) {
    AUTO(html_page_free) HtmlPage page = search_page(site, str_intern("Release history"), NULL);
    const SiteRelease *releases = site->releases.items;
    for (size_t first = 0, end = 0; first < site->releases.count; first = end) {
        while (end < site->releases.count && releases[end].folder == releases[first].folder)
            end++;
        add_history_card(releases + first, releases + end, "", &page.body);
        TRY(write_history(site, releases + first, releases + end));
    }
    if (!site->releases.count)
        html_add(&page.body, "<p>No release is stored.</p>\n");
    TRY(write_page(site, str_intern(front_page), &page));
    TRY(site_folder_sweep(&site->folder, "packages"));
    return site_folder_sweep(&site->folder, "names");
}

void site_free(Site *site) {
    map_free(&site->folder.written);
    VEC_FREE(&site->releases);
    VEC_FREE(&site->shard_keys);
}

void site_write_text(const Site *site, Text *out) {
    text_printf(out, "Wrote %s and %s. Open ", word_count(site->releases.count, "release"),
                word_count(site->names, "timeline"));
    text_add_printable(out, path_join(site->folder.path, front_page));
    text_add_char(out, '\n');
}

void site_write_json(const Site *site, Text *out) {
    json_t *document = json_document_new();
    json_object_set_new(document, "index",
                        json_from_text(path_join(site->folder.path, front_page)));
    json_object_set_new(document, "releases", json_integer((json_int_t)site->releases.count));
    json_object_set_new(document, "timelines", json_integer((json_int_t)site->names));
    json_document_write(document, out);
}
