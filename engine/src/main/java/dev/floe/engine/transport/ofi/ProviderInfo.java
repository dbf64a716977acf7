package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Raw;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a provider would work: a {@code struct fi_info}, and what it demands.
 *
 * @param info the structure, which is valid until its {@link ProviderQuery} close
 * @param provider such as {@code verbs;ofi_rxm}
 * @param network what the provider calls the fabric, which for IP is a CIDR
 */
record ProviderInfo(
        long info,
        String provider,
        String network,
        String domain,
        boolean isDown,
        int addressFormat,
        long capabilities,
        int registrationModes,
        long keyBytes,
        long maxInject,
        long maxMessage,
        long receiveDepth) {
    private static final Set<String> OVER_SOCKETS = Set.of("tcp", "udp", "net", "sockets");
    private static final Set<String> WITHIN_HOST = Set.of("shm", "sm2");
    private static final Set<String> ABORTING = Set.of("psm2", "psm3");
    private static final Set<String> ONE_NETWORK = Set.of("cxi", "efa");

    static ProviderInfo read(long info) {
        long fabric = Raw.getLong(info + Abi.FI_INFO__FABRIC_ATTR);
        long domain = Raw.getLong(info + Abi.FI_INFO__DOMAIN_ATTR);
        return new ProviderInfo(
                info,
                text(fabric + Abi.FI_FABRIC_ATTR__PROV_NAME),
                text(fabric + Abi.FI_FABRIC_ATTR__NAME),
                text(domain + Abi.FI_DOMAIN_ATTR__NAME),
                isLinkDown(info),
                Raw.getInt(info + Abi.FI_INFO__ADDR_FORMAT),
                Raw.getLong(info + Abi.FI_INFO__CAPS),
                Raw.getInt(domain + Abi.FI_DOMAIN_ATTR__MR_MODE),
                size(domain + Abi.FI_DOMAIN_ATTR__MR_KEY_SIZE),
                size(Raw.getLong(info + Abi.FI_INFO__TX_ATTR) + Abi.FI_TX_ATTR__INJECT_SIZE),
                size(Raw.getLong(info + Abi.FI_INFO__EP_ATTR) + Abi.FI_EP_ATTR__MAX_MSG_SIZE),
                size(Raw.getLong(info + Abi.FI_INFO__RX_ATTR) + Abi.FI_RX_ATTR__SIZE));
    }

    // A card whose cable is out may open all the same. Not every provider tells.
    private static boolean isLinkDown(long info) {
        long card = Raw.getLong(info + Abi.FI_INFO__NIC);
        long link = card == 0 ? 0 : Raw.getLong(card + Abi.FID_NIC__LINK_ATTR);
        return link != 0 && Raw.getInt(link + Abi.FI_LINK_ATTR__STATE) == Abi.FI_LINK_DOWN;
    }

    private static String text(long field) {
        long pointer = Raw.getLong(field);
        return pointer == 0 ? "" : Raw.ALL.getString(pointer);
    }

    // Providers write "no limit" as the largest unsigned number.
    private static long size(long field) {
        long value = Raw.getLong(field);
        return value < 0 ? Long.MAX_VALUE : value;
    }

    boolean hasRma() {
        return (capabilities & Abi.FI_RMA) != 0;
    }

    boolean hasAtomics() {
        return (capabilities & Abi.FI_ATOMIC) != 0;
    }

    boolean demands(int registrationMode) {
        return (registrationModes & registrationMode) != 0;
    }

    boolean isOverSockets() {
        return OVER_SOCKETS.contains(core());
    }

    /** Whether both are sure to reach the same peers. InfiniBand cards may be on networks that only look alike. */
    boolean sharesNetworkWith(ProviderInfo other) {
        return ONE_NETWORK.contains(core()) && provider.equals(other.provider) && network.equals(other.network);
    }

    /** Why this must not be used, given the value of {@code transport_ofi_provider}; or null. */
    @Nullable
    String objection(String wantedProvider) {
        if (WITHIN_HOST.contains(core())) {
            return "it can crash in a send to a peer that has just closed. Floe's own shm serves one host";
        }
        if (ABORTING.contains(core())
                && !wantedProvider.toLowerCase(Locale.ROOT).startsWith(core())) {
            return "it aborts the process in a send to a peer that has closed. To use it all the same, set "
                    + OfiVariables.PROVIDER.name() + "=" + core();
        }
        if (isDown) return "the link of " + domain + " is down";
        // Asked for RMA too, it states that size as its limit, and then refuses longer sends.
        return network.equals("efa-direct") ? "its fabric efa-direct sends at most 8 KiB" : null;
    }

    boolean isLoopback() {
        return isOverSockets() && domain.equals("lo");
    }

    private String core() {
        return provider.replaceFirst(";.*", "");
    }
}
