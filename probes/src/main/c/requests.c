// Pending requests, each with a row in the table of queues, and the handles by which the program knows them.
#include <stdlib.h>

#include "monitor.h"

enum { REQUEST_BITS = 12, MAX_RESTING = 64 };

// Libraries give one handle to all the sends that were complete at once.
static struct link *request_chains[1 << REQUEST_BITS];
static struct link *spare_requests;
static struct request *resting[MAX_RESTING];
static uint64_t generation;

static struct link **request_chain(word handle) { return &request_chains[spread(handle, REQUEST_BITS)]; }

static COLD struct request *make_request(void) {
    struct queues_row *row = add_row(TABLE_QUEUES);
    struct request *request = row ? calloc(1, sizeof *request) : NULL;
    if (request) {
        request->row = row;
    } else {
        lose_count();
    }
    return request;
}

// Gives nothing for an unknown group, or when the table is full.
struct request *new_request(struct group *group, int operation) {
    if (!group) return NULL;
    struct request *request = (struct request *)spare_requests;
    if (request) {
        spare_requests = request->link.next;
    } else if ((request = make_request()) == NULL) {
        return NULL;
    }
    group->references++;
    request->group = group;
    request->partner = NULL;
    request->rest = NULL;
    request->role = LISTED;
    request->arguments.operation = operation;
    request->persistent = false;
    request->active = true;
    request->row->operation = operation;
    request->row->context = group->context;
    return request;
}

static __attribute__((noinline)) void recycle(struct request *request) {
    release_group(request->group);
    link_into(&spare_requests, &request->link);
}

static struct request **rest_for(struct arguments arguments) {
    return &resting[((unsigned)arguments.peer * 7 + (unsigned)arguments.tag * 11 + (unsigned)arguments.operation * 16) %
                    MAX_RESTING];
}

// Programs make the same calls over and over, so a request that is done is kept as it is.
struct request *rested_request(struct arguments wanted) {
    struct request **rest = rest_for(wanted);
    struct request *request = *rest;
    if (RARELY(!request)) return NULL;
    *rest = NULL;
    const struct arguments *own = &request->arguments;
    if (RARELY(own->comm != wanted.comm || own->type != wanted.type || own->count != wanted.count ||
               own->peer != wanted.peer || own->tag != wanted.tag || own->operation != wanted.operation ||
               request->generation != generation)) {
        recycle(request);
        return NULL;
    }
    return request;
}

void let_rest(struct request *request, struct arguments arguments) {
    request->arguments = arguments;
    request->generation = generation;
    request->rest = rest_for(arguments);
}

// The handle of a group or a type that is freed may come to stand for another.
void forget_handles(void) {
    generation++;
    forget_type_sizes();
}

static void release_part(struct request *request) {
    hide(request->row);
    if (RARELY(!request->rest || *request->rest)) {
        recycle(request);
    } else {
        *request->rest = request;
    }
}

void release_request(struct request *request) {
    if (!request) return;
    if (RARELY(request->partner)) release_part(request->partner);
    release_part(request);
}

struct request *paired(struct request *receive, struct request *send) {
    if (receive && send) {
        receive->partner = send;
        receive->rest = NULL;
        return receive;
    }
    release_request(receive);
    release_request(send);
    return NULL;
}

static void start_part(const struct sites_row *site, struct request *request) {
    struct queues_row *row = request->row;
    if (RARELY(request->role == IDLE)) return;
    row->id = ++monitor.last_id;
    row->since = LOAD(monitor.now);
    row->site_id = site->id;
    if (row->kind == QUEUES_KIND_SENDING) {
        count_send(request);
    } else if (RARELY(row->operation == QUEUES_OPERATION_COLLECTIVE)) {
        count_collective(request);
    }
    if (!RARELY(request->role == COUNTED)) publish(row);
}

void start_request(struct call *call, struct request *request) {
    if (!request) return;
    start_part(call->site, request);
    if (RARELY(request->partner)) start_part(call->site, request->partner);
}

// The status is the first part's, and may be missing.
void complete_request(struct request *request, const MPI_Status *status) {
    if (request->arguments.operation == QUEUES_OPERATION_RECEIVE && request->role == LISTED && request->active) {
        count_receive(request, status);
    }
    if (RARELY(request->persistent)) {
        hide(request->row);
        request->active = false;
        put_request(request);
    } else {
        release_request(request);
    }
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

void track(struct call *call, struct request *request, word place) {
    if (!request) return;
    start_request(call, request);
    request->link.handle = HANDLE_AT(MPI_Request, place);
    put_request(request);
}

void keep_persistent(struct request *request, word place) {
    if (!request) return;
    request->persistent = true;
    request->active = false;
    request->rest = NULL;
    request->link.handle = HANDLE_AT(MPI_Request, place);
    put_request(request);
}

void start_persistent(struct call *call, int count, word places) {
    for (int i = 0; i < count; i++) {
        struct request *request = request_at(places + (word)i * sizeof(MPI_Request));
        if (!request || request->active) continue;
        request->active = true;
        request->row->operation = request->arguments.operation;
        start_request(call, request);
    }
}

void cancel_request(word place) { note_cancel(place ? request_at(place) : NULL); }

COLD void note_cancel(struct request *request) {
    if (!request || !request->active || request->role == IDLE) return;
    if (request->arguments.operation == QUEUES_OPERATION_RECEIVE && !request->partner) {
        STORE(request->row->operation, QUEUES_OPERATION_CANCELLED);
        request->rest = NULL;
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
    if (request->active && request->role == LISTED && request->arguments.operation == QUEUES_OPERATION_RECEIVE) {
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
