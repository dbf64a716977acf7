// What --on-error adds. The monitor records a fault, has the floe command report it, and then lets it take its course.
// All that a signal handler reaches from here makes only system calls, and allocates and locks nothing.
#ifndef FLOE_FAULTS_H
#define FLOE_FAULTS_H

#include <ucontext.h>

#include "insides.h"
#include "observers.h"

// ---- faults.c

// FaultSchema describes the fields.
struct cause {
    int kind, signal, code;
    word address, pc, stack_pointer;
    const char *text;
    // Whether it is a fault only if abort is on the stack.
    bool needs_abort;
};

// The innermost frames, and then a ring of the outermost ones.
enum { INNER_FRAMES = FRAMES_CAPACITY * 3 / 4 };

struct fault {
    struct cause cause;
    bool is_in_abort;
    int64_t depth;
    word frames[FRAMES_CAPACITY];
};

static inline int64_t frame_slot(int64_t depth) {
    return depth < INNER_FRAMES ? depth : INNER_FRAMES + (depth - INNER_FRAMES) % (FRAMES_CAPACITY - INNER_FRAMES);
}

bool catches_faults(void);
// Without --on-error there are only signals, and only those for which the program has no handler.
bool wants_all_faults(void);
void handle_fault(struct cause cause, ucontext_t *context);
void *mpi_symbol(const char *name);

#ifdef OPEN_MPI
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)find_variable(#global))
#endif

// ---- signals.c

void catch_signals(void);
void add_signal_stack(void);
void unwind(struct fault *fault, ucontext_t *context);
void interrupt_other_threads(void (*handler)(int));

// ---- errors.c

enum object_kind { OBJECT_COMM, OBJECT_WIN, OBJECT_FILE, OBJECT_KINDS };

void catch_errors(void);
void catch_window_errors(const struct invocation *call);
word stand_in_for(enum object_kind kind, word handler);
void hide_stand_in(enum object_kind kind, word object, word place);

// ---- history.c

extern const char *const CALL_PARAMETERS[CALL_COUNT];

bool prepare_history(void);
void write_history(void);
void note_abort(word comm, word code);

#endif
