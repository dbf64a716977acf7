// A program's inner loop starts the same requests from the same places, and then waits for them. Their rows already say
// most of that, and they need not pass through the table of handles.
#include "monitor.h"

enum { MAX_REPEATS = 64 };

// Pending requests that are not in the table, in the order of their starts.
static struct request *repeats[MAX_REPEATS];
int repeat_count;

// The current wait. In registers it would have to be saved for each call, while here it seldom changes.
static struct {
    struct request **requests;
    const MPI_Status *statuses;
    int count;
} awaited;

// Comes before any use of the table.
APART void list_repeats(void) {
    int count = repeat_count;
    repeat_count = 0;
    for (int i = 0; i < count; i++) put_request(repeats[i]);
}

static APART __attribute__((flatten)) int finish_start(struct request *request, int result, word place, int id,
                                                       word caller, word frame) {
    struct call call;
    enter_usual(&call, id, caller, frame);
    call.own = request;
    if (RARELY(result != MPI_SUCCESS)) return leave(&call, result);
    track(&call, place);
    if (program_site(id, caller) && request->tally.bucket) {
        request->caller = caller;
        request->site = call.site;
    }
    return leave(&call, result);
}

// Whether its rows already tell of such a start: from this place, in this tick, and with no other send in its bucket
// since.
static bool repeats_last_start(const struct request *request, bool sends, word caller) {
    const struct queues_row *row = request->row;
    if (RARELY(request->caller != caller) || RARELY(row->since != LOAD(monitor.now))) return false;
    return !sends || !RARELY(row->ordinal != request->tally.bucket->sent);
}

// All but a repeat ends in a tail call, so that the wrapper has few registers to save.
int finish_usual_start(struct request *request, bool sends, int result, word place, int id, word caller, word frame) {
    int count = repeat_count;
    if (RARELY(result != MPI_SUCCESS || threads[0].polling || count == MAX_REPEATS ||
               !repeats_last_start(request, sends, caller))) {
        return finish_start(request, result, place, id, caller, frame);
    }
    word handle = HANDLE_AT(MPI_Request, place);
    request->site->calls++;
    threads[0].row->site_id = request->site->id;
    if (sends) count_send(request);
    request->row->id = ++monitor.last_id;
    publish(request->row);
    UPDATE(request->link.handle, handle);
    UPDATE(repeats[count], request);
    repeat_count = count + 1;
    STORE(threads[0].depth, OUTSIDE_MPI);
    return MPI_SUCCESS;
}

// Begins a wait for all of the latest repeats. Gives false for any other wait.
bool await_repeats(int id, word caller, int count, word places) {
    struct waits_row *row = threads[0].row;
    struct sites_row *site = program_site(id, caller);
    if (RARELY(!is_usual_call() || !site || count <= 0 || count > repeat_count || !places || threads[0].polling ||
               row->since != LOAD(monitor.now) || LOAD(row->tried_millis) || LOAD(row->threads) != 1)) {
        return false;
    }
    UPDATE(awaited.count, count);
    UPDATE(awaited.requests, repeats + (repeat_count - count));
    // If a handle differs, no wait ever has this id.
    int64_t wait_id = renew_id(row);
    for (int64_t i = count - 1; i >= 0; i--) {
        struct request *request = awaited.requests[i];
        if (RARELY(request->link.handle != HANDLE_AT(MPI_Request, (const MPI_Request *)places + i))) return false;
        request->row->awaited_by = wait_id;
    }
    repeat_count -= count;
    site->calls++;
    row->site_id = site->id;
    STORE(threads[0].depth, IN_MPI);
    __atomic_store_n(&row->mode, WAITS_MODE_ALL, __ATOMIC_RELEASE);
    publish(row);
    return true;
}

word statuses_for_repeats(word statuses, bool ignored) {
    static MPI_Status spare[MAX_REPEATS];
    const MPI_Status *used = ignored ? spare : (const MPI_Status *)statuses;
    UPDATE(awaited.statuses, used);
    return (word)used;
}

static COLD int drop_repeats(int result) {
    struct call call = {.thread = &threads[0], .outer = OUTSIDE_MPI, .waits = true};
    put_back(awaited.requests, awaited.count, true);
    return leave(&call, result);
}

int settle_repeats(int result) {
    STORE(threads[0].row->mode, WAITS_MODE_OUTSIDE);
    // Readers must not see what the call has changed while the row still shows its wait.
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (RARELY(result != MPI_SUCCESS)) return drop_repeats(result);
    const MPI_Status *status = awaited.statuses;
    for (struct request **next = awaited.requests, **end = next + awaited.count; next < end; next++, status++) {
        if ((*next)->operation == QUEUES_OPERATION_RECEIVE) count_exact_receive(*next, status);
        rest_request(*next);
    }
    struct waits_row *row = threads[0].row;
    int64_t now = LOAD(monitor.now);
    if (RARELY(row->since != now)) {
        renew_id(row);
        STORE(row->since, now);
    }
    STORE(threads[0].depth, OUTSIDE_MPI);
    return MPI_SUCCESS;
}
