#include "consumers/scripts/architectures.h"

#include "analyzer/python/syntax/parser.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

enum { MOST_HOPS = 16 }; /* from one variable to the next */

typedef struct Search {
    const Script *script;
    Str file;
    bool has_prose; /* Python's strings may be messages; other scripts' words are commands */
    ArchitectureUseVec *uses;
    Map guarded;  /* a word -> whether it is */
    Map expanded; /* the variables that were read as lists, with and without a guard */
    Map found;    /* a line and an architecture's number -> 1 + the index of their use */
} Search;

static bool is_list(Str name) {
    return name && word_row_has(script_knowledge("lists"), name);
}

static bool is_guarded(Search *search, const ScriptWord *word, int hops);

/* Whether what `name` holds from `start` on is used only under guards, or removed before a use. */
static bool is_used_guardedly(Search *search, Str name, const ScriptWord *start, int hops) {
    const ScriptWord *end = search->script->words.items + search->script->words.count;
    bool is_used = false;
    for (const ScriptWord *word = start; name && word < end; word++) {
        if (word->text != name || word->kind == WORD_LITERAL)
            continue;
        if (word->kind == WORD_REMOVAL)
            return true;
        if (is_list(name) || (word->place.holder == name && !word->place.is_guarded))
            continue; /* the build reads a list at the end; and `a = a + b` uses nothing up */
        if (!is_guarded(search, word, hops + 1))
            return false;
        is_used = true;
    }
    return is_used;
}

static bool is_guarded(Search *search, const ScriptWord *word, int hops) {
    const ScriptPlace *place = &word->place;
    if (place->is_guarded || hops > MOST_HOPS)
        return true;
    if (map_add(&search->guarded, word)) {
        const ScriptWord *first = search->script->words.items;
        bool is = (place->holder != place->function &&
                   is_used_guardedly(search, place->holder, word + 1, hops)) ||
                  is_used_guardedly(search, place->function, first, hops);
        *map_counter(&search->guarded, word) = is;
    }
    return map_number(&search->guarded, word);
}

static void add_use(Search *search, const ScriptWord *word, const char *prefix, Str number,
                    bool has_guard) {
    has_guard = has_guard || is_guarded(search, word, 0);
    /* "arch=compute_70,code=sm_70" is one use. */
    const ScriptPlace *place = &word->place;
    size_t *known =
        map_counter(&search->found, str_format("%u %s %lu %lu", place->line, number,
                                               place->toolkits.since, place->toolkits.before));
    if (*known && search->uses->items) {
        search->uses->items[*known - 1].is_guarded &= has_guard;
        return;
    }
    VEC_PUSH(search->uses, (ArchitectureUse){str_format("%s%s", prefix, number), search->file,
                                             place->line, has_guard, place->toolkits});
    *known = search->uses->count;
}

/* "90a" for the "90a" or "9.0a" at the start of `text`; NULL if there is no such number. */
static Str number_at(const char *text) {
    int major = (int)strspn(text, "0123456789");
    const char *rest = text + major;
    bool is_dotted = major && *rest == '.' && is_digit(rest[1]);
    rest += is_dotted;
    int tail = is_dotted + (rest[is_dotted] == 'a' || rest[is_dotted] == 'f');
    if (major + is_dotted < 2 || major + is_dotted > 3 || is_identifier_char(rest[tail]) ||
        rest[tail] == '.')
        return NULL;
    return str_format("%.*s%.*s", major, text, tail, rest);
}

/* "7.0;8.6+PTX", "70-real 80" or "Volta". It ends where a command or another setting starts. */
static void read_list(Search *search, const ScriptWord *word, const char *text, bool has_guard) {
    static const char separators[] = " \t\n;,\"'\\[](){}";
    while (*(text += strspn(text, separators))) {
        Str item = str_before(text, separators);
        text += str_length(item);
        const char *fallback = strstr(item, ":-"); /* the shell's ${NAME:-DEFAULT} */
        Str number = number_at(fallback ? fallback + 2 : item);
        const WordRow *named = is_upper(*item) ? script_knowledge(item) : NULL;
        if (number)
            add_use(search, word, "compute_", number, has_guard);
        else if (named)
            FOR_EACH (each, named->words)
                add_use(search, word, "compute_", *each, has_guard);
        else if (*item == '-' || strchr(item, '=') || word_in(item, "&& ||"))
            return;
    }
}

static void read_variable(Search *search, Str name, bool has_guard, int hops) {
    if (hops > MOST_HOPS || !map_add(&search->expanded, str_format("%d%s", has_guard, name)))
        return;
    FOR_EACH (word, search->script->words) {
        if (word->place.holder != name)
            continue;
        if (word->kind == WORD_LITERAL)
            read_list(search, word, word->text, has_guard);
        else if (word->kind == WORD_REFERENCE)
            read_variable(search, word->text, has_guard || is_guarded(search, word, 0), hops + 1);
    }
}

/* The variable that `text` starts by inserting, as "${arch}" or "{arch}" do; or NULL. */
static Str inserted_variable(const char *text) {
    size_t signs = strspn(text, "${(");
    return signs ? str_intern_n(text + signs, identifier_length(text + signs)) : NULL;
}

/* The value of one of nvcc's options, such as "arch=compute_70,code=[sm_70,sm_75]". */
static void read_option_value(Search *search, const ScriptWord *word, const char *value) {
    FOR_EACH (prefix, script_knowledge("marks")->words)
        for (const char *at = value; (at = strstr(at, *prefix));) {
            at += str_length(*prefix);
            if (number_at(at))
                add_use(search, word, *prefix, number_at(at), false);
            else if (inserted_variable(at))
                read_variable(search, inserted_variable(at), is_guarded(search, word, 0), 0);
        }
}

static bool has_option(const char *text, const char *after) {
    FOR_EACH (option, script_knowledge("options")->words)
        if (*after ? strstr(text, str_format("%s%s", *option, after)) != NULL
                   : ends_with(text, *option))
            return true;
    return false;
}

/* `previous` is the last part of the literal before, since an option and its value may be two. */
static void read_options(Search *search, const ScriptWord *word, Str *previous) {
    static const char blanks[] = " \t\n";
    const char *text = word->text + strspn(word->text, blanks);
    Str first = str_before(text, blanks);
    if (search->has_prose && *first != '-' && !strchr(first, '=') && !ends_with(first, "nvcc") &&
        !has_option(*previous, ""))
        return;
    for (; *text; text += strspn(text, blanks)) {
        Str part = str_before(text, blanks);
        text += str_length(part);
        if (has_option(*previous, "") || has_option(part, "=") || strstr(part, "arch=compute_"))
            read_option_value(search, word, part);
        *previous = part;
    }
}

/* NAME=LIST within a command, as in "cmake -DCMAKE_CUDA_ARCHITECTURES=70". */
static void read_settings(Search *search, const ScriptWord *word) {
    if (search->has_prose && !strchr(str_before(word->text, " "), '='))
        return;
    FOR_EACH (list, script_knowledge("lists")->words) {
        const char *value = strstr(word->text, str_format("%s=", *list));
        if (!value)
            continue;
        value += str_length(*list) + 1;
        bool is_quoted = *value == '"' || *value == '\'';
        value = str_before(value + is_quoted, is_quoted ? "\"'" : " ");
        read_list(search, word, value, false);
        if (inserted_variable(value))
            read_variable(search, inserted_variable(value), is_guarded(search, word, 0), 0);
    }
}

static void search_script(Search *search) {
    Str previous = str_intern("");
    FOR_EACH (list, script_knowledge("lists")->words)
        read_variable(search, *list, false, 0);
    FOR_EACH (word, search->script->words) {
        if (word->kind != WORD_LITERAL)
            continue;
        read_options(search, word, &previous);
        read_settings(search, word);
    }
    map_free(&search->guarded);
    map_free(&search->expanded);
    map_free(&search->found);
}

static bool holds_any(const char *text, const char *key) {
    FOR_EACH (word, script_knowledge(key)->words)
        if (strstr(text, *word))
            return true;
    return false;
}

static bool may_name_architectures(const ConsumerFile *file, const char *text) {
    bool is_script =
        file->kind == CONSUMER_SCRIPT || str_equal(path_basename(file->path), "setup.py");
    return holds_any(text, "lists") ||
           (holds_any(text, "marks") && (is_script || holds_any(text, "python-marks")));
}

void architectures_read(const Consumer *consumer, ArchitectureUseVec *uses, GapVec *gaps) {
    FOR_EACH (file, consumer->files) {
        bool is_python = file->kind == CONSUMER_PYTHON;
        if (!is_python && file->kind != CONSUMER_SCRIPT)
            continue;
        AUTO(text_free) Text content = {0};
        /* The reader of Python's uses reports its faults. */
        if ((is_python ? py_read_source : file_read_text)(file->path, &content) && !is_python)
            VEC_PUSH(gaps, (Gap){EVIDENCE_HEADERS, file->name, str_intern("it cannot be read")});
        const char *text = text_string(&content);
        if (!may_name_architectures(file, text))
            continue;
        AUTO(script_free) Script script = {0};
        AUTO(arena_free) Arena arena = {0};
        if (is_python)
            script_read_python(&script, py_parse(text, PY_PARSE_BODIES, &arena).statements);
        else
            (named_like_cmake(file->path) ? script_read_cmake : script_read_shell)(&script, text);
        search_script(
            &(Search){.script = &script, .file = file->name, .has_prose = is_python, .uses = uses});
    }
}
