#include "analyzer/bindings/module_traits.h"

#include "signatures/model/extension_abi.h"
#include "support/path.h"
#include "support/text.h"

#include <fnmatch.h>
#include <string.h>

/* A library's constants, as bytes: Rust's strings have no NUL, and a linker stores a string that
 * ends another inside that one. */
typedef struct Constants {
    const char *start, *end;
} Constants;

static Constants constants_of(const ElfFile *file) {
    Elf_Scn *section = elf_file_section(file, ".rodata");
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return (Constants){0};
    const char *start = (const char *)elf_file_bytes_at(file, header.sh_addr, header.sh_size);
    return start ? (Constants){start, start + header.sh_size} : (Constants){0};
}

/* Returns the next `text`, and moves past it; NULL if there is none. */
static const char *next_text(Constants *rest, const char *text) {
    const char *found =
        rest->start ? memmem(rest->start, (size_t)(rest->end - rest->start), text, strlen(text))
                    : NULL;
    if (found)
        rest->start = found + strlen(text);
    return found;
}

/* A name that a space follows is only part of a message, as in "NAME failed to import". */
static bool has_text(Constants rest, const char *text) {
    while (next_text(&rest, text))
        if (rest.start == rest.end || *rest.start != ' ')
            return true;
    return false;
}

/* "cpython-311" for "_C.cpython-311-x86_64-linux-gnu.so"; NULL without a tag. */
static Str python_abi(const char *file_name) {
    const char *tag = strchr(path_basename(file_name), '.');
    if (!tag || starts_with(++tag, "so"))
        return NULL;
    size_t length = strcspn(tag, "-.");
    if (tag[length] == '-')
        length += 1 + strcspn(tag + length + 1, "-.");
    return str_intern_n(tag, length);
}

/* The identifier at `start`, without the underscores that close it. */
static Str tag_at(const char *start, const char *limit) {
    const char *end = start;
    while (end < limit && is_identifier_char(*end))
        end++;
    while (end > start && end[-1] == '_')
        end--;
    return str_intern_n(start, (size_t)(end - start));
}

/* The tag that begins with the "v" at the end of `prefix`. */
static Str tag_after(Constants rest, const char *prefix) {
    return next_text(&rest, prefix) ? tag_at(rest.start - 1, rest.end) : NULL;
}

/* Newer versions format the key at run time. Their tag is a string of its own, which starts with a
 * version and names the C++ library. */
static Str nanobind_abi(Constants all) {
    static const char *const runtimes[] = {"_libstdcpp", "_libcpp"};
    enum { LONGEST_LEAD = 16 }; /* "v15_system" */
    Constants key = all;
    if (!next_text(&key, "__nb_internals_"))
        return NULL;
    if (key.start < key.end && *key.start == 'v')
        return tag_at(key.start, key.end);
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        Constants rest = all;
        for (const char *found; (found = next_text(&rest, runtimes[i]));) {
            const char *at = found;
            while (at > all.start && found - at < LONGEST_LEAD && is_identifier_char(at[-1]) &&
                   !(at[0] == 'v' && is_digit(at[1])))
                at--;
            if (at[0] == 'v' && is_digit(at[1]) && (at == all.start || at[-1] != '_'))
                return tag_at(at, all.end);
        }
    }
    return NULL;
}

static bool is_listed(const WordRow *patterns, Str name) {
    FOR_EACH (pattern, patterns->words) {
        bool is_exception = **pattern == '!';
        if (fnmatch(*pattern + is_exception, name, 0) == 0)
            return !is_exception;
    }
    return false;
}

static Str value_by_imports(Str trait, const Dynamic *dynamic) {
    FOR_EACH (value, module_traits_row(trait)->words) {
        const WordRow *patterns = module_traits_row(str_format("%s=%s/imports", trait, *value));
        FOR_EACH (symbol, dynamic->symbols)
            if (patterns && symbol->imported && !HAS(symbol, WEAK) &&
                is_listed(patterns, symbol->name))
                return *value;
    }
    return NULL;
}

static bool has_clue(Constants constants, const char *clue) {
    AUTO(text_free) Text text = {0};
    for (; *clue; clue++)
        text_add_n(&text, *clue == '+' ? " " : clue, 1);
    return has_text(constants, text_string(&text));
}

/* The first of the trait's clues that the constants hold, as "VALUE=TEXT"; or NULL. */
static Str find_clue(Str trait, Constants constants) {
    const WordRow *marker = module_traits_row(str_format("%s/marker", trait));
    Constants rest = constants;
    if (!marker || !next_text(&rest, marker->words.items[0]))
        return NULL;
    FOR_EACH (clue, module_traits_row(str_format("%s/texts", trait))->words)
        if (has_clue(constants, strchr(*clue, '=') + 1))
            return *clue;
    return NULL;
}

static Str value_by_texts(Str trait, Constants constants) {
    Str clue = find_clue(trait, constants);
    return clue ? str_before(clue, "=") : NULL;
}

TextTrait module_trait_by_texts(const ElfFile *file, Str trait) {
    Constants constants = constants_of(file);
    Str clue = find_clue(trait, constants);
    if (!clue)
        return (TextTrait){0};
    TextTrait found = {str_before(clue, "="),
                       word_row_has(module_traits_row(str_format("%s/at-import", trait)), clue),
                       false};
    const WordRow *warnings = module_traits_row(str_format("%s/warnings", trait));
    for (size_t i = 0; warnings && i < warnings->words.count; i++)
        found.only_warns |= has_clue(constants, warnings->words.items[i]);
    return found;
}

static void add_trait(Dynamic *dynamic, const char *name, Str value) {
    if (value)
        VEC_PUSH(&dynamic->members,
                 (Member){.kind = MEMBER_TRAIT, .name = str_intern(name), .value = value});
}

void module_traits_read(const ElfFile *file, const char *file_name, Dynamic *dynamic) {
    bool is_module = false, calls_python = false;
    FOR_EACH (symbol, dynamic->symbols) {
        is_module |= module_of_entry_point(symbol->name) != NULL;
        calls_python |= symbol->imported && starts_with(symbol->name, "Py");
    }
    /* A module's code may lie in a library that it loads. No other library's constants are read. */
    Constants constants = is_module || calls_python ? constants_of(file) : (Constants){0};
    if (is_module) {
        add_trait(dynamic, TRAIT_PYTHON_ABI, python_abi(file_name));
        add_trait(dynamic, TRAIT_PYBIND11_INTERNALS,
                  tag_after(constants, "__pybind11_internals_v"));
        add_trait(dynamic, TRAIT_NANOBIND_ABI, nanobind_abi(constants));
    }
    FOR_EACH (trait, module_traits_row("traits")->words) {
        const WordRow *files = module_traits_row(str_format("%s/files", *trait));
        if (files && !word_row_matches(files, path_basename(file_name)))
            continue;
        Str value = value_by_imports(*trait, dynamic);
        add_trait(dynamic, *trait, value ? value : value_by_texts(*trait, constants));
    }
}
