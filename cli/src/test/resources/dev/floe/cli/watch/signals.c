// Programs that have their own ways with signals. The argument says which.
#define _GNU_SOURCE
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CASE(name) if (strcmp(argv[1], name) == 0)

static char *page;
static struct sigaction earlier;
static jmp_buf after_error;
static volatile int *nothing;

static void unprotect(int signal, siginfo_t *info, void *context) {
    volatile char room[2 << 20];
    for (int i = sizeof room - 1; i >= 0; i -= 512) room[i] = 1;
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void pass_on(int signal, siginfo_t *info, void *context) { earlier.sa_sigaction(signal, info, context); }

static void ignore(int signal) {}

static void quit(int signal) { _exit(0); }

static void *quit_on_any_signal(void *all) {
    int signal;
    sigwait(all, &signal);
    _exit(0);
}

static void jump(MPI_Comm *comm, int *code, ...) { longjmp(after_error, 1); }

int main(int argc, char **argv) {
    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CASE("chained") sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO}, NULL);
    CASE("raised") signal(SIGABRT, ignore);
    CASE("aborted") signal(SIGABRT, ignore);
    MPI_Init(&argc, &argv);
    CASE("chained") {
        for (int i = 0; i < 3; i++) {
            mprotect(page, 4096, PROT_NONE), *(volatile char *)page = 1;
            if (i == 0) sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO}, &earlier);
        }
    }
    CASE("raised") raise(SIGABRT);
    CASE("aborted") abort();
    CASE("waited") {
        static sigset_t all;
        sigset_t before;
        pthread_t thread;
        sigfillset(&all), pthread_sigmask(SIG_SETMASK, &all, &before);
        pthread_create(&thread, NULL, quit_on_any_signal, &all);
        pthread_sigmask(SIG_SETMASK, &before, NULL), usleep(100000);
        signal(SIGCHLD, quit), clearenv();
        *nothing = 1; // crashes
    }
    if (strncmp(argv[1], "jumped", 6) == 0) {
        MPI_Errhandler handler;
        MPI_Comm_create_errhandler(jump, &handler), MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
        if (!setjmp(after_error)) MPI_Send(NULL, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
        CASE("jumped_and_crashed") *nothing = 1; // crashes_later
    }
    return MPI_Finalize();
}
