#include "consumers/binaries.h"

#include "analyzer/elf/dynamic.h"
#include "support/path.h"

typedef struct Binary {
    Str file, architecture;
    Dynamic dynamic;
    Map exports;
} Binary;

typedef VEC(const Binary *) BinaryRefs;

static Error *read_binary(const ConsumerFile *file, Binary *binary) {
    AUTO(elf_file_close) ElfFile elf = {0};
    TRY(elf_file_open(file->path, &elf));
    binary->architecture = elf_file_architecture(&elf);
    binary->dynamic.is_program = file->is_program;
    return dynamic_read(&elf, &binary->dynamic);
}

static bool is_import(const DynamicSymbol *symbol) {
    return symbol->imported || symbol->is_copy;
}

/* What the consumer's binaries offer each other. */
typedef struct Provided {
    Map libraries; /* a soname or file name -> its Binary */
    Map symbols;
} Provided;

static void note_provided(Binary *binary, Provided *provided) {
    map_put(&provided->libraries, str_intern(path_basename(binary->file)), binary);
    if (binary->dynamic.soname)
        map_put(&provided->libraries, binary->dynamic.soname, binary);
    FOR_EACH (symbol, binary->dynamic.symbols)
        if (!is_import(symbol)) {
            map_add(&provided->symbols, symbol->name);
            map_add(&binary->exports, symbol->name);
        }
}

/* Returns the consumer's own binaries that get loaded, starting with `binary`. */
static BinaryRefs find_sonames(const Binary *binary, const Provided *provided, BinaryNeeds *needs) {
    BinaryRefs loaded = {0};
    AUTO(map_free) Map seen = {0};
    VEC_PUSH(&loaded, binary);
    for (size_t i = 0; i < loaded.count; i++) {
        const Binary *asker = loaded.items[i];
        FOR_EACH (member, asker->dynamic.members) {
            if (member->kind != MEMBER_NEEDED || !map_add(&seen, member->name))
                continue;
            const Binary *own = map_get(&provided->libraries, member->name);
            if (own)
                VEC_PUSH(&loaded, own);
            else
                VEC_PUSH(i ? &needs->indirect_sonames : &needs->sonames, member->name);
        }
    }
    return loaded;
}

/* A library may also get a symbol from whatever loads it, which may be any of the others. */
static bool is_own_symbol(const BinaryRefs *loaded, const Provided *provided, Str name) {
    FOR_EACH (binary, *loaded)
        if (map_has(&(*binary)->exports, name))
            return true;
    return !loaded->items[0]->dynamic.is_program && map_has(&provided->symbols, name);
}

static BinaryImport import_of(const DynamicSymbol *symbol) {
    Entity linked = {.kind = symbol->kind, .flags = symbol->flags};
    SymbolUse use = {.symbol = symbol->name,
                     .node = symbol->node,
                     .type = symbol->is_untyped ? SYMBOL_UNTYPED : symbol_type(&linked),
                     .copied_size = symbol->is_copy ? symbol->size : 0};
    return (BinaryImport){use, symbol->provider};
}

static BinaryNeeds needs_of(const Binary *binary, const Provided *provided) {
    BinaryNeeds needs = {.file = binary->file,
                         .architecture = binary->architecture,
                         .is_program = binary->dynamic.is_program};
    AUTO_VEC BinaryRefs loaded = find_sonames(binary, provided, &needs);
    FOR_EACH (member, binary->dynamic.members)
        if (member->kind == MEMBER_REQUIREMENT && member->soname &&
            !map_has(&provided->libraries, member->soname))
            VEC_PUSH(&needs.nodes, *member);
    /* A copy relocation needs its variable even if the symbol is weak. */
    FOR_EACH (symbol, binary->dynamic.symbols)
        if (is_import(symbol) && (!HAS(symbol, WEAK) || symbol->is_copy) &&
            !is_own_symbol(&loaded, provided, symbol->name))
            VEC_PUSH(&needs.imports, import_of(symbol));
    return needs;
}

void binaries_read(const Consumer *consumer, BinaryNeedsVec *binaries, GapVec *gaps) {
    AUTO_VEC VEC(Binary) readable = {0};

    FOR_EACH (file, consumer->files) {
        if (file->kind != CONSUMER_BINARY)
            continue;
        Binary binary = {.file = file->name};
        Error *error = read_binary(file, &binary);
        if (error) {
            VEC_PUSH(gaps, (Gap){EVIDENCE_SYMBOLS, file->name, error->message});
            dynamic_free(&binary.dynamic);
            continue;
        }

        VEC_PUSH(&readable, binary);
    }
    Provided provided = {0};
    FOR_EACH (binary, readable)
        note_provided(binary, &provided);
    FOR_EACH (binary, readable)
        VEC_PUSH(binaries, needs_of(binary, &provided));
    FOR_EACH (binary, readable) {
        dynamic_free(&binary->dynamic);
        map_free(&binary->exports);
    }
    map_free(&provided.libraries);
    map_free(&provided.symbols);
}

void binary_needs_free(BinaryNeeds *binary) {
    VEC_FREE(&binary->sonames);
    VEC_FREE(&binary->indirect_sonames);
    VEC_FREE(&binary->nodes);
    VEC_FREE(&binary->imports);
}

void binaries_free(BinaryNeedsVec *binaries) {
    FOR_EACH (binary, *binaries)
        binary_needs_free(binary);
    VEC_FREE(binaries);
}
