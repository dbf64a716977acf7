#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static void mpi_read_input(void) { pause(); }

int main(int count, char **words) {
    int rank;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("rank %d waits\n", rank);
    fflush(stdout);
    if (rank == 1) mpi_read_input();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
