/* Looks C and C++ names up in one release, as a compiler would. */
#pragma once

#include "signatures/shelf.h"

typedef struct CFinding {
    const Entity *entity;  /* what declares the name, or holds the field; NULL if nothing does */
    bool is_uncertain;     /* a part of the type is not known */
    const Entity *refuser; /* a function or macro, if no overload takes that many arguments */
} CFinding;

/* `member` may be NULL, and `arguments` negative. */
CFinding c_look_up(const ShelvedRelease *release, Str name, Str member, int arguments);
