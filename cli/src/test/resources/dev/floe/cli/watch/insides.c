// Talks to every rank, holds 300 receives, and rests until the file "go" exists. With "leak" it never completes three
// of them; with "busy" it keeps sending, and makes windows and files, instead of resting.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HELD = 300, LARGE = 1 << 20 };

static int rank, size;

static void talk(void) {
    char *out = calloc(1, LARGE), *in = malloc(LARGE);
    for (int step = 1; step < size; step++) {
        int to = (rank + step) % size, from = (rank + size - step) % size;
        MPI_Sendrecv(out, 8, MPI_CHAR, to, 1, in, 8, MPI_CHAR, from, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(out, LARGE, MPI_CHAR, to, 2, in, LARGE, MPI_CHAR, from, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    free(out);
    free(in);
}

static void load_components(void) {
    MPI_Win window;
    MPI_File file;
    void *memory;
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_free(&window);
    MPI_File_open(MPI_COMM_WORLD, "scratch", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    static int values[HELD], lost[3];
    MPI_Request held[HELD], forgotten;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    if (!strcmp(mode, "tools")) MPI_T_init_thread(MPI_THREAD_SINGLE, &argc), MPI_T_finalize();
    talk();
    for (int i = 0; i < HELD; i++) MPI_Irecv(&values[i], 1, MPI_INT, left, 3, MPI_COMM_WORLD, &held[i]);
    for (int i = 0; i < 3 && rank == 1 && !strcmp(mode, "leak"); i++)
        MPI_Irecv(&lost[i], 1, MPI_INT, left, 4, MPI_COMM_WORLD, &forgotten); // forgotten
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) puts("ready"), fflush(stdout);
    for (int go = 0, round = 0; !go; round++) {
        usleep(20000);
        go = access("go", F_OK) == 0;
        if (strcmp(mode, "busy")) continue;
        talk();
        if (round % 16 == 15) load_components();
        MPI_Bcast(&go, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    for (int i = 0; i < HELD; i++) MPI_Send(&i, 1, MPI_INT, right, 3, MPI_COMM_WORLD);
    MPI_Waitall(HELD, held, MPI_STATUSES_IGNORE);
    if (rank == 0) printf("last %d\n", values[HELD - 1]);
    return MPI_Finalize();
}
