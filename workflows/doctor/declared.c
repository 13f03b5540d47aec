/* What installed packages declare that they require. */
#include "packages/metadata.h"
#include "workflows/doctor/exam.h"

#include <string.h>

void declared_in(const Exam *exam, StrList requirements, bool any_extra, Dependencies *found) {
    MarkerContext context = {.python = exam->stack->python};
    FOR_EACH (line, requirements) {
        Dependency dependency;
        if (!dependency_parse(*line, &dependency))
            continue;
        MarkerResult result = marker_evaluate(dependency.marker, &context);
        bool is_extra = strstr(dependency.marker, "extra") != NULL;
        if (any_extra ? is_extra || result != MARKER_FAILS : result == MARKER_HOLDS)
            VEC_PUSH(found, dependency);
    }
}

Dependency declared_of(const Exam *exam, const InstalledPackage *package, Str name) {
    AUTO_VEC Dependencies all = {0};
    declared_in(exam, LIST_OF(package->distribution->requirements), false, &all);
    declared_in(exam, LIST_OF(package->distribution->python_requirements), false, &all);
    Dependency found = {0};
    FOR_EACH (dependency, all) {
        if (dependency->name != pypi_normal_name(name))
            continue;
        Str earlier = found.name && *found.specifier ? found.specifier : NULL;
        found = *dependency;
        if (earlier)
            found.specifier =
                *found.specifier ? str_format("%s,%s", earlier, found.specifier) : earlier;
    }
    return found;
}

bool declares_a_way_to(const Exam *exam, const InstalledPackage *from, const InstalledPackage *to) {
    AUTO_VEC VEC(const InstalledPackage *) reached = {0};
    AUTO(map_free) Map seen = {0};
    VEC_PUSH(&reached, from);
    for (size_t i = 0; i < reached.count; i++) {
        AUTO_VEC Dependencies needs = {0};
        declared_in(exam, LIST_OF(reached.items[i]->distribution->requirements), true, &needs);
        FOR_EACH (need, needs) {
            const InstalledPackage *next = installation_package(&exam->installation, need->name);
            if (next == to)
                return true;
            if (next && map_add(&seen, next))
                VEC_PUSH(&reached, next);
        }
    }
    return false;
}
