/* What a consumer declares that it needs. */
#pragma once

#include "consumers/consumer.h"

typedef struct Requirement {
    Str name;      /* normalised */
    Str specifier; /* may be empty */
    Str text, file;
    uint32_t line;
} Requirement;

typedef VEC(Requirement) RequirementVec;

/* Reads requirements*.txt, wheel metadata, and the lists in pyproject.toml and setup.py. */
void requirements_read(const Consumer *consumer, RequirementVec *requirements, GapVec *gaps);
