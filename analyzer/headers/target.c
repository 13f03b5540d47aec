#include "analyzer/headers/target.h"

#include "analyzer/headers/system_headers.h"
#include "signatures/model/unread.h"

/* The gap is this machine's, and says nothing of how two releases differ. */
static void add_gap(Snapshot *release, Str subject, Str reason) {
    snapshot_add_gap(release, EVIDENCE_HEADERS, subject, reason);
    snapshot_add_unread(release, (Unread){EVIDENCE_HEADERS, subject, .reason = reason},
                        UNREAD_DEPENDENCY);
    snapshot_finish(release); /* its symbols are still looked up */
}

void target_add_arguments(Snapshot *release, Str variant, StrVec *arguments) {
    Str built_for = release->release.variant;
    const Architecture *target = architecture_named(built_for ? built_for : variant);
    if (!target && built_for)
        add_gap(release, built_for,
                str_intern("an unknown processor, so headers have this machine's layouts"));
    if (!target || target == architecture_of_this_machine()) {
        system_headers_add_own(arguments);
        return;
    }
    VEC_PUSH(arguments, str_format("--target=%s", target->triple));
    if (!system_headers_add_foreign(arguments, target))
        add_gap(release, str_intern(target->name),
                str_format("the C library's headers for %s are not installed, so the "
                           "layouts of system structs such as pthread_mutex_t may be wrong",
                           target->triple));
}
