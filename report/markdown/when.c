/* The history of a name, to paste into an issue or a comment. */
#include "report/history.h"
#include "report/history_wording.h"
#include "report/markdown/inline.h"
#include "report/markdown/page.h"
#include "report/text/answer.h"
#include "report/text/timeline.h"
#include "report/wording.h"

#include <string.h>

enum { UNFOLDED_EVENTS = 25 };

/* Converts lines written for a terminal, so that both formats use the same wording. */
static void add_lines(Text *out, const char *lines, const char *before, const char *after) {
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        text_printf(out, "%s%s%s", before,
                    markdown_prose(str_intern_n(lines, (size_t)(end - lines))), after);
}

static void write_doubts(const Event *event, Text *out) {
    AUTO(text_free) Text step = {0};
    text_step(&(Terminal){.out = &step}, NULL, event);
    add_lines(out, strchr(text_string(&step), '\n') + 1, "  - Caution: ", "\n");
}

static void write_event(const Match *match, const Event *event, Text *out) {
    const Change *change = &event->change;
    text_printf(out, "- **%s → %s**", markdown_code(event->previous),
                markdown_code(event->version));
    if (event->interval.date)
        text_printf(out, " (%s)", markdown_prose(event->interval.date));
    text_printf(out, ": %s", rules[change->kind].kind);
    if (change->name != match->name)
        text_printf(out, " %s", markdown_code(change->name));
    if (change->member)
        text_printf(out, " %s", markdown_code(change->member));
    text_printf(out, " · %s%s\n", change->is_public ? "" : "private ",
                severity_names[change_severity(change)]);
    markdown_sides(out, &change, 1);
    markdown_note(out, "Effect: ", markdown_prose(word_details(change->details)));
    markdown_note(out, "Note: ", markdown_prose(word_circumstances(change->circumstances)));
    markdown_note(out, "Hint: ", markdown_prose(word_hint(change->hint)));
    if (event == match->events.items || !same_step(event, event - 1))
        write_doubts(event, out);
}

static void write_presence(const Match *match, Text *out) {
    static const char *const labels[] = {[PRESENCE_ABSENT] = "Absent",
                                         [PRESENCE_PRESENT] = "Present",
                                         [PRESENCE_UNKNOWN] = "Unknown"};
    static const Presence order[] = {PRESENCE_PRESENT, PRESENCE_ABSENT, PRESENCE_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        Str periods = word_periods(match, order[i]);
        if (periods)
            text_printf(out, " **%s** in %s%s.", labels[order[i]], markdown_prose(periods),
                        order[i] == PRESENCE_UNKNOWN ? str_format(" (%s)", word_unknown(match))
                                                     : "");
    }
    if (match->missing.count)
        text_printf(out, " Released, but not stored: %s.",
                    markdown_prose(word_missing(match->missing, false)));
}

static void add_match(const Answer *answer, const Match *match, const char *lead, Page *page) {
    Part *part = page_add(page, "change", UNFOLDED_EVENTS);
    text_printf(&part->heading, "%s %s\n\nIn %s: %s%s.", lead,
                markdown_code(spell_subject(match->name, match->member, match->member_kind)),
                markdown_prose(word_history(match->package, match->variant)),
                match->is_public ? "" : "private ", word_match_kind(match));
    write_presence(match, &part->heading);
    if (!match->events.count && answer->is_filtered)
        text_add(&part->heading, " No change passes the filters.");
    text_add_char(&part->heading, '\n');
    FOR_EACH (event, match->events) {
        if (part_has_room(part))
            write_event(match, event, &part->body);
        part_end_item(part, 1);
    }
}

void markdown_when(const Answer *answer, Text *out) {
    AUTO(page_free) Page page = {0};
    FOR_EACH (match, answer->matches) {
        add_match(answer, match, "##", &page);
        for (const Match *successor = match->successor; successor; successor = successor->successor)
            add_match(answer, successor, "### The history goes on as", &page);
    }
    AUTO(text_free) Text end = {0};
    text_answer_end(&(Terminal){.out = &end}, answer);
    if (end.length)
        add_lines(&page_add(&page, "name", 0)->heading, end.bytes, "> ", "\n>\n");
    page_write(&page, out);
}
