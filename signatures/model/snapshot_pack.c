/* The format is a sequence of varints (seven bits a byte) and a checksum. A string is written out
 * on first use, and by number afterwards. The move_* functions both pack and unpack, so the two
 * directions cannot disagree. */
#include "signatures/model/snapshot_pack.h"

#include <string.h>
#include <xxhash.h>

enum { NO_STRING, NEW_STRING, FIRST_KNOWN_STRING };

typedef struct StringEntry {
    Str string;
    const Type *type; /* `string` parsed as a type, on first use */
} StringEntry;

typedef struct Packer {
    Text *out; /* NULL when unpacking */
    Map numbers;
    const char *at;
    VEC(StringEntry) known;
    bool lost_type;
} Packer;

static void packer_free(Packer *packer) {
    map_free(&packer->numbers);
    VEC_FREE(&packer->known);
}

static void put_number(Text *out, uint64_t number) {
    char bytes[10];
    size_t length = 0;
    for (; number > 0x7F; number >>= 7)
        bytes[length++] = (char)(number | 0x80);
    bytes[length++] = (char)number;
    text_add_n(out, bytes, length);
}

static uint64_t take_number(Packer *packer) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*packer->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte <= 0x7F)
            return number;
    }
}

static void put_string(Packer *packer, Str string) {
    size_t *number = string ? map_counter(&packer->numbers, string) : NULL;
    put_number(packer->out, !number ? NO_STRING : *number ? *number : NEW_STRING);
    if (number && !*number) {
        *number = FIRST_KNOWN_STRING + packer->numbers.count - 1;
        text_add_n(packer->out, string, strlen(string) + 1);
    }
}

static StringEntry *take_string(Packer *packer) {
    uint64_t number = take_number(packer);
    if (number != NEW_STRING)
        return number ? &packer->known.items[number - FIRST_KNOWN_STRING] : NULL;
    VEC_PUSH(&packer->known, (StringEntry){.string = str_intern(packer->at)});
    packer->at += str_length(VEC_LAST(packer->known).string) + 1;
    return &VEC_LAST(packer->known);
}

#define MOVE_NUMBER(packer, field)                                                                 \
    ((packer)->out ? put_number((packer)->out, field)                                              \
                   : (void)((field) = (__typeof__(field))take_number(packer)))

static void move_string(Packer *packer, Str *string) {
    const StringEntry *known = packer->out ? NULL : take_string(packer);
    if (packer->out)
        put_string(packer, *string);
    else
        *string = known ? known->string : NULL;
}

static void move_type(Packer *packer, const Type **type) {
    StringEntry *known = packer->out ? NULL : take_string(packer);
    if (packer->out)
        put_string(packer, *type ? (*type)->notation : NULL);
    if (!known)
        return;
    *type = known->type = known->type ? known->type : type_parse(known->string);
    packer->lost_type |= !*type;
}

/* Most flag words are zero, so a leading bit mask says which words follow. */
static void move_flags(Packer *packer, Flags *flags) {
    unsigned filled = 0;
    for (unsigned i = 0; i < FLAG_WORDS; i++)
        filled |= flags->words[i] ? 1U << i : 0;
    MOVE_NUMBER(packer, filled);
    for (unsigned i = 0; filled >> i; i++)
        if (filled & 1U << i)
            MOVE_NUMBER(packer, flags->words[i]);
}

static void move_member(Packer *packer, Member *member) {
    MOVE_NUMBER(packer, member->kind);
    MOVE_NUMBER(packer, member->width);
    move_flags(packer, &member->flags);
    MOVE_NUMBER(packer, member->offset);
    move_string(packer, &member->name);
    move_string(packer, &member->value);
    move_type(packer, &member->type);
}

static void move_entity(Packer *packer, Entity *entity, Arena *arena) {
    Str *const strings[] = {&entity->name,   &entity->scope, &entity->owner, &entity->value,
                            &entity->target, &entity->note,  &entity->file,  &entity->condition};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        move_string(packer, strings[i]);
    move_type(packer, &entity->type);
    MOVE_NUMBER(packer, entity->space);
    MOVE_NUMBER(packer, entity->kind);
    MOVE_NUMBER(packer, entity->origin);
    move_flags(packer, &entity->flags);
    MOVE_NUMBER(packer, entity->size);
    MOVE_NUMBER(packer, entity->alignment);
    MOVE_NUMBER(packer, entity->least_gpu);
    MOVE_NUMBER(packer, entity->line);
    MOVE_NUMBER(packer, entity->members.count);
    if (!packer->out && entity->members.count)
        entity->members.items = arena_alloc(arena, entity->members.count * sizeof(Member));
    FOR_EACH (member, entity->members)
        move_member(packer, (Member *)member);
}

static void move_requirements(Packer *packer, ReleaseRequirements *requirements, Arena *arena) {
    move_string(packer, &requirements->ecosystem);
    move_string(packer, &requirements->python);
    MOVE_NUMBER(packer, requirements->items.count);
    if (!packer->out && requirements->items.count)
        requirements->items.items = arena_alloc(arena, requirements->items.count * sizeof(Str));
    FOR_EACH (item, requirements->items)
        move_string(packer, (Str *)item);
}

/* Only unpacking writes to the snapshot. */
static void move_snapshot(Packer *packer, Snapshot *snapshot) {
    Release *release = &snapshot->release;
    Str *const strings[] = {&release->package,    &release->version, &release->variant,
                            &release->origin,     &release->date,    &release->parser,
                            &release->parse_flags};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        move_string(packer, strings[i]);
    MOVE_NUMBER(packer, release->evidence);
    MOVE_NUMBER(packer, release->extractor);
    move_requirements(packer, &snapshot->requirements, &snapshot->arena);
    MOVE_NUMBER(packer, snapshot->gaps.count);
    MOVE_NUMBER(packer, snapshot->entities.count);
    if (!packer->out) {
        snapshot->gaps.items = memory_zeroed(snapshot->gaps.count, sizeof(Gap));
        snapshot->gaps.capacity = snapshot->gaps.count;
        snapshot->entities.items = memory_zeroed(snapshot->entities.count, sizeof(Entity));
        snapshot->entities.capacity = snapshot->entities.count;
    }
    FOR_EACH (gap, snapshot->gaps) {
        MOVE_NUMBER(packer, gap->evidence);
        move_string(packer, &gap->subject);
        move_string(packer, &gap->reason);
    }
    FOR_EACH (entity, snapshot->entities)
        move_entity(packer, entity, &snapshot->arena);
}

void snapshot_pack(const Snapshot *snapshot, Text *out) {
    AUTO(packer_free) Packer packer = {.out = out};
    size_t start = out->length;
    move_snapshot(&packer, (Snapshot *)snapshot);
    uint64_t checksum = XXH3_64bits(out->bytes + start, out->length - start);
    text_add_n(out, (const char *)&checksum, sizeof checksum);
}

Error *snapshot_unpack(const Text *packed, Snapshot *snapshot) {
    size_t length = packed->length > sizeof(uint64_t) ? packed->length - sizeof(uint64_t) : 0;
    uint64_t checksum = XXH3_64bits(packed->bytes, length);
    if (!length || memcmp(packed->bytes + length, &checksum, sizeof checksum) != 0)
        return error_new("the reader's result is damaged");
    AUTO(packer_free) Packer packer = {.at = packed->bytes};
    move_snapshot(&packer, snapshot);
    if (packer.lost_type) {
        snapshot_free(snapshot);
        return error_new("a type is nested too deeply");
    }
    snapshot_finish(snapshot);
    return NULL;
}
