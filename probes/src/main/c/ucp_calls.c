// The transfers of a program that calls UCP itself. They are followed only in the monitor that is built for such a
// program, so that they cost an MPI nothing.
#include <stdlib.h>
#include <string.h>

#include "faults.h"
#include "log.h"

// From UCP's public header.
enum {
    HAS_OWN_REQUEST = 1,
    HAS_DATATYPE = 8,
    DATATYPE_WORD = 3,
    DATATYPE_CLASS_BITS = 3,
    BYTE_TYPE = 8,
    LAST_ERROR = -100
};

// This build has no MPI, nor the files that define these.
struct library mpi;

void list_mpi_variables(FILE *reply) { (void)reply; }

const char *set_mpi_variable(const char *name, const char *form, const char *text, FILE *reply) {
    (void)name, (void)form, (void)text, (void)reply;
    return "It has no MPI.";
}

bool prepare_history(void) { return true; }

void write_history(void) {}

void catch_errors(void) {}

void log_new_thread(void) {}

enum { UCP_BITS = 12, LAST_LOOK_AT_LANES = 1024 };

// An endpoint, a request or a call site.
struct handle {
    struct link link;
    void *row;
    // Of an endpoint.
    struct routes_row *route;
    struct path *path;
    int64_t transfers;
};

struct transfer {
    const char *call;
    word endpoint, count, datatype, parameters, tag, mask;
    bool receives;
};

static struct link *ucp_endpoints[1 << UCP_BITS], *ucp_requests[1 << UCP_BITS], *ucp_sites[1 << UCP_BITS];
static struct link *spare_requests;
static bool ucp_busy;
static THREAD_LOCAL word last_freed;

static void lock_ucp(void) {
    while (__atomic_test_and_set(&ucp_busy, __ATOMIC_ACQUIRE)) sched_yield();
}

static void unlock_ucp(void) { __atomic_clear(&ucp_busy, __ATOMIC_RELEASE); }

static bool follows_ucp(void) { return insides.without_mpi && monitor.process; }

static struct link **place_of(struct link **table, word key) { return link_to(&table[spread(key, UCP_BITS)], key); }

static struct handle *add_handle(struct link **place, word key, int table) {
    struct handle *handle = calloc(1, sizeof *handle);
    void *row = handle ? add_row(table) : NULL;
    if (!row) {
        free(handle);
        return NULL;
    }
    *handle = (struct handle){.link.handle = key, .row = row};
    link_into(place, &handle->link);
    return handle;
}

static struct sites_row *ucp_site(const char *call, word caller) {
    static int64_t last_site;
    struct module module;
    struct link **place = place_of(ucp_sites, caller);
    if (*place) return ((struct handle *)*place)->row;
    const struct handle *site = add_handle(place, caller, TABLE_SITES);
    if (!site) return NULL;
    struct sites_row *row = site->row;
    row->id = ++last_site;
    SET_TEXT(row->call, call);
    if (find_module(caller - 1, &module)) {
        row->module = list_module(&module);
        row->address = (int64_t)(caller - module.bias);
    }
    publish(row);
    return row;
}

// An endpoint that is made through a listener gets its lanes later, so they are looked at again, ever more rarely.
static void look_at_lanes(struct handle *endpoint, word caller) {
    char peer[32];
    struct path *path = ucx_path_of(endpoint->link.handle, endpoint->transfers > 0, caller);
    if (path == endpoint->path) return;
    endpoint->path = path;
    (void)snprintf(peer, sizeof peer, "%d-%d ", (int)endpoint->route->peer, (int)endpoint->route->peer);
    add_peer_word(path, peer);
}

STAND_IN(ucp_ep_create, worker, parameters, made, d, e, f) {
    static int last_endpoint;
    word status = next_function("ucp_ep_create", CALLER)(worker, parameters, made, d, e, f);
    if (!ucx_succeeded(status) || !follows_ucp()) return status;
    word key = *(const word *)made;
    lock_ucp();
    struct link **place = place_of(ucp_endpoints, key);
    // UCX gives a closed endpoint's address to a later one.
    struct link *former = *place;
    if (former) *place = former->next;
    free(former);
    struct routes_row *route = add_row(TABLE_ROUTES);
    struct handle *endpoint = route ? add_handle(place, key, TABLE_ENDPOINTS) : NULL;
    if (endpoint) {
        struct endpoints_row *row = endpoint->row;
        endpoint->route = route;
        row->peer = route->peer = ++last_endpoint;
        route->max_bytes = INT64_MAX;
        (void)snprintf(row->label, sizeof row->label, "endpoint %d", last_endpoint);
        publish(row);
        publish(route);
    } else {
        count_left_out(TABLE_ENDPOINTS, 1);
    }
    unlock_ucp();
    if (endpoint) look_at_lanes(endpoint, CALLER);
    return status;
}

static void list_request(word request, const struct transfer *transfer, struct queues_row now) {
    struct link **place = place_of(ucp_requests, request);
    if (!*place && spare_requests) {
        struct link *spare = spare_requests;
        spare_requests = spare->next;
        spare->handle = request;
        link_into(place, spare);
    }
    const struct handle *handle = *place ? (struct handle *)*place : add_handle(place, request, TABLE_QUEUES);
    if (!handle) {
        count_left_out(TABLE_QUEUES, 1);
        return;
    }
    now.kind = transfer->receives ? QUEUES_KIND_POSTED : QUEUES_KIND_SENDING;
    now.operation = transfer->receives ? QUEUES_OPERATION_RECEIVE : QUEUES_OPERATION_SEND;
    now.tag = (int64_t)transfer->tag;
    now.mask = (int64_t)transfer->mask;
    now.since = LOAD(monitor.now);
    now.root = -1;
    now.id = ++monitor.last_id;
    show_row(handle->row, &now, sizeof now);
}

static void record_transfer(struct transfer transfer, word request, word caller) {
    const uint32_t fields = transfer.parameters ? *(const uint32_t *)transfer.parameters : 0;
    word type = fields & HAS_DATATYPE ? ((const word *)transfer.parameters)[DATATYPE_WORD] : transfer.datatype;
    if (!type) type = BYTE_TYPE;
    bool is_contiguous = type % (1 << DATATYPE_CLASS_BITS) == 0;
    struct queues_row now = {.peer = ANY_PEER};
    now.bytes = is_contiguous ? (int64_t)(transfer.count * (type >> DATATYPE_CLASS_BITS)) : -1;
    lock_ucp();
    struct sites_row *site = ucp_site(transfer.call, caller);
    struct handle *endpoint = transfer.endpoint ? (struct handle *)*place_of(ucp_endpoints, transfer.endpoint) : NULL;
    if (site) site->calls++;
    now.site_id = site ? site->id : 0;
    if (endpoint) now.peer = endpoint->route->peer;
    if (endpoint && !transfer.receives) {
        endpoint->route->messages_sent++;
        endpoint->route->bytes_sent += is_contiguous ? now.bytes : 0;
    }
    // A callback may have freed the request already.
    if (request && request != last_freed && !(fields & HAS_OWN_REQUEST)) list_request(request, &transfer, now);
    int64_t transfers = endpoint ? ++endpoint->transfers : 0;
    unlock_ucp();
    if (transfers > 0 && transfers <= LAST_LOOK_AT_LANES && (transfers & (transfers - 1)) == 0) {
        look_at_lanes(endpoint, caller);
    }
}

typedef word ucp_function(word, word, word, word, word, word, word);

#define REAL_UCP(name)                                                                                                 \
    static function real;                                                                                              \
    if (!LOAD(real)) STORE(real, (function)next_function(#name, CALLER))

#define TRANSFER(name, ...)                                                                                            \
    EXPORT ucp_function stand_in_##name __asm__(#name);                                                                \
    word stand_in_##name(word a, word b, word c, word d, word e, word f, word g) {                                     \
        REAL_UCP(name);                                                                                                \
        last_freed = 0;                                                                                                \
        word request = ((ucp_function *)LOAD(real))(a, b, c, d, e, f, g);                                              \
        if (follows_ucp() && request < (word)LAST_ERROR) {                                                             \
            record_transfer((struct transfer){.call = #name, __VA_ARGS__}, request, CALLER);                           \
        }                                                                                                              \
        return request;                                                                                                \
    }

TRANSFER(ucp_tag_send_nbx, .endpoint = a, .count = c, .tag = d, .parameters = e)
TRANSFER(ucp_tag_send_sync_nbx, .endpoint = a, .count = c, .tag = d, .parameters = e)
TRANSFER(ucp_tag_send_nb, .endpoint = a, .count = c, .datatype = d, .tag = e)
TRANSFER(ucp_tag_send_sync_nb, .endpoint = a, .count = c, .datatype = d, .tag = e)
TRANSFER(ucp_tag_recv_nbx, .receives = true, .count = c, .tag = d, .mask = e, .parameters = f)
TRANSFER(ucp_tag_recv_nb, .receives = true, .count = c, .datatype = d, .tag = e, .mask = f)
TRANSFER(ucp_tag_msg_recv_nbx, .receives = true, .count = c, .parameters = e)
TRANSFER(ucp_am_send_nbx, .endpoint = a, .count = f, .parameters = g)
TRANSFER(ucp_stream_send_nbx, .endpoint = a, .count = c, .parameters = d)
TRANSFER(ucp_stream_recv_nbx, .receives = true, .endpoint = a, .count = c, .parameters = e)
TRANSFER(ucp_put_nbx, .endpoint = a, .count = c, .parameters = f)
TRANSFER(ucp_get_nbx, .receives = true, .endpoint = a, .count = c, .parameters = f)

static void forget_ucp_request(word request) {
    last_freed = request;
    lock_ucp();
    struct link **place = place_of(ucp_requests, request);
    struct link *entry = *place;
    if (entry) {
        *place = entry->next;
        hide(((struct handle *)entry)->row);
        link_into(&spare_requests, entry);
    }
    unlock_ucp();
}

static void close_ucp_endpoint(word key) {
    lock_ucp();
    const struct handle *endpoint = (struct handle *)*place_of(ucp_endpoints, key);
    if (endpoint) STORE(((struct endpoints_row *)endpoint->row)->state, ENDPOINTS_STATE_CLOSED);
    unlock_ucp();
}

#define ENDS(name, record)                                                                                             \
    STAND_IN(name, handle, b, c, d, e, f) {                                                                            \
        REAL_UCP(name);                                                                                                \
        if (follows_ucp()) record(handle);                                                                             \
        return ((any_function *)LOAD(real))(handle, b, c, d, e, f);                                                    \
    }

ENDS(ucp_request_free, forget_ucp_request)
ENDS(ucp_request_release, forget_ucp_request)
ENDS(ucp_ep_close_nbx, close_ucp_endpoint)
ENDS(ucp_ep_close_nb, close_ucp_endpoint)
