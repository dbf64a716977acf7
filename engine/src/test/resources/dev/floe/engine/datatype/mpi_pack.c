/* Reads a count and a type's recipe from each line; prints the type's size and bounds and a hash of what MPI_Pack gives. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 16, HALF = 1 << 20 };

static int number(void) {
    int value;
    if (scanf("%d", &value) != 1) exit(2);
    return value;
}

static void numbers(int count, int *values) {
    for (int i = 0; i < count; i++) values[i] = number();
}

static MPI_Datatype read_type(void) {
    char kind;
    int a[MOST], b[MOST], c[MOST];
    MPI_Aint offsets[MOST];
    MPI_Datatype type, members[MOST];
    if (scanf(" %c", &kind) != 1) exit(2);
    int n = number();
    switch (kind) {
    case 'b': return n == 1 ? MPI_BYTE : n == 2 ? MPI_SHORT : n == 4 ? MPI_INT : MPI_DOUBLE;
    case 'c': MPI_Type_contiguous(n, read_type(), &type); break;
    case 'v': numbers(2, a); MPI_Type_vector(n, a[0], a[1], read_type(), &type); break;
    case 'V': numbers(2, a); MPI_Type_create_hvector(n, a[0], a[1], read_type(), &type); break;
    case 'i': numbers(n, a); numbers(n, b); MPI_Type_indexed(n, a, b, read_type(), &type); break;
    case 'r': numbers(1, a); MPI_Type_create_resized(read_type(), n, a[0], &type); break;
    case 'I':
        numbers(n, a);
        for (int i = 0; i < n; i++) offsets[i] = number();
        MPI_Type_create_hindexed(n, a, offsets, read_type(), &type);
        break;
    case 'a':
        numbers(n, a); numbers(n, b); numbers(n, c);
        MPI_Type_create_subarray(n, a, b, c, MPI_ORDER_C, read_type(), &type);
        break;
    default:
        for (int i = 0; i < n; i++) {
            a[i] = number();
            offsets[i] = number();
            members[i] = read_type();
        }
        MPI_Type_create_struct(n, a, offsets, members, &type);
    }
    return type;
}

int main(int argc, char **argv) {
    static signed char memory[2 * HALF], packed[HALF];
    int count;
    for (unsigned i = 0; i < sizeof memory; i++) memory[i] = i * 2654435761u >> 24;
    MPI_Init(&argc, &argv);
    while (scanf("%d", &count) == 1) {
        MPI_Datatype type = read_type();
        MPI_Aint lower, extent, true_lower, true_extent;
        int size, length = 0;
        unsigned hash = 1;
        MPI_Type_commit(&type);
        MPI_Type_size(type, &size);
        MPI_Type_get_extent(type, &lower, &extent);
        MPI_Type_get_true_extent(type, &true_lower, &true_extent);
        MPI_Pack(memory + HALF, count, type, packed, sizeof packed, &length, MPI_COMM_SELF);
        for (int i = 0; i < length; i++) hash = 31 * hash + packed[i];
        printf("%d %ld %ld %ld %ld %d\n", size, lower, extent, true_lower, true_extent, (int)hash);
    }
    return MPI_Finalize();
}
