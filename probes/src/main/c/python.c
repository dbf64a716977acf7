// The line of Python that has called mpi4py, through functions of Python's stable interface (3.9 and later).
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "monitor.h"

enum { MAX_OWN_FRAMES = 16 };

static struct {
    int (*is_initialized)(void);
    void *(*thread_state)(void);
    int (*take_lock)(void);
    void (*release_lock)(int);
    void *(*current_frame)(void);
    void *(*frame_code)(void *);
    void *(*frame_back)(void *);
    int (*frame_line)(void *);
    void *(*attribute)(void *, void *);
    void *(*intern)(const char *);
    const char *(*utf8)(void *);
    void *(*has_error)(void);
    void (*clear_error)(void);
    void (*keep)(void *);
    void (*drop)(void *);
} python;

static pthread_once_t python_once = PTHREAD_ONCE_INIT;
static bool has_python;

#define FIND_PYTHON(field, name) (python.field = (__typeof__(python.field))function_in(RTLD_DEFAULT, name))

static void find_python(void) {
    has_python =
        FIND_PYTHON(is_initialized, "Py_IsInitialized") && FIND_PYTHON(thread_state, "PyGILState_GetThisThreadState") &&
        FIND_PYTHON(take_lock, "PyGILState_Ensure") && FIND_PYTHON(release_lock, "PyGILState_Release") &&
        FIND_PYTHON(current_frame, "PyEval_GetFrame") && FIND_PYTHON(frame_code, "PyFrame_GetCode") &&
        FIND_PYTHON(frame_back, "PyFrame_GetBack") && FIND_PYTHON(frame_line, "PyFrame_GetLineNumber") &&
        FIND_PYTHON(attribute, "PyObject_GetAttr") && FIND_PYTHON(intern, "PyUnicode_InternFromString") &&
        FIND_PYTHON(utf8, "PyUnicode_AsUTF8") && FIND_PYTHON(has_error, "PyErr_Occurred") &&
        FIND_PYTHON(clear_error, "PyErr_Clear") && FIND_PYTHON(keep, "Py_IncRef") && FIND_PYTHON(drop, "Py_DecRef");
}

// The text lives as long as the code does.
static const char *file_of(void *code) {
    static void *name;
    if (!LOAD(name)) STORE(name, python.intern("co_filename"));
    void *file = LOAD(name) ? python.attribute(code, LOAD(name)) : NULL;
    const char *text = file ? python.utf8(file) : NULL;
    python.drop(file);
    if (!text) python.clear_error();
    return text ? text : "?";
}

// If it gives true, the thread holds Python's lock until release_python_line.
bool find_python_line(struct python_line *found) {
    pthread_once(&python_once, find_python);
    if (!has_python || !python.is_initialized() || !python.thread_state()) return false;
    found->lock_state = python.take_lock();
    found->code = NULL;
    void *frame = python.has_error() ? NULL : python.current_frame();
    python.keep(frame);
    // Parts of mpi4py are written in Python.
    for (int skipped = 0; frame; skipped++) {
        python.drop(found->code);
        found->code = python.frame_code(frame);
        found->line = python.frame_line(frame);
        bool is_own = skipped < MAX_OWN_FRAMES && strstr(file_of(found->code), "/mpi4py/");
        void *back = is_own ? python.frame_back(frame) : NULL;
        python.drop(frame);
        frame = back;
    }
    if (!found->code) python.release_lock(found->lock_state);
    return found->code != NULL;
}

// The code is kept for good, so that no other can come to have its address.
void keep_python_line(const struct python_line *found, char *text, size_t bytes) {
    python.keep(found->code);
    const char *file = file_of(found->code);
    const char *slash = strrchr(file, '/');
    (void)snprintf(text, bytes, "%.96s:%d", slash ? slash + 1 : file, found->line);
}

void release_python_line(const struct python_line *found) {
    python.drop(found->code);
    python.release_lock(found->lock_state);
}
