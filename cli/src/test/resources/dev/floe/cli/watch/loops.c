// Two ranks exchange in the same seeded tight loops, which the monitor learns, and now and then depart from them.
// One prints what each has done, and both hang in a last loop. With an argument, a receive is too short in that.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
enum { LOOPS = 200, TURNS = 80, LAST_TURNS = 100, MOST_ROUNDS = 3, MOST_PAIRS = 70, MOST_INTS = 9000 };
enum waiting { ALL, ALL_WITH_STATUSES, HALVES, EACH, ANY, TEST_ALL, TEST_EACH, TEST_ANY, TEST_SOME, WAYS };
enum peer { SELF, OTHER, NOBODY, PEERS };
enum aside { NOTHING, BARRIER, SENDRECV, PROBE, CANCEL, NEW_TYPE, CALLBACK, ASIDES };

typedef int start_call(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

// Starts and then waits. Start 2i is a receive, and 2i + 1 its send.
struct round {
    int pairs, first_tag, tag_step, ints, spare_ints, comm, wildcards, counts_turns;
    enum peer peer;
    int order[2 * MOST_PAIRS], places[2 * MOST_PAIRS];
    enum waiting waiting;
    enum aside aside;
    int aside_after;
};

static MPI_Comm comms[2];
static MPI_Datatype unit;
static int rank, unit_ints, callback_key;
static long messages, to_other, bytes, tags, isends, waitalls, tests;
static int in[MOST_PAIRS][2 * MOST_INTS + 4], out[2 * MOST_INTS + 2];

static int below(int limit) { return rand() % limit; }

static void shuffle(int *values, int count) {
    for (int i = 0; i < count; i++) {
        int other = below(i + 1);
        values[i] = values[other];
        values[other] = i;
    }
}

// The new type may get the old one's handle.
static void replace_unit(void) {
    if (unit_ints) MPI_Type_free(&unit);
    unit_ints = 1 + unit_ints % 2;
    MPI_Type_contiguous(unit_ints, MPI_INT, &unit);
    MPI_Type_commit(&unit);
}

static void step_aside(const struct round *round) {
    int found;
    MPI_Request request;
    if (round->aside == BARRIER) MPI_Barrier(comms[0]);
    if (round->aside == PROBE) MPI_Iprobe(rank, 3001, comms[0], &found, MPI_STATUS_IGNORE);
    if (round->aside == NEW_TYPE) replace_unit();
    if (round->aside == SENDRECV) {
        // Its tag shares a bucket with the round's first.
        int tag = round->first_tag + 1600;
        MPI_Sendrecv(out, 1, MPI_INT, rank, tag, &found, 1, MPI_INT, rank, tag, comms[round->comm],
                     MPI_STATUS_IGNORE);
        messages++, bytes += sizeof(int), tags += tag;
    }
    if (round->aside == CANCEL) {
        MPI_Irecv(&found, 1, MPI_INT, rank, 3000, comms[0], &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void wait_all(int count, MPI_Request *requests, MPI_Status *statuses) {
    MPI_Waitall(count, requests, statuses);
    waitalls++;
}

static void test_until_done(enum waiting way, int count, MPI_Request *requests, MPI_Status *statuses) {
    int indices[2 * MOST_PAIRS];
    for (int left = count, done; left > 0; left -= done, tests++) {
        if (way == TEST_ALL) MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE), done = done ? count : 0;
        if (way == TEST_EACH) MPI_Test(&requests[left - 1], &done, statuses), done = done != 0;
        if (way == TEST_ANY) MPI_Testany(count, requests, indices, &done, MPI_STATUS_IGNORE), done = done != 0;
        if (way == TEST_SOME) MPI_Testsome(count, requests, &done, indices, statuses);
    }
}

static void play(const struct round *round) {
    MPI_Request requests[2 * MOST_PAIRS];
    MPI_Status statuses[2 * MOST_PAIRS];
    int count = 2 * round->pairs, index;
    // Wildcards are used in the second communicator, where a rank sends only to itself.
    int peer = round->peer == NOBODY ? MPI_PROC_NULL : round->peer == OTHER && round->comm == 0 ? 1 - rank : rank;
    int wildcards = round->comm == 1 && peer == rank ? round->wildcards : 0;
    int any_tag = wildcards == 2 && round->pairs == 1 && round->aside != SENDRECV;
    for (int i = 0; i < count; i++) {
        int pair = round->order[i] / 2, sends = round->order[i] % 2;
        int tag = round->first_tag + pair * round->tag_step, ints = round->ints + tag % 2;
        // Sends and receives come from one place, often with the same arguments.
        start_call *start = sends ? (start_call *)MPI_Isend : MPI_Irecv;
        start(sends ? out : in[pair], ints + (sends ? 0 : round->spare_ints), unit,
              !sends && pair < wildcards ? MPI_ANY_SOURCE : peer, !sends && any_tag ? MPI_ANY_TAG : tag,
              comms[round->comm], &requests[round->places[i]]);
        isends += sends;
        if (sends && peer != MPI_PROC_NULL) {
            messages++, to_other += peer != rank, tags += tag, bytes += ints * unit_ints * sizeof(int);
        }
        if (i == round->aside_after && round->aside != NEW_TYPE) step_aside(round);
    }
    if (round->waiting == ALL) wait_all(count, requests, MPI_STATUSES_IGNORE);
    if (round->waiting == ALL_WITH_STATUSES) wait_all(count, requests, statuses);
    for (int half = 0; round->waiting == HALVES && half < 2; half++) {
        wait_all(count / 2, requests + half * count / 2, statuses);
    }
    for (int i = 0; round->waiting == EACH && i < count; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    for (int i = 0; round->waiting == ANY && i < count; i++) MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
    if (round->waiting >= TEST_ALL) test_until_done(round->waiting, count, requests, statuses);
    if (round->aside == NEW_TYPE) step_aside(round);
    if (round->aside == CALLBACK) {
        struct round inner = *round;
        MPI_Comm copy;
        inner.aside = NOTHING;
        MPI_Comm_dup(comms[0], &copy);
        MPI_Comm_set_attr(copy, callback_key, &inner);
        for (int i = 0; i < 2; i++) play(&inner);
        MPI_Comm_free(&copy);
    }
}

static int play_in_callback(MPI_Comm comm, int key, void *round, void *extra) {
    play(round);
    return MPI_SUCCESS;
}

enum { CHANGES = 10 };

static void change(struct round *round, int what) {
    if (what == 0) round->first_tag = below(40), round->tag_step = below(17);
    if (what == 1) round->ints = below(8) ? below(4) : MOST_INTS;
    if (what == 2) round->spare_ints = below(2);
    if (what == 3) round->comm = below(2);
    if (what == 4) shuffle(round->order, 2 * round->pairs);
    if (what == 5) shuffle(round->places, 2 * round->pairs);
    if (what == 6) round->waiting = below(WAYS);
    if (what == 7) round->aside = below(2) ? NOTHING : below(ASIDES), round->aside_after = below(2 * round->pairs);
    if (what == 8) round->wildcards = below(3), round->counts_turns = below(3) == 0;
    if (what == 9) round->peer = below(8) ? below(NOBODY) : NOBODY;
}

static void loop(void) {
    static struct round rounds[MOST_ROUNDS];
    int count = 1 + below(MOST_ROUNDS);
    for (int i = 0; i < count; i++) {
        rounds[i].pairs = below(20) ? 1 + below(3) : 1 + below(MOST_PAIRS);
        for (int what = 0; what < CHANGES; what++) change(&rounds[i], what);
    }
    for (int turn = 0; turn < TURNS; turn++) {
        if (below(10) == 0) change(&rounds[below(count)], below(CHANGES));
        for (int i = 0; i < count; i++) {
            play(&rounds[i]);
            rounds[i].first_tag += rounds[i].counts_turns;
        }
    }
}

// The blocking send is no step of the loop, so to leave it out is no departure.
static void last_loop(int too_long) {
    for (int turn = 0;; turn++) {
        MPI_Request request;
        int ints = turn == too_long ? 2 : 1;
        MPI_Irecv(in[0], 1, MPI_INT, rank, 7, comms[0], &request); // receive
        if (turn < LAST_TURNS) MPI_Send(out, ints, MPI_INT, rank, 7, comms[0]);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // wait
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    comms[0] = MPI_COMM_WORLD;
    MPI_Comm_rank(comms[0], &rank);
    MPI_Comm_set_errhandler(comms[0], MPI_ERRORS_RETURN);
    MPI_Comm_dup(comms[0], &comms[1]);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, play_in_callback, &callback_key, NULL);
    replace_unit();
    srand(1);
    for (int i = 0; i < LOOPS; i++) {
        loop();
        // The monitor learns only so much in a tick.
        usleep(12000);
    }
    if (rank == 0) {
        printf("{\"messages\": %ld, \"toOther\": %ld, \"bytes\": %ld, \"tags\": %ld, ", messages + LAST_TURNS, to_other,
               bytes + LAST_TURNS * sizeof(int), tags + LAST_TURNS * 7);
        printf("\"tests\": %ld, \"MPI_Isend\": %ld, \"MPI_Waitall\": %ld}\n", tests, isends, waitalls);
    }
    fflush(stdout);
    last_loop(argc > 1 ? LAST_TURNS / 2 : -1);
}
