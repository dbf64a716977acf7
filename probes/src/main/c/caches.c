// UCX's registration caches. They count nothing in a release build, but call their owner to register a region or to
// drop one, and their page table to look one up.
#include <string.h>

#include "insides.h"

enum { CACHE_OPERATIONS = 8, CACHE_PARAMETERS = 16, PAGE_TABLE_WITHIN = 256, UCX_IO_ERROR = -3 };

static struct cache {
    bool open;
    word address;
    any_function *registers, *deregisters;
    word operations[CACHE_OPERATIONS];
    struct caches_row now, *row;
} caches[CACHES_CAPACITY];

static int cache_count;

// Lookups come under UCX's locks, where the loader must not be called, so these are found when a table is made.
static function real_get, real_lookup;

// What the thread's current or last lookup has met.
static THREAD_LOCAL struct {
    bool in_get, registered;
    word found_at;
} lookup;

#define ADD(counter, amount) __atomic_fetch_add(&(counter), (amount), __ATOMIC_RELAXED)

// Takes the address of the cache, or of a part of it that lies within so many bytes.
static struct cache *cache_near(word address, word bytes) {
    for (struct cache *cache = caches, *end = caches + LOAD(cache_count); cache < end; cache++) {
        if (address - LOAD(cache->address) <= bytes) return cache;
    }
    return NULL;
}

static void find_lookups(word caller) {
    STORE(real_get, (function)next_function("ucs_rcache_get", caller));
    STORE(real_lookup, (function)next_function("ucs_pgtable_lookup", caller));
}

STAND_IN(ucs_pgtable_init, table, b, c, d, e, f) {
    find_lookups(CALLER);
    return next_function("ucs_pgtable_init", CALLER)(table, b, c, d, e, f);
}

// Newer releases inline the lookup that hits, all but this call.
STAND_IN(ucs_pgtable_lookup, table, address, c, d, e, f) {
    if (RARELY(!LOAD(real_lookup))) find_lookups(CALLER);
    word region = ((any_function *)LOAD(real_lookup))(table, address, c, d, e, f);
    struct cache *cache = lookup.in_get ? NULL : cache_near(table, PAGE_TABLE_WITHIN);
    if (cache) lookup.found_at = region ? address : 0;
    if (cache && region) ADD(cache->now.hits, 1);
    return region;
}

EXPORT long_function stand_in_ucs_rcache_get __asm__("ucs_rcache_get");

word stand_in_ucs_rcache_get(word address, word buffer, word c, word d, word e, word f, word g, word h, word i) {
    if (RARELY(!LOAD(real_get))) find_lookups(CALLER);
    lookup.in_get = true;
    lookup.registered = false;
    word status = ((long_function *)LOAD(real_get))(address, buffer, c, d, e, f, g, h, i);
    struct cache *cache = cache_near(address, 0);
    // The region that an inlined lookup has just found did not serve, and was no hit.
    bool counted = lookup.found_at && lookup.found_at == buffer;
    bool hit = ucx_succeeded(status) && !lookup.registered;
    if (cache) ADD(cache->now.hits, counted && lookup.registered ? -1 : hit);
    lookup.in_get = false;
    lookup.found_at = 0;
    return status;
}

// A region begins with its start and its end.
static int64_t region_bytes(word region) { return (int64_t)(((const word *)region)[1] - ((const word *)region)[0]); }

static word register_region(word context, word address, word argument, word region, word flags, word f) {
    struct cache *cache = cache_near(address, 0);
    if (!cache) return (word)UCX_IO_ERROR;
    lookup.registered = true;
    word status = cache->registers(context, address, argument, region, flags, f);
    ADD(cache->now.misses, 1);
    if (!ucx_succeeded(status)) return status;
    ADD(cache->now.regions, 1);
    ADD(cache->now.bytes, region_bytes(region));
    return status;
}

static word deregister_region(word context, word address, word region, word d, word e, word f) {
    struct cache *cache = cache_near(address, 0);
    if (!cache) return 0;
    bool too_many = ADD(cache->now.regions, -1) > cache->now.max_regions;
    bool too_large = ADD(cache->now.bytes, -region_bytes(region)) > cache->now.max_bytes;
    ADD(*(too_many || too_large ? &cache->now.evictions : &cache->now.invalidations), 1);
    return cache->deregisters(context, address, region, d, e, f);
}

static int64_t limit_of(word limit) { return limit > INT64_MAX ? INT64_MAX : (int64_t)limit; }

// Gives where the parameters point at a table that begins with two functions, or 0. The limits follow the context and
// the flags.
static size_t find_operations(const word *parameters, word *operations) {
    static const size_t PLACES[] = {2, 4};
    struct module module;
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        if (peek(parameters[PLACES[i]], operations, sizeof(word) * CACHE_OPERATIONS) &&
            find_module(operations[0], &module) && find_module(operations[1], &module)) {
            return PLACES[i];
        }
    }
    return 0;
}

STAND_IN(ucs_rcache_create, given, name, statistics, made, e, f) {
    any_function *real = next_function("ucs_rcache_create", CALLER);
    word parameters[CACHE_PARAMETERS];
    struct cache fresh = {.open = true};
    find_lookups(CALLER);
    if (!is_known_ucx(CALLER)) return real(given, name, statistics, made, e, f);
    size_t at = peek(given, parameters, sizeof parameters) ? find_operations(parameters, fresh.operations) : 0;
    if (!at) note_unread();
    pthread_mutex_lock(&insides.lock);
    struct cache *cache = caches;
    while (cache < caches + CACHES_CAPACITY && cache->open) cache++;
    bool followed = at && cache < caches + CACHES_CAPACITY;
    if (followed) {
        fresh.row = cache->row;
        fresh.registers = (any_function *)fresh.operations[0];
        fresh.deregisters = (any_function *)fresh.operations[1];
        fresh.operations[0] = (word)register_region;
        fresh.operations[1] = (word)deregister_region;
        fresh.now.max_regions = limit_of(parameters[at + 3]);
        fresh.now.max_bytes = limit_of(parameters[at + 4]);
        SET_TEXT(fresh.now.name, (const char *)name);
        *cache = fresh;
        if (cache == caches + cache_count) STORE(cache_count, cache_count + 1);
        parameters[at] = (word)cache->operations;
    }
    pthread_mutex_unlock(&insides.lock);
    word status = real(followed ? (word)parameters : given, name, statistics, made, e, f);
    if (followed && ucx_succeeded(status)) STORE(cache->address, *(const word *)made);
    if (followed && !ucx_succeeded(status)) STORE(cache->open, false);
    return status;
}

STAND_IN(ucs_rcache_destroy, address, b, c, d, e, f) {
    struct cache *cache = cache_near(address, 0);
    word result = next_function("ucs_rcache_destroy", CALLER)(address, b, c, d, e, f);
    if (!cache) return result;
    pthread_mutex_lock(&insides.lock);
    STORE(cache->address, 0);
    cache->open = false;
    if (cache->row && monitor.process) hide(cache->row);
    pthread_mutex_unlock(&insides.lock);
    return result;
}

void sample_caches(void) {
    for (struct cache *cache = caches; cache < caches + CACHES_CAPACITY; cache++) {
        if (!LOAD(cache->address) || (!cache->row && (cache->row = add_row(TABLE_CACHES)) == NULL)) continue;
        show_row(cache->row, &cache->now, sizeof cache->now);
    }
}
