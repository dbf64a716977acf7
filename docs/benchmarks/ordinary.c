/* The twin of Ordinary.java, with the same cases and output. It needs less time to get warm. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 9 };
static const double SAMPLE_NANOS = 2e7, WARM_NANOS = 1e8;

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

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double time_warm(void (*shape)(void)) {
    int steps = 1;
    for (double spent = 0; spent < WARM_NANOS;) {
        double nanos = time_steps(shape, steps);
        spent += nanos;
        if (nanos < SAMPLE_NANOS) steps *= 2;
    }
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = time_steps(shape, steps) / steps;
    qsort(samples, SAMPLES, sizeof *samples, ascending);
    return samples[SAMPLES / 2];
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 1; i + 2 < argc; i += 3) {
        void (*shape)(void) = !strcmp(argv[i], "exchange") ? exchange : !strcmp(argv[i], "stream") ? stream : allreduce;
        int steps = atoi(argv[i + 2]);
        words = atoi(argv[i + 1]) / 8;
        out = calloc(words, 8);
        in = calloc(words, 8);
        double nanos = steps > 0 ? time_steps(shape, steps) / steps : time_warm(shape);
        if (rank == 0) printf("%s %s %.1f\n", argv[i], argv[i + 1], nanos);
        free(out);
        free(in);
    }
    return MPI_Finalize();
}
