// The places from which the program calls MPI. Only addresses are stored, and the tools find the lines.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unwind.h>

#include "insides.h"

enum { SITE_BITS = 10, RECENT_SITES = 16, MAX_SITES = SITES_CAPACITY - CALL_COUNT, MAX_FRAMES = 24, CALL_BITS = 16 };

// A return address and the call that it follows; or a Python function, with the line and the call.
struct site {
    word address;
    int64_t detail;
    struct site *next;
    // Nothing for a frame between the program and the library.
    struct sites_row *row;
    // For such a frame, how far above the wrapper's frame its own return address lies. Unwinding every call would cost
    // more than a message.
    word return_slot;
    bool is_python;
};

struct stack {
    int depth;
    word addresses[MAX_FRAMES], pointers[MAX_FRAMES];
};

static struct site *sites[1 << SITE_BITS];
// For each call, the sites at which the program itself has made it lately.
static struct recent_site {
    word address;
    struct sites_row *row;
} recent_sites[CALL_COUNT][RECENT_SITES];
static int site_count;
static int64_t site_row_count;
static struct sites_row *placeless[CALL_COUNT];
static word module_starts[MODULES_CAPACITY];
static const struct modules_row *module_rows[MODULES_CAPACITY];
static int module_count;

static struct site **site_chain(word address, int64_t detail) {
    return &sites[spread(address + (word)detail, SITE_BITS)];
}

static struct site *find_site(word address, int64_t detail) {
    struct site *site = *site_chain(address, detail);
    while (site && (site->address != address || site->detail != detail)) site = site->next;
    return site;
}

static struct site *add_site(word address, int64_t detail) {
    struct site *site = site_count < MAX_SITES ? calloc(1, sizeof *site) : NULL;
    if (!site) return NULL;
    site_count++;
    *site = (struct site){.address = address, .detail = detail, .next = *site_chain(address, detail)};
    *site_chain(address, detail) = site;
    return site;
}

static struct sites_row *add_site_row(int call) {
    struct sites_row *row = add_row(TABLE_SITES);
    if (!row) return NULL;
    row->id = ++site_row_count;
    SET_TEXT(row->call, CALL_NAMES[call]);
    // A call is the same whether its counts are large or not.
    char *suffix = strrchr(row->call, '_');
    if (suffix && strcmp(suffix, "_c") == 0) *suffix = 0;
    return row;
}

// Stands for all the places of a call that found the table full.
static COLD struct sites_row *placeless_row(int call) {
    static struct sites_row unlisted;
    if (placeless[call]) return placeless[call];
    struct sites_row *row = add_site_row(call);
    if (row) publish(row);
    placeless[call] = row ? row : &unlisted;
    return placeless[call];
}

// Gives the module's id, or 0.
int64_t list_module(const struct module *module) {
    for (int i = 0; i < module_count; i++) {
        if (module_starts[i] == module->start) return i + 1;
    }
    struct modules_row *row = add_row(TABLE_MODULES);
    if (!row) return 0;
    const char *file = module->path[0] ? module->path : "/proc/self/exe";
    char *path = realpath(file, NULL);
    SET_TEXT(row->path, path ? path : module->path);
    free(path);
    struct stat status;
    if (stat(file, &status) == 0) {
        row->bytes = status.st_size;
        row->modified_at = status.st_mtime;
    }
    module_rows[module_count] = row;
    module_starts[module_count++] = module->start;
    row->id = module_count;
    publish(row);
    return row->id;
}

const struct modules_row *module_row(int64_t id) { return id > 0 ? module_rows[id - 1] : NULL; }

static struct site *add_program_site(int call, word address, const struct module *module) {
    struct site *site = add_site(address, call);
    if (!site) return NULL;
    site->row = add_site_row(call);
    if (!site->row) {
        site->row = placeless_row(call);
        return site;
    }
    if (module) {
        site->is_python = strstr(module->path, "/mpi4py/") != NULL;
        site->row->module = list_module(module);
        site->row->address = (int64_t)(address - module->bias);
    }
    publish(site->row);
    return site;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct stack *stack = argument;
    stack->addresses[stack->depth] = _Unwind_GetIP(context);
    stack->pointers[stack->depth] = _Unwind_GetCFA(context);
    return ++stack->depth == MAX_FRAMES ? _URC_END_OF_STACK : _URC_NO_REASON;
}

__attribute__((no_sanitize_address)) static word word_at(word place) { return *(const word *)place; }

// Notes where a frame keeps its return address, and gives that address; 0 at the end of the stack.
static word step_out(const struct stack *stack, int *next, struct site *site, word frame) {
    int index = *next;
    while (index < stack->depth && stack->addresses[index] != site->address) index++;
    if (index + 1 >= stack->depth) return 0;
    *next = index + 1;
    word address = stack->addresses[index + 1];
    word place = stack->pointers[index + 1] - sizeof(word);
    while (place >= stack->pointers[index] && place > frame && word_at(place) != address) place -= sizeof(word);
    site->return_slot = place > frame && word_at(place) == address ? place - frame : 0;
    return address;
}

// Goes out through Fortran's bindings and other tools to the program's own frame.
static COLD struct site *learn_site(int call, word address, word frame) {
    struct stack stack = {0};
    int next = 0;
    while (address && site_count < MAX_SITES) {
        struct site *site = find_site(address, call);
        if (site && site->row) return site;
        if (!site) {
            struct module module;
            bool known = find_module(address - 1, &module);
            if (!known || !is_between_program_and_library(&module))
                return add_program_site(call, address, known ? &module : NULL);
            site = add_site(address, call);
            if (!site) return NULL;
        }
        if (stack.depth == 0) _Unwind_Backtrace(add_frame, &stack);
        address = step_out(&stack, &next, site, frame);
    }
    return NULL;
}

static struct sites_row *python_site(bool locked, int id, struct sites_row *fallback) {
    struct python_line found;
    // Python's lock comes first, since a thread that holds it may be waiting for ours.
    unlock(locked);
    bool known = find_python_line(&found);
    lock(locked);
    if (!known) return fallback;
    int64_t detail = (int64_t)found.line * (1 << CALL_BITS) + id;
    struct site *site = find_site((word)found.code, detail);
    if (!site && (site = add_site((word)found.code, detail)) != NULL) {
        site->row = add_site_row(id);
        if (site->row) {
            keep_python_line(&found, site->row->location, sizeof site->row->location);
            publish(site->row);
        }
    }
    unlock(locked);
    release_python_line(&found);
    lock(locked);
    return site && site->row ? site->row : fallback;
}

static struct recent_site *recent_site(int id, word caller) { return &recent_sites[id][(caller >> 4) % RECENT_SITES]; }

static APART struct sites_row *look_up_site(bool locked, int id, word caller, word frame) {
    struct site *site = find_site(caller, id);
    if (site && site->row && !site->is_python) *recent_site(id, caller) = (struct recent_site){caller, site->row};
    for (word slot = 0; site && !site->row;) {
        bool leads_out = site->return_slot > slot;
        slot = site->return_slot;
        site = leads_out ? find_site(word_at(frame + slot), id) : NULL;
    }
    if (!site) site = learn_site(id, caller, frame);
    if (!site) return placeless_row(id);
    return site->is_python ? python_site(locked, id, site->row) : site->row;
}

// Around a cold call the compiler saves the wrapper's arguments only when the call is made.
static COLD struct sites_row *other_site(bool locked, int id, word caller, word frame) {
    return look_up_site(locked, id, caller, frame);
}

// Gives nothing where a binding makes the call, since the address then stands for many sites.
struct sites_row *program_site(int id, word caller) {
    const struct recent_site *recent = recent_site(id, caller);
    return RARELY(recent->address != caller) ? NULL : recent->row;
}

struct sites_row *site_of(bool locked, int id, word caller, word frame) {
    const struct recent_site *recent = recent_site(id, caller);
    return recent->address == caller ? recent->row : other_site(locked, id, caller, frame);
}
