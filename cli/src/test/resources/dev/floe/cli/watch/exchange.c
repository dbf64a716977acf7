// Two ranks do nothing but exchange 64 bytes. Prints the nanoseconds of one exchange, and the peak memory in KiB.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

int main(int argc, char **argv) {
    char out[64] = {0}, in[64];
    int rank;
    long count = atol(argv[1]);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double start = 0;
    for (long i = -count / 10; i < count; i++) {
        MPI_Request requests[2];
        if (i == 0) start = MPI_Wtime();
        MPI_Irecv(in, sizeof in, MPI_BYTE, 1 - rank, 1, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(out, sizeof out, MPI_BYTE, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    double nanos = (MPI_Wtime() - start) * 1e9 / count;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (rank == 0) printf("%.1f %ld\n", nanos, usage.ru_maxrss);
    MPI_Finalize();
    return 0;
}
