#include "observers.h"

bool start_log(void) { return false; }
void log_call_start(const struct invocation *call) { (void)call; }
void log_call_end(const struct invocation *call, int result) { (void)call, (void)result; }
