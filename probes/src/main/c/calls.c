// What every wrapper does around the real call, and the thread's row in the table of waits.
//
// Tools rely on one rule: while a row says that its thread is blocked, that thread changes no count.
#include <string.h>

#include "monitor.h"

enum { YOUNG_POLL_MILLIS = 100 };

void lock(bool shared) {
    if (RARELY(shared)) pthread_mutex_lock(&monitor.lock);
}

void unlock(bool shared) {
    if (RARELY(shared)) pthread_mutex_unlock(&monitor.lock);
}

// A library's own calls are part of the outer one. A program's, from an error handler or the like, would go uncounted.
static COLD bool enter_nested(struct thread *thread, word caller) {
    struct module module;
    // A frame above the error handler's shows that it has left the outer call for good.
    if (thread->handler_frame && (word)__builtin_frame_address(0) > thread->handler_frame) {
        thread->handler_frame = 0;
        STORE(thread->depth, OUTSIDE_MPI);
        log_missed_call();
        return true;
    }
    if (thread->depth == IN_FILE_CALL || is_in_library(caller)) return false;
    if (thread->depth == IN_CALLBACKS) return true;
    if (LOAD(monitor.process->uncounted) && !monitor.observed) return false;
    if (!find_module(caller, &module) || strncmp(module.name, "mca_", strlen("mca_")) != 0) {
        lose_count();
        log_missed_call();
        STORE(thread->row->mode, WAITS_MODE_OUTSIDE);
    }
    return false;
}

static void begin(struct call *call, int id, word caller, word frame) {
    call->own = NULL;
    call->held = call->unsettled = 0;
    call->waits = call->polls = false;
    lock(call->locked);
    call->site = site_of(call->locked, id, caller, frame);
    call->site->calls++;
}

// Gives false for a call that is not to be recorded. The lock is held from here to leave, except inside the library.
bool enter(struct call *call, int id, enum depth depth, word caller, word frame) {
    if (!__atomic_load_n(&monitor.active, __ATOMIC_ACQUIRE)) return false;
    struct thread *thread = current_thread ? current_thread : add_thread();
    if (RARELY(!thread || thread->depth != OUTSIDE_MPI) && (!thread || !enter_nested(thread, caller))) return false;
    call->thread = thread;
    call->outer = thread->depth;
    call->locked = LOAD(monitor.shared);
    STORE(thread->depth, depth);
    begin(call, id, caller, frame);
    if (depth == IN_CALLBACKS && call->outer == OUTSIDE_MPI) thread->outer_site = call->site;
    return true;
}

// Most calls are outermost, unobserved, and made by the first thread while no other may be inside MPI. For those the
// compiler drops all that only the others need.
bool is_usual_call(void) {
    static const struct monitor USUAL = {.active = true};
    return !RARELY(LOAD(monitor.switches) != USUAL.switches || current_thread != &threads[0] ||
                   threads[0].depth != OUTSIDE_MPI);
}

void enter_usual(struct call *call, int id, word caller, word frame) {
    call->thread = &threads[0];
    call->outer = OUTSIDE_MPI;
    call->locked = false;
    begin(call, id, caller, frame);
}

static COLD void end_poll(struct thread *thread) {
    STORE(thread->row->mode, WAITS_MODE_OUTSIDE);
    thread->poll_young_until = 0;
    forget_probes(thread);
}

// Each thread starts at its own index, so no two ever have the same id.
int64_t renew_id(struct waits_row *row) {
    int64_t id = row->id + MAX_THREADS;
    STORE(row->id, id);
    return id;
}

// Opens the thread's row for a new wait, which before_library shows. Polls in a row make one wait.
void open_wait(struct call *call, int mode) {
    struct thread *thread = call->thread;
    struct waits_row *row = thread->row;
    call->waits = true;
    call->polls = mode == WAITS_MODE_POLLING;
    int64_t now = LOAD(monitor.now);
    if (call->polls && thread->poll_young_until) {
        // The stamp stays, or no reader could copy the row between two polls of a tight loop.
        UPDATE(row->site_id, call->site->id);
        UPDATE(row->polled_at, now);
        call->wait_id = row->id;
        return;
    }
    if (RARELY(thread->poll_young_until)) end_poll(thread);
    edit(row);
    row->site_id = call->site->id;
    if (call->polls) {
        UPDATE(row->polled_at, now);
        thread->poll_young_until = now + YOUNG_POLL_MILLIS;
        stop_repeats();
    }
    call->wait_id = renew_id(row);
    STORE(row->mode, mode);
    UPDATE(row->since, now);
    // The ticker writes these two as well.
    if (RARELY(LOAD(row->tried_millis) != 0)) STORE(row->tried_millis, 0);
    if (RARELY(LOAD(row->threads) != !call->locked)) STORE(row->threads, !call->locked);
    if (RARELY(call->locked)) STORE(thread->in_parallel_region, is_in_parallel_region());
}

// Adds a request to the wait. One that is not known makes the whole wait unknown.
void await(struct call *call, struct request *request) {
    if (RARELY(!request)) {
        STORE(call->thread->row->mode, call->polls ? WAITS_MODE_OUTSIDE : WAITS_MODE_UNKNOWN);
        return;
    }
    request->row->awaited_by = call->wait_id;
    if (RARELY(!request->generation) && request->partner) request->partner->row->awaited_by = call->wait_id;
}

void before_library(struct call *call) {
    if (call->waits && !(call->polls && is_live(call->thread->row))) publish(call->thread->row);
    unlock(call->locked);
}

void after_library(struct call *call) {
    if (!call->polls && (call->waits || RARELY(call->outer != OUTSIDE_MPI))) {
        STORE(call->thread->row->mode, WAITS_MODE_OUTSIDE);
        // Readers must not see what the call has changed while the row still shows its wait.
        __atomic_thread_fence(__ATOMIC_RELEASE);
    }
    lock(call->locked);
}

int leave(struct call *call, int result) {
    struct thread *thread = call->thread;
    if (RARELY(result != MPI_SUCCESS)) {
        // After an error nothing says which messages have passed. Files report ordinary trouble that way.
        if (thread->depth != IN_FILE_CALL) lose_count();
        call->polls = false;
        release_request(call->own);
    }
    if (RARELY(call->unsettled)) put_back(thread->held, call->held, result != MPI_SUCCESS);
    if (!call->polls) {
        if (RARELY(thread->poll_young_until)) end_poll(thread);
        struct waits_row *row = thread->row;
        int64_t now = LOAD(monitor.now);
        renew_id(row);
        if (!call->waits) row->site_id = call->site->id;
        UPDATE(row->since, now);
    }
    unlock(call->locked);
    STORE(thread->depth, call->outer);
    return result;
}
