// Rank 1 ends the job in the way that the argument names, while rank 0 waits for it.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// MPICH removes its files in MPI_Finalize, which these ranks never reach.
static void remove_own_shared_memory(void) {
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) {
        char *file = strstr(line, "/dev/shm/mpich_");
        if (file) remove(strtok(file, "\n"));
    }
    fclose(maps);
}

int main(int argc, char **argv) {
    int rank = 0;
    // More than the launcher keeps. It comes first, since the launcher of MPICH 5 may overlook the exit of a rank
    // whose output it is still passing on, and then waits for ever.
    for (int step = 0; step < 15000; step++) printf("step %d of a run that has much to say about itself\n", step);
    fflush(stdout);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD); // meets
    remove_own_shared_memory();
    if (rank == 1) {
        if (strcmp(argv[1], "exit") == 0) exit(3);
        if (strcmp(argv[1], "kill") == 0) raise(SIGKILL);
    }
    MPI_Recv(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
