// The log's file. It is mapped, so what a rank has logged survives its crash. Pages are reserved ahead of their use,
// since a store into a hole of a full disk would kill the process.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "log.h"

enum { WORD_BYTES = 8, FIRST_STEP = 1 << 13, MAX_STEP = 1 << 17, MAX_LOG_PATH = 4096 };

// Places and lengths are in words.
static struct {
    int64_t *words;
    int64_t limit, reserved, record, next;
    char path[MAX_LOG_PATH];
} log_file;

static bool has_own_threads;

static int64_t nanos_on(clockid_t clock) {
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t log_nanos(void) { return nanos_on(CLOCK_MONOTONIC); }

int64_t *log_word(int64_t position) { return &log_file.words[position]; }

bool is_logging(void) { return log_file.words && LOAD(log_file.words[LOG_HEADER_CUT]) == LOG_CUT_NONE; }

void cut_log(int reason) {
    if (is_logging()) STORE(log_file.words[LOG_HEADER_CUT], reason);
}

// Gives 0 or an errno. The file is opened anew each time, since a program may close descriptors that it does not know.
static int grow_log(int flags) {
    int64_t step = log_file.reserved < FIRST_STEP ? FIRST_STEP : log_file.reserved;
    if (step > MAX_STEP) step = MAX_STEP;
    if (step > log_file.limit - log_file.reserved) step = log_file.limit - log_file.reserved;
    struct rlimit most;
    // Beyond this limit the process would get a fatal signal.
    if (getrlimit(RLIMIT_FSIZE, &most) == 0 && most.rlim_cur < (rlim_t)(log_file.reserved + step) * WORD_BYTES) {
        return EFBIG;
    }
    int file = open(log_file.path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, S_IRUSR | S_IWUSR);
    if (file < 0) return errno;
    int error = EINTR;
    while (error == EINTR) error = posix_fallocate(file, log_file.reserved * WORD_BYTES, step * WORD_BYTES);
    if (!error && !log_file.words) {
        void *address = mmap(NULL, (size_t)log_file.limit * WORD_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = address == MAP_FAILED ? errno : 0;
        if (!error) __atomic_store_n(&log_file.words, address, __ATOMIC_SEQ_CST);
    }
    close(file);
    if (error && flags) unlink(log_file.path);
    if (!error) log_file.reserved += step;
    return error;
}

static COLD bool make_log_room(void) {
    if (!is_logging()) return false;
    int program_error = errno;
    // What has been written stays in the file, and need not count as the rank's memory.
    if (log_file.reserved >= MAX_STEP) madvise(log_file.words, (size_t)log_file.reserved * WORD_BYTES, MADV_DONTNEED);
    if (log_file.reserved == log_file.limit) {
        cut_log(LOG_CUT_LIMIT);
    } else if (grow_log(0) != 0) {
        cut_log(LOG_CUT_NO_ROOM);
    }
    errno = program_error;
    return is_logging();
}

void put_word(int64_t value) {
    if (RARELY(log_file.next == log_file.reserved) && !make_log_room()) return;
    log_file.words[log_file.next++] = value;
}

// The text ends with a zero byte, and is padded to whole words.
void put_text(const char *text, size_t least_bytes) {
    size_t length = strlen(text);
    for (size_t done = 0; done <= length || done < least_bytes; done += WORD_BYTES) {
        int64_t part = 0;
        if (done < length) memcpy(&part, text + done, length - done < WORD_BYTES ? length - done : WORD_BYTES);
        put_word(part);
    }
}

// Gives the record's place.
int64_t begin_record(void) {
    log_file.record = log_file.next;
    put_word(0);
    return log_file.record;
}

int64_t begin_list(int name) {
    put_word(name);
    return log_file.next - 1;
}

void end_list(int64_t list) {
    if (is_logging()) log_file.words[list] |= (log_file.next - list - 1) << LOG_KIND_BITS;
}

// Only now do readers see the record. Gives false if the log has ended before it.
bool end_record(int kind, int64_t thread) {
    if (!is_logging()) return false;
    log_file.words[log_file.record] = (log_file.next - log_file.record) << 32 | thread << LOG_KIND_BITS | kind;
    __atomic_store_n(&log_file.words[LOG_HEADER_USED], log_file.next, __ATOMIC_RELEASE);
    return true;
}

void log_new_thread(void) {
    __atomic_store_n(&has_own_threads, true, __ATOMIC_SEQ_CST);
    int64_t *header = __atomic_load_n(&log_file.words, __ATOMIC_SEQ_CST);
    if (header && monitor.process && monitor.thread_level == MPI_THREAD_MULTIPLE)
        STORE(header[LOG_HEADER_MAY_BE_CONCURRENT], 1);
}

void log_ending(int ending) {
    if (monitor.process && log_file.words) log_file.words[LOG_HEADER_ENDING] |= INT64_C(1) << ending;
}

bool open_log(const char *folder, int64_t tag_bound) {
    const struct process_row *process = monitor.process;
    const char *limit = getenv("FLOE_WATCH_LOG_LIMIT");
    log_file.limit = (limit ? strtoll(limit, NULL, 10) : 0) / WORD_BYTES;
    if (log_file.limit < FIRST_STEP) log_file.limit = FIRST_STEP;
    int length = snprintf(log_file.path, sizeof log_file.path, "%s/%s.%d%s", folder, process->job_id,
                          (int)process->rank, LOG_SUFFIX);
    int error = length < MAX_LOG_PATH ? grow_log(O_CREAT | O_EXCL) : ENAMETOOLONG;
    if (error) {
        if (is_first_on_host()) {
            dprintf(STDERR_FILENO, "floe watch: calls on %s are not logged, since no file can be made in %s (%s).\n",
                    process->host, folder, strerror(error));
        }
        return false;
    }
    int64_t *header = log_file.words;
    madvise(header, (size_t)log_file.limit * WORD_BYTES, MADV_DONTDUMP);
    log_file.next = LOG_HEADER_COUNT;
    put_text(process->job_id, 0);
    put_text(process->job, 0);
    put_text(process->host, 0);
    put_text(process->boot_id, 0);
    header[LOG_HEADER_VERSION] = LOG_VERSION;
    header[LOG_HEADER_FIRST_RECORD] = header[LOG_HEADER_USED] = log_file.next;
    header[LOG_HEADER_LIMIT] = log_file.limit * WORD_BYTES;
    header[LOG_HEADER_RANK] = process->rank;
    header[LOG_HEADER_SIZE] = process->size;
    header[LOG_HEADER_STARTED_AT] = log_nanos();
    header[LOG_HEADER_CLOCK_OFFSET] = nanos_on(CLOCK_REALTIME) - header[LOG_HEADER_STARTED_AT];
    header[LOG_HEADER_HANDLE_BYTES] = sizeof(MPI_Comm);
    header[LOG_HEADER_TAG_BOUND] = tag_bound;
    if (__atomic_load_n(&has_own_threads, __ATOMIC_SEQ_CST)) log_new_thread();
    __atomic_store_n(&header[LOG_HEADER_MAGIC], LOG_MAGIC, __ATOMIC_RELEASE);
    return true;
}

// Gives back the pages that were not needed. Nothing but the header is touched afterwards.
void close_log(void) {
    if (truncate(log_file.path, log_file.words[LOG_HEADER_USED] * WORD_BYTES) == 0) log_file.reserved = log_file.next;
}

__attribute__((destructor)) static void log_exit(void) { log_ending(LOG_ENDING_EXITED); }
