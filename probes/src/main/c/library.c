// Finds the MPI that the program has loaded. The monitor is not linked to it, since launchers and shells load the
// monitor too.
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "insides.h"

enum { MAX_TOOLS = 8, MAX_PATH = 4096 };

static pthread_once_t found_once = PTHREAD_ONCE_INIT;
static void *library_handle;
static struct module library_module, own_module;
static word tool_starts[MAX_TOOLS];
static size_t tool_count;

struct module_search {
    word address;
    struct module *module;
};

static int check_module(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    const struct module_search *search = argument;
    word start = UINTPTR_MAX;
    word end = 0;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        word first = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
        if (info->dlpi_phdr[i].p_type != PT_LOAD) continue;
        if (first < start) start = first;
        if (first + info->dlpi_phdr[i].p_memsz > end) end = first + info->dlpi_phdr[i].p_memsz;
    }
    if (search->address < start || search->address >= end) return 0;
    const char *slash = strrchr(info->dlpi_name, '/');
    *search->module =
        (struct module){info->dlpi_name, slash ? slash + 1 : info->dlpi_name, info->dlpi_addr, start, end};
    return 1;
}

// The executable's path is empty.
bool find_module(word address, struct module *module) {
    struct module_search search = {address, module};
    return dl_iterate_phdr(check_module, &search) != 0;
}

static bool contains(const struct module *module, word address) {
    return address >= module->start && address < module->end;
}

bool is_in_library(word address) { return contains(&library_module, address); }

bool has_prefix(const char *text, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strncmp(text, prefixes[i], strlen(prefixes[i])) == 0) return true;
    }
    return false;
}

bool is_between_program_and_library(const struct module *module) {
    static const char *const BINDINGS[] = {"libmpi.", "libmpi_", "libmpifort", "libmpich", "libmpicxx", "libfmpich"};
    for (size_t i = 0; i < tool_count; i++) {
        if (tool_starts[i] == module->start) return true;
    }
    return module->start == own_module.start || has_prefix(module->name, BINDINGS, COUNT_OF(BINDINGS));
}

function function_in(void *handle, const char *name) { return (function)(word)dlsym(handle, name); }

struct nth_path {
    int skip;
    char path[MAX_PATH];
};

static int copy_nth_path(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    struct nth_path *nth = argument;
    if (nth->skip-- > 0) return 0;
    SET_TEXT(nth->path, info->dlpi_name);
    return 1;
}

// Gives the library's handle if it, or one that it needs, has the symbol.
static void *open_if_it_has(const char *path, const char *symbol) {
    struct module own;
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;
    word address = (word)dlsym(handle, symbol);
    if (address && find_module((word)&mpi, &own) && !contains(&own, address)) return handle;
    dlclose(handle);
    return NULL;
}

// mpi4py loads its MPI privately, so that RTLD_NEXT does not reach it.
static void *open_private_library(const char *symbol) {
    struct nth_path nth = {.skip = 1};
    for (int next = 2; dl_iterate_phdr(copy_nth_path, &nth); nth.skip = next++) {
        void *handle = open_if_it_has(nth.path, symbol);
        if (handle) return handle;
    }
    return NULL;
}

// Nothing is remembered, since Open MPI unloads the libraries that it has tried, and a process may hold two copies.
word next_symbol(const char *name, word caller) {
    struct module module;
    word address = (word)dlsym(RTLD_NEXT, name);
    if (address) return address;
    void *handle = find_module(caller, &module) ? open_if_it_has(module.path, name) : NULL;
    if (!handle) handle = open_private_library(name);
    if (handle) {
        address = (word)dlsym(handle, name);
        dlclose(handle);
    }
    (void)dlerror();
    return address;
}

bool peek(word address, void *into, size_t bytes) {
    struct iovec local = {into, bytes};
    struct iovec remote = {(void *)address, bytes};
    return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == (ssize_t)bytes;
}

word peek_word(word address) {
    word value = 0;
    return peek(address, &value, sizeof value) ? value : 0;
}

static void note_tool(word address) {
    struct module module;
    if (!address || contains(&own_module, address) || is_in_library(address) || tool_count == MAX_TOOLS) return;
    if (find_module(address, &module) && module.path[0] && !is_between_program_and_library(&module)) {
        tool_starts[tool_count++] = module.start;
    }
}

static word missing(void) {
    (void)fputs("floe watch: the program calls a function that no loaded library has\n", stderr);
    abort();
}

any_function *next_function(const char *name, word caller) {
    word address = next_symbol(name, caller);
    return (any_function *)(address ? (function)address : (function)missing);
}

static void find_call(int call) {
    char profiling_name[64];
    (void)snprintf(profiling_name, sizeof profiling_name, "P%s", CALL_NAMES[call]);
    function real = function_in(library_handle, profiling_name);
    function next = function_in(RTLD_NEXT, CALL_NAMES[call]);
    // A tool that the program is linked with comes after this library, and must still get its calls.
    bool to_tool = next && (!real || (next != real && !is_in_library((word)next)));
    if (to_tool) note_tool((word)next);
    note_tool((word)dlsym(RTLD_DEFAULT, CALL_NAMES[call]));
    __atomic_store_n(&mpi.real[call], real ? real : (function)missing, __ATOMIC_RELEASE);
    __atomic_store_n(&mpi.entry[call], to_tool ? next : WRAPPERS[call], __ATOMIC_RELEASE);
}

static void find_library(void) {
    find_module((word)&mpi, &own_module);
    if (!dlsym(RTLD_NEXT, "PMPI_Init")) library_handle = open_private_library("PMPI_Init");
    if (!library_handle) library_handle = RTLD_NEXT;
    find_module((word)dlsym(library_handle, "PMPI_Init"), &library_module);
    for (int call = 0; call < CALL_COUNT; call++) find_call(call);
    (void)dlerror();
}

COLD function real_function(int call) {
    pthread_once(&found_once, find_library);
    return mpi.real[call];
}

COLD function entry_function(int call) {
    pthread_once(&found_once, find_library);
    return mpi.entry[call];
}

// The executable may hold its own copy of a library's variable, which is then the one in use.
void *find_variable(const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    return address ? address : dlsym(library_handle, name);
}

#ifdef OPEN_MPI
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)find_variable(#global))
static const bool FOR_OPEN_MPI = true;
#else
static const bool FOR_OPEN_MPI = false;
#endif

#define FIND(field, name) (mpi.field = (__typeof__(mpi.field))function_in(library_handle, name))

static bool find_helpers(void) {
    mpi.world = handle_of((word)MPI_COMM_WORLD);
    mpi.self = handle_of((word)MPI_COMM_SELF);
    mpi.no_comm = handle_of((word)MPI_COMM_NULL);
    mpi.no_request = handle_of((word)MPI_REQUEST_NULL);
    mpi.no_type = handle_of((word)MPI_DATATYPE_NULL);
    return FIND(query_thread, "PMPI_Query_thread") && FIND(type_size, "PMPI_Type_size_x") &&
           FIND(request_status, "PMPI_Request_get_status") && FIND(comm_rank, "PMPI_Comm_rank") &&
           FIND(comm_size, "PMPI_Comm_size") && FIND(test_inter, "PMPI_Comm_test_inter") &&
           FIND(comm_group, "PMPI_Comm_group") && FIND(remote_group, "PMPI_Comm_remote_group") &&
           FIND(group_size, "PMPI_Group_size") && FIND(group_free, "PMPI_Group_free") &&
           FIND(translate_ranks, "PMPI_Group_translate_ranks") && FIND(create_keyval, "PMPI_Comm_create_keyval") &&
           FIND(free_keyval, "PMPI_Comm_free_keyval") && FIND(set_attribute, "PMPI_Comm_set_attr") &&
           FIND(version, "PMPI_Get_library_version");
}

const char *why_library_is_unfit(void) {
    pthread_once(&found_once, find_library);
    bool is_open_mpi = find_variable("ompi_mpi_comm_world") != NULL;
    if (strstr(library_module.name ? library_module.name : "", "mpi_abi")) {
        return "it uses MPI 5's standard ABI. Build it for its MPI's own ABI";
    }
    if (is_open_mpi != FOR_OPEN_MPI) {
        return is_open_mpi
                   ? "it uses Open MPI, and the monitor was built for MPICH. Name its compiler with --mpicc"
                   : "the monitor was built for Open MPI, which it does not use. Name its compiler with --mpicc";
    }
    return find_helpers() ? NULL : "its library lacks functions of MPI 3. Use a later MPI";
}

// A program built with AddressSanitizer would otherwise refuse to start behind a preloaded library.
EXPORT const char *default_sanitizer_options(void) __asm__("__asan_default_options");
const char *default_sanitizer_options(void) { return "verify_asan_link_order=0"; }
