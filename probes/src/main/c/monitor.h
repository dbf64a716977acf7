// The monitor is preloaded into an MPI process, and records its calls in a state file. It judges nothing.
#ifndef FLOE_MONITOR_H
#define FLOE_MONITOR_H

#include <mpi.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "generated.h"

#define EXPORT __attribute__((visibility("default")))
#define COLD __attribute__((cold, noinline))
#define APART __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define STORE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELAXED)
// For what seldom changes from one call to the next: a store takes as long as four comparisons.
#define UPDATE(place, value) (RARELY((place) != (value)) ? STORE(place, value) : (void)0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SET_TEXT(column, text) copy_text((column), sizeof(column), (text))

// Wrappers take every argument as a word, so that they can pass on the calls of an MPI with other types unharmed.
typedef uintptr_t word;
typedef void (*function)(void);

// An int leaves the upper half of its word undefined.
static inline word handle_of(word argument) { return sizeof(MPI_Comm) == sizeof(word) ? argument : (uint32_t)argument; }
#define HANDLE_AT(type, place) handle_of((word)((const type *)(place))[0])
// A file's handle is a pointer, even where the others are ints. Half of it is enough, in bits that no int handle has.
static inline word file_handle(word file) { return sizeof(MPI_Comm) == sizeof(word) ? file : (file >> 4) & 0x03ffffff; }
#define FILE_AT(place) file_handle((word)((const MPI_File *)(place))[0])
// A wrapper's return address, and a fixed place in its frame that needs no frame pointer.
#define CALLER ((word)__builtin_return_address(0))
#define FRAME ((word)__builtin_dwarf_cfa() - 2 * sizeof(word))
#define NO_ROOT ((word)-1)
#define INT_AT(place) (((const int *)(place))[0])

static inline size_t spread(word key, int bits) { return (size_t)((key * 0x9e3779b97f4a7c15ULL) >> (64 - bits)); }

// An entry of a chained hash table of MPI's handles. One handle may have several, the newest first.
struct link {
    word handle;
    struct link *next;
};

static inline void link_into(struct link **chain, struct link *entry) {
    UPDATE(entry->next, *chain);
    *chain = entry;
}

// Gives the place that points at the handle's entry, or at nothing.
static inline struct link **link_to(struct link **chain, word handle) {
    while (*chain && (*chain)->handle != handle) chain = &(*chain)->next;
    return chain;
}

// ---- library.c: the real MPI

struct library {
    function real[CALL_COUNT];
    // Where MPI_X goes: to another profiling tool, or else to this library's PMPI_X.
    function entry[CALL_COUNT];
    word world, self, no_comm, no_request, no_type;
    int (*query_thread)(int *);
    int (*type_size)(MPI_Datatype, MPI_Count *);
    int (*request_status)(MPI_Request, int *, MPI_Status *);
    int (*comm_rank)(MPI_Comm, int *);
    int (*comm_size)(MPI_Comm, int *);
    int (*test_inter)(MPI_Comm, int *);
    int (*comm_group)(MPI_Comm, MPI_Group *);
    int (*remote_group)(MPI_Comm, MPI_Group *);
    int (*group_size)(MPI_Group, int *);
    int (*group_free)(MPI_Group *);
    int (*translate_ranks)(MPI_Group, int, const int *, MPI_Group, int *);
    int (*create_keyval)(MPI_Comm_copy_attr_function *, MPI_Comm_delete_attr_function *, int *, void *);
    int (*free_keyval)(int *);
    int (*set_attribute)(MPI_Comm, int, void *);
    int (*version)(char *, int *);
};

// A loaded file.
struct module {
    const char *path, *name;
    word bias, start, end;
};

extern struct library mpi;
extern const char *const CALL_NAMES[CALL_COUNT];
extern const function WRAPPERS[CALL_COUNT];

function real_function(int call);
function entry_function(int call);
const char *why_library_is_unfit(void);
bool find_module(word address, struct module *module);
bool is_in_library(word address);
bool is_between_program_and_library(const struct module *module);
bool has_prefix(const char *text, const char *const *prefixes, size_t count);
function function_in(void *handle, const char *name);

// ---- state.c: the state file

int create_state(void);
int show_state(void);
void refresh_state(void);
void remove_state(void);
void prune_state_folder(void);
const char *state_folder(void);
const char *state_file(void);
void *add_row(int table);
void count_left_out(int table, int64_t change);
void copy_text(char *column, size_t bytes, const char *text);

static inline void set_stamp(void *row, uint64_t state) {
    uint64_t *stamp = row;
    __atomic_store_n(stamp, (*stamp | STAMP_STATE_BITS) + 1 + state, __ATOMIC_RELEASE);
}

static inline void edit(void *row) {
    set_stamp(row, STAMP_CHANGING);
    // Readers must not see a new column under the old stamp.
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

static inline void publish(void *row) { set_stamp(row, STAMP_LIVE); }

static inline bool is_live(const void *row) { return (*(const uint64_t *)row & STAMP_STATE_BITS) == STAMP_LIVE; }

static inline void hide(void *row) {
    set_stamp(row, STAMP_FREE);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

// ---- process.c and identity.c: the start and the end

struct monitor {
    union {
        struct {
            bool active;
            // Whether several threads may be inside MPI at once. Only then is the lock taken.
            bool shared;
            // Whether anything in observers.h is on.
            bool observed;
        };
        // All three, for one load.
        uint32_t switches;
    };
    // Epoch milliseconds, as the ticker last saw them.
    int64_t now;
    // Of the last request.
    int64_t last_id;
    int thread_level;
    struct process_row *process;
    pthread_mutex_t lock;
};

extern struct monitor monitor;

bool prepare_monitor(void);
void start_monitor(int result);
void start_observers(void);
void stop_monitor(void);
void lose_count(void);
void log_missed_call(void);
void describe_process(struct process_row *row);
bool is_first_on_host(void);
int64_t stat_field(int pid, int field);
uint64_t mix(uint64_t hash, uint64_t value);

// ---- threads.c, ticker.c and calls.c: who is in which call

enum { MAX_THREADS = 256, MAX_PROBES = 16, MAX_PUT_OFF = 16, MAX_TEST_ARGUMENTS = 5 };

enum depth {
    OUTSIDE_MPI,
    // The call may run the program's callbacks, whose own calls are recorded.
    IN_CALLBACKS,
    IN_MPI,
    // MPI's file layer is itself a program that calls MPI.
    IN_FILE_CALL
};

struct thread {
    struct waits_row *row;
    // The site of the call whose callbacks it runs.
    struct sites_row *outer_site;
    // The requests of the current wait or test, in the order of its array; and their statuses.
    struct request **held;
    MPI_Status *statuses;
    // What it has probed for in vain since it began to poll.
    struct request *probes[MAX_PROBES];
    int probe_count;
    // For how many requests and statuses there is room.
    int room;
    enum depth depth;
    // Of the first thread: no call may be taken for a step that repeats.c has learned so far.
    unsigned ring_is_stale;
    // Where the stack stood when an error handler of the program was called, until that returns.
    word handler_frame;
    // Until when its poll is too young for any tool to heed; 0 if it does not poll.
    int64_t poll_young_until;
    clockid_t cpu_clock;
    bool live, in_parallel_region;
};

// One call. Where its address stays in the wrapper, the compiler keeps it in registers.
struct call {
    struct thread *thread;
    struct sites_row *site;
    struct request *own;
    struct group *freed;
    int64_t wait_id;
    enum depth outer;
    // How many requests it was given, and how many of them it has yet to put back.
    int held, unsettled;
    bool locked, waits, polls;
};

extern struct thread threads[MAX_THREADS];
extern int thread_count;
extern THREAD_LOCAL struct thread *current_thread;
extern THREAD_LOCAL bool works_for_library;

word follow_handler(word handler);

struct thread *add_thread(void);
int64_t count_own_threads(bool with_openmp);
bool is_in_parallel_region(void);
int start_ticker(void);
void stop_ticker(void);
int64_t epoch_millis(void);

bool enter(struct call *call, int id, enum depth depth, word caller, word frame);
bool is_usual_call(void);
void enter_usual(struct call *call, int id, word caller, word frame);
int64_t renew_id(struct waits_row *row);
void before_library(struct call *call);
void after_library(struct call *call);
int leave(struct call *call, int result);
void open_wait(struct call *call, int mode);
void await(struct call *call, struct request *request);
void lock(bool shared);
void unlock(bool shared);

// ---- sites.c and python.c: where the program makes its calls

struct python_line {
    void *code;
    int line, lock_state;
};

struct sites_row *site_of(bool locked, int id, word caller, word frame);
struct sites_row *program_site(int id, word caller);
const struct modules_row *module_row(int64_t id);
bool find_python_line(struct python_line *found);
void keep_python_line(const struct python_line *found, char *text, size_t bytes);
void release_python_line(const struct python_line *found);

// ---- groups.c: communicators, windows and files

struct members {
    int references, size, own_index, side;
    // The part of the ranks that a peer's number refers to: all, or the other side of an intercommunicator.
    int first_peer, peer_count;
    uint64_t hash;
    int ranks[];
};

struct group {
    struct link link;
    int references;
    bool listed;
    int64_t context;
    struct members *members;
    struct groups_row *row;
};

bool add_first_groups(int rank, int size);
struct group *group_of(word handle);
void release_group(struct group *group);
void add_copy(struct call *call, word parent, word handle);
void add_child(struct call *call, word parent, word comm);
void add_orphan(struct call *call, word comm, int tag);
void name_group(word handle, word name);
void free_group(struct call *call);

// ---- requests.c, messages.c and waits.c: what the calls wait for

// What a request has to do with its row.
enum role {
    LISTED,
    // A buffered send is counted, but waits for nobody.
    COUNTED,
    // Its peer is MPI_PROC_NULL.
    IDLE
};

// What describes a send or a receive.
struct arguments {
    MPI_Comm comm;
    int peer;
    int64_t count;
    MPI_Datatype type;
    int tag;
};

static inline struct arguments arguments_of(int64_t count, word type, word peer, word tag, word comm) {
    return (struct arguments){(MPI_Comm)comm, (int)peer, count, (MPI_Datatype)type, (int)tag};
}

static inline bool has_arguments(const struct arguments *own, struct arguments wanted) {
    return !(RARELY(own->peer != wanted.peer) || RARELY(own->type != wanted.type) || RARELY(own->comm != wanted.comm) ||
             RARELY(own->count != wanted.count) || RARELY(own->tag != wanted.tag));
}

// Where the messages of one peer, tag and context are counted.
struct tally {
    struct envelopes_row *bucket;
    struct routes_row *route;
    uint64_t hash;
};

struct request {
    struct link link;
    struct queues_row *row;
    struct group *group;
    // The send that goes with a receive.
    struct request *partner;
    // The generation of handles in which it can serve the next call with the same arguments, or 0. Only a plain send or
    // receive can: listed, without a partner, neither persistent nor cancelled.
    uint64_t generation;
    // The same while it is done and waits for that call.
    uint64_t rests_in;
    struct arguments arguments;
    int operation;
    // Without a bucket for a wildcard.
    struct tally tally;
    enum role role;
    bool persistent, active;
    // What repeats.c has last learned from it.
    struct step *step;
};

struct request *new_request(struct group *group, int operation);
struct request *rested_request(int operation, struct arguments arguments);
struct request *repeatable_request(int operation, struct arguments arguments);
struct request *copy_request(const struct request *original, int64_t since);
void forget_handles(void);
void release_request(struct request *request);
struct request *paired(struct request *receive, struct request *send);
void start_request(struct call *call, struct request *request);
void complete_request(struct request *request, const MPI_Status *status);
void track(struct call *call, word place);
void keep_persistent(struct request *request, word place);
void start_persistent(struct call *call, int count, word places);
struct request *take_request(word handle);
void put_request(struct request *request);
void cancel_request(word place);
void note_cancel(struct request *request);
void free_request(struct call *call, word place);

enum { ANY_PEER = -1 };

bool prepare_messages(int size);
int64_t bytes_in(const MPI_Status *status);
bool was_cancelled(const MPI_Status *status);
void describe_message(struct request *request, struct arguments arguments);
struct request *message(int operation, int64_t count, word type, word peer, word tag, word comm);
struct request *buffered(struct request *send);

struct request *collective(word comm, word root, int64_t count, word type);
struct request *gathering(word comm, word root, int64_t count, word type, int64_t root_count, word root_type);
struct request *closing(struct call *call, word handle);
void describe_last_send(const struct queues_row *send, struct envelopes_row *row);
void count_send(struct queues_row *send, const struct tally *tally);
void add_received(const struct tally *tally, int64_t tag, int64_t bytes);
void count_receive(const struct request *receive, const MPI_Status *status);
void count_plain_receive(const struct request *receive, const MPI_Status *status);
void count_collective(struct request *request);
void forget_type_sizes(void);

void block_on(struct call *call, struct request *request);
void unblock(struct call *call, word status);
word status_for(word status, MPI_Status *spare);
word statuses_for(struct call *call, word statuses);
void wait_for(struct call *call, int mode, int count, word places);
void settle(struct call *call, int done, word indices, word statuses);
void peek_at(struct call *call, word request);
void probed(struct call *call, struct request *probe, bool found, word status);
void put_back(struct request *const *held, int count, bool failed);
void forget_probes(struct thread *thread);

// ---- repeats.c: loops that make the same calls in each turn

extern bool ring_is_closed;

bool is_learning(void);
void learn_start(int id, word caller, struct request *original, struct arguments arguments);
void learn_wait(int id, word caller, int count);
void open_ring(void);
void drop_ring(void);
struct step *expected_step(void);
bool is_call_of(const struct step *step, int id, word caller);
bool has_same_message(const struct step *step, struct arguments arguments);
struct step *adapt_start(struct arguments arguments);
void repeat_start(const struct step *step, bool sends);
int finish_start(struct step *step, int result, word place);
struct step *repeat_wait(int id, word caller, int count, word places);
word statuses_of(struct step *step, word statuses, bool ignored);
int finish_wait(const struct step *step, int result);

// Any thread may call it, at any time.
static inline void stop_repeats(void) {
    if (RARELY(!LOAD(threads[0].ring_is_stale))) STORE(threads[0].ring_is_stale, true);
}

// ---- polls.c: tests that are made before they are recorded

struct test {
    // As the wrapper has passed them on.
    word arguments[MAX_TEST_ARGUMENTS];
    struct sites_row *site;
    // Where the log counts the polls of that site, if there is a log.
    int64_t *logged_polls;
    int result;
    MPI_Request handles[MAX_PUT_OFF];
    // For a program that ignores them.
    MPI_Status statuses[MAX_PUT_OFF];
};

extern struct test late_test;

bool put_off_usual(int id, word caller, int count, word places);
bool put_off(int id, word caller, word frame, int count, word places);
void begin_test(int count, word places);
bool count_in_vain(int result, int count, word done);
int swap_handles(int count, word places);
#endif
