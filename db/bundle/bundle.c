#include "db/bundle/bundle.h"

#include "db/spans.h"
#include "signatures/model/snapshot_format.h"

#include <string.h>

void bundle_free(Bundle *bundle) {
    FOR_EACH (release, bundle->releases)
        snapshot_free(&release->heading);
    FOR_EACH (comparison, bundle->comparisons)
        VEC_FREE(&comparison->changes);
    VEC_FREE(&bundle->series);
    VEC_FREE(&bundle->releases);
    VEC_FREE(&bundle->spans);
    VEC_FREE(&bundle->comparisons);
    VEC_FREE(&bundle->missing);
    arena_free(&bundle->arena);
}

/* The parser allows blank lines and control characters, but the database stores each line as a
 * member, and gives those characters a meaning of its own. */
static bool has_plain_lines(const char *signature, size_t members) {
    for (const char *at = signature; *at; at++)
        if ((unsigned char)*at < ' ' && (*at != '\n' || !members--))
            return false;
    return true;
}

Error *bundle_span_complete(BundleSpan *span, MemberVec *members, Text *scratch) {
    Entity entity = {.space = span->space, .name = span->name, .scope = span->scope};
    TRY(error_in(span->name, signature_parse(span->signature, &entity, members)));
    if (!has_plain_lines(span->signature, members->count))
        return error_about(span->name, "damaged signature: a blank line or a control character");
    if (!entity_fits_space(&entity))
        return error_about(span->name, "damaged signature: the space %s holds no such %s",
                           space_names[span->space], entity_kind_names[entity.kind]);
    span->file = entity.file;
    span->parent = span_parent(&entity);
    span->hash = entity_hash(&entity, scratch);
    return NULL;
}

int bundle_span_compare_keys(const BundleSpan *left, const BundleSpan *right) {
    return entity_compare_keys(
        &(Entity){.space = left->space, .name = left->name, .scope = left->scope},
        &(Entity){.space = right->space, .name = right->name, .scope = right->scope});
}

int bundle_comparison_compare(const void *left_slot, const void *right_slot) {
    const BundleComparison *left = left_slot, *right = right_slot;
    return left->new != right->new ? ORDER_OF(left->new, right->new)
                                   : ORDER_OF(left->old, right->old);
}

static Error *check_order(const Bundle *bundle, const BundleSeries *series) {
    for (size_t i = series->first_span + 1; i < series->end_span; i++) {
        const BundleSpan *span = &bundle->spans.items[i], *before = span - 1;
        int order = bundle_span_compare_keys(before, span);
        if (order > 0 || (order == 0 && before->since + before->count > span->since))
            return error_about(span->name, "damaged: its spans overlap or are out of order");
    }
    return NULL;
}

Error *bundle_verify(Bundle *bundle) {
    FOR_EACH (series, bundle->series)
        TRY(check_order(bundle, series));
    AUTO_VEC VEC(ReleaseHash *) hashes = {0};
    FOR_EACH (release, bundle->releases)
        VEC_PUSH(&hashes, release_hash_start(&release->heading));
    FOR_EACH (span, bundle->spans) {
        for (size_t i = span->since; i < span->since + span->count && i < hashes.count; i++) {
            release_hash_add(hashes.items[i], span->hash,
                             span->file ? span->lines[i - span->since] : 0);
            bundle->releases.items[i].entities += is_api_space(span->space);
        }
    }
    Error *error = NULL;
    for (size_t i = 0; i < hashes.count; i++) {
        const BundleRelease *release = &bundle->releases.items[i];
        Digest digest = release_hash_end(hashes.items[i]);
        if (!error && memcmp(&digest, &release->digest, sizeof digest) != 0)
            error =
                error_new("%s %s is damaged", bundle->package, release->heading.release.version);
    }
    return error;
}
