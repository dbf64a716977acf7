// What the standard allows, and a checker might take for a mistake. For three ranks.
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define NONE MPI_STATUS_IGNORE
#define NO_TYPE MPI_DATATYPE_NULL

static int rank, left, right;
static int ints[4096], more[4096];
static double doubles[4096];

static MPI_Datatype ready(MPI_Datatype *type) {
    MPI_Type_commit(type);
    return *type;
}

static void pass(void *data, int count, MPI_Datatype type, void *into, int room, MPI_Datatype into_type) {
    MPI_Sendrecv(data, count, type, right, 1, into, room, into_type, left, 1, WORLD, NONE);
}

static void as_ints(MPI_Datatype type, int count) {
    MPI_Type_commit(&type);
    pass(ints, 1, type, more, count, MPI_INT);
    pass(ints, count, MPI_INT, more, 1, type);
    MPI_Type_free(&type);
}

static void constructors(void) {
    MPI_Datatype type, inner;
    int lengths[] = {2, 0, 3}, places[] = {5, 1, 0}, sizes[] = {4, 6}, part[] = {2, 3}, starts[] = {1, 2};
    MPI_Aint offsets[] = {40, 20, 0};
    MPI_Type_contiguous(5, MPI_INT, &type), as_ints(type, 5);
    MPI_Type_contiguous(0, MPI_DOUBLE, &type), as_ints(type, 0);
    MPI_Type_vector(3, 2, 4, MPI_INT, &type), as_ints(type, 6);
    MPI_Type_create_hvector(3, 2, 16, MPI_INT, &type), as_ints(type, 6);
    MPI_Type_indexed(3, lengths, places, MPI_INT, &type), as_ints(type, 5);
    MPI_Type_create_hindexed(3, lengths, offsets, MPI_INT, &type), as_ints(type, 5);
    MPI_Type_create_indexed_block(3, 1, places, MPI_INT, &type), as_ints(type, 3);
    MPI_Type_create_hindexed_block(3, 2, offsets, MPI_INT, &type), as_ints(type, 6);
    MPI_Type_create_struct(3, lengths, offsets, (MPI_Datatype[]){MPI_2INT, MPI_DOUBLE, MPI_INT}, &type), as_ints(type, 7);
    MPI_Type_create_subarray(2, sizes, part, starts, MPI_ORDER_C, MPI_INT, &type), as_ints(type, 6);
    MPI_Type_create_subarray(2, sizes, part, starts, MPI_ORDER_FORTRAN, MPI_INT, &type), as_ints(type, 6);
    MPI_Type_create_darray(3, rank, 2, sizes, (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC},
                           (int[]){MPI_DISTRIBUTE_DFLT_DARG, 1}, (int[]){1, 3}, MPI_ORDER_C, MPI_INT, &type);
    as_ints(type, 8);
    MPI_Type_create_resized(MPI_INT, -4, 12, &type), as_ints(type, 1);
    // A part need not be committed, and may be freed at once. The copy of a committed type is committed.
    MPI_Type_vector(2, 1, 2, MPI_INT, &inner);
    MPI_Type_contiguous(2, inner, &type);
    MPI_Type_free(&inner);
    MPI_Type_dup(ready(&type), &inner);
    pass(ints, 1, inner, more, 4, MPI_INT);
    MPI_Type_free(&inner);
    MPI_Type_get_contents(type, 1, 0, 1, lengths, offsets, &inner);
    as_ints(inner, 2);
    MPI_Type_free(&type);
    MPI_Type_create_f90_real(6, MPI_UNDEFINED, &type);
    pass(ints, 2, type, more, 2, type);
}

static void signatures(void) {
    struct pair { double value; int index; } pairs[4] = {{0}}, got[4];
    MPI_Datatype type, members[] = {MPI_DOUBLE, MPI_INT};
    MPI_Aint offsets[] = {0, offsetof(struct pair, index)};
    int ones[] = {1, 1}, position = 0;
    char packed[256];
    MPI_Type_create_struct(2, ones, offsets, members, &type);
    pass(pairs, 3, ready(&type), got, 4, MPI_DOUBLE_INT);
    pass(doubles, 1, MPI_DOUBLE, got, 1, type);
    MPI_Type_free(&type);
    pass(ints, 0, MPI_INT, NULL, 0, MPI_DOUBLE);
    pass(ints, 3, MPI_INT, more, 100, MPI_INT);
    pass(pairs, sizeof pairs, MPI_BYTE, got, sizeof got, MPI_BYTE);
    pass(ints, 2, MPI_LONG_LONG, more, 2, MPI_LONG_LONG_INT);
    MPI_Pack(ints, 4, MPI_INT, packed, sizeof packed, &position, WORLD);
    pass(packed, position, MPI_PACKED, more, 4, MPI_INT);
    pass(ints, 4, MPI_INT, packed, sizeof packed, MPI_PACKED);
    MPI_Bcast(rank ? (void *)more : packed, rank ? 4 : position, rank ? MPI_INT : MPI_PACKED, 0, WORLD);

    MPI_Datatype from, into;
    MPI_Request request;
    MPI_Get_address(doubles, &offsets[0]), MPI_Get_address(ints, &offsets[1]);
    MPI_Type_create_struct(2, ones, offsets, members, &from);
    MPI_Get_address(doubles + 1, &offsets[0]), MPI_Get_address(ints + 1, &offsets[1]);
    MPI_Type_create_struct(2, ones, offsets, members, &into);
    MPI_Isend(MPI_BOTTOM, 1, ready(&from), right, 2, WORLD, &request);
    MPI_Type_free(&from);
    MPI_Recv(MPI_BOTTOM, 1, ready(&into), left, 2, WORLD, NONE);
    MPI_Wait(&request, NONE);
    MPI_Type_free(&into);
}

static void buffers(void) {
    MPI_Datatype column, twice;
    MPI_Request requests[5];
    MPI_Type_vector(8, 1, 4, MPI_INT, &column);
    MPI_Type_indexed(2, (int[]){1, 1}, (int[]){0, 0}, MPI_INT, &twice);
    MPI_Irecv(ints, 1, ready(&column), left, 0, WORLD, &requests[0]);
    MPI_Irecv(ints + 1, 1, column, right, 0, WORLD, &requests[1]);
    MPI_Irecv(ints, 8, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2]);
    MPI_Isend(ints + 2, 1, column, left, 0, WORLD, &requests[3]);
    MPI_Isend(ints + 2, 1, column, right, 0, WORLD, &requests[4]);
    ints[3]++;
    MPI_Waitall(5, requests, MPI_STATUSES_IGNORE);
    pass(ints, 1, ready(&twice), ints + 1, 2, MPI_INT);
    MPI_Type_free(&column), MPI_Type_free(&twice);
    MPI_Sendrecv_replace(ints, 4, MPI_INT, right, 0, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, NONE);
    MPI_Sendrecv(ints, 4, MPI_INT, MPI_PROC_NULL, 0, ints, 4, MPI_INT, MPI_PROC_NULL, 0, WORLD, NONE);

    // Small sends share one handle. Each buffer is free once its own send has been waited for.
    MPI_Irecv(more, 1, MPI_INT, left, 4, WORLD, &requests[2]);
    MPI_Isend(ints, 1, MPI_INT, right, 3, WORLD, &requests[0]);
    MPI_Isend(ints + 1, 1, MPI_INT, right, 4, WORLD, &requests[1]);
    requests[3] = requests[1], requests[1] = requests[0], requests[0] = requests[3];
    MPI_Wait(&requests[0], NONE);
    ints[1]++;
    MPI_Recv(ints + 1, 1, MPI_INT, left, 3, WORLD, NONE);
    MPI_Waitall(2, requests + 1, MPI_STATUSES_IGNORE);
}

static void requests(void) {
    MPI_Request request, two[2];
    MPI_Message message;
    MPI_Status status;
    int flag = 0, index, size;
    void *attached;
    MPI_Irecv(ints, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &request);
    MPI_Cancel(&request), MPI_Wait(&request, NONE);
    MPI_Irecv(ints, 1, MPI_INT, left, 5, WORLD, &request);
    MPI_Cancel(&request), MPI_Wait(&request, NONE);
    MPI_Irecv(ints, 1, MPI_INT, left, 99, WORLD, &request);
    MPI_Cancel(&request), MPI_Request_free(&request);
    MPI_Barrier(WORLD);
    MPI_Isend(doubles, 1, MPI_DOUBLE, right, 5, WORLD, &request), MPI_Request_free(&request);
    MPI_Recv(doubles + 1, 1, MPI_DOUBLE, left, 5, WORLD, NONE);
    MPI_Barrier(WORLD);
    doubles[0]++;

    MPI_Recv_init(more, 2, MPI_INT, MPI_ANY_SOURCE, 6, WORLD, &two[0]);
    MPI_Ssend_init(ints, 2, MPI_INT, right, 6, WORLD, &two[1]);
    MPI_Waitall(2, two, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 3; i++) {
        ints[0]++;
        MPI_Startall(2, two);
        MPI_Waitany(2, two, &index, NONE), MPI_Waitany(2, two, &index, NONE);
    }
    MPI_Request_free(&two[0]), MPI_Request_free(&two[1]);

    MPI_Isend(ints, 3, MPI_INT, right, 7, WORLD, &request);
    MPI_Mprobe(MPI_ANY_SOURCE, 7, WORLD, &message, &status);
    MPI_Mrecv(more, 3, MPI_INT, &message, NONE);
    while (!flag) MPI_Request_get_status(request, &flag, NONE);
    MPI_Wait(&request, NONE);
    MPI_Mprobe(MPI_PROC_NULL, 7, WORLD, &message, &status);
    MPI_Mrecv(more, 3, MPI_INT, &message, NONE);

    MPI_Buffer_attach(malloc(4096), 4096);
    MPI_Bsend(ints, 3, MPI_INT, right, 8, WORLD);
    MPI_Recv(ints, 3, MPI_INT, left, 8, WORLD, NONE);
    MPI_Buffer_detach(&attached, &size), free(attached);
    MPI_Irecv(more, 1, MPI_INT, left, 9, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Rsend(ints, 1, MPI_INT, right, 9, WORLD);
    MPI_Wait(&request, NONE);
}

// Each of these has gone a way that only buffering allows, and would have gone another without it.
static void choices(void) {
    MPI_Request two[2];
    int flag = 0, index;
    if (rank == 0) {
        MPI_Probe(MPI_ANY_SOURCE, 10, WORLD, NONE);
        for (int i = 0; i < 200 && !flag; i++) usleep(1000), MPI_Iprobe(1, 11, WORLD, &flag, NONE);
        MPI_Recv(ints, 1, MPI_INT, 1, flag ? 11 : 10, WORLD, NONE);
        MPI_Recv(ints, 1, MPI_INT, 1, flag ? 10 : 11, WORLD, NONE);
        MPI_Irecv(ints, 1, MPI_INT, 1, 13, WORLD, &two[0]);
        for (int i = flag = 0; i < 200 && !flag; i++) usleep(1000), MPI_Test(&two[0], &flag, NONE);
        MPI_Irecv(more, 1, MPI_INT, 1, 12, WORLD, &two[1]);
        MPI_Waitany(2, two, &index, NONE), MPI_Waitall(2, two, MPI_STATUSES_IGNORE);
    }
    for (int tag = 10; rank == 1 && tag < 14; tag++) MPI_Send(ints, 1, MPI_INT, 0, tag, WORLD);
    for (int round = 0; round < 20; round++) {
        if (rank == round % 3) {
            usleep(2000);
            for (int i = 0; i < 2; i++) MPI_Recv(ints, 1, MPI_INT, MPI_ANY_SOURCE, 20 + round, WORLD, NONE);
        } else if (left == round % 3) {
            MPI_Send(ints, 1, MPI_INT, left, 20 + round, WORLD), MPI_Send(ints, 1, MPI_INT, right, 14, WORLD);
        } else {
            MPI_Recv(ints, 1, MPI_INT, left, 14, WORLD, NONE), MPI_Send(ints, 1, MPI_INT, right, 20 + round, WORLD);
        }
    }
    // The types differ by the sender, and the status tells who that was.
    MPI_Status status;
    if (rank) MPI_Send(doubles, 1, rank == 1 ? MPI_INT : MPI_DOUBLE, 0, 15, WORLD);
    for (int i = 0; rank == 0 && i < 2; i++) {
        MPI_Probe(MPI_ANY_SOURCE, 15, WORLD, &status);
        MPI_Recv(doubles, 1, status.MPI_SOURCE == 1 ? MPI_INT : MPI_DOUBLE, status.MPI_SOURCE, MPI_ANY_TAG, WORLD, NONE);
    }
}

static void keep(void *in, void *out, int *count, MPI_Datatype *type) {}

static void collectives(void) {
    int counts[] = {1, 2, 3}, places[] = {8, 4, 0}, own[] = {rank + 1, rank + 1, rank + 1}, bytes[] = {0, 32, 64};
    int twos[] = {2, 2, 2}, root = rank == 1;
    MPI_Datatype two, column, narrow;
    MPI_Request requests[2];
    MPI_Op op;
    MPI_Type_contiguous(2, MPI_INT, &two), ready(&two);
    MPI_Type_vector(2, 1, 3, MPI_INT, &column);
    MPI_Type_create_resized(column, 0, sizeof(int), &narrow), ready(&narrow);
    MPI_Bcast(ints, rank ? 4 : 2, rank ? MPI_INT : two, 0, WORLD);
    MPI_Gather(ints, 2, MPI_INT, root ? more : NULL, root ? 1 : -1, root ? narrow : NO_TYPE, 1, WORLD);
    MPI_Gather(root ? MPI_IN_PLACE : ints, root ? -1 : 1, root ? NO_TYPE : two, ints, 2, MPI_INT, 1, WORLD);
    MPI_Scatter(root ? ints : NULL, root ? 1 : 77, root ? two : MPI_DOUBLE, root ? MPI_IN_PLACE : more, 2, root ? NO_TYPE : MPI_INT, 1, WORLD);
    MPI_Gatherv(ints, rank + 1, MPI_INT, more, root ? counts : NULL, root ? places : NULL, MPI_INT, 1, WORLD);
    MPI_Scatterv(ints, root ? counts : NULL, root ? places : NULL, MPI_INT, more, rank + 1, MPI_INT, 1, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, NO_TYPE, ints, rank ? 2 : 1, rank ? MPI_INT : two, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, NO_TYPE, ints, counts, places, MPI_INT, WORLD);
    MPI_Allgatherv(ints, rank + 1, MPI_INT, more, counts, places, MPI_INT, WORLD);
    MPI_Alltoall(ints, 1, two, more, 2, MPI_INT, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, NO_TYPE, more, 2, MPI_INT, WORLD);
    MPI_Alltoallv(ints, counts, places, MPI_INT, more, own, places, MPI_INT, WORLD);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, NO_TYPE, more, twos, places, MPI_INT, WORLD);
    MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_SHORT}, mine[] = {types[rank], types[rank], types[rank]};
    MPI_Alltoallw(ints, counts, bytes, types, more, own, bytes, mine, WORLD);
    MPI_Reduce(root ? MPI_IN_PLACE : ints, root ? ints : NULL, 2, MPI_INT, MPI_BXOR, 1, WORLD);
    MPI_Reduce(ints, root ? more : ints, 2, MPI_2INT, MPI_MAXLOC, 1, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, ints, 2, MPI_BYTE, MPI_BOR, WORLD);
    MPI_Allreduce(NULL, NULL, 0, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter(ints, ints + 6, counts, MPI_INT, MPI_MAX, WORLD);
    MPI_Reduce_scatter_block(MPI_IN_PLACE, ints, 2, MPI_INT, MPI_MIN, WORLD);
    MPI_Exscan(ints, more, 1, MPI_INT, MPI_LAND, WORLD);
    MPI_Op_create(keep, 1, &op);
    MPI_Scan(ints, more, 1, two, op, WORLD);
    MPI_Op_free(&op);
    MPI_Comm copy;
    MPI_Comm_idup(WORLD, &copy, &requests[0]), MPI_Wait(&requests[0], NONE);
    // Collectives on different communicators may start in any order.
    for (int i = 0; i < 2; i++) {
        if (i == rank % 2) MPI_Ibcast(ints, 1, MPI_INT, 0, WORLD, &requests[0]);
        else MPI_Iallreduce(MPI_IN_PLACE, more, 1, MPI_INT, MPI_BOR, copy, &requests[1]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&copy);
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Bcast_init(ints, 1, two, 0, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Allreduce_init(doubles, doubles + 1, 1, MPI_DOUBLE, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[1]);
    for (int i = 0; i < 2; i++) doubles[0]++, MPI_Startall(2, requests), MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);
#endif
#if MPI_VERSION >= 4
    MPI_Count large[] = {1, 2, 3};
    MPI_Datatype type;
    MPI_Allgatherv_c(ints, rank + 1, MPI_INT, more, large, (MPI_Aint[]){8, 4, 0}, MPI_INT, WORLD);
    MPI_Type_indexed_c(3, large, (MPI_Count[]){8, 4, 0}, MPI_INT, &type), as_ints(type, 6);
    MPI_Type_create_subarray_c(2, large + 1, large, (MPI_Count[]){1, 1}, MPI_ORDER_C, MPI_INT, &type), as_ints(type, 2);
    MPI_Isendrecv_replace(ints, 2, MPI_INT, right, 16, left, 16, WORLD, &requests[0]), MPI_Wait(&requests[0], NONE);
#endif
    MPI_Type_free(&two), MPI_Type_free(&column), MPI_Type_free(&narrow);
}

static void groups(void) {
    MPI_Comm side, inter, line, graph;
    int alone = rank == 1, root = alone ? 1 : rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Comm_split(WORLD, alone, rank, &side);
    MPI_Intercomm_create(side, 0, WORLD, !alone, 17, &inter);
    MPI_Bcast(rank ? ints : NULL, rank ? 2 : 0, MPI_INT, root, inter);
    // MPICH 4.0 refuses a null send buffer at the root, where the standard ignores it.
    MPI_Reduce(rank ? ints : NULL, rank == 2 ? more : NULL, 2, MPI_INT, MPI_SUM, root, inter);
    MPI_Gatherv(ints, alone ? 3 : 0, MPI_INT, more, rank == 2 ? (int[]){3} : NULL, (int[]){0}, MPI_INT, root, inter);
    MPI_Scatter(ints, 2, MPI_INT, more, 2, MPI_INT, alone ? MPI_ROOT : 0, inter);
    MPI_Allgather(ints, alone ? 1 : 2, alone ? MPI_DOUBLE : MPI_INT, more, alone ? 2 : 1, alone ? MPI_INT : MPI_DOUBLE, inter);
    MPI_Reduce_scatter(ints, more, alone ? (int[]){3} : (int[]){1, 2}, MPI_INT, MPI_SUM, inter);
    if (rank) MPI_Sendrecv(ints, 1, MPI_INT, alone, 0, more, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, NONE);
    MPI_Comm_free(&inter), MPI_Comm_free(&side);

    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    MPI_Neighbor_alltoallv(ints, (int[]){1, 2}, (int[]){0, 4}, MPI_INT, more, (int[]){2, 1}, (int[]){0, rank == 1 ? 4 : 0}, MPI_INT, line);
    MPI_Dist_graph_create_adjacent(WORLD, 1, &left, MPI_UNWEIGHTED, 1, &right, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_allgather(ints, rank + 1, MPI_INT, more, left + 1, MPI_INT, graph);
    MPI_Comm_free(&line), MPI_Comm_free(&graph);
}

static void *receive_late(void *unused) {
    usleep(20000);
    MPI_Recv(more, 1, MPI_INT, left, 18, WORLD, NONE);
    return NULL;
}

// None of these waits can block.
static void settled(void) {
    MPI_Request request;
    MPI_Status status;
    int flag, theirs;
    MPI_Isend(ints, 1, MPI_INT, right, 50, WORLD, &request);
    MPI_Request_get_status(request, &flag, NONE);
    if (flag) MPI_Wait(&request, NONE);
    MPI_Recv(more, 1, MPI_INT, left, 50, WORLD, NONE);
    MPI_Wait(&request, NONE);
    MPI_Isend(ints, 1, MPI_INT, right, 51, WORLD, &request);
    MPI_Cancel(&request), MPI_Wait(&request, &status), MPI_Test_cancelled(&status, &flag);
    MPI_Sendrecv(&flag, 1, MPI_INT, right, 52, &theirs, 1, MPI_INT, left, 52, WORLD, NONE);
    if (!theirs) MPI_Recv(more, 1, MPI_INT, left, 51, WORLD, NONE);
}

// The end of a line has no neighbor on one side, and uses that block for something else.
static void missing_neighbor(void) {
    MPI_Comm line;
    MPI_Request request;
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    if (rank == 0) MPI_Irecv(more, 1, MPI_INT, 2, 53, WORLD, &request);
    MPI_Neighbor_allgather(ints, 1, MPI_INT, more, 1, MPI_INT, line);
    if (rank == 2) MPI_Send(ints, 1, MPI_INT, 0, 53, WORLD);
    if (rank == 0) MPI_Wait(&request, NONE);
    MPI_Comm_free(&line);
}

static int free_kept(MPI_Comm comm, int key, void *kept, void *unused) {
    MPI_Barrier(*(MPI_Comm *)kept);
    return MPI_Comm_free(kept);
}

int main(int argc, char **argv) {
    static MPI_Comm kept;
    int level, key;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(WORLD, &rank);
    left = (rank + 2) % 3, right = (rank + 1) % 3;
    if (argc > 1) {
        pthread_t thread;
        pthread_create(&thread, NULL, receive_late, NULL);
        MPI_Send(ints, 1, MPI_INT, right, 18, WORLD);
        pthread_join(thread, NULL);
    }
    constructors(), signatures(), buffers(), requests(), choices(), collectives(), groups(), settled(), missing_neighbor();
    MPI_Comm_dup(WORLD, &kept);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_kept, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &kept);
    return MPI_Finalize();
}
