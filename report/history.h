/* Writes the results of the database commands as text, Markdown or JSON. */
#pragma once

#include "report/terminal.h"
#include "results/history.h"

/* When nothing matches, these four suggest what to try instead. */
void text_when(Terminal *terminal, const Answer *answer, bool verbose);
void text_show(Terminal *terminal, const Answer *answer);
void text_search(Terminal *terminal, const Answer *answer);
void text_changes(Terminal *terminal, const Answer *answer);

void text_merge(Terminal *terminal, const MergeReceipt *receipt);
void text_verification(Terminal *terminal, const Verification *verification);
void text_refresh(Terminal *terminal, size_t redone);
void text_receipt(Terminal *terminal, const Receipt *receipt);
void text_packages(Terminal *terminal, const Listing *listing);
void text_releases(Terminal *terminal, const Listing *listing);
void text_removed(Terminal *terminal, const Listing *listing);

void markdown_when(const Answer *answer, Text *out);

void json_when(const Answer *answer, Text *out);
void json_show(const Answer *answer, Text *out);
void json_search(const Answer *answer, Text *out);
void json_changes(const Answer *answer, Text *out);
void json_merge(const MergeReceipt *receipt, Text *out);
void json_verification(const Verification *verification, Text *out);
void json_refresh(size_t redone, Text *out);
void json_receipt(const Receipt *receipt, Text *out);
void json_receipts(const Receipt *receipts, size_t count, Text *out);

/* The releases go under `key`. */
void json_listing(const char *key, const Listing *listing, Text *out);
