// The threads that call MPI, and how many others there are that might. A thread that a library has made for its own
// work will never send what a rank waits for, so it must not keep a deadlock from being proved.
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "faults.h"
#include "log.h"

enum { THREADS_FIELD = 20 };

struct thread threads[MAX_THREADS];
int thread_count;
THREAD_LOCAL struct thread *current_thread;
THREAD_LOCAL bool works_for_library;

static pthread_key_t exit_key;
static int64_t library_threads, openmp_threads;
static function openmp_in_parallel;
static THREAD_LOCAL int64_t *counted_in;

static void uncount_thread(void *unused) {
    (void)unused;
    if (counted_in) __atomic_fetch_sub(counted_in, 1, __ATOMIC_SEQ_CST);
    counted_in = NULL;
}

static void remove_thread(void *argument) {
    struct thread *thread = argument;
    current_thread = NULL;
    stop_repeats();
    if (!LOAD(monitor.active)) return;
    pthread_mutex_lock(&monitor.lock);
    // Without the lock's protection for the others, its probes must be left alone.
    if (LOAD(monitor.shared)) forget_probes(thread);
    hide(thread->row);
    STORE(thread->live, false);
    pthread_mutex_unlock(&monitor.lock);
}

static struct thread *free_thread(void) {
    for (int i = 0; i < thread_count; i++) {
        if (!threads[i].live) return &threads[i];
    }
    if (thread_count == MAX_THREADS || (thread_count == 0 && pthread_key_create(&exit_key, remove_thread))) return NULL;
    struct thread *thread = &threads[thread_count];
    thread->row = add_row(TABLE_WAITS);
    if (!thread->row) return NULL;
    thread->row->id = thread_count;
    __atomic_store_n(&thread_count, thread_count + 1, __ATOMIC_RELEASE);
    return thread;
}

COLD struct thread *add_thread(void) {
    // A library's thread that calls MPI runs the program's callbacks, and so is one of the program's.
    if (counted_in == &library_threads) uncount_thread(NULL);
    works_for_library = false;
    pthread_mutex_lock(&monitor.lock);
    // Programs that break their word about threads often work all the same.
    if (thread_count > 0 && monitor.thread_level < MPI_THREAD_SERIALIZED) STORE(monitor.shared, true);
    stop_repeats();
    struct thread *thread = free_thread();
    if (thread) {
        long id = syscall(SYS_gettid);
        edit(thread->row);
        (void)snprintf(thread->row->thread, sizeof thread->row->thread, "thread %ld", id);
        if (id == getpid()) SET_TEXT(thread->row->thread, "main");
        thread->row->mode = WAITS_MODE_OUTSIDE;
        publish(thread->row);
        thread->poll_young_until = 0;
        STORE(thread->depth, OUTSIDE_MPI);
        pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
        pthread_setspecific(exit_key, thread);
        __atomic_store_n(&thread->live, true, __ATOMIC_RELEASE);
    } else {
        lose_count();
    }
    pthread_mutex_unlock(&monitor.lock);
    current_thread = thread;
    return thread;
}

static int64_t count_other_threads(bool with_openmp) {
    return LOAD(library_threads) + (with_openmp ? 0 : LOAD(openmp_threads));
}

// Gives 0 if it is not known. Where threads come and go meanwhile, it errs towards more.
int64_t count_own_threads(bool with_openmp) {
    int64_t before = count_other_threads(with_openmp);
    int64_t all = stat_field(0, THREADS_FIELD);
    int64_t after = count_other_threads(with_openmp);
    int64_t own = all - (before < after ? before : after);
    return own > 0 ? own : 0;
}

// Outside a parallel region OpenMP's threads only sleep.
bool is_in_parallel_region(void) {
    function in_parallel = LOAD(openmp_in_parallel);
    return in_parallel && ((int (*)(void))in_parallel)();
}

struct thread_start {
    void *(*routine)(void *);
    void *argument;
    int64_t *count;
    bool needs_signal_stack;
};

static void *run_counted(void *argument) {
    struct thread_start start = *(struct thread_start *)argument;
    void *result = NULL;
    free(argument);
    works_for_library = start.count == &library_threads;
    if (start.needs_signal_stack) add_signal_stack();
    if (start.count) __atomic_fetch_add(start.count, 1, __ATOMIC_SEQ_CST);
    counted_in = start.count;
    pthread_cleanup_push(uncount_thread, NULL);
    result = start.routine(start.argument);
    pthread_cleanup_pop(1);
    return result;
}

static bool find_openmp(const struct module *module) {
    if (LOAD(openmp_in_parallel)) return true;
    void *handle = dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD);
    STORE(openmp_in_parallel, handle ? function_in(handle, "omp_in_parallel") : NULL);
    return LOAD(openmp_in_parallel) != NULL;
}

// Gives nothing for a thread of the program's own.
static int64_t *count_for(word routine) {
    static const char *const OPENMP[] = {"libgomp", "libomp", "libiomp"};
    static const char *const LIBRARIES[] = {"libucs",      "libpmix", "libopen-pal", "libopen-rte",       "libfabric",
                                            "libopenblas", "libblas", "libblis",     "libscipy_openblas", "libmkl",
                                            "libcuda.",    "libhsa-", "libjemalloc"};
    struct module module;
    if (!find_module(routine, &module)) return NULL;
    if (has_prefix(module.name, OPENMP, COUNT_OF(OPENMP))) return find_openmp(&module) ? &openmp_threads : NULL;
    bool inside = works_for_library || (current_thread && current_thread->depth >= IN_MPI);
    return inside || has_prefix(module.name, LIBRARIES, COUNT_OF(LIBRARIES)) ? &library_threads : NULL;
}

typedef int thread_creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
EXPORT thread_creator create_thread __asm__("pthread_create");

int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    static function next;
    if (!LOAD(next)) STORE(next, function_in(RTLD_NEXT, "pthread_create"));
    thread_creator *create = (thread_creator *)LOAD(next);
    if (!create) return ENOSYS;
    int64_t *count = count_for((word)routine);
    if (count != &library_threads) log_new_thread();
    bool needs_signal_stack = catches_faults() || wants_all_faults();
    struct thread_start *start = count || needs_signal_stack ? malloc(sizeof *start) : NULL;
    if (!start) return create(thread, attributes, routine, argument);
    *start = (struct thread_start){routine, argument, count, needs_signal_stack};
    int error = create(thread, attributes, run_counted, start);
    if (error) free(start);
    return error;
}
