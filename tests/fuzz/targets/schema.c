/* An operator's schema. */
#include "signatures/model/operator.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, size_t size) {
    AUTO(text_free) Text schema = parts_next(&(Parts){bytes, bytes + size});
    AUTO_VEC MemberVec parameters = {0};
    Entity entity = {.space = SPACE_OPERATOR};
    if (!operator_parse(schema.bytes, &entity, &parameters))
        return;
    AUTO(snapshot_free) Snapshot release = {0};
    snapshot_add(&release, &entity);
    snapshot_finish(&release);
    require_round_trip(&release);

    Entity again = {.space = SPACE_OPERATOR};
    if (operator_parse(spell_operator(&entity), &again, &parameters))
        REQUIRE(entity_compare_keys(&entity, &again) == 0);
}
