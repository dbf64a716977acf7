// Each thread's last calls, and what the handles in them mean. At a fault it is too late to ask the library.
#include <string.h>

#include "faults.h"

enum { MAX_ARGUMENTS = (offsetof(struct history_row, call) - offsetof(struct history_row, argument0)) / sizeof(word) };

struct past_call {
    int id, result;
    bool active;
    int64_t site_id, times;
    word arguments[MAX_ARGUMENTS];
};

struct history {
    size_t count;
    struct past_call calls[HISTORY_CAPACITY];
};

// The last is for a thread whose first call is MPI_Abort.
static struct history histories[MAX_THREADS + 1];
static struct history *latest_history = histories;
static struct history_row *history_rows[HISTORY_CAPACITY];
static struct handles_row *handle_rows[HANDLES_CAPACITY];
static int handle_count;
static int (*get_extent)(word, MPI_Count *, MPI_Count *);
static int (*get_true_extent)(word, MPI_Count *, MPI_Count *);

static struct history *history_of(const struct thread *thread) {
    return &histories[thread ? thread - threads : MAX_THREADS];
}

// The newest has the age 1.
static struct past_call *past(struct history *history, size_t age) {
    return &history->calls[(history->count + HISTORY_CAPACITY - age) % HISTORY_CAPACITY];
}

static size_t calls_kept(const struct history *history) {
    return history->count < HISTORY_CAPACITY ? history->count : HISTORY_CAPACITY;
}

static void remember(struct history *history, int id, int64_t site_id, int count, const word *arguments) {
    if (count > MAX_ARGUMENTS) count = MAX_ARGUMENTS;
    struct past_call *call = past(history, 1);
    bool repeats = call->times && call->id == id && call->site_id == site_id && !call->active && !call->result;
    for (int i = 0; repeats && i < count; i++) repeats = call->arguments[i] == arguments[i];
    if (!repeats) {
        call = past(history, 0);
        call->id = id;
        call->site_id = site_id;
        call->times = call->result = 0;
        for (int i = 0; i < count; i++) call->arguments[i] = arguments[i];
        history->count++;
    }
    call->times++;
    call->active = true;
    STORE(latest_history, history);
}

// A row whose value is 0 is spare, unless it has a name.
static struct handles_row *type_row(word type) {
    for (int i = 0; i < handle_count; i++) {
        if (handle_rows[i]->value == (int64_t)type && !handle_rows[i]->name[0]) return handle_rows[i];
    }
    return NULL;
}

static void add_handle(int kind, word value, const char *name, int64_t site_id) {
    struct handles_row *row = type_row(0);
    if (!row && (row = add_row(TABLE_HANDLES)) != NULL) handle_rows[handle_count++] = row;
    if (!row) return;
    edit(row);
    row->kind = kind;
    row->value = (int64_t)value;
    row->site_id = site_id;
    SET_TEXT(row->name, name);
    MPI_Count bounds[3] = {0};
    if (kind == HANDLES_KIND_DATATYPE) {
        get_extent(value, &bounds[0], &bounds[2]);
        row->extent = bounds[2];
        get_true_extent(value, &bounds[0], &bounds[1]);
    }
    row->true_lower_bound = bounds[0];
    row->true_extent = bounds[1];
    publish(row);
}

static void forget_type(word place) {
    struct handles_row *row = place ? type_row(HANDLE_AT(MPI_Datatype, place)) : NULL;
    if (!row) return;
    hide(row);
    row->value = 0;
}

void note_call_start(const struct invocation *call) {
    remember(history_of(call->thread), call->id, call->site->id, call->count, call->arguments);
    if (call->id == CALL_Type_free) forget_type(call->arguments[0]);
}

void note_call_end(const struct invocation *call, int result) {
    struct history *history = history_of(call->thread);
    for (size_t age = 1; age <= calls_kept(history); age++) {
        struct past_call *ended = past(history, age);
        if (!ended->active || ended->id != call->id) continue;
        ended->active = false;
        ended->result = result;
        break;
    }
    if (result != MPI_SUCCESS) return;
    catch_window_errors(call);
    // Libraries reset the handlers as they close.
    if (call->id == CALL_Finalize) catch_signals();
    if (call->id != CALL_Type_commit) return;
    forget_type(call->arguments[0]);
    add_handle(HANDLES_KIND_DATATYPE, HANDLE_AT(MPI_Datatype, call->arguments[0]), "", call->site->id);
}

void note_abort(word comm, word code) {
    if (!catches_faults() || !wants_all_faults()) return;
    remember(history_of(current_thread), CALL_Abort, 0, 2, (const word[]){comm, code});
    handle_fault((struct cause){.kind = FAULTS_KIND_MPI_ABORT, .code = (int)code}, NULL);
}

// A thread that has never called MPI shows the calls of the one that did so last.
void write_history(void) {
    bool is_own = history_of(current_thread)->count > 0;
    struct history *history = is_own ? history_of(current_thread) : LOAD(latest_history);
    size_t count = calls_kept(history);
    for (size_t i = 0; i < count; i++) {
        const struct past_call *call = past(history, count - i);
        struct history_row *row = history_rows[i];
        row->site_id = call->site_id;
        row->times = call->times;
        row->active = is_own && call->active;
        row->result = call->result;
        memcpy((char *)row + offsetof(struct history_row, argument0), call->arguments, sizeof call->arguments);
        memcpy(row->call, CALL_NAMES[call->id], strnlen(CALL_NAMES[call->id], sizeof row->call - 1));
        memcpy(row->parameters, CALL_PARAMETERS[call->id],
               strnlen(CALL_PARAMETERS[call->id], sizeof row->parameters - 1));
        publish(row);
    }
}

// clang-format off
#define TYPE(name) {HANDLES_KIND_DATATYPE, handle_of((word)(name)), #name}
#define OBJECT(name) {HANDLES_KIND_OBJECT, handle_of((word)(name)), #name}
#define CONSTANT(kind, name) {HANDLES_KIND_##kind, (word)(name), #name}

static void add_constants(void) {
    const struct { int kind; word value; const char *name; } constants[] = {
        TYPE(MPI_BYTE), TYPE(MPI_PACKED), TYPE(MPI_CHAR), TYPE(MPI_SIGNED_CHAR), TYPE(MPI_UNSIGNED_CHAR),
        TYPE(MPI_SHORT), TYPE(MPI_UNSIGNED_SHORT), TYPE(MPI_INT), TYPE(MPI_UNSIGNED), TYPE(MPI_LONG),
        TYPE(MPI_UNSIGNED_LONG), TYPE(MPI_LONG_LONG), TYPE(MPI_UNSIGNED_LONG_LONG), TYPE(MPI_FLOAT), TYPE(MPI_DOUBLE),
        TYPE(MPI_LONG_DOUBLE), TYPE(MPI_C_BOOL), TYPE(MPI_C_FLOAT_COMPLEX), TYPE(MPI_C_DOUBLE_COMPLEX), TYPE(MPI_AINT),
        TYPE(MPI_INT8_T), TYPE(MPI_INT16_T), TYPE(MPI_INT32_T), TYPE(MPI_INT64_T), TYPE(MPI_UINT8_T),
        TYPE(MPI_UINT16_T), TYPE(MPI_UINT32_T), TYPE(MPI_UINT64_T), TYPE(MPI_2INT), TYPE(MPI_FLOAT_INT),
        TYPE(MPI_DOUBLE_INT), TYPE(MPI_INTEGER), TYPE(MPI_REAL), TYPE(MPI_DOUBLE_PRECISION), TYPE(MPI_COMPLEX),
        TYPE(MPI_DOUBLE_COMPLEX), TYPE(MPI_LOGICAL), TYPE(MPI_CHARACTER), TYPE(MPI_2DOUBLE_PRECISION),
#ifdef MPI_REAL8
        TYPE(MPI_INTEGER4), TYPE(MPI_INTEGER8), TYPE(MPI_REAL4), TYPE(MPI_REAL8),
#endif
        OBJECT(MPI_DATATYPE_NULL), OBJECT(MPI_COMM_NULL), OBJECT(MPI_INFO_NULL), OBJECT(MPI_WIN_NULL),
        OBJECT(MPI_OP_NULL), OBJECT(MPI_SUM), OBJECT(MPI_PROD), OBJECT(MPI_MIN), OBJECT(MPI_MAX), OBJECT(MPI_MINLOC),
        OBJECT(MPI_MAXLOC), OBJECT(MPI_LAND), OBJECT(MPI_LOR), OBJECT(MPI_LXOR), OBJECT(MPI_BAND), OBJECT(MPI_BOR),
        OBJECT(MPI_BXOR), OBJECT(MPI_ERRORS_ARE_FATAL), OBJECT(MPI_ERRORS_RETURN),
        CONSTANT(RANK, MPI_ANY_SOURCE), CONSTANT(RANK, MPI_PROC_NULL), CONSTANT(RANK, MPI_ROOT),
        CONSTANT(TAG, MPI_ANY_TAG), CONSTANT(BUFFER, MPI_IN_PLACE), CONSTANT(STATUS, MPI_STATUS_IGNORE)};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        // A library that was built without Fortran has null handles for its types.
        word value = constants[i].value;
        if (constants[i].kind == HANDLES_KIND_DATATYPE && (!value || value == mpi.no_type)) continue;
        add_handle(constants[i].kind, value, constants[i].name, 0);
    }
}

bool prepare_history(void) {
    for (int i = 0; i < HISTORY_CAPACITY; i++) {
        history_rows[i] = add_row(TABLE_HISTORY);
        if (!history_rows[i]) return false;
    }
    get_extent = (__typeof__(get_extent))(word)mpi_symbol("PMPI_Type_get_extent_x");
    get_true_extent = (__typeof__(get_true_extent))(word)mpi_symbol("PMPI_Type_get_true_extent_x");
    add_constants();
    return true;
}
