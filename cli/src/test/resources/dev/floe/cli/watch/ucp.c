// A program without MPI, which talks to itself. It maps one buffer five times and then three others, leaves two
// receives open, and rests until the file "go" exists.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

enum { MESSAGES = 5, BYTES = 100, MAPPED = 1 << 16 };

static ucp_context_h context;
static ucp_worker_h worker;

static void finish(void *request) {
    if (UCS_PTR_IS_ERR(request)) exit(1);
    while (request && ucp_request_check_status(request) == UCS_INPROGRESS) ucp_worker_progress(worker);
    if (request) ucp_request_free(request);
}

static void map(char *buffer) {
    ucp_mem_map_params_t region = {UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH, buffer, MAPPED};
    ucp_mem_h memory;
    if (ucp_mem_map(context, &region, &memory) != UCS_OK) exit(2);
    ucp_mem_unmap(context, memory);
}

int main(void) {
    static char out[BYTES], in[BYTES];
    ucp_params_t wanted = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_TAG | UCP_FEATURE_RMA};
    ucp_worker_params_t plain = {0};
    ucp_request_param_t bytes = {0};
    ucp_ep_params_t peer = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS};
    ucp_config_t *configuration;
    ucp_ep_h endpoint;
    size_t length;
    ucp_config_read(NULL, NULL, &configuration);
    ucp_config_modify(configuration, "MAX_RNDV_RAILS", "3");
    if (ucp_init(&wanted, configuration, &context) || ucp_worker_create(context, &plain, &worker)) return 3;
    ucp_worker_get_address(worker, (ucp_address_t **)&peer.address, &length);
    if (ucp_ep_create(worker, &peer, &endpoint)) return 4;
    for (int i = 0; i < MESSAGES; i++) {
        void *receive = ucp_tag_recv_nbx(worker, in, BYTES, 1, -1, &bytes);
        finish(ucp_tag_send_nbx(endpoint, out, BYTES, 1, &bytes));
        finish(receive);
    }
    char *buffers = mmap(NULL, 8 * MAPPED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 5; i++) map(buffers);
    for (int i = 1; i < 4; i++) map(buffers + 2 * i * MAPPED);
    for (int i = 0; i < 2; i++) ucp_tag_recv_nbx(worker, in, BYTES, 7, -1, &bytes); // forgotten
    if (getenv("CRASH")) *(volatile int *)8 = 0; // crashes
    puts("ready"), fflush(stdout);
    while (access("go", F_OK)) usleep(20000);
    finish(ucp_ep_close_nbx(endpoint, &bytes));
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
    return 0;
}
