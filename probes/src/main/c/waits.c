// Blocking calls, and the families of MPI_Wait, MPI_Test and MPI_Iprobe.
#include <stdlib.h>

#include "monitor.h"

void block_on(struct call *call, struct request *request) {
    call->own = request;
    start_request(call, request);
    open_wait(call, request && request->role == COUNTED ? WAITS_MODE_UNKNOWN : WAITS_MODE_ALL);
    await(call, request);
}

void unblock(struct call *call, word status) {
    if (call->own) complete_request(call->own, (const MPI_Status *)status);
}

// Only the status tells whose message a wildcard took, and how long it was.
word status_for(word status, MPI_Status *spare) { return status == (word)MPI_STATUS_IGNORE ? (word)spare : status; }

word statuses_for(struct call *call, word statuses) {
    return statuses == (word)MPI_STATUSES_IGNORE && call->held ? (word)call->thread->statuses : statuses;
}

static COLD bool make_room(struct thread *thread, int count) {
    free(thread->held);
    free(thread->statuses);
    thread->held = calloc((size_t)count, sizeof(struct request *));
    thread->statuses = calloc((size_t)count, sizeof *thread->statuses);
    thread->room = thread->held && thread->statuses ? count : 0;
    if (!thread->room) lose_count();
    return thread->room > 0;
}

void wait_for(struct call *call, int mode, int count, word places) {
    struct thread *thread = call->thread;
    // A test of requests that are all done neither starts a poll nor ends one.
    call->polls = mode == WAITS_MODE_POLLING;
    if (RARELY(!places || count <= 0 || (count > thread->room && !make_room(thread, count)))) return;
    call->held = call->unsettled = count;
    if (!call->polls) open_wait(call, mode);
    struct request **held = thread->held;
    for (int i = 0; i < count; i++) {
        word handle = HANDLE_AT(MPI_Request, places + (word)i * sizeof(MPI_Request));
        struct request *request = take_request(handle);
        UPDATE(held[i], request);
        if (RARELY(!request || !request->generation) && (request ? !request->active : handle == mpi.no_request))
            continue;
        if (!call->waits) open_wait(call, mode);
        await(call, request);
    }
}

static void settle_one(struct call *call, struct request *request, const MPI_Status *status) {
    if (RARELY(!request)) return;
    // MPICH 4 leaves the status of MPI_Isendrecv unset.
    if (RARELY(!request->generation) && request->partner) status = NULL;
    // Another thread may have cancelled it during the wait, when it was not in the table.
    if (RARELY(call->locked) && status && was_cancelled(status)) note_cancel(request);
    complete_request(request, status);
}

// Completes the requests that the indices name, or without them all. The statuses are in that order.
void settle(struct call *call, int done, word indices, word statuses) {
    if (done <= 0) return;
    struct request **held = call->thread->held;
    const MPI_Status *status = (const MPI_Status *)statuses;
    if (!indices) {
        if (call->waits) call->polls = false;
        for (int i = 0; i < call->held; i++) settle_one(call, held[i], status + i);
        call->unsettled = 0;
        return;
    }
    for (int i = 0; i < done; i++) {
        int index = ((const int *)indices)[i];
        if (index < 0 || index >= call->held) continue;
        if (call->waits) call->polls = false;
        settle_one(call, held[index], status + i);
        held[index] = NULL;
        call->unsettled--;
    }
}

// After an error it is not known which of the handles still stand for their requests.
APART void put_back(struct request *const *held, int count, bool failed) {
    // In reverse, so that requests which share a handle keep their order.
    for (int i = count - 1; i >= 0; i--) {
        struct request *request = held[i];
        if (request && failed) {
            release_request(request);
        } else if (request) {
            put_request(request);
        }
    }
}

void peek_at(struct call *call, word request) {
    MPI_Request handle = (MPI_Request)request;
    wait_for(call, WAITS_MODE_POLLING, 1, (word)&handle);
}

static bool has_same_tag(const struct queues_row *one, const struct queues_row *other) {
    return one->context == other->context && one->tag == other->tag && one->mask == other->mask;
}

static void keep_probe(struct call *call, struct request *probe) {
    struct thread *thread = call->thread;
    for (int i = 0; probe && i < thread->probe_count; i++) {
        struct queues_row *kept = thread->probes[i]->row;
        if (!has_same_tag(kept, probe->row)) continue;
        // A loop over more sources than there is room for is as good as a probe for any.
        if (kept->peer != probe->row->peer && thread->probe_count == MAX_PROBES) kept->peer = ANY_PEER;
        if (kept->peer != probe->row->peer && kept->peer != ANY_PEER) continue;
        release_request(probe);
        return;
    }
    if (probe && thread->probe_count < MAX_PROBES) {
        probe->generation = 0;
        probe->row->operation = QUEUES_OPERATION_PROBE;
        thread->probes[thread->probe_count++] = probe;
        start_request(call, probe);
        await(call, probe);
    } else {
        release_request(probe);
        await(call, NULL);
    }
}

// After MPI_Iprobe or MPI_Improbe, which takes the message that it finds.
void probed(struct call *call, struct request *probe, bool found, word status) {
    if (!found) {
        keep_probe(call, probe);
        return;
    }
    call->polls = false;
    if (probe) complete_request(probe, (const MPI_Status *)status);
}

void forget_probes(struct thread *thread) {
    while (thread->probe_count > 0) release_request(thread->probes[--thread->probe_count]);
}
