// The program's own error handlers. One may throw or jump out of the call that has failed, which then never returns.
#include "monitor.h"

typedef void error_handler(word, word, word, word);

enum { MAX_HANDLERS = 8 };

static word program_handlers[MAX_HANDLERS];

static void run_handler(int index, word object, word code, word first, word second) {
    struct thread *thread = LOAD(monitor.active) ? current_thread : NULL;
    word outer = thread ? thread->handler_frame : 0;
    if (thread) {
        if (thread->depth != IN_FILE_CALL) lose_count();
        stop_repeats();
        STORE(thread->row->mode, WAITS_MODE_OUTSIDE);
        if (!outer && thread->depth != OUTSIDE_MPI) thread->handler_frame = (word)__builtin_frame_address(0);
    }
    ((error_handler *)program_handlers[index])(object, code, first, second);
    if (thread) thread->handler_frame = outer;
}

#define STANDS_FOR(index)                                                                                              \
    static void run_handler_##index(word a, word b, word c, word d) { run_handler(index, a, b, c, d); }
STANDS_FOR(0)
STANDS_FOR(1)
STANDS_FOR(2)
STANDS_FOR(3)
STANDS_FOR(4)
STANDS_FOR(5)
STANDS_FOR(6)
STANDS_FOR(7)

// Gives what the library is to call instead.
word follow_handler(word handler) {
    static error_handler *const RUNNERS[MAX_HANDLERS] = {run_handler_0, run_handler_1, run_handler_2, run_handler_3,
                                                         run_handler_4, run_handler_5, run_handler_6, run_handler_7};
    for (int i = 0; handler && i < MAX_HANDLERS; i++) {
        if (!program_handlers[i]) program_handlers[i] = handler;
        if (program_handlers[i] == handler) return (word)RUNNERS[i];
    }
    return handler;
}
