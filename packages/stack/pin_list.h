/* What the readers of each kind of pins share: the Python that markers are asked about, and adding
 * a package to the stack. */
#pragma once

#include "packages/stack/stack.h"
#include "signatures/versions/marker.h"

typedef struct PinList {
    Stack *stack;
    Str file; /* as the user wrote it */
    MarkerContext context;
    Map versions; /* of the packages so far */
} PinList;

void pin_list_free(PinList *list);

/* The Python is `stated`, else that of a .python-version beside the file, else this machine's if
 * `required` admits it, else the oldest that it admits. Both may be NULL. */
void pin_list_choose_python(PinList *list, Str stated, Str required);

/* Takes the processor that a platform's name gives, unless it is this machine's. */
void pin_list_choose_platform(PinList *list, const char *platform);

/* A marker that cannot be decided counts as holding. */
bool pin_list_wants(const PinList *list, const char *marker);

/* `place` is "FILE:LINE". */
void pin_list_add(PinList *list, Str place, Distribution pin);
void pin_list_add_pypi(PinList *list, Str place, Str name, Str version);

/* Whether the path, which may be NULL, is the folder of the project that was pinned. That is the
 * user's own code, and no part of its stack. */
bool is_project_folder(Str path);

/* A package from a path or URL. Only a wheel on this machine can be read; anything else is a gap.
 * `name` may be NULL. A relative path leads from `folder`. */
void pin_list_add_direct(PinList *list, Str place, Str name, Str folder, const char *source);

/* Notes that the stack has this package, and why it cannot be read. `name` may be NULL. */
void pin_list_skip(PinList *list, Str place, Str name, const char *reason);
