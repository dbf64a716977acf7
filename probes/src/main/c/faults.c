#include "faults.h"

bool start_faults(void) { return false; }
void note_call_start(const struct invocation *call) { (void)call; }
void note_call_end(const struct invocation *call, int result) { (void)call, (void)result; }
