// UCX's contexts, workers and endpoints, as they are made and closed.
#include <stdlib.h>
#include <string.h>

#include "insides.h"
#include "observers.h"

// The releases whose layouts and private functions are known. Each layout is still checked before it is read.
enum { FIRST_KNOWN_MINOR = 13, LAST_KNOWN_MINOR = 22 };

// From the public headers of UCP and UCT.
enum { ENDPOINT_HAS_ADDRESS = 1, INTERFACE_HAS_DEVICE = 4, INTERFACE_TRANSPORT_WORD = 18 };

enum { ADDRESS_WORD_BYTES = 16 };

static int open_contexts;

bool is_known_ucx(word caller) {
    unsigned version[3] = {0, 0, 0};
    word ask = next_symbol("ucp_get_version", caller);
    if (!ask) return false;
    ((any_function *)ask)((word)&version[0], (word)&version[1], (word)&version[2], 0, 0, 0);
    bool known = version[0] == 1 && version[1] >= FIRST_KNOWN_MINOR && version[1] <= LAST_KNOWN_MINOR;
    pthread_mutex_lock(&insides.lock);
    (void)snprintf(insides.row.ucx_version, sizeof insides.row.ucx_version, "%u.%u.%u", version[0] % 1000,
                   version[1] % 1000, version[2] % 1000);
    insides.ucx_minor = (int)version[1];
    if (!known) insides.row.pools = LIBRARIES_POOLS_UNKNOWN_VERSION;
    pthread_mutex_unlock(&insides.lock);
    return known;
}

static void start_without_mpi(void) {
    if (next_symbol("PMPI_Init", 0) || !start_state(NULL)) return;
    insides.without_mpi = true;
    monitor.now = epoch_millis();
    // A tagged message has no known source, so nothing can be matched.
    lose_count();
    STORE(monitor.process->stage, PROCESS_STAGE_CLOSED);
    start_insides();
    start_ticker();
    start_faults();
    works_for_library = false;
}

// A program without MPI is watched from its first use of UCP, and counts as closed while it has no context.
static void count_contexts(int change) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_without_mpi);
    int count = __atomic_add_fetch(&open_contexts, change, __ATOMIC_RELAXED);
    if (insides.without_mpi && monitor.process) {
        STORE(monitor.process->stage, count > 0 ? PROCESS_STAGE_JOINED : PROCESS_STAGE_CLOSED);
    }
}

// Opening and closing load and unload UCX's modules, and so change its variables.
static word call_with_libraries_held(any_function *real, word a, word b, word c, word d, word e) {
    bool held = hold_libraries();
    word result = real(a, b, c, d, e, 0);
    release_libraries(held);
    return result;
}

STAND_IN(ucp_init_version, major, minor, parameters, configuration, made, f) {
    (void)f;
    any_function *real = next_function("ucp_init_version", CALLER);
    count_contexts(1);
    is_known_ucx(CALLER);
    STORE(insides.ucx, (word)real);
    word status = call_with_libraries_held(real, major, minor, parameters, configuration, made);
    if (!ucx_succeeded(status)) count_contexts(-1);
    return status;
}

STAND_IN(ucp_cleanup, context, b, c, d, e, f) {
    (void)f;
    word result = call_with_libraries_held(next_function("ucp_cleanup", CALLER), context, b, c, d, e);
    count_contexts(-1);
    return result;
}

STAND_IN(ucp_config_modify, configuration, name, value, d, e, f) {
    count_contexts(0);
    word status = next_function("ucp_config_modify", CALLER)(configuration, name, value, d, e, f);
    if (ucx_succeeded(status)) record_setting(SETTINGS_SOURCE_API, "UCX_", (const char *)name, (const char *)value);
    return status;
}

// These bytes are part of the worker's unique id in each format of address. Were they not, no peer would be told apart,
// and the tools would name none.
static void name_address(word address, char *name) {
    uint64_t unique = 0;
    memcpy(&unique, (const char *)address + 2, sizeof unique - 1);
    (void)snprintf(name, ADDRESS_WORD_BYTES, "@%08x ", (unsigned)(mix(0, unique) >> 32));
}

STAND_IN(ucp_worker_create, context, parameters, made, d, e, f) {
    static int last_worker;
    word address = 0;
    size_t bytes = 0;
    char name[ADDRESS_WORD_BYTES];
    (void)snprintf(pool_owner, sizeof pool_owner, "worker %d", __atomic_add_fetch(&last_worker, 1, __ATOMIC_RELAXED));
    word status = next_function("ucp_worker_create", CALLER)(context, parameters, made, d, e, f);
    pool_owner[0] = 0;
    if (!ucx_succeeded(status)) return status;
    __atomic_add_fetch(&insides.ucx_workers, 1, __ATOMIC_RELAXED);
    word worker = *(const word *)made;
    if (!ucx_succeeded(
            next_function("ucp_worker_get_address", CALLER)(worker, (word)&address, (word)&bytes, 0, 0, 0))) {
        return status;
    }
    name_address(address, name);
    next_function("ucp_worker_release_address", CALLER)(worker, address, 0, 0, 0, 0);
    pthread_mutex_lock(&insides.lock);
    append_text(insides.row.addresses, sizeof insides.row.addresses, name);
    pthread_mutex_unlock(&insides.lock);
    return status;
}

STAND_IN(ucp_worker_destroy, worker, b, c, d, e, f) {
    bool held = hold_libraries();
    __atomic_sub_fetch(&insides.ucx_workers, 1, __ATOMIC_RELAXED);
    release_libraries(held);
    return next_function("ucp_worker_destroy", CALLER)(worker, b, c, d, e, f);
}

STAND_IN(uct_iface_open, domain, worker, given, configuration, made, f) {
    const word *parameters = (const word *)given;
    size_t length = strlen(pool_owner);
    if (parameters && (parameters[0] & INTERFACE_HAS_DEVICE) && length > 0 && is_known_ucx(CALLER)) {
        (void)snprintf(pool_owner + length, sizeof pool_owner - length, " %s/%s",
                       (const char *)parameters[INTERFACE_TRANSPORT_WORD],
                       (const char *)parameters[INTERFACE_TRANSPORT_WORD + 1]);
    }
    word status = next_function("uct_iface_open", CALLER)(domain, worker, given, configuration, made, f);
    pool_owner[length] = 0;
    return status;
}

#ifndef FLOE_UCP_CALLS
STAND_IN(ucp_ep_create, worker, given, made, d, e, f) {
    const word *parameters = (const word *)given;
    char name[ADDRESS_WORD_BYTES];
    word status = next_function("ucp_ep_create", CALLER)(worker, given, made, d, e, f);
    // An endpoint that is made through a listener has no lanes yet.
    if (!ucx_succeeded(status) || !(parameters[0] & ENDPOINT_HAS_ADDRESS) || !monitor.process) return status;
    name_address(parameters[1], name);
    add_peer_word(ucx_path_of(*(const word *)made, false, CALLER), name);
    return status;
}
#endif
