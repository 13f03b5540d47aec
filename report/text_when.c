#include "report/history.h"
#include "report/text_answer.h"
#include "report/text_change.h"
#include "signatures/cxx/mangled.h"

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

static void write_event(Terminal *terminal, const Match *match, const Change *change) {
    Severity severity = change_severity(change);
    terminal_print(terminal, severity_style(severity), "    %-10s", severity_names[severity]);
    terminal_print(terminal, STYLE_PLAIN, "  %s", rules[change->kind].kind);
    if (change->name != match->name && !is_mangled(match->name))
        terminal_print(terminal, STYLE_BOLD, "  %s", change->name);
    if (change->member)
        terminal_print(terminal, STYLE_BOLD, "  %s", change->member);
    if (!change->is_public)
        terminal_print(terminal, STYLE_DIM, "  (private)");
    terminal_newline(terminal);
    text_change_body(terminal, change, BODY_INDENT);
}

static void write_timeline(Terminal *terminal, const Match *match, bool verbose) {
    const Event *events = match->events.items;
    for (size_t first = 0, end = 0; first < match->events.count; first = end) {
        while (end < match->events.count && events[end].version == events[first].version &&
               events[end].previous == events[first].previous)
            end++;
        terminal_newline(terminal);
        terminal_line(terminal, STYLE_BOLD, "  %s → %s", events[first].previous,
                      events[first].version);
        size_t at = first;
        for (; at < end && (verbose || at - first < MOST_EVENTS_PER_VERSION); at++)
            write_event(terminal, match, &events[at].change);
        if (at < end)
            terminal_line(terminal, STYLE_DIM, "    and %zu more; --verbose lists them", end - at);
    }
    if (!match->events.count && match->periods.count == 1)
        terminal_line(terminal, STYLE_PLAIN, "  no change in the stored versions");
}

/* Whether the events say more than that the symbol came or went. */
static bool has_own_news(const Match *symbol) {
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

void text_when(Terminal *terminal, const Answer *answer, bool verbose) {
    FOR_EACH (match, answer->matches) {
        if (match != answer->matches.items)
            terminal_newline(terminal);
        if (!verbose && match_echoes_previous(answer, match) && !has_own_news(match)) {
            write_echo(terminal, match);
            continue;
        }
        text_match_heading(terminal, match);
        terminal_newline(terminal);
        write_presence(terminal, match);
        write_timeline(terminal, match, verbose);
    }
    text_answer_end(terminal, answer);
}
