// Three ranks, of which one is late in each step. The tests know the lines by their comments.
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define NO_STATUS MPI_STATUS_IGNORE

enum { DELAY_MICROS = 400000, LARGE = 1 << 20 };

static int rank, in[LARGE], out[LARGE];

// Begins a step, in which this rank is late.
static void step(int late) {
    MPI_Barrier(WORLD); // step
    if (rank == late) usleep(DELAY_MICROS);
}

static void blocking(void) {
    step(1);
    if (rank == 0) MPI_Recv(in, 10, MPI_INT, 1, 0, WORLD, NO_STATUS); // recv
    if (rank == 1) MPI_Send(out, 3, MPI_INT, 0, 0, WORLD); // send
    step(2);
    if (rank == 0) MPI_Ssend(out, 1, MPI_INT, 2, 0, WORLD); // ssend
    if (rank == 1) MPI_Send(out, LARGE, MPI_INT, 2, 0, WORLD); // large
    for (int from = 0; rank == 2 && from < 2; from++) MPI_Recv(in, LARGE, MPI_INT, from, 0, WORLD, NO_STATUS); // take
    step(2);
    if (rank == 0) MPI_Probe(MPI_ANY_SOURCE, 1, WORLD, NO_STATUS); // probe
    if (rank == 0) MPI_Recv(in, 1, MPI_INT, 2, 1, WORLD, NO_STATUS);
    if (rank == 1) MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, NO_STATUS); // wildcard
    for (int to = 0; rank == 2 && to < 2; to++) MPI_Send(out, 1, MPI_INT, to, 1, WORLD);
}

static void nonblocking(void) {
    MPI_Request requests[2];
    int done = 0, which;
    step(2);
    for (int i = 0; rank == 0 && i < 2; i++) MPI_Irecv(in + i, 1, MPI_INT, 2 - i, 2, WORLD, requests + i);
    if (rank == 0) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // waitall
    if (rank != 0) MPI_Send(out, 1, MPI_INT, 0, 2, WORLD);
    step(0);
    if (rank == 1) MPI_Irecv(in, 1, MPI_INT, 0, 3, WORLD, requests);
    while (rank == 1 && !done) MPI_Test(requests, &done, NO_STATUS); // test
    while (rank == 2 && !done) MPI_Iprobe(0, 3, WORLD, &done, NO_STATUS); // iprobe
    if (rank == 2) MPI_Recv(in, 1, MPI_INT, 0, 3, WORLD, NO_STATUS);
    for (int to = 1; rank == 0 && to < 3; to++) MPI_Send(out, 1, MPI_INT, to, 3, WORLD);
    if (rank == 1) MPI_Recv_init(in, 1, MPI_INT, 0, 4, WORLD, requests);
    step(0);
    if (rank == 1) {
        MPI_Start(requests);
        MPI_Waitany(1, requests, &which, NO_STATUS); // persistent
        MPI_Request_free(requests);
    }
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 1, 4, WORLD);
    // This rank works between its tests, so it loses no time.
    if (rank == 2) MPI_Irecv(in, 1, MPI_INT, 0, 5, WORLD, requests);
    for (done = 0; rank == 2 && !done; usleep(2000)) MPI_Test(requests, &done, NO_STATUS); // overlap
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 2, 5, WORLD);
}

// The receive is posted in time, but nothing answers the sender until the wait.
static void stalled(void) {
    MPI_Request request;
    if (rank == 0) MPI_Irecv(in, LARGE, MPI_INT, 1, 7, WORLD, &request);
    step(1);
    if (rank == 0) usleep(3 * DELAY_MICROS);
    if (rank == 0) MPI_Wait(&request, NO_STATUS); // answer
    if (rank == 1) MPI_Send(out, LARGE / 8, MPI_INT, 0, 7, WORLD); // stalled
}

static void collectives(void) {
    MPI_Comm reversed, row;
    MPI_Request request;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    step(2);
    if (rank == 2) usleep(4 * DELAY_MICROS);
    MPI_Allreduce(out, in, 4, MPI_INT, MPI_SUM, reversed); // allreduce
    step(0);
    MPI_Bcast(out, 1, MPI_INT, 2, reversed); // bcast
    step(1);
    MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, NO_STATUS); // iallreduce
    step(1);
    MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, WORLD); // scan
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &row);
    step(0);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, row); // neighbours
    step(2);
    MPI_Gatherv(out, 1, MPI_INT, in, (int[]){1, 1, 1}, (int[]){0, 1, 2}, MPI_INT, 1, WORLD); // gatherv
    // Nobody needs the late rank for these.
    step(2);
    if (rank == 0) MPI_Send(out, 1, MPI_INT, 2, 6, WORLD); // eager
    if (rank == 2) MPI_Recv(in, 1, MPI_INT, 0, 6, WORLD, NO_STATUS);
    MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 2, WORLD); // reduce
    MPI_Comm_free(&reversed);
    MPI_Comm_free(&row);
}

// Each rank exchanges with its neighbours in a row, and only the last is slow.
static void halo(int size, int rounds, int micros) {
    MPI_Request requests[4];
    for (int round = 0; round < rounds; round++) {
        usleep(rank == size - 1 ? 2 * micros : micros);
        for (int side = 0; side < 2; side++) {
            int peer = rank - 1 + 2 * side;
            if (peer < 0 || peer == size) peer = MPI_PROC_NULL;
            MPI_Irecv(in + side, 1, MPI_INT, peer, 0, WORLD, requests + side); // post
            MPI_Isend(out, 1, MPI_INT, peer, 0, WORLD, requests + 2 + side);
        }
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE); // halo
    }
}

static void ring(int size, int rounds, int micros) {
    for (int round = 0; round < rounds; round++) {
        if (micros) usleep(rank == size - 1 ? 3 * micros : micros);
        MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD); // residual
        MPI_Sendrecv(out, 256, MPI_INT, (rank + 1) % size, 0, in, 256, MPI_INT, (rank + size - 1) % size, 0, WORLD,
                     NO_STATUS);
    }
}

// Rank 0 waits long for each request, and then is slow to answer it.
static void server(void) {
    for (int client = 1; client < 3; client++) {
        if (rank == 0) {
            MPI_Recv(in, 1, MPI_INT, client, 0, WORLD, NO_STATUS);
            usleep(DELAY_MICROS);
            MPI_Send(out, 1, MPI_INT, client, 0, WORLD);
        } else if (rank == client) {
            usleep(2 * client * DELAY_MICROS);
            MPI_Sendrecv(out, 1, MPI_INT, 0, 0, in, 1, MPI_INT, 0, 0, WORLD, NO_STATUS); // reply
        }
    }
}

static void *listen_for(void *tag) {
    int value;
    MPI_Recv(&value, 1, MPI_INT, 1, (int)(long)tag, WORLD, NO_STATUS); // listen
    return NULL;
}

static void threads(void) {
    pthread_t listeners[3];
    step(1);
    for (long i = 0; rank == 0 && i < 3; i++) pthread_create(listeners + i, NULL, listen_for, (void *)i);
    for (int i = 0; rank == 0 && i < 3; i++) pthread_join(listeners[i], NULL);
    for (int i = 0; rank == 1 && i < 3; i++) MPI_Send(out, 1, MPI_INT, 0, i, WORLD);
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    int size, provided;
    MPI_Init_thread(&argc, &argv, strcmp(mode, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    if (!strcmp(mode, "halo")) {
        halo(size, atoi(argv[2]), atoi(argv[3]));
    } else if (!strcmp(mode, "ring")) {
        ring(size, atoi(argv[2]), atoi(argv[3]));
    } else if (!strcmp(mode, "server")) {
        server();
    } else if (!strcmp(mode, "threads")) {
        threads();
    } else if (!strcmp(mode, "crash")) {
        blocking();
        step(1);
        if (rank == 1) raise(SIGKILL);
        MPI_Recv(in, 1, MPI_INT, 1, 9, WORLD, NO_STATUS); // never
    } else {
        blocking();
        nonblocking();
        stalled();
        collectives();
        step(0);
    }
    MPI_Finalize(); // finalize
    return 0;
}
