#include "report/diff_report.h"

Str diff_view_title(const DiffView *view, Side side) {
    const Release *release = side == SIDE_OLD ? &view->diff->old : &view->diff->new;
    Str label = side == SIDE_OLD ? view->old_label : view->new_label;
    if (release->package && release->version)
        return str_format("%s %s", release->package, release->version);
    if (release->version || !release->package)
        return release->version ? release->version : label;
    return view->gate
               ? str_format("%s (%s)", release->package, side == SIDE_OLD ? "baseline" : "now")
               : release->package;
}

Str diff_view_locate(const DiffView *view, Str file) {
    Str path = file ? map_get(&view->paths, file) : NULL;
    return path ? path : file;
}

Str diff_view_path(const DiffView *view, const Change *change) {
    return diff_view_locate(view, change->file);
}

void diff_write(const DiffView *view, Format format, Terminal *terminal) {
    static void (*const writers[FORMAT_COUNT])(const DiffView *, Terminal *) = {
        [FORMAT_TEXT] = diff_write_text,         [FORMAT_JSON] = diff_write_json,
        [FORMAT_MARKDOWN] = diff_write_markdown, [FORMAT_HTML] = diff_write_html,
        [FORMAT_SARIF] = diff_write_sarif,       [FORMAT_JUNIT] = diff_write_junit,
        [FORMAT_GITHUB] = diff_write_github,
    };
    writers[format](view, terminal);
}
