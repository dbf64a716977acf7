// Logs what a reader needs to make sense of the calls: MPI's constants, the call sites, groups and datatypes.
#include <dlfcn.h>
#include <stdlib.h>

#include "log.h"

enum { MAX_NAMED_TYPES = 128, MAX_NEIGHBORS = 4096 };

struct constant {
    const char *name;
    word value;
};

static struct {
    int (*error_class)(int, int *);
    int (*attribute)(MPI_Comm, int, void *, int *);
    int (*extent)(MPI_Datatype, MPI_Count *, MPI_Count *);
    int (*true_extent)(MPI_Datatype, MPI_Count *, MPI_Count *);
    int (*topology)(MPI_Comm, int *);
    int (*dimensions)(MPI_Comm, int *);
    int (*shift)(MPI_Comm, int, int, int *, int *);
    int (*graph_count)(MPI_Comm, int, int *);
    int (*graph)(MPI_Comm, int, int, int *);
    int (*distributed_count)(MPI_Comm, int *, int *, int *);
    int (*distributed)(MPI_Comm, int, int *, int *, int, int *, int *);
} asks;

// The named types that have no gaps.
static struct {
    word type;
    int64_t bytes;
} dense_types[MAX_NAMED_TYPES];
static int dense_type_count;

static bool is_site_logged[SITES_CAPACITY + 1];

#define FIND_ASK(field, name) (asks.field = (__typeof__(asks.field))function_in(handle, name))

bool find_log_helpers(void) {
    struct module module;
    void *handle = find_module((word)mpi.comm_rank, &module) ? dlopen(module.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return handle && FIND_ASK(error_class, "PMPI_Error_class") && FIND_ASK(attribute, "PMPI_Comm_get_attr") &&
           FIND_ASK(extent, "PMPI_Type_get_extent_x") && FIND_ASK(true_extent, "PMPI_Type_get_true_extent_x") &&
           FIND_ASK(topology, "PMPI_Topo_test") && FIND_ASK(dimensions, "PMPI_Cartdim_get") &&
           FIND_ASK(shift, "PMPI_Cart_shift") && FIND_ASK(graph_count, "PMPI_Graph_neighbors_count") &&
           FIND_ASK(graph, "PMPI_Graph_neighbors") && FIND_ASK(distributed_count, "PMPI_Dist_graph_neighbors_count") &&
           FIND_ASK(distributed, "PMPI_Dist_graph_neighbors");
}

// Another thread may hold the library's lock, in a callback that waits for ours.
bool may_ask_library(void) { return LOAD(thread_count) == 1; }

int64_t ask_tag_bound(void) {
    const int *bound = NULL;
    int found = 0;
    asks.attribute((MPI_Comm)mpi.world, MPI_TAG_UB, (void *)&bound, &found);
    return found ? *bound : INT32_MAX;
}

int outcome_of(int result) {
    if (result == MPI_SUCCESS) return LOG_OUTCOME_SUCCESS;
    asks.error_class(result, &result);
    return result == MPI_ERR_TRUNCATE ? LOG_OUTCOME_TRUNCATED : LOG_OUTCOME_FAILED;
}

void ask_extents(word type, MPI_Count *extents) {
    MPI_Count lower_bound = 0;
    mpi.type_size((MPI_Datatype)type, &extents[EXTENT_SIZE]);
    asks.extent((MPI_Datatype)type, &lower_bound, &extents[EXTENT_STRIDE]);
    asks.true_extent((MPI_Datatype)type, &extents[EXTENT_FIRST], &extents[EXTENT_SPAN]);
}

void put_extents(word type) {
    MPI_Count extents[EXTENT_COUNT] = {0};
    if (type == mpi.no_type) return;
    ask_extents(type, extents);
    int64_t list = begin_list(LOG_LIST_EXTENTS);
    for (int i = 0; i < EXTENT_COUNT; i++) put_word(extents[i]);
    end_list(list);
}

// Gives 0 for any other than a named type without gaps.
int64_t dense_bytes(word type) {
    for (int i = 0; i < dense_type_count; i++) {
        if (dense_types[i].type == type) return dense_types[i].bytes;
    }
    return 0;
}

static void ask_named_extents(word type, MPI_Count *extents) {
#ifndef OPEN_MPI
    // MPICH refuses to describe a type that it was built without. Its ABI has the size of a basic one in the handle.
    if (type >> 30 == 1) {
        extents[EXTENT_SIZE] = extents[EXTENT_STRIDE] = (MPI_Count)(type >> 8 & 0xff);
        return;
    }
#endif
    ask_extents(type, extents);
}

static void log_constant(const struct constant *constant, const MPI_Count *extents) {
    begin_record();
    put_word((int64_t)constant->value);
    put_word(extents[EXTENT_SIZE]);
    put_word(extents[EXTENT_STRIDE]);
    put_text(constant->name, 0);
    end_record(LOG_KIND_CONSTANT, 0);
}

void log_constants(void) {
    const struct constant constants[] = LOG_CONSTANTS;
    const struct constant types[] = LOG_TYPES;
    _Static_assert(COUNT_OF(types) <= MAX_NAMED_TYPES, "no room for the named types");
    MPI_Count extents[EXTENT_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(constants); i++) log_constant(&constants[i], extents);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        word type = handle_of(types[i].value);
        if (!type || type == mpi.no_type) continue;
        ask_named_extents(type, extents);
        log_constant(&types[i], extents);
        if (extents[EXTENT_SIZE] != extents[EXTENT_STRIDE]) continue;
        dense_types[dense_type_count].type = type;
        dense_types[dense_type_count++].bytes = extents[EXTENT_SIZE];
    }
}

// Sites make a chain, so that a tool finds them without reading the calls. Gives whether the log has the site.
bool log_site(const struct sites_row *site, const struct call_shape *shape) {
    if (is_site_logged[site->id]) return true;
    // The table of sites has found its disk full.
    if (site->id == 0) cut_log(LOG_CUT_NO_ROOM);
    const struct modules_row *module = module_row(site->module);
    int64_t position = begin_record();
    put_word(*log_word(LOG_HEADER_LAST_SITE));
    put_word(site->id);
    put_word(shape->traits);
    put_word(site->address);
    put_word(module ? module->bytes : 0);
    put_word(module ? module->modified_at : 0);
    _Static_assert(sizeof site->location <= LOG_LOCATION_BYTES, "no room for a site's location");
    put_text(site->location, LOG_LOCATION_BYTES);
    put_text(site->call, 0);
    put_text(shape->parameters, 0);
    put_text(module ? module->path : "", 0);
    if (!end_record(LOG_KIND_SITE, 0)) return false;
    __atomic_store_n(log_word(LOG_HEADER_LAST_SITE), position, __ATOMIC_RELEASE);
    is_site_logged[site->id] = true;
    return true;
}

void log_group(const struct group *group) {
    if (!group) return;
    const struct members *members = group->members;
    begin_record();
    put_word((int64_t)group->link.handle);
    put_word(group->context);
    put_word(members->own_index);
    put_word(members->first_peer);
    put_word(members->peer_count);
    for (int first = 0, last = 0; first < members->size; first = ++last) {
        while (last + 1 < members->size && members->ranks[last + 1] == members->ranks[last] + 1) last++;
        put_word((int64_t)members->ranks[first] << 32 | members->ranks[last]);
    }
    end_record(LOG_KIND_GROUP, 0);
}

static void put_ranks(int name, const int *ranks, int count) {
    int64_t list = begin_list(name);
    for (int i = 0; i < count; i++) put_word(ranks[i]);
    end_list(list);
}

// Logs whom a neighborhood collective reaches, and gives how many they are; or none, where that is not known.
void put_neighbors(word handle, int *sources, int *targets) {
    static int from[MAX_NEIGHBORS];
    static int to[MAX_NEIGHBORS];
    static int weights[2][MAX_NEIGHBORS];
    MPI_Comm comm = (MPI_Comm)handle;
    int kind = MPI_UNDEFINED;
    int in = MAX_NEIGHBORS + 1;
    int out = 0;
    int rank = 0;
    if (!may_ask_library()) return;
    asks.topology(comm, &kind);
    if (kind == MPI_CART) {
        asks.dimensions(comm, &in);
        out = in *= 2;
        for (int i = 0; i < in && in <= MAX_NEIGHBORS; i += 2) asks.shift(comm, i / 2, 1, &from[i], &from[i + 1]);
    } else if (kind == MPI_GRAPH) {
        mpi.comm_rank(comm, &rank);
        asks.graph_count(comm, rank, &in);
        out = in;
        if (in <= MAX_NEIGHBORS) asks.graph(comm, rank, in, from);
    } else if (kind == MPI_DIST_GRAPH) {
        int weighted = 0;
        asks.distributed_count(comm, &in, &out, &weighted);
        if (in <= MAX_NEIGHBORS && out <= MAX_NEIGHBORS)
            asks.distributed(comm, in, from, weights[0], out, to, weights[1]);
    }
    if (in > MAX_NEIGHBORS || out > MAX_NEIGHBORS) return;
    put_ranks(LOG_LIST_SOURCES, from, *sources = in);
    put_ranks(LOG_LIST_TARGETS, kind == MPI_DIST_GRAPH ? to : from, *targets = out);
}
