/* Writes the result of `diff STACK STACK` or `diff --used-by` in each format. */
#pragma once

#include "report/diff_report.h"
#include "results/upgrade.h"

typedef struct UpgradeView {
    const Upgrade *upgrade;
    DiffView common; /* what the packages' views share; it has no diff */
    Map use_paths;   /* a file of the user's code -> its path from the top of the checkout */
} UpgradeView;

DiffView upgrade_package_view(const UpgradeView *view, const PackageUpgrade *package);

/* What the exit status says. */
GateStatus upgrade_status(const UpgradeView *view);

void upgrade_write(const UpgradeView *view, Format format, Terminal *terminal);

/* The writers that upgrade_write chooses from. */
void upgrade_write_text(const UpgradeView *view, Terminal *terminal);
void upgrade_write_json(const UpgradeView *view, Text *out);
void upgrade_write_markdown(const UpgradeView *view, Text *out);
void upgrade_write_html(const UpgradeView *view, Text *out);

/* The rest is what those share. */

/* Go or no-go. */
typedef struct Decision {
    GateStatus tone;
    const char *heading;
    Str reason;
} Decision;

Decision upgrade_decision(const UpgradeView *view);

/* A side of the title: "torch 2.9.1", or the stack's name. */
Str upgrade_title(const UpgradeView *view, Side side);

/* "abi-break (2 ABI breaks, 1 risk); incomplete", of the listed changes. */
Str word_upgrade_verdict(const Upgrade *upgrade);

/* "3 changed, 1 added, 40 unchanged" */
Str word_package_counts(const Upgrade *upgrade);

/* "nvidia-nccl-cu12 2.27.5 → nvidia-nccl-cu13 2.29.7", "triton 3.5.1, removed" */
Str word_package_move(const UpgradeView *view, const PackageUpgrade *package);

/* "abi-break", "removed", "not read" */
const char *word_package_verdict(const PackageUpgrade *package);

typedef struct UseCounts {
    size_t blockers, others;
} UseCounts;

/* Of the user's own code, or else of the stack's packages. */
UseCounts count_uses(const PackageUpgrade *package, bool own);

/* "2 blockers, 1 to review"; "" if there is none. */
Str word_use_counts(const PackageUpgrade *package, bool own);

typedef VEC(const PackageUpgrade *) PackageRefs;

/* Whether it differs, or fails because of what lies outside the packages. */
static inline bool package_is_shown(const PackageUpgrade *package) {
    return package->status != PACKAGE_UNCHANGED || package->uses.count;
}

/* Those that are shown, with the blocking ones first. The caller frees the result. */
PackageRefs packages_worst_first(const Upgrade *upgrade);

Str word_use_reason(const PackageUpgrade *package, const AffectedUse *use);
/* May be NULL. */
Str word_use_fix(const PackageUpgrade *package, const AffectedUse *use);

/* "fails", "shifts", "undecided", "unchecked" */
const char *word_use_effect(UseEffect effect);

/* The uses that have one problem in common. */
typedef struct AffectedGroup {
    const AffectedUse *first;
    Str reason, fix;
    StrVec places;
} AffectedGroup;

typedef VEC(AffectedGroup) AffectedGroups;

/* `paths` may rename the user's files. */
AffectedGroups group_affected(const PackageUpgrade *package, const AffectedUses *uses,
                              const Map *paths);
void affected_groups_free(AffectedGroups *groups);

/* " and 3 other places, on demand, in peft"; what follows a group's first place. */
Str word_group_rest(const AffectedGroup *group);

/* The use's file, as `paths` renames it. */
Str use_path(const AffectedUse *use, const Map *paths);

/* Sentences on what was not checked, and on what was broken before. Lists in them are cut at about
 * `width`. The caller frees the result. */
StrVec word_upgrade_notes(const Upgrade *upgrade, size_t width);
