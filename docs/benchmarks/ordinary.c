/* The twin of Ordinary.java, with the same input and output. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 1 << 20 };

static long *out, *in, step;
static int rank, size, words;

static void fill(long value) {
    for (int i = 0; i < words; i += 8) out[i] = value;
}

static void check(long value) {
    long wrong = 0;
    for (int i = 0; i < words; i += 8) wrong |= in[i] ^ value;
    if (wrong) MPI_Abort(MPI_COMM_WORLD, 1);
}

static void exchange(void) {
    MPI_Request requests[2];
    fill(++step);
    MPI_Irecv(in, words, MPI_LONG, (rank + size - 1) % size, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, words, MPI_LONG, (rank + 1) % size, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    check(step);
}

static void stream(void) {
    if (rank == 0) {
        fill(++step);
        MPI_Send(out, words, MPI_LONG, 1, 1, MPI_COMM_WORLD);
    } else {
        MPI_Recv(in, words, MPI_LONG, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        check(++step);
    }
}

static void allreduce(void) {
    fill(++step);
    MPI_Allreduce(out, in, words, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    check(step * size);
}

static double time_steps(void (*shape)(void), int steps) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < steps; i++) shape();
    double own = (MPI_Wtime() - start) * 1e9, total;
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total / size;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    out = calloc(MAX_BYTES, 1);
    in = calloc(MAX_BYTES, 1);
    char path[4096], name[16];
    snprintf(path, sizeof path, "%s%d", argv[argc - 1], rank);
    FILE *orders = fopen(path, "r");
    for (int bytes, steps; fscanf(orders, "%15s %d %d", name, &bytes, &steps) == 3 && bytes <= MAX_BYTES;) {
        words = bytes / 8;
        double nanos = time_steps(!strcmp(name, "exchange") ? exchange : !strcmp(name, "stream") ? stream : allreduce, steps);
        if (rank == 0) printf("%.1f\n", nanos / steps);
        fflush(stdout);
    }
    return MPI_Finalize();
}
