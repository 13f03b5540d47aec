#include "results/upgrade.h"

#define AS_NAME(id, name) name,
const char *const package_status_names[PACKAGE_STATUS_COUNT] = {PACKAGE_STATUSES(AS_NAME)};

Severity package_verdict(const PackageUpgrade *package) {
    Severity severity = SEVERITY_ABI_BREAK;
    while (severity && !package->counts[severity])
        severity--;
    return severity;
}

Severity upgrade_verdict(const Upgrade *upgrade) {
    Severity worst = SEVERITY_NONE;
    FOR_EACH (package, upgrade->packages) {
        Severity verdict = diff_verdict(&package->diff);
        worst = verdict > worst ? verdict : worst;
    }
    return worst;
}

bool package_is_complete(const PackageUpgrade *package) {
    return !package->is_unread && !diff_unread_count(&package->diff) && !package->unchecked.count;
}

bool upgrade_is_complete(const Upgrade *upgrade) {
    FOR_EACH (package, upgrade->packages)
        if (!package_is_complete(package) || (!upgrade->is_of_stacks && !package->diff.evidence))
            return false;
    return !upgrade->gaps.count;
}

void upgrade_free(Upgrade *upgrade) {
    FOR_EACH (package, upgrade->packages) {
        diff_free(&package->diff);
        VEC_FREE(&package->uses);
        VEC_FREE(&package->unchecked);
        VEC_FREE(&package->already_broken);
    }
    VEC_FREE(&upgrade->packages);
    VEC_FREE(&upgrade->gaps);
    health_free(&upgrade->health);
    VEC_FREE(&upgrade->unread_users);
    VEC_FREE(&upgrade->unchanged_needs);
}
