// The parts of the monitor that an option switches on, and that see each call with its arguments.
#ifndef FLOE_OBSERVERS_H
#define FLOE_OBSERVERS_H

#include "monitor.h"

// A recorded call. Its arguments are in the order of calls.txt, and last only as long as the function they are given
// to.
struct invocation {
    int id, count;
    const word *arguments;
    struct thread *thread;
    struct sites_row *site;
};

// Where several threads are inside MPI, both run under the monitor's lock.
void observe_start(struct invocation call);
void observe_end(struct invocation call, int result);
// Gives the count to which the first thread's next poll may be added unseen if it fails, or nothing.
int64_t *unobserved_polls(const struct sites_row *site);
// Each start runs after the real MPI_Init, and gives whether its part wants to see the calls.
bool start_faults(void);
void note_call_start(const struct invocation *call);
void note_call_end(const struct invocation *call, int result);

bool start_log(void);
void log_call_start(const struct invocation *call);
void log_call_end(const struct invocation *call, int result);
int64_t *untimed_polls(const struct sites_row *site);
#endif
