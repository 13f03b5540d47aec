#include "signatures/model/kernel.h"

#include "signatures/model/cxx/demangle.h"

#include <inttypes.h>
#include <string.h>

static Str targets_trait(void) {
    return str_intern("targets");
}

static Str scope_of(Str library, Str name, Str symbol) {
    return name == symbol ? library : str_format("%s@%s", library, symbol);
}

void kernel_layout_add(Text *layout, uint64_t size, uint64_t offset) {
    text_printf(layout, "%s%" PRIu64 "@%" PRIu64, layout->length ? "," : "", size, offset);
}

void snapshot_add_kernel(Snapshot *snapshot, Kernel kernel, Str library, Str targets, Flags flags) {
    bool is_instance;
    Str name = demangle_name(kernel.symbol, &is_instance);
    name = name && *name ? name : kernel.symbol;
    Member trait = {.kind = MEMBER_TRAIT, .name = targets_trait(), .value = targets};
    snapshot_add(snapshot, &(Entity){.space = SPACE_KERNEL,
                                     .kind = ENTITY_FUNCTION,
                                     .name = name,
                                     .scope = scope_of(library, name, kernel.symbol),
                                     .flags = flags,
                                     .owner = library,
                                     .value = kernel.layout,
                                     .members = {&trait, 1}});
}

Str kernel_symbol(const Entity *kernel) {
    const char *mark = kernel->scope ? strstr(kernel->scope, "@_Z") : NULL;
    return mark ? str_intern(mark + 1) : kernel->name;
}

const Entity *kernel_counterpart(const Snapshot *release, Str library, const Entity *kernel) {
    Str scope = library == kernel->owner ? kernel->scope
                                         : scope_of(library, kernel->name, kernel_symbol(kernel));
    return snapshot_find(release, SPACE_KERNEL, kernel->name, scope);
}

Str kernel_targets(const Entity *kernel) {
    const Member *trait = entity_member(kernel, MEMBER_TRAIT, targets_trait());
    return trait && trait->value ? trait->value : str_intern("");
}

Str spell_kernel(const Entity *kernel) {
    Demangled demangled;
    demangle(kernel_symbol(kernel), &demangled);
    AUTO(text_free) Text text = {0};
    text_printf(&text, "%s: %s", demangled.text, kernel->value ? "" : "no parameters");
    const char *unit = " bytes";
    for (const char *at = kernel->value; at && *at; at++) {
        if (*at == '@') {
            text_printf(&text, "%s at ", unit);
            unit = "";
        } else if (*at == ',') {
            text_add(&text, ", ");
        } else {
            text_add_char(&text, *at);
        }
    }
    return text_intern(&text);
}
