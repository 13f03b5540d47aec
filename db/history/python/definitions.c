#include "db/history/python/definitions.h"

#include "db/history/python/groups.h"
#include "db/history/thin.h"

typedef void Grouping(Lookup *lookup, const CatalogHistory *history, StrList paths,
                      DefinitionVec *definitions);

/* A path can only lead somewhere in the packages that have its top-level module. */
static void group_by_history(Lookup *lookup, const StrVec *paths, Grouping *group,
                             TrailVec *trails) {
    const CatalogHistory *all = lookup->catalog->histories.items;
    AUTO_FREE StrVec *theirs = memory_zeroed(lookup->catalog->histories.count + 1, sizeof *theirs);
    FOR_EACH (path, *paths) {
        AUTO_VEC HistoryRefs histories = {0};
        if (lookup_knows(lookup, SPACE_PYTHON, *path))
            lookup_histories(lookup, (StrList){(Str[]){python_top(*path), *path}, 2}, true,
                             &histories);
        FOR_EACH (history, histories)
            VEC_PUSH(&theirs[*history - all], *path);
    }
    for (size_t i = 0; i < lookup->catalog->histories.count; i++) {
        AUTO_VEC DefinitionVec definitions = {0};
        if (theirs[i].count)
            group(lookup, &all[i], LIST_OF(theirs[i]), &definitions);
        FOR_EACH (definition, definitions)
            VEC_PUSH(trails, definition->trail);
        VEC_FREE(&theirs[i]);
    }
}

void python_group_paths(Lookup *lookup, const StrVec *paths, TrailVec *trails) {
    group_by_history(lookup, paths, python_group_history, trails);
}

/* Paths that may lead to one definition: they, or the definitions they lead to, share a last name.
 */
typedef struct Cluster {
    StrVec paths;
    DefinitionVec definitions;
    struct Cluster *merged_into;
    bool is_read;
} Cluster;

static Cluster *leader_of(Cluster *cluster) {
    while (cluster->merged_into)
        cluster = cluster->merged_into;
    return cluster;
}

static void read_cluster(Lookup *lookup, const CatalogHistory *history, void *context) {
    Cluster *cluster = context;
    cluster->definitions.count = 0;
    python_group_history(lookup, history, LIST_OF(cluster->paths), &cluster->definitions);
}

/* An import may rename a definition, so its home can have the last name of another cluster. */
static void merge_by_homes(Cluster *cluster, const Trail *trail, Map *by_leaf) {
    for (size_t i = 0; i < trail->history->releases.count; i++) {
        Str home = trail->states[i].home;
        if (!home || (i && home == trail->states[i - 1].home))
            continue;
        MapValue *slot = map_slot(by_leaf, (uintptr_t)str_intern(python_leaf(home)));
        slot->pointer = slot->pointer ? slot->pointer : cluster;
        Cluster *ours = leader_of(cluster), *other = leader_of(slot->pointer);
        if (other == ours)
            continue;
        FOR_EACH (path, other->paths)
            VEC_PUSH(&ours->paths, *path);
        other->merged_into = ours;
        ours->is_read = false;
    }
}

static void read_clusters(Lookup *lookup, const CatalogHistory *history, Cluster *clusters,
                          size_t count) {
    for (Cluster *cluster = clusters; cluster < clusters + count; cluster++) {
        if (cluster->is_read || cluster->merged_into)
            continue;
        str_sort_unique(&cluster->paths);
        read_thinly(lookup, history, LIST_OF(cluster->paths), read_cluster, cluster);
        cluster->is_read = true;
    }
}

static int compare_definitions(const void *left, const void *right) {
    return str_compare(((const Definition *)left)->path, ((const Definition *)right)->path);
}

/* A few paths change in few releases, so they are read in clusters, by their last name. */
static void group_in_clusters(Lookup *lookup, const CatalogHistory *history, StrList paths,
                              DefinitionVec *definitions) {
    AUTO_FREE Cluster *clusters = memory_zeroed(paths.count, sizeof *clusters);
    AUTO(map_free) Map by_leaf = {0};
    size_t count = 0;
    FOR_EACH (path, paths) {
        MapValue *slot = map_slot(&by_leaf, (uintptr_t)str_intern(python_leaf(*path)));
        slot->pointer = slot->pointer ? slot->pointer : &clusters[count++];
        VEC_PUSH(&((Cluster *)slot->pointer)->paths, *path);
    }
    read_clusters(lookup, history, clusters, count);
    for (size_t i = 0; i < count; i++)
        FOR_EACH (definition, clusters[i].definitions)
            merge_by_homes(&clusters[i], &definition->trail, &by_leaf);
    read_clusters(lookup, history, clusters, count);
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (definition, clusters[i].definitions)
            if (!clusters[i].merged_into)
                VEC_PUSH(definitions, *definition);
        VEC_FREE(&clusters[i].definitions);
        VEC_FREE(&clusters[i].paths);
    }
    VEC_SORT(definitions, compare_definitions);
}

void python_group_thinly(Lookup *lookup, const StrVec *paths, TrailVec *trails) {
    group_by_history(lookup, paths, group_in_clusters, trails);
}
