// Pending requests, each with a row in the table of queues, and the handles by which the program knows them.
#include <stdlib.h>

#include "monitor.h"

enum { REQUEST_BITS = 12, SLOTS = 64 };

// Libraries give one handle to all the sends that were complete at once.
static struct link *request_chains[1 << REQUEST_BITS];
static struct link *spare_requests;
// Programs make the same calls over and over, so a request that is done stays in its slot as it is.
static struct request slots[QUEUES_OPERATION_PROBE + 1][SLOTS];
static uint64_t generation = 1;

static struct link **request_chain(word handle) {
    if (RARELY(ring_is_closed)) open_ring();
    return &request_chains[spread(handle, REQUEST_BITS)];
}

static bool give_row(struct request *request) {
    request->row = request->row ? request->row : add_row(TABLE_QUEUES);
    return request->row != NULL;
}

static struct request *prepare(struct request *request, struct group *group, int operation) {
    group->references++;
    request->group = group;
    request->partner = NULL;
    request->generation = request->rests_in = 0;
    request->role = LISTED;
    request->operation = operation;
    request->persistent = false;
    request->active = true;
    request->row->operation = operation;
    request->row->context = group->context;
    return request;
}

// Gives nothing for an unknown group, or when the table is full.
struct request *new_request(struct group *group, int operation) {
    if (!group) return NULL;
    struct request *request = (struct request *)spare_requests;
    if (request) {
        spare_requests = request->link.next;
    } else if ((request = calloc(1, sizeof *request)) == NULL || !give_row(request)) {
        free(request);
        lose_count();
        return NULL;
    }
    return prepare(request, group, operation);
}

static APART void recycle(struct request *request) {
    release_group(request->group);
    request->group = NULL;
    if ((word)request - (word)slots >= sizeof slots) link_into(&spare_requests, &request->link);
}

static struct request *slot_for(int operation, struct arguments arguments) {
    struct request *slot = &slots[operation][((unsigned)arguments.peer * 5 + (unsigned)arguments.tag * 9) % SLOTS];
    // The compiler would otherwise work the address out anew for each use.
    __asm__("" : "+r"(slot));
    return slot;
}

struct request *rested_request(int operation, struct arguments wanted) {
    struct request *slot = slot_for(operation, wanted);
    if (RARELY(slot->rests_in != generation || !has_arguments(&slot->arguments, wanted))) return NULL;
    slot->rests_in = 0;
    return slot;
}

// Where the slot is taken by a pending request, this gives one that is used only once.
struct request *repeatable_request(int operation, struct arguments arguments) {
    struct group *group = group_of(handle_of((word)arguments.comm));
    struct request *slot = slot_for(operation, arguments);
    if (!group || (slot->group && !slot->rests_in) || !give_row(slot)) return new_request(group, operation);
    if (slot->group) recycle(slot);
    prepare(slot, group, operation);
    slot->arguments = arguments;
    slot->generation = generation;
    return slot;
}

// Gives one that has yet to be started, for a message like the original's.
struct request *copy_request(const struct request *original, int64_t since) {
    struct request *copy = new_request(original->group, original->operation);
    if (!copy) return NULL;
    struct queues_row row = *original->row;
    row.stamp = copy->row->stamp;
    row.since = since;
    row.ordinal = -1;
    *copy->row = row;
    copy->tally = original->tally;
    return copy;
}

// The handle of a group or a type that is freed may come to stand for another.
void forget_handles(void) {
    generation++;
    drop_ring();
    forget_type_sizes();
}

static void rest_request(struct request *request) {
    hide(request->row);
    request->rests_in = request->generation;
}

static void release_part(struct request *request) {
    rest_request(request);
    if (RARELY(!request->generation)) recycle(request);
}

APART void release_request(struct request *request) {
    if (!request) return;
    if (request->partner) release_part(request->partner);
    release_part(request);
}

struct request *paired(struct request *receive, struct request *send) {
    if (receive && send) {
        receive->partner = send;
        receive->generation = 0;
        return receive;
    }
    release_request(receive);
    release_request(send);
    return NULL;
}

static void mark_start(const struct sites_row *site, struct request *request) {
    struct queues_row *row = request->row;
    int64_t now = LOAD(monitor.now);
    row->id = ++monitor.last_id;
    UPDATE(row->since, now);
    UPDATE(row->site_id, site->id);
    if (request->operation > QUEUES_OPERATION_SYNCHRONOUS_SEND) return;
    describe_last_send(row, request->tally.bucket);
    count_send(row, &request->tally);
}

static void start_part(const struct sites_row *site, struct request *request) {
    if (!request || request->role == IDLE) return;
    mark_start(site, request);
    if (request->operation == QUEUES_OPERATION_COLLECTIVE) count_collective(request);
    if (request->role != COUNTED) publish(request->row);
}

static APART void start_parts(const struct sites_row *site, struct request *request) {
    start_part(site, request);
    if (request) start_part(site, request->partner);
}

void start_request(struct call *call, struct request *request) {
    if (RARELY(!request || !request->generation)) {
        start_parts(call->site, request);
    } else {
        mark_start(call->site, request);
        publish(request->row);
    }
}

static APART void complete_parts(struct request *request, const MPI_Status *status) {
    if (request->operation == QUEUES_OPERATION_RECEIVE && request->role == LISTED && request->active) {
        count_receive(request, status);
    }
    if (request->persistent) {
        hide(request->row);
        request->active = false;
        put_request(request);
    } else {
        release_request(request);
    }
}

// The status is the first part's, and may be missing.
void complete_request(struct request *request, const MPI_Status *status) {
    if (RARELY(!request->generation)) {
        complete_parts(request, status);
        return;
    }
    if (request->operation == QUEUES_OPERATION_RECEIVE) count_plain_receive(request, status);
    rest_request(request);
}

void put_request(struct request *request) { link_into(request_chain(request->link.handle), &request->link); }

// A request is out of the table during a wait, since another thread may get its handle as soon as it completes.
struct request *take_request(word handle) {
    struct link **place = link_to(request_chain(handle), handle);
    struct link *found = *place;
    if (found) *place = found->next;
    return (struct request *)found;
}

static struct request *request_at(word place) {
    word handle = HANDLE_AT(MPI_Request, place);
    return (struct request *)*link_to(request_chain(handle), handle);
}

static void put_under(word place, struct request *request) {
    word handle = HANDLE_AT(MPI_Request, place);
    UPDATE(request->link.handle, handle);
    link_into(request_chain(handle), &request->link);
}

void track(struct call *call, word place) {
    if (RARELY(!call->own)) return;
    start_request(call, call->own);
    put_under(place, call->own);
}

void keep_persistent(struct request *request, word place) {
    if (!request) return;
    request->persistent = true;
    request->active = false;
    request->generation = 0;
    put_under(place, request);
}

void start_persistent(struct call *call, int count, word places) {
    for (int i = 0; i < count; i++) {
        struct request *request = request_at(places + (word)i * sizeof(MPI_Request));
        if (!request || request->active) continue;
        request->active = true;
        request->row->operation = request->operation;
        start_request(call, request);
    }
}

void cancel_request(word place) { note_cancel(place ? request_at(place) : NULL); }

COLD void note_cancel(struct request *request) {
    if (!request || !request->active || request->role == IDLE) return;
    if (request->operation == QUEUES_OPERATION_RECEIVE && !request->partner) {
        STORE(request->row->operation, QUEUES_OPERATION_CANCELLED);
        request->generation = 0;
    } else {
        lose_count();
    }
}

// A receive that is freed while pending goes on, and nothing will say when it takes a message.
void free_request(struct call *call, word place) {
    struct request *request = place ? take_request(HANDLE_AT(MPI_Request, place)) : NULL;
    if (!request) return;
    request->persistent = false;
    int done = 0;
    MPI_Status status;
    if (request->active && request->role == LISTED && request->operation == QUEUES_OPERATION_RECEIVE) {
        unlock(call->locked);
        mpi.request_status((MPI_Request)request->link.handle, &done, &status);
        lock(call->locked);
        if (!done) lose_count();
    }
    if (done) {
        complete_request(request, &status);
    } else {
        release_request(request);
    }
}
