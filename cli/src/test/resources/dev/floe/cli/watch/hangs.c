// Ways to hang, and ways to seem to. The first argument names one; a comment marks each line that a test looks for.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define NO_STATUS MPI_STATUS_IGNORE
enum { LARGE = 1 << 20 };

static int rank, size, next, data[4];
static MPI_Request requests[4];

static void cycle(void) {
    MPI_Recv(data, 1, MPI_INT, next, 7, WORLD, NO_STATUS); // cycle
}

static void large_sends(void) {
    MPI_Send(calloc(LARGE, sizeof(int)), LARGE, MPI_INT, next, 3, WORLD); // large_sends
}

static void wrong_tag(void) {
    if (rank == 0) MPI_Send(data, 1, MPI_INT, 1, 41, WORLD);            // sends_41
    if (rank == 1) MPI_Recv(data, 1, MPI_INT, 0, 42, WORLD, NO_STATUS); // wants_42
}

static void wrong_source(void) {
    if (rank == 0) MPI_Send(data, 1, MPI_INT, 1, 5, WORLD);
    if (rank == 1) MPI_Recv(data, 1, MPI_INT, 2, 5, WORLD, NO_STATUS);
}

static void wrong_communicator(void) {
    MPI_Comm halo;
    MPI_Comm_dup(WORLD, &halo);
    MPI_Comm_set_name(halo, "halo");
    if (rank == 0) MPI_Send(data, 1, MPI_INT, 1, 5, halo);
    if (rank == 1) MPI_Recv(data, 1, MPI_INT, 0, 5, WORLD, NO_STATUS);
}

static void other_collective(void) {
    if (rank == 0) MPI_Barrier(WORLD);                                        // barrier
    if (rank != 0) MPI_Allreduce(data, data + 1, 1, MPI_INT, MPI_SUM, WORLD); // allreduce
}

static void other_root(void) { MPI_Bcast(data, 1, MPI_INT, next, WORLD); }

// The odd ranks' own numbers differ from those in the world. One of them skips a collective and frees its communicator.
static void skipped_collective(void) {
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half); // split
    if (rank != 3) MPI_Allreduce(data, data + 1, 1, MPI_INT, MPI_SUM, half);
    MPI_Comm_free(&half);
}

// Two like receives, and one message.
static void waitall(void) {
    MPI_Irecv(data, 1, MPI_INT, next, 9, WORLD, &requests[0]);
    MPI_Irecv(data + 1, 1, MPI_INT, next, 9, WORLD, &requests[1]); // second_receive
    MPI_Irecv(data + 2, 1, MPI_INT, MPI_PROC_NULL, 9, WORLD, &requests[2]);
    MPI_Isend(data + 3, 1, MPI_INT, next, 9, WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE); // waitall
}

// The monitor writes little for a call that repeats, and must notice what differs. Tags 3 and 19 are counted together.
static void repeats(void) {
    for (int step = 1; step <= 100; step++) {
        if (step == 100) MPI_Sendrecv(data, 1, MPI_INT, next, 19, data + 1, 1, MPI_INT, next, 19, WORLD, NO_STATUS);
        if (step == 100 && rank == 1) MPI_Recv(data, 1, MPI_INT, 0, 4, WORLD, NO_STATUS);
        MPI_Isend(data, 1, MPI_INT, next, 3, WORLD, &requests[0]); // repeated_send
        if (step < 100) MPI_Irecv(data + 1, 1, MPI_INT, next, 3, WORLD, &requests[1]);
        MPI_Waitall(step < 100 ? 2 : 1, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Irecv(data + 1, 1, MPI_INT, next, 3, WORLD, requests); // other_place
    MPI_Wait(requests, NO_STATUS);
}

// More tags than the monitor has buckets. One in the middle is sent wrongly.
static void many_tags(void) {
    enum { TAGS = 200 };
    int values[TAGS] = {0};
    MPI_Request all[TAGS];
    for (int tag = 0; tag < TAGS; tag++) {
        if (rank == 0) MPI_Send(values, 1, MPI_INT, 1, tag == 50 ? 1010 : tag, WORLD);
        if (rank == 1) MPI_Irecv(values + tag, 1, MPI_INT, 0, tag, WORLD, &all[tag]);
    }
    if (rank == 1) MPI_Waitall(TAGS, all, MPI_STATUSES_IGNORE);
}

static void persistent(void) {
    MPI_Ssend_init(data, 1, MPI_INT, next, 2, WORLD, &requests[0]);
    MPI_Recv_init(data + 1, 1, MPI_INT, next, 2, WORLD, &requests[1]);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Start(&requests[0]); // restart
    MPI_Waitany(2, requests, data + 2, NO_STATUS);
}

static void probes(void) {
    MPI_Message message;
    if (rank == 0) MPI_Probe(1, MPI_ANY_TAG, WORLD, NO_STATUS);
    if (rank == 1) MPI_Mprobe(MPI_ANY_SOURCE, 4, WORLD, &message, NO_STATUS);
}

static void intercommunicator(void) {
    MPI_Comm side, both;
    MPI_Comm_split(WORLD, rank == 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, 99, &both);
    if (rank == 0) MPI_Recv(data, 1, MPI_INT, 1, 6, both, NO_STATUS);
    if (rank == 2) MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 6, both, NO_STATUS);
    if (rank == 1) pause();
}

static void nonblocking_collective(void) {
    if (rank == 1) cycle();
    MPI_Ibarrier(WORLD, requests); // ibarrier
    MPI_Wait(requests, NO_STATUS);
}

static void fence(void) {
    MPI_Win window;
    void *base;
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, WORLD, &base, &window);
    if (rank == 1) cycle();
    MPI_Win_fence(0, window); // fence
    MPI_Win_free(&window);
}

static void file(void) {
    MPI_File out;
    MPI_File_open(WORLD, "result.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &out);
    MPI_File_write_at_all(out, 4 * rank, data, 1, MPI_INT, NO_STATUS);
    if (rank == 1) cycle();
    MPI_File_set_size(out, 64); // set_size
}

static void poll_every(int micros) {
    if (rank == 0) MPI_Irecv(data, 1, MPI_INT, 1, 8, WORLD, requests);
    for (int done = 0; !done;) {
        if (rank == 0) MPI_Test(requests, &done, NO_STATUS);      // test
        if (rank == 1) MPI_Iprobe(0, 8, WORLD, &done, NO_STATUS); // iprobe
        if (micros) usleep(micros);
    }
}

static void polls(void) { poll_every(1000); }

static void tight_polls(void) { poll_every(0); }

static void *cycle_in_thread(void *unused) {
    cycle();
    return unused;
}

static void *sleep_in_thread(void *unused) {
    pause();
    return unused;
}

static void beside(void *(*other)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, other, NULL);
    cycle();
}

static void threads_all_wait(void) { beside(cycle_in_thread); }

static void threads_one_free(void) { beside(sleep_in_thread); }

static void slow_rank(void) {
    MPI_Barrier(WORLD); // last_call
    if (rank == 2) pause();
    if (rank == 0) MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, NO_STATUS);
    if (rank == 1) MPI_Recv(data, 1, MPI_INT, 0, 1, WORLD, NO_STATUS);
}

static void slow_collective(void) {
    if (rank == 1) pause();
    MPI_Barrier(WORLD);
}

static int no_query(void *state, MPI_Status *status) { return (void)state, (void)status, MPI_SUCCESS; }
static int no_free(void *state) { return (void)state, MPI_SUCCESS; }
static int no_cancel(void *state, int complete) { return (void)state, (void)complete, MPI_SUCCESS; }

static void unknown_request(void) {
    if (rank == 1) cycle();
    MPI_Grequest_start(no_query, no_free, no_cancel, NULL, &requests[0]);
    MPI_Irecv(data, 1, MPI_INT, 1, 7, WORLD, &requests[1]);
    MPI_Waitany(2, requests, data + 1, NO_STATUS);
}

static void many_probes(void) {
    for (int found = 0, tag = 0; !found; tag = (tag + 1) % 6) {
        for (int source = 0; source < size; source++) MPI_Iprobe(source, tag, WORLD, &found, NO_STATUS);
    }
}

static void work_for(double seconds, int polls) {
    for (double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) {
        for (volatile int i = 0; i < 5000000; i++) continue;
        if (polls) MPI_Iprobe(MPI_ANY_SOURCE, 1, WORLD, data, NO_STATUS);
    }
}

static void works_and_polls(void) { work_for(4.5, 1); }

static void threads_listen_and_work(void) {
    pthread_t listener;
    pthread_create(&listener, NULL, cycle_in_thread, NULL);
    work_for(3, 0);
    MPI_Send(data + 1, 1, MPI_INT, (rank + size - 1) % size, 7, WORLD);
    pthread_join(listener, NULL);
}

static void exit_with_5(void) {
    MPI_Finalize();
    exit(rank == 0 ? 5 : 0);
}

static void echo(void) {
    char line[80];
    if (rank == 0 && fgets(line, sizeof line, stdin)) printf("read %s", line);
}

int main(int argc, char **argv) {
#define WAY(name)                                                                                                      \
    { #name, name }
    const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {WAY(cycle),
                WAY(large_sends),
                WAY(wrong_tag),
                WAY(wrong_source),
                WAY(wrong_communicator),
                WAY(other_collective),
                WAY(other_root),
                WAY(skipped_collective),
                WAY(waitall),
                WAY(repeats),
                WAY(many_tags),
                WAY(persistent),
                WAY(probes),
                WAY(intercommunicator),
                WAY(nonblocking_collective),
                WAY(fence),
                WAY(file),
                WAY(polls),
                WAY(tight_polls),
                WAY(threads_all_wait),
                WAY(threads_one_free),
                WAY(slow_rank),
                WAY(slow_collective),
                WAY(unknown_request),
                WAY(exit_with_5),
                WAY(many_probes),
                WAY(works_and_polls),
                WAY(threads_listen_and_work),
                WAY(echo)};
    int level = strncmp(argv[1], "threads", strlen("threads")) == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    const char *early_rank = getenv("PMI_RANK");
    if (strcmp(argv[1], "no_init") == 0 && early_rank && atoi(early_rank) == 1) pause();
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++) {
        if (strcmp(ways[i].name, argv[1]) == 0) ways[i].run();
    }
    MPI_Finalize(); // finalize
    return 0;
}
