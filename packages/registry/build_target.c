#include "packages/registry/build_target.h"

#include "signatures/model/architecture.h"

#include <sys/utsname.h>

Str target_architecture(BuildTarget target) {
    if (target.architecture)
        return target.architecture;
    struct utsname system;
    return str_intern(uname(&system) == 0 ? system.machine : "unknown");
}

BuildTarget target_with_variant(BuildTarget target, const char *variant) {
    const Architecture *named = architecture_named(variant);
    if (named && !target.architecture)
        target.architecture = str_intern(named->name);
    return target;
}
