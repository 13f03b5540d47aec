/* Writes a bundle into a database, beside the releases that are there. */
#include "db/bundle/spans.h"

#include "db/comparisons.h"
#include "db/lines.h"
#include "db/release_rows.h"
#include "db/requirements.h"
#include "db/tracking.h"

#include <stdlib.h>
#include <string.h>

typedef struct Storing {
    Db *db;
    const Bundle *bundle;
    Catalog catalog;
    VEC(const BundleRelease *) fresh; /* the releases to add, oldest first */
    Map indices; /* a stored release's id -> the index of the bundle's release with its content */
    const StoredRelease **added; /* by that index; NULL for a release that is left out */
} Storing;

static void storing_free(Storing *storing) {
    catalog_free(&storing->catalog);
    VEC_FREE(&storing->fresh);
    map_free(&storing->indices);
    memory_release(&storing->added);
}

static void note_index(Storing *storing, RowId id, const BundleRelease *release) {
    if (id)
        map_slot(&storing->indices, (uintptr_t)id)->number =
            (size_t)(release - storing->bundle->releases.items);
}

static int compare_releases(const void *left, const void *right) {
    return release_order(&(*(const BundleRelease *const *)left)->heading.release,
                         &(*(const BundleRelease *const *)right)->heading.release);
}

static void choose_releases(Storing *storing) {
    FOR_EACH (release, storing->bundle->releases) {
        const StoredRelease *stored = catalog_find(&storing->catalog, &release->heading.release);
        if (!stored) {
            VEC_PUSH(&storing->fresh, release);
            continue;
        }
        Digest digest = release_digest(storing->db, stored->id);
        if (memcmp(&digest, &release->digest, sizeof digest) == 0)
            note_index(storing, stored->id, release);
    }
    VEC_SORT(&storing->fresh, compare_releases);
}

/* Numbers all of the package's releases anew. The stored ones keep their order. */
static void insert_rows(Storing *storing) {
    Db *db = storing->db;
    AUTO_VEC VEC(RowId) ids = {0};
    size_t next = 0, stored_count = storing->catalog.releases.count;
    for (int64_t position = 0; next < stored_count || ids.count < storing->fresh.count;
         position++) {
        const BundleRelease *release =
            ids.count < storing->fresh.count ? storing->fresh.items[ids.count] : NULL;
        const StoredRelease *stored =
            next < stored_count ? &storing->catalog.releases.items[next] : NULL;
        if (stored &&
            (!release || release_order(&stored->listed.release, &release->heading.release) < 0)) {
            SQL_RUN(db, "UPDATE releases SET position = ? WHERE id = ?", SQL_INT(position),
                    SQL_INT(stored->id));
            next++;
        } else if (release) {
            VEC_PUSH(&ids, release_row_insert(db, &release->heading, release->entities,
                                              &release->digest, position));
            note_index(storing, VEC_LAST(ids), release);
            requirements_store(db, VEC_LAST(ids), &release->heading.requirements, true);
            tracking_note_stored(db, &release->heading.release);
        }
    }
    catalog_read(db, storing->bundle->package, &storing->catalog);
    for (size_t i = 0; i < ids.count; i++)
        storing->added[storing->fresh.items[i] - storing->bundle->releases.items] =
            catalog_release(&storing->catalog, ids.items[i]);
}

typedef VEC(const BundleSpan *) SpanRefs;

/* `tables` has an empty one for each release, and is left so. */
static void store_lines_of_file(const Storing *storing, const SpanRefs *spans, LineTable *tables) {
    AUTO_VEC VEC(size_t) filled = {0};
    FOR_EACH (slot, *spans) {
        const BundleSpan *span = *slot;
        LineKey key = line_key(span->space, span->name, span->scope);
        for (size_t i = span->since; i < span->since + span->count; i++) {
            if (!storing->added[i])
                continue;
            if (!tables[i].count)
                VEC_PUSH(&filled, i);
            VEC_PUSH(&tables[i], (LineRecord){key, span->lines[i - span->since]});
        }
    }
    FOR_EACH (index, filled) {
        line_table_store(storing->db, storing->added[*index]->id, spans->items[0]->file,
                         &tables[*index]);
        VEC_FREE(&tables[*index]);
    }
}

static void store_lines(const Storing *storing) {
    AUTO(map_free) Map by_file = {0};
    AUTO(arena_free) Arena arena = {0};
    AUTO_VEC VEC(SpanRefs *) files = {0};
    FOR_EACH (span, storing->bundle->spans) {
        if (!span->file)
            continue;
        SpanRefs *spans = map_get(&by_file, span->file);
        if (!spans) {
            spans = arena_alloc(&arena, sizeof *spans);
            map_put(&by_file, span->file, spans);
            VEC_PUSH(&files, spans);
        }
        VEC_PUSH(spans, span);
    }
    AUTO_FREE LineTable *tables = memory_zeroed(storing->bundle->releases.count, sizeof *tables);
    FOR_EACH (spans, files) {
        store_lines_of_file(storing, *spans, tables);
        VEC_FREE(*spans);
    }
}

static const ChangeVec *bundled_changes(void *context, RowId old, RowId new) {
    const Storing *storing = context;
    const MapValue *before = map_find(&storing->indices, (uintptr_t)old);
    const MapValue *after = map_find(&storing->indices, (uintptr_t) new);
    if (!before || !after || !storing->bundle->comparisons.count)
        return NULL;
    BundleComparison wanted = {.old = before->number, .new = after->number};
    const BundleComparison *found =
        bsearch(&wanted, storing->bundle->comparisons.items, storing->bundle->comparisons.count,
                sizeof wanted, bundle_comparison_compare);
    return found ? &found->changes : NULL;
}

size_t bundle_store(Db *db, const Bundle *bundle) {
    if (!bundle->releases.count)
        return 0;
    AUTO(storing_free) Storing storing = {.db = db, .bundle = bundle};
    catalog_read(db, bundle->package, &storing.catalog);
    choose_releases(&storing);
    if (!storing.fresh.count)
        return 0;
    storing.added = memory_zeroed(bundle->releases.count, sizeof(const StoredRelease *));
    insert_rows(&storing);
    FOR_EACH (series, bundle->series)
        bundle_store_spans(db, &storing.catalog, bundle, series, storing.added);
    store_lines(&storing);
    comparisons_adopt(db, &storing.catalog, bundled_changes, &storing);
    return storing.fresh.count;
}
