// The log of a rank's calls, for --strict and --record. LogFormat.java describes the file.
#ifndef FLOE_LOG_H
#define FLOE_LOG_H

#include "observers.h"

// How many values an argument points at. LENGTH_FEW is the count where that is small, and otherwise none.
enum length { LENGTH_ONE, LENGTH_COUNT, LENGTH_FEW, LENGTH_LOCAL, LENGTH_SENT, LENGTH_RECEIVED };

// When they are copied.
enum moment { AT_START, AT_STRICT_START, ON_SUCCESS };

struct array_shape {
    uint8_t parameter, bytes, length, moment;
};

enum { MAX_ARRAYS = 7 };

// Where a call has the parameters that the log needs, counted from 1; or 0.
struct call_shape {
    const char *parameters;
    int traits;
    uint8_t comm, made, requests, status, indices, data, count, type, made_type, root, flag, done;
    struct array_shape arrays[MAX_ARRAYS];
};

static inline word argument(const struct invocation *call, int parameter) {
    return parameter ? call->arguments[parameter - 1] : 0;
}

// For a parameter that calls of this kind always have.
static inline word required_argument(const struct invocation *call, int parameter) {
    return call->arguments[parameter - 1];
}

// ---- log_file.c: a record is begun, filled and ended under the monitor's lock

bool open_log(const char *folder, int64_t tag_bound);
void close_log(void);
void log_new_thread(void);
void log_ending(int ending);
bool is_logging(void);
void cut_log(int reason);
int64_t *log_word(int64_t position);
int64_t log_nanos(void);
int64_t begin_record(void);
void put_word(int64_t value);
void put_text(const char *text, size_t least_bytes);
int64_t begin_list(int name);
void end_list(int64_t list);
bool end_record(int kind, int64_t thread);

// ---- log_objects.c: what the arguments of calls stand for

bool find_log_helpers(void);
int64_t ask_tag_bound(void);
int outcome_of(int result);
bool may_ask_library(void);
void log_constants(void);
bool log_site(const struct sites_row *site, const struct call_shape *shape);
void log_group(const struct group *group);
void put_extents(word type);
int64_t dense_bytes(word type);
void ask_extents(word type, MPI_Count *extents);
void put_neighbors(word comm, int *sources, int *targets);

enum { EXTENT_SIZE, EXTENT_STRIDE, EXTENT_FIRST, EXTENT_SPAN, EXTENT_COUNT };

// ---- log_sends.c: checksums of the buffers of pending sends

void watch_send(word request, int64_t site_id, bool persistent, word data, int64_t count, word type);
void restart_send(word request, int64_t site_id);
void put_changed_sends(word request);
void forget_send(word request);

#endif
