// The libraries' variables. What was set is recorded at the start, and the rest is listed only when a tool asks.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "insides.h"

enum { UCX_PRINT_WITH_HELP_AND_DEFAULTS = 1 | 4 | 16 };

static pthread_mutex_t gate = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static bool may_ask;

bool hold_libraries(void) { return LOAD(may_ask) && pthread_mutex_lock(&gate) == 0; }

void release_libraries(bool held) {
    if (held) pthread_mutex_unlock(&gate);
}

static void forget_libraries(void) { STORE(may_ask, false); }

void close_libraries(void) {
    bool held = hold_libraries();
    forget_libraries();
    release_libraries(held);
}

void open_libraries(void) {
    pthread_atfork(NULL, NULL, forget_libraries);
    // This runs before the libraries' destructors.
    STORE(may_ask, atexit(close_libraries) == 0);
}

void record_setting(int source, const char *prefix, const char *name, const char *value) {
    static struct settings_row *rows[SETTINGS_CAPACITY];
    struct settings_row setting = {.source = source};
    (void)snprintf(setting.name, sizeof setting.name, "%s%.*s", prefix, (int)strcspn(name, "="), name);
    if (!monitor.process) return;
    pthread_mutex_lock(&insides.lock);
    size_t i = 0;
    while (i < COUNT_OF(rows) && rows[i] && (rows[i]->source != source || strcmp(rows[i]->name, setting.name) != 0))
        i++;
    if (i < COUNT_OF(rows) && (rows[i] || (rows[i] = add_row(TABLE_SETTINGS)) != NULL)) {
        edit(rows[i]);
        rows[i]->source = source;
        SET_TEXT(rows[i]->name, setting.name);
        SET_TEXT(rows[i]->value, value);
        publish(rows[i]);
    } else {
        count_left_out(TABLE_SETTINGS, 1);
    }
    pthread_mutex_unlock(&insides.lock);
}

void record_environment(void) {
    static const char *const WANTED[] = {"OMPI_MCA_", "UCX_", "MPIR_CVAR_", "MPIR_PARAM_", "MPICH_", "FI_"};
    static const char *const LAUNCHERS[] = {"OMPI_MCA_orte_", "OMPI_MCA_ess", "OMPI_MCA_pmix"};
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        bool secret =
            strstr(*entry, "precondition_transports") || strstr(*entry, "AUTH_KEY") || strstr(*entry, "_UUID");
        if (equals && !secret && has_prefix(*entry, WANTED, COUNT_OF(WANTED)) &&
            !has_prefix(*entry, LAUNCHERS, COUNT_OF(LAUNCHERS))) {
            record_setting(SETTINGS_SOURCE_ENVIRONMENT, "", *entry, equals + 1);
        }
    }
}

// UCX parses the environment for a listing, and repeats its complaints, so that happens only once.
static void list_ucx_variables(FILE *reply) {
    static char *listing;
    size_t bytes = 0;
    if (!LOAD(insides.ucx_workers) || !is_known_ucx(insides.ucx)) return;
    word lists = listing ? 0 : next_symbol("ucs_config_global_list", insides.ucx);
    word copy = lists ? (word)find_variable("ucs_config_global_list") : 0;
    FILE *stream = lists ? open_memstream(&listing, &bytes) : NULL;
    if (stream) {
        next_function("ucs_config_parser_print_all_opts", insides.ucx)(
            (word)stream, (word) "UCX_", UCX_PRINT_WITH_HELP_AND_DEFAULTS, copy ? copy : lists, 0, 0);
        (void)fclose(stream);
    }
    if (listing) say(reply, "ucx:%s", listing);
}

// A libfabric that has opened nothing is left alone, since asking would load its providers.
static void list_fabric_variables(FILE *reply) {
    struct {
        const char *name;
        int type;
        const char *help, *value;
    } *all = NULL;
    int count = 0;
    word fabric = LOAD(insides.fabric);
    if (!fabric || !next_symbol("fi_getparams", fabric)) return;
    if ((int)next_function("fi_getparams", fabric)((word)&all, (word)&count, 0, 0, 0, 0) != 0 || !all) return;
    for (int i = 0; i < count; i++) {
        say(reply, "mca:ofi:base:param:%s:value:%s", all[i].name, all[i].value ? all[i].value : "");
        say(reply, "mca:ofi:base:param:%s:help:%s", all[i].name, all[i].help ? all[i].help : "");
    }
    next_function("fi_freeparams", fabric)((word)all, 0, 0, 0, 0, 0);
}

const char *answer_request(char *const *words, int count, FILE *reply) {
    const char *refusal = NULL;
    bool held = hold_libraries();
    if (!LOAD(may_ask)) {
        refusal = "It is closing its libraries.";
    } else if (count == 1 && strcmp(words[0], "variables") == 0) {
        if (!insides.without_mpi) list_mpi_variables(reply);
        list_ucx_variables(reply);
        list_fabric_variables(reply);
    } else if (count == 4 && !insides.without_mpi && strcmp(words[0], "write") == 0) {
        refusal = set_mpi_variable(words[1], words[2], words[3], reply);
    } else {
        refusal = "The monitor does not know this request.";
    }
    release_libraries(held);
    return refusal;
}
