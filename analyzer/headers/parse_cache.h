/* Lets the analysis cache answer for a parse when all that the parse would read is as it was. */
#pragma once

#include "analyzer/common/tasks.h"
#include "analyzer/headers/unit.h"

/* For the parses of one set of headers. Sets with different `owner`s, which may be NULL, share no
 * entries. */
ParseCache *parse_cache_new(const HeaderSet *set, const StrVec *arguments, LibclangInfo libclang,
                            Str owner);
void parse_cache_free(ParseCache *cache);

/* For the task whose context is the batch, which must not change after this. It lives as long as
 * `cache`. */
const TaskCache *parse_cache_enrol(ParseCache *cache, Batch *batch);
