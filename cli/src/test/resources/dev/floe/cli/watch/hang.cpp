// Each rank waits for the other, after OpenMP has made its threads.
#include <mpi.h>
#include <stdexcept>

struct Halo {
    int value = 0;

    void await(int peer) {
        MPI_Recv(&value, 1, MPI_INT, peer, 14, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // recv
    }
};

int main(int argc, char **argv) {
    int rank, level, threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    if (threads != 3) throw std::logic_error("no OpenMP");
    Halo().await(1 - rank);
    MPI_Finalize();
}
