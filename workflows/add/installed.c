#include "workflows/add/installed.h"

#include "packages/metadata.h"
#include "packages/stack/toolkit.h"
#include "support/console.h"

static bool is_picked(const Distribution *package, Str wanted) {
    if (wanted)
        return pypi_normal_name(wanted) == pypi_normal_name(package->package);
    /* An editable install changes while its version stays. */
    return !package->is_editable && !package->is_borrowed;
}

/* Of two copies of one version, the first is the one in use. */
static void keep_picked(Stack *stack, Str wanted) {
    size_t kept = 0;
    FOR_EACH (package, stack->packages) {
        const Distribution *last = kept ? &stack->packages.items[kept - 1] : NULL;
        bool is_copy =
            last && last->package == package->package && last->version == package->version;
        if (!is_copy && is_picked(package, wanted))
            stack->packages.items[kept++] = *package;
        else
            distribution_free(package);
    }
    stack->packages.count = kept;
}

Error *installed_select(StrList inputs, const LoadOptions *options, Stack *stack, bool *is_stack) {
    Str input = inputs.items[0];
    bool is_toolkit = inputs.count == 1 && toolkit_version(NULL, input);
    *is_stack = is_toolkit || (inputs.count == 1 && names_stack(input));
    if (!*is_stack)
        return NULL;
    TRY(stack_open(input, stack));
    if (stack->packages.count > 1 && options->version && !options->package)
        return error_new("%s holds several packages, so --version needs --package", input);
    if (options->package && stack->packages.count == 1 && is_toolkit)
        stack->packages.items->package = options->package;
    keep_picked(stack, options->package);
    *is_stack = stack->packages.count || !options->package || !options->version;
    if (!*is_stack)
        return NULL;
    /* What is wrong with the pins of other packages is no failure. */
    if (options->package)
        stack->unread_packages.count = 0;
    stack->target = target_with_variant(stack->target, options->variant);
    TRY(stack_install(stack));
    FOR_EACH (gap, stack->gaps)
        console_note("%s: %s", gap->subject, gap->reason);
    if (options->package && !stack->packages.count)
        return error_new("%s: no package %s is %s there", input, options->package,
                         stack->kind == STACK_PINS ? "pinned" : "installed");
    return NULL;
}

Error *installed_load(const Distribution *distribution, const LoadOptions *options,
                      Snapshot *snapshot) {
    if (!distribution->files.count && !distribution->folders.count)
        return NULL;
    AnalysisOptions analysis = options->analysis;
    analysis.headers.variant = options->variant;
    if (!analysis.paths.count)
        analysis.paths = distribution->folders;
    AnalysisRequest request = {
        {&distribution->root, 1}, snapshot, .listed_files = LIST_OF(distribution->files)};
    TRY(analyze_releases(&request, 1, &analysis));
    Release *release = &snapshot->release;
    release->package = distribution->package;
    release->version = options->version ? options->version : distribution->version;
    release->variant = options->variant ? options->variant : release->variant;
    if (!distribution->folders.count)
        snapshot->requirements = requirements_of(
            distribution->is_conda, distribution->is_conda ? NULL : distribution->requires_python,
            &distribution->requirements, &snapshot->arena);
    const Gap *gap = snapshot->gaps.items;
    if (!release->evidence && snapshot->gaps.count && gap->subject)
        return error_new("nothing to analyse: %s: %s", gap->subject, gap->reason);
    return NULL;
}
