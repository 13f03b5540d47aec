#include "report/history.h"
#include "report/history_wording.h"
#include "report/text/answer.h"
#include "report/text/change.h"
#include "report/text/timeline.h"
#include "signatures/model/cxx/mangled.h"

enum { BODY_INDENT = 6, MOST_EVENTS_PER_VERSION = 12 };

static void write_presence(Terminal *terminal, const Match *match) {
    terminal_line(terminal, STYLE_GREEN, "  present  %s", word_periods(match, PRESENCE_PRESENT));
    const Period *known = NULL;
    FOR_EACH (period, match->periods) {
        if (period->presence == PRESENCE_UNKNOWN)
            continue;
        if (known && known->presence != period->presence) {
            if (period->presence == PRESENCE_ABSENT)
                terminal_line(terminal, STYLE_RED, "  removed  in %s (last in %s)", period->first,
                              known->last);
            else
                terminal_line(terminal, STYLE_PLAIN, "  added    in %s (not in %s)", period->first,
                              known->last);
        }
        known = period;
    }
    Str unknown = word_periods(match, PRESENCE_UNKNOWN);
    if (unknown)
        terminal_line(terminal, STYLE_YELLOW, "  unknown  %s (%s)", unknown, word_unknown(match));
}

static bool same_sides(const Change *left, const Change *right) {
    return left->name == right->name && left->before == right->before &&
           left->after == right->after;
}

/* Several changes to one signature show that signature only once. */
static void write_events(Terminal *terminal, Str subject, const Event *events, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Change *change = &events[i].change;
        text_event_title(terminal, change, subject && change->name != subject);
        bool is_shown = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_shown |= same_sides(&events[earlier].change, change);
        Change rest = *change;
        if (is_shown)
            rest.before = rest.after = NULL;
        text_change_body(terminal, &rest, BODY_INDENT);
    }
}

static void write_timeline(Terminal *terminal, const Match *match, bool verbose) {
    const Event *events = match->events.items;
    Str subject = is_mangled(match->name) ? NULL : match->name;
    for (size_t first = 0, end = 0; first < match->events.count; first = end) {
        while (end < match->events.count && same_step(&events[end], &events[first]))
            end++;
        terminal_newline(terminal);
        text_step(terminal, NULL, &events[first]);
        size_t shown = verbose || end - first < MOST_EVENTS_PER_VERSION ? end - first
                                                                        : MOST_EVENTS_PER_VERSION;
        write_events(terminal, subject, &events[first], shown);
        if (first + shown < end)
            terminal_line(terminal, STYLE_DIM, "    and %zu more; --verbose lists them",
                          end - first - shown);
    }
}

static void write_history(Terminal *terminal, const Answer *answer, const Match *match,
                          bool verbose) {
    text_match_heading(terminal, match);
    terminal_newline(terminal);
    write_presence(terminal, match);
    if (match->missing.count)
        terminal_line(terminal, STYLE_YELLOW, "  missing  %s (released, but not stored)",
                      word_missing(match->missing, verbose));
    write_timeline(terminal, match, verbose);
    if (!match->events.count && answer->is_filtered)
        terminal_line(terminal, STYLE_PLAIN, "  no change passes the filters");
    else if (!match->events.count && match->periods.count == 1)
        terminal_line(terminal, STYLE_PLAIN, "  no change in the stored versions");
    for (const Match *successor = match->successor; successor; successor = successor->successor) {
        terminal_newline(terminal);
        terminal_print(terminal, STYLE_PLAIN, "  The history goes on as ");
        terminal_line(terminal, STYLE_BOLD, "%s",
                      spell_subject(successor->name, successor->member, successor->member_kind));
        terminal_line(terminal, STYLE_GREEN, "  present  %s",
                      word_periods(successor, PRESENCE_PRESENT));
        write_timeline(terminal, successor, verbose);
    }
}

/* Whether the events say more than that the symbol came or went. */
static bool has_own_changes(const Match *symbol) {
    FOR_EACH (event, symbol->events)
        if (event->change.kind != CHANGE_SYMBOL_ADDED &&
            event->change.kind != CHANGE_SYMBOL_REMOVED && !event->change.folded &&
            event->change.name == symbol->name)
            return true;
    return false;
}

static void write_echo(Terminal *terminal, const Match *symbol) {
    terminal_print(terminal, STYLE_DIM, "  Its symbol is exported in the same releases");
    FOR_EACH (event, symbol->events)
        if (event->change.kind != CHANGE_SYMBOL_ADDED &&
            event->change.kind != CHANGE_SYMBOL_REMOVED)
            terminal_print(terminal, STYLE_DIM, "; %s in %s", rules[event->change.kind].kind,
                           event->version);
    terminal_line(terminal, STYLE_DIM, ".");
}

static void write_ranked_list(Terminal *terminal, const Answer *answer) {
    Answer listed = *answer;
    listed.matches.items += answer->exact;
    listed.matches.count -= answer->exact;
    if (answer->exact)
        terminal_newline(terminal);
    terminal_line(
        terminal, STYLE_PLAIN,
        "Many names have that ending. First come those nearest the top of their package, then the "
        "longest-lived:");
    terminal_newline(terminal);
    listed.hidden = 0; /* not all were counted */
    text_search(terminal, &listed);
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_DIM,
                  "About %zu more match, private ones included. Ask for one by its full name, or "
                  "add --verbose to see all.",
                  answer->left_out + answer->hidden);
}

void text_when(Terminal *terminal, const Answer *answer, bool verbose) {
    size_t count = answer->left_out ? answer->exact : answer->matches.count;
    for (size_t i = 0; i < count; i++) {
        const Match *match = &answer->matches.items[i];
        if (i)
            terminal_newline(terminal);
        if (!verbose && match_echoes_previous(answer, match) && !has_own_changes(match))
            write_echo(terminal, match);
        else
            write_history(terminal, answer, match, verbose);
    }
    (answer->left_out ? write_ranked_list : text_answer_end)(terminal, answer);
}
