#include "workflows/compat/companions.h"

#include "signatures/model/architecture.h"

const Companion *companion_of(const Companions *companions, const ReleaseView *release) {
    FOR_EACH (companion, *companions)
        for (size_t i = 0; i < (companion->is_in_step ? companion->history->releases.count : 1);
             i++)
            if (companion_beside(companion, i) == release)
                return companion;
    return NULL;
}

static bool suits(const History *other, const History *history) {
    const Architecture *ours = architecture_named(history->variant),
                       *theirs = architecture_named(other->variant);
    return !ours || !theirs || ours == theirs;
}

ReleaseSet companions_with(const Companions *companions, const History *history, size_t index) {
    ReleaseSet set = {0};
    AUTO(map_free) Map packages = {0};
    VEC_PUSH(&set.releases, &history->releases.items[index]);
    map_add(&packages, history->package);
    for (int is_stated = 1; is_stated >= 0; is_stated--) {
        for (int is_same_variant = 1; is_same_variant >= 0; is_same_variant--) {
            FOR_EACH (companion, *companions) {
                const History *other = companion->history;
                if (companion->is_stated == is_stated &&
                    (other->variant == history->variant) == is_same_variant &&
                    suits(other, history) && map_add(&packages, other->package))
                    VEC_PUSH(&set.releases, companion_beside(companion, index));
            }
        }
    }
    return set;
}

Str release_title(const ReleaseView *release) {
    return str_format("%s %s", release->release->package, release->release->version);
}
