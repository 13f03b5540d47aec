/* The sentences for the causes that `explain` knows without a history. */
#include "report/explain_report.h"

#include "report/wording.h"
#include "signatures/model/gpu_target.h"
#include "support/path.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PAIRS = 4 };

static const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

/* `format` has one %s; "" if there is nothing to put there. */
#define IF_GIVEN(format, text) ((text) ? str_format(format, (text)) : "")

static Str joined(StrList items, const char *separator) {
    AUTO(text_free) Text text = {0};
    FOR_EACH (item, items)
        text_printf(&text, "%s%s", text.length ? separator : "", *item);
    return text_intern(&text);
}

static Str word_install(const Diagnosis *diagnosis) {
    return diagnosis->conda_channel ? str_format("conda install -c %s '%s'",
                                                 diagnosis->conda_channel, diagnosis->requirement)
                                    : str_format("pip install '%s'", diagnosis->requirement);
}

/* " (COMMAND)", or "" if nothing can be installed. */
static const char *aside_install(const Diagnosis *diagnosis) {
    return diagnosis->requirement ? str_format(" (%s)", word_install(diagnosis)) : "";
}

/* "8.6", as build scripts take an architecture. */
static Str dotted(const char *architecture) {
    unsigned capability = gpu_target_parse(architecture).capability;
    return str_format("%u.%u", capability / 10, capability % 10);
}

static Str gpu_named(const char *architecture) {
    return spell_gpu(gpu_target_parse(architecture).capability);
}

static Str cause_runtime(const Diagnosis *diagnosis) {
    return diagnosis->fact.tool
               ? str_format("%s came with the %s of %s %s", diagnosis->name, diagnosis->package,
                            diagnosis->fact.tool, diagnosis->version)
               : str_format("%s came with %s %s", diagnosis->name, diagnosis->package,
                            diagnosis->version);
}

static Str fix_runtime(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    Str systems = fact->listed.count ? joined(LIST_OF(fact->listed), ", ") : NULL;
    Str newer = str_format("use a system or container with %s %s or later%s",
                           or_else(fact->tool, diagnosis->package), fact->wanted,
                           IF_GIVEN(" (%s)", systems));
    const char *dependent = or_else(fact->dependent, "the program");
    if (!diagnosis->requirement)
        return str_format("rebuild %s on this system, or install an older build of it; or %s. No "
                          "package can replace %s",
                          dependent, newer, diagnosis->package);
    if (fact->is_at_link)
        return str_format("link with %s %s or later; or, in a conda environment, %s and link with "
                          "-L$CONDA_PREFIX/lib",
                          or_else(fact->tool, diagnosis->package), fact->wanted,
                          word_install(diagnosis));
    if (!fact->uses_system_copy)
        return word_install(diagnosis);
    return str_format("%s, and put $CONDA_PREFIX/lib first in LD_LIBRARY_PATH; or %s; or rebuild "
                      "%s on this system",
                      word_install(diagnosis), newer, dependent);
}

static Str cause_mixed(const Diagnosis *diagnosis) {
    return str_format("files of two releases of %s are mixed: each needs the %s of its own",
                      diagnosis->package, diagnosis->name);
}

static Str fix_mixed(const Diagnosis *diagnosis) {
    return str_format("take any folder with another copy of %s out of LD_LIBRARY_PATH and "
                      "LD_PRELOAD, and remove such copies from the program's own folder",
                      diagnosis->package);
}

static Str cause_stack(const Diagnosis *diagnosis) {
    return str_format("%s asks for an executable stack, which %s", path_basename(diagnosis->name),
                      diagnosis->version ? str_format("dlopen refuses from %s %s on",
                                                      diagnosis->package, diagnosis->version)
                                         : "this system's kernel or security policy refuses");
}

static Str fix_stack(const Diagnosis *diagnosis) {
    return str_format("upgrade %s, or clear the flag: patchelf --clear-execstack %s%s",
                      or_else(diagnosis->fact.dependent, "the library's package"),
                      strchr(diagnosis->name, '/')
                          ? shell_word(diagnosis->name, "FILE")
                          : str_format("PATH/TO/%s", shell_word(diagnosis->name, "FILE")),
                      diagnosis->version ? "; or run with GLIBC_TUNABLES=glibc.rtld.execstack=2"
                                         : "");
}

static Str cause_library(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    if (fact->tool)
        return str_format("%s %s has %s, but the loader does not look in its folder", fact->tool,
                          fact->tool_version, diagnosis->name);
    return str_format("%s belongs to %s%s, which is not installed or not on the loader's path%s",
                      diagnosis->name, diagnosis->package, IF_GIVEN(" %s", fact->wanted),
                      fact->wanted ? "; other versions do not have it" : "");
}

static Str fix_library(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    Str path = str_format("add the folder with %s to LD_LIBRARY_PATH", diagnosis->name);
    if (!diagnosis->requirement)
        return path;
    return str_format("%s, and %s%s", word_install(diagnosis), path,
                      fact->wanted
                          ? str_format("; or install a build of %s for the %s that you have",
                                       or_else(fact->dependent, "the program"), diagnosis->package)
                          : "");
}

static Str cause_other_library(const Diagnosis *diagnosis) {
    return str_format("%s was built with %s %s, and the loader found %s",
                      or_else(diagnosis->fact.dependent, "the framework"), diagnosis->package,
                      diagnosis->version, diagnosis->installed);
}

static Str fix_other_library(const Diagnosis *diagnosis) {
    return str_format("%s, and take any folder with another copy out of LD_LIBRARY_PATH",
                      diagnosis->requirement
                          ? word_install(diagnosis)
                          : str_format("install %s %s", diagnosis->package, diagnosis->version));
}

static Str cause_no_driver(const Diagnosis *diagnosis) {
    return str_format("%s comes with the GPU's driver, which is not installed or not visible here",
                      diagnosis->name);
}

static Str fix_no_driver(const Diagnosis *diagnosis) {
    return str_format("install the driver, or give the container the GPU (docker run --gpus all); "
                      "without a GPU, install a CPU build of %s",
                      or_else(diagnosis->fact.dependent, "the program"));
}

static Str cause_feature(const Diagnosis *diagnosis) {
    return str_format("%s was %s in %s %s", diagnosis->name,
                      diagnosis->reason == REASON_ADDED ? "added" : "removed",
                      str_equal(diagnosis->package, "python") ? "Python" : diagnosis->package,
                      diagnosis->version);
}

/* What changes in the code that uses the feature; NULL if nothing is known to help. */
static Str fix_feature_use(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    if (diagnosis->hint.kind == HINT_REBUILD)
        return str_format("upgrade or rebuild %s with this Python",
                          or_else(fact->dependent, "the module"));
    Str use = diagnosis->hint.subject ? str_format("use %s%s", diagnosis->hint.subject,
                                                   IF_GIVEN(" (pip install %s)", fact->wanted))
                                      : NULL;
    bool is_added = diagnosis->reason == REASON_ADDED;
    if (fact->dependent)
        return str_format("%s %s%s", is_added ? "install an older" : "upgrade", fact->dependent,
                          IF_GIVEN(", or make it %s", use));
    return use || is_added || !str_equal(diagnosis->package, "python")
               ? use
               : str_intern("update the code that needs it");
}

static Str fix_feature(const Diagnosis *diagnosis) {
    Str use = fix_feature_use(diagnosis);
    if (!str_equal(diagnosis->package, "python"))
        return str_format("%s%s", word_install(diagnosis), IF_GIVEN("; or %s", use));
    if (!diagnosis->conda_channel)
        return str_format("%s, which supplies it%s", word_install(diagnosis),
                          IF_GIVEN("; or %s", use));
    if (diagnosis->reason == REASON_ADDED)
        return str_format("use Python %s or later%s", diagnosis->version, IF_GIVEN("; or %s", use));
    return str_format("%s; or use a Python before %s", use, diagnosis->version);
}

static Str cause_abi(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    Str module = str_format("an extension module%s", IF_GIVEN(" of %s", fact->dependent));
    if (fact->kind == FACT_ABI_ADDED)
        return str_format("%s was built with %s %s or later, and cannot run with an older one",
                          module, diagnosis->package, diagnosis->version);
    if (fact->kind == FACT_ABI_BROKEN)
        return str_format("%s was built with %s %lu, whose ABI %s %s changed", module,
                          diagnosis->package, strtoul(diagnosis->version, NULL, 10) - 1,
                          diagnosis->package, diagnosis->version);
    return str_format(
        "%s was built for another %s than the installed one%s", module, diagnosis->package,
        diagnosis->installed ? ", most likely a newer one"
                             : str_format(", most often one before %s", diagnosis->version));
}

static Str fix_abi(const Diagnosis *diagnosis) {
    const char *dependent = or_else(diagnosis->fact.dependent, "the module's package");
    if (!diagnosis->requirement)
        return str_format("upgrade %s, or rebuild %s with it", diagnosis->package, dependent);
    if (diagnosis->fact.kind == FACT_ABI_DIFFERS)
        return str_format("with %s %s or later: %s, or upgrade %s; with an older one: upgrade it",
                          diagnosis->package, diagnosis->version, word_install(diagnosis),
                          dependent);
    return str_format("%s; or %s %s", word_install(diagnosis),
                      diagnosis->fact.kind == FACT_ABI_ADDED ? "rebuild" : "upgrade or rebuild",
                      dependent);
}

static Str cause_refused(const Diagnosis *diagnosis) {
    if (!diagnosis->name)
        return str_format("this %s does not know the GPU's architecture, and is most likely older "
                          "than the GPU",
                          diagnosis->fact.tool);
    return str_format("%s%s was %s CUDA %s", diagnosis->name,
                      or_else(strchr(gpu_named(diagnosis->name), ' '), ""),
                      diagnosis->reason == REASON_ADDED ? "added in" : "removed in",
                      diagnosis->version);
}

static Str fix_refused(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    bool is_added = diagnosis->reason == REASON_ADDED;
    Str toolkit = !diagnosis->name ? "a newer CUDA"
                  : is_added       ? str_format("CUDA %s or later", diagnosis->version)
                                   : str_format("a CUDA before %s", diagnosis->version);
    if (!diagnosis->requirement)
        return str_format("use the %s of %s; if it came with a package, install a build of %s for "
                          "that CUDA",
                          fact->tool, toolkit, or_else(fact->dependent, "it"));
    if (!is_added)
        return str_format("take %s out of the build's architectures; or, for that GPU, build with "
                          "%s (%s)",
                          diagnosis->name, toolkit, word_install(diagnosis));
    return str_format(
        "build with %s (%s); or %s", toolkit, word_install(diagnosis),
        fact->wanted ? str_format("build PTX for %s instead, which that GPU runs too", fact->wanted)
                     : str_format("take %s out of the build's architectures", diagnosis->name));
}

static Str cause_unlisted(const Diagnosis *diagnosis) {
    return str_format("the list of architectures in %s does not have %s, which came with CUDA %s",
                      or_else(diagnosis->fact.dependent, "the build's scripts"),
                      gpu_named(diagnosis->name), diagnosis->version);
}

static Str fix_unlisted(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    return str_format("upgrade %s to a release for CUDA %s or later%s",
                      or_else(fact->dependent, "the build's framework"), diagnosis->version,
                      fact->wanted ? str_format("; or set the build's architectures to %s+PTX, "
                                                "which that GPU runs too",
                                                dotted(fact->wanted))
                                   : "");
}

static Str cause_not_built(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    if (!diagnosis->name)
        return str_intern(
            "a library was built without code for this GPU, which the log does not name");
    Str lack =
        fact->listed.count
            ? str_format("the installed build has code for %s, and none of it runs on %s",
                         joined(LIST_OF(fact->listed), " "), gpu_named(diagnosis->name))
            : str_format("a library was built without code for %s", gpu_named(diagnosis->name));
    return str_format("%s%s", lack, IF_GIVEN(", which was added in CUDA %s", diagnosis->version));
}

static Str fix_not_built(const Diagnosis *diagnosis) {
    const char *dependent = or_else(diagnosis->fact.dependent, "the library");
    if (!diagnosis->name)
        return str_format("install a build of %s for that GPU. To learn which, ask again with the "
                          "output of 'nvidia-smi -L' added",
                          dependent);
    Str build =
        diagnosis->version
            ? str_format("a build of %s for CUDA %s or later", dependent, diagnosis->version)
            : str_format("an older build of %s%s", dependent,
                         IF_GIVEN(", for a CUDA before %s,", diagnosis->fact.wanted));
    return str_format("install %s that has %s; or rebuild it with %s among its architectures",
                      build, diagnosis->name, dotted(diagnosis->name));
}

static Str cause_host_compiler(const Diagnosis *diagnosis) {
    return str_format("this CUDA toolkit takes no %s after %s", diagnosis->name,
                      diagnosis->fact.wanted);
}

static Str fix_host_compiler(const Diagnosis *diagnosis) {
    return str_format(
        "install %s %s%s, and give it to nvcc with -ccbin, or to the build in CC and "
        "CXX%s",
        diagnosis->name, diagnosis->fact.wanted, aside_install(diagnosis),
        IF_GIVEN("; or use a newer toolkit: CUDA %s takes the next one", diagnosis->version));
}

static Str cause_host_header(const Diagnosis *diagnosis) {
    return str_format("nvcc%s cannot read the headers of %s%s%s, which are newer than it",
                      IF_GIVEN(" of CUDA %s", diagnosis->fact.tool_version),
                      diagnosis->fact.tool ? "the host compiler " : "", diagnosis->name,
                      IF_GIVEN(" %s", diagnosis->installed));
}

static Str fix_host_header(const Diagnosis *diagnosis) {
    Str newer =
        str_format("use a newer CUDA toolkit%s", IF_GIVEN(" (%s or later)", diagnosis->version));
    if (!diagnosis->fact.tool)
        return str_format("%s; or build in a container or sysroot with an older %s", newer,
                          diagnosis->name);
    return str_format("%s; or give nvcc an older %s with -ccbin, or the build in CC and CXX%s",
                      newer, diagnosis->name, aside_install(diagnosis));
}

static Str cause_old_gpu(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    return str_format("this code needs %s or later, and %s", gpu_named(diagnosis->name),
                      fact->tool_version
                          ? str_format("the GPU is %s", gpu_named(fact->tool_version))
                      : fact->tool ? "was compiled for an older architecture"
                                   : "the GPU is older");
}

static Str fix_old_gpu(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    Str avoid = str_format("use a newer GPU, or settings or an older release of %s that do "
                           "without this code",
                           or_else(fact->dependent, "the program"));
    if (!fact->tool || fact->tool_version)
        return avoid;
    return str_format("build only for architectures from %s on (-arch=%s); if the GPU is older, %s",
                      dotted(diagnosis->name), shell_word(diagnosis->name, "ARCH"), avoid);
}

static Str cause_other_build(const Diagnosis *diagnosis) {
    return str_format("%s was built for CUDA %s, and %s for CUDA %s", diagnosis->package,
                      diagnosis->name, diagnosis->fact.tool, diagnosis->fact.tool_version);
}

static Str fix_other_build(const Diagnosis *diagnosis) {
    return str_format("install the build of %s for CUDA %s, from the index that %s came from; or "
                      "reinstall both in one command",
                      diagnosis->package, diagnosis->fact.tool_version, diagnosis->fact.tool);
}

static Str cause_stated_need(const Diagnosis *diagnosis) {
    return str_format("%s needs %s%s, and another version is installed",
                      or_else(diagnosis->fact.dependent, "the program"), diagnosis->package,
                      diagnosis->specifier);
}

static Str fix_stated_need(const Diagnosis *diagnosis) {
    return str_format("%s; or install a release of %s for the %s that you have",
                      word_install(diagnosis), or_else(diagnosis->fact.dependent, "the program"),
                      diagnosis->package);
}

static Str cause_ptx(const Diagnosis *diagnosis) {
    return str_format("PTX %s needs CUDA %s, and the %s that read it knows only PTX %s",
                      diagnosis->name, diagnosis->version,
                      diagnosis->requirement ? "ptxas" : "driver", diagnosis->fact.tool_version);
}

static Str fix_ptx(const Diagnosis *diagnosis) {
    Str newer = diagnosis->requirement
                    ? str_format("have the program find the ptxas of CUDA %s or later first (%s)",
                                 diagnosis->version, word_install(diagnosis))
                    : str_format("upgrade the driver to %s or later", diagnosis->fact.wanted);
    return str_format("%s%s", newer,
                      IF_GIVEN("; or make the PTX with CUDA %s", diagnosis->installed));
}

static Str cause_driver(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    return str_format("the GPU's driver%s is older than the CUDA%s that %s",
                      IF_GIVEN(", which is for CUDA %s,", fact->tool_version),
                      IF_GIVEN(" %s", diagnosis->name),
                      fact->tool           ? "wrote this PTX"
                      : fact->tool_version ? "this was built with"
                                           : "this was built with, or is not loaded");
}

static Str fix_driver(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    return str_format("upgrade the driver%s; or use a build for %s%s",
                      IF_GIVEN(" to %s or later", fact->wanted),
                      fact->tool_version ? str_format("CUDA %s or earlier", fact->tool_version)
                                         : "the CUDA that nvidia-smi shows, or an earlier one",
                      fact->tool ? ", or one with machine code for this GPU" : "");
}

static Str cause_driver_mixed(const Diagnosis *diagnosis) {
    (void)diagnosis;
    return str_intern("the GPU driver's libraries and its kernel module are of different versions");
}

static Str fix_driver_mixed(const Diagnosis *diagnosis) {
    (void)diagnosis;
    return str_intern(
        "if the driver was just upgraded, restart the machine; else take other copies of libcuda, "
        "such as a container's cuda/compat, off the loader's path");
}

static Str cause_other_toolkit(const Diagnosis *diagnosis) {
    return str_format("nvcc is of %s, but %s was built with %s",
                      diagnosis->installed ? str_format("CUDA %s", diagnosis->installed)
                                           : "another CUDA",
                      or_else(diagnosis->fact.dependent, "the framework"),
                      or_else(diagnosis->name, "another major version"));
}

static Str fix_other_toolkit(const Diagnosis *diagnosis) {
    return str_format(
        "point CUDA_HOME to a toolkit of that version%s; or install a build of %s for "
        "CUDA %s",
        aside_install(diagnosis), or_else(diagnosis->fact.dependent, "the framework"),
        or_else(diagnosis->installed, "of nvcc's version"));
}

static Str cause_clash(const Diagnosis *diagnosis) {
    return str_format("%s install the same files in different versions, and the last one "
                      "overwrote the others'",
                      joined(LIST_OF(diagnosis->fact.listed), " and "));
}

static Str fix_clash(const Diagnosis *diagnosis) {
    return str_format("pip uninstall -y %s && %s", joined(LIST_OF(diagnosis->fact.listed), " "),
                      word_install(diagnosis));
}

static Str cause_companion(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    if (fact->wanted)
        return str_format("%s %s is built for %s%s, and its library does not load with %s",
                          diagnosis->package, diagnosis->installed, fact->tool, fact->wanted,
                          or_else(fact->tool_version, "another"));
    size_t shown = fact->listed.count < MOST_PAIRS ? fact->listed.count : MOST_PAIRS;
    return str_format(
        "each release of %s needs its own %s (%s), and its library does not load with another",
        diagnosis->package, fact->tool,
        joined((StrList){fact->listed.items + fact->listed.count - shown, shown}, ", "));
}

static Str fix_companion(const Diagnosis *diagnosis) {
    const PlatformFact *fact = &diagnosis->fact;
    Str keeping =
        str_format("pip install --upgrade %s '%s==%s'", shell_word(diagnosis->package, "NAME"),
                   fact->tool, or_else(fact->tool_version, "VERSION"));
    if (!diagnosis->requirement)
        return str_format("%s, which chooses the %s that fits", keeping, diagnosis->package);
    if (diagnosis->specifier && fact->tool_version)
        return str_format("%s, from the index that %s came from", word_install(diagnosis),
                          fact->tool);
    return str_format("%s%s; or, to keep your %s: %s", word_install(diagnosis),
                      diagnosis->specifier ? str_format(", which brings its own %s", fact->tool)
                                           : "",
                      fact->tool, keeping);
}

static Str cause_companion_build(const Diagnosis *diagnosis) {
    return str_format("%s %s and %s %s fit by version, but are builds for different platforms",
                      diagnosis->package, diagnosis->installed, diagnosis->fact.tool,
                      diagnosis->fact.tool_version);
}

static Str fix_companion_build(const Diagnosis *diagnosis) {
    return str_format("pip install --force-reinstall '%s==%s' '%s%s', both from one index",
                      diagnosis->package, str_before(diagnosis->installed, "+"),
                      diagnosis->fact.tool, diagnosis->fact.wanted);
}

static const struct {
    Str (*cause)(const Diagnosis *);
    Str (*fix)(const Diagnosis *);
} WORDINGS[] = {
    [FACT_RUNTIME_TOO_OLD] = {cause_runtime, fix_runtime},
    [FACT_RUNTIME_MIXED] = {cause_mixed, fix_mixed},
    [FACT_EXECUTABLE_STACK] = {cause_stack, fix_stack},
    [FACT_LIBRARY_ABSENT] = {cause_library, fix_library},
    [FACT_OTHER_LIBRARY] = {cause_other_library, fix_other_library},
    [FACT_DRIVER_ABSENT] = {cause_no_driver, fix_no_driver},
    [FACT_FEATURE] = {cause_feature, fix_feature},
    [FACT_ABI_BROKEN] = {cause_abi, fix_abi},
    [FACT_ABI_ADDED] = {cause_abi, fix_abi},
    [FACT_ABI_DIFFERS] = {cause_abi, fix_abi},
    [FACT_GPU_REFUSED] = {cause_refused, fix_refused},
    [FACT_GPU_UNLISTED] = {cause_unlisted, fix_unlisted},
    [FACT_GPU_NOT_BUILT] = {cause_not_built, fix_not_built},
    [FACT_HOST_COMPILER] = {cause_host_compiler, fix_host_compiler},
    [FACT_HOST_HEADER] = {cause_host_header, fix_host_header},
    [FACT_GPU_TOO_OLD] = {cause_old_gpu, fix_old_gpu},
    [FACT_OTHER_BUILD] = {cause_other_build, fix_other_build},
    [FACT_STATED_NEED] = {cause_stated_need, fix_stated_need},
    [FACT_PTX_VERSION] = {cause_ptx, fix_ptx},
    [FACT_DRIVER_TOO_OLD] = {cause_driver, fix_driver},
    [FACT_DRIVER_MIXED] = {cause_driver_mixed, fix_driver_mixed},
    [FACT_OTHER_TOOLKIT] = {cause_other_toolkit, fix_other_toolkit},
    [FACT_CLASH] = {cause_clash, fix_clash},
    [FACT_COMPANION] = {cause_companion, fix_companion},
    [FACT_COMPANION_BUILD] = {cause_companion_build, fix_companion_build},
};

Str word_fact(const Diagnosis *diagnosis) {
    return WORDINGS[diagnosis->fact.kind].cause(diagnosis);
}

Str word_fact_fix(const Diagnosis *diagnosis) {
    return WORDINGS[diagnosis->fact.kind].fix(diagnosis);
}
