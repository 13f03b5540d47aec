/* From a suspect's trials to the change that is to blame. */
#include "workflows/explain/inquiry.h"

#include "analyzer/input/metadata.h"
#include "signatures/cxx/names.h"

/* Neighbours among the releases whose trial is known, of which just one works. */
typedef struct Turn {
    size_t older, newer;
} Turn;

static Str version_at(const Suspect *suspect, size_t index) {
    return suspect->shelf->releases.items[index].release->version;
}

static Str installed_version(const Inquiry *inquiry, Str package) {
    FOR_EACH (installed, inquiry->log->installed)
        if (package && pypi_same_name(installed->package, package))
            return installed->version;
    return NULL;
}

/* The failing release nearest to the installed one, else the newest that follows one that works. */
static size_t failing_release(const Suspect *suspect) {
    Str installed = suspect->diagnosis.installed;
    size_t count = suspect->shelf->releases.count, chosen = count;
    bool one_worked = false;
    for (size_t i = 0; i < count; i++) {
        one_worked |= suspect->trials[i] == TRIAL_WORKS;
        if (suspect->trials[i] != TRIAL_FAILS)
            continue;
        bool is_past = installed && version_compare_loosely(version_at(suspect, i), installed) > 0;
        if (chosen == count || !is_past ||
            (one_worked && suspect->trials[i - 1] == TRIAL_WORKS &&
             version_compare_loosely(version_at(suspect, i - 1), installed) < 0))
            chosen = i;
    }
    return chosen;
}

/* Walks by `step` from a failing release to the nearest that works. */
static bool find_turn(const Suspect *suspect, size_t failing, int step, Turn *turn) {
    for (size_t i = failing; i < suspect->shelf->releases.count; i += (size_t)step) {
        if (suspect->trials[i] == TRIAL_WORKS) {
            *turn = step < 0 ? (Turn){i, failing} : (Turn){failing, i};
            return true;
        }
        if (suspect->trials[i] != TRIAL_UNKNOWN)
            failing = i;
    }
    return false;
}

static Standing standing_of(const Suspect *suspect, bool older_works, bool newer_works) {
    Str installed = suspect->diagnosis.installed;
    bool oldest_fails = false, one_worked = false;
    for (size_t i = 0; i < suspect->shelf->releases.count; i++) {
        bool works = suspect->trials[i] == TRIAL_WORKS;
        if (works && installed && version_compare_loosely(version_at(suspect, i), installed) == 0)
            return STANDING_WORKS;
        one_worked |= works;
        oldest_fails |= !one_worked && suspect->trials[i] == TRIAL_FAILS;
    }
    if (!older_works)
        return STANDING_TOO_OLD;
    if (newer_works)
        return STANDING_BETWEEN;
    return oldest_fails && !installed ? STANDING_EITHER : STANDING_TOO_NEW;
}

/* What the stored comparison knows of the turn: a replacement, a new home, a new signature. */
static void consult_events(const Match *match, Diagnosis *diagnosis) {
    FOR_EACH (event, match->events) {
        const Change *change = &event->change;
        if (event->version != diagnosis->version || diagnosis->hint.kind != HINT_NONE ||
            (change->member && change->member != diagnosis->member))
            continue;
        diagnosis->hint = change->hint;
        if (change->hint.kind == HINT_IMPORT || change->hint.kind == HINT_IMPORT_MODULE ||
            change->hint.kind == HINT_INCLUDE || change->hint.kind == HINT_LINK) {
            diagnosis->reason = REASON_MOVED;
        } else if (change->space == SPACE_SYMBOL && change->before && change->after) {
            diagnosis->reason = REASON_CHANGED;
            diagnosis->before = change->before;
            diagnosis->after = change->after;
        }
    }
}

/* A C++ symbol also goes when its function becomes inline, which only headers can rule out. */
static bool rebuilding_may_help(const Suspect *suspect, size_t failing) {
    const ShelvedRelease *shelved = &suspect->shelf->releases.items[failing];
    Str name = suspect->diagnosis.name;
    if (!match_is_in(suspect->match, SPACE_SYMBOL))
        return false;
    const Entity *declared = shelved_first(shelved, SPACE_SOURCE, cxx_without_arguments(name));
    if (declared)
        return declared->target || HAS(declared, INLINE);
    return name != suspect->match->name && !shelved_has(shelved, EVIDENCE_HEADERS);
}

static void blame_turn(Suspect *suspect) {
    Diagnosis *diagnosis = &suspect->diagnosis;
    size_t failing = failing_release(suspect);
    Turn back = {0}, forth = {0};
    bool older_works = find_turn(suspect, failing, -1, &back);
    bool newer_works = find_turn(suspect, failing, 1, &forth);
    Turn turn = older_works ? back : forth;
    diagnosis->standing = standing_of(suspect, older_works, newer_works);
    diagnosis->previous = version_at(suspect, turn.older);
    diagnosis->version = version_at(suspect, turn.newer);
    diagnosis->skips_releases = turn.newer > turn.older + 1;
    diagnosis->reason = older_works ? REASON_REMOVED : REASON_ADDED;
    if (suspect->spellings[turn.older] && suspect->spellings[turn.newer]) {
        diagnosis->reason = REASON_CHANGED;
        diagnosis->before = suspect->spellings[turn.older];
        diagnosis->after = suspect->spellings[turn.newer];
    }
    if (!older_works || !suspect->match)
        return;
    consult_events(suspect->match, diagnosis);
    if (diagnosis->hint.kind == HINT_NONE && rebuilding_may_help(suspect, turn.newer))
        diagnosis->hint.kind = HINT_REBUILD;
    if (diagnosis->hint.kind == HINT_NONE && suspect->look_alikes[turn.newer])
        diagnosis->hint = (Hint){HINT_SIMILAR, suspect->look_alikes[turn.newer]};
}

void suspect_conclude(const Inquiry *inquiry, Suspect *suspect) {
    Diagnosis *diagnosis = &suspect->diagnosis;
    diagnosis->installed = installed_version(inquiry, diagnosis->package);
    if (diagnosis->reason == REASON_STRING_ABI)
        return;
    bool works = suspect_has(suspect, TRIAL_WORKS), fails = suspect_has(suspect, TRIAL_FAILS);
    if (works && fails)
        blame_turn(suspect);
    else
        diagnosis->reason = works   ? REASON_ALL_WORK
                            : fails ? REASON_NONE_WORKS
                                    : REASON_NO_EVIDENCE;
}
