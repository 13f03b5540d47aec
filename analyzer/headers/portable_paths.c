#include "analyzer/headers/portable_paths.h"

#include "support/path.h"

#include <stdlib.h>
#include <string.h>

/* What follows the base in the path; NULL if it is not the base or below it. */
static const char *after_base(const char *path, Str base) {
    size_t length = str_length(base);
    bool is_within = strncmp(path, base, length) == 0 && (!path[length] || path[length] == '/');
    return is_within ? path + length : NULL;
}

/* The compiler searches the system's folders wherever the release is. Some characters change how
 * an #include is written. */
static void add_candidate(StrVec *folders, const char *path) {
    Str folder = path_normalize(path);
    if (*folder == '/' && !overlaps_system_folder(folder) && !strpbrk(folder, "\"\n\\") &&
        !str_vec_contains(folders, folder))
        VEC_PUSH(folders, folder);
}

StrVec portable_bases(const HeaderSet *set, const StrVec *arguments) {
    AUTO_VEC StrVec folders = {0};
    AUTO(map_free) Map roots = {0};
    FOR_EACH (header, set->headers)
        if (map_add(&roots, (*header)->root))
            add_candidate(&folders, (*header)->root);
    FOR_EACH (argument, *arguments) {
        Str option = str_before(*argument, "/");
        if (word_in(option, "-I -idirafter -iquote -isystem"))
            add_candidate(&folders, *argument + str_length(option));
    }
    StrVec bases = {0};
    FOR_EACH (folder, folders) {
        bool is_outermost = true;
        FOR_EACH (other, folders)
            is_outermost &= other == folder || !after_base(*folder, *other);
        if (is_outermost)
            VEC_PUSH(&bases, *folder);
    }
    return bases;
}

/* The spelling is "NUMBER:REST". Bases count from 1, and 0 stands for none. */
void portable_path_write(const StrVec *bases, const char *path, Text *out) {
    size_t number = bases->count;
    while (number && !after_base(path, bases->items[number - 1]))
        number--;
    text_printf(out, "%zu:%s", number, path + (number ? str_length(bases->items[number - 1]) : 0));
    text_add_n(out, "", 1);
}

Str portable_path_read(const StrVec *bases, const char *spelling) {
    char *end = NULL;
    size_t number = strtoul(spelling, &end, 10);
    if (*end != ':' || number > bases->count)
        return NULL;
    return str_format("%s%s", number ? bases->items[number - 1] : "", end + 1);
}

bool names_a_base(const StrVec *bases, const Text *text) {
    FOR_EACH (base, *bases)
        if (memmem(text_string(text), text->length, *base, str_length(*base)))
            return true;
    return false;
}
