/* Parses and stores each kind of option value, and lists its choices for completion. */
#pragma once

#include "cli/option_table.h"

StoreValue store_switch, store_text, store_item, store_count, store_choice, store_threshold,
    store_format, store_stage, store_gpu, store_report, store_evidence, store_kinds,
    store_severities, store_shard, store_platform, store_python, store_limits, store_idioms;

/* The words that may be the option's value, or a part of it. `formats` are the command's. */
void option_choices(const Option *option, unsigned formats, StrVec *choices);

/* Whether the option's value is a comma-separated list. */
bool option_takes_list(const Option *option);

/* Appends each choice in "a|b|c". */
void choices_split(const char *alternatives, StrVec *choices);
