// Which layer and which transports carry the traffic to each peer.
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "insides.h"

enum {
    MAX_LANES = 64,
    ENDPOINT_TRANSPORTS = 8,
    MAX_PRINTED_ENDPOINTS = 512,
    MAX_PEER_WORD = 32,
    MAX_MPI_VERSION = 16384
};

struct insides insides = {.lock = PTHREAD_MUTEX_INITIALIZER};

struct path {
    uint64_t key;
    struct paths_row *row;
    struct path_details_row *details;
};

static struct path paths[PATHS_CAPACITY];
static int path_count;
static char provider[64];

bool append_text(char *text, size_t room, const char *more) {
    size_t length = strlen(text);
    bool fits = length + strlen(more) < room;
    if (fits) copy_text(text + length, room - length, more);
    return fits;
}

static uint64_t key_of(uint64_t key, const char *text) {
    for (; *text; text++) key = mix(key, (unsigned char)*text);
    return key;
}

static struct path *find_path(uint64_t key) {
    for (int i = 0; i < path_count; i++) {
        if (paths[i].key == key) return &paths[i];
    }
    return NULL;
}

static struct path *path_for(uint64_t key, int kind, const char *lanes) {
    struct path *path = find_path(key);
    if (path) return path;
    struct path made = {key, add_row(TABLE_PATHS), add_row(TABLE_PATH_DETAILS)};
    if (!made.row || !made.details) return NULL;
    made.row->id = made.details->path_id = path_count + 1;
    made.row->kind = kind;
    SET_TEXT(made.row->lanes, lanes);
    publish(made.row);
    publish(made.details);
    paths[path_count] = made;
    return &paths[path_count++];
}

static void list_peer(struct path_details_row *details, const char *peer) {
    edit(details);
    details->unlisted += !append_text(details->peers, sizeof details->peers, peer);
    publish(details);
}

void add_peer_word(struct path *path, const char *peer) {
    pthread_mutex_lock(&insides.lock);
    if (path && !strstr(path->details->peers, peer)) list_peer(path->details, peer);
    if (!path) count_left_out(TABLE_PATHS, 1);
    pthread_mutex_unlock(&insides.lock);
}

// ---- UCX

// Printing an endpoint takes up to 100 µs, and a job may make thousands. Newer releases name its transports at once.
static uint64_t quick_key(word endpoint, word caller) {
    const char *names[MAX_LANES][2] = {{0}};
    struct {
        uint64_t fields;
        char name[32];
        struct sockaddr_storage local, remote;
        const char *(*entries)[2];
        unsigned count;
        size_t entry_bytes;
    } query = {.fields = ENDPOINT_TRANSPORTS, .entries = names, .count = MAX_LANES, .entry_bytes = sizeof names[0]};
    word ask = next_symbol("ucp_ep_query", caller);
    uint64_t key = 0;
    if (!ask || !ucx_succeeded(((any_function *)ask)(endpoint, (word)&query, 0, 0, 0, 0))) return 0;
    for (size_t i = 0; i < MAX_LANES && names[i][0] && names[i][1]; i++) {
        key = key_of(key_of(key, names[i][0]), names[i][1]);
    }
    return key;
}

static void squeeze_spaces(char *text) {
    char *kept = text;
    for (; *text; text++) {
        if (*text != ' ' || text[1] != ' ') *kept++ = *text;
    }
    *kept = 0;
}

// A lane is printed as "lane[0]: 2:tcp/eth0.0 md[1] -> md[1]/tcp/sysdev[255] am".
static void keep_lane(const char *line, char *lanes, size_t room) {
    char device[64];
    char kept[256];
    const char *roles = strrchr(line, ']') + 1;
    if (sscanf(line, "# lane[%*[0-9]]: %*[0-9]:%63s", device) != 1) return;
    (void)snprintf(kept, sizeof kept, "%s%.128s\n", device, roles + strcspn(roles, " "));
    append_text(lanes, room, kept);
}

static bool is_about_protocols(const char *line) {
    return strstr(line, "..<") || (strchr(line, '|') && !strstr(line, "cfg#") && !strstr(line, "| Range"));
}

// Runs on the thread that owns the endpoint. UCX chooses a protocol when it first needs one, hence the renewal.
struct path *ucx_path_of(word endpoint, bool renews, word caller) {
    static int64_t printed;
    char lanes[sizeof paths->row->lanes] = "";
    char protocols[sizeof paths->details->protocols] = "";
    char *text = NULL;
    char *rest = NULL;
    size_t bytes = 0;
    uint64_t key = quick_key(endpoint, caller);
    pthread_mutex_lock(&insides.lock);
    struct path *path = key ? find_path(key) : NULL;
    bool prints = renews || (!path && printed++ < MAX_PRINTED_ENDPOINTS);
    pthread_mutex_unlock(&insides.lock);
    FILE *stream = prints ? open_memstream(&text, &bytes) : NULL;
    if (!stream) return path;
    next_function("ucp_ep_print_info", caller)(endpoint, (word)stream, 0, 0, 0, 0);
    if (fclose(stream) != 0) return NULL;
    squeeze_spaces(text);
    bool fits = true;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strstr(line, "lane[") && strchr(line, ']')) keep_lane(line, lanes, sizeof lanes);
        if (!fits || !is_about_protocols(line)) continue;
        fits = append_text(protocols, sizeof protocols, line) && append_text(protocols, sizeof protocols, "\n");
    }
    free(text);
    pthread_mutex_lock(&insides.lock);
    path = path_for(key ? key : key_of(0, lanes), PATHS_KIND_UCX, lanes);
    if (path) {
        edit(path->details);
        SET_TEXT(path->details->protocols, protocols);
        publish(path->details);
    }
    pthread_mutex_unlock(&insides.lock);
    return path;
}

// ---- libfabric

STAND_IN(fi_fabric, attributes, made, context, d, e, f) {
    any_function *real = next_function("fi_fabric", CALLER);
    word status = real(attributes, made, context, d, e, f);
    // The provider's name follows the fabric and its name.
    const char *name = (int)status == 0 ? ((const char *const *)attributes)[2] : NULL;
    if (!name) return status;
    pthread_mutex_lock(&insides.lock);
    SET_TEXT(provider, name);
    STORE(insides.fabric, (word)real);
    pthread_mutex_unlock(&insides.lock);
    return status;
}

static void add_only_path(int kind, const char *name) {
    char everyone[MAX_PEER_WORD];
    const struct path *path = path_for(key_of(0, name), kind, name);
    (void)snprintf(everyone, sizeof everyone, "0-%d ", (int)monitor.process->size - 1);
    if (path) list_peer(path->details, everyone);
}

#ifdef OPEN_MPI
// ---- Open MPI. Each object begins with the address of its class, which tells whether a pointer is what it seems.

enum { NEXT_WORD = 2, AFTER_LIST_ITEM = 5, OBJECT_WORDS = 16, ARRAY_SIZE_WORD = 2, ARRAY_ENTRIES_WORD = 5 };

struct component {
    int versions[3];
    char project[16];
    int project_versions[3];
    char framework[32];
    int framework_versions[3];
    char name[64];
};

static struct { word own, process, endpoint, array; } classes;

// For each rank, the id of its path, or 0.
static uint8_t *path_ids;
static int64_t ranks_without_path;

static bool read_component(word address, const char *framework, struct component *component) {
    return peek(address, component, sizeof *component) && memchr(component->name, 0, sizeof component->name) &&
           strncmp(component->framework, framework, sizeof component->framework) == 0;
}

// An endpoint points back at its process. Its first array has the btls that carry the first fragment of each message.
static bool find_btl(word process, const word *fields, struct component *btl) {
    word endpoint[OBJECT_WORDS + ARRAY_ENTRIES_WORD];
    for (size_t i = AFTER_LIST_ITEM + 1; i < OBJECT_WORDS; i++) {
        if (!fields[i] || !peek(fields[i], endpoint, sizeof endpoint)) continue;
        if (endpoint[0] != classes.endpoint || endpoint[AFTER_LIST_ITEM] != process) continue;
        const word *array = endpoint;
        while (array < endpoint + OBJECT_WORDS && *array != classes.array) array++;
        return array < endpoint + OBJECT_WORDS && array[ARRAY_SIZE_WORD] > 0 &&
               read_component(peek_word(peek_word(array[ARRAY_ENTRIES_WORD] + sizeof(word))), "btl", btl);
    }
    return false;
}

static void list_ranks(struct path_details_row *path, int size) {
    struct path_details_row listed = {0};
    char range[MAX_PEER_WORD];
    for (int first = 0, last = 0; first < size; first = ++last) {
        if (path_ids[first] != path->path_id) continue;
        while (last + 1 < size && path_ids[last + 1] == path->path_id) last++;
        (void)snprintf(range, sizeof range, "%d-%d ", first, last);
        list_peer(&listed, range);
    }
    edit(path);
    SET_TEXT(path->peers, listed.peers);
    path->unlisted = listed.unlisted;
    publish(path);
}

// Open MPI connects to a peer on first use, so this goes on until every rank has been seen.
static void sample_paths(void) {
    int size = (int)monitor.process->size;
    int64_t before = ranks_without_path;
    word fields[OBJECT_WORDS];
    word process = classes.own;
    word job = peek_word(process + AFTER_LIST_ITEM * sizeof(word));
    if (!path_ids || before == 0 || (int64_t)(job >> 32) != monitor.process->rank) return;
    for (int steps = 2 * size + 1; steps > 0 && peek(process, fields, sizeof fields); steps--) {
        struct component btl;
        word rank = fields[AFTER_LIST_ITEM] >> 32;
        if (fields[0] == classes.process && (uint32_t)fields[AFTER_LIST_ITEM] == (uint32_t)job && rank < (word)size &&
            !path_ids[rank] && find_btl(process, fields, &btl)) {
            const struct path *path = path_for(key_of(0, btl.name), PATHS_KIND_BTL, btl.name);
            path_ids[rank] = path ? (uint8_t)path->row->id : 0;
            ranks_without_path -= path != NULL;
        }
        process = fields[NEXT_WORD];
        if (process == classes.own) break;
    }
    for (int i = 0; i < path_count && ranks_without_path != before; i++) {
        if (paths[i].row->kind == PATHS_KIND_BTL) list_ranks(paths[i].details, size);
    }
}

static void find_layer(void) {
    struct component pml;
    struct component mtl;
    char *layer = insides.row.layer;
    if (!read_component((word)find_variable("mca_pml_base_selected_component"), "pml", &pml)) return;
    (void)snprintf(layer, sizeof insides.row.layer, "pml %.24s", pml.name);
    if (strcmp(pml.name, "cm") == 0 &&
        read_component(peek_word((word)find_variable("ompi_mtl_base_selected_component")), "mtl", &mtl)) {
        (void)snprintf(layer, sizeof insides.row.layer, "pml cm, mtl %.24s", mtl.name);
        bool is_fabric = strcmp(mtl.name, "ofi") == 0 && provider[0];
        add_only_path(is_fabric ? PATHS_KIND_OFI : PATHS_KIND_MTL, is_fabric ? provider : mtl.name);
    } else if (strcmp(pml.name, "ob1") == 0) {
        classes.own = peek_word((word)find_variable("ompi_proc_local_proc"));
        classes.process = (word)find_variable("ompi_proc_t_class");
        classes.endpoint = (word)find_variable("mca_bml_base_endpoint_t_class");
        classes.array = (word)find_variable("mca_bml_base_btl_array_t_class");
        ranks_without_path = monitor.process->size;
        if (classes.process && classes.endpoint && classes.array) path_ids = calloc((size_t)ranks_without_path, 1);
    }
}
#else
// ---- MPICH

static void sample_paths(void) {}

// Only its build says whether MPICH has shared memory of its own. With UCX as its only netmod, 4.0 has none by default.
static int find_own_memory(void) {
    static char version[MAX_MPI_VERSION];
    static const char *const PREFIXES[] = {"MPIR_CVAR_", "MPIR_PARAM_", "MPICH_"};
    int length = 0;
    const char *device = mpi.version(version, &length) == MPI_SUCCESS ? strstr(version, "ch4:") : NULL;
    if (!device) return LIBRARIES_OWN_MEMORY_UNKNOWN;
    if (strstr(version, "ch4-shmmods=none") || strstr(version, "ch4-direct=netmod")) return LIBRARIES_OWN_MEMORY_NONE;
    bool by_default = strncmp(device, "ch4:ucx\n", strlen("ch4:ucx\n")) == 0 && !strstr(version, "ch4-shmmods=");
    if (by_default && strstr(version, "Version:\t4.0")) return LIBRARIES_OWN_MEMORY_NONE;
    int found = by_default ? LIBRARIES_OWN_MEMORY_UNKNOWN : LIBRARIES_OWN_MEMORY_ALL;
    for (char **entry = environ; entry && *entry; entry++) {
        const char *value = strchr(*entry, '=');
        if (!value || !has_prefix(*entry, PREFIXES, COUNT_OF(PREFIXES))) continue;
        bool is_on = value[1] && (strchr("1yYtT", value[1]) || strcasecmp(value, "=on") == 0);
        if (is_on && (strstr(*entry, "_NOLOCAL=") || strstr(*entry, "_NO_LOCAL="))) return LIBRARIES_OWN_MEMORY_NONE;
        if (strstr(*entry, "_CLIQUES=")) found = LIBRARIES_OWN_MEMORY_UNKNOWN;
    }
    return found;
}

static void find_layer(void) {
    insides.row.own_memory = find_own_memory();
    SET_TEXT(insides.row.layer, provider[0] ? "netmod ofi" : LOAD(insides.ucx_workers) ? "netmod ucx" : "");
    if (provider[0]) add_only_path(PATHS_KIND_OFI, provider);
}
#endif

// ---- The row that names the libraries

static void find_rdma_device(void) {
    glob_t ports = {0};
    if (glob("/sys/class/infiniband/*/ports/*/state", 0, NULL, &ports) != 0) return;
    for (size_t i = 0; i < ports.gl_pathc && !insides.row.rdma_device[0]; i++) {
        char state[32] = "";
        FILE *file = fopen(ports.gl_pathv[i], "re");
        if (file && fgets(state, sizeof state, file) && strstr(state, "ACTIVE")) {
            (void)sscanf(ports.gl_pathv[i], "/sys/class/infiniband/%31[^/]", insides.row.rdma_device);
        }
        if (file) (void)fclose(file);
    }
    globfree(&ports);
}

// The ticker may have held the lock, and does not exist in a child.
static void renew_lock(void) { pthread_mutex_init(&insides.lock, NULL); }

// Runs once the libraries are set up, before the ticker first samples them.
void start_insides(void) {
    pthread_atfork(NULL, NULL, renew_lock);
    insides.init_frame = (word)__builtin_frame_address(0);
    record_environment();
    if (insides.without_mpi) {
        SET_TEXT(insides.row.layer, "ucp");
    } else {
        find_layer();
    }
    open_libraries();
    __atomic_store_n(&insides.started, true, __ATOMIC_RELEASE);
}

void sample_insides(void) {
    static struct libraries_row *row;
    if (!row) find_rdma_device();
    pthread_mutex_lock(&insides.lock);
    sample_pools();
    sample_caches();
    sample_paths();
    if (!row) row = add_row(TABLE_LIBRARIES);
    if (row) show_row(row, &insides.row, sizeof *row);
    pthread_mutex_unlock(&insides.lock);
}
