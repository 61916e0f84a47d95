/* Each `fact` array is what the compiler itself says of the global before it: size and alignment. */
#include <stdbool.h>
#include <stdint.h>

struct node;
struct list {
    struct node *head;
};
struct node {
    struct list children;
    double weight;
};
typedef struct {
    char tag;
    unsigned low : 3, : 0;
    int high : 11;
    union {
        short half;
        long long whole;
    };
} Packet;
struct __attribute__((packed)) tight {
    char a;
    int b;
};
enum sign { MINUS = -1, PLUS = 200 };

#define GLOBAL(declaration, name)                                                                  \
    declaration;                                                                                   \
    const unsigned name##_fact[2] = {sizeof name, _Alignof(__typeof__(name))}

GLOBAL(struct list list, list);
GLOBAL(struct node nodes[2], nodes);
GLOBAL(Packet packet, packet);
GLOBAL(struct tight tight, tight);
GLOBAL(enum sign sign, sign);
GLOBAL(int grid[2][200], grid);
GLOBAL(int (*row)[200], row);
GLOBAL(const char *const *words, words);
GLOBAL(long (*handlers[2])(int, char *, ...), handlers);
GLOBAL(unsigned long count, count);
GLOBAL(uint8_t byte, byte);
GLOBAL(bool flag, flag);
GLOBAL(long double wide, wide);
GLOBAL(double _Complex wave, wave);

int main(void) {
    static int calls;
    int outer = 1;
    {
        int outer = 2;
        calls += outer;
    }
    return outer;
}
