/*
 * Holds back fatal signals while another program runs, so that it and all that it started end
 * first. They stay in our process group, since in another they could not ask for a password.
 */
#pragma once

#include "support/vec.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

typedef VEC(pid_t) PidVec;

typedef struct Supervision {
    int interrupts; /* readable once a signal is held back; negative if that cannot be told */
    sigset_t mask_before;
    PidVec bystanders; /* the children that we had already */
} Supervision;

/* Call before the fork. */
Supervision supervision_start(void);

/* If a signal is held back, ends `child` and its descendants, and returns true. */
bool supervision_stop_if_interrupted(const Supervision *supervision, pid_t child);

/* Lets the signals through. May be called twice, and fits AUTO(). */
void supervision_end(Supervision *supervision);
