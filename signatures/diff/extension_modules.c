/* Which Python loads an extension module, and which other modules it shares C++ types with. */
#include "signatures/diff/passes.h"
#include "signatures/extension_abi.h"

static void compare_trait(Comparison *comparison, Pair pair, Str name) {
    const Member *old = entity_member(pair.old, MEMBER_TRAIT, name);
    const Member *new = entity_member(pair.new, MEMBER_TRAIT, name);
    if (!old || !new || old->value == new->value)
        return;
    pair.given = str_equal(new->value, STABLE_PYTHON_ABI) ? GIVEN(STABLE_ABI) : 0;
    Change *change = comparison_record(comparison, CHANGE_EXTENSION_ABI_CHANGED, pair);
    change->member = name;
    change->before = old->value;
    change->after = new->value;
}

void compare_extension_modules(Comparison *comparison) {
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        Pair pair = {.old = old, .new = map_get(&comparison->libraries, old->name)};
        if (!pair.new)
            continue;
        compare_trait(comparison, pair, str_intern(TRAIT_PYTHON_ABI));
        compare_trait(comparison, pair, str_intern(TRAIT_PYBIND11_INTERNALS));
    }
}
