/* The SQL schema. */
#pragma once

#include "db/sql.h"

enum { APPLICATION_ID = 0x53675472 }; /* "SgTr" */

typedef enum SchemaState { SCHEMA_NONE, SCHEMA_OLD, SCHEMA_CURRENT } SchemaState;

/* Calls db_fail for a foreign file or a newer schema. */
SchemaState schema_state(Db *db);

/* Creates the tables, or migrates older ones. Call it inside a write transaction. */
void schema_migrate(Db *db);
