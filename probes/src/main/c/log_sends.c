// Under --strict, takes a checksum of a send's buffer when it starts and when it is found complete.
//
// Libraries give one handle to all the sends that were complete at once, and nothing says which of them a wait is for.
// So the first wait for a handle ends the watch over all its sends.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "log.h"

enum { SEND_BITS = 10, MAX_WATCHED_SENDS = 65536, MAX_SUMMED_BYTES = 16 << 20, PIECE_BYTES = 32 << 10, LANES = 4 };

struct watched_send {
    struct link link;
    int64_t site_id;
    // The first byte, and how far the data reach from there.
    word start;
    int64_t bytes, span;
    // For data with gaps, a type of our own: the program may free its type while the send is pending.
    MPI_Datatype layout;
    // 0 while it is not known.
    uint64_t sum;
    bool packs, persistent;
};

static struct link *watched_sends[1 << SEND_BITS];
static int watched_send_count;

typedef int type_call(MPI_Datatype *);
typedef int block_call(int, int, const MPI_Aint *, MPI_Datatype, MPI_Datatype *);
typedef int pack_call(const void *, int, MPI_Datatype, void *, int, int *, MPI_Comm);

static struct link **send_chain(word request) { return &watched_sends[spread(request, SEND_BITS)]; }

// The kernel copies, because the buffer may be on a GPU, or may have been freed too early.
static bool copy_safely(void *into, word from, size_t bytes) {
    static pid_t self;
    if (!self) self = getpid();
    int program_error = errno;
    struct iovec local = {into, bytes};
    struct iovec remote = {(void *)from, bytes};
    bool copied = process_vm_readv(self, &local, 1, &remote, 1, 0) == (ssize_t)bytes;
    errno = program_error;
    return copied;
}

// There must be room to pad the data to whole rounds.
static uint64_t add_to_sum(uint64_t sum, uint64_t *data, size_t bytes) {
    uint64_t lanes[LANES] = {sum};
    memset((char *)data + bytes, 0, sizeof lanes);
    for (size_t i = 0; i * sizeof *data < bytes; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) lanes[lane] = mix(lanes[lane], data[i + lane]);
    }
    return mix(mix(lanes[0], lanes[1]), mix(lanes[2], lanes[3])) | 1;
}

static uint64_t packed_sum(const struct watched_send *send) {
    char byte = 0;
    bool readable = copy_safely(&byte, send->start, 1) && copy_safely(&byte, send->start + (word)send->span - 1, 1);
    uint64_t *packed = readable && may_ask_library() ? malloc((size_t)send->bytes + LANES * sizeof *packed) : NULL;
    if (!packed) return 0;
    int length = 0;
    ((pack_call *)mpi.real[CALL_Pack])((const void *)send->start, 1, send->layout, packed, (int)send->bytes, &length,
                                       (MPI_Comm)mpi.self);
    uint64_t sum = add_to_sum(0, packed, (size_t)length);
    free(packed);
    return sum;
}

static uint64_t sum_of(const struct watched_send *send) {
    static uint64_t piece[PIECE_BYTES / sizeof(uint64_t) + LANES];
    if (send->packs) return packed_sum(send);
    uint64_t sum = 0;
    for (int64_t done = 0; done < send->bytes; done += PIECE_BYTES) {
        size_t bytes = (size_t)(send->bytes - done < PIECE_BYTES ? send->bytes - done : PIECE_BYTES);
        if (!copy_safely(piece, send->start + (word)done, bytes)) return 0;
        sum = add_to_sum(sum, piece, bytes);
    }
    return sum;
}

// The type is made to start at its first byte, since MPI_Pack may refuse MPI_BOTTOM.
static bool describe_gaps(struct watched_send *send, int64_t count, word type) {
    MPI_Count extents[EXTENT_COUNT] = {0};
    if (!may_ask_library() || type == mpi.no_type) return false;
    ask_extents(type, extents);
    if (extents[EXTENT_SIZE] <= 0 || extents[EXTENT_SIZE] > MAX_SUMMED_BYTES || extents[EXTENT_STRIDE] < 0)
        return false;
    if (count > MAX_SUMMED_BYTES / extents[EXTENT_SIZE]) count = MAX_SUMMED_BYTES / extents[EXTENT_SIZE];
    MPI_Aint shift = (MPI_Aint)-extents[EXTENT_FIRST];
    ((block_call *)mpi.real[CALL_Type_create_hindexed_block])(1, (int)count, &shift, (MPI_Datatype)type, &send->layout);
    ((type_call *)mpi.real[CALL_Type_commit])(&send->layout);
    send->start += (word)extents[EXTENT_FIRST];
    send->bytes = count * extents[EXTENT_SIZE];
    send->span = (int64_t)((uint64_t)(count - 1) * (uint64_t)extents[EXTENT_STRIDE] + (uint64_t)extents[EXTENT_SPAN]);
    send->packs = true;
    return true;
}

void watch_send(word request, int64_t site_id, bool persistent, word data, int64_t count, word type) {
    struct watched_send *send = count > 0 && watched_send_count < MAX_WATCHED_SENDS ? malloc(sizeof *send) : NULL;
    if (!send) return;
    *send = (struct watched_send){.link.handle = request, .site_id = site_id, .start = data, .persistent = persistent};
    int64_t each = dense_bytes(type);
    if (each > 0) {
        send->bytes = count < MAX_SUMMED_BYTES / each ? count * each : MAX_SUMMED_BYTES;
    } else if (!describe_gaps(send, count, type)) {
        free(send);
        return;
    }
    if (!persistent) send->sum = sum_of(send);
    watched_send_count++;
    link_into(send_chain(request), &send->link);
}

void restart_send(word request, int64_t site_id) {
    struct watched_send *send = (struct watched_send *)*link_to(send_chain(request), request);
    if (!send || !send->persistent) return;
    send->site_id = site_id;
    send->sum = sum_of(send);
}

static void drop_send(struct link **place) {
    struct watched_send *send = (struct watched_send *)*place;
    *place = send->link.next;
    if (send->packs && may_ask_library()) ((type_call *)mpi.real[CALL_Type_free])(&send->layout);
    free(send);
    watched_send_count--;
}

// Logs the sites that started those of a handle's sends whose data are no longer the same.
void put_changed_sends(word request) {
    for (struct link **place = link_to(send_chain(request), request); *place; place = link_to(place, request)) {
        struct watched_send *send = (struct watched_send *)*place;
        uint64_t sum = send->sum ? sum_of(send) : 0;
        if (sum && sum != send->sum) put_word(send->site_id);
        send->sum = 0;
        if (send->persistent) return;
        drop_send(place);
    }
}

void forget_send(word request) {
    for (struct link **place = link_to(send_chain(request), request); *place; place = link_to(place, request)) {
        drop_send(place);
    }
}
