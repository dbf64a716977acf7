// The monitor's life in a process: from MPI_Init to the exit. Where it cannot work, it says so and steps aside.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "insides.h"
#include "log.h"

struct monitor monitor = {.lock = PTHREAD_MUTEX_INITIALIZER};
static struct process_row identity;

// A name in the kernel's abstract namespace is taken once per host, needs no disk, and goes with its process.
static bool is_first_to_complain(void) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    (void)snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "floe-watch-%.90s", identity.job_id);
    int claim = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (claim < 0 || bind(claim, (const struct sockaddr *)&name, sizeof name) == 0) return true;
    bool taken = errno == EADDRINUSE;
    close(claim);
    return !taken;
}

static bool step_aside(const char *reason) {
    if (is_first_to_complain()) {
        dprintf(STDERR_FILENO, "floe watch: %s runs unwatched on %s: %s.\n", identity.job, identity.host, reason);
    }
    monitor.process = NULL;
    return false;
}

static bool step_aside_for_state(int error) {
    char reason[4096];
    const char *cure =
        error == EFBIG ? "Raise 'ulimit -f'" : "Free some space, or set FLOE_DIR to a folder of your own";
    (void)snprintf(reason, sizeof reason, "its state file cannot be made in %s (%s). %s", state_folder(),
                   strerror(error), cure);
    return step_aside(reason);
}

// A child shares the mapping, and must not write to it.
static void leave_to_parent(void) {
    monitor.active = false;
    stop_repeats();
    monitor.process = NULL;
}

// Runs before the real MPI_Init, so that a job which hangs in there can be seen.
bool prepare_monitor(void) { return start_state(why_library_is_unfit()); }

bool start_state(const char *unfit) {
    static bool tried;
    if (tried) return false;
    tried = true;
    describe_process(&identity);
    if (unfit) return step_aside(unfit);
    int error = create_state();
    if (error) return step_aside_for_state(error);
    monitor.process = add_row(TABLE_PROCESS);
    *monitor.process = identity;
    publish(monitor.process);
    error = show_state();
    if (error) return step_aside_for_state(error);
    pthread_atfork(NULL, NULL, leave_to_parent);
    if (is_first_on_host()) prune_state_folder();
    works_for_library = true;
    return true;
}

static int copy_nothing(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *copied) {
    (void)comm, (void)key, (void)extra, (void)value, (void)copy;
    *copied = 0;
    return MPI_SUCCESS;
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. Libraries may still communicate in their
// own attributes' callbacks, so only now is the rank past its last message.
static int enter_final_wait(MPI_Comm comm, int key, void *value, void *extra) {
    (void)comm, (void)key, (void)value, (void)extra;
    close_libraries();
    log_ending(LOG_ENDING_PAST_CALLBACKS);
    if (!LOAD(monitor.active) || !current_thread) return MPI_SUCCESS;
    struct call call = {.thread = current_thread, .site = current_thread->outer_site, .locked = LOAD(monitor.shared)};
    lock(call.locked);
    if (call.site) open_wait(&call, WAITS_MODE_FINAL);
    STORE(monitor.process->stage, PROCESS_STAGE_CLOSING);
    before_library(&call);
    return MPI_SUCCESS;
}

void start_monitor(int result) {
    int rank = 0;
    int size = 0;
    int key = 0;
    if (result == MPI_SUCCESS) {
        mpi.comm_rank((MPI_Comm)mpi.world, &rank);
        mpi.comm_size((MPI_Comm)mpi.world, &size);
        mpi.query_thread(&monitor.thread_level);
    }
    monitor.now = epoch_millis();
    bool ready = size > 0 && prepare_messages(size) && add_first_groups(rank, size) && start_ticker() == 0;
    works_for_library = false;
    if (!ready) {
        remove_state();
        monitor.process = NULL;
        if (size > 0) step_aside("there is no room for the monitor's memory or thread. See 'ulimit -a'");
        return;
    }
    mpi.create_keyval(copy_nothing, enter_final_wait, &key, NULL);
    mpi.set_attribute((MPI_Comm)mpi.self, key, NULL);
    mpi.free_keyval(&key);

    edit(monitor.process);
    monitor.process->rank = rank;
    monitor.process->size = size;
    monitor.process->stage = PROCESS_STAGE_JOINED;
    publish(monitor.process);
    monitor.shared = monitor.thread_level == MPI_THREAD_MULTIPLE;
    start_insides();
    start_observers();
    __atomic_store_n(&monitor.active, true, __ATOMIC_RELEASE);
}

void stop_monitor(void) {
    STORE(monitor.active, false);
    stop_repeats();
    stop_ticker();
    STORE(monitor.process->stage, PROCESS_STAGE_CLOSED);
}

// Tells the tools that this rank's counts prove nothing any more.
COLD void lose_count(void) { STORE(monitor.process->uncounted, 1); }

// The file of a rank that did not finish stays as evidence.
__attribute__((destructor)) static void remove_state_at_exit(void) {
    if (monitor.process && monitor.process->stage == PROCESS_STAGE_CLOSED) remove_state();
}
