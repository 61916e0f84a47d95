struct point {
    int x, y;
};

int main(void) {
    struct point path[2];
    for (int i = 0; i <= 2; i++)
        path[i].y = i; // BUG out-of-bounds-write: wrote `path[2].y`, past the end of
    return path[0].y;
}
