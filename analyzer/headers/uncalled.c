/* A program links to a private function only if header code calls it. A call may hide in a default
 * argument, an initializer, a macro or a branch that was not read, so this goes by the text: a name
 * is uncalled if the headers spell it no more often than they declare it. */
#include "analyzer/headers/uncalled.h"

#include "analyzer/common/c_lexer.h"
#include "signatures/model/cxx/names.h"

typedef struct HeaderWords {
    const Header *header;
    Map spelled, declared; /* a sought word -> how often */
    bool has_friend;
} HeaderWords;

typedef struct Speller {
    const HeaderWords *words;
    const struct Speller *next;
} Speller;

typedef struct Search {
    Map sought;    /* the last names of the candidates and of their classes */
    Map by_file;   /* a header's name -> its HeaderWords */
    Map spellers;  /* a sought word -> the headers that spell it, as Speller */
    Map in_macros; /* sought words that a directive spells, and so may end up anywhere */
    StrVec pasted; /* what macros join to an argument with ## */
    Arena arena;
} Search;

static Str last_name(Str name) {
    return name ? str_intern(cxx_leaf(cxx_without_arguments(name))) : NULL;
}

static bool is_candidate(const Entity *entity) {
    bool is_hidden =
        HAS(entity, ACCESS_PRIVATE) || (HAS(entity, PRIVATE) && cxx_is_detail(entity->name));
    return is_hidden && entity->space == SPACE_SOURCE && entity->link_name && entity->file &&
           entity_is_function_or_variable(entity) &&
           !flags_overlap(entity->flags, FLAGS(FLAG_INLINE, FLAG_VIRTUAL, FLAG_UNREADABLE));
}

static void count_words(Search *search, HeaderWords *words) {
    AUTO(text_free) Text content = {0};
    if (!header_text(words->header, &content))
        return;
    CLexer lexer = {.at = text_string(&content)};
    for (CToken previous = {.start = ""}, token; (token = c_lexer_next(&lexer)).kind != C_END;
         previous = token) {
        CToken piece = c_token_is(token, "##") ? previous : token;
        if (lexer.in_directive && piece.kind == C_IDENTIFIER && piece.length > 2 &&
            (c_token_is(token, "##") || c_token_is(previous, "##")))
            VEC_PUSH(&search->pasted, c_token_text(piece));
        if (token.kind != C_IDENTIFIER)
            continue;
        words->has_friend |= c_token_is(token, "friend");
        Str word = str_find(token.start, token.length);
        if (!map_has(&search->sought, word))
            continue;
        if (lexer.in_directive)
            map_add(&search->in_macros, word);
        if (++*map_counter(&words->spelled, word) == 1) {
            Speller speller = {words, map_get(&search->spellers, word)};
            map_put(&search->spellers, word, arena_copy(&search->arena, &speller, sizeof speller));
        }
    }
}

static bool may_be_pasted(const Search *search, Str name) {
    FOR_EACH (piece, search->pasted)
        if (starts_with(name, *piece) || ends_with(name, *piece))
            return true;
    return false;
}

/* Constructors, destructors and operators are called without their names. */
static bool class_has_inline_code(const Search *search, Str class_name) {
    for (const Speller *it = map_get(&search->spellers, class_name); it; it = it->next)
        if (it->words->header->structure.bodies.count || it->words->has_friend)
            return true;
    return map_has(&search->in_macros, class_name);
}

static bool may_be_called(const Search *search, const Entity *entity) {
    Str name = last_name(entity->name);
    Str class_name = HAS(entity, CLASS_MEMBER) ? last_name(cxx_parent(entity->name)) : NULL;
    const HeaderWords *home = map_get(&search->by_file, entity->file);
    if (!home)
        return true;
    if (name == class_name || !is_identifier(name))
        return !HAS(entity, ACCESS_PRIVATE) || class_has_inline_code(search, class_name);
    /* Only a class's own code and its friends can name a private member. */
    bool is_confined = HAS(entity, ACCESS_PRIVATE) && !home->has_friend;
    for (const Speller *it = map_get(&search->spellers, name); it; it = it->next)
        if (map_number(&it->words->spelled, name) > map_number(&it->words->declared, name) &&
            (!is_confined || it->words == home || map_has(&it->words->spelled, class_name)))
            return true;
    return map_has(&search->in_macros, name) || may_be_pasted(search, name);
}

static void read_headers(Search *search, const HeaderSet *set, const Snapshot *declarations) {
    FOR_EACH (header, set->headers) {
        HeaderWords *words = arena_alloc(&search->arena, sizeof *words);
        words->header = *header;
        map_put(&search->by_file, (*header)->name, words);
        count_words(search, words);
    }
    str_sort_unique(&search->pasted);
    FOR_EACH (entity, declarations->spaces[SPACE_SOURCE]) {
        HeaderWords *words = map_get(&search->by_file, entity->file);
        if (words && is_candidate(entity))
            ++*map_counter(&words->declared, last_name(entity->name));
    }
}

void mark_uncalled(const HeaderSet *set, Snapshot *declarations) {
    Search search = {0};
    FOR_EACH (entity, declarations->spaces[SPACE_SOURCE]) {
        if (!is_candidate(entity))
            continue;
        map_add(&search.sought, last_name(entity->name));
        if (HAS(entity, CLASS_MEMBER))
            map_add(&search.sought, last_name(cxx_parent(entity->name)));
    }
    if (!search.sought.count)
        return;
    read_headers(&search, set, declarations);
    FOR_EACH (entity, declarations->entities)
        if (is_candidate(entity) && !may_be_called(&search, entity))
            flags_set(&entity->flags, FLAG_UNCALLED);
    FOR_EACH (header, set->headers) {
        HeaderWords *words = map_get(&search.by_file, (*header)->name);
        map_free(&words->spelled);
        map_free(&words->declared);
    }
    Map *maps[] = {&search.sought, &search.by_file, &search.spellers, &search.in_macros};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    VEC_FREE(&search.pasted);
    arena_free(&search.arena);
}
