// A correct program that uses every family of calls, with one rank or another late. It prints a sum of what it has
// received. With the argument "hang" it then deadlocks, so that a test can see whether every message was counted.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define NO_STATUS MPI_STATUS_IGNORE
enum { LARGE = 1 << 18, MANY = 300, THREADS = 3, LATE_MICROS = 700000 };

static int rank, size, left, right;
static long sum;
static int out[LARGE], in[LARGE];

static void late(int who) {
    if (rank == who) usleep(LATE_MICROS);
}

static void blocking(MPI_Comm comm, int to, int from) {
    static char buffer[4096];
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    int flag = 0;
    void *detached;
    MPI_Sendrecv(out, LARGE, MPI_INT, to, 1, in, LARGE, MPI_INT, MPI_ANY_SOURCE, 1, comm, NO_STATUS);
    MPI_Sendrecv_replace(in, 5, MPI_INT, to, 2, from, MPI_ANY_TAG, comm, &status);
    MPI_Sendrecv_replace(in, 0, MPI_INT, to, 2, from, 2, comm, NO_STATUS);
    MPI_Sendrecv_replace(in, 1, MPI_INT, MPI_PROC_NULL, 2, MPI_PROC_NULL, 2, comm, NO_STATUS);
    sum += in[4] + status.MPI_TAG;
    MPI_Buffer_attach(buffer, sizeof buffer);
    MPI_Bsend(out, 2, MPI_INT, to, 3, comm);
    MPI_Ibsend(out, 2, MPI_INT, to, 4, comm, &request);
    MPI_Wait(&request, NO_STATUS);
    MPI_Probe(from, 4, comm, NO_STATUS);
    MPI_Mprobe(from, 4, comm, &message, NO_STATUS);
    MPI_Mrecv(in, 2, MPI_INT, &message, NO_STATUS);
    while (!flag) MPI_Iprobe(MPI_ANY_SOURCE, 3, comm, &flag, NO_STATUS);
    for (flag = 0; !flag;) MPI_Improbe(from, 3, comm, &flag, &message, NO_STATUS);
    MPI_Imrecv(in + 2, 2, MPI_INT, &message, &request);
    MPI_Wait(&request, NO_STATUS);
    MPI_Buffer_detach(&detached, &flag);
    sum += in[1] + in[3];
#if MPI_VERSION >= 4
    MPI_Isendrecv(out, 1, MPI_INT, to, 5, in, 1, MPI_INT, from, 5, comm, &request);
    MPI_Wait(&request, NO_STATUS);
    MPI_Irecv_c(in, 1, MPI_INT, from, 6, comm, &request);
    MPI_Ssend(out, 1, MPI_INT, to, 6, comm);
    MPI_Wait(&request, NO_STATUS);
#endif
    MPI_Barrier(comm);
}

static void completions(void) {
    static MPI_Request requests[2 * MANY];
    static int indices[2 * MANY];
    for (int way = 0; way < 7; way++) {
        for (int i = 0; i < MANY; i++) {
            MPI_Irecv(in + i, 1, MPI_INT, i % 3 ? left : MPI_ANY_SOURCE, 1000 * way + i, WORLD, requests + i);
            MPI_Isend(out + i, 1, MPI_INT, right, 1000 * way + i, WORLD, requests + MANY + i);
        }
        for (int done = 0, count = 0, flag = 0; done < 2 * MANY; done += count) {
            if (way == 0) MPI_Waitall(count = 2 * MANY, requests, MPI_STATUSES_IGNORE);
            if (way == 1) MPI_Waitany(2 * MANY, requests, indices, NO_STATUS), count = 1;
            if (way == 2) MPI_Waitsome(2 * MANY, requests, &count, indices, MPI_STATUSES_IGNORE);
            if (way == 3) MPI_Testall(2 * MANY, requests, &flag, MPI_STATUSES_IGNORE), count = flag * 2 * MANY;
            if (way == 4) MPI_Testany(2 * MANY, requests, indices, &count, NO_STATUS);
            if (way == 5) MPI_Testsome(2 * MANY, requests, &count, indices, MPI_STATUSES_IGNORE);
            if (way == 6) MPI_Test(requests + done, &count, NO_STATUS);
        }
        sum += in[MANY - 1];
    }
}

static void persistent_freed_and_cancelled(void) {
    MPI_Request requests[2];
    MPI_Recv_init(in, 8, MPI_INT, MPI_ANY_SOURCE, 20, WORLD, &requests[0]);
    MPI_Send_init(out, 8, MPI_INT, right, 20, WORLD, &requests[1]);
    for (int i = 0; i < 5; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Isend(out, 1, MPI_INT, right, 21, WORLD, &requests[0]);
    MPI_Request_free(&requests[0]);
    MPI_Irecv(in, 1, MPI_INT, left, 21, WORLD, &requests[0]);
    for (int flag = 0; !flag;) MPI_Request_get_status(requests[0], &flag, NO_STATUS);
    MPI_Request_free(&requests[0]);
    MPI_Irecv(in, 1, MPI_INT, left, 22, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], NO_STATUS);
}

// In each of these a rank waits long, in what would be a deadlock if the late one were not still to come.
static void near_deadlocks(void) {
    MPI_Request requests[2];
    late(0);
    MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 1, WORLD);
    MPI_Barrier(WORLD);
    // Rank 0's small send is buffered, and rank 1 receives it only after rank 0's wait has ended.
    if (rank == 0) {
        MPI_Isend(out, 1, MPI_INT, 1, 30, WORLD, &requests[0]);
        MPI_Irecv(in, LARGE, MPI_INT, 2, 31, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Send(out, 1, MPI_INT, 1, 32, WORLD);
    } else if (rank == 1) {
        MPI_Recv(in, 1, MPI_INT, 0, 32, WORLD, NO_STATUS);
        MPI_Recv(in, 1, MPI_INT, 0, 30, WORLD, NO_STATUS);
    } else if (rank == 2) {
        late(2), late(2);
        MPI_Send(out, LARGE, MPI_INT, 0, 31, WORLD);
    }
    MPI_Ibarrier(WORLD, &requests[0]);
    late(1);
    MPI_Wait(&requests[0], NO_STATUS);
}

static int exchange_at_delete(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)state;
    late(value ? 0 : -1);
    return MPI_Sendrecv(out, 1, MPI_INT, right, 40, in, 1, MPI_INT, left, 40, WORLD, NO_STATUS);
}

static void communicators(void) {
    MPI_Comm copy, reversed, side, inter, merged, ring, chosen;
    MPI_Group everyone;
    MPI_Request request;
    int key, periodic = 1;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, exchange_at_delete, &key, NULL);
    MPI_Comm_idup(WORLD, &copy, &request);
    MPI_Wait(&request, NO_STATUS);
    MPI_Comm_set_attr(copy, key, NULL);
    // This one runs inside MPI_Finalize.
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &sum);
    MPI_Comm_split(copy, 0, -rank, &reversed);
    blocking(reversed, size - 1 - right, size - 1 - left);
    MPI_Comm_split(WORLD, rank == 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, 41, &inter);
    if (rank == 0) MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, inter, NO_STATUS);
    if (rank == 2) MPI_Ssend(out, 1, MPI_INT, 0, 42, inter);
    MPI_Bcast(in, 1, MPI_INT, rank == 0 ? MPI_ROOT : 0, inter);
    sum += in[0];
    MPI_Intercomm_merge(inter, rank != 0, &merged);
    MPI_Comm_group(merged, &everyone);
    MPI_Comm_create_group(merged, everyone, 43, &chosen);
    MPI_Cart_create(chosen, 1, &size, &periodic, 0, &ring);
    blocking(ring, right, left);
    MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, ring);
    MPI_Gather(rank == 0 ? MPI_IN_PLACE : out, 1, rank == 0 ? MPI_DATATYPE_NULL : MPI_INT, in, 1, MPI_INT, 0, ring);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 1, MPI_INT, ring);
    sum += in[1];
    MPI_Comm all[] = {copy, reversed, side, inter, merged, ring, chosen};
    for (int i = 0; i < 7; i++) MPI_Comm_free(&all[i]);
    for (int i = 0; i < 40; i++) MPI_Comm_dup(WORLD, &copy), MPI_Comm_free(&copy);
}

static void windows_and_files(void) {
    MPI_Win window;
    MPI_File file;
    int *base;
    // MPICH 4.0 gives all ranks the same memory for a window of a few bytes.
    MPI_Win_allocate(64, sizeof(int), MPI_INFO_NULL, WORLD, &base, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out + 1, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, left, 0, window);
    MPI_Get(in, 1, MPI_INT, left, 0, 1, MPI_INT, window);
    MPI_Win_unlock(left, window);
    MPI_Win_free(&window);
    sum += in[0];
    if (MPI_File_open(WORLD, "absent/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS) abort();
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 8 * rank, out, 2, MPI_INT, NO_STATUS);
    // As parallel I/O libraries do in ranks that have no data.
    if (rank == 0) MPI_File_write_all(file, out, 0, MPI_INT, NO_STATUS);
    if (rank != 0) MPI_File_write_at_all(file, 8 * rank, out, 2, MPI_INT, NO_STATUS);
    MPI_File_sync(file);
    late(0);
    MPI_File_read_at_all(file, 8 * rank, in, 2, MPI_INT, NO_STATUS);
    MPI_File_close(&file);
    sum += in[1];
}

static void *exchange_in_thread(void *number) {
    int tag = 50 + (int)(long)number, value = 0;
    for (int i = 0; i < 20; i++) {
        MPI_Request requests[2];
        MPI_Irecv(&value, 1, MPI_INT, left, tag, WORLD, &requests[0]);
        MPI_Isend(out + 1, 1, MPI_INT, right, tag, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return (void *)(long)value;
}

static void *await_cancel(void *request) { return (void *)(long)MPI_Wait(request, NO_STATUS); }

static void cancel_from_another_thread(void) {
    pthread_t listener;
    MPI_Request request;
    MPI_Irecv(in, 1, MPI_INT, left, 49, WORLD, &request);
    MPI_Request copy = request;
    pthread_create(&listener, NULL, await_cancel, &request);
    usleep(100000);
    MPI_Cancel(&copy);
    pthread_join(listener, NULL);
}

static void threads(void) {
    pthread_t started[THREADS];
    for (long i = 0; i < THREADS; i++) pthread_create(&started[i], NULL, exchange_in_thread, (void *)i);
    for (int i = 0; i < THREADS; i++) {
        void *value;
        pthread_join(started[i], &value);
        sum += (long)value;
    }
}

int main(int argc, char **argv) {
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    for (int i = 0; i < LARGE; i++) out[i] = i * (rank + 1);
    blocking(WORLD, right, left);
    completions();
    persistent_freed_and_cancelled();
    near_deadlocks();
    communicators();
    windows_and_files();
    threads();
    cancel_from_another_thread();
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, WORLD);
    if (rank == 0) printf("sum %ld\n", sum), fflush(stdout);
    if (argc > 1 && strcmp(argv[1], "hang") == 0) MPI_Recv(in, 1, MPI_INT, right, MPI_ANY_TAG, WORLD, NO_STATUS);
    MPI_Finalize();
    return 0;
}
