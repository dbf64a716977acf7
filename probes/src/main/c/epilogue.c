// Ends a failed job with its diagnosis. 'floe watch' has become the launcher, so this runs inside the launcher: it
// keeps the last of what the launcher passes on, and starts Java only when the launcher exits with an error.
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "monitor.h"

enum { KEPT_OUTPUT_BYTES = 1 << 20, EPILOGUE_MEMFD_CLOEXEC = 1 };

typedef ssize_t (*write_function)(int, const void *, size_t);

static struct {
    write_function next_write;
    pid_t launcher;
    int64_t started_at;
    char *command;
    // A ring, which only a launcher has.
    char *output;
    size_t written;
} epilogue;

static void keep_output(const char *bytes, size_t count) {
    size_t position = __atomic_fetch_add(&epilogue.written, count, __ATOMIC_RELAXED);
    while (count > 0) {
        size_t offset = position % KEPT_OUTPUT_BYTES;
        size_t part = count < KEPT_OUTPUT_BYTES - offset ? count : KEPT_OUTPUT_BYTES - offset;
        memcpy(epilogue.output + offset, bytes, part);
        bytes += part;
        position += part;
        count -= part;
    }
}

// Launchers pass the ranks' output on with this call. A pipe in between would take the terminal away from them.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
EXPORT ssize_t write(int descriptor, const void *bytes, size_t count) {
    ssize_t done = epilogue.next_write ? epilogue.next_write(descriptor, bytes, count)
                                       : syscall(SYS_write, descriptor, bytes, count);
    if (epilogue.output && done > 0 && (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO)) {
        keep_output(bytes, (size_t)done);
    }
    return done;
}

static int file_of_output(void) {
    int file = (int)syscall(SYS_memfd_create, "floe-output", EPILOGUE_MEMFD_CLOEXEC);
    size_t end = epilogue.written % KEPT_OUTPUT_BYTES;
    size_t older = epilogue.written >= KEPT_OUTPUT_BYTES ? KEPT_OUTPUT_BYTES - end : 0;
    bool whole =
        pwrite(file, epilogue.output + end, older, 0) >= 0 && pwrite(file, epilogue.output, end, (off_t)older) >= 0;
    return whole ? file : -1;
}

static void diagnose_job(int status) {
    char code[8];
    (void)snprintf(code, sizeof code, "%d", status);
    char since[24];
    (void)snprintf(since, sizeof since, "%lld", (long long)epilogue.started_at);
    int output = file_of_output();
    if (output < 0) return;
    // The launcher's own last words come first.
    (void)fflush(NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDIN_FILENO);
    char *arguments[] = {"sh", "-c", epilogue.command, since, code, NULL};
    pid_t child = 0;
    if (posix_spawn(&child, "/bin/sh", &files, NULL, arguments, environ) == 0) {
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    }
    posix_spawn_file_actions_destroy(&files);
}

static void note_exit(int status, void *unused) {
    (void)unused;
    if (monitor.process) STORE(monitor.process->exited, 1 + (status & 0xff));
    if (epilogue.launcher == getpid() && (status & 0xff) != 0) diagnose_job(status & 0xff);
}

static bool is_launcher(void) {
    static const char *const LAUNCHERS[] = {"mpirun", "mpiexec", "orterun", "prterun", "srun"};
    for (size_t i = 0; i < COUNT_OF(LAUNCHERS); i++) {
        size_t length = strlen(LAUNCHERS[i]);
        const char *name = program_invocation_short_name;
        if (strncmp(name, LAUNCHERS[i], length) == 0 && (name[length] == '\0' || name[length] == '.')) return true;
    }
    return false;
}

// A launcher may become another, as mpirun becomes prterun. One that it starts, such as srun, leaves the job to it.
static bool claim_job(void) {
    char pid[16];
    (void)snprintf(pid, sizeof pid, "%d", getpid());
    const char *owner = getenv("FLOE_WATCH_LAUNCHER");
    return owner ? strcmp(owner, pid) == 0 : setenv("FLOE_WATCH_LAUNCHER", pid, 0) == 0;
}

__attribute__((constructor)) static void prepare_epilogue(void) {
    epilogue.next_write = (write_function)function_in(RTLD_NEXT, "write");
    (void)on_exit(note_exit, NULL);
    const char *command = getenv("FLOE_WATCH_EPILOGUE");
    if (!command || !is_launcher() || !claim_job()) return;
    epilogue.started_at = epoch_millis();
    epilogue.command = strdup(command);
    epilogue.output = epilogue.command ? malloc(KEPT_OUTPUT_BYTES) : NULL;
    if (epilogue.output) epilogue.launcher = getpid();
}
