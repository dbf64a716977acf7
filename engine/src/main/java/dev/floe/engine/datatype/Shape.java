package dev.floe.engine.datatype;

import dev.floe.engine.datatype.Datatype.Field;
import java.util.List;

/** A datatype as the user built it, in the four forms that all factories come down to. Errors are worded from it. */
sealed interface Shape {
    Bounds measure();

    /** Needs no overflow checks once {@link #measure} has succeeded. */
    Plan.Placed compile();

    record Value(long size, long alignment) implements Shape {
        @Override
        public Bounds measure() {
            return Bounds.ofValue(size, alignment);
        }

        @Override
        public Plan.Placed compile() {
            return new Plan.Placed(0, new Run(size));
        }
    }

    record Moved(long offset, Datatype type) implements Shape {
        @Override
        public Bounds measure() {
            return type.bounds.moved(offset);
        }

        @Override
        public Plan.Placed compile() {
            return new Plan.Placed(offset + type.plan.offset(), type.plan.plan());
        }
    }

    record Repeated(long count, long stride, Datatype element) implements Shape {
        @Override
        public Bounds measure() {
            return element.bounds.repeated(count, stride);
        }

        @Override
        public Plan.Placed compile() {
            return new Plan.Placed(element.plan.offset(), Loop.of(count, stride, element.plan.plan()));
        }
    }

    record Listed(List<Field> fields) implements Shape {
        static Repeated values(Field field) {
            return new Repeated(field.count(), field.type().extent(), field.type());
        }

        @Override
        public Bounds measure() {
            Bounds all = Bounds.EMPTY;
            for (Field field : fields) all = all.with(values(field).measure().moved(field.offset()));
            return all;
        }

        @Override
        public Plan.Placed compile() {
            Sequence.Builder steps = new Sequence.Builder();
            for (Field field : fields) {
                Plan.Placed values = values(field).compile();
                steps.add(field.offset() + values.offset(), values.plan());
            }
            return steps.build();
        }
    }
}
