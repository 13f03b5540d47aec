/* The format is a sequence of varints, the strings that those refer to by number, the offset of the
 * strings and a checksum. The move_* functions both pack and unpack, so the two directions cannot
 * disagree. */
#include "signatures/model/snapshot_pack.h"

#include "support/varint.h"

#include <string.h>
#include <xxhash.h>

typedef struct Packer {
    Text *out; /* NULL when unpacking */
    Map numbers;
    const char *at;
    StrVec strings;     /* numbered from 1 */
    const Type **types; /* by number: the string parsed as a type, on first use */
    bool lost_type;
} Packer;

static void packer_free(Packer *packer) {
    map_free(&packer->numbers);
    VEC_FREE(&packer->strings);
    memory_release(&packer->types);
}

static void put_string(Packer *packer, Str string) {
    size_t *number = string ? map_counter(&packer->numbers, string) : NULL;
    if (number && !*number) {
        VEC_PUSH(&packer->strings, string);
        *number = packer->strings.count;
    }
    varint_put(packer->out, number ? *number : 0);
}

#define MOVE_NUMBER(packer, field)                                                                 \
    ((packer)->out ? varint_put((packer)->out, field)                                              \
                   : (void)((field) = (__typeof__(field))varint_take(&(packer)->at)))

static inline void move_string(Packer *packer, Str *string) {
    if (packer->out) {
        put_string(packer, *string);
        return;
    }
    uint64_t number = varint_take(&packer->at);
    *string = number ? packer->strings.items[number - 1] : NULL;
}

static void move_type(Packer *packer, const Type **type) {
    uint64_t number = packer->out ? 0 : varint_take(&packer->at);
    if (packer->out)
        put_string(packer, *type ? (*type)->notation : NULL);
    if (!number)
        return;
    const Type **known = &packer->types[number];
    *type = *known = *known ? *known : type_parse(packer->strings.items[number - 1]);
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
    enum { AHEAD = 4 };
    Release *release = &snapshot->release;
    Str *const strings[] = {&release->package,    &release->version, &release->variant,
                            &release->origin,     &release->date,    &release->parser,
                            &release->parse_flags};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        move_string(packer, strings[i]);
    MOVE_NUMBER(packer, release->evidence);
    MOVE_NUMBER(packer, release->unfinished);
    MOVE_NUMBER(packer, release->extractor);
    move_requirements(packer, &snapshot->requirements, &snapshot->arena);
    MOVE_NUMBER(packer, snapshot->gaps.count);
    MOVE_NUMBER(packer, snapshot->entities.count);
    if (!packer->out) {
        snapshot->gaps.items = memory_zeroed(snapshot->gaps.count, sizeof(Gap));
        snapshot->gaps.capacity = snapshot->gaps.count;
        snapshot->entities.items = memory_populated(snapshot->entities.count, sizeof(Entity));
        snapshot->entities.capacity = snapshot->entities.count;
    }
    FOR_EACH (gap, snapshot->gaps) {
        MOVE_NUMBER(packer, gap->evidence);
        move_string(packer, &gap->subject);
        move_string(packer, &gap->reason);
    }
    FOR_EACH (entity, snapshot->entities) {
        if (packer->out && &VEC_LAST(snapshot->entities) - entity >= AHEAD) {
            map_prefetch(&packer->numbers, entity[AHEAD].name);
            __builtin_prefetch(entity[AHEAD].members.items);
        }
        move_entity(packer, entity, &snapshot->arena);
    }
}

void snapshot_pack(const Snapshot *snapshot, Text *out) {
    enum { USUAL_ENTITY_SIZE = 256 }; /* with its members and strings */
    AUTO(packer_free) Packer packer = {.out = out};
    size_t start = out->length;
    text_room(out, snapshot->entities.count * USUAL_ENTITY_SIZE);
    map_reserve(&packer.numbers, 2 * snapshot->entities.count);
    move_snapshot(&packer, (Snapshot *)snapshot);
    uint64_t offset = out->length - start;
    varint_put_strings(out, LIST_OF(packer.strings));
    text_add_n(out, (const char *)&offset, sizeof offset);
    uint64_t checksum = XXH3_64bits(out->bytes + start, out->length - start);
    text_add_n(out, (const char *)&checksum, sizeof checksum);
}

Error *snapshot_unpack(const Text *packed, Snapshot *snapshot) {
    size_t length = packed->length > sizeof(uint64_t) ? packed->length - sizeof(uint64_t) : 0;
    uint64_t checksum = XXH3_64bits(packed->bytes, length);
    if (length < sizeof(uint64_t) ||
        memcmp(packed->bytes + length, &checksum, sizeof checksum) != 0)
        return error_new("the reader's result is damaged");
    AUTO(packer_free) Packer packer = {.at = packed->bytes};
    uint64_t offset;
    memcpy(&offset, packed->bytes + length - sizeof offset, sizeof offset);
    varint_take_strings(&(const char *){packed->bytes + offset}, &packer.strings);
    packer.types = memory_zeroed(packer.strings.count + 1, sizeof *packer.types);
    move_snapshot(&packer, snapshot);
    if (packer.lost_type) {
        snapshot_free(snapshot);
        return error_new("a type is nested too deeply");
    }
    snapshot_finish(snapshot);
    return NULL;
}
