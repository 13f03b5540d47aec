/* Finds the release that a work tree follows. */
#pragma once

#include "packages/git/git.h"

/* The newest final release among HEAD's ancestors, or on a release branch that forked after that
 * one. HEAD's own tag counts only below uncommitted edits, or if nothing precedes it; a note says
 * so. `top` is the top of the checkout. Errors do not name it. */
MUST_CHECK Error *git_followed_release(Str top, GitRevision *release);
