#include "analyzer/usage/binaries.h"

#include "analyzer/elf/dynamic.h"
#include "support/path.h"

typedef struct Binary {
    Str file, architecture;
    Dynamic dynamic;
} Binary;

static Error *read_binary(const ConsumerFile *file, Binary *binary) {
    AUTO(elf_file_close) ElfFile elf = {0};
    TRY(elf_file_open(file->path, &elf));
    binary->architecture = elf_file_architecture(&elf);
    return dynamic_read(&elf, &binary->dynamic);
}

static void note_provided(const Binary *binary, Map *provided) {
    map_add(provided, str_intern(path_basename(binary->file)));
    if (binary->dynamic.soname)
        map_add(provided, binary->dynamic.soname);
    FOR_EACH (symbol, binary->dynamic.symbols)
        if (!symbol->imported)
            map_add(provided, symbol->name);
}

static BinaryNeeds needs_of(const Binary *binary, const Map *provided) {
    BinaryNeeds needs = {.file = binary->file, .architecture = binary->architecture};
    FOR_EACH (member, binary->dynamic.members) {
        if (member->kind == MEMBER_NEEDED && !map_has(provided, member->name))
            VEC_PUSH(&needs.sonames, member->name);
        if (member->kind == MEMBER_REQUIREMENT && member->value &&
            !map_has(provided, member->value))
            VEC_PUSH(&needs.nodes, *member);
    }
    FOR_EACH (symbol, binary->dynamic.symbols)
        if (symbol->imported && !HAS(symbol, WEAK) && !map_has(provided, symbol->name))
            VEC_PUSH(&needs.imports, (BinaryImport){symbol->name, symbol->node, symbol->provider});
    return needs;
}

void binaries_read(const Consumer *consumer, BinaryNeedsVec *binaries, GapVec *gaps) {
    AUTO_VEC VEC(Binary) readable = {0};
    AUTO(map_free) Map provided = {0}; /* sonames and symbols */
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
        note_provided(&binary, &provided);
        VEC_PUSH(&readable, binary);
    }
    FOR_EACH (binary, readable) {
        VEC_PUSH(binaries, needs_of(binary, &provided));
        dynamic_free(&binary->dynamic);
    }
}

void binaries_free(BinaryNeedsVec *binaries) {
    FOR_EACH (binary, *binaries) {
        VEC_FREE(&binary->sonames);
        VEC_FREE(&binary->nodes);
        VEC_FREE(&binary->imports);
    }
    VEC_FREE(binaries);
}
