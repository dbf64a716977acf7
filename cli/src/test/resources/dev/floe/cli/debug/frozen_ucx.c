#include <ucp/api/ucp.h>

static void scribble(int *where, int value) { *where = value; }

int main(void) {
    ucp_get_version_string();
    scribble(NULL, 42);
}
