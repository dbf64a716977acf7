// The parts of the monitor that look inside UCX, libfabric and the MPI: pools, caches, variables and transports.
//
// They stand in for calls that set things up, and for a cache's lookups. A library's private structures are read only
// through peek, which fails where a load would crash.
#ifndef FLOE_INSIDES_H
#define FLOE_INSIDES_H

#include <stdio.h>

#include "monitor.h"

// Takes the arguments of any function that has no more than these.
typedef word any_function(word, word, word, word, word, word);
typedef word long_function(word, word, word, word, word, word, word, word, word);

#define STAND_IN(name, a, b, c, d, e, f)                                                                               \
    EXPORT any_function stand_in_##name __asm__(#name);                                                                \
    word stand_in_##name(word a, word b, word c, word d, word e, word f)

// UCX's status is a signed byte.
static inline bool ucx_succeeded(word status) { return (int8_t)status == 0; }

// ---- library.c, state.c, process.c and sites.c

// The definition that the caller would have got without the monitor, or 0.
word next_symbol(const char *name, word caller);
any_function *next_function(const char *name, word caller);
void *find_variable(const char *name);
bool peek(word address, void *into, size_t bytes);
// Gives 0 where nothing can be read.
word peek_word(word address);

void name_socket(char *path, size_t room);
void keep_state(void);
bool start_state(const char *unfit);
int64_t list_module(const struct module *module);

// ---- ucx.c and paths.c: which libraries are in use, and how they reach the peers

struct insides {
    // Guards all that these parts keep. The loader is never called under it.
    pthread_mutex_t lock;
    // Whether there is a state file to write to, and the libraries have been set up.
    bool started, without_mpi;
    int ucx_minor, ucx_workers;
    // An address in each library, once it has been opened.
    word ucx, fabric;
    // Where the stack stood just outside MPI_Init.
    word init_frame;
    struct libraries_row row;
};

extern struct insides insides;
// Whose pools the thread is making.
extern THREAD_LOCAL char pool_owner[sizeof((struct pools_row *)0)->owner];

void start_insides(void);
void sample_insides(void);
bool is_known_ucx(word caller);
bool append_text(char *text, size_t room, const char *more);
struct path *ucx_path_of(word endpoint, bool renews, word caller);
void add_peer_word(struct path *path, const char *peer);

// ---- pools.c and caches.c

void sample_pools(void);
void sample_caches(void);
void note_unread(void);
// Copies all but the stamp.
void show_row(void *row, const void *now, size_t bytes);

// ---- variables.c, mpi_variables.c and control.c: what a tool may ask

void record_environment(void);
void record_setting(int source, const char *prefix, const char *name, const char *value);
// While the libraries are held, none of them is asked anything. Gives what release_libraries takes.
bool hold_libraries(void);
void release_libraries(bool held);
void open_libraries(void);
void close_libraries(void);
// Writes the words of the reply, or gives the reason for a refusal.
const char *answer_request(char *const *words, int count, FILE *reply);
void list_mpi_variables(FILE *reply);
const char *set_mpi_variable(const char *name, const char *form, const char *text, FILE *reply);

__attribute__((format(printf, 2, 3))) void say(FILE *reply, const char *format, ...);
void open_control(void);
void close_control(void);
void await_caller(struct timespec time);

#endif
