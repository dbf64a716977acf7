package dev.floe.engine.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.component.ComponentRows;
import dev.floe.engine.component.Framework;
import dev.floe.engine.component.VariableTable;
import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.spi.Component;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.tool.internal.ToolInterface;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Selection;
import dev.floe.engine.variable.Variable;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ControlVariableTest {
    private static final Variable<Selection> GADGET =
            Variable.selection("gadget", "").help("Which gadgets.").declare();
    private static final Variable<Long> SIZE =
            Variable.size("gadget_size", "1k").help("How large.").declare();
    private static final Variable<Duration> PAUSE = Variable.time("gadget_pause", "1ms")
            .scope(Scope.LOCAL)
            .synonym("gadget_rest")
            .help("How long.")
            .declare();
    private static final Variable<String> LABEL =
            Variable.text("gadget_red_label", "cherry").help("What it says.").declare();

    record Gadget(String name, int priority) implements Component {}

    private static Framework<Gadget> openGadgets() {
        Framework<Gadget> framework = new Framework<>("gadget", GADGET);
        framework.register(new Gadget("red", 1));
        framework.open(_ -> () -> {});
        return framework;
    }

    private static RowImage row(TableSchema table, String name) {
        return StateReader.read(StateFile.current().path()).table(table).rows().stream()
                .filter(row -> name.equals(row.values().get("name")))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aVariableDescribesItself() {
        try (Tools tools = ToolInterface.open()) {
            ControlVariable strict = tools.controlVariable("mca_strict");
            assertThat(List.of(strict.type(), strict.level(), strict.defaultValue(), strict.allowedWords()))
                    .isEqualTo(List.of("flag", 2, "false", List.of("false", "true")));
            assertThat(strict.isWritableAtRunTime()).isFalse();
            ControlVariable pause = tools.controlVariable("gadget_pause");
            assertThat(pause.help()).isEqualTo("How long.");
            assertThat(pause.allowed()).startsWith("a time");
            assertThat(pause.isWritableAtRunTime()).isTrue();
        }
    }

    @Test
    void aWriteReachesTheEngineAndTheStateFileWithinItsScope() {
        VariableTable.publish();
        try (Tools tools = ToolInterface.open();
                var _ = Registry.global().hold()) {
            ControlVariable pause = tools.controlVariable("gadget_rest");
            pause.write("2s");
            assertThat(PAUSE.get()).isEqualTo(Duration.ofSeconds(2));
            assertThat(pause.readLong()).isEqualTo(2_000_000_000L);
            assertThat(pause.origin()).startsWith("set (").contains("ControlVariableTest.java:");
            assertThat(row(VariableSchema.TABLE, "gadget_pause").values())
                    .containsEntry("value", "2s")
                    .containsEntry("source", "set")
                    .containsEntry("shadowed", "1ms [from default]");

            assertThatThrownBy(() -> tools.controlVariable("gadget_size").write("2k"))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("read-only");
            assertThat(SIZE.get()).isEqualTo(1024);
            assertThatThrownBy(() -> tools.controlVariable("gadget_sise")).hasMessageContaining("gadget_size?");
        }
    }

    @Test
    void aClosedComponentsVariableKeepsItsIndexAndItsValue() {
        ComponentRows.publish();
        try (Tools tools = ToolInterface.open()) {
            ControlVariable label = tools.controlVariable(LABEL.name());
            Framework<Gadget> first = openGadgets();
            openGadgets().close();
            assertThat(label.read()).isEqualTo("cherry");
            assertThat(row(ComponentSchema.TABLE, "red").text(ComponentSchema.STATE))
                    .isEqualTo("open");

            first.close();
            assertThat(label.isValid()).isFalse();
            assertThatThrownBy(label::read)
                    .isInstanceOf(StaleHandleException.class)
                    .hasMessageContainingAll("gadget_red_label is no longer valid", "ControlVariableTest.java:");
            assertThat(label.lastValue()).isEqualTo("cherry");
            assertThat(tools.controlVariables().get(label.index())).isEqualTo(label);
            assertThat(tools.controlVariable("gadget_size").isValid()).isTrue();
            assertThat(row(ComponentSchema.TABLE, "red").text(ComponentSchema.STATE))
                    .isEqualTo("closed");

            try (var _ = openGadgets()) {
                assertThat(label.read()).isEqualTo("cherry");
            }
        }
    }

    @Test
    void handlesLastUntilTheLastOpeningCloses() {
        Tools first = ToolInterface.open();
        Tools second = ToolInterface.open();
        ControlVariable size = first.controlVariable("gadget_size");
        first.close();
        first.close();
        assertThat(size.read()).isEqualTo("1k");
        assertThatThrownBy(first::categories).isInstanceOf(StaleHandleException.class);

        second.close();
        try (Tools third = ToolInterface.open()) {
            assertThatThrownBy(size::read)
                    .hasMessageContainingAll("gadget_size", "tool interface was closed by", "handlesLast");
            assertThat(third.controlVariables().get(size.index()).read()).isEqualTo("1k");
        }
    }

    @Test
    void categoriesNestComponentsInFrameworks() {
        try (Tools tools = ToolInterface.open();
                var _ = openGadgets()) {
            Category gadget = tools.categories().stream()
                    .filter(category -> category.name().equals("gadget"))
                    .findFirst()
                    .orElseThrow();
            assertThat(gadget.controlVariables())
                    .extracting(ToolItem::name)
                    .containsExactly("gadget", "gadget_size", "gadget_pause", "gadget_red_label");
            List<Category> components = gadget.subcategories();
            assertThat(components).extracting(ToolItem::name).containsExactly("gadget_red");
            assertThat(components.getFirst().controlVariables())
                    .extracting(ToolItem::name)
                    .containsExactly("gadget_red_label");
        }
    }
}
