package dev.floe.engine.memory.cache;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Address ranges, which may overlap. It is a treap whose nodes never change, so any number of threads search it without
 * a lock while one thread at a time adds and removes.
 */
public final class IntervalTree<T extends IntervalTree.Interval> {
    /** The addresses from {@code start} up to, but without, {@code end}. */
    public interface Interval {
        long start();

        long end();

        /** Tells intervals of one start apart. */
        long serial();
    }

    private record Node<T extends Interval>(
            T value,
            int priority,
            @Nullable Node<T> left,
            @Nullable Node<T> right,
            long lastEnd) {
        Node<T> with(@Nullable Node<T> newLeft, @Nullable Node<T> newRight) {
            long last = value.end();
            if (newLeft != null) last = Math.max(last, newLeft.lastEnd);
            if (newRight != null) last = Math.max(last, newRight.lastEnd);
            return new Node<>(value, priority, newLeft, newRight, last);
        }
    }

    private volatile @Nullable Node<T> root;

    public synchronized void add(T value) {
        root = add(root, new Node<>(value, ThreadLocalRandom.current().nextInt(), null, null, value.end()));
    }

    public synchronized void remove(T value) {
        root = remove(root, value);
    }

    /** Finds an interval that holds the whole range and passes the test, without allocating. */
    <A> @Nullable T findCovering(long start, long end, BiPredicate<T, A> test, A argument) {
        return findCovering(root, start, end, test, argument);
    }

    /** The intervals that share a byte with the range, in the order of their starts. */
    public List<T> overlapping(long start, long end) {
        List<T> found = new ArrayList<>();
        if (start < end) collect(root, start, end, found);
        return found;
    }

    private Node<T> add(@Nullable Node<T> node, Node<T> leaf) {
        if (node == null) return leaf;
        if (compare(leaf.value, node.value) < 0) {
            Node<T> left = add(node.left, leaf);
            if (left.priority <= node.priority) return node.with(left, node.right);
            return left.with(left.left, node.with(left.right, node.right));
        }
        Node<T> right = add(node.right, leaf);
        if (right.priority <= node.priority) return node.with(node.left, right);
        return right.with(node.with(node.left, right.left), right.right);
    }

    private @Nullable Node<T> remove(@Nullable Node<T> node, T value) {
        if (node == null) return null;
        int order = compare(value, node.value);
        if (order == 0) return join(node.left, node.right);
        return order < 0
                ? node.with(remove(node.left, value), node.right)
                : node.with(node.left, remove(node.right, value));
    }

    private @Nullable Node<T> join(@Nullable Node<T> low, @Nullable Node<T> high) {
        if (low == null) return high;
        if (high == null) return low;
        return low.priority > high.priority
                ? low.with(low.left, join(low.right, high))
                : high.with(join(low, high.left), high.right);
    }

    private <A> @Nullable T findCovering(
            @Nullable Node<T> node, long start, long end, BiPredicate<T, A> test, A argument) {
        if (node == null || node.lastEnd < end) return null;
        if (node.value.start() <= start) {
            if (node.value.end() >= end && test.test(node.value, argument)) return node.value;
            T later = findCovering(node.right, start, end, test, argument);
            if (later != null) return later;
        }
        return findCovering(node.left, start, end, test, argument);
    }

    private void collect(@Nullable Node<T> node, long start, long end, List<T> found) {
        if (node == null || node.lastEnd <= start) return;
        collect(node.left, start, end, found);
        if (node.value.start() >= end) return;
        if (node.value.end() > start) found.add(node.value);
        collect(node.right, start, end, found);
    }

    private static int compare(Interval a, Interval b) {
        return a.start() != b.start() ? Long.compare(a.start(), b.start()) : Long.compare(a.serial(), b.serial());
    }
}
