/* What running pip and running conda have in common. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "support/process.h"

/* The one asked for, else this machine's, as uname spells it: "x86_64", "aarch64". */
Str target_architecture(BuildTarget target);

/* Runs a client with its temporary files in `scratch`, whose growth is shown as progress. */
MUST_CHECK Error *client_run(Process *client, const ReleaseSpec *spec, Str scratch);

/* Its messages are searched for causes, so they must not be translated. */
void client_speak_english(Process *client);

/* Fails if a finished client says that it could not write in `folder` for lack of room. */
MUST_CHECK Error *client_check_room(const Process *client, Str folder);

/* Fails if a signal ended the client, which then had no time to say why. */
MUST_CHECK Error *client_check_survived(const Process *client);

/* The shallowest file below `folder` whose name ends so; NULL if there is none. */
Str client_find_file(Str folder, const char *ending);

/* The first line of `text` with any of the NULL-ended `phrases`, from that phrase on; or NULL. */
Str client_find_line(const char *text, const char *const *phrases);

/* The end of a client's message, fit to show: URLs lose their credentials, tokens and queries. */
Str client_quote(const char *message);

/* Says that the version is not among `versions`, which it sorts, and names its neighbours. */
MUST_CHECK Error *no_such_version(const ReleaseSpec *spec, StrVec *versions);
