/* What is wrong with a stack, as a pull-request comment. */
#include "report/doctor_report.h"
#include "report/markdown/inline.h"
#include "report/markdown/page.h"
#include "report/wording.h"

enum { UNFOLDED_PROBLEMS = 10, LIST_WIDTH = 200 };

static void add_problem(Part *part, const StackProblem *problem) {
    AUTO_VEC ProblemNotes notes = word_problem_notes(problem, LIST_WIDTH);
    if (part_has_room(part)) {
        text_printf(&part->body, "- %s\n", markdown_prose(word_need(problem)));
        FOR_EACH (note, notes)
            markdown_note(&part->body, str_format("%s: ", note->label),
                          (note->is_code ? markdown_code : markdown_prose)(note->text));
    }
    part_end_item(part, 1);
}

void doctor_write_markdown(const StackHealth *health, Text *out) {
    AUTO(page_free) Page page = {0};
    Part *part = page_add(&page, "problem", UNFOLDED_PROBLEMS);
    text_printf(&part->heading, "%s **%s** · %s\n", markdown_status_mark(health_status(health)),
                markdown_prose(word_stack_health(health)), markdown_code(health->label));
    FOR_EACH (problem, health->problems)
        add_problem(part, problem);
    if (!health_is_complete(health) || health->stale.count) {
        part = page_add(&page, "item", 0);
        text_add(&part->heading, "## Not checked\n");
    }
    FOR_EACH (doubt, health->unchecked)
        part_add_line(
            part, str_format("%s · %s", markdown_prose(word_doubt(doubt)),
                             markdown_code(word_place(doubt->problem.file, doubt->problem.line))));
    FOR_EACH (gap, health->gaps)
        part_add_line(
            part, str_format("%s: %s", markdown_code(gap->subject), markdown_prose(gap->reason)));
    FOR_EACH (entry, health->stale)
        part_add_line(part, markdown_prose(word_stale_entry(*entry)));
    page_write(&page, out);
}
