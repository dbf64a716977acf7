// Ranks in a ring pass a value to the right, with the step's number as the tag. It knows nothing of Floe.
#include <mpi.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double value = rank, halo = 0, total = 0;
    for (int step = 1; step <= 100; step++) {
        // The mistake: rank 0 skips a number after its checkpoint.
        int tag = rank == 0 && step > 40 ? step + 1 : step;
        MPI_Request request;
        MPI_Irecv(&halo, 1, MPI_DOUBLE, (rank + size - 1) % size, step, MPI_COMM_WORLD, &request);
        MPI_Send(&value, 1, MPI_DOUBLE, (rank + 1) % size, tag, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        value = (value + halo) / 2;
        MPI_Allreduce(&value, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
