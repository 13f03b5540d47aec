#include "report/doctor_report.h"
#include "report/html/page.h"
#include "report/wording.h"

enum { LIST_WIDTH = 400 };

static void add_problem(const StackProblem *problem, Text *out) {
    html_add(out, "<section id=\"%s\" class=\"problem\"><h3>%s</h3>\n<dl>", problem->id,
             word_need(problem));
    AUTO_VEC ProblemNotes notes = word_problem_notes(problem, LIST_WIDTH);
    FOR_EACH (note, notes) {
        if (note->is_code)
            html_add(out, "<dt>%s<dd><code>%s</code>\n", note->label, note->text);
        else
            html_add(out, "<dt>%s<dd>%s\n", note->label, note->text);
    }
    html_add(out, "</dl></section>\n");
}

static void add_doubts(const StackHealth *health, Text *out) {
    html_add(out, "<details id=\"unchecked\"><summary>Not checked: %s</summary><ul>\n",
             html_number(health->unchecked.count + health->gaps.count));
    FOR_EACH (doubt, health->unchecked)
        html_add(out, "<li>%s <small>%s</small>\n", word_doubt(doubt),
                 word_place(doubt->problem.file, doubt->problem.line));
    FOR_EACH (gap, health->gaps)
        html_add(out, "<li><code>%s</code> %s\n", gap->subject, gap->reason);
    html_add(out, "</ul></details>\n");
}

void doctor_write_html(const StackHealth *health, Text *out) {
    AUTO(html_page_free) HtmlPage page = {
        .title = str_format("Do the packages of %s fit?", health->label)};
    Text *body = &page.body;
    html_add(body, "<h1>%s</h1>\n", page.title);
    html_add(body,
             "<section id=\"verdict\" class=\"banner %s\"><p><strong>%s</strong></p></section>\n",
             html_status_tone(health_status(health)), word_stack_health(health));
    FOR_EACH (entry, health->stale)
        html_add(body, "<p>%s</p>\n", word_stale_entry(*entry));
    FOR_EACH (problem, health->problems)
        add_problem(problem, body);
    if (!health_is_complete(health))
        add_doubts(health, body);
    html_add(body, "<details id=\"packages\"><summary>Packages: %s</summary><ul>\n",
             html_number(health->packages.count));
    FOR_EACH (member, health->packages)
        html_add(body, "<li>%s %s\n", member->package, member->version);
    html_add(body, "</ul></details>\n");
    html_page_write(&page, out);
}
