// Fatal signals. A handler that the program has installed goes first, since it may recover. Those of libraries only
// print and die, so they go last, and get the signal from the kernel as if the monitor had never been there.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include "faults.h"

#if defined(__x86_64__)
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define STACK_POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP])
#else
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
#define STACK_POINTER(context) ((context)->uc_mcontext.sp)
#endif

enum { SIGNAL_STACK_BYTES = 1 << 20, MIN_SIGNAL_STACK_BYTES = 1 << 15, GUARD_BYTES = 1 << 16, MAX_DEPTH = 1 << 21 };

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

// The C library's own, since UCX has a sigaction that protects its handlers.
static int (*set_action)(int, const struct sigaction *, struct sigaction *) = sigaction;
static struct sigaction own_action, former_actions[NSIG];
static bool may_recover[NSIG];
static pthread_key_t signal_stack_key;
// The last signal that went to the program's handler. Only the stack tells whether that handler still runs.
static THREAD_LOCAL struct cause passed_on;
static THREAD_LOCAL sigjmp_buf *out_of_unwinding;

struct unwinding {
    struct fault *fault;
    // The instruction that the signal interrupted, until the walk has come to it.
    word start;
};

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *argument) {
    struct unwinding *unwinding = argument;
    struct fault *fault = unwinding->fault;
    int interrupted = 0;
    word address = _Unwind_GetIPInfo(context, &interrupted);
    if (_Unwind_GetRegionStart(context) == (word)abort) fault->is_in_abort = true;
    if (unwinding->start) {
        if (!interrupted || address != unwinding->start) return _URC_NO_REASON;
        unwinding->start = 0;
        if (address == fault->cause.pc) return _URC_NO_REASON;
    } else if (interrupted && passed_on.signal && address == passed_on.pc) {
        fault->cause = passed_on;
        fault->depth = 0;
    }
    if (!address) return _URC_END_OF_STACK;
    fault->frames[frame_slot(fault->depth++)] = interrupted ? address : address - 1;
    return fault->depth < MAX_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// A call through a bad pointer has landed where no table tells the way back, so the walk starts from its caller.
static void undo_call(ucontext_t *context) {
#if defined(__x86_64__)
    PROGRAM_COUNTER(context) = *(const greg_t *)STACK_POINTER(context) - 1;
    STACK_POINTER(context) += (greg_t)sizeof(word);
#else
    PROGRAM_COUNTER(context) = context->uc_mcontext.regs[30] - 1;
#endif
}

// A damaged stack makes the unwinder fault, and then the frames up to there have to do.
void unwind(struct fault *fault, ucontext_t *context) {
    if (!fault->cause.kind && !passed_on.signal) return;
    struct cause cause = fault->cause;
    if (context) fault->frames[fault->depth++] = cause.pc;
    sigset_t faulting;
    sigset_t former;
    sigemptyset(&faulting);
    sigaddset(&faulting, SIGSEGV);
    sigaddset(&faulting, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faulting, &former);
    sigjmp_buf place;
    if (sigsetjmp(place, 0) == 0) {
        out_of_unwinding = &place;
        if (context && cause.signal == SIGSEGV && cause.code > 0 && cause.address == cause.pc) undo_call(context);
        _Unwind_Backtrace(note_frame, &(struct unwinding){fault, context ? (word)PROGRAM_COUNTER(context) : 0});
    }
    out_of_unwinding = NULL;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (!context) return;
    PROGRAM_COUNTER(context) = (__typeof__(PROGRAM_COUNTER(context)))cause.pc;
    STACK_POINTER(context) = (__typeof__(STACK_POINTER(context)))cause.stack_pointer;
}

// Gives whether the handler has raised the signal again in order to die of it.
static bool run_programs_handler(int signal, siginfo_t *info, ucontext_t *context) {
    struct sigaction action = former_actions[signal];
    if ((unsigned)action.sa_flags & SA_RESETHAND) former_actions[signal].sa_handler = SIG_DFL;
    struct sigaction installed;
    set_action(signal, NULL, &installed);
    sigset_t mask;
    sigset_t own_mask;
    sigorset(&mask, &context->uc_sigmask, &action.sa_mask);
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&mask, signal);
    pthread_sigmask(SIG_SETMASK, &mask, &own_mask);
    if (action.sa_flags & SA_SIGINFO) {
        action.sa_sigaction(signal, info, context);
    } else {
        action.sa_handler(signal);
    }
    pthread_sigmask(SIG_SETMASK, &own_mask, NULL);
    // A later handler has passed the signal on to the monitor's, and stays in charge.
    if (installed.sa_sigaction != own_action.sa_sigaction) return false;
    // The handler may have put another in its place.
    set_action(signal, &installed, &action);
    if (action.sa_sigaction != own_action.sa_sigaction) former_actions[signal] = action;
    if (former_actions[signal].sa_handler != SIG_DFL) return false;
    uint64_t wanted = UINT64_C(1) << (signal - 1);
    return syscall(SYS_rt_sigtimedwait, &wanted, NULL, &(struct timespec){0, 0}, sizeof wanted) == signal;
}

static bool has_room_to_report(void) {
    stack_t current;
    return sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_ONSTACK) ||
           current.ss_size >= MIN_SIGNAL_STACK_BYTES;
}

static void on_signal(int signal, siginfo_t *info, void *argument) {
    if (out_of_unwinding) siglongjmp(*out_of_unwinding, 1);
    int error = errno;
    ucontext_t *context = argument;
    // A program that has saved and restored the handler with signal() has lost SA_SIGINFO.
    if (info->si_signo != signal) *info = (siginfo_t){.si_signo = signal, .si_code = SI_KERNEL};
    bool was_sent = info->si_code <= 0;
    struct cause cause = {.kind = FAULTS_KIND_NATIVE,
                          .signal = signal,
                          .code = info->si_code,
                          .address = was_sent ? (word)info->si_pid : (word)info->si_addr,
                          .pc = (word)PROGRAM_COUNTER(context),
                          .stack_pointer = (word)STACK_POINTER(context)};
    void (*former)(int) = former_actions[signal].sa_handler;
    bool is_fatal = true;
    if (may_recover[signal] && former != SIG_DFL && former != SIG_IGN) {
        passed_on = cause;
        is_fatal = run_programs_handler(signal, info, context);
        passed_on.signal = 0;
    }
    // When a handler returns to abort, that ends the process without another signal that could be caught.
    cause.needs_abort = !is_fatal;
    if ((is_fatal || signal == SIGABRT) && has_room_to_report()) handle_fault(cause, context);
    if (is_fatal) {
        set_action(signal, &former_actions[signal], NULL);
        if (syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), signal, info) != 0) (void)raise(signal);
    }
    errno = error;
}

static bool only_reports(word handler) {
    static const char *const LIBRARIES[] = {"libucs",  "libopen-pal", "libgfortran",   "libifcore",
                                            "libasan", "libpsm",      "libinfinipath", "libSegFault"};
    word python = (word)dlsym(RTLD_DEFAULT, "_PyRuntime");
    struct module module;
    return find_module(handler, &module) &&
           (has_prefix(module.name, LIBRARIES, COUNT_OF(LIBRARIES)) || (python >= module.start && python < module.end));
}

void catch_signals(void) {
    void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (libc) set_action = (__typeof__(set_action))function_in(libc, "sigaction");
    add_signal_stack();
    bool is_again = own_action.sa_sigaction != NULL;
    own_action = (struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) {
        int signal = FATAL_SIGNALS[i];
        struct sigaction former;
        if (set_action(signal, NULL, &former) != 0 || former.sa_handler == SIG_IGN) continue;
        bool is_programs = former.sa_handler != SIG_DFL && !only_reports((word)former.sa_handler);
        // A handler that has replaced the monitor's may call it, and must not be called by it.
        if ((is_again && former.sa_handler != SIG_DFL) || (is_programs && !wants_all_faults())) continue;
        former_actions[signal] = former;
        may_recover[signal] = is_programs;
        struct sigaction action = own_action;
        // The program's handler must get the stack that it has asked for.
        if (is_programs && !(former.sa_flags & SA_ONSTACK)) action.sa_flags &= ~SA_ONSTACK;
        set_action(signal, &action, NULL);
    }
}

static void remove_signal_stack(void *memory) {
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == (char *)memory + GUARD_BYTES) {
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    }
    munmap(memory, GUARD_BYTES + SIGNAL_STACK_BYTES);
}

static void create_signal_stack_key(void) { pthread_key_create(&signal_stack_key, remove_signal_stack); }

// A thread whose stack has overflowed needs another for the handler. It takes no memory until then.
void add_signal_stack(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    stack_t current;
    if (sigaltstack(NULL, &current) != 0 || current.ss_size >= MIN_SIGNAL_STACK_BYTES) return;
    char *memory = mmap(NULL, GUARD_BYTES + SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) return;
    mprotect(memory, GUARD_BYTES, PROT_NONE);
    pthread_once(&once, create_signal_stack_key);
    pthread_setspecific(signal_stack_key, memory);
    sigaltstack(&(stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

// Gives a real-time signal that had no handler, or 0.
static int claim_signal(void (*handler)(int)) {
    for (int signal = SIGRTMAX; signal >= SIGRTMIN; signal--) {
        struct sigaction action;
        if (set_action(signal, NULL, &action) != 0 || action.sa_handler != SIG_DFL) continue;
        action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART};
        if (set_action(signal, &action, NULL) == 0) return signal;
    }
    return 0;
}

static void read_task_file(int tasks, const char *id, const char *name, char *text, size_t room) {
    int task = openat(tasks, id, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int file = openat(task, name, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, text, room - 1);
    text[length > 0 ? length : 0] = 0;
    close(file);
    close(task);
}

// A thread that takes signals with sigwait or a signalfd would act on this one.
static bool may_interrupt(int tasks, const char *id, int signal) {
    static char text[4096];
    read_task_file(tasks, id, "syscall", text, sizeof text);
    if (strtol(text, NULL, 10) == SYS_rt_sigtimedwait) return false;
    read_task_file(tasks, id, "status", text, sizeof text);
    const char *blocked = strstr(text, "SigBlk:");
    return !blocked || !(strtoull(blocked + strlen("SigBlk:"), NULL, 16) >> (signal - 1) & 1);
}

// Unwatched they would have died with the failing thread, so they must not go on writing memory or files.
void interrupt_other_threads(void (*handler)(int)) {
    static _Alignas(struct dirent64) char entries[4096];
    int signal = claim_signal(handler);
    int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (long length = 0; (length = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(void *)(entries + at);
            long id = 0;
            for (const char *digit = entry->d_name; *digit >= '0'; digit++) id = id * 10 + *digit - '0';
            if (signal && id && id != syscall(SYS_gettid) && may_interrupt(folder, entry->d_name, signal)) {
                syscall(SYS_tgkill, getpid(), id, signal);
            }
            at += entry->d_reclen;
        }
    }
    close(folder);
}
