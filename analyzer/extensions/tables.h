/* Reads the C API's tables: PyMethodDef, PyGetSetDef, PyMemberDef, PyTypeObject and PyType_Spec. */
#pragma once

#include "analyzer/extensions/objects.h"

/* Fills in a function from a PyMethodDef. False if there is none at the address. */
bool tables_read_method(const Runtime *runtime, Address definition, Object *function);

/* Adds the functions of an array of PyMethodDef. */
void tables_add_methods(Runtime *runtime, Object *scope, Address table);

Object *tables_read_getset(Runtime *runtime, Address definition);

/* What PyType_Ready does. NULL if the address is not known. */
Object *tables_ready_type(Runtime *runtime, Address type);

/* What PyType_FromSpec does. `bases` is a class, a tuple or NULL. */
Object *tables_type_from_spec(Runtime *runtime, Address spec, const Object *bases);

/* Adds what an array of PyType_Slot defines. */
void tables_add_slots(Runtime *runtime, Object *class, Address rows);

/* The function in the slot with this Py_tp_ number. */
Value tables_slot(const Runtime *runtime, Address type, uint64_t number);

/* `bases` is a class or a tuple. */
void class_add_bases(Runtime *runtime, Object *class, Object *bases);
