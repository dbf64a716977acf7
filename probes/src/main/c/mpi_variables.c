// The MPI's own variables, listed in the form of Open MPI's: mca:FRAMEWORK:COMPONENT:param:NAME:FIELD:VALUE.
#include <stdlib.h>
#include <string.h>

#include "insides.h"

// Large enough for a value of any type, which begins at the first byte.
union variable_value {
    int64_t whole;
    double real;
    int range[2];
    char text[4096];
};

static word call_mpi(const char *name, word a, word b, word c, word d, word e) {
    return next_function(name, (word)mpi.comm_rank)(a, b, c, d, e, 0);
}

#ifdef OPEN_MPI
// MPI_T_init_thread would load every component into the running job. These are the calls that MPI_T itself makes.
enum { MCA_DUMP_PARSABLE = 1, MCA_SOURCE_SET = 4, MCA_TYPE_STRING = 5, MCA_TYPE_VERSION = 6 };

// Variables come and go with these calls, as when a program opens its first file or window.
#define CHANGES_VARIABLES(name)                                                                                        \
    STAND_IN(name, a, b, c, d, e, f) {                                                                                 \
        any_function *real = next_function(#name, CALLER);                                                             \
        bool held = hold_libraries();                                                                                  \
        word result = real(a, b, c, d, e, f);                                                                          \
        release_libraries(held);                                                                                       \
        return result;                                                                                                 \
    }
CHANGES_VARIABLES(mca_base_framework_register)
CHANGES_VARIABLES(mca_base_framework_open)
CHANGES_VARIABLES(mca_base_framework_close)
CHANGES_VARIABLES(mca_base_component_close)

enum { INIT_STACK_BYTES = 1 << 20 };

// Some variables outlive what held their value: an unloaded library, or a frame under MPI_Init.
static bool has_value(int index) {
    struct {
        word class, references;
        int index, group, level, type;
    } head;
    word variable = 0;
    word storage = 0;
    char first = 0;
    if ((int)call_mpi("mca_base_var_get", (word)index, (word)&variable, 0, 0, 0) != 0 ||
        (int)call_mpi("mca_base_var_get_value", (word)index, (word)&storage, 0, 0, 0) != 0 ||
        !peek(variable, &head, sizeof head) || head.index != index || insides.init_frame - storage < INIT_STACK_BYTES ||
        !peek(storage, &first, 1)) {
        return false;
    }
    word text = head.type == MCA_TYPE_STRING || head.type == MCA_TYPE_VERSION ? peek_word(storage) : 0;
    return !text || peek(text, &first, 1);
}

static int count_variables(void) { return (int)call_mpi("mca_base_var_get_count", 0, 0, 0, 0, 0); }

static int find_variable_index(const char *name) {
    int index = -1;
    return (int)call_mpi("mca_base_var_find_by_name", (word)name, (word)&index, 0, 0, 0) == 0 ? index : -1;
}

static void list_variable(int index, FILE *reply) {
    char **lines = NULL;
    if (!has_value(index) || (int)call_mpi("mca_base_var_dump", (word)index, (word)&lines, MCA_DUMP_PARSABLE, 0, 0)) {
        return;
    }
    for (char **line = lines; line && *line; line++) {
        say(reply, "%s", *line);
        free(*line);
    }
    free(lines);
}

static bool write_variable(int index, const union variable_value *value) {
    return has_value(index) &&
           (int)call_mpi("mca_base_var_set_value", (word)index, (word)value, sizeof *value, MCA_SOURCE_SET, 0) == 0;
}
#else
typedef int variable_describer(int, char *, int *, int *, MPI_Datatype *, MPI_T_enum *, char *, int *, int *, int *);

static bool was_finalized;

// MPICH 4 crashes when MPI_T is initialized anew after a program has finalized it.
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 50000000
#define FINALIZES_TOOLS(name)                                                                                          \
    STAND_IN(name, a, b, c, d, e, f) {                                                                                 \
        any_function *real = next_function(#name, CALLER);                                                             \
        bool held = hold_libraries();                                                                                  \
        was_finalized = true;                                                                                          \
        word result = real(a, b, c, d, e, f);                                                                          \
        release_libraries(held);                                                                                       \
        return result;                                                                                                 \
    }
FINALIZES_TOOLS(MPI_T_finalize)
FINALIZES_TOOLS(PMPI_T_finalize)
#endif

// The monitor never finalizes MPI_T, since that would free what MPI still uses.
static int count_variables(void) {
    int count = 0;
    int level = 0;
    if ((int)call_mpi("PMPI_T_cvar_get_num", (word)&count, 0, 0, 0, 0) == MPI_SUCCESS) return count;
    if (was_finalized) return 0;
    call_mpi("PMPI_T_init_thread", MPI_THREAD_MULTIPLE, (word)&level, 0, 0, 0);
    return (int)call_mpi("PMPI_T_cvar_get_num", (word)&count, 0, 0, 0, 0) == MPI_SUCCESS ? count : 0;
}

static int find_variable_index(const char *name) {
    int index = -1;
    return count_variables() > 0 && (int)call_mpi("PMPI_T_cvar_get_index", (word)name, (word)&index, 0, 0, 0) == 0
               ? index
               : -1;
}

// Gives the number of elements, or 0.
static int access_variable(const char *how, int index, const union variable_value *value) {
    MPI_T_cvar_handle handle = 0;
    int count = 0;
    if ((int)call_mpi("PMPI_T_cvar_handle_alloc", (word)index, 0, (word)&handle, (word)&count, 0) != 0) return 0;
    bool done = count <= (int)sizeof *value / 2 && (int)call_mpi(how, (word)handle, (word)value, 0, 0, 0) == 0;
    call_mpi("PMPI_T_cvar_handle_free", (word)&handle, 0, 0, 0, 0);
    return done ? count : 0;
}

static void list_variable(int index, FILE *reply) {
    char name[256];
    char help[8192] = "";
    int name_room = sizeof name;
    int help_room = sizeof help;
    int level = 0;
    int binding = 0;
    int scope = 0;
    MPI_Datatype type = 0;
    MPI_T_enum choices = 0;
    union variable_value value = {0};
    variable_describer *describe = (variable_describer *)next_symbol("PMPI_T_cvar_get_info", (word)mpi.comm_rank);
    if (!describe || describe(index, name, &name_room, &level, &type, &choices, help, &help_room, &binding, &scope) ||
        binding != MPI_T_BIND_NO_OBJECT || (type != MPI_INT && type != MPI_CHAR && type != MPI_DOUBLE)) {
        return;
    }
    int count = access_variable("PMPI_T_cvar_read", index, &value);
    if (count == 0) return;
#define FIELD(format, ...) say(reply, "mca:mpich:base:param:%s:" format, name, __VA_ARGS__)
    if (type == MPI_CHAR) {
        FIELD("value:%s", value.text);
    } else if (type == MPI_DOUBLE) {
        FIELD("value:%g", value.real);
    } else if (count == 1) {
        FIELD("value:%d", value.range[0]);
    } else {
        FIELD("value:%d:%d", value.range[0], value.range[1]);
    }
    FIELD("type:%s", type == MPI_CHAR ? "string" : type == MPI_DOUBLE ? "double" : count == 1 ? "int" : "range");
    // MPI_T has only a copy of each string's default, so a write would change nothing.
    FIELD("status:%s", type == MPI_CHAR || scope == MPI_T_SCOPE_CONSTANT || scope == MPI_T_SCOPE_READONLY
                           ? "read-only"
                           : "writeable");
    FIELD("level:%d", level - MPI_T_VERBOSITY_USER_BASIC + 1);
    FIELD("help:%s", help);
#undef FIELD
}

static bool write_variable(int index, const union variable_value *value) {
    return access_variable("PMPI_T_cvar_write", index, value) > 0;
}
#endif

void list_mpi_variables(FILE *reply) {
    for (int index = 0, count = count_variables(); index < count; index++) list_variable(index, reply);
}

// The tool has checked the value, and gives its type. The reply lists the variable.
const char *set_mpi_variable(const char *name, const char *form, const char *text, FILE *reply) {
    union variable_value value = {0};
    char *end = NULL;
    int index = find_variable_index(name);
    if (index < 0) return "Its MPI has no such variable.";
    if (strcmp(form, "string") == 0) {
        SET_TEXT(value.text, text);
    } else if (strcmp(form, "double") == 0) {
        value.real = strtod(text, NULL);
    } else {
        value.whole = (int64_t)strtoull(text, &end, 10);
        if (*end == ':') value.range[1] = (int)strtol(end + 1, NULL, 10);
    }
    if (!write_variable(index, &value)) return "Its MPI refuses this value.";
    list_variable(index, reply);
    record_setting(SETTINGS_SOURCE_SET, "", name, text);
    return NULL;
}
