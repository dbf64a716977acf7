// Fatal MPI errors.
#include "faults.h"

word stand_in_for(enum object_kind kind, word handler) { return (void)kind, handler; }
void hide_stand_in(enum object_kind kind, word object, word place) { (void)kind, (void)object, (void)place; }
