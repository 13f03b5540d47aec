#include "signatures/snapshot_format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Reads NUL-terminated text. After the first problem every read yields nothing. */
typedef struct Reader {
    const char *at;
    Str problem;
    Text unquoted;
} Reader;

/* `key=value`, or a bare word, which is a value with no key. */
typedef struct Field {
    Str key, value;
} Field;

static void reader_free(Reader *reader) {
    text_free(&reader->unquoted);
}

static void fail(Reader *reader, const char *problem, const char *word) {
    if (!reader->problem)
        reader->problem = word ? str_format("%s '%.60s'", problem, word) : str_intern(problem);
}

static bool more_on_line(Reader *reader) {
    while (*reader->at == ' ' || *reader->at == '\t')
        reader->at++;
    return !reader->problem && *reader->at && *reader->at != '\n';
}

static char read_escape(Reader *reader) {
    const char *at = reader->at;
    if (*at == '"' || *at == '\\')
        return *reader->at++;
    if (*at == 'x' && strspn(at + 1, "0123456789abcdef") >= 2 && !starts_with(at, "x00")) {
        reader->at += 3;
        return (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
    }
    fail(reader, "a bad escape in a quoted word", NULL);
    return '?';
}

static Str read_quoted(Reader *reader) {
    text_truncate(&reader->unquoted, 0);
    for (reader->at++;;) {
        size_t length = strcspn(reader->at, "\"\\\n");
        text_add_n(&reader->unquoted, reader->at, length);
        reader->at += length;
        if (*reader->at != '\\')
            break;
        reader->at++;
        text_add_char(&reader->unquoted, read_escape(reader));
    }
    if (*reader->at == '"')
        reader->at++;
    else
        fail(reader, "a quoted word does not end", NULL);
    return text_intern(&reader->unquoted);
}

/* Never NULL: a missing word is a problem, and reads as empty. */
static Str read_word(Reader *reader) {
    if (more_on_line(reader) && *reader->at == '"')
        return read_quoted(reader);
    size_t length = reader->problem ? 0 : strcspn(reader->at, " \t\n=");
    if (!length)
        fail(reader, "a word is missing", NULL);
    reader->at += length;
    return str_intern_n(reader->at - length, length);
}

static Str read_optional_word(Reader *reader) {
    bool quoted = more_on_line(reader) && *reader->at == '"';
    Str word = read_word(reader);
    return !quoted && str_equal(word, "-") ? NULL : word;
}

static bool read_field(Reader *reader, Field *field) {
    if (!more_on_line(reader))
        return false;
    *field = (Field){.value = read_word(reader)};
    if (*reader->at == '=') {
        reader->at++;
        field->key = field->value;
        field->value = read_word(reader);
    }
    return !reader->problem;
}

static unsigned to_index(Reader *reader, const char *const *names, size_t count, Str word) {
    int index = name_index(names, count, word);
    if (index < 0)
        fail(reader, "unknown word", word);
    return index < 0 ? 0 : (unsigned)index;
}

static uint64_t to_number(Reader *reader, Str word, uint64_t most) {
    char *end;
    errno = 0;
    uint64_t number = strtoull(word, &end, 10);
    if (!is_digit(*word) || *end || errno || number > most)
        fail(reader, "bad number", word);
    return number;
}

static const Type *to_type(Reader *reader, Str word) {
    const Type *type = type_parse(word);
    if (!type)
        fail(reader, "bad type", word);
    return type;
}

static Member read_member(Reader *reader) {
    Member member = {.kind =
                         to_index(reader, member_kind_names, MEMBER_KIND_COUNT, read_word(reader))};
    member.name = read_optional_word(reader);
    for (Field field; read_field(reader, &field);) {
        if (!field.key)
            member.flags |= (Flags)1 << to_index(reader, flag_names, FLAG_COUNT, field.value);
        else if (str_equal(field.key, "type"))
            member.type = to_type(reader, field.value);
        else if (str_equal(field.key, "value"))
            member.value = field.value;
        else if (str_equal(field.key, "offset"))
            member.offset = to_number(reader, field.value, UINT64_MAX);
        else if (str_equal(field.key, "width"))
            member.width = (uint32_t)to_number(reader, field.value, UINT32_MAX);
        else
            fail(reader, "unknown field", field.key);
    }
    if (!member.name && member.kind != MEMBER_PARAMETER)
        fail(reader, "a member has no name", NULL);
    return member;
}

static void set_entity_field(Reader *reader, Entity *entity, Field field) {
    if (!field.key)
        entity->flags |= (Flags)1 << to_index(reader, flag_names, FLAG_COUNT, field.value);
    else if (str_equal(field.key, "file"))
        entity->file = field.value;
    else if (str_equal(field.key, "type"))
        entity->type = to_type(reader, field.value);
    else if (str_equal(field.key, "owner"))
        entity->owner = field.value;
    else if (str_equal(field.key, "value"))
        entity->value = field.value;
    else if (str_equal(field.key, "target"))
        entity->target = field.value;
    else if (str_equal(field.key, "note"))
        entity->note = field.value;
    else if (str_equal(field.key, "size"))
        entity->size = to_number(reader, field.value, UINT64_MAX);
    else if (str_equal(field.key, "alignment"))
        entity->alignment = (uint32_t)to_number(reader, field.value, UINT32_MAX);
    else
        fail(reader, "unknown field", field.key);
}

/* Skips blank lines if a member's line, which is indented, follows them. */
static bool at_member(Reader *reader) {
    const char *next = reader->at + strspn(reader->at, " \t\n");
    if (reader->problem || next == reader->at || next[-1] == '\n' || !*next)
        return false;
    reader->at = next;
    return true;
}

static void read_signature(Reader *reader, Entity *entity, MemberVec *members) {
    entity->kind = to_index(reader, entity_kind_names, ENTITY_KIND_COUNT, read_word(reader));
    for (Field field; read_field(reader, &field);)
        set_entity_field(reader, entity, field);
    members->count = 0;
    while (at_member(reader))
        VEC_PUSH(members, read_member(reader));
    entity->members = (MemberList){members->items, members->count};
}

Error *signature_parse(const char *text, Entity *entity, MemberVec *members) {
    AUTO(reader_free) Reader reader = {.at = text};
    read_signature(&reader, entity, members);
    if (*reader.at)
        fail(&reader, "text after the end", NULL);
    return reader.problem ? error_new("damaged signature: %s", reader.problem) : NULL;
}

/* The diff takes it for granted that a space holds only what its extractor puts there. */
static bool fits_space(const Entity *entity) {
    EntityKind kind = entity->kind;
    bool is_plain = kind == ENTITY_FUNCTION || kind == ENTITY_VARIABLE;
    switch (entity->space) {
    case SPACE_LIBRARY:
        return kind == ENTITY_LIBRARY;
    case SPACE_HEADER:
        return kind == ENTITY_HEADER;
    case SPACE_SOURCE:
    case SPACE_DEBUG:
        return kind <= ENTITY_MACRO;
    case SPACE_PYTHON:
        if (entity->scope == module_scope())
            return kind == ENTITY_MODULE;
        return is_plain || kind == ENTITY_CLASS || kind == ENTITY_ALIAS;
    case SPACE_OPERATOR:
    case SPACE_BINARY_OPERATOR:
        return kind == ENTITY_FUNCTION || kind == ENTITY_MODULE;
    case SPACE_GPU:
        return kind == ENTITY_TARGET;
    default:
        return is_plain;
    }
}

static void read_entity(Reader *reader, Space space, Snapshot *snapshot, MemberVec *members) {
    Entity entity = {.space = space, .name = read_word(reader)};
    Field scope;
    if (more_on_line(reader) && starts_with(reader->at, "scope=") && read_field(reader, &scope))
        entity.scope = scope.value;
    const char *start = reader->at;
    read_signature(reader, &entity, members);
    if (!reader->problem && !fits_space(&entity)) {
        reader->at = start;
        fail(reader, "this space and scope hold no", entity_kind_names[entity.kind]);
    }
    snapshot_add(snapshot, &entity);
}

static void read_release(Reader *reader, Release *release) {
    for (Field field; read_field(reader, &field);) {
        if (str_equal(field.key, "package"))
            release->package = field.value;
        else if (str_equal(field.key, "version"))
            release->version = field.value;
        else if (str_equal(field.key, "variant"))
            release->variant = field.value;
        else if (str_equal(field.key, "origin"))
            release->origin = field.value;
        else if (str_equal(field.key, "date"))
            release->date = field.value;
        else
            fail(reader, "unknown field", field.key ? field.key : field.value);
    }
}

static void read_extractor(Reader *reader, Release *release) {
    for (Field field; read_field(reader, &field);) {
        if (str_equal(field.key, "version"))
            release->extractor = (unsigned)to_number(reader, field.value, UINT32_MAX);
        else if (str_equal(field.key, "parser"))
            release->parser = field.value;
        else if (str_equal(field.key, "flags"))
            release->parse_flags = field.value;
        else
            fail(reader, "unknown field", field.key ? field.key : field.value);
    }
}

static Evidence read_evidence(Reader *reader) {
    return 1U << to_index(reader, evidence_names, EVIDENCE_COUNT, read_word(reader));
}

static void read_gap(Reader *reader, Snapshot *snapshot) {
    Evidence evidence = read_evidence(reader);
    Str subject = read_optional_word(reader);
    snapshot_add_gap(snapshot, evidence, subject, read_word(reader));
}

/* Notes where a file's line numbers start. They are handed out once all entities are read. */
static void note_lines(Reader *reader, Map *rows) {
    Str file = read_word(reader);
    map_put(rows, file, reader->at);
    reader->at += strspn(reader->at, " 0123456789");
}

static void assign_lines(Snapshot *snapshot, const Map *rows) {
    FOR_EACH (entity, snapshot->entities) {
        MapValue *row = map_find(rows, (uintptr_t)entity->file);
        if (row && *(const char *)row->constant == ' ') {
            char *rest;
            entity->line = (uint32_t)strtoul(row->constant, &rest, 10);
            row->constant = rest;
        }
    }
}

static void read_body(Reader *reader, Snapshot *snapshot) {
    AUTO_VEC MemberVec members = {0};
    AUTO(map_free) Map line_rows = {0};
    while (!reader->problem) {
        if (more_on_line(reader))
            fail(reader, "unexpected word", read_word(reader));
        else
            reader->at += strspn(reader->at, " \t\n");
        if (!*reader->at)
            fail(reader, "the snapshot is cut short", NULL);
        Str word = read_word(reader);
        if (str_equal(word, "end"))
            break;
        if (str_equal(word, "release"))
            read_release(reader, &snapshot->release);
        else if (str_equal(word, "extractor"))
            read_extractor(reader, &snapshot->release);
        else if (str_equal(word, "evidence"))
            while (more_on_line(reader))
                snapshot->release.evidence |= read_evidence(reader);
        else if (str_equal(word, "gap"))
            read_gap(reader, snapshot);
        else if (str_equal(word, "lines"))
            note_lines(reader, &line_rows);
        else
            read_entity(reader, to_index(reader, space_names, SPACE_COUNT, word), snapshot,
                        &members);
    }
    assign_lines(snapshot, &line_rows);
}

Error *snapshot_parse(const char *text, size_t length, Snapshot *snapshot) {
    if (!starts_with(text, SNAPSHOT_MAGIC))
        return error_new("not a sigtrail snapshot");
    AUTO(reader_free) Reader reader = {.at = text + strlen(SNAPSHOT_MAGIC)};
    uint64_t format = to_number(&reader, read_word(&reader), UINT32_MAX);
    if (!reader.problem && format > SNAPSHOT_FORMAT)
        return error_new("snapshot format %u is newer than this sigtrail reads (%d); upgrade it",
                         (unsigned)format, SNAPSHOT_FORMAT);
    read_body(&reader, snapshot);
    if (!reader.problem && reader.at + strspn(reader.at, " \t\n") != text + length)
        fail(&reader, "text after the end", NULL);
    if (reader.problem) {
        size_t line = 1;
        for (const char *at = text; at < reader.at; at++)
            line += *at == '\n';
        return error_new("line %zu: %s", line, reader.problem);
    }
    snapshot_finish(snapshot);
    return NULL;
}
