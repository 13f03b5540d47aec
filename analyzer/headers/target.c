#include "analyzer/headers/target.h"

#include "analyzer/headers/unit.h"
#include "signatures/model/architecture.h"
#include "signatures/model/unread.h"
#include "signatures/versions/version.h"
#include "support/file.h"
#include "support/path.h"

#include <sys/utsname.h>

static const Architecture *this_machine(void) {
    struct utsname system;
    return uname(&system) == 0 ? architecture_named(system.machine) : NULL;
}

static void add_folder(StrVec *arguments, const char *option, Str folder) {
    if (file_is_folder(folder)) {
        VEC_PUSH(arguments, str_intern(option));
        VEC_PUSH(arguments, folder);
    }
}

/* The newest release of libstdc++ below an include folder; NULL if there is none. */
static Str newest_cxx_library(const char *include) {
    AUTO_VEC StrVec versions = {0};
    Str newest = NULL;
    if (folder_list(path_join(include, "c++"), &versions))
        FOR_EACH (version, versions)
            if (is_digit(**version) && (!newest || version_compare(*version, newest) > 0))
                newest = *version;
    return newest;
}

/* libstdc++'s headers are the same on every target, so the host's serve if the target has none. */
static void add_cxx_library(StrVec *arguments, Str include, const char *triple) {
    Str version = newest_cxx_library(include);
    if (!version)
        return;
    Str folder = str_format("%s/c++/%s", include, version);
    add_folder(arguments, "-cxx-isystem", folder);
    add_folder(arguments, "-cxx-isystem", path_join(folder, triple));
    add_folder(arguments, "-cxx-isystem", str_format("%s/%s/c++/%s", include, triple, version));
    add_folder(arguments, "-cxx-isystem", path_join(folder, "backward"));
}

/* Returns whether the target's own C library is installed. */
static bool add_system_headers(StrVec *arguments, const Architecture *target, const char *host) {
    Str own = str_format("/usr/%s/include", target->triple), shared = str_intern("/usr/include");
    bool installed = file_exists(path_join(own, "stdio.h"));
    VEC_PUSH(arguments, str_intern("-nostdlibinc"));
    if (newest_cxx_library(own))
        add_cxx_library(arguments, own, target->triple);
    else
        add_cxx_library(arguments, shared, host);
    if (!installed)
        VEC_PUSH(arguments, str_intern("-isystem" VIRTUAL_ROOT "/stand-ins/other-processor"));
    add_folder(arguments, "-idirafter", installed ? own : path_join(shared, host));
    add_folder(arguments, "-idirafter", shared);
    return installed;
}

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
    const Architecture *host = this_machine();
    if (!target && built_for)
        add_gap(release, built_for,
                str_intern("an unknown processor, so headers have this machine's layouts"));
    if (!target || target == host)
        return;
    VEC_PUSH(arguments, str_format("--target=%s", target->triple));
    if (!add_system_headers(arguments, target, host ? host->triple : ""))
        add_gap(release, str_intern(target->name),
                str_format("the C library's headers for %s are not installed, so the "
                           "layouts of system structs such as pthread_mutex_t may be wrong",
                           target->triple));
}
