// The monitor is compiled as one file, so that the short functions of a call are inlined.
#include "caches.c"
#include "control.c"
#include "faults.c"
#include "identity.c"
#include "library.c"
#include "paths.c"
#include "pools.c"
#include "process.c"
#include "signals.c"
#include "sites.c"
#include "state.c"
#include "threads.c"
#include "ticker.c"
#include "ucx.c"
#include "variables.c"

#ifdef FLOE_UCP_CALLS
#include "ucp_calls.c"
#else
#include "calls.c"
#include "errors.c"
#include "groups.c"
#include "handlers.c"
#include "history.c"
#include "log_calls.c"
#include "log_file.c"
#include "log_objects.c"
#include "log_sends.c"
#include "messages.c"
#include "mpi_variables.c"
#include "observers.c"
#include "python.c"
#include "requests.c"
#include "waits.c"

// Generated from calls.txt.
#include "wrappers.c"
#endif
