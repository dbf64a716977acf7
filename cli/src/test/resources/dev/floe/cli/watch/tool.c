// A profiling tool of the user's own.
#include <mpi.h>
#include <stdio.h>

int MPI_Recv(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Status *status) {
    printf("the tool saw tag %d\n", tag);
    fflush(stdout);
    int result = PMPI_Recv(data, count, type, peer, tag, comm, status);
    fflush(stdout);
    return result;
}
