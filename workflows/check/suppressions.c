#include "workflows/check/suppressions.h"

#include <string.h>

typedef struct Property {
    const char *name;
    Fact fact;
    Test test;
    bool is_negated;
    const char *sections;
} Property;

#define NAMED "type function variable"
#define LINKED "function variable"

static const Property properties[] = {
    {"name", FACT_NAME, TEST_EQUAL, false, NAMED},
    {"name_regexp", FACT_NAME, TEST_REGEX, false, NAMED},
    {"name_not_regexp", FACT_NAME, TEST_REGEX, true, NAMED},
    {"symbol_name", FACT_SYMBOL, TEST_EQUAL, false, LINKED},
    {"symbol_name_regexp", FACT_SYMBOL, TEST_REGEX, false, LINKED},
    {"symbol_name_not_regexp", FACT_SYMBOL, TEST_REGEX, true, LINKED},
    {"symbol_version", FACT_NODE, TEST_EQUAL, false, LINKED},
    {"symbol_version_regexp", FACT_NODE, TEST_REGEX, false, LINKED},
    {"file_name_regexp", FACT_LIBRARY, TEST_REGEX, false, NAMED " file"},
    {"file_name_not_regexp", FACT_LIBRARY, TEST_REGEX, true, NAMED " file"},
    {"soname_regexp", FACT_SONAME, TEST_REGEX, false, NAMED " file"},
    {"soname_not_regexp", FACT_SONAME, TEST_REGEX, true, NAMED " file"},
    {"source_location_not_in", FACT_FILE, TEST_PATH_END, true, "type"},
    {"source_location_not_regexp", FACT_FILE, TEST_REGEX, true, "type"},
    {"type_kind", FACT_CATEGORY, TEST_EQUAL, false, "type"},
    {"change_kind", FACT_EVENT, TEST_EQUAL, false, LINKED},
};

typedef struct Section {
    Str title;    /* "suppress_type"; NULL before the first */
    Str category; /* "type" */
    Entry entry;
    bool selects;  /* it has a property that chooses among names or files */
    Str complaint; /* why the section is ignored, or NULL */
} Section;

static void section_free(Section *section) {
    entry_free(&section->entry);
}

/* Takes the next line without its comment. A backslash escapes any character, even a newline. */
static Str take_line(const char **cursor, unsigned *number) {
    AUTO(text_free) Text line = {0};
    const char *at = *cursor;
    for (; *at && !strchr("\n#;", *at); at++) {
        at += *at == '\\' && at[1];
        if (*at == '\n')
            ++*number;
        else
            text_add_char(&line, *at);
    }
    at += strcspn(at, "\n");
    *cursor = at + (*at == '\n');
    ++*number;
    return str_trimmed(text_string(&line), text_string(&line) + line.length);
}

static void require(Section *section, Fact fact, const char *value) {
    Condition condition = {.fact = fact};
    VEC_PUSH(&condition.patterns, str_intern(value));
    VEC_PUSH(&section->entry.conditions, condition);
}

/* sigtrail's word for a type_kind or change_kind; NULL if it has none. */
static const char *translate(const Section *section, Fact fact, Str value) {
    if (fact == FACT_CATEGORY)
        return str_equal(value, "class")                     ? "struct"
               : word_in(value, "struct union enum typedef") ? value
                                                             : NULL;
    return value == str_format("added-%s", section->category)            ? "added"
           : value == str_format("deleted-%s", section->category)        ? "deleted"
           : value == str_format("%s-subtype-change", section->category) ? "changed"
                                                                         : NULL;
}

static Error *add_condition(Section *section, const Property *property, Str value) {
    section->selects |= property->fact != FACT_EVENT;
    if (property->fact == FACT_CATEGORY || property->fact == FACT_EVENT) {
        const char *word = translate(section, property->fact, value);
        if (word)
            require(section, property->fact, word);
        else if (!str_equal(value, "all"))
            section->complaint = str_format("'%s = %s' is not supported", property->name, value);
        return NULL;
    }
    Condition condition = {property->fact, property->test, property->is_negated, {0}, NULL};
    if (property->test == TEST_REGEX)
        TRY(regex_compile(value, &condition.regex));
    else if (property->test == TEST_EQUAL)
        VEC_PUSH(&condition.patterns, value);
    else
        for (const char *at = value, *end; *at; at = end + (*end == ',')) {
            end = at + strcspn(at, ",");
            VEC_PUSH(&condition.patterns, str_trimmed(at, end));
        }
    VEC_PUSH(&section->entry.conditions, condition);
    return NULL;
}

static Error *read_property(Section *section, Str line) {
    const char *equals = line + strcspn(line, "=");
    if (!section->title)
        return error_new("expected a section such as [suppress_function]");
    if (section->complaint) /* further lines may continue an unsupported value */
        return NULL;
    Str name = str_trimmed(line, equals);
    Str value = str_trimmed(equals + (*equals == '='), line + str_length(line));
    if (str_equal(name, "label") && *value)
        section->entry.acceptance.reason = value;
    if (word_in(name, "label drop drop_artifact allow_other_aliases"))
        return NULL;
    for (const Property *known = properties; known < properties + COUNT_OF(properties); known++)
        if (str_equal(known->name, name) && word_in(section->category, known->sections))
            return *value ? add_condition(section, known, value)
                          : error_new("%s needs a value", name);
    section->complaint = str_format("'%s' is not supported", name);
    return NULL;
}

static void begin_section(Section *section, Str title, Str file, unsigned line) {
    bool is_known = word_in(title, "suppress_type suppress_function suppress_variable "
                                   "suppress_file");
    *section = (Section){
        .title = title,
        .category = is_known ? str_intern(title + strlen("suppress_")) : NULL,
        .complaint = is_known ? NULL : str_intern("this kind of section is not supported"),
        .entry = {.acceptance = {.reason = str_format("[%s] in %s", title, file),
                                 .file = file,
                                 .line = line},
                  .is_suppression = true},
    };
    if (is_known && !str_equal(section->category, "file"))
        require(section, FACT_CATEGORY, section->category);
}

static void end_section(Section *section, EntryVec *entries, StrVec *warnings) {
    const Acceptance *place = &section->entry.acceptance;
    if (!section->title)
        return;
    if (section->selects && !section->complaint) {
        VEC_PUSH(entries, section->entry);
    } else {
        VEC_PUSH(warnings,
                 str_format("%s:%u: [%s] is ignored: %s", place->file, place->line, section->title,
                            section->complaint ? section->complaint : "it names nothing"));
        section_free(section);
    }
    *section = (Section){0};
}

Error *suppressions_parse(Str file, const Text *content, EntryVec *entries, StrVec *warnings) {
    AUTO(section_free) Section section = {0};
    unsigned next = 1;
    for (const char *cursor = text_string(content); *cursor;) {
        unsigned number = next;
        Str line = take_line(&cursor, &next);
        if (*line == '[' && !ends_with(line, "]"))
            return error_new("%s:%u: the section's name lacks its ]", file, number);
        if (*line == '[') {
            end_section(&section, entries, warnings);
            begin_section(&section, str_trimmed(line + 1, line + str_length(line) - 1), file,
                          number);
        } else if (*line) {
            TRY(error_in(str_format("%s:%u", file, number), read_property(&section, line)));
        }
    }
    end_section(&section, entries, warnings);
    return NULL;
}
