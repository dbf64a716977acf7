#include "observers.h"

static bool notes_calls, logs_calls;

void start_observers(void) {
    notes_calls = start_faults();
    logs_calls = start_log();
    monitor.observed = notes_calls || logs_calls;
}

APART void observe_start(struct invocation call) {
    if (notes_calls) note_call_start(&call);
    if (logs_calls) log_call_start(&call);
}

APART void observe_end(struct invocation call, int result) {
    if (logs_calls) log_call_end(&call, result);
    if (notes_calls) note_call_end(&call, result);
}

// A fault's report needs the call that is under way.
int64_t *unobserved_polls(const struct sites_row *site) { return notes_calls ? NULL : untimed_polls(site); }
