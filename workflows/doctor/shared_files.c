/* Two packages that install different code under one path, so that the later replaces the other. */
#include "packages/file_kind.h"
#include "packages/metadata.h"
#include "support/path.h"
#include "workflows/doctor/exam.h"

#include <string.h>

/* Packages that share a namespace each bring an __init__.py for it, which defines nothing. */
static bool is_for_namespace(Str path) {
    if (!str_equal(path_basename(path), "__init__.py"))
        return false;
    const char *source = read_metadata(path_dirname(path), "__init__.py");
    return strstr(source, "extend_path") || strstr(source, "declare_namespace") ||
           !(strstr(source, "import ") || strstr(source, "def ") || strstr(source, "class "));
}

static bool matters(Str file, Str path) {
    return named_like_library(file) || (ends_with(file, ".py") && module_of_file(file) &&
                                        !is_optional_file(file) && !is_for_namespace(path));
}

static Str shown_name(const Distribution *distribution, Str path) {
    const char *below = distribution->site ? path_below(path, distribution->site) : NULL;
    return str_intern(below ? below : path_below(path, distribution->root));
}

typedef struct Claim {
    const InstalledPackage *package;
    Str hash;
} Claim;

static void add_clash(Exam *exam, const InstalledPackage *first, const InstalledPackage *second,
                      Str file, Map *numbers) {
    size_t *number = map_counter(numbers, first);
    if (!*number) {
        Problem problem = {.name = file, .file = file, .cause = CAUSE_SAME_FILE};
        *number =
            exam_add(exam, (StackFinding){.shown = {.problem = problem, .access = ACCESS_LOAD},
                                          .consumer = first,
                                          .provider = second});
    } else {
        VEC_PUSH(&exam_finding(exam, *number)->shown.other_names, file);
    }
}

void check_shared_files(Exam *exam) {
    AUTO(map_free) Map claims = {0};
    FOR_EACH (package, exam->installation.packages) {
        const Distribution *distribution = package->distribution;
        AUTO(map_free) Map numbers = {0};
        FOR_EACH (file, distribution->files) {
            if (!map_has(&distribution->hashes, *file))
                continue;
            Str path = path_join(distribution->root, *file), name = shown_name(distribution, path);
            Claim claim = {.package = package, .hash = map_get(&distribution->hashes, *file)};
            const Claim *earlier = map_get(&claims, path);
            if (!earlier)
                map_put(&claims, path, arena_copy(&exam->arena, &claim, sizeof claim));
            else if (earlier->package != package && earlier->hash != claim.hash &&
                     matters(name, path))
                add_clash(exam, earlier->package, package, name, &numbers);
        }
    }
}
