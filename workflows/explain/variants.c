#include "workflows/explain/variants.h"

#include "signatures/model/architecture.h"
#include "workflows/explain/facts.h"
#include "workflows/install_name.h"
#include "workflows/install_requirement.h"

#include <string.h>

const Installed *history_installed(const LogFacts *facts, const History *history) {
    const Installed *installed = log_facts_installed(facts, history->package);
    Str asked = history->package;
    for (size_t i = history->releases.count; !installed && facts->installed.count && i--;) {
        Str name = install_name(history->releases.items[i].release);
        installed = name == asked ? NULL : log_facts_installed(facts, name);
        asked = name;
    }
    return installed;
}

/* A file of an installed package that the error names, or NULL. */
static Str installed_file(const Failure *failure) {
    if (package_of_file(failure->importer))
        return failure->importer;
    FOR_EACH (frame, failure->frames)
        if (package_of_file(*frame))
            return *frame;
    return NULL;
}

static int agreement(bool is_known, bool agrees) {
    return !is_known ? 0 : agrees ? 1 : -1;
}

Affinity variant_affinity(const CauseSearch *search, const History *history) {
    if (!history->releases.count)
        return (Affinity){0};
    const LogFacts *facts = &search->log->facts;
    const Release *newest = VEC_LAST(history->releases).release;
    const Installed *installed = history_installed(facts, history);
    const char *label = installed ? strchr(installed->version, '+') : NULL;
    Str file = installed_file(search->failure);
    /* pip installs into conda's environments too, so their paths prove nothing. */
    Installer installer = installed && installed->installer         ? installed->installer
                          : label || (file && !is_conda_path(file)) ? INSTALLER_PIP
                                                                    : INSTALLER_UNKNOWN;
    const Architecture *built = architecture_named(history->variant);
    built = built ? built : architecture_named(newest->origin);
    bool is_conda = is_from_conda(newest);
    int processor = agreement(facts->machine && built, built == architecture_named(facts->machine));
    int source = agreement(installer && newest->origin, is_conda == (installer == INSTALLER_CONDA));
    bool has_label = label && history->variant && strstr(history->variant, label + 1);
    return (Affinity){.shown = 4 * processor + source + has_label,
                      .is_likely = is_conda == is_conda_path(file)};
}

/* The working release whose name to advise: that which is installed, else the nearest to the
 * change, so that a fix stays within one major version if it can. */
static const Release *release_to_name(const LogFacts *facts, const History *history,
                                      const Diagnosis *diagnosis, const bool *works) {
    const Release *newest = NULL, *nearest = NULL;
    for (size_t i = 0; i < history->releases.count; i++) {
        const Release *release = history->releases.items[i].release;
        if (!works[i])
            continue;
        if (log_facts_installed(facts, install_name(release)))
            return release;
        newest = release;
        nearest = release->version == diagnosis->version ? release : nearest;
    }
    return nearest ? nearest : newest;
}

void require_working(const LogFacts *facts, const History *history, const bool *works,
                     const bool *fails, Diagnosis *diagnosis) {
    const Release *named = release_to_name(facts, history, diagnosis, works);
    if (!named)
        return;
    InstallRequirement requirement = install_requirement_like(named, history, works, fails);
    if (!requirement.specifier)
        return;
    diagnosis->requirement = str_format("%s%s", requirement.name, requirement.specifier);
    diagnosis->conda_channel = requirement.is_conda ? str_intern("") : NULL;
}
