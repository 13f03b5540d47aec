#include "workflows/install_requirement.h"

#include "signatures/versions/specifier.h"
#include "workflows/install_name.h"

InstallRequirement install_requirement_like(const Release *named, const History *history,
                                            const bool *works, const bool *fails) {
    Str name = install_name(named);
    AUTO_FREE bool *shares_name = memory_zeroed(history->releases.count, sizeof *shares_name);
    for (size_t i = 0; i < history->releases.count; i++)
        shares_name[i] = works[i] && install_name(history->releases.items[i].release) == name;
    Str specifier = specifier_to_install(LIST_OF(history->versions), shares_name, fails);
    if (!specifier || !requirement_is_plain(str_format("%s%s", name, specifier)))
        return (InstallRequirement){0};
    return (InstallRequirement){name, specifier, is_from_conda(named)};
}

InstallRequirement install_requirement(const History *history, const bool *works,
                                       const bool *fails) {
    StrList versions = LIST_OF(history->versions);
    Str widest = specifier_to_install(versions, works, fails);
    if (!widest)
        return (InstallRequirement){0};
    size_t last = versions.count - 1;
    while (last && !(works[last] && specifier_admits(widest, versions.items[last])))
        last--;
    const Release *newest = history->releases.items[last].release;
    return install_requirement_like(newest, history, works, fails);
}
