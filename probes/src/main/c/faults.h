// What --on-error adds. The monitor records a fault, has the floe command report it, and then lets it take its course.
#ifndef FLOE_FAULTS_H
#define FLOE_FAULTS_H

#include "observers.h"

enum object_kind { OBJECT_COMM, OBJECT_WIN, OBJECT_FILE, OBJECT_KINDS };

void note_abort(word comm, word code);
word stand_in_for(enum object_kind kind, word handler);
void hide_stand_in(enum object_kind kind, word object, word place);

#endif
