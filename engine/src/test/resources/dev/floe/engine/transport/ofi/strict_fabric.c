/* Stands between Floe and the real libfabric, and demands what hardware providers may demand: every registration mode,
 * contexts, small limits and retries. It also completes out of order. A breach ends the process with status 70.
 * STRICT_FAULT=unreachable never takes a send, and its first card does not open. STRICT_FAULT=recv, read and receive
 * fail fi_recv, fi_cq_read and one receive, once a message of the doomed length is under way.
 * STRICT_FAULT=complete fails a send and an atomic by error completions. STRICT_FAULT=refuse refuses memory for RMA,
 * and one kind of atomic. STRICT_FAULT=cards shows four cards of cxi: cxi1 is down, and cxi2 registers no memory. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MESSAGE = 12000, MAX_INJECT = 40, MAX_REGIONS = 4096, MAX_ENDPOINTS = 64 };
enum { DOOMED_OPERAND = 777, DOOMED_LENGTH = 32 + 777 };
#define MODES (FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT)
#define REQUIRE(holds) ((holds) ? (void)0 : (fprintf(stderr, "breach in %s: %s\n", __func__, #holds), _exit(70)))
#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libfabric.so.1", RTLD_NOW), #name))
/* Keeps a function table in real_NAME, and gives the object a copy to change. */
#define COPY(table, name) (real_##name = *(table), (table) = memcpy(malloc(sizeof *(table)), (table), sizeof *(table)))

static struct fi_ops_fabric real_fabric;
static struct fi_ops_domain real_domain;
static struct fi_ops_mr real_mr;
static struct fi_ops_msg real_msg;
static struct fi_ops_rma real_rma;
static struct fi_ops_atomic real_atomic;
static struct fi_ops_cq real_cq;
static struct fi_ops real_mr_fid, real_ep_fid, real_domain_fid;

static struct region {
    struct fid_mr *mr;
    struct fid *domain;
    const char *start;
    size_t length;
    uint64_t access, key;
    void *descriptor;
    int bound, enabled;
} regions[MAX_REGIONS];
static int region_count, open_endpoints, open_domains;
static struct endpoint {
    struct fid *ep, *cq;
    void *doomed;
} endpoints[MAX_ENDPOINTS];
static int endpoint_count;
static __thread unsigned seed = 1;
static uint64_t next_key = 1000;
static volatile int doomed_is_sent;
static __thread int on_bad_card;
static char *real_provider;

static int fault(const char *name) { return getenv("STRICT_FAULT") && !strcmp(getenv("STRICT_FAULT"), name); }
static int busy(void) { return rand_r(&seed) % 4 == 0; }

static struct region *region_of(struct fid *fid) {
    for (int i = 0; i < region_count; i++)
        if (regions[i].mr && &regions[i].mr->fid == fid) return &regions[i];
    REQUIRE(!"an open region");
    return NULL;
}

/* Finds an endpoint by itself or by its queue. The newest comes first, since addresses are used again. */
static struct endpoint *endpoint_of(struct fid *fid) {
    static struct endpoint providers_own;
    for (int i = endpoint_count - 1; i >= 0; i--)
        if (endpoints[i].ep == fid || endpoints[i].cq == fid) return &endpoints[i];
    return &providers_own;
}

/* Checks an operation's local side, and gives the real provider's descriptor. */
static void *admit(const void *buffer, size_t length, struct region *region, uint64_t access, void *context) {
    REQUIRE(length <= MAX_MESSAGE);
    REQUIRE(region >= regions && region < regions + region_count && region->mr && region->enabled);
    REQUIRE((region->access & access) == access);
    REQUIRE((const char *)buffer >= region->start && (const char *)buffer + length <= region->start + region->length);
    memset(context, 0xa5, sizeof(struct fi_context2));
    return region->descriptor;
}

static ssize_t strict_recv(struct fid_ep *ep, void *buffer, size_t length, void *desc, fi_addr_t from, void *context) {
    desc = admit(buffer, length, desc, FI_RECV, context);
    if (fault("recv") && doomed_is_sent) return -FI_ENOMEM;
    return busy() ? -FI_EAGAIN : real_msg.recv(ep, buffer, length, desc, from, context);
}

static ssize_t strict_sendmsg(struct fid_ep *ep, const struct fi_msg *given, uint64_t flags) {
    struct fi_msg msg = *given;
    void *desc = admit(msg.msg_iov->iov_base, msg.msg_iov->iov_len, *msg.desc, FI_SEND, msg.context);
    msg.desc = &desc;
    REQUIRE(!(flags & FI_INJECT) || msg.msg_iov->iov_len <= MAX_INJECT);
    if (fault("complete") && msg.msg_iov->iov_len == DOOMED_LENGTH)
        return endpoint_of(&ep->fid)->doomed = msg.context, 0;
    if (msg.msg_iov->iov_len == DOOMED_LENGTH) doomed_is_sent = 1;
    return busy() || fault("unreachable") ? -FI_EAGAIN : real_msg.sendmsg(ep, &msg, flags);
}

/* Checks the far side, and gives the real provider's address. The ranks share this process, and so the table. */
static uint64_t admit_far(uint64_t address, size_t length, uint64_t key, uint64_t access, void *context) {
    struct region *far = regions;
    while (far < regions + region_count && !(far->mr && far->key == key)) far++;
    REQUIRE(far < regions + region_count);
    admit((void *)address, length, far, access, context);
    return address - (uint64_t)far->start;
}

static ssize_t move(__typeof__(real_rma.readmsg) real, struct fid_ep *ep, struct fi_msg_rma msg, uint64_t flags,
                    uint64_t access) {
    void *desc = admit(msg.msg_iov->iov_base, msg.msg_iov->iov_len, *msg.desc, access, msg.context);
    msg.desc = &desc;
    struct fi_rma_iov remote = *msg.rma_iov;
    uint64_t far_access = access == FI_READ ? FI_REMOTE_READ : FI_REMOTE_WRITE;
    remote.addr = admit_far(remote.addr, remote.len, remote.key, far_access, msg.context);
    msg.rma_iov = &remote;
    return busy() ? -FI_EAGAIN : real(ep, &msg, flags);
}

static ssize_t strict_readmsg(struct fid_ep *ep, const struct fi_msg_rma *msg, uint64_t flags) {
    return move(real_rma.readmsg, ep, *msg, flags, FI_READ);
}

static ssize_t strict_writemsg(struct fid_ep *ep, const struct fi_msg_rma *msg, uint64_t flags) {
    REQUIRE(flags & FI_DELIVERY_COMPLETE);
    return move(real_rma.writemsg, ep, *msg, flags, FI_WRITE);
}

static ssize_t strict_compwritemsg(struct fid_ep *ep, const struct fi_msg_atomic *given, const struct fi_ioc *compare,
                                   void **compare_desc, size_t compares, struct fi_ioc *result, void **result_desc,
                                   size_t results, uint64_t flags) {
    struct fi_msg_atomic msg = *given;
    size_t size = msg.datatype == FI_UINT64 ? 8 : 4;
    struct fi_rma_ioc remote = *msg.rma_iov;
    REQUIRE(remote.addr % size == 0 && (results || (flags & FI_DELIVERY_COMPLETE)));
    remote.addr = admit_far(remote.addr, size, remote.key, FI_REMOTE_READ | FI_REMOTE_WRITE, msg.context);
    msg.rma_iov = &remote;
    void *desc = admit(msg.msg_iov->addr, size, *msg.desc, FI_WRITE, msg.context);
    msg.desc = &desc;
    if (compares) admit(compare->addr, size, *compare_desc, FI_WRITE, msg.context);
    if (results) admit(result->addr, size, *result_desc, FI_READ, msg.context);
    if (fault("complete") && *(int *)msg.msg_iov->addr == DOOMED_OPERAND)
        return endpoint_of(&ep->fid)->doomed = msg.context, 0;
    if (busy()) return -FI_EAGAIN;
    if (compares) return real_atomic.compwritemsg(ep, &msg, compare, &desc, 1, result, &desc, 1, flags);
    return results ? real_atomic.readwritemsg(ep, &msg, result, &desc, 1, flags) : real_atomic.writemsg(ep, &msg, flags);
}

static ssize_t strict_readwritemsg(struct fid_ep *ep, const struct fi_msg_atomic *msg, struct fi_ioc *result,
                                   void **result_desc, size_t results, uint64_t flags) {
    return strict_compwritemsg(ep, msg, NULL, NULL, 0, result, result_desc, results, flags);
}

static ssize_t strict_atomicmsg(struct fid_ep *ep, const struct fi_msg_atomic *msg, uint64_t flags) {
    return strict_readwritemsg(ep, msg, NULL, NULL, 0, flags);
}

static int strict_readwritevalid(struct fid_ep *ep, enum fi_datatype type, enum fi_op op, size_t *count) {
    if (fault("refuse") && type == FI_UINT32 && op == FI_BXOR) return -FI_EOPNOTSUPP;
    return real_atomic.readwritevalid(ep, type, op, count);
}

static ssize_t strict_read(struct fid_cq *cq, void *buffer, size_t room) {
    if (endpoint_of(&cq->fid)->doomed) return -FI_EAVAIL;
    struct fi_cq_msg_entry *entries = buffer;
    if (fault("read") && doomed_is_sent) return -FI_EIO;
    ssize_t count = real_cq.read(cq, buffer, fault("receive") ? 1 : room);
    if (fault("receive") && count == 1 && (entries->flags & FI_RECV) && entries->len == DOOMED_LENGTH)
        return endpoint_of(&cq->fid)->doomed = entries->op_context, -FI_EAVAIL;
    for (ssize_t i = 0; i < count / 2; i++) {
        struct fi_cq_msg_entry first = entries[i];
        entries[i] = entries[count - 1 - i];
        entries[count - 1 - i] = first;
    }
    return count;
}

static ssize_t strict_readerr(struct fid_cq *cq, struct fi_cq_err_entry *entry, uint64_t flags) {
    struct endpoint *endpoint = endpoint_of(&cq->fid);
    if (!endpoint->doomed) return real_cq.readerr(cq, entry, flags);
    *entry = (struct fi_cq_err_entry){.op_context = endpoint->doomed, .err = FI_EHOSTUNREACH, .prov_errno = 12};
    endpoint->doomed = NULL;
    return 1;
}

static int strict_mr_bind(struct fid *fid, struct fid *to, uint64_t flags) {
    REQUIRE(to->fclass == FI_CLASS_EP);
    region_of(fid)->bound = 1;
    return 0;
}

static int strict_mr_control(struct fid *fid, int command, void *argument) {
    struct region *region = region_of(fid);
    REQUIRE(command == FI_ENABLE && region->bound);
    region->enabled = 1;
    region->mr->key = region->key;
    return 0;
}

static int strict_mr_close(struct fid *fid) {
    struct region *region = region_of(fid);
    region->mr->key = region->key;
    region->mr->mem_desc = region->descriptor;
    region->mr = NULL;
    return real_mr_fid.close(fid);
}

static int strict_reg(struct fid *domain, const void *buffer, size_t length, uint64_t access, uint64_t offset,
                      uint64_t key, uint64_t flags, struct fid_mr **mr, void *context) {
    if (on_bad_card || (fault("refuse") && (access & FI_REMOTE_READ))) return -FI_ENOMEM;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    REQUIRE(region_count < MAX_REGIONS && offset == 0);
    REQUIRE(real_mr.reg(domain, buffer, length, access, 0, key = next_key++, flags, mr, context) == 0);
    regions[region_count] = (struct region){*mr, domain, buffer, length, access, key, (*mr)->mem_desc};
    (*mr)->mem_desc = &regions[region_count++];
    (*mr)->key = FI_KEY_NOTAVAIL;
    struct fi_ops *ops = COPY((*mr)->fid.ops, mr_fid);
    ops->bind = strict_mr_bind, ops->control = strict_mr_control, ops->close = strict_mr_close;
    pthread_mutex_unlock(&lock);
    return 0;
}

static int strict_ep_bind(struct fid *fid, struct fid *to, uint64_t flags) {
    REQUIRE(endpoint_count < MAX_ENDPOINTS);
    if (to->fclass == FI_CLASS_CQ) endpoints[endpoint_count++] = (struct endpoint){fid, to};
    return real_ep_fid.bind(fid, to, flags);
}

static int strict_ep_close(struct fid *fid) {
    REQUIRE(__atomic_sub_fetch(&open_endpoints, 1, __ATOMIC_SEQ_CST) >= 0);
    return real_ep_fid.close(fid);
}

/* The real provider is told only of the modes that it has. */
static struct fi_info *relaxed(struct fi_info *info) {
    struct fi_info plain = *info;
    if (fault("cards")) plain.nic = NULL;
    struct fi_info *copy = REAL(fi_dupinfo)(&plain);
    copy->domain_attr->mr_mode = 0;
    if (fault("cards")) copy->domain_attr->name = "lo", copy->fabric_attr->prov_name = real_provider;
    return copy;
}

static int strict_endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **ep, void *context) {
    /* Some providers open endpoints of their own through this table, and those have other functions. */
    if (info->ep_attr->type != FI_EP_RDM) return real_domain.endpoint(domain, info, ep, context);
    REQUIRE(real_domain.endpoint(domain, relaxed(info), ep, context) == 0);
    open_endpoints++;
    COPY((*ep)->fid.ops, ep_fid)->close = strict_ep_close;
    (*ep)->fid.ops->bind = strict_ep_bind;
    COPY((*ep)->msg, msg)->recv = strict_recv;
    (*ep)->msg->sendmsg = strict_sendmsg;
    COPY((*ep)->rma, rma)->readmsg = strict_readmsg;
    (*ep)->rma->writemsg = strict_writemsg;
    if (!(info->caps & FI_ATOMIC)) return 0;
    struct fi_ops_atomic *atomic = COPY((*ep)->atomic, atomic);
    atomic->writemsg = strict_atomicmsg, atomic->readwritemsg = strict_readwritemsg;
    atomic->compwritemsg = strict_compwritemsg, atomic->readwritevalid = strict_readwritevalid;
    return 0;
}

static int strict_cq_open(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **cq, void *context) {
    if (attr->wait_obj != FI_WAIT_NONE) return -FI_ENOSYS;
    REQUIRE(real_domain.cq_open(domain, attr, cq, context) == 0);
    COPY((*cq)->ops, cq)->read = strict_read;
    (*cq)->ops->readerr = strict_readerr;
    return 0;
}

static int strict_domain_close(struct fid *fid) {
    for (int i = 0; i < region_count; i++) REQUIRE(!regions[i].mr || regions[i].domain != fid);
    REQUIRE(real_domain_fid.close(fid) == 0);
    __atomic_sub_fetch(&open_domains, 1, __ATOMIC_SEQ_CST);
    return 0;
}

static int strict_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain, void *context) {
    REQUIRE(real_fabric.domain(fabric, relaxed(info), domain, context) == 0);
    open_domains++;
    REQUIRE(strcmp(info->domain_attr->name, "cxi1") != 0);
    on_bad_card = !strcmp(info->domain_attr->name, "cxi2");
    COPY((*domain)->fid.ops, domain_fid)->close = strict_domain_close;
    COPY((*domain)->mr, mr)->reg = strict_reg;
    COPY((*domain)->ops, domain)->endpoint = strict_endpoint;
    (*domain)->ops->cq_open = strict_cq_open;
    return 0;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context) {
    static int calls;
    if (fault("unreachable") && calls++ % 2 == 0) return -FI_ENODEV;
    struct fi_fabric_attr real = *attr;
    if (fault("cards")) real.prov_name = real_provider;
    REQUIRE(REAL(fi_fabric)(&real, fabric, context) == 0);
    COPY((*fabric)->ops, fabric)->domain = strict_domain;
    return 0;
}

static struct fi_info *as_cards(const struct fi_info *info) {
    struct fi_info *first = NULL;
    real_provider = info->fabric_attr->prov_name;
    for (int number = 3; number >= 0; number--) {
        struct fi_info *card = REAL(fi_dupinfo)(info);
        card->fabric_attr->prov_name = strdup("cxi");
        REQUIRE(asprintf(&card->domain_attr->name, "cxi%d", number) > 0);
        card->nic = calloc(1, sizeof *card->nic);
        card->nic->link_attr = calloc(1, sizeof *card->nic->link_attr);
        card->nic->link_attr->state = number == 1 ? FI_LINK_DOWN : FI_LINK_UP;
        card->next = first;
        first = card;
    }
    return first;
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags, const struct fi_info *hints,
               struct fi_info **first) {
    REQUIRE((hints->domain_attr->mr_mode & MODES) == MODES && (hints->mode & FI_CONTEXT2));
    REQUIRE(!(hints->caps & FI_RMA) || (hints->tx_attr->op_flags & FI_DELIVERY_COMPLETE));
    int result = REAL(fi_getinfo)(version, node, service, flags, hints, first);
    for (struct fi_info *info = result ? NULL : *first; info; info = info->next) {
        info->mode |= FI_CONTEXT2;
        info->domain_attr->mr_mode = MODES;
        info->ep_attr->max_msg_size = MAX_MESSAGE;
        info->tx_attr->inject_size = MAX_INJECT;
    }
    if (result == 0 && fault("cards")) *first = as_cards(*first);
    return result;
}

void fi_freeinfo(struct fi_info *info) {
    if (!fault("cards")) REAL(fi_freeinfo)(info);
}

struct fi_info *fi_dupinfo(const struct fi_info *info) { return REAL(fi_dupinfo)(info); }
uint32_t fi_version(void) { return REAL(fi_version)(); }
const char *fi_strerror(int error) { return REAL(fi_strerror)(error); }

__attribute__((destructor)) static void require_all_closed(void) { REQUIRE(open_endpoints == 0 && open_domains == 0); }
