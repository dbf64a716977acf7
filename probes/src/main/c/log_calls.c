// Logs the start and the end of each call, with its arguments and what they point at.
#include <stdlib.h>

#include "log.h"

enum { MAX_POLL_SITES = 16, ALWAYS_TIMED_POLLS = 4, POLLS_PER_TIMING = 64, FEW = 64 };

// The words of a POLLS record.
enum { POLLS_LAST = 1, POLLS_COUNT, POLLS_TIMED, POLLS_NANOS };

// Polls that fail at one site are counted in one record, until their thread logs another call.
struct poll_run {
    const struct sites_row *site;
    int64_t *record;
    int64_t tick;
};

struct logged_thread {
    // The handles that its wait or test was given, which the library overwrites; and the log's length at that time.
    MPI_Request *handles;
    int handle_count, room;
    int64_t since;
    // The run that its current poll will join if it fails. Otherwise its start is logged afterwards.
    struct poll_run *joins;
    // When that poll started, or 0 if it is not timed.
    int64_t started_at;
    int run_count;
    struct poll_run runs[MAX_POLL_SITES];
};

static const struct call_shape CALL_SHAPES[CALL_COUNT] = LOG_SHAPES;
static struct logged_thread logged_threads[MAX_THREADS];
static THREAD_LOCAL bool is_thread_counted;
static bool is_strict;

bool start_log(void) {
    const char *folder = getenv("FLOE_WATCH_LOG");
    if (!folder || !folder[0] || !find_log_helpers() || !open_log(folder, ask_tag_bound())) return false;
    const char *strict = getenv("FLOE_WATCH_STRICT");
    is_strict = strict && strict[0] == '1';
    log_constants();
    log_group(group_of(mpi.world));
    log_group(group_of(mpi.self));
    return true;
}

void log_missed_call(void) { cut_log(LOG_CUT_MISSED_CALLS); }

static int64_t count_of(const struct invocation *call, const struct call_shape *shape) {
    word count = argument(call, shape->count);
    return shape->traits & TRAIT_LARGE && !(shape->traits & TRAIT_INT_COUNT) ? (int64_t)count : (int)count;
}

// How many blocks a rank sends and receives in a collective. MPI ignores the arguments of a side that has none.
struct blocks {
    int local, sent, received;
};

static struct blocks blocks_of(const struct invocation *call, const struct call_shape *shape) {
    const struct group *group = shape->comm ? group_of(argument(call, shape->comm)) : NULL;
    if (!group) return (struct blocks){0, 0, 0};
    const struct members *members = group->members;
    int peers = members->peer_count;
    struct blocks blocks = {members->side ? members->size - peers : peers, peers, peers};
    int root = (int)argument(call, shape->root);
    bool is_root = root == (members->side ? MPI_ROOT : members->own_index);
    if (shape->traits & TRAIT_FROM_ROOT && !is_root) blocks.sent = 0;
    if (shape->traits & TRAIT_TO_ROOT && !is_root) blocks.received = 0;
    if (shape->traits & TRAIT_TO_ROOT && members->side && root < 0) blocks.sent = 0;
    if (argument(call, shape->data) == (word)MPI_IN_PLACE) blocks.sent = 0;
    return blocks;
}

static void put_array(const struct array_shape *array, word place, int64_t length) {
    if (!place || length <= 0) return;
    int64_t list = begin_list(array->parameter - 1);
    for (int64_t i = 0; i < length && is_logging(); i++) {
        put_word(array->bytes == sizeof(int) ? ((const int *)place)[i] : ((const int64_t *)place)[i]);
    }
    end_list(list);
}

static void put_arrays(const struct invocation *call, const struct call_shape *shape, bool at_end) {
    struct blocks blocks = {0, 0, 0};
    if (shape->traits & TRAIT_COLLECTIVE && !at_end) blocks = blocks_of(call, shape);
    if (shape->traits & TRAIT_NEIGHBORS && blocks.local) {
        blocks.sent = blocks.received = 0;
        put_neighbors(handle_of(argument(call, shape->comm)), &blocks.received, &blocks.sent);
    }
    int64_t count = count_of(call, shape);
    const int64_t lengths[] = {1, count, count <= FEW ? count : 0, blocks.local, blocks.sent, blocks.received};
    for (const struct array_shape *array = shape->arrays; array < shape->arrays + MAX_ARRAYS && array->bytes; array++) {
        if ((array->moment == ON_SUCCESS) != at_end || (array->moment == AT_STRICT_START && !is_strict)) continue;
        put_array(array, argument(call, array->parameter), lengths[array->length]);
    }
}

static void log_start(const struct invocation *call, const struct call_shape *shape, int64_t nanos) {
    if (!log_site(call->site, shape)) return;
    if (RARELY(!is_thread_counted)) ++*log_word(LOG_HEADER_THREADS);
    is_thread_counted = true;
    begin_record();
    put_word(call->site->id);
    put_word(nanos);
    for (int i = 0; i < call->count; i++) put_word((int64_t)call->arguments[i]);
    put_arrays(call, shape, false);
    end_record(LOG_KIND_START, call->thread - threads);
}

static COLD bool make_handle_room(struct logged_thread *own, int count) {
    free(own->handles);
    own->handles = calloc((size_t)count, sizeof(MPI_Request));
    own->room = own->handles ? count : 0;
    if (!own->handles) cut_log(LOG_CUT_NO_ROOM);
    return own->handles != NULL;
}

static void keep_handles(struct logged_thread *own, const struct invocation *call, const struct call_shape *shape) {
    word given = argument(call, shape->requests);
    int count = shape->count ? (int)argument(call, shape->count) : 1;
    own->handle_count = 0;
    own->since = *log_word(LOG_HEADER_USED);
    if (!given || (RARELY(count > own->room) && !make_handle_room(own, count))) return;
    own->handle_count = count;
    if (RARELY(call->id == CALL_Request_get_status)) {
        own->handles[0] = (MPI_Request)given;
    } else {
        for (int i = 0; i < count; i++) own->handles[i] = ((const MPI_Request *)given)[i];
    }
}

static struct poll_run *run_at(struct logged_thread *own, const struct sites_row *site) {
    for (struct poll_run *run = own->runs; run < own->runs + own->run_count; run++) {
        if (run->site == site) return run;
    }
    return NULL;
}

// Reading the clock would double the cost of a poll, so only some are timed.
static bool is_timing_due(const struct poll_run *run) {
    uint64_t count = (uint64_t)run->record[POLLS_COUNT];
    return count < ALWAYS_TIMED_POLLS || count % POLLS_PER_TIMING == 0 || LOAD(monitor.now) != run->tick;
}

int64_t *untimed_polls(const struct sites_row *site) {
    static int64_t unlogged;
    if (RARELY(!is_logging())) return &unlogged;
    struct poll_run *run = run_at(&logged_threads[0], site);
    return run && !is_timing_due(run) ? &run->record[POLLS_COUNT] : NULL;
}

static bool joins_run(struct logged_thread *own, const struct sites_row *site) {
    struct poll_run *run = run_at(own, site);
    if (!run) return false;
    own->started_at = is_timing_due(run) ? log_nanos() : 0;
    own->joins = run;
    run->tick = LOAD(monitor.now);
    return true;
}

void log_call_start(const struct invocation *call) {
    if (!is_logging()) return;
    const struct call_shape *shape = &CALL_SHAPES[call->id];
    struct logged_thread *own = &logged_threads[call->thread - threads];
    if (shape->traits & TRAIT_COMPLETES) keep_handles(own, call, shape);
    if (shape->traits & TRAIT_POLLS && joins_run(own, call->site)) return;
    own->joins = NULL;
    own->started_at = log_nanos();
    log_start(call, shape, own->started_at);
    if (is_strict && call->id == CALL_Request_free && call->arguments[0]) {
        forget_send(HANDLE_AT(MPI_Request, call->arguments[0]));
    }
}

// After an error nothing says which requests are complete, so all count as that.
static int done_count(const struct logged_thread *own, const struct invocation *call, const struct call_shape *shape,
                      bool failed) {
    if (failed) return own->handle_count;
    if (shape->done) return INT_AT(argument(call, shape->done));
    if (shape->flag && !INT_AT(argument(call, shape->flag))) return 0;
    return shape->indices ? 1 : own->handle_count;
}

// Gives the place in the call's array of the nth request that it has completed, or -1.
static int done_index(const struct logged_thread *own, word indices, int nth) {
    int index = indices ? ((const int *)indices)[nth] : nth;
    bool valid = index >= 0 && index < own->handle_count;
    return valid && HANDLE_AT(MPI_Request, own->handles + index) != mpi.no_request ? index : -1;
}

static bool has_found(const struct logged_thread *own, const struct invocation *call, const struct call_shape *shape) {
    if (!(shape->traits & TRAIT_COMPLETES)) return INT_AT(required_argument(call, shape->flag));
    int done = done_count(own, call, shape, false);
    for (int nth = 0; nth < done; nth++) {
        if (done_index(own, argument(call, shape->indices), nth) >= 0) return true;
    }
    return false;
}

static void log_failed_poll(struct logged_thread *own, const struct invocation *call) {
    struct poll_run *run = own->joins;
    if (run) run->record[POLLS_COUNT]++;
    if (!own->started_at) return;
    int64_t now = log_nanos();
    if (run) {
        run->record[POLLS_LAST] = now;
        run->record[POLLS_TIMED]++;
        run->record[POLLS_NANOS] += now - own->started_at;
        return;
    }
    int64_t position = begin_record();
    put_word(now);
    put_word(1);
    put_word(1);
    put_word(now - own->started_at);
    if (end_record(LOG_KIND_POLLS, call->thread - threads) && own->run_count < MAX_POLL_SITES) {
        own->runs[own->run_count++] = (struct poll_run){call->site, log_word(position), LOAD(monitor.now)};
    }
}

static int64_t envelope_of(const MPI_Status *status) {
    return (int64_t)((uint64_t)(uint32_t)status->MPI_SOURCE << 32 | (uint32_t)status->MPI_TAG);
}

static void put_completions(const struct logged_thread *own, const struct invocation *call,
                            const struct call_shape *shape, bool failed) {
    int done = done_count(own, call, shape, failed);
    word indices = failed ? 0 : argument(call, shape->indices);
    word statuses = argument(call, shape->status);
    bool known = !failed && statuses && statuses != (word)MPI_STATUSES_IGNORE;
    int64_t list = begin_list(LOG_LIST_COMPLETIONS);
    put_word(own->since);
    for (int nth = 0; nth < done; nth++) {
        int index = done_index(own, indices, nth);
        if (index < 0) continue;
        const MPI_Status *status = known ? (const MPI_Status *)statuses + nth : NULL;
        int state = !status ? LOG_STATUS_UNKNOWN : was_cancelled(status) ? LOG_STATUS_CANCELLED : LOG_STATUS_KNOWN;
        put_word((int64_t)HANDLE_AT(MPI_Request, own->handles + index));
        put_word((int64_t)index << 32 | state);
        put_word(status ? envelope_of(status) : 0);
    }
    end_list(list);
    if (!is_strict) return;
    list = begin_list(LOG_LIST_CHANGED);
    for (int nth = 0; nth < done; nth++) {
        int index = done_index(own, indices, nth);
        if (index >= 0) put_changed_sends(HANDLE_AT(MPI_Request, own->handles + index));
    }
    end_list(list);
}

static void watch_sends(const struct invocation *call, const struct call_shape *shape) {
    if (!shape->requests) return;
    const MPI_Request *requests = (const MPI_Request *)required_argument(call, shape->requests);
    if (call->id == CALL_Start || call->id == CALL_Startall) {
        int64_t count = shape->count ? count_of(call, shape) : 1;
        for (int64_t i = 0; i < count; i++) restart_send(HANDLE_AT(MPI_Request, requests + i), call->site->id);
    } else if (shape->traits & TRAIT_SENDS && !(shape->traits & TRAIT_NEIGHBORS)) {
        bool collective = shape->traits & TRAIT_COLLECTIVE;
        // In every send the peer follows the type.
        if (collective ? !blocks_of(call, shape).sent : (int)argument(call, shape->type + 1) == MPI_PROC_NULL) return;
        watch_send(HANDLE_AT(MPI_Request, requests), call->site->id, shape->traits & TRAIT_PERSISTENT,
                   argument(call, shape->data), count_of(call, shape), handle_of(argument(call, shape->type)));
    }
}

static __attribute__((noinline)) void log_end(struct logged_thread *own, const struct invocation *call,
                                              const struct call_shape *shape, int result) {
    int64_t now = log_nanos();
    int outcome = outcome_of(result);
    bool failed = result != MPI_SUCCESS;
    if (own->joins) log_start(call, shape, own->started_at ? own->started_at : now);
    own->joins = NULL;
    own->run_count = 0;
    if (!failed && shape->made) {
        word made = argument(call, shape->made);
        log_group(group_of(shape->traits & TRAIT_FILE ? FILE_AT(made) : HANDLE_AT(MPI_Comm, made)));
    }
    begin_record();
    put_word(now);
    put_word(outcome);
    if (shape->traits & TRAIT_COMPLETES) {
        put_completions(own, call, shape, failed);
    } else if (shape->status && argument(call, shape->status) && outcome != LOG_OUTCOME_FAILED) {
        int64_t list = begin_list(LOG_LIST_ENVELOPE);
        put_word(envelope_of((const MPI_Status *)required_argument(call, shape->status)));
        end_list(list);
    }
    if (!failed) put_arrays(call, shape, true);
    if (!failed && shape->made_type) put_extents(HANDLE_AT(MPI_Datatype, argument(call, shape->made_type)));
    end_record(LOG_KIND_END, call->thread - threads);
    if (!failed && is_strict) watch_sends(call, shape);
    if (call->id == CALL_Finalize) close_log();
}

void log_call_end(const struct invocation *call, int result) {
    if (!is_logging()) return;
    const struct call_shape *shape = &CALL_SHAPES[call->id];
    struct logged_thread *own = &logged_threads[call->thread - threads];
    if (shape->traits & TRAIT_POLLS && result == MPI_SUCCESS && !has_found(own, call, shape)) {
        log_failed_poll(own, call);
    } else {
        log_end(own, call, shape, result);
    }
}
