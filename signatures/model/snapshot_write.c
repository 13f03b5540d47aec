/* Writes the text form of snapshots and signatures; see snapshot_format.h. */
#include "signatures/model/snapshot_format.h"

#include "support/chunk.h"

#include <inttypes.h>

/* The length of the start of the word that needs no quotes. */
static size_t plain_length(const char *word) {
    const char *at = word;
    for (unsigned length = CHUNK_SIZE; length == CHUNK_SIZE; at += length) {
        Chunk chunk = chunk_of_text(at);
        length = marks_first(~chunk_within(chunk, '!', '~') | (chunk == '"') | (chunk == '=') |
                             (chunk == '\\'));
    }
    return (size_t)(at - word);
}

static void write_word(Text *out, const char *word) {
    if (!word) {
        text_add_char(out, '-');
        return;
    }
    size_t plain = plain_length(word);
    if (plain && !word[plain] && !str_equal(word, "-")) {
        text_add_n(out, word, plain);
        return;
    }
    text_add_char(out, '"');
    const char *clean = word;
    for (const char *at = word; *at;) {
        size_t length = (unsigned char)*at < 0x80 ? 1 : utf8_length(at);
        bool is_text = length && (unsigned char)*at >= ' ' && *at != 0x7F;
        if (is_text && *at != '"' && *at != '\\') {
            at += length;
            continue;
        }
        text_add_n(out, clean, (size_t)(at - clean));
        text_printf(out, is_text ? "\\%c" : "\\x%02x", (unsigned char)*at);
        clean = ++at;
    }
    text_add(out, clean);
    text_add_char(out, '"');
}

static void write_next(Text *out, const char *word) {
    text_add_char(out, ' ');
    write_word(out, word);
}

static inline void write_field(Text *out, const char *prefix, const char *value) {
    if (value) {
        text_add(out, prefix);
        write_word(out, value);
    }
}

static void write_number(Text *out, const char *prefix, uint64_t value) {
    if (value)
        text_printf(out, "%s%" PRIu64, prefix, value);
}

static void write_flags(Text *out, Flags flags) {
    for (const char *name; (name = flags_take_name(&flags));)
        write_next(out, name);
}

static void write_member(Text *out, const Member *member) {
    text_add(out, "\n  ");
    text_add(out, member_kind_names[member->kind]);
    write_next(out, member->name);
    write_field(out, " type=", member->type ? member->type->notation : NULL);
    write_field(out, " value=", member->value);
    write_number(out, " offset=", member->offset);
    write_number(out, " width=", member->width);
    write_flags(out, member->flags);
}

void signature_write(const Entity *entity, Text *out) {
    text_add(out, entity_kind_names[entity->kind]);
    write_field(out, " owner=", entity->owner);
    write_field(out, " type=", entity->type ? entity->type->notation : NULL);
    write_field(out, " value=", entity->value);
    write_field(out, " target=", entity->target);
    write_number(out, " size=", entity->size);
    write_number(out, " alignment=", entity->alignment);
    write_flags(out, entity->flags);
    write_field(out, " if=", entity->condition);
    write_number(out, " least-gpu=", entity->least_gpu);
    write_field(out, " note=", entity->note);
    write_field(out, " origin=", entity->origin ? origin_names[entity->origin] : NULL);
    write_field(out, " file=", entity->file);
    FOR_EACH (member, entity->members)
        write_member(out, member);
}

static void write_release(const Release *release, Text *out) {
    text_add(out, "release");
    write_field(out, " package=", release->package);
    write_field(out, " version=", release->version);
    write_field(out, " variant=", release->variant);
    write_field(out, " origin=", release->origin);
    write_field(out, " date=", release->date);
    text_add(out, "\nevidence");
    for (unsigned bit = 0; bit < EVIDENCE_COUNT; bit++)
        if (release->evidence & (1U << bit))
            write_next(out, evidence_names[bit]);
    text_printf(out, "\nextractor version=%u", release->extractor);
    write_field(out, " parser=", release->parser);
    write_field(out, " flags=", release->parse_flags);
    text_add_char(out, '\n');
}

/* One row for each file: the lines of its entities, in the order that they were written. */
static void write_lines(const Snapshot *snapshot, Text *out) {
    AUTO(map_free) Map rows = {0};
    AUTO(arena_free) Arena arena = {0};
    AUTO_VEC StrVec files = {0};
    FOR_EACH (entity, snapshot->entities) {
        if (entity->file && entity->line && map_add(&rows, entity->file)) {
            map_put(&rows, entity->file, arena_alloc(&arena, sizeof(Text)));
            VEC_PUSH(&files, entity->file);
        }
    }
    FOR_EACH (entity, snapshot->entities) {
        Text *row = map_get(&rows, entity->file);
        if (row)
            text_printf(row, " %" PRIu32, entity->line);
    }
    str_sort_unique(&files);
    FOR_EACH (file, files) {
        Text *row = map_get(&rows, *file);
        write_field(out, "lines ", *file);
        text_add(out, text_string(row));
        text_add_char(out, '\n');
        text_free(row);
    }
}

/* The oldest format that suffices, so that older builds can read it and stored digests stay
 * valid. */
static int format_for(const Release *release) {
    return release->extractor < 2 ? 1 : SNAPSHOT_FORMAT;
}

static void write_requirements(const ReleaseRequirements *requirements, Text *out) {
    if (!requirements->ecosystem)
        return;
    write_field(out, "requirements ", requirements->ecosystem);
    write_next(out, requirements->python);
    text_add_char(out, '\n');
    FOR_EACH (item, requirements->items) {
        write_field(out, "requirement ", *item);
        text_add_char(out, '\n');
    }
}

void snapshot_write(const Snapshot *snapshot, Text *out) {
    text_printf(out, SNAPSHOT_MAGIC "%d\n", format_for(&snapshot->release));
    write_release(&snapshot->release, out);
    write_requirements(&snapshot->requirements, out);
    FOR_EACH (gap, snapshot->gaps) {
        write_field(out, "gap ", evidence_names[__builtin_ctz(gap->evidence)]);
        write_next(out, gap->subject);
        write_next(out, gap->reason);
        text_add_char(out, '\n');
    }
    FOR_EACH (entity, snapshot->entities) {
        text_add(out, space_names[entity->space]);
        write_next(out, entity->name);
        write_field(out, " scope=", entity->scope);
        text_add_char(out, ' ');
        signature_write(entity, out);
        text_add_char(out, '\n');
    }
    write_lines(snapshot, out);
    text_add(out, "end\n");
}
