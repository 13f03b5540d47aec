#include "analyzer/libraries/cxx_symbols.h"

#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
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

static bool is_standard(Str name) {
    return starts_with(name, "std::") || starts_with(name, "__gnu_") ||
           starts_with(name, "__cxxabiv1::");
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
    survey->strong_standard += is_standard(symbol->qualified_name);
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
    if (!name || is_standard(name) || mangled_is_local(symbol->name) || strchr(name, '{'))
        return copied;
    bool is_instance = map_has(&survey->instances, symbol);
    if (!role_is_of_class(mangled_role(symbol->name)))
        return is_instance || symbol->kind == ENTITY_VARIABLE ? FLAGS(FLAG_INLINE) : copied;
    if (strpbrk(name, "*(")) /* the typeinfo of a pointer or function */
        return copied;
    /* A class with a key function has its vtable and typeinfo only here, although they are weak. */
    return flag_if(FLAG_INLINE, is_instance || !map_has(&survey->anchored_classes, name));
}

static bool is_of_runtime(const DynamicSymbol *symbol) {
    static const char *const prefixes[] = {"operator new", "operator delete", "__cxa_",
                                           "__gxx_",       "_txnal_",         "__gcclibcxx_",
                                           "__once_",      "__dynamic_cast"};
    Str raw = symbol->name, name = symbol->qualified_name ? symbol->qualified_name : raw;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    /* Typeinfo without a digit is for a builtin type, since class names are length-prefixed. */
    bool is_typeinfo = starts_with(raw, "_ZTI") || starts_with(raw, "_ZTS");
    return is_standard(name) || (is_typeinfo && !strpbrk(raw, "0123456789"));
}

static void add_string_abi(Dynamic *dynamic) {
    enum { STRAY_SHARE = 20 };
    size_t counts[STRING_ABI_CXX11 + 1] = {0};
    FOR_EACH (symbol, dynamic->symbols)
        if (is_mangled(symbol->name))
            counts[mangled_string_abi(symbol->name)]++;
    size_t old = counts[STRING_ABI_OLD], cxx11 = counts[STRING_ABI_CXX11];
    if (!old && !cxx11)
        return;
    const char *abi = old * STRAY_SHARE < cxx11   ? "cxx11"
                      : cxx11 * STRAY_SHARE < old ? "old"
                                                  : "dual";
    VEC_PUSH(
        &dynamic->members,
        (Member){.kind = MEMBER_TRAIT, .name = str_intern("string-abi"), .value = str_intern(abi)});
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
    add_string_abi(dynamic);
    map_free(&survey.instances);
    map_free(&survey.anchored_classes);
}
