// The control socket, in the engine's protocol. A thread exists only while a tool is being answered.
#include <arpa/inet.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "insides.h"

enum { CONTROL_MAGIC = 0x464c4331, MAX_REQUEST_BYTES = 4096, MAX_REQUEST_WORDS = 4, PATIENCE_SECONDS = 5 };

static int listener = -1;
static ino_t listener_inode;
static bool answering;

void say(FILE *reply, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return;
    uint32_t prefix = htonl((uint32_t)length);
    (void)fwrite(&prefix, sizeof prefix, 1, reply);
    (void)fputs(text, reply);
    free(text);
}

static bool send_all(int client, const void *bytes, size_t count) {
    return send(client, bytes, count, MSG_NOSIGNAL) == (ssize_t)count;
}

static bool send_message(int client, const char *first, const char *rest, size_t rest_bytes) {
    size_t length = strlen(first);
    const uint32_t head[] = {htonl(CONTROL_MAGIC), htonl((uint32_t)(sizeof(uint32_t) + length + rest_bytes)),
                             htonl((uint32_t)length)};
    return send_all(client, head, sizeof head) && send_all(client, first, length) &&
           (rest_bytes == 0 || send_all(client, rest, rest_bytes));
}

// Gives the number of words, or 0. Each is moved over its length, which makes room for its end.
static int receive_words(int client, char *body, char **words) {
    uint32_t head[2];
    if (recv(client, head, sizeof head, MSG_WAITALL) != sizeof head || ntohl(head[0]) != CONTROL_MAGIC) return 0;
    size_t left = ntohl(head[1]);
    if (left > MAX_REQUEST_BYTES || recv(client, body, left, MSG_WAITALL) != (ssize_t)left) return 0;
    int count = 0;
    for (uint32_t length = 0; left >= sizeof length && count < MAX_REQUEST_WORDS; count++) {
        memcpy(&length, body, sizeof length);
        length = ntohl(length);
        if (length > left - sizeof length) return 0;
        words[count] = memmove(body, body + sizeof length, length);
        body[length] = 0;
        body += sizeof length + length;
        left -= sizeof length + length;
    }
    return left == 0 ? count : 0;
}

static void serve_client(int client) {
    char body[MAX_REQUEST_BYTES];
    char *words[MAX_REQUEST_WORDS] = {0};
    char *text = NULL;
    size_t bytes = 0;
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    const struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid()) return;
    FILE *reply = send_message(client, "ready", NULL, 0) ? open_memstream(&text, &bytes) : NULL;
    if (!reply) return;
    const char *refusal = answer_request(words, receive_words(client, body, words), reply);
    if (refusal) say(reply, "%s", refusal);
    if (fclose(reply) == 0) send_message(client, refusal ? "error" : "ok", text, bytes);
    free(text);
}

static void *run_answer(void *client) {
    serve_client((int)(word)client);
    close((int)(word)client);
    __atomic_store_n(&answering, false, __ATOMIC_RELEASE);
    return NULL;
}

// A socket's own path may have only 107 bytes, so it is named through its folder's descriptor.
void open_control(void) {
    char path[PATH_MAX];
    struct stat status;
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    name_socket(path, sizeof path);
    int parent = open(state_folder(), O_PATH | O_CLOEXEC);
    if (parent < 0) return;
    (void)snprintf(name.sun_path, sizeof name.sun_path, "/proc/self/fd/%d%.64s", parent, strrchr(path, '/'));
    int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (made >= 0 && bind(made, (const struct sockaddr *)&name, sizeof name) == 0 && listen(made, SOMAXCONN) == 0 &&
        fstat(made, &status) == 0) {
        listener = made;
        listener_inode = status.st_ino;
    } else if (made >= 0) {
        close(made);
    }
    close(parent);
}

// A program may close descriptors that it does not know, and then use their numbers.
static bool has_listener(void) {
    struct stat status;
    if (fstat(listener, &status) != 0 || !S_ISSOCK(status.st_mode) || status.st_ino != listener_inode) listener = -1;
    return listener >= 0;
}

void close_control(void) {
    if (has_listener()) close(listener);
}

// Sleeps for so long, unless a tool calls.
void await_caller(struct timespec time) {
    bool listens = LOAD(insides.started) && !__atomic_load_n(&answering, __ATOMIC_ACQUIRE);
    struct pollfd watched = {listens ? listener : -1, POLLIN, 0};
    pthread_t thread;
    if (ppoll(&watched, 1, &time, NULL) <= 0) return;
    int client = has_listener() ? accept4(listener, NULL, NULL, SOCK_CLOEXEC) : -1;
    STORE(answering, client >= 0);
    if (client >= 0 && pthread_create(&thread, NULL, run_answer, (void *)(word)client) == 0) {
        pthread_detach(thread);
        return;
    }
    if (client >= 0) close(client);
    STORE(answering, false);
    nanosleep(&time, NULL);
}
