package dev.floe.engine.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryTest {
    private static final String NAME = "transport_shm_ring_size";

    @TempDir
    Path home;

    private final Properties properties = new Properties();

    private Registry registry(Map<String, String> environment) {
        Map<String, String> all = new HashMap<>(environment);
        all.put("HOME", home.toString());
        all.put("FLOE_SYSTEM_PARAMS", home.resolve("system.conf").toString());
        return new Registry(Settings.of(all, properties));
    }

    private static Variable<Long> ring(Registry registry) {
        return Variable.size(NAME, "1").synonym("ring").declareIn(registry);
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(home.resolve(file).getParent());
        return Files.writeString(home.resolve(file), text);
    }

    @Test
    void eachSourceShadowsTheOnesBelowIt() throws IOException {
        Path system = write("system.conf", NAME + "=2");
        Path user = write(".floe/mca-params.conf", "\n" + NAME + "=3");
        Path named = write("my file.conf", NAME + "=4\nring=5");
        properties.setProperty("floe.mca." + NAME, "7");
        properties.setProperty("floe.cli." + NAME, "8");
        Registry registry = registry(Map.of("FLOE_PARAMS", "~/my file.conf", "FLOE_MCA_" + NAME, "6"));
        Variable<Long> ring = ring(registry);
        assertThat(ring.get()).isEqualTo(8);

        registry.set(NAME, "99", Source.RUNTIME);
        registry.set(NAME, "10", Source.RUNTIME);
        registry.set(NAME, "9", Source.API);

        assertThat(registry.validate()).isEmpty();
        assertThat(ring.get()).isEqualTo(10);
        assertThat(ring.resolved().origin()).isEqualTo("set");
        assertThat(ring.resolved().shadowed())
                .extracting(setting -> setting.text() + " " + setting.origin())
                .containsExactly(
                        "9 api",
                        "8 command line",
                        "7 property (-Dfloe.mca." + NAME + ")",
                        "6 environment (FLOE_MCA_" + NAME + ")",
                        "5 file (" + named + ":2)",
                        "4 file (" + named + ":1)",
                        "3 file (" + user + ":2)",
                        "2 file (" + system + ":1)",
                        "1 default");
    }

    @Test
    void theNameInTheEnvironmentMayBeInCapitals() {
        assertThat(ring(registry(Map.of("FLOE_MCA_TRANSPORT_SHM_RING_SIZE", "2k")))
                        .get())
                .isEqualTo(2048);
    }

    @Test
    void aBadValueIsAnErrorEvenWhenShadowed() throws IOException {
        Path file = write(".floe/mca-params.conf", "# mine\n" + NAME + " = banana\u001b[2J");
        Registry registry = registry(Map.of("FLOE_MCA_ring", "4k"));
        ring(registry);
        assertThatThrownBy(registry::validate)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("'banana\\x1b[2J'", NAME, file + ":2", "64k");
    }

    @Test
    void aNamedFileMustBeReadable() throws IOException {
        assertThatThrownBy(registry(Map.of("FLOE_PARAMS", home + "/gone"))::validate)
                .hasMessageContaining("gone: there is no such file");
        assertThatThrownBy(registry(Map.of("FLOE_PARAMS", home.toString()))::validate)
                .hasMessageContaining("it is a folder");
        assertThatThrownBy(registry(Map.of("FLOE_PARAMS", "\ud800.conf"))::validate)
                .hasMessageContaining("LC_ALL");
        assertThatThrownBy(
                        registry(Map.of("FLOE_PARAMS", write("p", "\nring 4k").toString()))::validate)
                .hasMessageContainingAll("p:2", "name = value");
    }

    @Test
    void unknownNamesWarnUnlessStrict() {
        Map<String, String> environment = Map.of("FLOE_MCA_transport_shm_rign_size", "1", "FLOE_MCA_ring", "3");
        Registry lenient = registry(environment);
        assertThat(ring(lenient).get()).isEqualTo(3);
        assertThat(lenient.validate())
                .satisfiesExactly(warning -> assertThat(warning).contains("rign", "Did you mean " + NAME + "?"));

        properties.setProperty("floe.mca.mca_strict", "YES");
        Registry strict = registry(environment);
        ring(strict);
        assertThatThrownBy(strict::validate).hasMessageContainingAll("Did you mean", "mca_strict");
    }

    @Test
    void suggestionsNeedALikeness() {
        List<String> known = List.of("transport", NAME, "fault_action");
        assertThat(Names.nearest("trasnport", known)).contains("transport");
        assertThat(Names.nearest("ring_size", known)).contains(NAME);
        assertThat(Names.nearest("fault-action", known)).contains("fault_action");
        assertThat(Names.nearest("zebra", known)).isEmpty();
    }

    @Test
    void readOnlyVariablesAreFixedWhileAnyHoldIsOpen() {
        Registry registry = new Registry(Settings.NONE);
        Variable<Long> ring = ring(registry);
        Variable<Long> spins = Variable.integer("spins", "1").scope(Scope.LOCAL).declareIn(registry);
        Handle first = registry.hold();
        Handle second = registry.hold();
        first.close();
        first.close();

        registry.set("spins", "2", Source.RUNTIME);
        assertThatThrownBy(() -> registry.set(NAME, "2", Source.API)).hasMessageContainingAll("read-only", "--mca");
        assertThat(List.of(spins.get(), ring.get())).containsExactly(2L, 1L);

        second.close();
        registry.set(NAME, "2", Source.API);
        assertThat(ring.get()).isEqualTo(2);
    }

    @Test
    void actionsRunOnlyWhenTheValueChanges() {
        Registry registry = new Registry(Settings.NONE);
        Variable<Long> ring = ring(registry);
        List<Long> seen = new ArrayList<>();
        Handle subscription = ring.onChange(() -> seen.add(ring.get()));
        registry.set(NAME, "1k", Source.RUNTIME);
        registry.set(NAME, "1024", Source.RUNTIME);
        assertThatThrownBy(() -> registry.set(NAME, "banana", Source.RUNTIME)).hasMessageContaining("banana");
        registry.override(NAME, "5").close();
        subscription.close();
        registry.set(NAME, "6", Source.RUNTIME);
        assertThat(seen).containsExactly(1024L, 5L, 1024L);
    }

    @Test
    void aCopyUnderOtherSettingsLeavesTheOriginalAlone() {
        Registry registry = new Registry(Settings.NONE);
        Variable<Long> ring = ring(registry);
        Registry copy = registry.with(Settings.NONE.withCommandLine("ring", "2k"));
        assertThat(copy.get(NAME).value()).isEqualTo(2048L);
        assertThat(ring.get()).isEqualTo(1);
    }
}
