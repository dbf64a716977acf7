/* A library with a mistake to debug: it stores through a pointer that leads nowhere. */

int poke(int *where, int value) {
    int doubled = value * 2;
    *where = doubled;
    return doubled;
}

int store(int value) { return poke((int *) 5, value) + 1; }
