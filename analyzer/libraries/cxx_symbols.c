#include "analyzer/libraries/cxx_symbols.h"

#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/string_abi.h"
#include "support/map.h"

#include <string.h>

typedef struct SymbolCounts {
    Map instances;        /* weak symbols that are template instances */
    Map anchored_classes; /* classes with a non-weak member in this library */
    size_t strong, strong_standard;
    bool is_standard_library;
    bool embeds_runtime; /* the C++ runtime is linked in statically */
} SymbolCounts;

static bool is_weak(const DynamicSymbol *symbol) {
    return HAS(symbol, WEAK) || HAS(symbol, UNIQUE);
}

static void name_export(SymbolCounts *survey, DynamicSymbol *symbol) {
    bool is_instance;
    survey->embeds_runtime |= str_equal(symbol->name, "__gxx_personality_v0");
    symbol->qualified_name = demangle_name(symbol->name, &is_instance);
    if (!symbol->qualified_name)
        return;
    if (is_weak(symbol)) {
        if (is_instance)
            map_add(&survey->instances, symbol);
        return;
    }
    survey->strong++;
    survey->strong_standard += cxx_is_standard(symbol->qualified_name);
    Str parent = cxx_parent(symbol->qualified_name);
    if (parent)
        map_add(&survey->anchored_classes, parent);
}

static Flags weak_symbol_flags(const SymbolCounts *survey, const DynamicSymbol *symbol) {
    const Flags copied = FLAGS(FLAG_INLINE, FLAG_PRIVATE);
    Str name = symbol->qualified_name;
    /* The standard library itself exports the instances that its headers declare extern. */
    if (survey->is_standard_library)
        return NO_FLAGS;
    if (!name || cxx_is_standard(name) || mangled_is_local(symbol->name) || strchr(name, '{'))
        return copied;
    bool is_instance = map_has(&survey->instances, symbol);
    if (!role_is_of_class(mangled_role(symbol->name)))
        return is_instance || symbol->kind == ENTITY_VARIABLE ? FLAGS(FLAG_INLINE) : copied;
    if (strpbrk(name, "*(")) /* the typeinfo of a pointer or function */
        return copied;
    /* A class with a key function has its vtable and typeinfo only here, although they are weak. */
    return flag_if(FLAG_INLINE, is_instance || !map_has(&survey->anchored_classes, name));
}

/* Class names are length-prefixed. Of the builtin types, only those like _Float16 have digits. */
static bool is_builtin_type(const char *mangled) {
    return !strpbrk(mangled, "0123456789") || starts_with(mangled + strspn(mangled, "PK"), "DF");
}

static bool is_of_runtime(const DynamicSymbol *symbol) {
    static const char *const prefixes[] = {"operator new", "operator delete", "__cxa_",
                                           "__gxx_",       "_txnal_",         "__gcclibcxx_",
                                           "__once_",      "__dynamic_cast"};
    Str raw = symbol->name, name = symbol->qualified_name ? symbol->qualified_name : raw;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    bool is_typeinfo = starts_with(raw, "_ZTI") || starts_with(raw, "_ZTS");
    return cxx_is_standard(name) || (is_typeinfo && is_builtin_type(raw + strlen("_ZTI")));
}

/* A copy of the C++ runtime, whole or in part, has both ABIs whichever the library uses. So the
 * standard library's names count only if no other has a string: those imported, if they agree. */
static void add_string_abi(const SymbolCounts *survey, Dynamic *dynamic) {
    StringAbiCounts own = {0}, from_runtime = {0};
    FOR_EACH (symbol, dynamic->symbols) {
        StringAbi abi = string_abi_of_symbol(symbol->name);
        if (!abi)
            continue;
        bool is_instance;
        Str name =
            symbol->imported ? demangle_name(symbol->name, &is_instance) : symbol->qualified_name;
        if (survey->is_standard_library || (name && !cxx_is_standard(name)))
            own.of[abi]++;
        else if (symbol->imported)
            from_runtime.of[abi]++;
    }
    Member trait = string_abi_trait(own);
    if (!trait.value && !str_equal(string_abi_trait(from_runtime).value, "dual"))
        trait = string_abi_trait(from_runtime);
    if (trait.value)
        VEC_PUSH(&dynamic->members, trait);
}

void describe_cxx_symbols(Dynamic *dynamic) {
    SymbolCounts survey = {0};
    FOR_EACH (symbol, dynamic->symbols)
        if (!symbol->imported)
            name_export(&survey, symbol);
    survey.is_standard_library = 2 * survey.strong_standard > survey.strong && dynamic->soname &&
                                 strstr(dynamic->soname, "c++");
    survey.embeds_runtime &= !survey.is_standard_library;
    FOR_EACH (symbol, dynamic->symbols) {
        if (symbol->imported)
            continue;
        if (is_weak(symbol) && is_mangled(symbol->name))
            flags_add(&symbol->flags, weak_symbol_flags(&survey, symbol));
        if (survey.embeds_runtime && is_of_runtime(symbol))
            flags_set(&symbol->flags, FLAG_PRIVATE);
    }
    add_string_abi(&survey, dynamic);
    map_free(&survey.instances);
    map_free(&survey.anchored_classes);
}
