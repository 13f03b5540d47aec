#include "report/json/diff.h"
#include "report/upgrade_report.h"

static json_t *with_package(json_t *object, Str package) {
    json_object_set_new(object, "package", json_from_text(package));
    return object;
}

static json_t *json_from_side(const UpgradeView *view, Side side) {
    const Upgrade *upgrade = view->upgrade;
    Release whole = {.origin = upgrade_title(view, side)};
    FOR_EACH (package, upgrade->packages) {
        const Release *release = side == SIDE_OLD ? &package->diff.old : &package->diff.new;
        if (!upgrade->is_of_stacks)
            return json_from_release(release);
        whole.evidence |= release->evidence;
    }
    return json_from_release(&whole);
}

static json_t *json_from_package(const PackageUpgrade *package) {
    json_t *counts = json_object();
    for (Severity severity = SEVERITY_ABI_BREAK; severity > SEVERITY_NONE; severity--)
        json_object_set_new(counts, severity_names[severity],
                            json_integer((json_int_t)package->counts[severity]));
    const char *verdict = package->is_unread ? NULL : severity_names[diff_verdict(&package->diff)];
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:s, s:o, s:b, s:o}", "package", json_from_text(package->package),
        "old", json_from_text(package->versions[SIDE_OLD]), "new",
        json_from_text(package->versions[SIDE_NEW]), "verdict", json_from_text(verdict), "status",
        package_status_names[package->status], "old_package", json_from_text(package->old_package),
        "complete", package_is_complete(package), "counts", counts);
}

static json_t *json_from_use(const AffectedUse *use) {
    const Problem *problem = &use->problem;
    return json_pack("{s:o, s:o, s:s}", "file", json_from_text(problem->file), "line",
                     problem->line ? json_integer(problem->line) : json_null(), "stage",
                     stage_name(problem->stage));
}

static void add_uses(const PackageUpgrade *package, const AffectedUses *uses, Text *out) {
    FOR_EACH (use, *uses) {
        json_t *item = json_pack("{s:o, s:o, s:o}", "package", json_from_text(package->package),
                                 "name", json_from_text(use->problem.name), "reason",
                                 json_from_text(word_use_reason(package, use)));
        json_object_update_new(item, json_from_use(use));
        if (use->effect != USE_EFFECT_UNCHECKED)
            json_object_update_new(item, json_pack("{s:o, s:s, s:b, s:o, s:s}", "user",
                                                   json_from_text(use->user), "effect",
                                                   word_use_effect(use->effect), "blocker",
                                                   use_is_blocker(use), "fix",
                                                   json_from_text(word_use_fix(package, use)),
                                                   "change", change_id(&use->change)));
        json_lists_add(item, out);
    }
}

static void add_changes(const UpgradeView *view, const PackageUpgrade *package, Text *out) {
    json_t *uses = json_object();
    FOR_EACH (use, package->uses) {
        Str id = change_id(&use->change);
        if (!json_object_get(uses, id))
            json_object_set_new(uses, id, json_array());
        if (!use->user)
            json_array_append_new(json_object_get(uses, id), json_from_use(use));
    }
    FOR_EACH (change, package->diff.changes) {
        if (!change_is_listed(change, view->common.with_private))
            continue;
        json_t *item = with_package(json_from_change(change), package->package);
        if (view->upgrade->has_consumer)
            json_object_set(item, "uses", json_object_get(uses, change_id(change)));
        json_lists_add(item, out);
    }
    json_decref(uses);
}

static void add_gaps(const Upgrade *upgrade, bool only_unread, Text *out) {
    json_t *(*convert)(const DiffGap *) = only_unread ? json_from_unread : json_from_diff_gap;
    FOR_EACH (gap, upgrade->gaps)
        json_lists_add(with_package(convert(gap), NULL), out);
    FOR_EACH (package, upgrade->packages)
        FOR_EACH (gap, package->diff.gaps)
            if (gap->is_unread || !only_unread)
                json_lists_add(with_package(convert(gap), package->package), out);
}

static json_t *json_from_head(const UpgradeView *view) {
    const Upgrade *upgrade = view->upgrade;
    size_t broken = 0;
    FOR_EACH (package, upgrade->packages)
        broken += package->already_broken.count;
    json_t *head = json_document_new();
    json_object_update_new(
        head, json_pack("{s:o, s:o, s:s, s:b, s:I, s:o, s:o}", "old",
                        json_from_side(view, SIDE_OLD), "new", json_from_side(view, SIDE_NEW),
                        "verdict", severity_names[upgrade_verdict(upgrade)], "complete",
                        upgrade_is_complete(upgrade), "already_broken", (json_int_t)broken,
                        "unchecked_packages", json_from_list(LIST_OF(upgrade->unread_users)),
                        "unchecked_needs", json_from_list(LIST_OF(upgrade->unchanged_needs))));
    return head;
}

void upgrade_write_json(const UpgradeView *view, Text *out) {
    const Upgrade *upgrade = view->upgrade;
    json_lists_begin(json_from_head(view), "affected", out);
    FOR_EACH (package, upgrade->packages)
        add_uses(package, &package->uses, out);
    json_lists_next("unchecked", out);
    FOR_EACH (package, upgrade->packages)
        add_uses(package, &package->unchecked, out);
    if (upgrade->is_of_stacks) {
        json_lists_next("packages", out);
        FOR_EACH (package, upgrade->packages)
            json_lists_add(json_from_package(package), out);
    }
    json_lists_next("unread", out);
    add_gaps(upgrade, true, out);
    json_lists_next("gaps", out);
    add_gaps(upgrade, false, out);
    json_lists_next("changes", out);
    FOR_EACH (package, upgrade->packages)
        add_changes(view, package, out);
    json_lists_end(out);
}
