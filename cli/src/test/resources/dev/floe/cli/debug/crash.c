#include <stdlib.h>

int poke(int *where, int value) {
    int doubled = value * 2;
    *where = doubled;
    return doubled;
}

int store(int value) { return poke((int *) 5, value) + 1; }

int give_up(int value) { abort(); }

int pong(int depth);

int ping(int depth) { return pong(depth + 1) + 1; }

int pong(int depth) { return ping(depth + 1) + 1; }
