/* Times MPI_Pack and MPI_Unpack on the shapes of Pack.java. Prints: shape, operation, bytes, median nanoseconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 9, EDGE = 64, MEMORY = EDGE * EDGE * EDGE * 8 };

static char *memory, *flat;

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double sample(MPI_Datatype type, int count, int bytes, int packing, double seconds) {
    long calls = 0;
    double start = MPI_Wtime(), elapsed;
    do {
        for (int i = 0; i < 16; i++, calls++) {
            int position = 0;
            if (packing) MPI_Pack(memory, count, type, flat, bytes, &position, MPI_COMM_SELF);
            else MPI_Unpack(flat, bytes, &position, memory, count, type, MPI_COMM_SELF);
        }
    } while ((elapsed = MPI_Wtime() - start) < seconds);
    return elapsed * 1e9 / calls;
}

static void measure(const char *shape, MPI_Datatype type, int count) {
    int size;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    for (int packing = 1; packing >= 0; packing--) {
        double nanos[SAMPLES];
        sample(type, count, size * count, packing, 0.01);
        for (int i = 0; i < SAMPLES; i++) nanos[i] = sample(type, count, size * count, packing, 0.005);
        qsort(nanos, SAMPLES, sizeof *nanos, ascending);
        printf("%s %s %d %.0f\n", shape, packing ? "pack" : "unpack", size * count, nanos[SAMPLES / 2]);
    }
}

static MPI_Datatype vector(int count, int block, int stride) {
    MPI_Datatype type;
    MPI_Type_vector(count, block, stride, MPI_DOUBLE, &type);
    return type;
}

static MPI_Datatype particle(void) {
    int lengths[] = {1, 3, 1};
    MPI_Aint offsets[] = {0, 8, 40};
    MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_BYTE}, type;
    MPI_Type_create_struct(3, lengths, offsets, types, &type);
    return type;
}

static MPI_Datatype face(int dimension) {
    int sizes[] = {EDGE, EDGE, EDGE}, subsizes[] = {EDGE - 2, EDGE - 2, EDGE - 2}, starts[] = {1, 1, 1};
    MPI_Datatype type;
    subsizes[dimension] = 1;
    MPI_Type_create_subarray(3, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
    return type;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    memory = memset(aligned_alloc(4096, MEMORY), 1, MEMORY);
    flat = memset(aligned_alloc(4096, MEMORY), 2, MEMORY);
    measure("vector-8", vector(8192, 1, 2), 1);
    measure("vector-32", vector(2048, 4, 8), 1);
    measure("vector-40", vector(1638, 5, 7), 1);
    measure("vector-128", vector(512, 16, 32), 1);
    measure("struct", particle(), 2048);
    measure("face-rows", face(1), 1);
    measure("face-points", face(2), 1);
    return MPI_Finalize();
}
