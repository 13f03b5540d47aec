#include "workflows/check/yaml_tree.h"

#include "support/map.h"

#include <yaml.h>

/* libyaml takes quadratic time in the depth, so its own loader is not used. */
enum { DEEPEST = 16 };

/* Whoever walks the tree meets an anchor's nodes again at each alias. */
enum { MOST_NODES = 1 << 20 };

typedef struct Anchor {
    YamlNode node;
    size_t size; /* in nodes */
} Anchor;

typedef struct Reader {
    Str file;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors;
    size_t nodes; /* so far, with aliases written out */
    Arena *arena;
} Reader;

static void reader_free(Reader *reader) {
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    map_free(&reader->anchors);
}

static unsigned line_of(yaml_mark_t mark) {
    return (unsigned)mark.line + 1;
}

static Error *refuse(const Reader *reader, const char *problem) {
    return error_new("%s:%u: %s", reader->file, line_of(reader->event.start_mark), problem);
}

static Error *advance(Reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return NULL;
    unsigned line = line_of(parser->problem_mark);
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += parser->input.string.start[i] == '\n';
    Str context = parser->context ? str_format(" (%s that starts on line %u)", parser->context,
                                               line_of(parser->context_mark))
                                  : "";
    return error_new("%s:%u: not valid YAML: %s%s", reader->file, line,
                     parser->problem ? parser->problem : "out of memory", context);
}

static void read_scalar(const yaml_event_t *event, YamlNode *node) {
    Str text = str_intern((const char *)event->data.scalar.value);
    bool is_null = event->data.scalar.plain_implicit && (!*text || word_in(text, "~ null"));
    node->kind = is_null ? YAML_EMPTY : YAML_TEXT;
    node->text = is_null ? NULL : text;
}

static Error *read_node(Reader *reader, unsigned depth, YamlNode *node);

static Error *read_children(Reader *reader, unsigned depth, YamlNode *parent) {
    if (depth > DEEPEST)
        return refuse(reader, "nested too deeply");
    for (YamlNode **slot = &parent->first;; slot = &(*slot)->next) {
        TRY(advance(reader));
        if (reader->event.type == YAML_SEQUENCE_END_EVENT ||
            reader->event.type == YAML_MAPPING_END_EVENT)
            return NULL;
        YamlNode key = {0};
        if (parent->kind == YAML_MAP) {
            TRY(read_node(reader, depth, &key));
            if (!key.text)
                return refuse(reader, "a key must be a word");
            TRY(advance(reader));
        }
        *slot = arena_alloc(reader->arena, sizeof **slot);
        TRY(read_node(reader, depth, *slot));
        (*slot)->key = key.text;
        (*slot)->line = key.text ? key.line : (*slot)->line;
    }
}

static Error *read_alias(Reader *reader, YamlNode *node) {
    const char *anchor = (const char *)reader->event.data.alias.anchor;
    const Anchor *known = map_get(&reader->anchors, str_intern(anchor));
    if (!known)
        return refuse(reader, "no such anchor; put a pattern that starts with * in quotes");
    *node = known->node;
    reader->nodes += known->size;
    return reader->nodes > MOST_NODES ? refuse(reader, "aliases repeat too much") : NULL;
}

static Error *read_node(Reader *reader, unsigned depth, YamlNode *node) {
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : event->type == YAML_SEQUENCE_START_EVENT
                                  ? event->data.sequence_start.anchor
                                  : event->data.mapping_start.anchor;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, node);
    Str anchor = str_intern((const char *)name);
    size_t nodes_before = reader->nodes++;
    node->line = line_of(event->start_mark);
    if (event->type == YAML_SCALAR_EVENT) {
        read_scalar(event, node);
    } else {
        node->kind = event->type == YAML_SEQUENCE_START_EVENT ? YAML_LIST : YAML_MAP;
        TRY(read_children(reader, depth + 1, node));
    }
    Anchor known = {*node, reader->nodes - nodes_before};
    if (anchor)
        map_put(&reader->anchors, anchor, arena_copy(reader->arena, &known, sizeof known));
    return NULL;
}

Error *yaml_read_tree(Str file, const Text *content, Arena *arena, YamlNode **root) {
    AUTO(reader_free) Reader reader = {.file = file, .arena = arena};
    *root = arena_alloc(arena, sizeof **root);
    if (!yaml_parser_initialize(&reader.parser))
        return error_new("%s: out of memory", file);
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const yaml_char_t *)text_string(content),
                                 content->length);
    TRY(advance(&reader)); /* the stream starts, */
    TRY(advance(&reader)); /* then its document */
    if (reader.event.type == YAML_STREAM_END_EVENT)
        return NULL;
    TRY(advance(&reader));
    TRY(read_node(&reader, 0, *root));
    TRY(advance(&reader));
    TRY(advance(&reader));
    return reader.event.type == YAML_STREAM_END_EVENT
               ? NULL
               : refuse(&reader, "a second document; remove the line of dashes");
}
