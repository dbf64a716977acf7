// Who this process is, and which job it belongs to, as far as that can be known before MPI_Init.
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "monitor.h"

enum { PARENT_FIELD = 4, START_FIELD = 22, MAX_ANCESTORS = 8, MAX_COMMAND = 16384, MAX_VERSION = 16384 };

uint64_t mix(uint64_t hash, uint64_t value) {
    uint64_t mixed = (hash + value + 1) * 0x9e3779b97f4a7c15ULL;
    return (mixed ^ (mixed >> 31)) * 0xbf58476d1ce4e5b9ULL;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    for (; text && *text; text++) hash = mix(hash, (unsigned char)*text);
    return mix(hash, 0);
}

// Gives the length of what was read, which two zero bytes follow.
static size_t read_file(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, room - 2);
    if (file >= 0) close(file);
    if (length < 0) length = 0;
    text[length] = text[length + 1] = 0;
    return (size_t)length;
}

static size_t read_process_file(int pid, const char *name, char *text, size_t room) {
    char path[64];
    if (pid) {
        (void)snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    } else {
        (void)snprintf(path, sizeof path, "/proc/self/%s", name);
    }
    return read_file(path, text, room);
}

// A field of /proc/PID/stat, numbered as in proc(5), or 0. The pid 0 is this process.
int64_t stat_field(int pid, int field) {
    char line[1024];
    read_process_file(pid, "stat", line, sizeof line);
    // The second field is the command's name, which may hold spaces and brackets.
    const char *place = strrchr(line, ')');
    for (int number = 2; place && number < field; number++) place = strchr(place + 1, ' ');
    return place ? strtoll(place, NULL, 10) : 0;
}

static void read_link(const char *path, char *text, size_t room) {
    ssize_t length = readlink(path, text, room - 1);
    text[length < 0 ? 0 : length] = 0;
}

static const char *next_word(const char *text) { return text + strlen(text) + 1; }

static int first_number(const char *const *names, int fallback) {
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && isdigit((unsigned char)*value)) return (int)strtol(value, NULL, 10);
    }
    return fallback;
}

bool is_first_on_host(void) {
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID", NULL};
    return first_number(NAMES, 0) == 0;
}

// Hydra tells its ranks no name for the job. Its proxies on all hosts are given the one address of mpiexec.
static uint64_t hydra_job(void) {
    static const char *const OPTIONS[] = {"--control-port", "--upstream-host", "--upstream-port", "--pgid"};
    static char command[MAX_COMMAND];
    int pid = getppid();
    for (int generation = 0; generation < MAX_ANCESTORS && pid > 1; generation++) {
        size_t length = read_process_file(pid, "cmdline", command, sizeof command);
        uint64_t hash = 0;
        for (const char *text = command; text < command + length; text = next_word(text)) {
            if (has_prefix(text, OPTIONS, COUNT_OF(OPTIONS))) hash = mix_text(hash, next_word(text));
        }
        if (hash) return hash;
        pid = (int)stat_field(pid, PARENT_FIELD);
    }
    return 0;
}

// The same in all ranks of one launch, and different for the launches of one script.
static uint64_t launch_hash(const struct process_row *row) {
    static const char *const NAMES[] = {"PMIX_NAMESPACE", "PMI_JOBID", "SLURM_STEP_ID", "PALS_APID", "FLUX_JOB_ID"};
    uint64_t hash = getenv("MPI_LOCALRANKID") ? hydra_job() : 0;
    for (size_t i = 0; i < COUNT_OF(NAMES) && !hash; i++) {
        if (getenv(NAMES[i])) hash = mix_text(mix_text(0, getenv("SLURM_JOB_ID")), getenv(NAMES[i]));
    }
    // Hydra starts spawned processes from the proxy of their parents.
    if (getenv("PMI_SPAWNED")) hash = mix_text(mix_text(hash, "spawned"), getenv("PMI_SIZE"));
    if (hash || getenv("PMI_RANK") || getenv("PMI_ID")) return hash;
    return mix(mix_text(0, row->boot_id), mix((uint64_t)row->pid, (uint64_t)row->start_ticks));
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Under Python the program is the script or the module.
static void name_program(struct process_row *row) {
    static char command[MAX_COMMAND];
    size_t length = read_process_file(0, "cmdline", command, sizeof command);
    const char *program = command;
    if (strncmp(base_name(command), "python", strlen("python")) == 0) {
        const char *text = next_word(command);
        while (text < command + length && strcmp(text, "-c") != 0 && (*text == '-' || strcmp(text, "mpi4py") == 0)) {
            text = next_word(text);
        }
        if (text < command + length && *text != '-') program = text;
    }
    SET_TEXT(row->program, program);
    const char *given = getenv("FLOE_WATCH_NAME");
    SET_TEXT(row->job, given && *given ? given : base_name(program));
    char *suffix = strrchr(row->job, '.');
    if (program != command && !(given && *given) && suffix && strcmp(suffix, ".py") == 0) *suffix = 0;
}

static void name_library(struct process_row *row) {
    static char version[MAX_VERSION];
    int length = 0;
    if (!mpi.version || mpi.version(version, &length) != MPI_SUCCESS) return;
    size_t kept = 0;
    for (const char *next = version; *next && *next != '\n' && *next != ',' && kept < sizeof row->library - 1; next++) {
        if (!isblank((unsigned char)*next)) {
            row->library[kept++] = *next;
        } else if (kept > 0 && row->library[kept - 1] != ' ') {
            row->library[kept++] = ' ';
        }
    }
}

void describe_process(struct process_row *row) {
    static const char *const RANKS[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID", NULL};
    static const char *const SIZES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", NULL};
    row->pid = getpid();
    row->start_ticks = stat_field(0, START_FIELD);
    read_file("/proc/sys/kernel/random/boot_id", row->boot_id, sizeof row->boot_id);
    row->boot_id[strcspn(row->boot_id, "\n")] = 0;
    read_link("/proc/self/ns/pid", row->pid_namespace, sizeof row->pid_namespace);
    gethostname(row->host, sizeof row->host - 1);
    row->started_at = row->checked_at = epoch_millis();
    row->rank = first_number(RANKS, 0);
    row->size = first_number(SIZES, (int)row->rank + 1);
    row->stage = PROCESS_STAGE_JOINING;
    row->writer = PROCESS_WRITER_MONITOR;
    const char *batch_job = getenv("SLURM_JOB_ID");
    SET_TEXT(row->batch_job, batch_job ? batch_job : "");
    const char *token = getenv("FLOE_WATCH_ID");
    (void)snprintf(row->job_id, sizeof row->job_id, "%.64s-%012" PRIx64, token ? token : "mpi", launch_hash(row) >> 16);
    name_program(row);
    name_library(row);
}
