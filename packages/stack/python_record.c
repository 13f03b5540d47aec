#include "packages/stack/python_record.h"

#include "packages/metadata.h"
#include "packages/stack/root.h"
#include "support/path.h"

#include <jansson.h>
#include <string.h>

static bool is_egg(const Distribution *distribution) {
    return !ends_with(distribution->record, ".dist-info");
}

/* Its sections are "[extra]", "[:marker]" or "[extra:marker]". */
static void read_egg_requirements(Str root, Distribution *distribution) {
    AUTO(text_free) Text content = {0};
    root_read(root, distribution->record, "requires.txt", &content);
    Str condition = "";
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));) {
        if (*line != '[') {
            if (*line)
                VEC_PUSH(&distribution->requirements, str_format("%s%s", line, condition));
            continue;
        }
        Str extra = str_before(line + 1, ":]");
        const char *colon = strchr(line, ':');
        Str marker = colon ? str_format("(%s)", str_before(colon + 1, "]")) : "";
        condition = *extra ? str_format(" ; %s%sextra == '%s'", marker, colon ? " and " : "", extra)
                    : colon ? str_format(" ; %s", marker)
                            : "";
    }
}

static Str wheel_tags(Str root, Str record) {
    AUTO(text_free) Text content = {0}, joined = {0};
    AUTO_VEC StrVec tags = {0};
    root_read(root, record, "WHEEL", &content);
    metadata_values(text_string(&content), "Tag:", &tags);
    str_sort_unique(&tags);
    FOR_EACH (tag, tags)
        text_printf(&joined, "%s%s", joined.length ? " " : "", *tag);
    return tags.count ? text_intern(&joined) : NULL;
}

static bool says_editable(Str root, Str record) {
    AUTO(text_free) Text content = {0};
    if (!root_read(root, record, "direct_url.json", &content))
        return false;
    json_t *origin = json_loads(text_string(&content), 0, NULL);
    bool is_editable =
        json_is_true(json_object_get(json_object_get(origin, "dir_info"), "editable"));
    json_decref(origin);
    return is_editable;
}

bool python_record_describe(Str root, Distribution *distribution) {
    AUTO(text_free) Text content = {0};
    Str record = distribution->record;
    /* distutils wrote an .egg-info as one file. */
    if (!root_read(root, record, is_egg(distribution) ? "PKG-INFO" : "METADATA", &content))
        root_read(root, record, "", &content);
    Identity identity = identity_of_python_metadata(text_string(&content));
    if (!identity.package)
        return false;
    distribution->package = identity.package;
    distribution->version = identity.version;
    distribution->requires_python =
        python_metadata_requirements(text_string(&content), &distribution->requirements);
    if (is_egg(distribution) && !distribution->requirements.count)
        read_egg_requirements(root, distribution);
    distribution->build = wheel_tags(root, record);
    distribution->is_editable = says_editable(root, record);
    return true;
}

/* Cuts the first field off a line of CSV, in place. `*line` becomes NULL after the last. */
static char *take_field(char **line) {
    char *field = *line;
    if (!field || *field != '"')
        return strsep(line, ",");
    char *to = field, *from = field + 1;
    for (; *from && (*from != '"' || *++from == '"'); from++)
        *to++ = *from;
    *line = *from == ',' ? from + 1 : NULL;
    *to = '\0';
    return field;
}

static RecordState list_egg_files(Str root, Distribution *distribution) {
    AUTO(text_free) Text content = {0};
    if (!root_read(root, distribution->record, "installed-files.txt", &content))
        return RECORD_NOT_KEPT;
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            distribution_add_file(distribution,
                                  path_join(path_basename(distribution->record), line));
    return RECORD_WHOLE;
}

/* These remove the RECORD, so that pip does not uninstall what they own. */
static bool is_system_managed(Str root, const Distribution *distribution) {
    AUTO(text_free) Text installer = {0};
    root_read(root, distribution->record, "INSTALLER", &installer);
    return ends_with(distribution->root, "/lib/python3/dist-packages") ||
           word_in(str_before(text_string(&installer), "\n"), "rpm debian dpkg apk conda");
}

RecordState python_record_list_files(Str root, Distribution *distribution, StrVec *path_files) {
    if (is_egg(distribution))
        return list_egg_files(root, distribution);
    AUTO(text_free) Text content = {0};
    if (!root_read(root, distribution->record, "RECORD", &content))
        return is_system_managed(root, distribution) ? RECORD_NOT_KEPT : RECORD_MISSING;
    bool is_damaged = !content.length || strlen(text_string(&content)) != content.length;
    bool lists_itself = false;
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));) {
        bool is_blank = !line[strspn(line, " \t")];
        const char *path = take_field(&line);
        bool is_cut = !rest && !is_blank && !(line && strchr(line, ','));
        is_damaged |= is_cut;
        if (is_blank || is_cut)
            continue;
        lists_itself |= ends_with(path, ".dist-info/RECORD");
        if (ends_with(path, ".pth") && !strchr(path, '/')) {
            VEC_PUSH(path_files, path_join(distribution->root, path));
            distribution->is_editable |= starts_with(path, "__editable__");
        }
        distribution_add_file(distribution, path);
    }
    return is_damaged ? RECORD_DAMAGED : lists_itself ? RECORD_WHOLE : RECORD_DOUBTFUL;
}

void python_record_read_hashes(Str root, Distribution *distribution) {
    AUTO(text_free) Text content = {0};
    root_read(root, distribution->record, "RECORD", &content);
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));) {
        Str file = path_normalize(take_field(&line));
        const char *hash = take_field(&line);
        if (hash && *hash && map_has(&distribution->hashes, file))
            map_put(&distribution->hashes, file, str_intern(hash));
    }
}
