/* Would the loader accept the consumer's binaries with each release? */
#include "analyzer/usage/binaries.h"
#include "signatures/architecture.h"
#include "signatures/cxx/demangle.h"
#include "signatures/library_name.h"
#include "support/path.h"
#include "workflows/compat/family.h"
#include "workflows/compat/judge.h"

#include <stdlib.h>
#include <string.h>

/* One binary against one history. */
typedef struct Loading {
    const BinaryNeeds *binary;
    const Shelf *shelf;
    Docket *docket;
    Map sonames;  /* those it needs that are the package's */
    Map families; /* the namespaces and prefixes that the package is seen to have */
} Loading;

static void object(const Loading *loading, size_t index, Str name, Cause cause, Str subject) {
    docket_object(loading->docket, index,
                  (Objection){name, loading->binary->file, 0, cause, subject});
}

static bool is_runtime_library(Str soname) {
    return starts_with(soname, "ld-") ||
           word_in(library_name(soname), "libc.so libm.so libdl.so libpthread.so librt.so "
                                         "libgcc_s.so libstdc++.so libc++.so libc++abi.so");
}

static Str qualified_name(Str symbol) {
    bool is_instance;
    Str name = demangle_name(symbol, &is_instance);
    return name ? name : symbol;
}

static bool is_runtime_name(Str name) {
    return starts_with(name, "std::") || starts_with(name, "operator") ||
           starts_with(name, "__gnu_") || starts_with(name, "__cxa_") ||
           starts_with(name, "__cxxabiv1::");
}

/* Of two libraries with one name, the older goes by its file's. */
static const Entity *library_for(const ShelvedRelease *release, Str soname) {
    const Entity *exact = shelved_first(release, SPACE_LIBRARY, soname);
    return exact ? exact : shelved_first(release, SPACE_LIBRARY, library_name(soname));
}

static bool answers_to(const Entity *library, Str soname) {
    return !library->value || library->value == soname || library->name == soname ||
           (library->file && str_equal(path_basename(library->file), soname));
}

/* The loader only warns about a library that has no versions at all. */
static bool offers_node(const Entity *library, Str node) {
    bool is_versioned = false;
    FOR_EACH (member, library->members)
        is_versioned |= member->kind == MEMBER_VERSION_NODE;
    return !is_versioned || entity_member(library, MEMBER_VERSION_NODE, node);
}

static bool ships(const Loading *loading, Str soname) {
    FOR_EACH (release, loading->shelf->releases) {
        const Entity *library = library_for(release, soname);
        if (library && library->target == loading->binary->architecture)
            return true;
    }
    return false;
}

static void judge_library(const Loading *loading, size_t index, Str soname) {
    const ShelvedRelease *release = &loading->shelf->releases.items[index];
    const Entity *library = library_for(release, soname);
    if (!shelved_has(release, EVIDENCE_SYMBOLS) || (library && HAS(library, UNREADABLE)))
        object(loading, index, soname, CAUSE_NO_EVIDENCE, NULL);
    else if (!library)
        object(loading, index, soname, CAUSE_NAME_MISSING, NULL);
    else if (!answers_to(library, soname))
        object(loading, index, soname, CAUSE_SONAME_MISSING, library->value);
    else
        FOR_EACH (node, loading->binary->nodes)
            if (node->value == soname && !offers_node(library, node->name))
                object(loading, index, soname, CAUSE_NODE_MISSING, node->name);
}

/* With `node` NULL, any version will do. */
static bool exports(const ShelvedRelease *release, Str symbol, Str node) {
    AUTO_VEC EntityRefs found = {0};
    shelved_named(release, SPACE_SYMBOL, symbol, &found);
    FOR_EACH (entity, found)
        if (!node || !(*entity)->value || (*entity)->value == node)
            return true;
    return false;
}

/* "cxx11" or "old" if the release has the function under the other string ABI, else NULL. */
static Str other_string_abi(const ShelvedRelease *release, Str symbol) {
    Demangled wanted, offered;
    if (!is_mangled(symbol) || !demangle(symbol, &wanted))
        return NULL;
    AUTO_VEC StrVec twins = {0};
    release->symbols_of(release, qualified_name(symbol), &twins);
    FOR_EACH (twin, twins) {
        bool is_cxx11 = strstr(*twin, "cxx11") != NULL;
        if (is_cxx11 != (strstr(symbol, "cxx11") != NULL) && exports(release, *twin, NULL) &&
            demangle(*twin, &offered) && offered.text == wanted.text)
            return str_intern(is_cxx11 ? "cxx11" : "old");
    }
    return NULL;
}

static bool is_ever_exported(const Loading *loading, Str symbol) {
    FOR_EACH (release, loading->shelf->releases)
        if (exports(release, symbol, NULL))
            return true;
    FOR_EACH (release, loading->shelf->releases)
        if (other_string_abi(release, symbol))
            return true;
    return false;
}

static bool has_unreadable_library(const Loading *loading, const ShelvedRelease *release) {
    FOR_EACH (soname, loading->binary->sonames) {
        const Entity *library = library_for(release, *soname);
        if (library && HAS(library, UNREADABLE))
            return true;
    }
    return false;
}

/* Another soname explains all of a library's versioned symbols at once. */
static bool is_explained_by_soname(const ShelvedRelease *release, const BinaryImport *import) {
    const Entity *library = import->provider ? library_for(release, import->provider) : NULL;
    return library && !answers_to(library, import->provider) &&
           exports(release, import->symbol, NULL);
}

static void judge_import(const Loading *loading, const BinaryImport *import, bool is_known) {
    Demangled demangled;
    demangle(import->symbol, &demangled);
    docket_use(loading->docket, import->symbol, NULL);
    Str printed = import->node ? str_format("%s@%s", import->symbol, import->node) : import->symbol;
    for (size_t i = 0; i < loading->shelf->releases.count; i++) {
        const ShelvedRelease *release = &loading->shelf->releases.items[i];
        if (exports(release, import->symbol, import->node) ||
            is_explained_by_soname(release, import))
            continue;
        Str abi = other_string_abi(release, import->symbol);
        if (!is_known)
            object(loading, i, demangled.text, CAUSE_NEVER_SEEN, NULL);
        else if (!shelved_has(release, EVIDENCE_SYMBOLS) ||
                 has_unreadable_library(loading, release))
            object(loading, i, demangled.text, CAUSE_NO_EVIDENCE, NULL);
        else if (abi)
            object(loading, i, demangled.text, CAUSE_STRING_ABI, abi);
        else
            object(loading, i, demangled.text, CAUSE_SYMBOL_MISSING, printed);
    }
}

static void judge_imports(Loading *loading) {
    AUTO_VEC VEC(const BinaryImport *) unseen = {0};
    FOR_EACH (import, loading->binary->imports) {
        Str name = qualified_name(import->symbol);
        if (import->provider ? !map_has(&loading->sonames, import->provider)
                             : is_runtime_name(name))
            continue;
        if (is_ever_exported(loading, import->symbol)) {
            map_add(&loading->families, family_of(name));
            judge_import(loading, import, true);
        } else {
            VEC_PUSH(&unseen, import);
        }
    }
    FOR_EACH (import, unseen)
        if ((*import)->provider ||
            map_has(&loading->families, family_of(qualified_name((*import)->symbol))))
            judge_import(loading, *import, false);
}

static void judge_binary(const BinaryNeeds *binary, const Shelf *shelf, Docket *docket) {
    Loading loading = {.binary = binary, .shelf = shelf, .docket = docket};
    bool links_to_others = false;
    FOR_EACH (soname, binary->sonames) {
        if (!ships(&loading, *soname)) {
            links_to_others |= !is_runtime_library(*soname);
            continue;
        }
        Str name = library_name(*soname);
        map_add(&loading.sonames, *soname);
        map_add(&loading.families, family_of(starts_with(name, "lib") ? name + 3 : name));
        docket_use(docket, name, NULL);
        for (size_t i = 0; i < shelf->releases.count; i++)
            judge_library(&loading, i, *soname);
    }
    /* A plugin links to nothing, and finds its imports in the program that loads it. */
    if (loading.sonames.count || !links_to_others)
        judge_imports(&loading);
    map_free(&loading.sonames);
    map_free(&loading.families);
}

static void *read_binaries(const Consumer *consumer, GapVec *gaps) {
    BinaryNeedsVec *binaries = memory_zeroed(1, sizeof *binaries);
    binaries_read(consumer, binaries, gaps);
    return binaries;
}

static void judge_binaries(const void *uses, const Shelf *shelf, Docket *docket) {
    const BinaryNeedsVec *binaries = uses;
    const Architecture *architecture = architecture_named(shelf->variant);
    FOR_EACH (binary, *binaries)
        if (!architecture || str_equal(architecture->name, binary->architecture))
            judge_binary(binary, shelf, docket);
}

static void free_binaries(void *uses) {
    binaries_free(uses);
    free(uses);
}

const Judge binary_judge = {read_binaries, judge_binaries, free_binaries};
