// Describes sends, receives and collectives, and counts them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "monitor.h"

enum { TYPE_BITS = 5, UNKNOWN_BYTES = -1 };

struct peer {
    struct routes_row *route;
    struct envelopes_row *buckets[ENVELOPE_BUCKETS];
};

static struct peer **peers;
static struct collectives_row *last_collectives[COLLECTIVES_CAPACITY];
static unsigned collective_count;

static struct {
    word type;
    int64_t bytes;
} type_sizes[1 << TYPE_BITS];

bool prepare_messages(int size) {
    for (int i = 0; i < COLLECTIVES_CAPACITY; i++) last_collectives[i] = add_row(TABLE_COLLECTIVES);
    peers = calloc((size_t)size, sizeof(struct peer *));
    return peers && last_collectives[COLLECTIVES_CAPACITY - 1];
}

#ifdef OPEN_MPI
static bool may_be_type(word type) { return type != 0; }
int64_t bytes_in(const MPI_Status *status) { return (int64_t)status->_ucount; }
bool was_cancelled(const MPI_Status *status) { return status->_cancelled; }
#else
// MPICH's ABI fixes the bits of a handle that tell its kind, and the fields of a status.
static bool may_be_type(word type) { return (type & 0x3c000000) == 0x0c000000; }
int64_t bytes_in(const MPI_Status *status) {
    return (int64_t)((uint64_t)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 | (uint32_t)status->count_lo);
}
bool was_cancelled(const MPI_Status *status) { return status->count_hi_and_cancelled & 1; }
#endif

// A wrong type must fail in the program's own call, not here.
static COLD int64_t ask_type_size(word type) {
    MPI_Count bytes = 0;
    bool known = type != mpi.no_type && may_be_type(type) && mpi.type_size((MPI_Datatype)type, &bytes) == MPI_SUCCESS;
    return known ? bytes : UNKNOWN_BYTES;
}

static int64_t bytes_of(int64_t count, word argument) {
    if (count <= 0) return count < 0 ? UNKNOWN_BYTES : 0;
    word type = handle_of(argument);
    size_t slot = spread(type, TYPE_BITS);
    if (type_sizes[slot].type != type) {
        type_sizes[slot].bytes = ask_type_size(type);
        type_sizes[slot].type = type;
    }
    int64_t bytes = 0;
    return type_sizes[slot].bytes < 0 || __builtin_mul_overflow(count, type_sizes[slot].bytes, &bytes) ? UNKNOWN_BYTES
                                                                                                       : bytes;
}

void forget_type_sizes(void) { memset(type_sizes, 0, sizeof type_sizes); }

// Gives the rank in MPI_COMM_WORLD, or -1.
static int world_rank(const struct group *group, int peer) {
    const struct members *members = group->members;
    return peer >= 0 && peer < members->peer_count ? members->ranks[members->first_peer + peer] : -1;
}

static struct peer *add_peer(int64_t rank) {
    static struct routes_row unlisted;
    struct peer *peer = calloc(1, sizeof *peer);
    if (!peer) return NULL;
    struct endpoints_row *endpoint = add_row(TABLE_ENDPOINTS);
    peer->route = endpoint ? add_row(TABLE_ROUTES) : NULL;
    if (peer->route) {
        endpoint->peer = peer->route->peer = rank;
        (void)snprintf(endpoint->label, sizeof endpoint->label, "rank %d", (int)rank);
        peer->route->max_bytes = INT64_MAX;
        publish(endpoint);
        publish(peer->route);
    } else {
        count_left_out(TABLE_ENDPOINTS, 1);
        peer->route = &unlisted;
    }
    return peer;
}

static COLD struct envelopes_row *add_bucket(int64_t rank, int bucket) {
    if (!peers[rank]) peers[rank] = add_peer(rank);
    struct envelopes_row *row = peers[rank] ? add_row(TABLE_ENVELOPES) : NULL;
    if (!row) {
        lose_count();
        return NULL;
    }
    row->peer = rank;
    row->bucket = bucket;
    publish(row);
    peers[rank]->buckets[bucket] = row;
    return row;
}

// The bucket and the hash are EnvelopeSchema's.
static struct tally tally_for(int64_t rank, int64_t context, int64_t tag) {
    static struct envelopes_row unlisted_bucket;
    static struct routes_row unlisted_route;
    int index = (int)((context >> 1) + tag) & (ENVELOPE_BUCKETS - 1);
    struct envelopes_row *bucket = peers[rank] ? peers[rank]->buckets[index] : NULL;
    if (!bucket) bucket = add_bucket(rank, index);
    if (!bucket) return (struct tally){&unlisted_bucket, &unlisted_route, 0};
    return (struct tally){bucket, peers[rank]->route, mix((uint64_t)context + ((uint64_t)tag << 32), (uint64_t)tag)};
}

// The request's row must be hidden.
void describe_message(struct request *request, struct arguments arguments) {
    struct queues_row *row = request->row;
    bool sends = request->operation <= QUEUES_OPERATION_SYNCHRONOUS_SEND;
    bool any_tag = !sends && arguments.tag == MPI_ANY_TAG;
    row->kind = sends ? QUEUES_KIND_SENDING : QUEUES_KIND_POSTED;
    row->peer = world_rank(request->group, arguments.peer);
    row->tag = any_tag ? 0 : arguments.tag;
    row->mask = any_tag ? 0 : -1;
    row->bytes = bytes_of(arguments.count, (word)arguments.type);
    // A peer that is out of range makes the call fail.
    if (row->peer < 0 && (sends || arguments.peer != MPI_ANY_SOURCE)) {
        request->role = IDLE;
        request->generation = 0;
    }
    request->tally = row->peer < 0 || any_tag ? (struct tally){0} : tally_for(row->peer, row->context, arguments.tag);
}

static APART __attribute__((flatten)) struct request *new_message(int operation, int64_t count, word type, word peer,
                                                                  word tag, word comm) {
    struct arguments arguments = arguments_of(count, type, peer, tag, comm);
    struct request *request = repeatable_request(operation, arguments);
    if (request) describe_message(request, arguments);
    return request;
}

struct request *message(int operation, int64_t count, word type, word peer, word tag, word comm) {
    struct request *request = rested_request(operation, arguments_of(count, type, peer, tag, comm));
    return RARELY(!request) ? new_message(operation, count, type, peer, tag, comm) : request;
}

struct request *buffered(struct request *send) {
    if (!send || send->role != LISTED) return send;
    send->role = COUNTED;
    send->generation = 0;
    return send;
}

// In an intercommunicator the sides name the root differently, and some ranks may pass anything as the type.
struct request *collective(word comm, word root, int64_t count, word type) {
    struct request *request = new_request(group_of(comm), QUEUES_OPERATION_COLLECTIVE);
    if (!request) return NULL;
    struct queues_row *row = request->row;
    bool inter = request->group->members->side != 0;
    row->kind = QUEUES_KIND_POSTED;
    row->peer = ANY_PEER;
    row->tag = row->mask = 0;
    row->root = inter ? -1 : (int)root;
    row->bytes = inter && count != 0 ? UNKNOWN_BYTES : bytes_of(count, type);
    return request;
}

// The root has one count and type that mean something, and the others have another.
struct request *gathering(word comm, word root, int64_t count, word type, int64_t root_count, word root_type) {
    const struct group *group = group_of(comm);
    bool is_root = group && group->members->own_index == (int)root;
    return collective(comm, root, is_root ? root_count : count, is_root ? root_type : type);
}

// The collective that frees a window or a file.
struct request *closing(struct call *call, word handle) {
    call->freed = group_of(handle);
    return collective(handle, NO_ROOT, UNKNOWN_BYTES, 0);
}

APART void count_collective(struct request *request) {
    struct queues_row *started = request->row;
    struct collectives_row *row = last_collectives[collective_count++ % COLLECTIVES_CAPACITY];
    started->ordinal = request->group->row->sequence + 1;
    edit(row);
    row->context = started->context;
    row->sequence = started->ordinal;
    row->root = started->root;
    row->bytes = started->bytes;
    row->site_id = started->site_id;
    publish(row);
    STORE(request->group->row->sequence, started->ordinal);
}

static int64_t plus(int64_t sum, uint64_t more) { return (int64_t)((uint64_t)sum + more); }

// These rows change without their stamp. Sums that a reader catches half changed explain no set of messages.
void describe_last_send(const struct queues_row *send, struct envelopes_row *row) {
    UPDATE(row->last_at, send->since);
    UPDATE(row->last_site_id, send->site_id);
    UPDATE(row->last_context, send->context);
    UPDATE(row->last_tag, send->tag);
    UPDATE(row->last_bytes, send->bytes);
}

void count_send(struct queues_row *send, const struct tally *tally) {
    struct envelopes_row *row = tally->bucket;
    send->ordinal = ++row->sent;
    row->sent_tags = plus(row->sent_tags, (uint64_t)send->tag);
    row->sent_hashes = plus(row->sent_hashes, tally->hash);
    tally->route->messages_sent++;
    if (!RARELY(send->bytes < 0)) tally->route->bytes_sent += send->bytes;
}

void add_received(const struct tally *tally, int64_t tag, int64_t bytes) {
    struct envelopes_row *row = tally->bucket;
    row->received++;
    row->received_tags = plus(row->received_tags, (uint64_t)tag);
    row->received_hashes = plus(row->received_hashes, tally->hash);
    tally->route->messages_received++;
    if (!RARELY(bytes < 0)) tally->route->bytes_received += bytes;
}

static APART void count_by_status(const struct request *receive, const MPI_Status *status) {
    const struct queues_row *posted = receive->row;
    if (status && posted->operation == QUEUES_OPERATION_CANCELLED && was_cancelled(status)) return;
    int64_t source = posted->peer == ANY_PEER && status ? world_rank(receive->group, status->MPI_SOURCE) : posted->peer;
    int64_t tag = posted->mask == 0 && status ? status->MPI_TAG : posted->tag;
    if (source < 0 || !status) {
        lose_count();
    } else {
        struct tally tally = tally_for(source, posted->context, tag);
        add_received(&tally, tag, bytes_in(status));
    }
}

// For one that has not been cancelled.
void count_plain_receive(const struct request *receive, const MPI_Status *status) {
    if (RARELY(!receive->tally.bucket)) {
        count_by_status(receive, status);
    } else {
        add_received(&receive->tally, receive->row->tag, status ? bytes_in(status) : receive->row->bytes);
    }
}

void count_receive(const struct request *receive, const MPI_Status *status) {
    if (receive->row->operation == QUEUES_OPERATION_CANCELLED) {
        count_by_status(receive, status);
    } else {
        count_plain_receive(receive, status);
    }
}
