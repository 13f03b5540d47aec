/* Blocks fatal signals while another program runs, so that the program and its descendants can be
 * stopped before we die. They stay in our process group, since a background group cannot prompt for
 * a password. */
#pragma once

#include "support/vec.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

typedef VEC(pid_t) PidVec;

typedef struct Supervision {
    int interrupts; /* a signalfd, readable once a signal is pending; negative if unavailable */
    sigset_t mask_before;
    PidVec earlier_children; /* children that existed before supervision_start; left alone */
} Supervision;

/* Call before the fork. */
Supervision supervision_start(void);

/* If a fatal signal is pending, stops `child` and its descendants and returns true. */
bool supervision_stop_if_interrupted(const Supervision *supervision, pid_t child);

/* Restores the signal mask. May be called twice, and is usable with AUTO(). */
void supervision_end(Supervision *supervision);
