// A fault from its record to the end of its freeze. A process has one: what follows is only its way of dying.
#include "faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NAP_NANOS = 20000000, MAX_REPORT_MILLIS = 180000, MAX_EXIT_DELAY_MILLIS = 10000, REPORTER_STACK_BYTES = 65536 };
enum { NO_FAULT, IN_FAULT, AFTER_FAULT };

// All is made ready at the start, while the heap is sound.
static struct {
    int stage;
    pid_t pid;
    bool all;
    char **environment;
    struct faults_row *row;
    struct frames_row *frames[FRAMES_CAPACITY];
    char busy[4096], frozen[4096], maps[4096];
    char reporter[65536], unreported[512], timed_out[128];
} faults;

// One of none, signals, all and freeze=MILLIS.
static const char *fault_setting(void) {
    const char *setting = getenv("FLOE_WATCH_FAULTS");
    return setting ? setting : "none";
}

bool wants_all_faults(void) {
    return faults.pid ? faults.all : strcmp(fault_setting(), "none") != 0 && strcmp(fault_setting(), "signals") != 0;
}

// A child's faults are its own affair.
bool catches_faults(void) { return faults.pid == getpid(); }

void *mpi_symbol(const char *name) { return (void *)next_symbol(name, (word)mpi.comm_rank); }

static void nap(void) { nanosleep(&(struct timespec){0, NAP_NANOS}, NULL); }

static void tell(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0) errno = 0;
}

static int create_companion(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
}

static bool exists(const char *path) { return access(path, F_OK) == 0; }

static void copy_memory_map(void) {
    static char text[4096];
    int from = open("/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    int to = create_companion(faults.maps);
    ssize_t length = read(from, text, sizeof text);
    while (length > 0 && write(to, text, (size_t)length) == length) length = read(from, text, sizeof text);
    close(from);
    close(to);
}

static void record_fault(const struct fault *fault) {
    copy_memory_map();
    write_history();
    int64_t left_out = fault->depth > FRAMES_CAPACITY ? fault->depth - FRAMES_CAPACITY : 0;
    for (int64_t i = 0; i + left_out < fault->depth; i++) {
        struct frames_row *frame = faults.frames[i];
        frame->depth = i < INNER_FRAMES ? i : i + left_out;
        frame->address = (int64_t)fault->frames[frame_slot(frame->depth)];
        publish(frame);
    }
    struct faults_row *row = faults.row;
    row->kind = fault->cause.kind;
    row->at = epoch_millis();
    row->signal = fault->cause.signal;
    row->code = fault->cause.code;
    row->address = (int64_t)fault->cause.address;
    row->stack_pointer = (int64_t)fault->cause.stack_pointer;
    row->thread_id = syscall(SYS_gettid);
    row->pthread = (int64_t)pthread_self();
    if (fault->cause.text) memcpy(row->cause, fault->cause.text, strnlen(fault->cause.text, sizeof row->cause - 1));
    publish(row);
}

static int become_reporter(void *unused) {
    (void)unused;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#ifdef SYS_close_range
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
#endif
    execle("/bin/sh", "sh", "-c", faults.reporter, state_folder(), (char *)NULL, faults.environment);
    return EXIT_FAILURE;
}

// The end of a program that was executed sends SIGCHLD, which must not reach the rank's own handler. So this waits for
// it.
static int await_reporter(void *unused) {
    static _Alignas(16) char stack[REPORTER_STACK_BYTES];
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    waitpid(clone(become_reporter, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, unused), NULL, 0);
    return 0;
}

// A fork would run the handlers of pthread_atfork, and might not find the memory.
static void run_reporter(int64_t deadline) {
    static _Alignas(16) char stack[REPORTER_STACK_BYTES];
    pid_t child = clone(await_reporter, stack + sizeof stack, CLONE_VM, NULL);
    while (child > 0 && waitpid(child, NULL, WNOHANG | __WALL) == 0) {
        if (epoch_millis() > deadline) kill(child, SIGKILL);
        nap();
    }
}

static bool is_turn_taken(int turn, int mode) { return flock(turn, mode | LOCK_NB) != 0 && errno == EWOULDBLOCK; }

// The ranks of a host take turns. A reporter speaks for all that have failed by then, and removes their markers.
static void await_report(void) {
    int64_t deadline = epoch_millis() + MAX_REPORT_MILLIS;
    int turn = open(state_folder(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (is_turn_taken(turn, LOCK_EX) && exists(faults.busy) && epoch_millis() < deadline) nap();
    if (exists(faults.busy)) run_reporter(epoch_millis() + MAX_REPORT_MILLIS);
    if (unlink(faults.busy) == 0) tell(faults.unreported);
    close(turn);
}

static void stay_frozen(int64_t limit_millis) {
    int64_t start = epoch_millis();
    while (exists(faults.frozen) && (limit_millis < 0 || epoch_millis() - start < limit_millis)) nap();
    if (unlink(faults.frozen) == 0) tell(faults.timed_out);
}

// The tools know this function and the next by name.
static COLD void park_thread(int signal) {
    (void)signal;
    int error = errno;
    while (__atomic_load_n(&faults.stage, __ATOMIC_ACQUIRE) == IN_FAULT) nap();
    errno = error;
}

// Does nothing for a cause of no kind, unless the program's own handler of a fatal signal has led there.
COLD void handle_fault(struct cause cause, ucontext_t *context) {
    if (!catches_faults() || LOAD(faults.stage) == AFTER_FAULT) return;
    struct fault fault = {.cause = cause};
    unwind(&fault, context);
    if (cause.needs_abort && !fault.is_in_abort) return;
    int expected = NO_FAULT;
    if (fault.cause.kind == 0 ||
        !__atomic_compare_exchange_n(&faults.stage, &expected, IN_FAULT, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        park_thread(0);
        return;
    }
    interrupt_other_threads(park_thread);
    // Where Yama allows only a process's ancestors to debug it, this admits the user's other processes.
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
    close(create_companion(faults.busy));
    if (faults.row->freeze_millis) close(create_companion(faults.frozen));
    record_fault(&fault);
    __atomic_store_n(&monitor.process->frozen, 1, __ATOMIC_RELEASE);
    await_report();
    stay_frozen(faults.row->freeze_millis);
    STORE(monitor.process->frozen, 0);
    __atomic_store_n(&faults.stage, AFTER_FAULT, __ATOMIC_RELEASE);
}

// A rank that leaves without MPI_Finalize makes the launcher end the job, which would cut another rank's report short.
static void on_exit_call(void) {
    handle_fault((struct cause){0}, NULL);
    if (!catches_faults() || LOAD(monitor.process->stage) == PROCESS_STAGE_CLOSED) return;
    int64_t deadline = epoch_millis() + MAX_EXIT_DELAY_MILLIS;
    int turn = open(state_folder(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (is_turn_taken(turn, LOCK_SH) && epoch_millis() < deadline) nap();
    close(turn);
}

static void name_companion(char *path, size_t room, const char *suffix) {
    (void)snprintf(path, room, "%.*s%s", (int)(strlen(state_file()) - strlen(".state")), state_file(), suffix);
}

// The program may clear its environment, and the reporter needs the PATH.
static char **copy_environment(void) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    char **copy = calloc(count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) copy[i] = environ[i];
    return copy;
}

static bool reserve_fault_rows(void) {
    for (int i = 0; i < FRAMES_CAPACITY; i++) {
        faults.frames[i] = add_row(TABLE_FRAMES);
        if (!faults.frames[i]) return false;
    }
    faults.row = add_row(TABLE_FAULTS);
    return faults.row != NULL;
}

bool start_faults(void) {
    const char *reporter = getenv("FLOE_WATCH_REPORTER");
    const char *freeze = strchr(fault_setting(), '=');
    if (!reporter || strcmp(fault_setting(), "none") == 0) return false;
    int rank = (int)monitor.process->rank;
    faults.all = wants_all_faults();
    if (!reserve_fault_rows() || (faults.all && !prepare_history())) {
        if (faults.all) {
            dprintf(STDERR_FILENO, "floe watch: --on-error is off in rank %d: %s is full.\n", rank, state_folder());
        }
        return false;
    }
    faults.pid = getpid();
    faults.environment = copy_environment();
    faults.row->freeze_millis = freeze ? strtoll(freeze + 1, NULL, 10) : 0;
    faults.row->python = (int64_t)(word)dlsym(RTLD_DEFAULT, "_PyRuntime");
    name_companion(faults.busy, sizeof faults.busy, ".busy");
    name_companion(faults.frozen, sizeof faults.frozen, ".frozen");
    name_companion(faults.maps, sizeof faults.maps, ".maps");
    (void)snprintf(faults.reporter, sizeof faults.reporter,
                   "unset LD_PRELOAD JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; "
                   "exec %s --state-dir \"$0\" %d </dev/null >&2",
                   reporter, faults.pid);
    (void)snprintf(faults.unreported, sizeof faults.unreported,
                   "floe: rank %d has failed, but Floe could not report it on %s. Try 'floe attach %d' there.\n", rank,
                   monitor.process->host, faults.pid);
    (void)snprintf(faults.timed_out, sizeof faults.timed_out,
                   "floe: rank %d goes on, since its freeze has reached its time limit\n", rank);
    (void)atexit(on_exit_call);
    catch_signals();
    if (faults.all) catch_errors();
    (void)dlerror();
    return faults.all;
}
