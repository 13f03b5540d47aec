#include "analyzer/bindings/binary.h"

#include "signatures/model/operator.h"

#include <string.h>

typedef struct Strings {
    const char *start, *end; /* the last byte is a NUL */
} Strings;

typedef struct Schema {
    Entity entity;
    bool states_namespace;
} Schema;

typedef VEC(Schema) Schemas;

static Strings constant_strings(const ElfFile *file) {
    Elf_Scn *section = elf_file_section(file, ".rodata");
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return (Strings){0};
    const char *start = (const char *)elf_file_bytes_at(file, header.sh_addr, header.sh_size);
    const char *last = start ? memrchr(start, '\0', header.sh_size) : NULL;
    return last ? (Strings){start, last + 1} : (Strings){0};
}

static bool is_text(char byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n';
}

/* The next string that contains `part`, or NULL. `rare` is an uncommon byte of `part`: memchr on
 * that byte is faster than memmem. */
static const char *next_holding(Strings *rest, const char *part, char rare) {
    size_t lead = (size_t)(strchr(part, rare) - part);
    for (const char *at = rest->start; at != rest->end; at++) {
        if (!(at = memchr(at, rare, (size_t)(rest->end - at))))
            break;
        if ((size_t)(at - rest->start) < lead || !starts_with(at - lead, part))
            continue;
        /* Binary data may precede a string, with no NUL between. */
        const char *first = at;
        while (first > rest->start && is_text(first[-1]))
            first--;
        rest->start = at + strlen(at) + 1;
        return first;
    }
    return NULL;
}

static bool has_symbol_starting(const Dynamic *dynamic, const char *prefix) {
    size_t length = strlen(prefix);
    FOR_EACH (symbol, dynamic->symbols)
        if (strncmp(symbol->name, prefix, length) == 0)
            return true;
    return false;
}

static bool registers_operators(const Dynamic *dynamic) {
    return has_symbol_starting(dynamic, "_ZN5torch7LibraryC") ||
           has_symbol_starting(dynamic, "aoti_torch_library_def");
}

/* Detects a truncated schema. To copy a string, a compiler may keep only its whole 16-byte blocks
 * in .rodata and encode the rest in instructions. Unrelated data then follows, not always after a
 * NUL. */
static bool is_cut_short(const char *text, Str result) {
    enum { BLOCK = 16 };
    for (const char *at = text; *at; at++)
        if (!is_text(*at))
            return true;
    return strstr(result, "->") || count_char(result, '(') != count_char(result, ')') ||
           (strlen(text) % BLOCK == 0 && is_identifier(result) && !operator_is_result_type(result));
}

static void find_schemas(Strings strings, Str library, Arena *arena, Schemas *schemas) {
    AUTO_VEC MemberVec parameters = {0};
    for (const char *text; (text = next_holding(&strings, "->", '>'));) {
        Entity entity = {.space = SPACE_BINARY_OPERATOR, .file = library};
        if (!operator_parse(text, &entity, &parameters) || is_cut_short(text, entity.type->name))
            continue;
        entity.members.items =
            arena_copy(arena, parameters.items, parameters.count * sizeof(Member));
        VEC_PUSH(schemas, (Schema){entity, operator_namespace(entity.name) != NULL});
    }
}

/* A schema usually omits its namespace, which TORCH_LIBRARY supplies, but callers of the operator
 * spell the full name. If several namespaces have the name, picks the one that matches most
 * schemas. */
static void qualify_names(Strings strings, Schemas *schemas) {
    AUTO(map_free) Map homes = {0};
    AUTO(map_free) Map votes = {0};
    AUTO_VEC StrVec mentions = {0};
    FOR_EACH (schema, *schemas)
        if (!schema->states_namespace)
            map_add(&homes, schema->entity.name);
    for (const char *text; homes.count && (text = next_holding(&strings, "::", ':'));) {
        const char *leaf = strstr(text, "::") + 2;
        Str name = str_find(leaf, strlen(leaf));
        if (name && map_has(&homes, name) && is_identifier(operator_namespace(text)))
            VEC_PUSH(&mentions, str_intern(text));
    }
    str_sort_unique(&mentions);
    FOR_EACH (mention, mentions)
        ++*map_counter(&votes, operator_namespace(*mention));
    FOR_EACH (mention, mentions) {
        Str home = operator_namespace(*mention), name = str_intern(strstr(*mention, "::") + 2);
        Str rival = map_get(&homes, name);
        if (!rival || map_number(&votes, home) > map_number(&votes, rival))
            map_put(&homes, name, home);
    }
    FOR_EACH (schema, *schemas) {
        Str home = map_get(&homes, schema->entity.name);
        if (home)
            schema->entity.name = str_format("%s::%s", home, schema->entity.name);
    }
}

static int compare_schemas(const void *left_item, const void *right_item) {
    const Schema *left = left_item, *right = right_item;
    int order = entity_compare_keys(&left->entity, &right->entity);
    return order ? order : ORDER_OF(left->states_namespace, right->states_namespace);
}

void binary_read_operators(const ElfFile *file, const Dynamic *dynamic, Str library,
                           Snapshot *snapshot) {
    if (!registers_operators(dynamic))
        return;
    AUTO(arena_free) Arena arena = {0};
    AUTO_VEC Schemas schemas = {0};
    Strings strings = constant_strings(file);
    find_schemas(strings, library, &arena, &schemas);
    qualify_names(strings, &schemas);
    VEC_SORT(&schemas, compare_schemas);
    /* Graph patterns also quote schemas, qualified and sometimes inexactly, so unqualified ones
     * rank first. If equally ranked schemas of an operator disagree, the operator is dropped. */
    for (size_t first = 0, end = 0; first < schemas.count; first = end) {
        const Schema *best = &schemas.items[first];
        bool is_certain = true;
        for (;
             end < schemas.count && !entity_compare_keys(&best->entity, &schemas.items[end].entity);
             end++)
            is_certain &= compare_schemas(best, &schemas.items[end]) ||
                          entity_equal(&best->entity, &schemas.items[end].entity);
        if (is_certain)
            snapshot_add(snapshot, &best->entity);
    }
}
