// Two ranks do nothing but exchange 64 bytes, in short turns: through whatever is preloaded, and straight to the library.
// Prints the median nanoseconds of a direct exchange and of the other, their median ratio, and the peak memory in KiB.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#ifndef TAGS
#define TAGS 1
#endif

enum { MAX_PAIRS = 1001 };

struct calls {
    __typeof__(&MPI_Irecv) irecv;
    __typeof__(&MPI_Isend) isend;
    __typeof__(&MPI_Waitall) waitall;
};

static struct calls calls_in(void *library) {
    return (struct calls){dlsym(library, "MPI_Irecv"), dlsym(library, "MPI_Isend"), dlsym(library, "MPI_Waitall")};
}

static double turn(struct calls calls, int peer, long count) {
    char out[64] = {0}, in[64];
    double start = 0;
    for (long i = -count / 10; i < count; i++) {
        MPI_Request requests[2];
        int tag = 1 + (unsigned long)i % TAGS;
        if (i == 0) start = MPI_Wtime();
        calls.irecv(in, sizeof in, MPI_BYTE, peer, tag, MPI_COMM_WORLD, &requests[0]);
        calls.isend(out, sizeof out, MPI_BYTE, peer, tag, MPI_COMM_WORLD, &requests[1]);
        calls.waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return (MPI_Wtime() - start) * 1e9 / count;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *figures, int count) {
    qsort(figures, count, sizeof *figures, compare);
    return figures[count / 2];
}

// The arguments are the pairs of turns, and the exchanges in a turn.
int main(int argc, char **argv) {
    static double direct[MAX_PAIRS], preloaded[MAX_PAIRS], ratios[MAX_PAIRS];
    int pairs = atoi(argv[1]), rank;
    long count = atol(argv[2]);
    Dl_info library;
    if (pairs > MAX_PAIRS || !dladdr(dlsym(RTLD_DEFAULT, "PMPI_Wtime"), &library)) return 2;
    struct calls own = calls_in(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD));
    struct calls first = calls_in(RTLD_DEFAULT);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < pairs; i++) {
        if (i % 2 == 0) direct[i] = turn(own, 1 - rank, count);
        preloaded[i] = turn(first, 1 - rank, count);
        if (i % 2 == 1) direct[i] = turn(own, 1 - rank, count);
        ratios[i] = preloaded[i] / direct[i];
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (rank == 0) {
        printf("%.1f %.1f %.3f %ld\n", median(direct, pairs), median(preloaded, pairs), median(ratios, pairs),
               usage.ru_maxrss);
    }
    MPI_Finalize();
    return 0;
}
