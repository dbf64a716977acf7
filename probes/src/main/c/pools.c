// UCX's memory pools. UCX inlines the taking and returning of elements, so they are counted
// from the side: an element in use begins with its pool's address.
#include <limits.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "insides.h"

enum { FIRST_MINOR_WITH_PARAMETERS = 14, ELEMENT_BATCH = 512, MAX_ELEMENTS = 1 << 20, NOT_READ = -1 };

// Offsets in ucs_mpool_data_t, which begins with an element's size and alignment.
static const struct pool_layout {
    word quota, chunks, name, bytes;
} POOL_LAYOUTS[] = {{28, 40, 56, 64}, {44, 64, 80, 88}};

static struct pool {
    // 0 for a free slot.
    word address;
    word first_chunk_at, stride;
    struct pools_row now, *row;
} pools[POOLS_CAPACITY];

THREAD_LOCAL char pool_owner[sizeof((struct pools_row *)0)->owner];

void note_unread(void) {
    bool may_read = peek_word((word)&POOL_LAYOUTS) != 0;
    STORE(insides.row.pools, may_read ? LIBRARIES_POOLS_UNKNOWN_LAYOUT : LIBRARIES_POOLS_FORBIDDEN);
}

// The layout counts as verified when UCX's own accessors agree with it.
static void add_pool(word address, word caller) {
    const struct pool_layout *layout = &POOL_LAYOUTS[insides.ucx_minor >= FIRST_MINOR_WITH_PARAMETERS];
    word data = peek_word(address + sizeof(word));
    word sizes[2] = {0, 0};
    unsigned quota = 0;
    word name = next_function("ucs_mpool_name", caller)(address, 0, 0, 0, 0, 0);
    bool verified = next_function("ucs_mpool_priv", caller)(address, 0, 0, 0, 0, 0) == data + layout->bytes &&
                    peek_word(data + layout->name) == name && peek(data, sizes, sizeof sizes) && sizes[1] > 0 &&
                    peek(data + layout->quota, &quota, sizeof quota);
    struct pool made = {.address = address};
    made.now.in_use = made.now.peak = made.now.capacity = made.now.chunks = NOT_READ;
    made.now.element_bytes = verified ? (int64_t)(sizes[0] - sizeof(word)) : NOT_READ;
    made.now.limit = verified ? (int64_t)quota : NOT_READ;
    SET_TEXT(made.now.name, (const char *)name);
    SET_TEXT(made.now.owner, pool_owner[0] ? pool_owner : "UCX");
    if (verified) {
        made.first_chunk_at = data + layout->chunks;
        made.stride = (sizes[0] + sizes[1] - 1) / sizes[1] * sizes[1];
    } else {
        note_unread();
    }
    pthread_mutex_lock(&insides.lock);
    size_t slot = 0;
    while (slot < POOLS_CAPACITY && (pools[slot].address || pools[slot].now.leaked)) slot++;
    if (slot < POOLS_CAPACITY) {
        made.row = pools[slot].row;
        pools[slot] = made;
    } else if (monitor.process) {
        count_left_out(TABLE_POOLS, 1);
    }
    pthread_mutex_unlock(&insides.lock);
}

EXPORT long_function stand_in_ucs_mpool_init __asm__("ucs_mpool_init");

word stand_in_ucs_mpool_init(word a, word b, word c, word d, word e, word f, word g, word h, word i) {
    word status = ((long_function *)(function)next_function("ucs_mpool_init", CALLER))(a, b, c, d, e, f, g, h, i);
    if (ucx_succeeded(status) && is_known_ucx(CALLER)) {
        add_pool(insides.ucx_minor >= FIRST_MINOR_WITH_PARAMETERS ? b : a, CALLER);
    }
    return status;
}

static int64_t count_taken(const struct pool *pool, word first, size_t count) {
    static struct iovec places[ELEMENT_BATCH];
    static word headers[ELEMENT_BATCH];
    int64_t taken = 0;
    for (size_t done = 0; done < count; done += ELEMENT_BATCH) {
        size_t batch = count - done < ELEMENT_BATCH ? count - done : ELEMENT_BATCH;
        struct iovec into = {headers, batch * sizeof(word)};
        for (size_t i = 0; i < batch; i++) {
            places[i] = (struct iovec){(void *)(first + (done + i) * pool->stride), sizeof(word)};
        }
        if (process_vm_readv(getpid(), &into, 1, places, batch, 0) != (ssize_t)into.iov_len) return NOT_READ;
        for (size_t i = 0; i < batch; i++) taken += headers[i] == pool->address;
    }
    return taken;
}

static void count_pool(struct pool *pool) {
    struct {
        word next, elements;
        unsigned count;
    } chunk;
    int64_t in_use = 0;
    int64_t capacity = 0;
    int64_t chunks = 0;
    int64_t newest = 0;
    if (!pool->stride || !peek(pool->first_chunk_at, &chunk.next, sizeof chunk.next)) return;
    for (; chunk.next; chunks++) {
        // The owner may be adding this chunk just now. The next sample sees it whole.
        if (chunks == MAX_ELEMENTS || !peek(chunk.next, &chunk, sizeof chunk)) return;
        if (chunks == 0) newest = chunk.count;
        capacity += chunk.count;
        int64_t taken = capacity > MAX_ELEMENTS ? NOT_READ : count_taken(pool, chunk.elements, chunk.count);
        in_use = taken < 0 || in_use < 0 ? NOT_READ : in_use + taken;
    }
    pool->now.in_use = in_use;
    pool->now.capacity = capacity;
    pool->now.chunks = chunks;
    // A pool grows only when it is empty, which proves a peak that no sample need have seen.
    int64_t proved = chunks > 1 ? capacity - newest + 1 : 0;
    if (in_use > pool->now.peak) pool->now.peak = in_use;
    if (proved > pool->now.peak) pool->now.peak = proved;
}

void show_row(void *row, const void *now, size_t bytes) {
    edit(row);
    memcpy((uint64_t *)row + 1, (const uint64_t *)now + 1, bytes - sizeof(uint64_t));
    publish(row);
}

static void show_pool(struct pool *pool) {
    if (!pool->row) pool->row = add_row(TABLE_POOLS);
    if (pool->row) show_row(pool->row, &pool->now, sizeof pool->now);
}

STAND_IN(ucs_mpool_cleanup, address, checks_leaks, c, d, e, f) {
    pthread_mutex_lock(&insides.lock);
    for (struct pool *pool = pools; pool < pools + POOLS_CAPACITY; pool++) {
        if (pool->address != address) continue;
        bool checks = (int)checks_leaks && monitor.process && LOAD(insides.started);
        if (checks) count_pool(pool);
        pool->address = 0;
        if (checks && pool->now.in_use > 0) {
            pool->now.leaked = pool->now.in_use;
            show_pool(pool);
            keep_state();
            dprintf(STDERR_FILENO,
                    "floe watch: rank %d did not return all objects to the pool %s. 'floe inspect %d leaks' gives the "
                    "lines.\n",
                    (int)monitor.process->rank, pool->now.name, getpid());
        } else if (pool->row && monitor.process) {
            hide(pool->row);
        }
    }
    pthread_mutex_unlock(&insides.lock);
    return next_function("ucs_mpool_cleanup", CALLER)(address, checks_leaks, c, d, e, f);
}

void sample_pools(void) {
    for (struct pool *pool = pools; pool < pools + POOLS_CAPACITY; pool++) {
        if (!pool->address) continue;
        count_pool(pool);
        show_pool(pool);
    }
}
