/* `conda list --explicit`, with a URL on each line, and `--export`, with NAME=VERSION=BUILD. */
#include "packages/requirement_lines.h"
#include "packages/stack/layout.h"
#include "packages/stack/pin_formats.h"
#include "packages/url.h"
#include "support/path.h"

#include <string.h>

bool reads_like_conda_list(const char *text) {
    AUTO_VEC RequirementLines lines = {0};
    requirement_lines(text, &lines);
    FOR_EACH (line, lines)
        if (str_equal(line->text, "@EXPLICIT"))
            return true;
    FOR_EACH (line, lines)
        if (count_char(line->text, '=') != 2 || strstr(line->text, "==") ||
            strpbrk(line->text, " <>~,;"))
            return false;
    return lines.count;
}

/* Splits at the last two separators, since a name may hold dashes. */
static bool split(Str text, char separator, Distribution *pin) {
    const char *build = strrchr(text, separator);
    const char *version = build ? memrchr(text, separator, (size_t)(build - text)) : NULL;
    if (!version || version == text || version + 1 == build || !build[1])
        return false;
    *pin = (Distribution){.package = str_trimmed(text, version),
                          .version = str_trimmed(version + 1, build),
                          .build = str_intern(build + 1),
                          .is_conda = true};
    pin->input = str_format("conda:%s=%s=%s", pin->package, pin->version, pin->build);
    return true;
}

static bool parse_url(PinList *list, Str line, Distribution *pin) {
    static const char local[] = "file://";
    Str url = url_decoded(str_before(line, "#?"));
    const char *file = path_basename(url);
    const char *ending = ends_with(file, ".conda") ? ".conda" : ".tar.bz2";
    if (!ends_with(file, ending) ||
        !split(str_intern_n(file, strlen(file) - strlen(ending)), '-', pin))
        return false;
    pin_list_choose_platform(list, path_basename(path_dirname(url)));
    if (starts_with(url, local))
        pin->input = str_intern(url + strlen(local));
    return true;
}

void conda_pins_read(PinList *list, const char *text) {
    AUTO_VEC RequirementLines lines = {0};
    requirement_lines(text, &lines);
    FOR_EACH (line, lines) {
        Str place = str_format("%s:%u", list->file, line->line);
        Distribution pin;
        /* micromamba prints a title first. */
        if (str_equal(line->text, "@EXPLICIT") || starts_with(line->text, "List of packages"))
            continue;
        if (!(strchr(line->text, '/') ? parse_url(list, line->text, &pin)
                                      : split(line->text, '=', &pin)))
            stack_add_gap(list->stack, place, "not the URL of a conda package");
        else if (str_equal(pin.build, "pypi_0"))
            pin_list_add_pypi(list, place, pin.package, pin.version);
        else
            pin_list_add(list, place, pin);
    }
    Str python = map_get(&list->versions, str_intern("python"));
    if (python)
        pin_list_choose_python(list, python_series(python), NULL);
}
