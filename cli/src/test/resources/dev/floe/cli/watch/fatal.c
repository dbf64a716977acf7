// Mistakes that end a job, or hang it. The argument says which; remarks are as in mistakes.c.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NONE MPI_STATUS_IGNORE
#define WORLD MPI_COMM_WORLD
#define CASE(name) if (strcmp(argv[1], name) == 0)

static int ints[1 << 18];

// It takes long enough for the logs to be checked meanwhile.
static int send_late(MPI_Comm comm, int key, void *value, void *unused) {
    sleep(7);
    return MPI_Send(ints, 1, MPI_INT, 0, 1, WORLD);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    CASE("aborts") {
        // A rank that is killed within MPI_Init leaves no log, and then the wildcard's message is not certain.
        MPI_Barrier(WORLD);
        if (rank) MPI_Send(ints, 5, MPI_INT, 0, 1, WORLD); // truncation aborts
        else MPI_Recv(ints, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, NONE); // truncation aborts
#ifdef OPEN_MPI
        // Open MPI 5's launcher sometimes hangs when it ends a job that has a rank in MPI_Finalize.
        pause();
#endif
    }
    CASE("crashes") {
        if (rank) MPI_Allreduce(NULL, ints, 4, MPI_INT, MPI_SUM, WORLD); // invalid-argument crashes
        else MPI_Allreduce(ints + 4, ints, 4, MPI_INT, MPI_SUM, WORLD);
    }
    CASE("sends") {
        MPI_Send(ints, 1 << 18, MPI_INT, !rank, 1, WORLD); // deadlock sends
        MPI_Recv(ints, 1 << 18, MPI_INT, !rank, 1, WORLD, NONE);
    }
    CASE("tags") {
        if (rank) MPI_Send(ints, 1, MPI_INT, 0, 1, WORLD); // deadlock tags
        else MPI_Recv(ints, 1, MPI_INT, 1, 2, WORLD, NONE); // deadlock tags
    }
    CASE("forms") {
        MPI_Request request;
        if (rank) MPI_Barrier(WORLD); // collective-mismatch forms
        else MPI_Ibarrier(WORLD, &request), MPI_Wait(&request, NONE); // collective-mismatch forms
    }
    CASE("callback") {
        int key;
        if (rank) MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_late, &key, NULL), MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
        else MPI_Recv(ints, 1, MPI_INT, 1, 1, WORLD, NONE);
    }
    CASE("exits") return MPI_Barrier(WORLD);
    CASE("quits") {
        if (rank) MPI_Send(ints, 1, MPI_INT, 0, 1, WORLD), MPI_Abort(WORLD, 7);
        else MPI_Recv(ints, 1, MPI_INT, 1, 2, WORLD, NONE);
    }
    CASE("long") {
        for (int i = 0; i < 3000; i++) {
            if (rank) MPI_Send(ints, 1, MPI_INT, 0, 1, WORLD); // type-mismatch long
            else MPI_Recv(ints, 1, i ? MPI_INT : MPI_FLOAT, MPI_ANY_SOURCE, 1, WORLD, NONE); // type-mismatch long
        }
    }
    return MPI_Finalize();
}
