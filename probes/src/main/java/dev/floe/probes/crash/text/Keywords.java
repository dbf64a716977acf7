package dev.floe.probes.crash.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Finds many keywords in one pass, at one table look-up per character (Aho-Corasick). White space is ignored, so that
 * wrapping hides nothing, and a digit stands for any digit.
 */
public final class Keywords {
    public static final int START = 0;
    private static final int ALPHABET = 128;

    private final int[] next;
    private final List<List<Integer>> ending = new ArrayList<>();
    private final boolean[] accepts;
    private final List<String> words;

    public Keywords(List<String> keywords) {
        words = keywords.stream()
                .map(word -> word.replace(" ", "").replaceAll("\\d", "0"))
                .toList();
        next = new int[(words.stream().mapToInt(String::length).sum() + 1) * ALPHABET];
        ending.add(new ArrayList<>());
        for (int word = 0; word < words.size(); word++) insert(word);
        link();
        accepts = new boolean[ending.size()];
        for (int state = 0; state < accepts.length; state++) {
            accepts[state] = !ending.get(state).isEmpty();
            for (int digit = '1'; digit <= '9'; digit++) next[state * ALPHABET + digit] = step(state, '0');
            for (int blank = 0; blank <= ' '; blank++) next[state * ALPHABET + blank] = state;
        }
    }

    private void insert(int word) {
        int state = START;
        for (int i = 0; i < words.get(word).length(); i++) {
            int slot = state * ALPHABET + words.get(word).charAt(i);
            if (next[slot] == START) {
                next[slot] = ending.size();
                ending.add(new ArrayList<>());
            }
            state = next[slot];
        }
        ending.get(state).add(word);
    }

    private void link() {
        int[] fallback = new int[ending.size()];
        Deque<Integer> queue = new ArrayDeque<>(List.of(START));
        while (!queue.isEmpty()) {
            int state = queue.removeFirst();
            for (char c = 0; c < ALPHABET; c++) {
                int child = step(state, c);
                int shorter = state == START ? START : step(fallback[state], c);
                if (child == START) {
                    next[state * ALPHABET + c] = shorter;
                } else {
                    fallback[child] = shorter;
                    ending.get(child).addAll(ending.get(shorter));
                    queue.addLast(child);
                }
            }
        }
    }

    public int size() {
        return words.size();
    }

    public int step(int state, char c) {
        return c < ALPHABET ? next[state * ALPHABET + c] : state;
    }

    public boolean accepts(int state) {
        return accepts[state];
    }

    /** The numbers of the keywords that end in this state. */
    public List<Integer> endingIn(int state) {
        return ending.get(state);
    }

    /** Where a keyword begins, given the position of its last character. */
    public int startOf(int word, String text, int last) {
        int position = last + 1;
        for (int left = words.get(word).length(); left > 0; ) {
            char c = text.charAt(--position);
            if (c > ' ' && c < ALPHABET) left--;
        }
        return position;
    }
}
