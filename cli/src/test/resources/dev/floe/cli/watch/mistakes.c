// Mistakes that a job of three ranks survives. Lines with the same remark make one finding of the rule that it names.
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

#define NONE MPI_STATUS_IGNORE
#define WORLD MPI_COMM_WORLD

static int rank, left, right;
static int ints[4096], more[4096];
static MPI_Comm comm;

// Each mistake with collectives has a communicator of its own, since it may leave messages behind.
static MPI_Comm fresh(void) {
    MPI_Comm_dup(WORLD, &comm); // leaked-communicator fresh
    return comm;
}

static MPI_Datatype pair(MPI_Datatype first, MPI_Datatype second) {
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){first, second}, &type); // leaked-datatype pair
    MPI_Type_commit(&type);
    return type;
}

static void types(void) {
    MPI_Datatype type, mixed = pair(MPI_INT, MPI_FLOAT);
    MPI_Request request;
    MPI_Message message;
    for (int i = 0; i < 5; i++) {
        if (rank) MPI_Send(ints, 2, MPI_INT, 0, 1, WORLD); // type-mismatch often
        else for (int j = 0; j < 2; j++) MPI_Recv(more, 2, MPI_FLOAT, MPI_ANY_SOURCE, 1, WORLD, NONE); // type-mismatch often
    }
    MPI_Sendrecv(ints, 8, MPI_BYTE, right, 2, more, 2, MPI_INT, left, 2, WORLD, NONE); // type-mismatch bytes
    MPI_Type_create_struct(2, (int[]){100, 1}, (MPI_Aint[]){0, 800}, (MPI_Datatype[]){mixed, pair(MPI_INT, MPI_INT)}, &type);
    MPI_Type_commit(&type);
    MPI_Irecv(more, 200, mixed, left, MPI_ANY_TAG, WORLD, &request); // type-mismatch deep
    MPI_Send(ints, 1, type, right, 3, WORLD); // type-mismatch deep
    MPI_Wait(&request, NONE), MPI_Type_free(&type);
    MPI_Type_create_subarray(2, (int[]){4, 4}, (int[]){2, 2}, (int[]){1, 1}, MPI_ORDER_C, MPI_UNSIGNED, &type);
    MPI_Type_commit(&type);
    MPI_Send_init(ints, 1, type, right, 4, WORLD, &request); // type-mismatch claimed
    MPI_Start(&request);
    MPI_Mprobe(MPI_ANY_SOURCE, 4, WORLD, &message, NONE);
    MPI_Mrecv(more, 4, MPI_INT, &message, NONE); // type-mismatch claimed
    MPI_Wait(&request, NONE), MPI_Request_free(&request), MPI_Type_free(&type);
    if (rank == 0) MPI_Send(ints, 5, MPI_INT, 1, 5, WORLD); // truncation plain
    if (rank == 1) MPI_Recv(more, 4, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, NONE); // truncation plain
    if (rank == 0) MPI_Send(ints, 20, MPI_PACKED, 1, 6, WORLD); // truncation packed
    if (rank == 1) MPI_Irecv(more, 4, MPI_INT, 0, 6, WORLD, &request), MPI_Wait(&request, NONE); // truncation packed
}

static void collectives(void) {
    int ones[] = {1, 1, 1}, places[] = {0, 4, 8}, bytes[] = {0, 16, 32};
    MPI_Datatype odd = rank == 2 ? MPI_FLOAT : MPI_INT, all[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Request request;
    MPI_Comm side, inter, ring;
    fresh();
    for (int i = 0; i < 2; i++) {
        if (i == (rank == 0)) MPI_Bcast(ints, 0, MPI_INT, 0, comm); // collective-mismatch order
        else MPI_Allgather(ints, 0, MPI_INT, more, 0, MPI_INT, comm); // collective-mismatch order
    }
    MPI_Bcast(ints, 0, MPI_INT, rank == 2, fresh()); // root-mismatch plain
    MPI_Allreduce(ints, more, 1, MPI_INT, rank ? MPI_SUM : MPI_MAX, fresh()); // operation-mismatch plain
    MPI_Allreduce(ints, more, 1, odd, MPI_SUM, fresh()); // type-mismatch reduction
    MPI_Bcast(ints, rank == 1 ? 3 : 2, MPI_INT, 0, fresh()); // count-mismatch broadcast
    MPI_Gatherv(ints, 1, MPI_INT, more, (int[]){1, 2, 1}, places, MPI_INT, 0, fresh()); // count-mismatch gatherv
    MPI_Scatter(ints, 1, MPI_INT, more, 1, odd, 1, fresh()); // type-mismatch scatter
    MPI_Scatterv(ints, ones, places, MPI_INT, more, 1, odd, 1, fresh()); // type-mismatch scatterv
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, more, 1, rank == 1 ? MPI_FLOAT : MPI_INT, fresh()); // type-mismatch allgather
    MPI_Alltoallv(ints, ones, places, odd, more, ones, places, MPI_INT, fresh()); // type-mismatch alltoallv
    MPI_Alltoallw(ints, ones, bytes, all, more, ones, bytes, (MPI_Datatype[]){MPI_INT, odd, MPI_INT}, fresh()); // type-mismatch alltoallw
    MPI_Ialltoall(ints, 1, MPI_INT, more, 1, odd, fresh(), &request), MPI_Wait(&request, NONE); // type-mismatch ialltoall
    if (fresh(), rank) MPI_Bcast(ints, 0, MPI_INT, 1, comm); // missing-collective plain
    MPI_Comm_split(WORLD, rank == 1, rank, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank != 1, 7, &inter);
    MPI_Allgather(ints, 1, odd, more, 1, MPI_INT, inter); // type-mismatch inter
    MPI_Bcast(ints, 0, MPI_INT, rank == 1 ? 0 : rank ? MPI_ROOT : MPI_PROC_NULL, inter); // root-mismatch inter
    MPI_Comm_free(&inter), MPI_Comm_free(&side);
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(ints, 1, odd, more, 1, MPI_INT, ring); // type-mismatch neighbors
    MPI_Comm_free(&ring);
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Allreduce_init(ints, more, 1, MPI_INT, rank ? MPI_MIN : MPI_MAX, fresh(), MPI_INFO_NULL, &request); // operation-mismatch persistent
    MPI_Start(&request), MPI_Wait(&request, NONE), MPI_Request_free(&request);
#endif
}

static void order(void) {
    MPI_Request requests[2];
    for (int i = 0; i < 20; i++) {
        MPI_Send(ints, 1, MPI_INT, right, 10, WORLD); // needs-buffering ring
        MPI_Recv(more, 1, MPI_INT, left, 10, WORLD, NONE);
    }
    MPI_Isend(ints, 1, MPI_INT, right, 11, WORLD, &requests[0]); // needs-buffering waited
    MPI_Isend(ints, 1, MPI_INT, left, 11, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // needs-buffering waited
    for (int i = 0; i < 2; i++) MPI_Recv(more, 1, MPI_INT, MPI_ANY_SOURCE, 11, WORLD, NONE);
    if (rank == 0) MPI_Send(ints, 1, MPI_INT, 1, 12, WORLD), MPI_Send(ints, 1, MPI_INT, 1, 13, WORLD); // needs-buffering tags
    if (rank == 1) MPI_Recv(more, 1, MPI_INT, 0, 13, WORLD, NONE), MPI_Recv(more, 1, MPI_INT, 0, 12, WORLD, NONE); // needs-buffering tags
    if (rank == 0) MPI_Send(ints, 1, MPI_INT, 1, 14, WORLD); // needs-buffering barrier
    MPI_Barrier(WORLD); // needs-buffering barrier
    if (rank == 1) MPI_Recv(more, 1, MPI_INT, 0, 14, WORLD, NONE);
    if (rank == 1) MPI_Recv(more, 1, MPI_INT, 0, 15, WORLD, NONE); // needs-buffering broadcast
    MPI_Bcast(ints, 0, MPI_INT, 0, WORLD); // needs-buffering broadcast
    if (rank == 0) MPI_Send(ints, 1, MPI_INT, 1, 15, WORLD);
    if (rank == 0) MPI_Irsend(ints, 1, MPI_INT, 1, 16, WORLD, &requests[0]); // early-ready-send plain
    MPI_Barrier(WORLD);
    if (rank == 1) MPI_Irecv(more, 1, MPI_INT, 0, 16, WORLD, &requests[0]); // early-ready-send plain
    if (rank < 2) MPI_Wait(&requests[0], NONE);
}

static void leftovers(void) {
    static int kept[3];
    MPI_Request request, other;
    if (rank == 2) MPI_Send(ints, 1, MPI_INT, 0, 20, fresh()); // unreceived-message plain
    else fresh();
    MPI_Irecv(kept, 1, MPI_INT, left, 21, WORLD, &request); // unfinished-request overwritten
    MPI_Irecv(more, 1, MPI_INT, left, 22, WORLD, &request);
    MPI_Isend(kept + 1, 1, MPI_INT, right, 21, WORLD, &other); // unfinished-request send
    MPI_Isend(ints, 1, MPI_INT, right, 22, WORLD, &other);
    MPI_Wait(&request, NONE), MPI_Wait(&other, NONE);
    MPI_Recv_init(more, 1, MPI_INT, left, 23, WORLD, &request); // leaked-request plain
    MPI_Barrier(WORLD);
}

static void buffers(void) {
    MPI_Datatype column, twice;
    MPI_Request requests[2];
    MPI_Type_vector(8, 1, 4, MPI_INT, &column), MPI_Type_commit(&column);
    MPI_Irecv(more, 8, MPI_INT, left, 30, WORLD, &requests[0]); // buffer-overlap plain
    MPI_Irecv(more + 7, 8, MPI_INT, left, 30, WORLD, &requests[1]); // buffer-overlap plain
    for (int i = 0; i < 2; i++) MPI_Send(ints, 8, MPI_INT, right, 30, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Irecv(more, 1, column, left, 31, WORLD, &requests[0]); // buffer-overlap columns
    MPI_Irecv(more + 28, 1, column, left, 31, WORLD, &requests[1]); // buffer-overlap columns
    for (int i = 0; i < 2; i++) MPI_Send(ints, 8, MPI_INT, right, 31, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    ints[0] = rank;
    MPI_Isend(ints, 1, MPI_INT, right, 32, WORLD, &requests[0]); // buffer-overlap sent
    MPI_Recv(ints, 1, MPI_INT, left, 32, WORLD, NONE); // buffer-overlap sent
    MPI_Wait(&requests[0], NONE);
    MPI_Sendrecv(ints, 2, MPI_INT, right, 33, ints + 1, 2, MPI_INT, left, 33, WORLD, NONE); // buffer-overlap exchange
    MPI_Type_indexed(2, (int[]){2, 1}, (int[]){0, 1}, MPI_INT, &twice), MPI_Type_commit(&twice);
    MPI_Sendrecv(ints, 3, MPI_INT, right, 34, more, 1, twice, left, 34, WORLD, NONE); // buffer-overlap itself
    MPI_Gatherv(ints, 2, MPI_INT, more, (int[]){2, 2, 2}, (int[]){0, 1, 4}, MPI_INT, 0, WORLD); // buffer-overlap gatherv
    MPI_Allreduce(ints, ints + 1, 2, MPI_INT, MPI_BOR, WORLD); // buffer-overlap reduction

    MPI_Isend(ints, 2000, MPI_INT, right, 35, WORLD, &requests[0]); // send-buffer-changed plain
    ints[1999]++;
    MPI_Recv(more, 2000, MPI_INT, left, 35, WORLD, NONE);
    MPI_Wait(&requests[0], NONE); // send-buffer-changed plain
    MPI_Send_init(ints, 1, column, right, 36, WORLD, &requests[0]);
    MPI_Type_free(&column), MPI_Type_free(&twice);
    MPI_Start(&requests[0]); // send-buffer-changed column
    ints[28]++;
    MPI_Recv(more, 8, MPI_INT, left, 36, WORLD, NONE);
    for (int done = 0; !done;) MPI_Test(&requests[0], &done, NONE); // send-buffer-changed column
    MPI_Request_free(&requests[0]);
    MPI_Iallreduce(ints, more, 2, MPI_INT, MPI_BOR, WORLD, &requests[0]); // send-buffer-changed collective
    ints[1]++;
    MPI_Wait(&requests[0], NONE); // send-buffer-changed collective
}

// One call that is refused must not hide the next from the same line.
static void broadcast(MPI_Datatype type, int root) {
    MPI_Bcast(ints, 1, type, root, WORLD); // invalid-argument root // type-mismatch again
}

// The library returns an error for most of these, which makes them warnings.
static void arguments(void) {
    MPI_Datatype type, copy, named = MPI_INT;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Send(ints, 1, MPI_INT, 3, 0, WORLD); // invalid-argument destination
    MPI_Recv(ints, 1, MPI_INT, -7, 0, WORLD, NONE); // invalid-argument source
    MPI_Send(ints, 1, MPI_INT, right, MPI_ANY_TAG, WORLD); // invalid-argument tag
    MPI_Isend(ints, -1, MPI_INT, right, 0, WORLD, &request); // invalid-argument count
    MPI_Send(NULL, 1, MPI_INT, right, 0, WORLD); // invalid-argument buffer
    MPI_Send(ints, 1, MPI_DATATYPE_NULL, right, 0, WORLD); // invalid-argument type
    MPI_Barrier(MPI_COMM_NULL); // invalid-argument communicator
    broadcast(MPI_INT, 3), broadcast(rank ? MPI_INT : MPI_FLOAT, 0);
    MPI_Allreduce(ints, more, 1, MPI_INT, MPI_OP_NULL, WORLD); // invalid-argument operation
    MPI_Allreduce(ints, more, 1, MPI_FLOAT, MPI_BXOR, WORLD); // invalid-argument reduction
    MPI_Allreduce(ints, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, WORLD); // invalid-argument place
    MPI_Type_vector(2, -1, 2, MPI_INT, &type); // invalid-argument length
    MPI_Type_free(&named); // invalid-argument predefined
    MPI_Type_contiguous(2, MPI_INT, &type); // invalid-argument uncommitted
    MPI_Send(ints, 1, type, right, 0, WORLD); // invalid-argument uncommitted
    // The request keeps the type alive in the library, which therefore lets it pass.
    MPI_Type_commit(&type);
    MPI_Recv_init(more, 1, type, left, 40, WORLD, &request);
    copy = type;
    MPI_Type_free(&type); // invalid-argument freed
    MPI_Start(&request);
    MPI_Send(ints, 1, copy, right, 40, WORLD); // invalid-argument freed
    MPI_Wait(&request, NONE), MPI_Request_free(&request);
    MPI_Request_free(&request); // invalid-argument request
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    left = (rank + 2) % 3, right = (rank + 1) % 3;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    types(), order(), buffers(), arguments(), collectives(), leftovers();
    return MPI_Finalize();
}
