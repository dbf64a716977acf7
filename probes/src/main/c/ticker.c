// A thread that keeps the clock and samples the others, so that their calls need no system call.
#include <signal.h>
#include <sys/prctl.h>
#include <time.h>

#include "insides.h"

enum { NANOS_PER_MILLI = 1000000, TICK_MILLIS = 10, TICKS_PER_REFRESH = 6000, TICKS_PER_RECOUNT = 10 };

// The libraries are sampled ten times a second, or less often where that would take over a 500th of the time.
enum { SHORTEST_SAMPLE_GAP = 100 * NANOS_PER_MILLI, SAMPLE_GAP_FACTOR = 500 };

// What the ticker knows of one thread's current wait.
struct sighting {
    int64_t id, ticks, first_cpu_nanos, last_cpu_nanos;
};

static struct sighting sightings[MAX_THREADS];
static pthread_t ticker;
static bool stopping;
static int64_t blocked_nanos;

static int64_t nanos_of(clockid_t clock) {
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000 * NANOS_PER_MILLI + time.tv_nsec;
}

int64_t epoch_millis(void) { return nanos_of(CLOCK_REALTIME) / NANOS_PER_MILLI; }

// Gives the processor time that the thread has used in its wait since the last tick.
static int64_t follow_wait(struct thread *thread, struct sighting *seen) {
    struct waits_row *row = thread->row;
    int64_t id = LOAD(row->id);
    if (id != seen->id || LOAD(row->mode) == WAITS_MODE_OUTSIDE) {
        *seen = (struct sighting){id, 0, 0, 0};
        return 0;
    }
    int64_t cpu_nanos = nanos_of(thread->cpu_clock);
    if (seen->ticks == 0) seen->first_cpu_nanos = seen->last_cpu_nanos = cpu_nanos;
    int64_t used = cpu_nanos - seen->last_cpu_nanos;
    seen->last_cpu_nanos = cpu_nanos;
    if (seen->ticks % TICKS_PER_RECOUNT < 2 && LOAD(monitor.shared)) {
        STORE(row->threads, count_own_threads(LOAD(thread->in_parallel_region)));
    }
    seen->ticks++;
    // A library that sleeps in its waits uses no processor time, so a tenth of the time that passes counts as well.
    int64_t ran = (cpu_nanos - seen->first_cpu_nanos) / NANOS_PER_MILLI;
    STORE(row->tried_millis, ran > seen->ticks ? ran : seen->ticks);
    return LOAD(row->mode) == WAITS_MODE_POLLING ? 0 : used;
}

static void tick(struct process_row *process) {
    int64_t now = epoch_millis();
    STORE(monitor.now, now);
    stop_repeats();
    STORE(process->checked_at, now);
    bool inside = false;
    int count = __atomic_load_n(&thread_count, __ATOMIC_ACQUIRE);
    for (int i = 0; i < count; i++) {
        if (!__atomic_load_n(&threads[i].live, __ATOMIC_ACQUIRE)) continue;
        inside |= LOAD(threads[i].depth) != OUTSIDE_MPI;
        blocked_nanos += follow_wait(&threads[i], &sightings[i]);
    }
    STORE(process->work_millis, (nanos_of(CLOCK_PROCESS_CPUTIME_ID) - blocked_nanos) / NANOS_PER_MILLI);
    // A program without MPI has no share of its time inside it.
    if (!LOAD(monitor.active)) return;
    STORE(process->samples_inside, process->samples_inside + inside);
    STORE(process->samples, process->samples + 1);
}

static void sample_libraries(void) {
    static int64_t due;
    if (nanos_of(CLOCK_MONOTONIC) < due || !__atomic_load_n(&insides.started, __ATOMIC_ACQUIRE)) return;
    int64_t before = nanos_of(CLOCK_THREAD_CPUTIME_ID);
    sample_insides();
    int64_t gap = (nanos_of(CLOCK_THREAD_CPUTIME_ID) - before) * SAMPLE_GAP_FACTOR;
    due = nanos_of(CLOCK_MONOTONIC) + (gap > SHORTEST_SAMPLE_GAP ? gap : SHORTEST_SAMPLE_GAP);
}

// Ranks wait for each other, so a job loses least when all of them are interrupted at the same moments.
static struct timespec time_to_next_tick(void) {
    int64_t period = (int64_t)TICK_MILLIS * NANOS_PER_MILLI;
    return (struct timespec){0, (long)(period - nanos_of(CLOCK_REALTIME) % period)};
}

static void *run_ticker(void *process) {
    prctl(PR_SET_NAME, "floe-monitor");
    open_control();
    for (int64_t ticks = 1; await_caller(time_to_next_tick()), !LOAD(stopping); ticks++) {
        tick(process);
        sample_libraries();
        if (ticks % TICKS_PER_REFRESH == 0) refresh_state();
    }
    close_control();
    return NULL;
}

int start_ticker(void) {
    // The program's signals must go to the program's threads.
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    int error = pthread_create(&ticker, NULL, run_ticker, monitor.process);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return error;
}

void stop_ticker(void) {
    STORE(stopping, true);
    pthread_join(ticker, NULL);
}
