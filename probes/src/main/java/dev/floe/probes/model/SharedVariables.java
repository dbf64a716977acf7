package dev.floe.probes.model;

import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.state.RowImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** A watched rank has half a megabyte of variables, nearly all like the others'. Only what differs is saved or sent. */
public final class SharedVariables {
    private SharedVariables() {}

    public static List<Reading> shrink(List<Reading> readings) {
        Map<List<String>, Integer> firstWithNames = new HashMap<>();
        List<Reading> shrunk = new ArrayList<>();
        for (Reading reading : readings) {
            List<RowImage> own = rows(reading);
            Integer first = own.isEmpty() || !new ProcessState(reading).isNative()
                    ? null
                    : firstWithNames.putIfAbsent(
                            own.stream().map(SharedVariables::name).toList(), shrunk.size());
            if (first == null) {
                shrunk.add(reading);
                continue;
            }
            List<RowImage> base = rows(readings.get(first));
            List<RowImage> kept = new ArrayList<>(List.of(RowImage.EMPTY.with(VariableSchema.SAME_AS, first)));
            for (int i = 0; i < own.size(); i++) {
                if (!own.get(i).equals(base.get(i))) kept.add(own.get(i));
            }
            shrunk.add(reading.withTable(VariableSchema.TABLE, kept));
        }
        return shrunk;
    }

    public static List<Reading> expand(List<Reading> readings) {
        List<Reading> whole = new ArrayList<>();
        for (Reading reading : readings) {
            List<RowImage> own = rows(reading);
            OptionalLong first =
                    own.isEmpty() ? OptionalLong.empty() : own.getFirst().known(VariableSchema.SAME_AS);
            if (first.isEmpty()) {
                whole.add(reading);
                continue;
            }
            Map<String, RowImage> byName = new LinkedHashMap<>();
            if (first.getAsLong() >= 0 && first.getAsLong() < whole.size())
                rows(whole.get((int) first.getAsLong())).forEach(row -> byName.put(name(row), row));
            own.subList(1, own.size()).forEach(row -> byName.put(name(row), row));
            whole.add(reading.withTable(VariableSchema.TABLE, List.copyOf(byName.values())));
        }
        return whole;
    }

    private static List<RowImage> rows(Reading reading) {
        return reading.image().table(VariableSchema.TABLE).rows();
    }

    private static String name(RowImage row) {
        return row.text(VariableSchema.NAME);
    }
}
