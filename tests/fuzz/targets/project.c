/* The first part names one of a project's build files, the second is that file, and the third is
 * one that it may include. */
#include "workflows/init/project.h"
#include "analyzer/headers/compile_commands.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"
#include "workflows/check/config.h"
#include "workflows/installs/installs.h"

#include <fcntl.h>
#include <unistd.h>

static void read_commands(Str folder) {
    AUTO(compile_flags_free) CompileFlags flags = {0};
    if (compile_commands_read(folder, &(CommitTree){0}, &flags))
        return;
    FOR_EACH (flag, flags.list)
        REQUIRE(*flag->value &&
                word_in(flag->option, "-I -isystem -iquote -idirafter -D -U -include -imacros"));
}

/* What `init` writes, `check` must read. */
static void discover(void) {
    AUTO(project_free) Project project = {0};
    VEC_PUSH(&project.baseline, str_intern("baseline.sigtrail"));
    if (project_discover(&project))
        return;
    AUTO(text_free) Text text = {0};
    AUTO(config_free) Config config = {0};
    project_write_config(&project, &text);
    require_success(config_parse(str_intern(CONFIG_NAME), &text, &config));
}

static void read_scripts(Str folder) {
    AUTO(installs_free) Installs installs = {0};
    require_success(installs_find(&installs, folder, NULL));
    size_t own = 0;
    FOR_EACH (header, installs.headers)
        own += map_has(&installs.installed, *header);
    REQUIRE(own == installs.installed.count);
    if (!own)
        return; /* which saves time on most mutations */
    int previous = open(".", O_RDONLY | O_CLOEXEC);
    REQUIRE(chdir(folder) == 0);
    discover();
    REQUIRE(fchdir(previous) == 0 && close(previous) == 0);
}

void fuzz(const char *bytes, size_t size) {
    static const struct {
        const char *kind, *file, *included;
        void (*read)(Str folder);
    } kinds[] = {{"cmake", "CMakeLists.txt", "src/CMakeLists.txt", read_scripts},
                 {"meson", "meson.build", "src/meson.build", read_scripts},
                 {"make", "Makefile", "src/rules.mk", read_scripts},
                 {"automake", "Makefile.am", "src/Makefile.am", read_scripts},
                 {"commands", "compile_commands.json", "flags.rsp", read_commands}};
    static const char *const headers[] = {"include/kit.h", "src/own.h", "src/config.h.in"};
    static Map made;
    Parts parts = {bytes, bytes + size};
    AUTO(text_free) Text name = parts_next(&parts);
    Str kind = str_before(name.bytes, "\n");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!str_equal(kind, kinds[i].kind))
            continue;
        for (size_t j = map_add(&made, kind) ? 0 : COUNT_OF(headers); j < COUNT_OF(headers); j++)
            fuzz_file(&(Text){.bytes = (char[]){"int f();\n"}, .length = 9}, FILE_HEADER,
                      path_join(kind, headers[j]));
        parts_next_file(&parts, FILE_HEADER, path_join(kind, kinds[i].file));
        parts_next_file(&parts, FILE_HEADER, path_join(kind, kinds[i].included));
        kinds[i].read(path_join(fuzz_folder(), kind));
    }
}
