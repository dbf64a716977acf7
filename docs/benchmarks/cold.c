/* Streams messages through 256 MiB of buffers, as "floe perf -t tag_bw --cold" does. Prints: bytes, nanoseconds each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 32, MEMORY = 256 << 20 };

static char *memory;
static int rank;

static double pass(long bytes) {
    MPI_Request requests[WINDOW];
    long count = MEMORY / bytes;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (long first = 0; first < count; first += WINDOW) {
        for (int i = 0; i < WINDOW; i++) {
            char *buffer = memory + (first + i) * bytes;
            if (rank == 0) MPI_Isend(buffer, bytes, MPI_BYTE, 1, 1, MPI_COMM_WORLD, &requests[i]);
            else MPI_Irecv(buffer, bytes, MPI_BYTE, 0, 1, MPI_COMM_WORLD, &requests[i]);
        }
        MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return (MPI_Wtime() - start) * 1e9 / count;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memory = memset(aligned_alloc(4096, MEMORY), 1, MEMORY);
    for (int i = 1; i < argc; i++) {
        long bytes = atol(argv[i]);
        pass(bytes);
        double nanos = (pass(bytes) + pass(bytes)) / 2;
        if (rank == 0) printf("%ld %.0f\n", bytes, nanos);
    }
    return MPI_Finalize();
}
