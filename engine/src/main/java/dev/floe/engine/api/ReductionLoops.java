package dev.floe.engine.api;

import dev.floe.engine.api.PrimitiveReduction.Operator;

/** The arithmetic of the built-in reductions. Each operator has a loop of its own, so that the JIT vectorises it. */
final class ReductionLoops {
    private ReductionLoops() {}

    static void combine(Operator operator, Object into, Object from, int count) {
        switch (into) {
            case double[] a -> doubles(operator, a, (double[]) from, count);
            case long[] a -> longs(operator, a, (long[]) from, count);
            case int[] a -> ints(operator, a, (int[]) from, count);
            case float[] a -> floats(operator, a, (float[]) from, count);
            case short[] a -> shorts(operator, a, (short[]) from, count);
            case char[] a -> chars(operator, a, (char[]) from, count);
            default -> bytes(operator, (byte[]) into, (byte[]) from, count);
        }
    }

    private static void doubles(Operator operator, double[] a, double[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
    }

    private static void longs(Operator operator, long[] a, long[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
        if (operator == Operator.AND) for (int i = 0; i < count; i++) a[i] = a[i] & b[i];
        if (operator == Operator.OR) for (int i = 0; i < count; i++) a[i] = a[i] | b[i];
        if (operator == Operator.XOR) for (int i = 0; i < count; i++) a[i] = a[i] ^ b[i];
    }

    private static void ints(Operator operator, int[] a, int[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
        if (operator == Operator.AND) for (int i = 0; i < count; i++) a[i] = a[i] & b[i];
        if (operator == Operator.OR) for (int i = 0; i < count; i++) a[i] = a[i] | b[i];
        if (operator == Operator.XOR) for (int i = 0; i < count; i++) a[i] = a[i] ^ b[i];
    }

    private static void floats(Operator operator, float[] a, float[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = a[i] + b[i];
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = a[i] * b[i];
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
    }

    private static void shorts(Operator operator, short[] a, short[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = (short) (a[i] + b[i]);
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = (short) (a[i] * b[i]);
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = (short) Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = (short) Math.max(a[i], b[i]);
        if (operator == Operator.AND) for (int i = 0; i < count; i++) a[i] = (short) (a[i] & b[i]);
        if (operator == Operator.OR) for (int i = 0; i < count; i++) a[i] = (short) (a[i] | b[i]);
        if (operator == Operator.XOR) for (int i = 0; i < count; i++) a[i] = (short) (a[i] ^ b[i]);
    }

    private static void chars(Operator operator, char[] a, char[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = (char) (a[i] + b[i]);
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = (char) (a[i] * b[i]);
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = (char) Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = (char) Math.max(a[i], b[i]);
        if (operator == Operator.AND) for (int i = 0; i < count; i++) a[i] = (char) (a[i] & b[i]);
        if (operator == Operator.OR) for (int i = 0; i < count; i++) a[i] = (char) (a[i] | b[i]);
        if (operator == Operator.XOR) for (int i = 0; i < count; i++) a[i] = (char) (a[i] ^ b[i]);
    }

    private static void bytes(Operator operator, byte[] a, byte[] b, int count) {
        if (operator == Operator.SUM) for (int i = 0; i < count; i++) a[i] = (byte) (a[i] + b[i]);
        if (operator == Operator.PRODUCT) for (int i = 0; i < count; i++) a[i] = (byte) (a[i] * b[i]);
        if (operator == Operator.MIN) for (int i = 0; i < count; i++) a[i] = (byte) Math.min(a[i], b[i]);
        if (operator == Operator.MAX) for (int i = 0; i < count; i++) a[i] = (byte) Math.max(a[i], b[i]);
        if (operator == Operator.AND) for (int i = 0; i < count; i++) a[i] = (byte) (a[i] & b[i]);
        if (operator == Operator.OR) for (int i = 0; i < count; i++) a[i] = (byte) (a[i] | b[i]);
        if (operator == Operator.XOR) for (int i = 0; i < count; i++) a[i] = (byte) (a[i] ^ b[i]);
    }
}
