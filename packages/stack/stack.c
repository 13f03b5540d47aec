#include "packages/stack/stack.h"

#include <string.h>

bool names_stack(const char *input) {
    AUTO(distributions_free) DistributionVec packages = {0};
    environment_list(input, &packages);
    return packages.count && !packages.items->folders.count;
}

Error *stack_open(const char *input, Stack *stack) {
    environment_list(input, &stack->packages);
    FOR_EACH (package, stack->packages)
        if (!str_vec_contains(&stack->sites, package->root))
            VEC_PUSH(&stack->sites, package->root);
    return stack->packages.count ? NULL : error_about(input, "no package is installed there");
}

Error *stack_install(Stack *stack) {
    return stack->kind == STACK_PINS ? error_new("pins cannot be installed") : NULL;
}

void stack_free(Stack *stack) {
    distributions_free(&stack->packages);
    VEC_FREE(&stack->sites);
    VEC_FREE(&stack->library_path);
    VEC_FREE(&stack->gaps);
    VEC_FREE(&stack->scratch);
}

Str package_family(Str package) {
    const char *last = strrchr(package, '-');
    bool is_build = last && starts_with(last, "-cu") && is_digit(last[3]);
    return is_build ? str_intern_n(package, (size_t)(last - package)) : package;
}
