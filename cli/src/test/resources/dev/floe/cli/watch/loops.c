// A rank exchanges with itself in tight loops, whose calls the monitor takes for repeats, and waits in every order.
// In the end it leaves a send out, and hangs. With an argument, one receive is too short before that.
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
enum { STEPS = 200, MOST_PAIRS = 50 };
enum order { AS_STARTED, SWAPPED, LAST_FIRST, FIRST_FIRST, ANY, CANCELLED, ORDERS };

static MPI_Request requests[2 * MOST_PAIRS];
static MPI_Status statuses[2 * MOST_PAIRS];
static int in[MOST_PAIRS][2], out[3];

static void step(int pairs, enum order order, int sent) {
    int count = 0, index;
    for (int i = 0; i < pairs; i++) MPI_Irecv(in[i], 2, MPI_INT, 0, i, WORLD, &requests[count++]); // receive
    for (int i = 0; i < pairs && sent && order != CANCELLED; i++) {
        MPI_Isend(out, sent, MPI_INT, 0, i, WORLD, &requests[count++]);
    }
    if (order == SWAPPED) {
        MPI_Request first = requests[0];
        requests[0] = requests[count - 1];
        requests[count - 1] = first;
    }
    for (int i = 0; i < count; i++) {
        if (order == LAST_FIRST) MPI_Wait(&requests[count - 1 - i], MPI_STATUS_IGNORE);
        if (order == FIRST_FIRST) MPI_Wait(&requests[i], statuses);
        if (order == ANY) MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
        if (order == CANCELLED) MPI_Cancel(&requests[i]);
    }
    MPI_Waitall(count, requests, pairs == 1 ? MPI_STATUSES_IGNORE : statuses); // wait
}

int main(int argc, char **argv) {
    const int sizes[] = {1, 3, MOST_PAIRS};
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int size = 0; size < 3; size++) {
        for (enum order order = 0; order < ORDERS; order++) {
            for (int i = 0; i < STEPS; i++) step(sizes[size], order, 1);
        }
    }
    for (int i = 0; i < STEPS; i++) step(1, AS_STARTED, argc > 1 && i == STEPS / 2 ? 3 : 1);
    step(1, AS_STARTED, 0);
    return 1;
}
