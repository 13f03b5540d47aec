/* Evaluates the builtins and library functions that version checks use. */
#include "consumers/python/tracer.h"
#include "packages/metadata.h"

#include <stdlib.h>
#include <string.h>

const Value *release_version(Frame *frame, Str version, bool computed) {
    frame->tracer->version_reads++;
    if (!version)
        return value_unknown(true);
    return value_new(
        frame,
        (Value){.kind = VALUE_STRING, .versioned = true, .computed = computed, .text = version});
}

static const Value *text_like(Frame *frame, const Value *origin, ValueKind kind, Str text) {
    return value_new(frame, (Value){.kind = kind,
                                    .versioned = origin->versioned,
                                    .origin = origin->origin,
                                    .text = text});
}

static const Value *number_like(Frame *frame, const Value *origin, long number) {
    return value_new(frame, (Value){.kind = VALUE_NUMBER,
                                    .versioned = origin->versioned,
                                    .origin = origin->origin,
                                    .number = number});
}

const Value *version_attribute(Frame *frame, const Value *version, Str name) {
    AUTO_VEC Values parts = {0};
    char *end = NULL;
    for (const char *at = version->text; is_digit(*at); at = *end == '.' ? end + 1 : "")
        VEC_PUSH(&parts, number_like(frame, version, strtol(at, &end, 10)));
    if (word_in(name, "release version"))
        return value_tuple(frame, parts.items, parts.count);
    if (word_in(name, "base_version public") && end)
        return text_like(frame, version, VALUE_STRING,
                         str_intern_n(version->text, (size_t)(end - version->text)));
    static const char *const fields[] = {"major", "minor", "micro"};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (str_equal(name, fields[i]))
            return i < parts.count ? parts.items[i] : number_like(frame, version, 0);
    return value_unknown(version->versioned);
}

static const Value *unknown_from(Values arguments, bool versioned) {
    FOR_EACH (argument, arguments)
        versioned |= (*argument)->versioned;
    return value_unknown(versioned);
}

static const Value *to_integer(Frame *frame, const Value *value) {
    char *end = NULL;
    long number = value->kind == VALUE_STRING ? strtol(value->text, &end, 10) : 0;
    if (end && end != value->text && !*end)
        return number_like(frame, value, number);
    return value->kind == VALUE_NUMBER ? value : value_unknown(value->versioned);
}

bool names_version_parser(Str path) {
    return ends_with(path, "Version") || ends_with(path, "version.parse") ||
           ends_with(path, "parse_version");
}

/* The release of that name whose version is known, or NULL. */
static const Release *known_release(const Tracer *tracer, Str package) {
    size_t count = tracer->knows_versions ? tracer->set->releases.count : tracer->package != NULL;
    for (size_t i = 0; i < count; i++)
        if (pypi_same_name(package, tracer->set->releases.items[i]->release->package))
            return tracer->set->releases.items[i]->release;
    return NULL;
}

static const Value *call_with_one(Frame *frame, Str path, const Value *value) {
    bool is_text = value->kind == VALUE_STRING || value->kind == VALUE_VERSION;
    if (is_text && names_version_parser(path))
        return text_like(frame, value, VALUE_VERSION, value->text);
    if (is_text && str_equal(path, "str"))
        return text_like(frame, value, VALUE_STRING, value->text);
    const Release *release = is_text ? known_release(frame->tracer, value->text) : NULL;
    if (release)
        return ends_with(path, "metadata.version") ? release_version(frame, release->version, false)
               : ends_with(path, "distribution")   ? value_unknown(true)
                                                   : value_unknown(false);
    if (str_equal(path, "int"))
        return to_integer(frame, value);
    if (str_equal(path, "bool"))
        return value_of_truth(value_truth(value), value->versioned);
    if (value->kind == VALUE_TUPLE && word_in(path, "tuple list"))
        return value;
    /* The result of inspecting the package depends on its version. */
    bool inspects = starts_with(path, "inspect.") || word_in(path, "dir vars dataclasses.fields");
    bool finds =
        is_text && ends_with(path, ".find_spec") && !frame->tracer->interpreter &&
        python_resolve(view_python(frame->tracer->set->releases.items[0]), python_top(value->text))
                .reach == REACH_FOUND;
    return value_unknown(value->versioned || finds || (inspects && value->entity));
}

const Value *call_builtin(Frame *frame, Str path, Values arguments) {
    if (arguments.count == 1)
        return call_with_one(frame, path, arguments.items[0]);
    if (arguments.count < 2)
        return value_unknown(false);
    const Value *first = arguments.items[0], *second = arguments.items[1];
    if (str_equal(path, "hasattr") && second->kind == VALUE_STRING)
        return has_attribute(frame, first, second->text);
    if (str_equal(path, "map") && second->kind == VALUE_TUPLE && first->kind == VALUE_FOREIGN) {
        AUTO_VEC Values items = {0};
        for (long i = 0; i < second->number; i++)
            VEC_PUSH(&items, call_with_one(frame, first->text, second->items[i]));
        return value_tuple(frame, items.items, items.count);
    }
    return unknown_from(arguments, false);
}

const Value *call_string_method(Frame *frame, const Value *string, Str name, Values arguments) {
    if (!arguments.count && str_equal(name, "lower"))
        return text_like(frame, string, VALUE_STRING, str_lower(string->text));
    if (!arguments.count && str_equal(name, "upper"))
        return text_like(frame, string, VALUE_STRING, str_upper(string->text));
    if (arguments.count != 1 || arguments.items[0]->kind != VALUE_STRING ||
        !*arguments.items[0]->text)
        return unknown_from(arguments, string->versioned);
    Str argument = arguments.items[0]->text;
    if (str_equal(name, "startswith"))
        return value_of_truth((Truth)starts_with(string->text, argument), string->versioned);
    if (!str_equal(name, "split"))
        return unknown_from(arguments, string->versioned);
    AUTO_VEC Values parts = {0};
    for (const char *at = string->text; at;) {
        const char *end = strstr(at, argument);
        Str part = str_intern_n(at, end ? (size_t)(end - at) : strlen(at));
        VEC_PUSH(&parts, text_like(frame, string, VALUE_STRING, part));
        at = end ? end + strlen(argument) : NULL;
    }
    return value_tuple(frame, parts.items, parts.count);
}
