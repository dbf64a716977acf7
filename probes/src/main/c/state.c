// The state file, in the format that the engine writes. It is sparse, and pages are reserved as rows are first used,
// since a store into a hole of a full disk would kill the process.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "insides.h"

enum { RESERVE_STEP = 8192, KEEP_SECONDS = 24 * 60 * 60, MAX_FOLDER = 3072 };

static const struct {
    const char *description;
    size_t row_bytes, capacity;
} SHAPES[TABLE_COUNT] = TABLE_SHAPES;

static struct { size_t offset, reserved, used; } tables[TABLE_COUNT];

static char folder_path[MAX_FOLDER];
static char state_path[MAX_FOLDER + 64];
static char *mapping;
static bool is_evidence;

void copy_text(char *column, size_t bytes, const char *text) { (void)snprintf(column, bytes, "%s", text); }

static size_t whole_steps(size_t bytes) { return (bytes + RESERVE_STEP - 1) / RESERVE_STEP * RESERVE_STEP; }

static int64_t *cell(size_t offset) { return (int64_t *)(void *)(mapping + offset); }

static int64_t *entry_cell(int table, size_t offset) { return cell((size_t)(table + 1) * ENTRY_BYTES + offset); }

const char *state_folder(void) {
    const char *chosen = getenv("FLOE_DIR");
    if (folder_path[0]) return folder_path;
    if (chosen && chosen[0]) {
        SET_TEXT(folder_path, chosen);
    } else {
        (void)snprintf(folder_path, sizeof folder_path, "/dev/shm/floe-%u", geteuid());
    }
    return folder_path;
}

const char *state_file(void) { return state_path; }

static int prepare_folder(void) {
    state_folder();
    for (char *slash = strchr(folder_path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(folder_path, S_IRWXU);
        *slash = '/';
    }
    struct stat status;
    if ((mkdir(folder_path, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder_path, &status) != 0) return errno;
    if (!S_ISDIR(status.st_mode)) return ENOTDIR;
    if (status.st_uid != geteuid() || (status.st_mode & S_ISVTX)) return EACCES;
    return (status.st_mode & (S_IRWXG | S_IRWXO)) && chmod(folder_path, S_IRWXU) != 0 ? errno : 0;
}

// The file is opened anew each time, since a program may close descriptors that it does not know.
static int reserve(size_t offset, size_t bytes) {
    int file = open(state_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0) return errno;
    int error = EINTR;
    while (error == EINTR) error = posix_fallocate(file, (off_t)offset, (off_t)bytes);
    close(file);
    return error;
}

static int map_file(size_t bytes) {
    struct rlimit limit;
    // Beyond this limit the process would get a fatal signal.
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes) return EFBIG;
    int file = open(state_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return errno;
    void *address = ftruncate(file, (off_t)bytes) == 0 ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                                       : MAP_FAILED;
    int error = address == MAP_FAILED ? errno : 0;
    close(file);
    if (error) return error;
    mapping = address;
    // A core dump would read the holes, and so fill them.
    madvise(address, bytes, MADV_DONTDUMP);
    return reserve(0, HEADER_BYTES);
}

static int add_table(int table) {
    tables[table].reserved = RESERVE_STEP;
    int error = reserve(tables[table].offset, RESERVE_STEP);
    if (error) return error;
    copy_text(mapping + tables[table].offset, DESCRIPTION_BYTES, SHAPES[table].description);
    *entry_cell(table, ENTRY_OFFSET) = (int64_t)tables[table].offset;
    *entry_cell(table, ENTRY_ROW_BYTES) = (int64_t)SHAPES[table].row_bytes;
    *entry_cell(table, ENTRY_CAPACITY) = (int64_t)SHAPES[table].capacity;
    return 0;
}

// Gives 0 or an errno. Tools see the file only after show_state.
int create_state(void) {
    size_t bytes = HEADER_BYTES;
    for (int table = 0; table < TABLE_COUNT; table++) {
        tables[table].offset = bytes;
        bytes += whole_steps(DESCRIPTION_BYTES + SHAPES[table].row_bytes * SHAPES[table].capacity);
    }
    int error = prepare_folder();
    if (error) return error;
    uint64_t unique = mix((uint64_t)epoch_millis(), (word)&bytes);
    (void)snprintf(state_path, sizeof state_path, "%s/%d-m%08x.draft", folder_path, getpid(), (unsigned)(unique >> 32));
    error = map_file(bytes);
    for (int table = 0; table < TABLE_COUNT && !error; table++) error = add_table(table);
    if (error) {
        remove_state();
        return error;
    }
    *cell(VERSION_OFFSET) = FORMAT_VERSION;
    *cell(TABLE_COUNT_OFFSET) = TABLE_COUNT;
    *cell(0) = FORMAT_MAGIC;
    return 0;
}

int show_state(void) {
    char draft[sizeof state_path];
    SET_TEXT(draft, state_path);
    copy_text(strrchr(state_path, '.'), sizeof ".state", ".state");
    if (rename(draft, state_path) == 0) return 0;
    int error = errno;
    unlink(draft);
    return error;
}

// Stores through a mapping do not change the file's time, by which old files are pruned.
void refresh_state(void) { utimensat(AT_FDCWD, state_path, NULL, AT_SYMLINK_NOFOLLOW); }

void name_socket(char *path, size_t room) {
    const char *dot = strrchr(state_path, '.');
    (void)snprintf(path, room, "%.*s.sock", dot ? (int)(dot - state_path) : 0, state_path);
}

void keep_state(void) { is_evidence = true; }

void remove_state(void) {
    char socket_path[sizeof state_path + sizeof ".sock"];
    if (!state_path[0]) return;
    name_socket(socket_path, sizeof socket_path);
    unlink(socket_path);
    if (!is_evidence) unlink(state_path);
}

// A compute node may never run one of Floe's tools, which would prune what failed jobs have left.
void prune_state_folder(void) {
    DIR *listing = opendir(folder_path);
    if (!listing) return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        char *rest = NULL;
        long pid = strtol(entry->d_name, &rest, 10);
        struct stat status;
        if (pid <= 0 || strncmp(rest, "-m", 2) != 0 || strcspn(rest, ".") != strlen("-m12345678")) continue;
        if (kill((pid_t)pid, 0) == 0 || fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW)) continue;
        if (time(NULL) - status.st_mtime > KEEP_SECONDS) unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

// Gives a zeroed row that was never used, or nothing when the table or its disk is full.
COLD void *add_row(int table) {
    size_t start = DESCRIPTION_BYTES + tables[table].used * SHAPES[table].row_bytes;
    if (tables[table].used == SHAPES[table].capacity) return NULL;
    if (start + SHAPES[table].row_bytes > tables[table].reserved) {
        if (reserve(tables[table].offset + tables[table].reserved, RESERVE_STEP) != 0) return NULL;
        tables[table].reserved += RESERVE_STEP;
    }
    __atomic_store_n(entry_cell(table, ENTRY_USED), (int64_t)++tables[table].used, __ATOMIC_RELEASE);
    return mapping + tables[table].offset + start;
}

void count_left_out(int table, int64_t change) { *entry_cell(table, ENTRY_LEFT_OUT) += change; }
