#include <stdio.h>
#include <string.h>

struct point {
    int x, y;
};

struct student {
    char name[12];
    int marks[2];
    struct point seat;
};

struct point midpoint(struct point a, struct point b) {
    struct point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    return middle;
}

struct student enrol(const char *name, int first, int second) {
    struct student s = {.marks = {first, second}, .seat = {first / 10, second / 10}};
    strcpy(s.name, name);
    return s;
}

int total(const struct student *s) {
    return s->marks[0] + s->marks[1];
}

int main(void) {
    struct student class[2];
    class[0] = enrol("Ada", 91, 78);
    class[1] = enrol("Alan", 84, 88);
    int best = 0;
    for (int i = 1; i < 2; i++)
        if (total(&class[i]) > total(&class[best]))
            best = i;
    struct point between = midpoint(class[0].seat, class[1].seat);
    printf("%s %d\n", class[best].name, between.x);
    return 0;
}
