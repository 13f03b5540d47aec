#include "workflows/check/baseline.h"

#include "packages/file_kind.h"
#include "packages/inventory.h"
#include "signatures/model/snapshot_format.h"
#include "support/file.h"
#include "support/path.h"
#include "workflows/load.h"

#include <string.h>

static bool can_hold_snapshot(Str input) {
    if (!names_path(input) || names_pattern(input) || strstr(input, "://"))
        return false;
    FileKind kind = KIND_SNAPSHOT;
    return !file_exists(input) || (!file_kind_of(input, &kind) && kind == KIND_SNAPSHOT);
}

Error *baseline_check_writable(StrList baseline) {
    if (baseline.count == 1 && can_hold_snapshot(baseline.items[0]))
        return NULL;
    return error_new("%s: --update writes only a snapshot, and this baseline is none",
                     input_label(baseline.items[0]));
}

Error *baseline_write(Str file, const Snapshot *snapshot) {
    AUTO(text_free) Text text = {0};
    snapshot_write(snapshot, &text);
    TRY(folder_create(path_dirname(file)));
    return file_write(file, &text);
}
