/* The parts are the files below: two packages of a root file system, and its loader's settings. */
#include "workflows/doctor/doctor.h"
#include "report/doctor_report.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

#define SITE "usr/lib/python3.11/site-packages"

static const char *const names[] = {SITE "/app/__init__.py", SITE "/app/part.py",
                                    SITE "/kit/__init__.py", SITE "/kit/core.py",
                                    SITE "/kit/core.pyi",    "etc/ld.so.conf"};

static void add_package(Stack *stack, const char *name) {
    Str site = stack->sites.items[0];
    Distribution package = {
        .package = str_intern(name), .version = str_intern("1.2"), .root = site, .site = site};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (path_below(names[i], path_join(SITE, name)))
            VEC_PUSH(&package.files, str_intern(path_below(names[i], SITE)));
    VEC_PUSH(&stack->packages, package);
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        require_success(folder_create(path_dirname(path_join(fuzz_folder(), names[i]))));
        parts_next_file(&parts, FILE_PYTHON, names[i]);
    }
    AUTO(stack_free) Stack stack = {.kind = STACK_SYSTEM,
                                    .root = fuzz_folder(),
                                    .python = size % 2 ? str_intern("3.11") : NULL};
    VEC_PUSH(&stack.sites, path_join(fuzz_folder(), SITE));
    add_package(&stack, "app");
    add_package(&stack, "kit");
    AUTO(health_free) StackHealth health = {.label = str_intern("stack")};
    require_success(
        doctor_examine(&stack, &(DoctorRequest){.last_stage = STAGE_CALL, .jobs = 1}, &health));
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        AUTO(text_free) Text text = {0};
        doctor_write(&health, format, &(Terminal){.out = &text, .verbose = true});
        REQUIRE(!strchr(text_string(&text), '\033'));
    }
}
