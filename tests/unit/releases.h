/* Small releases, written in the snapshot format. */
#pragma once

#include "signatures/model/snapshot_format.h"
#include "signatures/resolve/release_view.h"
#include "tests/unit/unit.h"

#define S(text) str_intern(text)

typedef struct TestRelease {
    Snapshot snapshot;
    ViewCache cache;
    ReleaseView view;
} TestRelease;

/* `title` is "PACKAGE VERSION". */
static inline void release_read_as(TestRelease *release, const char *title, const char *evidence,
                                   const char *body, unsigned extractor) {
    Str package = str_before(title, " ");
    Str text = str_format("sigtrail-snapshot %d\nrelease package=%s version=%s\nevidence %s\n"
                          "extractor version=%u\n%send\n",
                          SNAPSHOT_FORMAT, package, title + str_length(package) + 1, evidence,
                          extractor, body);
    assert_no_error(snapshot_parse(text, str_length(text), &release->snapshot));
    release->view = view_of_snapshot(&release->snapshot, &release->cache);
}

static inline void release_read(TestRelease *release, const char *title, const char *evidence,
                                const char *body) {
    release_read_as(release, title, evidence, body, EXTRACTOR_VERSION);
}

static inline void release_free(TestRelease *release) {
    view_cache_free(&release->cache);
    snapshot_free(&release->snapshot);
}

/* Declares a release that lasts to the end of the block. */
#define RELEASE(name, title, evidence, body)                                                       \
    AUTO(release_free) TestRelease name = {0};                                                     \
    release_read(&(name), title, evidence, body)
