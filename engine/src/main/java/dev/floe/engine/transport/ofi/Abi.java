package dev.floe.engine.transport.ofi;

/**
 * The numbers of libfabric's headers, which 1.x and 2.x share. {@code A__B} is the offset of field {@code b} in {@code
 * struct a}, and {@code A__BYTES} is its size. A test compiles each name against the real headers.
 */
final class Abi {
    static final long FI_MSG = 1L << 1;
    static final long FI_RMA = 1L << 2;
    static final long FI_READ = 1L << 8;
    static final long FI_WRITE = 1L << 9;
    static final long FI_RECV = 1L << 10;
    static final long FI_SEND = 1L << 11;
    static final long FI_REMOTE_READ = 1L << 12;
    static final long FI_REMOTE_WRITE = 1L << 13;
    static final long FI_COMPLETION = 1L << 24;
    static final long FI_INJECT = 1L << 25;
    static final long FI_TRANSMIT_COMPLETE = 1L << 27;
    static final long FI_DELIVERY_COMPLETE = 1L << 28;
    static final long FI_CONTEXT2 = 1L << 52;
    static final long FI_CONTEXT = 1L << 59;

    static final int FI_MR_LOCAL = 1 << 2;
    static final int FI_MR_VIRT_ADDR = 1 << 4;
    static final int FI_MR_ALLOCATED = 1 << 5;
    static final int FI_MR_PROV_KEY = 1 << 6;
    static final int FI_MR_ENDPOINT = 1 << 9;

    static final int FI_ADDR_UNSPEC = -1;
    static final int FI_EP_RDM = 3;
    static final int FI_THREAD_DOMAIN = 3;
    static final int FI_PROGRESS_MANUAL = 2;
    static final int FI_RM_ENABLED = 2;
    static final int FI_CQ_FORMAT_MSG = 2;
    static final int FI_WAIT_NONE = 0;
    static final int FI_WAIT_FD = 3;
    static final int FI_GETWAIT = 5;
    static final int FI_ENABLE = 6;
    static final int FI_EAGAIN = 11;
    static final int FI_EBUSY = 16;
    static final int FI_ENODATA = 61;
    static final int FI_EOTHER = 256;
    static final int FI_EAVAIL = 259;

    static final int FI_INFO__NEXT = 0;
    static final int FI_INFO__CAPS = 8;
    static final int FI_INFO__MODE = 16;
    static final int FI_INFO__ADDR_FORMAT = 24;
    static final int FI_INFO__TX_ATTR = 72;
    static final int FI_INFO__RX_ATTR = 80;
    static final int FI_INFO__EP_ATTR = 88;
    static final int FI_INFO__DOMAIN_ATTR = 96;
    static final int FI_INFO__FABRIC_ATTR = 104;
    static final int FI_TX_ATTR__INJECT_SIZE = 40;
    static final int FI_RX_ATTR__SIZE = 48;
    static final int FI_EP_ATTR__TYPE = 0;
    static final int FI_EP_ATTR__MAX_MSG_SIZE = 16;
    static final int FI_DOMAIN_ATTR__NAME = 8;
    static final int FI_DOMAIN_ATTR__THREADING = 16;
    static final int FI_DOMAIN_ATTR__DATA_PROGRESS = 24;
    static final int FI_DOMAIN_ATTR__RESOURCE_MGMT = 28;
    static final int FI_DOMAIN_ATTR__AV_TYPE = 32;
    static final int FI_DOMAIN_ATTR__MR_MODE = 36;
    static final int FI_DOMAIN_ATTR__MR_KEY_SIZE = 40;
    static final int FI_FABRIC_ATTR__NAME = 8;
    static final int FI_FABRIC_ATTR__PROV_NAME = 16;
    static final int FI_AV_ATTR__TYPE = 0;
    static final int FI_CQ_ATTR__SIZE = 0;
    static final int FI_CQ_ATTR__FORMAT = 16;
    static final int FI_CQ_ATTR__WAIT_OBJ = 20;
    static final int FI_CQ_MSG_ENTRY__OP_CONTEXT = 0;
    static final int FI_CQ_MSG_ENTRY__LEN = 16;
    static final int FI_CQ_MSG_ENTRY__BYTES = 24;
    static final int FI_CQ_ERR_ENTRY__OP_CONTEXT = 0;
    static final int FI_CQ_ERR_ENTRY__ERR = 56;
    static final int FI_CONTEXT2__BYTES = 64;
    static final int IOVEC__IOV_BASE = 0;
    static final int IOVEC__IOV_LEN = 8;
    static final int FI_RMA_IOV__ADDR = 0;
    static final int FI_RMA_IOV__LEN = 8;
    static final int FI_RMA_IOV__KEY = 16;
    static final int FI_MSG__MSG_IOV = 0;
    static final int FI_MSG__DESC = 8;
    static final int FI_MSG__IOV_COUNT = 16;
    static final int FI_MSG__ADDR = 24;
    static final int FI_MSG__CONTEXT = 32;
    static final int FI_MSG_RMA__MSG_IOV = 0;
    static final int FI_MSG_RMA__DESC = 8;
    static final int FI_MSG_RMA__IOV_COUNT = 16;
    static final int FI_MSG_RMA__ADDR = 24;
    static final int FI_MSG_RMA__RMA_IOV = 32;
    static final int FI_MSG_RMA__RMA_IOV_COUNT = 40;
    static final int FI_MSG_RMA__CONTEXT = 48;
    static final int FID__OPS = 16;
    static final int FID_FABRIC__OPS = 24;
    static final int FID_DOMAIN__OPS = 24;
    static final int FID_DOMAIN__MR = 32;
    static final int FID_AV__OPS = 24;
    static final int FID_CQ__OPS = 24;
    static final int FID_EP__CM = 32;
    static final int FID_EP__MSG = 40;
    static final int FID_EP__RMA = 48;
    static final int FID_MR__MEM_DESC = 24;
    static final int FID_MR__KEY = 32;
    static final int FI_OPS__CLOSE = 8;
    static final int FI_OPS__BIND = 16;
    static final int FI_OPS__CONTROL = 24;
    static final int FI_OPS_FABRIC__DOMAIN = 8;
    static final int FI_OPS_FABRIC__TRYWAIT = 40;
    static final int FI_OPS_DOMAIN__AV_OPEN = 8;
    static final int FI_OPS_DOMAIN__CQ_OPEN = 16;
    static final int FI_OPS_DOMAIN__ENDPOINT = 24;
    static final int FI_OPS_MR__REG = 8;
    static final int FI_OPS_AV__INSERT = 8;
    static final int FI_OPS_CQ__READ = 8;
    static final int FI_OPS_CQ__READERR = 24;
    static final int FI_OPS_CM__GETNAME = 16;
    static final int FI_OPS_MSG__RECV = 8;
    static final int FI_OPS_MSG__SENDMSG = 48;
    static final int FI_OPS_RMA__READMSG = 24;
    static final int FI_OPS_RMA__WRITEMSG = 48;

    private Abi() {}
}
