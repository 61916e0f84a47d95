/* Correct C that looks, in machine code or to a sanitizer, like an overflow or a stray index. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct old_text {
    int length;
    char text[1];
};

struct padded_text {
    int length;
    char text[4];
};

struct new_text {
    int length;
    char text[];
};

struct node {
    int keys[2];
    int link;
};

static int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
static int *after_table;

static int flexible_members(void) {
    struct old_text *old = malloc(sizeof *old + 8);
    struct padded_text *padded = malloc(sizeof *padded + 8);
    struct new_text *new = malloc(sizeof *new + 8);
    union {
        struct old_text header;
        char room[16];
    } local;
    for (int i = 0; i < 8; i++)
        local.header.text[i] = old->text[i] = padded->text[i] = new->text[i] = (char)i;
    int sum = local.header.text[6] + old->text[7] + padded->text[old->text[7]] + new->text[7];
    free(old);
    free(padded);
    free(new);
    return sum;
}

static int ends(void) {
    int *end;
    int m[2][2] = {{1, 2}, {3, 4}};
    int *p, sum = 0;
    struct node nodes[2] = {0};
    int *last = &nodes[2].keys[0];
    end = &m[2][0];
    for (p = &m[0][0]; p < &m[2][0]; p++) sum += *p;
    for (p = m[1]; p != &m[1][2]; p++) sum += *p;
    after_table = &table[2][0];
    return sum + end[-1] + after_table[-1] + last[-1];
}

static int bytes(void) {
    struct node n;
    int m[2][2], sum = 0;
    memset(&n, 1, sizeof n);
    memset(m[0], 1, sizeof m);
    for (size_t i = 0; i < sizeof n; i++)
        sum += ((char *)&n)[i] + ((unsigned char *)m)[i];
    struct node *whole = (struct node *)((char *)&n.link - offsetof(struct node, link));
    return sum + whole->keys[1] + ((int *)m)[3];
}

static unsigned wrapping(int large, int count) {
    unsigned hash = INT_MAX;
    uint64_t wide = INT64_MAX;
    signed char small = SCHAR_MAX;
    short medium = SHRT_MAX;
    int checked;
    hash++;
    hash = hash * 31 + (unsigned)large * 3 - 7;
    wide = -(wide + 1) * 5;
    small++;
    medium += 2;
    hash ^= hash << count | hash >> (32 - count) | 1u << 31 | (unsigned)(1ULL << (count + 32));
    hash += (unsigned)__builtin_add_overflow(large, large, &checked);
    return hash + (unsigned)(large / 7 + large % 10 + (large - large) + small + medium) +
           (unsigned)((long long)large * large) + (unsigned)wide;
}

static int *nothing(int *p) {
    static int kept;
    return p ? &kept : NULL;
}

int main(void) {
    volatile unsigned sink = (unsigned)(flexible_members() + ends() + bytes());
    sink += wrapping(INT_MAX, 5);
    return nothing(NULL) != NULL;
}
