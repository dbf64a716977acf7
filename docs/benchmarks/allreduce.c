/* Times MPI_Allreduce, a sum of doubles, as Allreduce.java does. Prints: "allreduce sum", bytes, median nanoseconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 9, LARGEST = 1 << 20 };

static double *input, *result;
static int rank, size;

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double sample(int bytes, int calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < calls; i++) MPI_Allreduce(input, result, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return (MPI_Wtime() - start) * 1e9 / calls;
}

static void measure(int bytes, int calls) {
    double nanos[SAMPLES];
    sample(bytes, calls);
    for (int i = 0; i < SAMPLES; i++) nanos[i] = sample(bytes, calls);
    qsort(nanos, SAMPLES, sizeof *nanos, ascending);
    if (result[bytes / 8 - 1] != (double)size * (bytes / 8)) MPI_Abort(MPI_COMM_WORLD, 1);
    if (rank == 0) printf("allreduce sum %d %.0f\n", bytes, nanos[SAMPLES / 2]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    input = aligned_alloc(4096, LARGEST);
    result = aligned_alloc(4096, LARGEST);
    for (int i = 0; i < LARGEST / 8; i++) input[i] = i + 1;
    measure(8, 50000);
    measure(LARGEST, 100);
    return MPI_Finalize();
}
