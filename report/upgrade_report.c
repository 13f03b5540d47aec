#include "report/upgrade_report.h"

#include "report/ci/alerts.h"
#include "report/wording.h"

enum { LIST_WIDTH = 60 };

DiffView upgrade_package_view(const UpgradeView *view, const PackageUpgrade *package) {
    DiffView own = view->common;
    own.diff = &package->diff;
    return own;
}

/* As when no registry answers. */
static bool compared_nothing(const Upgrade *upgrade) {
    bool is_any_unread = false;
    FOR_EACH (package, upgrade->packages) {
        if (package->diff.evidence)
            return false;
        is_any_unread |= package->is_unread;
    }
    return is_any_unread || !upgrade->is_of_stacks;
}

GateStatus upgrade_status(const UpgradeView *view) {
    const Upgrade *upgrade = view->upgrade;
    if (upgrade_verdict(upgrade) >= view->common.threshold)
        return GATE_FAILED;
    bool is_sure =
        view->common.is_strict ? upgrade_is_complete(upgrade) : !compared_nothing(upgrade);
    return is_sure && !view->common.lacks_required ? GATE_PASSED : GATE_UNSURE;
}

void upgrade_write(const UpgradeView *view, Format format, Terminal *terminal) {
    static void (*const plain[FORMAT_COUNT])(const UpgradeView *,
                                             Text *) = {[FORMAT_JSON] = upgrade_write_json,
                                                        [FORMAT_MARKDOWN] = upgrade_write_markdown,
                                                        [FORMAT_HTML] = upgrade_write_html};
    if (format == FORMAT_TEXT) {
        upgrade_write_text(view, terminal);
    } else if (plain[format]) {
        plain[format](view, terminal->out);
    } else {
        AUTO(alerts_free) Alerts alerts = alerts_from_upgrade(view, terminal->verbose);
        alerts_write(&alerts, format, terminal->out);
    }
}

UseCounts count_uses(const PackageUpgrade *package, bool own) {
    UseCounts counts = {0};
    FOR_EACH (use, package->uses)
        if (own == !use->user)
            ++*(use_is_blocker(use) ? &counts.blockers : &counts.others);
    return counts;
}

Str word_use_counts(const PackageUpgrade *package, bool own) {
    UseCounts counts = count_uses(package, own);
    return str_format("%s%s%s", counts.blockers ? word_count(counts.blockers, "blocker") : "",
                      counts.blockers && counts.others ? ", " : "",
                      counts.others ? str_format("%zu to review", counts.others) : "");
}

static Str word_blockers(const Upgrade *upgrade) {
    size_t own = 0, theirs = 0;
    AUTO_VEC StrVec names = {0};
    FOR_EACH (package, upgrade->packages) {
        size_t before = own + theirs;
        own += count_uses(package, true).blockers;
        theirs += count_uses(package, false).blockers;
        if (own + theirs > before && upgrade->is_of_stacks)
            VEC_PUSH(&names, package->package);
    }
    if (!own && !theirs)
        return NULL;
    return str_format(
        "%s%s%s will fail%s%s.", own ? str_format("%s in your code", word_count(own, "use")) : "",
        own && theirs ? " and " : "",
        theirs ? str_format("%s in the stack's packages", word_count(theirs, "use")) : "",
        names.count ? ", because of " : "",
        names.count ? word_list(LIST_OF(names), LIST_WIDTH) : "");
}

Decision upgrade_decision(const UpgradeView *view) {
    const Upgrade *upgrade = view->upgrade;
    Severity threshold = view->common.threshold;
    threshold = threshold == SEVERITY_COUNT ? SEVERITY_API_BREAK : threshold;
    Str blockers = word_blockers(upgrade);
    if (blockers)
        return (Decision){GATE_FAILED, "No-go", blockers};
    AUTO_VEC StrVec breaking = {0}, unread = {0};
    FOR_EACH (package, upgrade->packages) {
        Str name = package->package ? package->package : upgrade_title(view, SIDE_NEW);
        if (diff_verdict(&package->diff) >= threshold)
            VEC_PUSH(&breaking, name);
        if (package->is_unread)
            VEC_PUSH(&unread, name);
    }
    Str names = word_list(breaking.count ? LIST_OF(breaking) : LIST_OF(unread), LIST_WIDTH);
    if (breaking.count)
        return (Decision){
            GATE_FAILED, "No-go until reviewed",
            upgrade->has_consumer
                ? str_format("No use is proven to fail, but changes in %s touch your code.", names)
                : str_format("Changes in %s can break code; --used-by tells if they touch yours.",
                             names)};
    if (unread.count)
        return (Decision){GATE_UNSURE, "Undecided", str_format("Could not read %s.", names)};
    if (compared_nothing(upgrade) || view->common.lacks_required)
        return (Decision){GATE_UNSURE, "Undecided",
                          "The releases lack the evidence that is needed."};
    bool is_complete = upgrade_is_complete(upgrade);
    return (Decision){is_complete ? GATE_PASSED : GATE_UNSURE,
                      is_complete ? "Go" : "Go, as far as checked",
                      str_format("%s%s.",
                                 upgrade->has_consumer ? "No use that worked is known to fail"
                                 : upgrade_verdict(upgrade) >= SEVERITY_API_BREAK
                                     ? "No change reaches --fail-on"
                                     : "Nothing that was compared breaks",
                                 is_complete ? "" : ", but the result is incomplete")};
}

Str upgrade_title(const UpgradeView *view, Side side) {
    if (view->upgrade->is_of_stacks)
        return side == SIDE_OLD ? view->common.old_label : view->common.new_label;
    DiffView only = upgrade_package_view(view, view->upgrade->packages.items);
    return diff_view_title(&only, side);
}

Str word_upgrade_verdict(const Upgrade *upgrade) {
    size_t counts[SEVERITY_COUNT] = {0};
    FOR_EACH (package, upgrade->packages)
        FOR_EACH (change, package->diff.changes)
            counts[change_severity(change)] += change_is_listed(change, false);
    Severity verdict = upgrade_verdict(upgrade);
    const char *doubt = upgrade_is_complete(upgrade) ? "" : "; incomplete";
    if (verdict)
        return str_format("%s (%s)%s", severity_names[verdict], word_severity_counts(counts),
                          doubt);
    return str_format("%s%s", *doubt ? "could not tell" : "no changes", doubt);
}

Str word_package_counts(const Upgrade *upgrade) {
    static const PackageStatus order[] = {PACKAGE_CHANGED, PACKAGE_ADDED, PACKAGE_REMOVED,
                                          PACKAGE_UNCHANGED};
    AUTO_VEC StrVec parts = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        size_t count = 0;
        FOR_EACH (package, upgrade->packages)
            count += package->status == order[i];
        if (count)
            VEC_PUSH(&parts, str_format("%zu %s", count, package_status_names[order[i]]));
    }
    return parts.count ? word_list(LIST_OF(parts), SIZE_MAX) : "none";
}

Str word_package_move(const UpgradeView *view, const PackageUpgrade *package) {
    Str old = package->versions[SIDE_OLD], new = package->versions[SIDE_NEW];
    if (!view->upgrade->is_of_stacks)
        return str_format("%s → %s", upgrade_title(view, SIDE_OLD), upgrade_title(view, SIDE_NEW));
    old = old ? old : "?";
    new = new ? new : "?";
    if (package->status != PACKAGE_CHANGED)
        return str_format("%s %s, %s", package->package,
                          package->status == PACKAGE_ADDED ? new : old,
                          package_status_names[package->status]);
    if (package->old_package)
        return str_format("%s %s → %s %s", package->old_package, old, package->package, new);
    return str_format("%s %s → %s", package->package, old, new);
}

const char *word_package_verdict(const PackageUpgrade *package) {
    if (package->is_unread)
        return "not read";
    if (package->status != PACKAGE_CHANGED)
        return package_status_names[package->status];
    Severity verdict = package_verdict(package);
    return verdict                             ? severity_names[verdict]
           : diff_unread_count(&package->diff) ? "could not tell"
                                               : "no changes";
}

static int gravity_of(const PackageUpgrade *package) {
    UseCounts own = count_uses(package, true), theirs = count_uses(package, false);
    int touch = own.blockers         ? 5
                : theirs.blockers    ? 4
                : package->is_unread ? 3
                : own.others         ? 2
                                     : theirs.others > 0;
    return touch * SEVERITY_COUNT +
           (package->status == PACKAGE_ADDED ? 0 : (int)package_verdict(package));
}

static int compare_gravity(const void *left_slot, const void *right_slot) {
    const PackageUpgrade *left = *(const PackageUpgrade *const *)left_slot,
                         *right = *(const PackageUpgrade *const *)right_slot;
    int order = gravity_of(right) - gravity_of(left);
    return order ? order : ORDER_OF(left, right);
}

PackageRefs packages_worst_first(const Upgrade *upgrade) {
    PackageRefs packages = {0};
    FOR_EACH (package, upgrade->packages)
        if (package_is_shown(package))
            VEC_PUSH(&packages, package);
    VEC_SORT(&packages, compare_gravity);
    return packages;
}

StrVec word_upgrade_notes(const Upgrade *upgrade, size_t width) {
    StrVec notes = {0};
    size_t broken = 0;
    FOR_EACH (package, upgrade->packages) {
        broken += package->already_broken.count;
        if (package->is_unread)
            VEC_PUSH(&notes, str_format("Not read: %s: %s", package->diff.gaps.items->gap.subject,
                                        package->diff.gaps.items->gap.reason));
    }
    FOR_EACH (gap, upgrade->gaps)
        VEC_PUSH(&notes,
                 str_format("Not read in full: %s: %s",
                            gap->gap.subject ? gap->gap.subject : "the stack", gap->gap.reason));
    if (broken)
        VEC_PUSH(&notes, str_format("Already broken before the move: %s in your code.",
                                    word_count(broken, "use")));
    if (upgrade->lasting_problems)
        VEC_PUSH(&notes,
                 str_format("Already broken before the move: %s between the stack's packages; "
                            "'sigtrail doctor' lists them.",
                            word_count(upgrade->lasting_problems, "problem")));
    Str old = upgrade->pythons[SIDE_OLD], new = upgrade->pythons[SIDE_NEW];
    if (old && new &&old != new)
        VEC_PUSH(&notes, str_format("Python goes from %s to %s. Its standard library was not "
                                    "compared.",
                                    old, new));
    if (upgrade->unread_users.count)
        VEC_PUSH(&notes,
                 str_format("Not downloaded, so what they use of the changed packages was not "
                            "checked: %s",
                            word_list(LIST_OF(upgrade->unread_users), width)));
    if (upgrade->unchanged_needs.count)
        VEC_PUSH(&notes,
                 str_format("Your code also needs what no %s has, which was not checked: %s",
                            upgrade->is_of_stacks ? "changed package" : "compared release",
                            word_list(LIST_OF(upgrade->unchanged_needs), width)));
    return notes;
}
