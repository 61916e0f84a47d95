#include <string.h>

struct header {
    unsigned kind : 8;
    unsigned flag : 1;
    int offset : 5;
};

struct item {
    int id, count, price;
} stock[3];

__attribute__((noinline)) int digits(int n) {
    int sum = 0;
    while (n != 0) {
        if (n % 2 == 0)
            sum += n % 10;
        else
            sum -= 1;
        n /= 10;
    }
    return sum;
}

__attribute__((noinline)) int unpack(struct header *h, int offset) {
    h->offset = offset;
    if (h->flag == 0)
        return 0;
    return h->offset + h->kind;
}

int main(void) {
    struct header packet = {0};
    char word[] = "hello, world";
    packet.kind = 200;
    packet.flag = 1;
    for (int i = 1; i < 2; i++) {
        stock[i].count = digits(-47);
        if (stock[i].count > 0)
            break;
        if (i == 1)
            stock[i].id = 7;
    }
    return unpack(&packet, -3) > 0 && strlen(word) > strlen(word + 4);
}
