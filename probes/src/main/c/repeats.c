// A program's inner loop starts the same requests from the same places, and waits for them in the same order. Such a
// loop is learned from usual calls, as a ring of steps. A call that is the ring's next step needs no lookup, and writes
// only what changes. A ring holds for one tick, so that the times in its rows stay right.
#include "monitor.h"

// A program without such a loop is not to pay much for the attempts.
enum { MAX_STEPS = 128, STEPS_LEARNED_PER_TICK = 4 * MAX_STEPS };

struct step {
    word caller;
    int call;
    // A start's place in the array of its wait.
    unsigned index;
    // A wait has only a count.
    struct arguments arguments;
    struct step *next;
    struct sites_row *site;

    // Of a start.
    struct queues_row *row;
    struct tally tally;
    word handle;
    struct step *next_awaited;

    // Of a wait: the receives without a wildcard, and the rest. With two lists, no branch depends on the kind of
    // request.
    struct step *receives, *others;
    bool has_wildcards;
    const MPI_Status *statuses;

    // A start has a request of its own, which is not in the table of handles.
    struct request *request;
    // The request that a start was learned from, until a wait for that is learned.
    const struct request *original;
};

static struct {
    int64_t tick;
    int steps_learned;
    int step_count, pending_count;
    struct step steps[MAX_STEPS];
} ring;

bool ring_is_closed;
static MPI_Status spare_statuses[MAX_STEPS];
static struct step no_step;
static THREAD_LOCAL struct step *next_step = &no_step;

// ---- Learning

// Its pending requests go to the table of handles.
void drop_ring(void) {
    stop_repeats();
    // In a program that breaks its word about threads, the first one may be in the middle of a step.
    if (LOAD(monitor.shared) && current_thread != threads && LOAD(threads[0].depth) != OUTSIDE_MPI) {
        if (ring_is_closed) lose_count();
        return;
    }
    ring_is_closed = false;
    for (struct step *step = ring.steps; step < ring.steps + ring.step_count; step++) {
        step->original = NULL;
        if (step->request && is_live(step->row)) {
            step->request->link.handle = step->handle;
            put_request(step->request);
        } else {
            release_request(step->request);
        }
    }
    ring.step_count = ring.pending_count = 0;
}

// Comes before any use of the table of handles. Steps that have run to their end may be the start of a longer loop.
COLD void open_ring(void) {
    if (next_step == ring.steps && !LOAD(threads[0].ring_is_stale)) {
        stop_repeats();
        ring_is_closed = false;
    } else {
        drop_ring();
    }
}

bool is_learning(void) { return ring.steps_learned < STEPS_LEARNED_PER_TICK || ring.tick != LOAD(monitor.now); }

static struct step *add_step(int id, word caller) {
    int64_t now = LOAD(monitor.now);
    if (ring.tick != now || ring.step_count == MAX_STEPS) drop_ring();
    ring.steps_learned = ring.tick == now ? ring.steps_learned + 1 : 1;
    ring.tick = now;
    struct sites_row *site = program_site(id, caller);
    // A step would leave out another profiling tool, or stand for all the calls that a binding makes.
    if (LOAD(mpi.entry[id]) != WRAPPERS[id] || !site) return NULL;
    struct step *step = &ring.steps[ring.step_count++];
    if (step > ring.steps) step[-1].next = step;
    *step = (struct step){.caller = caller, .call = id, .site = site};
    return step;
}

APART void learn_start(int id, word caller, struct request *original, struct arguments arguments) {
    struct step *step = original && original->role == LISTED ? add_step(id, caller) : NULL;
    if (!step) return;
    step->request = copy_request(original, ring.tick);
    if (!step->request) {
        drop_ring();
        return;
    }
    step->arguments = arguments;
    step->row = step->request->row;
    step->tally = original->tally;
    step->original = original;
    original->step = step;
    ring.pending_count++;
}

// A wait that leaves no start pending closes the ring.
APART void learn_wait(int id, word caller, int count) {
    struct step *step = count > 0 ? add_step(id, caller) : NULL;
    if (!step) return;
    step->arguments.count = count;
    for (int i = 0; i < count; i++) {
        const struct request *original = threads[0].held[i];
        struct step *start = original ? original->step : NULL;
        if (!start || start->original != original) {
            drop_ring();
            return;
        }
        start->original = NULL;
        start->index = (unsigned)i;
        step->has_wildcards |= !start->tally.bucket;
        struct step **list =
            start->tally.bucket && start->row->kind == QUEUES_KIND_POSTED ? &step->receives : &step->others;
        start->next_awaited = *list;
        *list = start;
    }
    ring.pending_count -= count;
    if (ring.pending_count > 0 || LOAD(monitor.shared)) return;
    for (struct step *start = ring.steps; start < step; start++) {
        if (start->row) start->row->id = ++monitor.last_id;
    }
    step->next = next_step = ring.steps;
    ring_is_closed = true;
    STORE(threads[0].ring_is_stale, false);
    if (ring.tick != LOAD(monitor.now)) stop_repeats();
}

// ---- Repeating

struct step *expected_step(void) {
    return next_step;
}

bool is_call_of(const struct step *step, int id, word caller) {
    return !(RARELY(step->caller != caller) || RARELY(step->call != id) ||
             RARELY(LOAD(threads[0].ring_is_stale) | threads[0].depth));
}

// Like set_stamp in one instruction, for a row whose state is known.
static void step_stamp(uint64_t *stamp, uint64_t from, uint64_t to) {
    __atomic_thread_fence(__ATOMIC_RELEASE);
    *stamp += STAMP_STATE_BITS + 1 + to - from;
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

static void enter_step(const struct step *step) {
    STORE(threads[0].depth, IN_MPI);
    step->site->calls++;
    threads[0].row->site_id = step->site->id;
}

static int leave_step(const struct step *step) {
    if (RARELY(LOAD(threads[0].ring_is_stale))) {
        renew_id(threads[0].row);
        STORE(threads[0].row->since, LOAD(monitor.now));
    }
    next_step = step->next;
    STORE(threads[0].depth, OUTSIDE_MPI);
    return MPI_SUCCESS;
}

static void hide_all(const struct step *start) {
    for (; start; start = start->next_awaited) step_stamp(&start->row->stamp, STAMP_LIVE, STAMP_FREE);
}

static COLD int fail_step(const struct step *step, int result) {
    if (step->row) hide(step->row);
    hide_all(step->receives);
    hide_all(step->others);
    drop_ring();
    struct call call = {.thread = threads, .outer = OUTSIDE_MPI, .waits = true};
    return leave(&call, result);
}

bool has_same_message(const struct step *step, struct arguments arguments) {
    return has_arguments(&step->arguments, arguments);
}

// Programs number their tags, or vary their sizes and peers. Once this tick has seen more steps learned than a ring can
// hold, the next step is changed to fit the call instead. Gives nothing if the call must be recorded in full.
struct step *adapt_start(struct arguments arguments) {
    struct step *step = next_step;
    if (ring.steps_learned <= MAX_STEPS || arguments.comm != step->arguments.comm) return NULL;
    // The library may be asked for the type's size.
    STORE(threads[0].depth, IN_MPI);
    describe_message(step->request, arguments);
    // Its wait has listed it by whether it has a wildcard. Its row has changed by now, so the ring cannot be kept.
    if (step->request->role != LISTED || !step->request->tally.bucket != !step->tally.bucket) {
        stop_repeats();
        STORE(threads[0].depth, OUTSIDE_MPI);
        return NULL;
    }
    step->arguments = arguments;
    step->tally = step->request->tally;
    step->row->ordinal = -1;
    return step;
}

// All is written before the library is called, since a store that comes after a send waits for the message's cache
// line.
void repeat_start(const struct step *step, bool sends) {
    enter_step(step);
    if (sends) {
        if (RARELY(step->row->ordinal != step->tally.bucket->sent)) describe_last_send(step->row, step->tally.bucket);
        count_send(step->row, &step->tally);
    }
    step_stamp(&step->row->stamp, STAMP_FREE, STAMP_LIVE);
}

int finish_start(struct step *step, int result, word place) {
    if (RARELY(result != MPI_SUCCESS)) return fail_step(step, result);
    word handle = HANDLE_AT(MPI_Request, place);
    UPDATE(step->handle, handle);
    return leave_step(step);
}

// Gives the bits in which the program's handles differ from those of the starts.
static word await_all(const struct step *start, word places, int64_t wait_id) {
    word difference = 0;
    for (; start; start = start->next_awaited) {
        difference |= start->handle ^ HANDLE_AT(MPI_Request, (const MPI_Request *)places + start->index);
        start->row->awaited_by = wait_id;
    }
    return difference;
}

// Gives nothing for any call but the next step.
struct step *repeat_wait(int id, word caller, int count, word places) {
    struct step *step = next_step;
    if (!is_call_of(step, id, caller) || RARELY(step->arguments.count != count) || RARELY(!places)) return NULL;
    struct waits_row *row = threads[0].row;
    // The last wait has left a fresh id. If a handle differs, open_wait takes another.
    int64_t wait_id = row->id;
    if (RARELY(await_all(step->receives, places, wait_id) | await_all(step->others, places, wait_id))) return NULL;
    if (RARELY(LOAD(row->tried_millis))) STORE(row->tried_millis, 0);
    enter_step(step);
    __atomic_store_n(&row->mode, WAITS_MODE_ALL, __ATOMIC_RELEASE);
    step_stamp(&row->stamp, STAMP_LIVE, STAMP_LIVE);
    return step;
}

word statuses_of(struct step *step, word statuses, bool ignored) {
    const MPI_Status *used = RARELY(!ignored) ? (const MPI_Status *)statuses : spare_statuses;
    UPDATE(step->statuses, used);
    return (word)used;
}

static int leave_wait(const struct step *step) {
    hide_all(step->others);
    renew_id(threads[0].row);
    return leave_step(step);
}

static APART int leave_with_wildcards(const struct step *step) {
    for (const struct step *start = step->others; start; start = start->next_awaited) {
        if (!start->tally.bucket) count_plain_receive(start->request, step->statuses + start->index);
    }
    return leave_wait(step);
}

int finish_wait(const struct step *step, int result) {
    STORE(threads[0].row->mode, WAITS_MODE_OUTSIDE);
    // Readers must not see what the call has changed while the row still shows its wait.
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (RARELY(result != MPI_SUCCESS)) return fail_step(step, result);
    for (const struct step *start = step->receives; start; start = start->next_awaited) {
        add_received(&start->tally, start->arguments.tag, bytes_in(step->statuses + start->index));
        step_stamp(&start->row->stamp, STAMP_LIVE, STAMP_FREE);
    }
    return RARELY(step->has_wildcards) ? leave_with_wildcards(step) : leave_wait(step);
}
