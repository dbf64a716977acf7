/*
 * Floe's own loops, written against UCX. ucx_perftest reads the clock for every operation, and between a receive and
 * its answer; this reads it as floe perf does. Usage: ucp [TEST BYTES COUNT WINDOW]...
 */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

enum { MOST_IN_FLIGHT = 32 };

static const ucp_request_param_t plain;
static ucp_context_h context;
static ucp_worker_h worker;
static ucp_ep_h peer;
static int side_channel, leads;

static void check(ucs_status_t status) {
    if (status == UCS_OK) return;
    fprintf(stderr, "ucp: %s\n", ucs_status_string(status));
    exit(1);
}

static double nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static void await(ucs_status_ptr_t request) {
    if (!UCS_PTR_IS_PTR(request)) return check(UCS_PTR_STATUS(request));
    while (ucp_request_check_status(request) == UCS_INPROGRESS) ucp_worker_progress(worker);
    check(ucp_request_check_status(request));
    ucp_request_free(request);
}

/* Gives the peer's bytes for these. They last until the next call. */
static void *exchange(const void *own, size_t length) {
    static char theirs[1 << 16];
    if (send(side_channel, own, length, 0) < 0) exit(1);
    while (recv(side_channel, theirs, sizeof theirs, MSG_DONTWAIT) < 0) ucp_worker_progress(worker);
    return theirs;
}

static char *allocate(size_t bytes, ucp_mem_h *memory) {
    ucp_mem_map_params_t wanted = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_FLAGS,
        .length = bytes,
        .flags = UCP_MEM_MAP_ALLOCATE};
    ucp_mem_attr_t got = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    check(ucp_mem_map(context, &wanted, memory));
    check(ucp_mem_query(*memory, &got));
    return memset(got.address, 0, bytes);
}

static int by_value(const void *a, const void *b) {
    return (*(double *) a > *(double *) b) - (*(double *) a < *(double *) b);
}

static struct {
    char *out, *in;
    size_t bytes;
    uint64_t remote;
    ucp_rkey_h key;
    char round;
} at;

static void send_one(int put) {
    at.out[at.bytes - 1] = at.round;
    if (put) await(ucp_put_nbx(peer, at.out, at.bytes, at.remote, at.key, &plain));
    else await(ucp_tag_send_nbx(peer, at.out, at.bytes, 1, &plain));
}

static double ping_pong(int put, long count) {
    double *times = malloc(count * sizeof *times), last = nanos();
    for (long i = 0; i < count; i++) {
        at.round++;
        if (leads) {
            send_one(put);
            double now = nanos();
            times[i] = (now - last) / 2;
            last = now;
        }
        if (put) while (((volatile char *) at.in)[at.bytes - 1] != at.round) continue;
        else await(ucp_tag_recv_nbx(worker, at.in, at.bytes, 1, -1, &plain));
        if (!leads) send_one(put);
    }
    if (leads) qsort(times, count, sizeof *times, by_value);
    double median = leads ? times[count / 2] : 0;
    free(times);
    return median;
}

static double stream(long count, int window) {
    ucs_status_ptr_t requests[MOST_IN_FLIGHT];
    long windows = (count + window - 1) / window;
    double start = nanos();
    for (long done = 0; done < windows; done++) {
        for (int i = 0; i < window; i++) {
            requests[i] = leads ? ucp_tag_send_nbx(peer, at.out, at.bytes, 1, &plain)
                                : ucp_tag_recv_nbx(worker, at.in, at.bytes, 1, -1, &plain);
        }
        for (int i = 0; i < window; i++) await(requests[i]);
        if (leads) nanos();
    }
    await(leads ? ucp_tag_recv_nbx(worker, NULL, 0, 0, -1, &plain) : ucp_tag_send_nbx(peer, NULL, 0, 0, &plain));
    return (nanos() - start) / (windows * window);
}

static double fetch_and_add(long count) {
    uint64_t one = 1, old;
    ucp_request_param_t fetching = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER,
        .datatype = ucp_dt_make_contig(sizeof one),
        .reply_buffer = &old};
    double start = nanos();
    for (long i = 0; leads && i < count; i++)
        await(ucp_atomic_op_nbx(peer, UCP_ATOMIC_OP_ADD, &one, 1, at.remote, at.key, &fetching));
    return (nanos() - start) / count;
}

static double run(const char *test, long count, int window) {
    exchange("", 1);
    if (!strcmp(test, "tag_bw")) return stream(count, window);
    if (!strcmp(test, "ucp_fadd")) return fetch_and_add(count);
    return ping_pong(!strcmp(test, "ucp_put_lat"), count);
}

static void measure(const char *test, size_t bytes, long count, int window) {
    ucp_mem_h out, in;
    void *key;
    size_t key_bytes;
    at.bytes = bytes;
    at.round = 0;
    at.out = allocate(bytes, &out);
    at.in = allocate(bytes, &in);
    at.remote = *(uint64_t *) exchange(&at.in, sizeof at.in);
    check(ucp_rkey_pack(context, in, &key, &key_bytes));
    check(ucp_ep_rkey_unpack(peer, exchange(key, key_bytes), &at.key));
    run(test, count / 4 + 1, window);
    double each = run(test, count, window);
    if (leads) printf("%s %zu %.2f\n", test, bytes, each);
    exchange("", 1);
}

static void connect_to_peer(int remote_memory) {
    ucp_params_t features = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_TAG | UCP_FEATURE_RMA};
    if (remote_memory) features.features |= UCP_FEATURE_AMO64;
    ucp_worker_params_t single = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE};
    ucp_address_t *address;
    size_t length;
    check(ucp_init(&features, NULL, &context));
    check(ucp_worker_create(context, &single, &worker));
    check(ucp_worker_get_address(worker, &address, &length));
    ucp_ep_params_t to = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS, .address = exchange(address, length)};
    check(ucp_ep_create(worker, &to, &peer));
    await(ucp_ep_flush_nbx(peer, &plain));
}

int main(int count, char **words) {
    int pair[2], status = 0;
    if (count < 5 || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, pair) < 0) return 2;
    leads = fork() != 0;
    if (!leads) prctl(PR_SET_PDEATHSIG, SIGKILL);
    side_channel = pair[leads];
    close(pair[!leads]);
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(!leads, &core);
    sched_setaffinity(0, sizeof core, &core);
    connect_to_peer(!strncmp(words[1], "ucp_", 4));
    for (int i = 1; i + 3 < count; i += 4) measure(words[i], atol(words[i + 1]), atol(words[i + 2]), atoi(words[i + 3]));
    fflush(stdout);
    if (leads) wait(&status);
    _exit(status != 0);
}
