/* The state of `init` while it looks through the working folder. Names lead from that folder. */
#pragma once

#include "analyzer/headers/placement.h"
#include "results/project.h"
#include "workflows/installs/installs.h"

typedef struct Discovery {
    Project *project;
    Inventory inventory;
    Inventory own; /* without others' files, and the build's, which would hide their templates */
    PlacementVec placements; /* of `own` */
    Installs installs;
    bool installs_plain_header; /* a lone config.h.in does not show that the rules were found */
    Map packages;               /* the top-level Python names that users import */
    Map package_folders;        /* where they are */
    StrVec binding_inputs;      /* those of a Python project, whose headers are implementation */
    StrVec public_headers;      /* a template under the name that it gets */
} Discovery;

/* Lists the files, and reads the build scripts. */
MUST_CHECK Error *discovery_start(Discovery *discovery);
void discovery_free(Discovery *discovery);

/* Why a source file is not the project's own, if it is not. */
LeftOut discovery_omission(const Discovery *discovery, Str name);

/* The same, and records the omission. */
bool discovery_rules_out(Discovery *discovery, Str name);
void discovery_leave_out(Discovery *discovery, LeftOut left_out);

/* Whether `name` is an input or lies in one. */
bool discovery_has_input(const Discovery *discovery, Str name);

/* Replaces the inputs that lie in this one. */
void discovery_add_input(Discovery *discovery, Str input);

/* The folder that `name` shares with those of `names` that are below the same top folder. If that
 * would bring in others' bindings or a library, a smaller one, or `name` itself. */
Str discovery_widest_input(const Discovery *discovery, const StrVec *names, Str name);

/* headers.c: fills `public_headers`, and adds the inputs that hold them. */
void discovery_find_headers(Discovery *discovery);

/* Adds the headers that only the build has and that a public one includes, such as foo_export.h. */
void discovery_find_generated_headers(Discovery *discovery);

/* Sets the project's `headers` if the `chosen` inputs alone would make other headers public.
 * Returns false if they would, and no header is public. */
bool discovery_narrow_headers(Discovery *discovery, const Inventory *chosen);
