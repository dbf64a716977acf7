// Each argument names the case of one rank. A rank that does not fail waits in a barrier.
#define _GNU_SOURCE
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CASE(name) else if (strcmp(which, #name) == 0)
#define WORLD MPI_COMM_WORLD

enum { PAGE = 4096 };

static int rank, data[4 * PAGE];
static int *volatile nowhere = (int *)8;
static sigjmp_buf recovery;
static volatile int recovers;
static volatile long spins;

// One page, with nothing after it.
static void *short_buffer(void) {
    char *memory = mmap(NULL, 64 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + PAGE, 63 * PAGE, PROT_NONE);
    return memory;
}

static void store(int value) {
    int doubled = 2 * value;
    *nowhere = doubled;  // stores
}

static int recurse(int depth) {
    volatile char room[256];
    room[0] = (char)depth;
    return recurse(depth + 1) + room[0];  // recurses
}

static void *overflow(void *unused) { return (void *)(long)recurse(0); }

static void *spin(void *unused) {
    for (;; spins++) usleep(1000);
}

static void unpack(void *from, void *into) {
    int position = 0;
    MPI_Unpack(from, sizeof data, &position, into, 2 * PAGE, MPI_INT, WORLD);  // unpacks
}

static void on_signal(int signal) {
    if (recovers) siglongjmp(recovery, 1);
    fprintf(stderr, "own handler\n");
    exit(42);
}

static void on_error(MPI_Comm *comm, int *code, ...) { printf("own error handler\n"); }

static void bad_operation(void *in, void *out, int *count, MPI_Datatype *type) { store(1); }

// Nothing in here is a fault.
static void survive(void) {
    recovers = 1;
    if (!sigsetjmp(recovery, 1)) store(1);
    MPI_Comm copy;
    MPI_Errhandler former, own;
    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    MPI_Comm_get_errhandler(copy, &former);
    assert(former == MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
    assert(MPI_Send(data, 1, MPI_INT, 99, 0, copy) != MPI_SUCCESS);
    MPI_Comm_create_errhandler(on_error, &own);
    MPI_Comm_set_errhandler(copy, own);
    MPI_Send(data, 1, MPI_INT, 99, 0, copy);
    MPI_Comm_set_errhandler(copy, former);
    MPI_Errhandler_free(&former);
    MPI_Errhandler_free(&own);
    MPI_Comm_get_errhandler(copy, &former);
    assert(former == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&former);
    MPI_Comm_free(&copy);
    MPI_File file;
    assert(MPI_File_open(MPI_COMM_SELF, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) != MPI_SUCCESS);
    printf("survived\n");
    fflush(stdout);
}

static void fail(const char *which) {
    pthread_t thread;
    MPI_Datatype type;
    MPI_Comm copy;
    MPI_Request request;
    MPI_Win window;
    MPI_Op operation;
    void *base;
    if (0) {
    } CASE(store) {
        pthread_create(&thread, NULL, spin, NULL);
        store(21);
    } CASE(short_output) {
        unpack(data, short_buffer());
    } CASE(short_input) {
        unpack(short_buffer(), data);
    } CASE(null_position) {
        MPI_Unpack(data, 8, nowhere, data + 8, 1, MPI_INT, WORLD);
    } CASE(strided) {
        int position = 0;
        MPI_Type_vector(PAGE, 1, 2, MPI_INT, &type);
        MPI_Type_commit(&type);  // commits
        MPI_Unpack(data, sizeof data, &position, short_buffer(), 1, type, WORLD);
    } CASE(pending) {
        MPI_Irecv(short_buffer(), 2 * PAGE, MPI_CHAR, 0, 5, MPI_COMM_SELF, &request);  // posts
        MPI_Send(data, 2 * PAGE, MPI_CHAR, 0, 5, MPI_COMM_SELF);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } CASE(callback) {
        MPI_Op_create(bad_operation, 1, &operation);
        MPI_Reduce_local(data, data + 8, 1, MPI_INT, operation);
    } CASE(overflow) {
        overflow(NULL);
    } CASE(thread_overflow) {
        pthread_create(&thread, NULL, overflow, NULL);
        pthread_join(thread, NULL);
    } CASE(null_call) {
        ((void (*)(void))nowhere)();  // calls_nothing
    } CASE(assertion) {
        assert(rank < 0);  // asserts
    } CASE(bad_rank) {
        MPI_Comm_dup(MPI_COMM_SELF, &copy);  // copies
        MPI_Send(data, 3, MPI_INT, 99, 7, copy);  // sends_to_99
    } CASE(truncation) {
        MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 9, WORLD, MPI_STATUS_IGNORE);  // truncates
    } CASE(unwrapped) {
        MPI_Type_contiguous(-1, MPI_INT, &type);  // makes_bad_type
    } CASE(window) {
        MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_SELF, &base, &window);
        MPI_Win_lock(MPI_LOCK_SHARED, 99, 0, window);  // locks_99
    } CASE(abort) {
        MPI_Abort(WORLD, 3);  // aborts
    } CASE(handled) {
        store(1);
    } CASE(survive) {
        survive();
    }
}

int main(int argc, char **argv) {
    const char *last = argv[argc - 1];
    if (strcmp(last, "handled") == 0 || strcmp(last, "survive") == 0) signal(SIGSEGV, on_signal);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    for (int i = 0; i < 3; i++) MPI_Allreduce(MPI_IN_PLACE, data, 2, MPI_INT, MPI_SUM, WORLD);  // reduces
    if (strcmp(last, "truncation") == 0 && rank == 0) MPI_Send(data, 2, MPI_INT, argc - 2, 9, WORLD);
    fail(argv[rank + 1]);
    MPI_Barrier(WORLD);  // waits
    MPI_Finalize();
    if (strcmp(argv[rank + 1], "late") == 0) store(1);
    return 0;
}
