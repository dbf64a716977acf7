package dev.floe.cli.inspect;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.model.CacheState;
import dev.floe.probes.model.ComponentState;
import dev.floe.probes.model.CounterState;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.ErrorState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Leak;
import dev.floe.probes.model.MemoryUse;
import dev.floe.probes.model.NativeSettings;
import dev.floe.probes.model.PoolState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.RegionState;
import dev.floe.probes.model.VariableDifferences;
import dev.floe.probes.model.VariableState;
import dev.floe.probes.model.Wait;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The sections of {@code floe inspect}. Their JSON keys are promised for good. */
final class Sections {
    /** The sections of no job in particular. */
    private static final List<Section<?>> ALL = of(new JobState("", "", 0, List.of(), List.of()));

    static final List<String> NAMES = ALL.stream().map(Section::name).toList();

    private Sections() {}

    static List<Section<?>> of(JobState job) {
        VariableDifferences differences = new VariableDifferences(job);
        return List.of(
                new Section<>("waits", "waits", Stall::allOf, _ -> waits()),
                new Section<>("queues", "queues", ProcessState::queues, Sections::queues),
                new Section<>("endpoints", "endpoints", ProcessState::endpoints, _ -> endpoints()),
                new Section<>("traffic", "routes", TrafficRow::allOf, _ -> TrafficRow.columns(), _ -> false, false),
                new Section<>(
                        "groups",
                        "groups",
                        process -> process.groups().stream()
                                .filter(group -> !group.freed())
                                .toList(),
                        Sections::groups,
                        group -> group.sequence() > 0,
                        true),
                new Section<>(
                        "pools",
                        "pools",
                        ProcessState::pools,
                        Sections::pools,
                        pool -> pool.exhausted() > 0 || pool.capacity() != 0,
                        false),
                new Section<>("leaks", "leaks", Leak::allOf, _ -> leaks()),
                new Section<>("caches", "caches", ProcessState::caches, _ -> caches()),
                new Section<>("regions", "regions", ProcessState::regions, _ -> regions(), _ -> false, false),
                new Section<>("memory", "memory", ProcessState::memory, _ -> memory(), use -> use.bytes() > 0, true),
                new Section<>(
                        "counters",
                        "counters",
                        ProcessState::counters,
                        _ -> counters(),
                        counter -> counter.value() != 0,
                        true),
                new Section<>(
                        "components",
                        "components",
                        ProcessState::components,
                        _ -> components(),
                        component -> component.open() > 0,
                        true),
                new Section<>(
                        "vars",
                        "variables",
                        ProcessState::variables,
                        _ -> variables(),
                        variable -> !Set.of(NativeSettings.DEFAULT, NativeSettings.LAUNCHER)
                                .contains(variable.source()),
                        true),
                new Section<>("differences", "differences", differences::in, _ -> differences(), _ -> true, true),
                new Section<>("errors", "errors", ProcessState::errorsAndFaults, Sections::errors));
    }

    /** Finds a section by its name, in any case, in the singular too. */
    static Optional<Section<?>> named(String name) {
        return named(name, ALL);
    }

    static Optional<Section<?>> named(String name, List<Section<?>> sections) {
        String word = name.toLowerCase(Locale.ROOT);
        return sections.stream()
                .filter(section -> List.of(word, word + "s").contains(section.name()) || word.equals(section.table()))
                .findFirst();
    }

    private static Columns<Stall> waits() {
        return new Columns<Stall>()
                .add("thread", "THREAD", stall -> stall.waiting().thread())
                .add("call", "CALL", stall -> stall.waiting().call())
                .add("awaits", "AWAITS", Stall::awaited)
                .millis("ageMillis", ">FOR", Stall::millis)
                .add("site", "AT", stall -> stall.waiting().site())
                .json("timed", stall -> stall.waiting().timed());
    }

    private static Columns<QueueEntry> queues(ProcessState process) {
        Columns<QueueEntry> columns = new Columns<QueueEntry>()
                .add("kind", "KIND", QueueEntry::kind)
                .add("peer", ">PEER", QueueEntry::peer, QueueEntry::peerLabel)
                .add("tag", ">TAG", entry -> entry.acceptsAnyTag() ? -1 : entry.tag(), QueueEntry::tagLabel)
                .bytes("bytes", ">SIZE", QueueEntry::bytes)
                .add("step", "STEP", QueueEntry::step)
                .millis("ageMillis", ">AGE", entry -> process.age(entry.since()))
                .add(
                        "site",
                        "AWAITED AT",
                        entry -> process.waitFor(entry).map(Wait::site).orElse(""))
                .json("service", QueueEntry::service)
                .json("mask", QueueEntry::mask)
                .json("context", QueueEntry::context)
                .json("collective", QueueEntry::isCollective)
                .json("worker", QueueEntry::worker);
        if (!process.isNative()) return columns;
        return columns.add(
                        "startedAt",
                        "STARTED BY",
                        entry -> entry.origin().location(),
                        entry -> entry.origin().describe())
                .add(
                        "communicator",
                        "ON",
                        entry ->
                                process.groupOf(entry).map(GroupState::describe).orElse(""))
                .json("call", entry -> entry.origin().call());
    }

    private static Columns<EndpointState> endpoints() {
        return new Columns<EndpointState>()
                .add("peer", ">PEER", EndpointState::peer)
                .add("transport", "TRANSPORT", EndpointState::transport)
                .traffic(EndpointState::traffic)
                .add("heldBack", ">HELD BACK", EndpointState::heldBack)
                .add(
                        "state",
                        "STATE",
                        EndpointState::state,
                        endpoint -> endpoint.state() + (endpoint.cause().isEmpty() ? "" : ": " + endpoint.cause()))
                .json("cause", EndpointState::cause)
                .json("linkFull", EndpointState::linkFull)
                .json("label", EndpointState::label)
                .json("worker", EndpointState::worker);
    }

    private static Columns<GroupState> groups(ProcessState process) {
        Columns<GroupState> columns = new Columns<>();
        if (process.isNative()) columns = columns.add("name", "GROUP", GroupState::describe);
        return columns.add("members", "MEMBERS", GroupState::members)
                .add("context", ">CONTEXT", GroupState::context)
                .add("sequence", ">NUMBER", GroupState::sequence)
                .add(
                        "collective",
                        "COLLECTIVE",
                        GroupState::collective,
                        group -> group.call().describe())
                .add("active", "STATE", GroupState::active, group -> group.active() ? "inside" : "outside")
                .json("root", GroupState::root)
                .json("bytes", GroupState::bytes);
    }

    private static Columns<PoolState> pools(ProcessState process) {
        Columns<PoolState> columns = new Columns<PoolState>()
                .add("name", "POOL", PoolState::name)
                .add("owner", "OWNER", PoolState::owner)
                .bytes("elementBytes", ">ELEMENT", PoolState::elementBytes)
                .count("inUse", ">IN USE", PoolState::inUse)
                .count("peak", ">PEAK", PoolState::peak)
                .count("capacity", ">CAPACITY", PoolState::capacity)
                .add(
                        "limit",
                        ">LIMIT",
                        PoolState::limit,
                        pool -> pool.limit() >= Integer.MAX_VALUE ? "inf" : Columns.countText(pool.limit()));
        return process.isNative()
                ? columns.count("chunks", ">CHUNKS", PoolState::chunks).json("leaked", PoolState::leaked)
                : columns.count("exhausted", ">REFUSED", PoolState::exhausted).json("chunks", PoolState::chunks);
    }

    private static Columns<Leak> leaks() {
        return new Columns<Leak>()
                .add("name", "POOL", Leak::pool)
                .add("objects", ">NOT RETURNED", Leak::objects)
                .add("open", ">LEFT OPEN", Leak::open, leak -> leak.open() == 0 ? "-" : Long.toString(leak.open()))
                .add(
                        "site",
                        "BY",
                        leak -> leak.origin().location(),
                        leak -> leak.open() == 0
                                ? "no call that Floe follows"
                                : leak.origin().describe())
                .json("call", leak -> leak.origin().call());
    }

    private static Columns<VariableDifferences.Value> differences() {
        return new Columns<VariableDifferences.Value>()
                .add("name", "VARIABLE", VariableDifferences.Value::name)
                .add("value", "VALUE", VariableDifferences.Value::value)
                .json("source", VariableDifferences.Value::source)
                .add("origin", "ORIGIN", VariableDifferences.Value::origin);
    }

    private static Columns<CacheState> caches() {
        return new Columns<CacheState>()
                .add("name", "CACHE", CacheState::name)
                .add("regions", ">REGIONS", CacheState::regions)
                .bytes("bytes", ">SIZE", CacheState::bytes)
                .add("hits", ">HITS", CacheState::hits)
                .add("misses", ">MISSES", CacheState::misses)
                .add(
                        "hitRate",
                        ">HIT RATE",
                        CacheState::hitRate,
                        cache -> cache.lookups() == 0 ? "-" : Math.round(100 * cache.hitRate()) + "%")
                .add("evictions", ">EVICTED", CacheState::evictions)
                .add("invalidations", ">INVALIDATED", CacheState::invalidations)
                .json("maxRegions", CacheState::maxRegions)
                .json("maxBytes", CacheState::maxBytes);
    }

    private static Columns<RegionState> regions() {
        return new Columns<RegionState>()
                .add("cache", "CACHE", RegionState::cache)
                .add("address", "ADDRESS", region -> "0x" + Long.toHexString(region.address()))
                .bytes("bytes", ">SIZE", RegionState::length)
                .add("references", ">REFERENCES", RegionState::references)
                .add("access", "ACCESS", RegionState::access)
                .add("name", "NAME", RegionState::name);
    }

    private static Columns<MemoryUse> memory() {
        return new Columns<MemoryUse>()
                .add("name", "USE", MemoryUse::name)
                .bytes("bytes", ">SIZE", MemoryUse::bytes)
                .bytes("peakBytes", ">PEAK", MemoryUse::peak)
                .add("blocks", ">BLOCKS", MemoryUse::blocks);
    }

    private static Columns<CounterState> counters() {
        return new Columns<CounterState>()
                .add("name", "COUNTER", CounterState::name)
                .add("value", ">VALUE", CounterState::value)
                .add("help", "MEANING", CounterState::help);
    }

    private static Columns<ComponentState> components() {
        return new Columns<ComponentState>()
                .add("framework", "FRAMEWORK", ComponentState::framework)
                .add("name", "COMPONENT", ComponentState::name)
                .add("priority", ">PRIORITY", ComponentState::priority)
                .add("state", "STATE", ComponentState::state)
                .add("reason", "REASON", ComponentState::reason)
                .json("open", ComponentState::open)
                .json("closedBy", ComponentState::closedBy);
    }

    private static Columns<VariableState> variables() {
        return new Columns<VariableState>()
                .add("name", "VARIABLE", VariableState::name)
                .add("value", "VALUE", VariableState::value)
                .json("source", VariableState::source)
                .add("origin", "ORIGIN", VariableState::origin)
                .add("shadowed", "SHADOWS", VariableState::shadowed, variable -> String.join("; ", variable.shadowed()))
                .json("default", VariableState::defaultValue)
                .json("type", VariableState::type)
                .json("level", VariableState::level)
                .json("scope", VariableState::scope)
                .json("allowed", VariableState::allowed)
                .json("help", VariableState::help);
    }

    private static Columns<ErrorState> errors(ProcessState process) {
        return new Columns<ErrorState>()
                .add("kind", "KIND", ErrorState::kind)
                .add(
                        "peer",
                        ">PEER",
                        ErrorState::peer,
                        error -> error.peer() < 0 ? "-" : Integer.toString(error.peer()))
                .add("count", ">COUNT", ErrorState::count)
                .add("lastAt", ">LAST", ErrorState::lastAt, error -> Text.millis(process.age(error.lastAt())) + " ago")
                .add("message", "MESSAGE", ErrorState::message, error -> Text.firstLine(error.message()))
                .json("firstAt", ErrorState::firstAt)
                .json("report", ErrorState::report);
    }
}
