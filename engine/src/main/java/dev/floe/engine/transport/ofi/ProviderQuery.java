package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.tcp.Interfaces;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks libfabric what it can do here, and picks from the answer. */
final class ProviderQuery implements AutoCloseable {
    private static final int REGISTRATION_MODES =
            Abi.FI_MR_LOCAL | Abi.FI_MR_VIRT_ADDR | Abi.FI_MR_ALLOCATED | Abi.FI_MR_PROV_KEY | Abi.FI_MR_ENDPOINT;

    private final Libfabric library;
    private final List<ProviderInfo> all = new ArrayList<>();
    private final List<Long> answers = new ArrayList<>();

    ProviderQuery(Libfabric library) throws UnavailableException {
        this.library = library;
        String provider = OfiVariables.PROVIDER.get().strip();
        if (OfiVariables.wantsFabricAtomics()) ask(provider, Abi.FI_MSG | Abi.FI_RMA | Abi.FI_ATOMIC);
        ask(provider, Abi.FI_MSG | Abi.FI_RMA);
        // Even if there are offers with RMA, since they may all be of software.
        ask(provider, Abi.FI_MSG);
        if (all.isEmpty()) {
            if (!provider.isEmpty()) ask("", Abi.FI_MSG);
            String others = all.isEmpty() ? "" : "; it has " + list(all.stream().map(ProviderInfo::provider));
            close();
            throw new UnavailableException(library + " has no provider"
                    + (provider.isEmpty() ? "" : " '" + Text.printable(provider) + "'")
                    + " of reliable datagrams on this host" + others);
        }
    }

    private void ask(String provider, long capabilities) throws UnavailableException {
        long hints = library.copyInfo.callLong(0);
        if (hints == 0) throw new UnavailableException("fi_dupinfo: out of memory");
        try (Arena arena = Arena.ofConfined()) {
            describeNeeds(hints, capabilities);
            if (!provider.isEmpty()) {
                // The hints own their strings, and fi_freeinfo frees them.
                long copy = CFunction.libc("strdup")
                        .callLong(arena.allocateFrom(provider).address());
                Raw.putLong(Raw.getLong(hints + Abi.FI_INFO__FABRIC_ATTR) + Abi.FI_FABRIC_ATTR__PROV_NAME, copy);
            }
            long first = arena.allocate(ValueLayout.JAVA_LONG).address();
            int result = library.getInfo.callInt(library.apiVersion(), 0, 0, 0, hints, first);
            if (result == -Abi.FI_ENODATA) return;
            library.check("fi_getinfo", result);
            answers.add(Raw.getLong(first));
            for (long info = Raw.getLong(first); info != 0; info = Raw.getLong(info + Abi.FI_INFO__NEXT)) {
                all.add(ProviderInfo.read(info));
            }
        } finally {
            library.freeInfo.callInt(hints);
        }
    }

    // No order is asked for: frames carry sequence numbers, and a transfer has one piece in flight.
    private static void describeNeeds(long hints, long capabilities) {
        Raw.putLong(hints + Abi.FI_INFO__CAPS, capabilities);
        Raw.putLong(hints + Abi.FI_INFO__MODE, Abi.FI_CONTEXT | Abi.FI_CONTEXT2);
        // A write counts as done only once it is in the peer's memory. Where that cannot be had, frames carry it.
        if ((capabilities & Abi.FI_RMA) != 0)
            Raw.putLong(Raw.getLong(hints + Abi.FI_INFO__TX_ATTR) + Abi.FI_TX_ATTR__OP_FLAGS, Abi.FI_DELIVERY_COMPLETE);
        Raw.putInt(Raw.getLong(hints + Abi.FI_INFO__EP_ATTR) + Abi.FI_EP_ATTR__TYPE, Abi.FI_EP_RDM);
        long domain = Raw.getLong(hints + Abi.FI_INFO__DOMAIN_ATTR);
        Raw.putInt(domain + Abi.FI_DOMAIN_ATTR__THREADING, Abi.FI_THREAD_DOMAIN);
        Raw.putInt(domain + Abi.FI_DOMAIN_ATTR__DATA_PROGRESS, Abi.FI_PROGRESS_MANUAL);
        Raw.putInt(domain + Abi.FI_DOMAIN_ATTR__RESOURCE_MGMT, Abi.FI_RM_ENABLED);
        Raw.putInt(domain + Abi.FI_DOMAIN_ATTR__MR_MODE, REGISTRATION_MODES);
    }

    /** Gives those that suit the rank, best first and at least one. Software is taken only if ofi was asked for. */
    List<ProviderInfo> suitable(boolean singleHost, boolean asked, int rank) throws UnavailableException {
        String domain = OfiVariables.DOMAIN.get().strip();
        List<String> named = domain.isEmpty() ? List.of() : List.of(domain.split("\\s*,\\s*", -1));
        String provider = OfiVariables.PROVIDER.get().strip();
        if (all.stream().allMatch(offer -> offer.objection(provider) != null)) {
            throw new UnavailableException("libfabric's " + all.getFirst().provider()
                    + " provider is not used, because " + all.getFirst().objection(provider));
        }
        List<String> interfaces = singleHost ? List.of("lo") : interfaces();
        Predicate<ProviderInfo> socketsSuit =
                offer -> asked && (interfaces.contains(offer.domain()) || (!singleHost && !domain.isEmpty()));
        List<ProviderInfo> suitable = all.stream()
                .filter(offer -> offer.objection(provider) == null)
                .filter(offer -> !offer.isOverSockets() || socketsSuit.test(offer))
                .filter(offer -> named.isEmpty() || named.contains(offer.domain()))
                .sorted(Comparator.comparingInt(
                        offer -> offer.isOverSockets() ? interfaces.indexOf(offer.domain()) : -1))
                .toList();
        if (!suitable.isEmpty()) return inTurn(suitable, named, rank);
        String wanted = !domain.isEmpty()
                ? "nothing for this job with " + OfiVariables.DOMAIN.name() + "=" + Text.printable(domain)
                : asked ? "nothing on " + String.join(", ", interfaces) : "no hardware provider";
        throw new UnavailableException(library + " has " + wanted + "; it has "
                + list(all.stream()
                        .map(offer -> offer.provider() + " on " + offer.domain() + (offer.isDown() ? " (down)" : ""))));
    }

    /** Deals the ranks the named cards, or else those on the first one's network. The others stay in reserve. */
    static List<ProviderInfo> inTurn(List<ProviderInfo> offers, List<String> named, int rank) {
        Predicate<ProviderInfo> isDealt = offer -> !named.isEmpty() || offer.sharesNetworkWith(offers.getFirst());
        List<String> cards = new ArrayList<>(offers.stream()
                .filter(isDealt)
                .map(ProviderInfo::domain)
                .distinct()
                .toList());
        cards.sort(Comparator.comparingInt(named::indexOf));
        Collections.rotate(cards, -rank);
        return offers.stream()
                .sorted(Comparator.comparingInt(
                        offer -> isDealt.test(offer) ? cards.indexOf(offer.domain()) : cards.size()))
                .toList();
    }

    private static List<String> interfaces() throws UnavailableException {
        try {
            return Interfaces.selectedNames();
        } catch (IOException e) {
            throw new UnavailableException(String.valueOf(e.getMessage()), e);
        }
    }

    private static String list(Stream<String> names) {
        return names.distinct().collect(Collectors.joining(", "));
    }

    @Override
    public void close() {
        for (long answer : answers) library.freeInfo.callInt(answer);
        answers.clear();
        all.clear();
    }
}
