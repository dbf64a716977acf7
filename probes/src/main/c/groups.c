// Communicators, windows and files. MPI gives them no name that ranks share, so each rank derives the same context
// from how the group was made. A group that was made by an unknown call is unknown in all of its ranks.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "monitor.h"

enum { GROUP_BITS = 8, KEPT_FREED = 16, MAX_ORPHAN_KINDS = 1024, WORLD_CONTEXT = 0, SELF_CONTEXT = 2 };

static struct link *groups[1 << GROUP_BITS];
static struct groups_row *spare_group_rows[GROUPS_CAPACITY];
static int spare_group_row_count;
// A rank may skip a collective and free its group. The others still wait there, and the tools must see that it did.
static struct group *freed_groups[KEPT_FREED];
static unsigned freed_count;

static struct { uint64_t hash, made; } orphan_kinds[MAX_ORPHAN_KINDS];

static struct link **group_chain(word handle) { return &groups[spread(handle, GROUP_BITS)]; }

struct group *group_of(word handle) {
    return (struct group *)*link_to(group_chain(handle_of(handle)), handle_of(handle));
}

static void release_members(struct members *members) {
    if (members && --members->references == 0) free(members);
}

static COLD void destroy_group(struct group *group) {
    if (group->listed) {
        hide(group->row);
        spare_group_rows[spare_group_row_count++] = group->row;
    } else {
        count_left_out(TABLE_GROUPS, -1);
        free(group->row);
    }
    release_members(group->members);
    free(group);
}

void release_group(struct group *group) {
    if (group && --group->references == 0) destroy_group(group);
}

// Writes 4-7,2,0. A list that does not fit ends in dots.
static void write_members(const struct members *members, char *text, size_t room) {
    size_t length = 0;
    for (int first = 0, last = 0; first < members->size; first = ++last) {
        while (last + 1 < members->size && members->ranks[last + 1] == members->ranks[last] + 1) last++;
        if (room - length < sizeof ",2147483647-2147483647...") {
            copy_text(text + length, room - length, "...");
            return;
        }
        length += (size_t)snprintf(text + length, room - length, "%s%d", first ? "," : "", members->ranks[first]);
        if (last > first) length += (size_t)snprintf(text + length, room - length, "-%d", members->ranks[last]);
    }
}

static struct group *add_group(word handle, int64_t context, struct members *members, int64_t site_id) {
    struct group *group = members ? calloc(1, sizeof *group) : NULL;
    if (group) {
        group->row = spare_group_row_count ? spare_group_rows[--spare_group_row_count] : add_row(TABLE_GROUPS);
        group->listed = group->row != NULL;
        if (!group->listed) group->row = calloc(1, sizeof *group->row);
    }
    if (!group || !group->row) {
        free(group);
        lose_count();
        return NULL;
    }
    if (!group->listed) count_left_out(TABLE_GROUPS, 1);
    forget_handles();
    members->references++;
    group->link.handle = handle;
    group->references = 1;
    group->context = context;
    group->members = members;
    link_into(group_chain(handle), &group->link);

    struct groups_row *row = group->row;
    edit(row);
    row->context = context;
    row->handle = (int64_t)handle;
    row->rank = members->own_index;
    row->size = members->size;
    row->side = members->side;
    row->sequence = row->freed = 0;
    row->site_id = site_id;
    row->name[0] = 0;
    write_members(members, row->members, sizeof row->members);
    publish(row);
    return group;
}

// Even, as the contexts of point-to-point messages are, and small enough for a number in JSON.
static int64_t context_from(uint64_t hash) { return (int64_t)((hash >> 16 | 4) & ~UINT64_C(1)); }

static struct members *new_members(int size) {
    struct members *members = calloc(1, sizeof *members + (size_t)size * sizeof members->ranks[0]);
    if (members) *members = (struct members){.references = 1, .size = size, .peer_count = size};
    return members;
}

static bool add_range(word handle, int64_t context, int first, int size, int own_index, const char *name) {
    struct members *members = new_members(size);
    if (!members) return false;
    for (int i = 0; i < size; i++) members->ranks[i] = first + i;
    members->own_index = own_index;
    members->hash = mix((uint64_t)first, (uint64_t)size);
    bool added = add_group(handle, context, members, 0) != NULL;
    release_members(members);
    name_group(handle, (word)name);
    return added;
}

bool add_first_groups(int rank, int size) {
    return add_range(mpi.world, WORLD_CONTEXT, 0, size, rank, "MPI_COMM_WORLD") &&
           add_range(mpi.self, SELF_CONTEXT, rank, 1, 0, "MPI_COMM_SELF");
}

static void translate_to_world(MPI_Group group, int count, int *ranks) {
    MPI_Group world;
    mpi.comm_group((MPI_Comm)mpi.world, &world);
    for (int i = 0; i < count; i++) mpi.translate_ranks(group, 1, &i, world, &ranks[i]);
    mpi.group_free(&world);
}

static int first_in_world(MPI_Group group) {
    int rank = 0;
    translate_to_world(group, 1, &rank);
    return rank;
}

// Both sides of an intercommunicator list its ranks alike: first the side whose leader has the lower rank.
static struct members *ask_members(MPI_Comm comm) {
    int inter = 0;
    int rank = 0;
    int sizes[2] = {0, 0};
    MPI_Group sides[2];
    mpi.test_inter(comm, &inter);
    mpi.comm_rank(comm, &rank);
    mpi.comm_group(comm, &sides[0]);
    if (inter) mpi.remote_group(comm, &sides[1]);
    for (int side = 0; side <= !!inter; side++) mpi.group_size(sides[side], &sizes[side]);
    struct members *members = new_members(sizes[0] + sizes[1]);
    if (members) {
        bool is_second = inter && first_in_world(sides[0]) > first_in_world(sides[1]);
        int own_start = is_second ? sizes[1] : 0;
        translate_to_world(sides[0], sizes[0], members->ranks + own_start);
        members->own_index = own_start + rank;
        if (inter) {
            members->side = is_second ? 2 : 1;
            members->first_peer = is_second ? 0 : sizes[0];
            members->peer_count = sizes[1];
            translate_to_world(sides[1], sizes[1], members->ranks + members->first_peer);
        }
    }
    for (int side = 0; side <= !!inter; side++) mpi.group_free(&sides[side]);
    return members;
}

// Gives nothing where some member belongs to another job.
static struct members *members_of(struct call *call, word comm) {
    if (comm == mpi.no_comm) return NULL;
    // The library may hold its own lock in another thread, which runs a callback that waits for ours.
    unlock(call->locked);
    struct members *members = ask_members((MPI_Comm)comm);
    lock(call->locked);
    if (!members) lose_count();
    for (int i = 0; members && i < members->size; i++) {
        if (members->ranks[i] < 0) {
            free(members);
            return NULL;
        }
        members->hash = mix(members->hash, (uint64_t)members->ranks[i]);
    }
    return members;
}

static void add_descendant(struct call *call, const struct group *parent, word handle, struct members *members) {
    uint64_t hash = mix(mix((uint64_t)parent->context, members->hash), (uint64_t)parent->row->sequence);
    add_group(handle, context_from(hash), members, call->site->id);
}

// For a group with its parent's members. It asks MPI nothing, so it serves for MPI_Comm_idup too.
void add_copy(struct call *call, word parent, word handle) {
    const struct group *group = group_of(parent);
    if (group) add_descendant(call, group, handle, group->members);
}

void add_child(struct call *call, word parent, word comm) {
    struct members *members = group_of(parent) ? members_of(call, comm) : NULL;
    const struct group *group = group_of(parent);
    if (members && group) add_descendant(call, group, comm, members);
    release_members(members);
}

// For a communicator whose members have no collective of one parent in common. They count those that they have made.
void add_orphan(struct call *call, word comm, int tag) {
    struct members *members = members_of(call, comm);
    if (!members) return;
    uint64_t hash = mix(members->hash, (uint64_t)tag);
    int kind = 0;
    while (kind < MAX_ORPHAN_KINDS && orphan_kinds[kind].made && orphan_kinds[kind].hash != hash) kind++;
    if (kind == MAX_ORPHAN_KINDS) {
        lose_count();
    } else {
        orphan_kinds[kind].hash = hash;
        add_group(comm, context_from(mix(~hash, ++orphan_kinds[kind].made)), members, call->site->id);
    }
    release_members(members);
}

void name_group(word handle, word name) {
    const struct group *group = group_of(handle);
    if (!group) return;
    edit(group->row);
    SET_TEXT(group->row->name, (const char *)name);
    publish(group->row);
}

// The call's group was looked up beforehand: by now another thread may have been given its handle.
void free_group(struct call *call) {
    struct group *group = call->freed;
    if (!group) return;
    forget_handles();
    struct link **place = group_chain(group->link.handle);
    while (*place && *place != &group->link) place = &(*place)->next;
    if (!*place) return;
    *place = group->link.next;
    STORE(group->row->freed, 1);
    struct group **kept = &freed_groups[freed_count++ % KEPT_FREED];
    release_group(*kept);
    *kept = group;
}
