// Fatal MPI errors. A handler of the monitor's stands in for each that would end the job, unseen by the program.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "faults.h"

// What a stand-in replaces: the handler that an object was born with, or one that the program has set.
enum stand_in { FOR_DEFAULT, FOR_FATAL, FOR_ABORT, STAND_INS };

static word replaced_handlers[STAND_INS];
static int (*free_handler)(MPI_Errhandler *);

static struct {
    word stand_ins[STAND_INS];
    int (*get)(word, MPI_Errhandler *);
    int (*set)(word, word);
    int (*call)(word, int);
} objects[OBJECT_KINDS];

static function function_for(const char *before, const char *kind, const char *after) {
    char name[96];
    (void)snprintf(name, sizeof name, "%s%s%s", before, kind, after);
    return (function)(word)mpi_symbol(name);
}

static word handler_of(enum object_kind kind, word object) {
    MPI_Errhandler handler;
    if (objects[kind].get(object, &handler) != MPI_SUCCESS) return 0;
    word value = handle_of((word)handler);
    free_handler(&handler);
    return value;
}

// Gives STAND_INS for any other handler.
static enum stand_in which_stand_in(enum object_kind kind, word handler) {
    enum stand_in which = FOR_DEFAULT;
    while (which < STAND_INS && (!handler || objects[kind].stand_ins[which] != handler)) which++;
    return which;
}

word stand_in_for(enum object_kind kind, word handler) {
    for (enum stand_in which = FOR_FATAL; which < STAND_INS; which++) {
        word stand_in = objects[kind].stand_ins[which];
        if (stand_in && handle_of(handler) == replaced_handlers[which]) return stand_in;
    }
    return handler;
}

// The program may free what it gets, so the library itself must hand out the reference.
void hide_stand_in(enum object_kind kind, word object, word place) {
    word handler = HANDLE_AT(MPI_Errhandler, place);
    enum stand_in which = which_stand_in(kind, handler);
    if (which == STAND_INS) return;
    free_handler((MPI_Errhandler *)place);
    objects[kind].set(object, replaced_handlers[which]);
    objects[kind].get(object, (MPI_Errhandler *)place);
    objects[kind].set(object, handler);
}

#ifdef OPEN_MPI
static word deputy_for_default(void) { return 0; }

// Through MPI_Comm_call_errhandler, Open MPI's message would name that call and not the one that failed.
static void raise_error(enum object_kind kind, enum stand_in which, void *place, int *code, va_list more) {
    static const char *const KINDS[] = {"comm", "win", "file"};
    function fatal = function_for(which == FOR_ABORT ? "ompi_mpi_errors_abort_" : "ompi_mpi_errors_are_fatal_",
                                  KINDS[kind], "_handler");
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started it.
    if (fatal) ((void (*)(void *, int *, ...))fatal)(place, code, va_arg(more, const char *), NULL);
}
#else
// In MPICH an object whose handler was never set follows MPI_COMM_WORLD's, and since 4.1 then MPI_COMM_SELF's.
static word deputy_for_default(void) {
    if (which_stand_in(OBJECT_COMM, handler_of(OBJECT_COMM, mpi.world)) != FOR_DEFAULT) return mpi.world;
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40100000
    if (which_stand_in(OBJECT_COMM, handler_of(OBJECT_COMM, mpi.self)) != FOR_DEFAULT) return mpi.self;
#endif
    return 0;
}

// Through MPI_Comm_call_errhandler, the message would name that call. The error's stack begins with the one that
// failed.
static void raise_error(enum stand_in which, int code, const char *text) {
    function fatal = function_for("MPIR_", "Err", "_return_comm");
    const char *stack = strchr(text, '\n');
    if (!fatal || !stack || which == FOR_ABORT) return;
    char name[96];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(stack + 1, "("), stack + 1);
    objects[OBJECT_COMM].set(mpi.world, replaced_handlers[FOR_FATAL]);
    objects[OBJECT_COMM].set(mpi.self, replaced_handlers[FOR_FATAL]);
    ((int (*)(void *, const char *, int))fatal)(NULL, name, code);
}
#endif

static COLD void on_mpi_error(enum object_kind kind, void *place, int *code, va_list more) {
    word object = kind == OBJECT_FILE ? *(const word *)place : HANDLE_AT(MPI_Comm, place);
    enum stand_in which = which_stand_in(kind, handler_of(kind, object));
    word deputy = which == FOR_DEFAULT ? deputy_for_default() : 0;
    if (deputy) {
        objects[OBJECT_COMM].call(deputy, *code);
        return;
    }
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    struct cause cause = {.kind = FAULTS_KIND_MPI_ERROR, .text = text};
    ((int (*)(int, char *, int *))function_for("PMPI_", "Error", "_string"))(*code, text, &length);
    ((int (*)(int, int *))function_for("PMPI_", "Error", "_class"))(*code, &cause.code);
    handle_fault(cause, NULL);
#ifdef OPEN_MPI
    raise_error(kind, which, place, code, more);
#else
    (void)more;
    raise_error(which, *code, text);
#endif
    objects[kind].set(object, replaced_handlers[which == FOR_ABORT ? FOR_ABORT : FOR_FATAL]);
    objects[kind].call(object, *code);
}

#define DEFINE_HANDLER(name, kind)                                                                                     \
    static void name(void *place, int *code, ...) {                                                                    \
        va_list more;                                                                                                  \
        va_start(more, code);                                                                                          \
        on_mpi_error(kind, place, code, more);                                                                         \
        va_end(more);                                                                                                  \
    }

DEFINE_HANDLER(on_mpi_error_of_comm, OBJECT_COMM)
DEFINE_HANDLER(on_mpi_error_of_win, OBJECT_WIN)
DEFINE_HANDLER(on_mpi_error_of_file, OBJECT_FILE)

static void add_stand_ins(enum object_kind kind, const char *name, void (*handler)(void *, int *, ...)) {
    function create = function_for("PMPI_", name, "_create_errhandler");
    objects[kind].get = (int (*)(word, MPI_Errhandler *))function_for("PMPI_", name, "_get_errhandler");
    objects[kind].set = (int (*)(word, word))function_for("PMPI_", name, "_set_errhandler");
    objects[kind].call = (int (*)(word, int))function_for("PMPI_", name, "_call_errhandler");
    for (int which = 0; create && which < STAND_INS; which++) {
        MPI_Errhandler made;
        if (((int (*)(function, MPI_Errhandler *))create)((function)handler, &made) != MPI_SUCCESS) return;
        if (replaced_handlers[which]) objects[kind].stand_ins[which] = handle_of((word)made);
    }
}

static void replace_default(enum object_kind kind, word object) {
    word stand_in = objects[kind].stand_ins[FOR_DEFAULT];
    if (stand_in && handler_of(kind, object) == replaced_handlers[FOR_DEFAULT]) objects[kind].set(object, stand_in);
}

void catch_errors(void) {
    replaced_handlers[FOR_DEFAULT] = replaced_handlers[FOR_FATAL] = handle_of((word)MPI_ERRORS_ARE_FATAL);
#ifdef MPI_ERRORS_ABORT
    replaced_handlers[FOR_ABORT] = handle_of((word)MPI_ERRORS_ABORT);
#endif
    free_handler = (int (*)(MPI_Errhandler *))function_for("PMPI_", "Errhandler", "_free");
    add_stand_ins(OBJECT_COMM, "Comm", on_mpi_error_of_comm);
    add_stand_ins(OBJECT_WIN, "Win", on_mpi_error_of_win);
    add_stand_ins(OBJECT_FILE, "File", on_mpi_error_of_file);
    replace_default(OBJECT_COMM, mpi.world);
    replace_default(OBJECT_COMM, mpi.self);
}

// A communicator inherits its parent's handler, and a window in MPICH follows MPI_COMM_WORLD's.
void catch_window_errors(const struct invocation *call) {
#ifdef OPEN_MPI
    if (call->id == CALL_Win_create || call->id == CALL_Win_allocate || call->id == CALL_Win_allocate_shared ||
        call->id == CALL_Win_create_dynamic) {
        replace_default(OBJECT_WIN, HANDLE_AT(MPI_Win, call->arguments[call->count - 1]));
    }
#else
    (void)call;
#endif
}
