package dev.floe.engine.datatype;

import dev.floe.engine.datatype.Datatype.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** A random datatype beside its type map, which is spelt out byte by byte as the MPI standard defines it. */
final class Model {
    private static final List<Datatype> BASIC = List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.DOUBLE);

    final List<Long> bytes = new ArrayList<>();
    private final List<Long> lowerMarkers = new ArrayList<>();
    private final List<Long> upperMarkers = new ArrayList<>();
    private long alignment = 1;
    Datatype type;
    /** The calls that made it, in the prefix notation that mpi_pack.c reads. */
    String recipe;

    long low() {
        return bytes.stream().mapToLong(at -> at).min().orElse(0);
    }

    long high() {
        return bytes.stream().mapToLong(at -> at + 1).max().orElse(0);
    }

    long lower() {
        return lowerMarkers.stream().mapToLong(at -> at).min().orElse(low());
    }

    long extent() {
        long padded = Math.ceilDiv(high() - low(), alignment) * alignment;
        return upperMarkers.stream().mapToLong(at -> at).max().orElse(low() + padded) - lower();
    }

    /** The type map of several values, one extent apart. */
    Model times(long count) {
        Model all = new Model();
        all.place(this, 0, count);
        return all;
    }

    private void place(Model element, long offset, long count) {
        long extent = element.extent();
        for (long i = 0; i < count; i++) {
            long origin = offset + i * extent;
            for (long at : element.bytes) bytes.add(origin + at);
            for (long at : element.lowerMarkers) lowerMarkers.add(origin + at);
            for (long at : element.upperMarkers) upperMarkers.add(origin + at);
            alignment = Math.max(alignment, element.alignment);
        }
    }

    private void mark(long lower, long extent) {
        lowerMarkers.clear();
        upperMarkers.clear();
        lowerMarkers.add(lower);
        upperMarkers.add(lower + extent);
    }

    private Model made(Datatype made, Object... words) {
        type = made;
        StringBuilder text = new StringBuilder();
        for (Object word : words) {
            if (word instanceof long[] numbers)
                for (long number : numbers) text.append(number).append(' ');
            else text.append(word).append(' ');
        }
        recipe = text.toString().strip();
        return this;
    }

    /**
     * Makes random types. Tame ones keep to where MPI libraries agree with the standard and each other: no type is
     * empty, and byte offsets are multiples of 8.
     */
    record Maker(Random random, boolean tame) {
        Model make(int depth) {
            if (depth == 0) return basic();
            if (random.nextInt(4) == 0) return struct(depth);
            Model element = make(depth - 1);
            return switch (random.nextInt(7)) {
                case 0 -> contiguous(element);
                case 1, 2 -> vector(element, random.nextBoolean());
                case 3, 4 -> indexed(element, random.nextBoolean());
                case 5 -> subarray(element);
                default -> resized(element);
            };
        }

        private long count() {
            if (!tame && random.nextInt(12) == 0) return 0;
            return 1L + random.nextInt(random.nextInt(6) == 0 ? 12 : 3);
        }

        private long offset(boolean inBytes) {
            if (!inBytes) return random.nextInt(-6, 12);
            return tame ? 8L * random.nextInt(-6, 12) : random.nextInt(-40, 90);
        }

        private Model basic() {
            Datatype basic = BASIC.get(random.nextInt(BASIC.size()));
            Model model = new Model();
            LongStream.range(0, basic.size()).forEach(model.bytes::add);
            model.alignment = basic.size();
            return model.made(basic, "b", basic.size());
        }

        private Model contiguous(Model element) {
            long count = count();
            return element.times(count).made(Datatype.contiguous(count, element.type), "c", count, element.recipe);
        }

        private Model vector(Model element, boolean inBytes) {
            long count = count();
            long block = count();
            long stride = offset(inBytes);
            Model model = new Model();
            for (long i = 0; i < count; i++) model.place(element, i * stride * (inBytes ? 1 : element.extent()), block);
            Datatype type = inBytes
                    ? Datatype.hvector(count, block, stride, element.type)
                    : Datatype.vector(count, block, stride, element.type);
            return model.made(type, inBytes ? "V" : "v", count, block, stride, element.recipe);
        }

        private Model indexed(Model element, boolean inBytes) {
            int blocks = (int) count();
            long[] lengths = LongStream.generate(this::count).limit(blocks).toArray();
            long[] offsets =
                    LongStream.generate(() -> offset(inBytes)).limit(blocks).toArray();
            Model model = new Model();
            for (int i = 0; i < blocks; i++) {
                model.place(element, offsets[i] * (inBytes ? 1 : element.extent()), lengths[i]);
            }
            Datatype type = inBytes
                    ? Datatype.hindexed(lengths, offsets, element.type)
                    : Datatype.indexed(lengths, offsets, element.type);
            return model.made(type, inBytes ? "I" : "i", blocks, lengths, offsets, element.recipe);
        }

        private Model struct(int depth) {
            Model model = new Model();
            List<Field> fields = new ArrayList<>();
            StringBuilder members = new StringBuilder();
            for (long left = count(); left > 0; left--) {
                Model member = make(random.nextInt(depth));
                Field field = new Field("f" + fields.size(), offset(true), count(), member.type);
                model.place(member, field.offset(), field.count());
                fields.add(field);
                members.append(field.count() + " " + field.offset() + " " + member.recipe + " ");
            }
            return model.made(Datatype.struct(fields), "s", fields.size(), members);
        }

        private Model subarray(Model element) {
            int dimensions = 1 + random.nextInt(3);
            long[] subsizes = LongStream.generate(() -> Math.min(3, count()))
                    .limit(dimensions)
                    .toArray();
            long[] starts = random.longs(dimensions, 0, 3).toArray();
            long[] sizes = new long[dimensions];
            long total = 1;
            for (int i = 0; i < dimensions; i++) {
                sizes[i] = starts[i] + subsizes[i] + random.nextInt(2);
                total *= sizes[i];
            }
            Model model = new Model();
            for (long index = 0; index < total; index++) {
                boolean inside = true;
                long rest = index;
                for (int i = dimensions - 1; i >= 0; rest /= sizes[i--]) {
                    inside &= rest % sizes[i] >= starts[i] && rest % sizes[i] < starts[i] + subsizes[i];
                }
                if (inside) model.place(element, index * element.extent(), 1);
            }
            model.mark(0, total * element.extent());
            Datatype type = Datatype.subarray(sizes, subsizes, starts, element.type);
            return model.made(type, "a", dimensions, sizes, subsizes, starts, element.recipe);
        }

        private Model resized(Model element) {
            long lower = offset(true);
            long extent = tame ? 8 + Math.abs(offset(true)) : offset(true);
            Model model = element.times(1);
            model.mark(lower, extent);
            return model.made(Datatype.resized(element.type, lower, extent), "r", lower, extent, element.recipe);
        }
    }
}
