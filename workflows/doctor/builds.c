/* Libraries that link, but were built for another release, GPU or toolkit than the stack's. */
#include "analyzer/bindings/module_traits.h"
#include "analyzer/gpu/gpu_code.h"
#include "packages/metadata.h"
#include "signatures/model/extension_abi.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/library_name.h"
#include "signatures/versions/specifier.h"
#include "support/console.h"
#include "support/file.h"
#include "workflows/doctor/libraries.h"

#include <fcntl.h>

static Str trait_word(Str key, const char *row) {
    const WordRow *words = module_traits_row(str_format("%s/%s", key, row));
    return words ? words->words.items[0] : NULL;
}

/* The value of the trait that the installed release cannot run, as "numpy-abi=1"; or NULL. */
static Str refused_value(Str trait, const InstalledPackage *provider) {
    FOR_EACH (value, module_traits_row(trait)->words) {
        Str key = str_format("%s=%s", trait, *value), works = trait_word(key, "works");
        if (works && !specifier_admits(works, provider->distribution->version))
            return key;
    }
    return NULL;
}

static bool calls_python(const Library *library) {
    FOR_EACH (symbol, library->dynamic.symbols)
        if (symbol->imported && starts_with(symbol->name, "Py"))
            return true;
    return false;
}

size_t check_module_abi(Exam *exam, const Library *library) {
    FOR_EACH (trait, module_traits_row("traits")->words) {
        Str name = trait_word(*trait, "package");
        const InstalledPackage *provider =
            name ? installation_package(&exam->installation, name) : NULL;
        Str refused = provider ? refused_value(*trait, provider) : NULL;
        AUTO(elf_file_close) ElfFile file = {0};
        if (!refused || provider == library->package || !calls_python(library) ||
            elf_file_open(library->path, &file))
            continue;
        TextTrait found = module_trait_by_texts(&file, *trait);
        if (!found.value || str_format("%s=%s", *trait, found.value) != refused)
            continue;
        StackFinding finding =
            finding_about(library, CAUSE_MODULE_ABI, trait_word(*trait, "marker"), refused);
        finding.provider = provider;
        if (!found.is_at_import && !finding.shown.problem.stage)
            finding.shown.problem.stage = STAGE_CALL;
        size_t number = exam_add(exam, finding);
        return found.is_at_import && !found.only_warns ? number : 0;
    }
    return 0;
}

/* C++ libraries change their classes' layouts without changing a symbol. */
void check_built_version(Exam *exam, const Library *library) {
    FOR_EACH (need, library->needs) {
        const InstalledPackage *provider = need->found ? need->found->package : NULL;
        if (!provider || provider == library->package || library->package->distribution->is_conda)
            continue;
        Dependency declared = declared_of(exam, library->package, provider->distribution->package);
        if (!declared.name || specifier_admits(declared.specifier, provider->distribution->version))
            continue;
        FOR_EACH (symbol, library->dynamic.symbols) {
            if (symbol->imported && !symbol->node && starts_with(symbol->name, "_Z") &&
                loader_sees_symbol(library_loaded(need->found).release, symbol->name)) {
                StackFinding finding =
                    finding_about(library, CAUSE_OTHER_BUILD, provider->distribution->package,
                                  str_format("%s%s", declared.name, declared.specifier));
                finding.provider = provider;
                exam_add(exam, finding);
                return;
            }
        }
    }
}

/* The library's targets, as "sm_70 sm_80"; NULL if it has no GPU code, or some runs on the GPU. */
static Str unfit_targets(Exam *exam, const Library *library, bool *fits) {
    AUTO(elf_file_close) ElfFile file = {0};
    AUTO(descriptor_close) int descriptor = open(library->path, O_RDONLY | O_CLOEXEC);
    AUTO(gpu_code_free) GpuCode code = {0};
    AUTO(snapshot_free) Snapshot snapshot = {0};
    if (descriptor < 0 || elf_file_open(library->path, &file))
        return NULL;
    gpu_code_read_sections(&code, &file, descriptor, 0);
    if (code.target_failure) {
        VEC_PUSH(&exam->gaps, (Gap){EVIDENCE_SYMBOLS, library->file, gpu_code_gap(&code)});
        return NULL;
    }
    gpu_code_store(&code, &(Entity){.name = library->file}, &snapshot);
    snapshot_finish(&snapshot);
    AUTO(text_free) Text targets = {0};
    unsigned capability = gpu_target_parse(exam->request->gpu).capability;
    FOR_EACH (target, snapshot.spaces[SPACE_GPU]) {
        if (HAS(target, STUB))
            continue;
        *fits |= gpu_target_runs_on(gpu_target_parse(target->name), capability);
        text_printf(&targets, "%s%s", targets.length ? " " : "", target->name);
    }
    return *fits || !code.kernels.count ? NULL : text_intern(&targets);
}

void check_gpu_code(Libraries *libraries, const LibraryRefs *loadable) {
    Exam *exam = libraries->exam;
    AUTO(map_free) Map served = {0}, unfit = {0};
    FOR_EACH (library, *loadable) {
        bool fits = false;
        console_progress("reading %s", (*library)->file);
        map_put(&unfit, *library, unfit_targets(exam, *library, &fits));
        if (fits)
            map_add(&served, library_series(*library));
    }
    FOR_EACH (library, *loadable) {
        Str targets = map_get(&unfit, *library);
        if (targets && !map_has(&served, library_series(*library)))
            exam_add(exam, finding_about(*library, CAUSE_NO_GPU_CODE, exam->request->gpu, targets));
    }
}

/* Whether a third package's library needs the soname, and no run path says which copy. */
static bool is_left_to_chance(const Libraries *libraries, const Library *left,
                              const Library *right) {
    FOR_EACH (library, libraries->shipped)
        FOR_EACH (need, (*library)->needs)
            if ((need->found == left || need->found == right) && !need->is_by_path &&
                (*library)->package != left->package && (*library)->package != right->package &&
                declares_a_way_to(libraries->exam, (*library)->package, left->package) ==
                    declares_a_way_to(libraries->exam, (*library)->package, right->package))
                return true;
    return false;
}

/* Whether a package is there only to ship libraries, which others load. */
static bool is_only_libraries(const InstalledPackage *package) {
    FOR_EACH (file, package->files)
        if (ends_with(*file, ".py") && !ends_with(*file, "__init__.py"))
            return false;
    return true;
}

/* A process gets one library for a soname. Many packages carry a private copy of a common one,
 * which is no fault in itself. */
void check_same_sonames(Libraries *libraries) {
    AUTO(map_free) Map reported = {0};
    FOR_EACH (slot, libraries->shipped) {
        const Library *library = *slot;
        Str soname = library_soname(library);
        if (!soname || !starts_with(soname, "lib") || library->is_module ||
            library_is_bundled(soname))
            continue;
        for (const Namesake *each = map_get(&libraries->by_name, library_name(soname));
             each && each->library != library; each = each->next) {
            const Library *earlier = each->library;
            const Distribution *left = earlier->package->distribution,
                               *right = library->package->distribution;
            if (left == right || library_soname(earlier) != soname || left->is_inactive ||
                right->is_inactive || left->is_conda || right->is_conda ||
                !(package_family(left->package) == package_family(right->package) ||
                  (is_only_libraries(earlier->package) && is_only_libraries(library->package)) ||
                  is_left_to_chance(libraries, earlier, library)))
                continue;
            size_t *number =
                map_counter(&reported, str_format("%s %s", left->package, right->package));
            StackFinding finding =
                finding_about(earlier, CAUSE_SAME_LIBRARY, soname, library->file);
            finding.provider = library->package;
            if (!*number)
                *number = exam_add(libraries->exam, finding);
            else if (soname != exam_finding(libraries->exam, *number)->shown.problem.name)
                VEC_PUSH(&exam_finding(libraries->exam, *number)->shown.other_names, soname);
        }
    }
}
