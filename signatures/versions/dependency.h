/* What one package requires of another: PEP 508, and conda's match specs. */
#pragma once

#include "signatures/versions/marker.h"

/* A part that is absent is "", never NULL. */
typedef struct Dependency {
    Str name;      /* by pypi_normal_name, also for conda */
    Str specifier; /* for specifier_admits */
    Str extras;    /* normalised and separated by spaces, for word_in */
    Str marker, url;
    Str build; /* conda's build string, which may hold a '*' */
} Dependency;

/* Reads "torch[opt] >=2.1 ; os_name == 'posix'", or conda's "python_abi 3.11.* *_cp311". */
bool dependency_parse(const char *text, Dependency *dependency);

/* The one version that the specifier names, as in "==2.1.0"; else NULL. */
Str dependency_pinned_version(const Dependency *dependency);
