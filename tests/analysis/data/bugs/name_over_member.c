#include <string.h>

struct person {
    char name[8];
    int age;
};

int main(void) {
    struct person p;
    p.age = 20;
    strcpy(p.name, "Alexandria"); // BUG out-of-bounds-write: 11 bytes into the 8 of `p.name`, over `p.age`
    return p.age;
}
