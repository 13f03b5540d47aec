/* Finds what a Makefile's install targets copy, and what Automake's variables name. */
#include "packages/file_kind.h"
#include "support/path.h"
#include "support/path_pattern.h"
#include "workflows/installs/installs.h"

#include <string.h>

enum { DEEPEST = 40, REFERENCE_STEPS = 50 };

static const char blanks[] = " \t";

typedef struct MakeRule {
    Str targets, prerequisites, recipe; /* not expanded; the recipe's lines are joined by ";" */
} MakeRule;

typedef struct Reader {
    Installs *installs;
    Str folder;
    Map variables;
    StrVec names; /* of the variables */
    VEC(MakeRule) rules;
    unsigned depth;
} Reader;

static Str expand(Reader *reader, const char *text);

static void split(const char *text, StrVec *words) {
    for (; *(text += strspn(text, blanks)); text += strcspn(text, blanks))
        VEC_PUSH(words, str_before(text, blanks));
}

/* The first of `stops` outside any $(...), or the end. */
static const char *find_outside(const char *at, const char *stops) {
    for (size_t depth = 0; *at && (depth || !strchr(stops, *at)); at++)
        if (*at == '(' || *at == '{')
            depth++;
        else if (depth && (*at == ')' || *at == '}'))
            depth--;
    return at;
}

/* Takes a function's next argument from `*rest`. */
static Str next_argument(Reader *reader, const char **rest) {
    const char *start = *rest, *end = find_outside(start, ",");
    *rest = end + (*end != '\0');
    return expand(reader, str_trimmed(start, end));
}

static bool fits_any(Str word, Str patterns) {
    AUTO_VEC StrVec list = {0};
    split(patterns, &list);
    FOR_EACH (pattern, list)
        if (percent_replace(word, *pattern, ""))
            return true;
    return false;
}

static void add_wildcard(Reader *reader, Str pattern, Text *out) {
    AUTO_VEC StrVec found = {0};
    installs_glob(reader->installs, installs_path(reader->folder, pattern), &found);
    FOR_EACH (path, found) {
        const char *below = *pattern == '/' ? NULL : path_below(*path, reader->folder);
        text_printf(out, " %s", below ? below : *path);
    }
}

/* What a function makes of one word of its last argument. NULL drops the word. */
static Str apply(Reader *reader, Str function, Str first, Str second, Str word) {
    if (str_equal(function, "patsubst")) {
        Str replaced = percent_replace(word, first, second);
        return replaced ? replaced : word;
    }
    if (word_in(function, "filter filter-out"))
        return fits_any(word, first) == str_equal(function, "filter") ? word : NULL;
    if (word_in(function, "abspath realpath"))
        return installs_path(reader->folder, word);
    if (str_equal(function, "addprefix"))
        return str_format("%s%s", first, word);
    if (str_equal(function, "addsuffix"))
        return str_format("%s%s", word, first);
    return str_equal(function, "notdir") ? str_intern(path_basename(word)) : word;
}

static Str call(Reader *reader, Str function, const char *rest) {
    bool has_two = str_equal(function, "patsubst");
    bool has_one = has_two || word_in(function, "filter filter-out addprefix addsuffix foreach");
    if (!has_one && !word_in(function, "wildcard abspath realpath notdir sort strip"))
        return str_intern(UNKNOWN);
    Str first = has_one ? next_argument(reader, &rest) : NULL;
    Str second = has_two ? next_argument(reader, &rest) : NULL;
    AUTO_VEC StrVec words = {0};
    AUTO(text_free) Text out = {0};
    split(next_argument(reader, &rest), &words);
    FOR_EACH (word, words) {
        if (str_equal(function, "wildcard")) {
            add_wildcard(reader, *word, &out);
        } else if (str_equal(function, "foreach")) {
            map_put(&reader->variables, first, *word);
            text_printf(&out, " %s", expand(reader, rest));
        } else {
            Str result = apply(reader, function, first, second, *word);
            if (result && !installs_spend(reader->installs, str_length(result)))
                return str_intern(UNKNOWN);
            text_printf(&out, " %s", result ? result : "");
        }
    }
    return str_intern(text_string(&out) + (out.length > 0));
}

/* The value of $(inside). */
static Str evaluate(Reader *reader, Str inside) {
    const char *end = find_outside(inside, " :");
    Str name = expand(reader, str_intern_n(inside, (size_t)(end - inside)));
    if (*end == ' ')
        return call(reader, name, end + 1);
    const char *sign = strchr(end, '=');
    if (sign) {
        const char *any = strchr(end, '%') ? "" : "%";
        return call(reader, str_intern("patsubst"),
                    str_format("%s%.*s,%s%s,$(%s)", any, (int)(sign - end - 1), end + 1, any,
                               sign + 1, name));
    }
    if (word_in(name, "srcdir CURDIR PWD"))
        return reader->folder;
    if (str_equal(name, "top_srcdir"))
        return str_intern(SOURCE_ROOT);
    /* An unset folder or program keeps its name, which says what it is for. */
    Str value = map_get(&reader->variables, name);
    bool is_telling = starts_with(name, "INSTALL") || word_in(name, "CP includedir docdir datadir");
    return value ? expand(reader, value) : is_telling ? name : str_intern("");
}

static Str expand(Reader *reader, const char *text) {
    if (!installs_spend(reader->installs, REFERENCE_STEPS + strlen(text)) ||
        reader->depth >= DEEPEST)
        return str_intern(UNKNOWN);
    AUTO(text_free) Text out = {0};
    reader->depth++;
    for (; *text; text++) {
        if (*text != '$' || !text[1]) {
            text_add_char(&out, *text);
        } else if (*++text == '$') {
            /* The shell's variables are read as make's: a loop sets them in the same table. */
            if (is_identifier_start(text[1]) || text[1] == '{') {
                size_t brace = text[1] == '{';
                Str name = str_intern_n(text + 1 + brace, identifier_length(text + 1 + brace));
                Str value = map_get(&reader->variables, name);
                text_add(&out, value ? value : UNKNOWN);
                text += brace + str_length(name);
                text += brace && text[1] == '}';
            }
        } else if (*text == '(' || *text == '{') {
            const char *end = find_outside(text + 1, ")}");
            text_add(&out, evaluate(reader, str_intern_n(text + 1, (size_t)(end - text - 1))));
            text = *end ? end : end - 1;
        } else {
            text_add(&out, evaluate(reader, str_intern_n(text, 1)));
        }
    }
    reader->depth--;
    installs_spend(reader->installs, out.length);
    return text_intern(&out);
}

static void assign(Reader *reader, Str line, const char *sign, bool is_conditional) {
    char kind = *(sign > line ? sign - 1 : sign); /* the ":" of ":=", and so on */
    AUTO_VEC StrVec words = {0};
    split(str_before(line, ":+?!="), &words);
    if (!words.count)
        return;
    Str name = VEC_LAST(words), old = map_get(&reader->variables, name);
    Str value = kind == '!' ? str_intern(UNKNOWN) : str_trimmed(sign + 1, strchr(sign, '\0'));
    if (kind == ':')
        value = expand(reader, value);
    /* The headers of each branch count. */
    bool adds = kind == '+' || (is_conditional && named_like_header(value));
    if (!old)
        VEC_PUSH(&reader->names, name);
    if ((!old || kind != '?') && installs_spend(reader->installs, old ? str_length(old) : 0))
        map_put(&reader->variables, name, old && adds ? str_format("%s %s", old, value) : value);
}

/* Takes the next line from `*text`, joined with those that continue it. */
static Str next_line(const char **text) {
    AUTO(text_free) Text line = {0};
    const char *at = *text;
    for (; *at && *at != '\n'; at++) {
        bool continues = starts_with(at, "\\\n");
        text_add_n(&line, continues ? " " : at, 1);
        at += continues;
    }
    *text = at + (*at != '\0');
    return text_intern(&line);
}

static void read_script(Reader *reader, Str script) {
    AUTO(text_free) Text text = {0};
    if (!installs_open(reader->installs, script, &text))
        return;
    unsigned conditions = 0;
    bool in_rule = false;
    for (const char *at = text_string(&text); *at;) {
        Str line = next_line(&at);
        if (*line == '\t' && in_rule) {
            Str *recipe = &VEC_LAST(reader->rules).recipe;
            if (installs_spend(reader->installs, str_length(*recipe)))
                *recipe = str_format("%s;%s", *recipe, line);
            continue;
        }
        line = str_trimmed(line, strchrnul(line, '#'));
        Str first = str_before(line, " \t(");
        const char *sign = find_outside(line, "="), *colon = find_outside(line, ":");
        if (word_in(first, "if ifeq ifneq ifdef ifndef")) {
            conditions++;
        } else if (word_in(first, "else endif")) {
            conditions -= conditions && str_equal(first, "endif");
        } else if (word_in(first, "include -include sinclude")) {
            AUTO_VEC StrVec files = {0};
            split(expand(reader, line + str_length(first)), &files);
            FOR_EACH (file, files)
                read_script(reader, installs_path(reader->folder, *file));
            in_rule = false;
        } else if (*sign && (!*colon || colon + strspn(colon, ":") >= sign)) {
            assign(reader, line, sign, conditions);
            in_rule = false;
        } else if (*colon) {
            const char *rest = colon + strspn(colon, ":"), *end = find_outside(rest, ";");
            VEC_PUSH(&reader->rules,
                     (MakeRule){str_trimmed(line, colon), str_trimmed(rest, end), str_intern(end)});
            in_rule = true;
        }
    }
}

static void add_library(Reader *reader, Str path) {
    Str file = str_intern(path_basename(path));
    if (starts_with(file, "lib") &&
        (has_wildcard(file) || strstr(file, ".so") || word_in(path_extension(file), ".a .la")))
        VEC_PUSH(&reader->installs->libraries, str_before(file + strlen("lib"), "."));
}

static void run_recipe(Reader *reader, const char *commands);

/* Runs the commands after "for NAME in WORD...", with each word, and returns their end. */
static const char *run_loop(Reader *reader, const StrVec *head, const char *rest) {
    const char *done = strstr(rest, "done"), *end = done ? done : strchr(rest, '\0');
    Str body = str_intern_n(rest, (size_t)(end - rest));
    for (size_t i = 3; i < head->count && reader->depth < DEEPEST; i++) {
        map_put(&reader->variables, head->items[1], head->items[i]);
        reader->depth++;
        run_recipe(reader, body);
        reader->depth--;
    }
    return end;
}

static void run_copy(Reader *reader, const StrVec *words, size_t first) {
    Str destination = VEC_LAST(*words);
    for (size_t i = first; i + 1 < words->count; i++)
        if (str_equal(words->items[i], "-t"))
            destination = words->items[i + 1];
    if (str_vec_contains(words, str_intern("-d")) && !str_equal(words->items[first - 1], "cp"))
        return;
    for (size_t i = first; i < words->count; i++) {
        Str word = words->items[i], path = installs_path(reader->folder, word);
        if (word == destination || *word == '-')
            continue;
        add_library(reader, word);
        installs_add(reader->installs, path, destination);
        if (!*path_extension(path))
            installs_add(reader->installs, path_join(path, "**"), destination);
    }
}

static void run_recipe(Reader *reader, const char *commands) {
    for (const char *end; *commands; commands = end + (*end != '\0')) {
        end = find_outside(commands, ";&|");
        if (!installs_spend(reader->installs, 1))
            return;
        AUTO(text_free) Text bare = {0};
        for (const char *at = expand(reader, str_trimmed(commands, end)); *at; at++)
            if (!strchr("\"'@", *at))
                text_add_char(&bare, *at);
        AUTO_VEC StrVec words = {0};
        split(text_string(&bare), &words);
        size_t first = 0;
        while (first < words.count && word_in(words.items[first], "do then else sudo"))
            first++;
        if (first + 1 >= words.count)
            continue;
        Str program = words.items[first];
        program = str_lower(path_basename(program + strspn(program, "-+")));
        if (str_equal(program, "for"))
            end = run_loop(reader, &words, end);
        else if (word_in(program, "cp rsync") || strstr(program, "install"))
            run_copy(reader, &words, first + 1);
    }
}

static void read_rule(Reader *reader, const MakeRule *rule) {
    AUTO_VEC StrVec targets = {0};
    AUTO_VEC StrVec needs = {0};
    Str prerequisites = expand(reader, rule->prerequisites);
    split(expand(reader, rule->targets), &targets);
    split(prerequisites, &needs);
    bool installs = false;
    FOR_EACH (target, targets) {
        installs |=
            strstr(*target, "install") && !strstr(*target, "uninstall") && !strchr(*target, '/');
        if (needs.count && *rule->recipe)
            installs_add_copy(reader->installs, installs_path(reader->folder, *target),
                              installs_path(reader->folder, needs.items[0]));
    }
    FOR_EACH (need, needs) {
        Str path = installs_path(reader->folder, *need);
        if (!named_like_header(path) || strchr(path, '%'))
            continue;
        /* Those that a pattern rule stages are named nowhere else. */
        if (below_include_folder(path))
            VEC_PUSH(&reader->installs->built, path);
        if (installs)
            installs_add(reader->installs, path, "include");
    }
    if (!installs)
        return;
    map_put(&reader->variables, str_intern("^"), prerequisites);
    map_put(&reader->variables, str_intern("<"), needs.count ? needs.items[0] : NULL);
    run_recipe(reader, rule->recipe);
}

/* Automake installs what "include_HEADERS", "lib_LTLIBRARIES" and the like name. */
static void read_primary(Reader *reader, Str name) {
    bool is_headers = ends_with(name, "_HEADERS");
    if ((!is_headers && !ends_with(name, "LIBRARIES")) || strstr(name, "noinst_") ||
        strstr(name, "check_") || starts_with(name, "EXTRA_") || !is_lower(*name))
        return;
    AUTO_VEC StrVec words = {0};
    split(evaluate(reader, name), &words);
    FOR_EACH (word, words)
        if (is_headers)
            installs_add(reader->installs,
                         installs_path(reader->folder, **word == '@' ? UNKNOWN : *word), "include");
        else
            add_library(reader, *word);
}

void installs_read_make(Installs *installs, Str script) {
    Reader reader = {.installs = installs, .folder = path_dirname(script)};
    /* Several Makefiles may include the same one. */
    Map read_before = installs->scripts;
    installs->scripts = (Map){0};
    read_script(&reader, script);
    map_free(&installs->scripts);
    installs->scripts = read_before;
    FOR_EACH (rule, reader.rules)
        read_rule(&reader, rule);
    FOR_EACH (name, reader.names)
        if (ends_with(script, ".am"))
            read_primary(&reader, *name);
    map_free(&reader.variables);
    VEC_FREE(&reader.names);
    VEC_FREE(&reader.rules);
}
