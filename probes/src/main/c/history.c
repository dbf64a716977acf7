// Each thread's last calls.
#include "faults.h"

void note_abort(word comm, word code) { (void)comm, (void)code; }
