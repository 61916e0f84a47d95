/* Correct code that looks suspicious. It must raise no hazard, however it is built. */
#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define APART __attribute__((noinline))

struct holes {
    char tag;
    long n;
    short s;
};
struct bits {
    unsigned a : 3, b : 5, c : 13;
    int d : 4;
};
struct node {
    struct node *next;
    int value;
};
struct tail {
    int count;
    char text[];
};

static int first[4], second[4];
static char sieve[5000000];
static jmp_buf landing;
static volatile int sink, four = 4;

APART static struct holes copy_holes(struct holes in) {
    struct holes out;
    out = in;
    memcpy(&in, &out, sizeof in);
    return in;
}

APART static void holes_and_bits(void) {
    struct holes h;
    h.tag = 1, h.n = 2, h.s = 3;
    sink = copy_holes(h).s == 3;
    struct bits f, g;
    f.b = four;
    g = f;
    if (g.b == 4 && f.b > 2)
        f.d = -1;
    if (f.d < 0)
        sink = f.b;
    long double wide = four;
    if (wide > 1)
        sink = 1;
}

APART static void fill_backward(int *end, int count) {
    while (count--)
        *--end = count;
}

APART static void copy_ints(int *to, const int *from, int count) {
    for (int i = 0; i < count; i++)
        to[i] = from[i] + 1;
}

APART static void one_past_the_end(void) {
    int a[4], b[4], x = 0, y = 0;
    int *end = &a[4];
    end[-1] = 1;
    fill_backward(a + 4, four);
    fill_backward(b + 4, four);
    fill_backward(&x + 1, 1);
    fill_backward(&y + 1, 1);
    fill_backward(first + 4, four);
    fill_backward(second + 4, four);
    for (long i = 1; i <= 4; i++)
        a[i - 1] = *(b + i - 1) = first[i - 1] = second[i + -1] = 0;
    for (long i = -4; i < 0; i++)
        a[i + 4] = (b + 4)[i] = first[i + 4] = (second + 4)[i] = 2;
    for (long i = 4; i < 8; i++)
        a[i - 4] = b[i - 4] = first[i - 4] = second[i - 4] = *(a + i - 4)  = 3;
    for (int i = 4; i < 8; i++)
        a[i - 4] = b[i - 4] = first[i - 4] = second[i - 4] = a[i + -4] = b[i + -4] = 3;
    for (long i = 4; i < 8; i++)
        a[i + -4] = b[i + -4] = first[i + -4] = second[i + -4] = 3;
    copy_ints(a, b, four);
    sink = a[0] + x + y;
}

APART static void nested_arrays(void) {
    char top[16], grid[4][4], under[16];
    struct holes list[4];
    int large[3000], after = 0, *p = &after;
    for (int i = 0; i < four; i++) {
        for (int j = 0; j < four; j++)
            top[4 * i + j] = grid[i][j] = under[4 * i + j] = 1;
        list[i].s = large[i * 900] = 1;
    }
    *p = top[3] + grid[1][1] + under[2] + list[2].s + large[900];
    for (long i = 0x403000; i < 0x405000; i += 16 * four)
        sieve[i] = 1;
}

APART static int add_up(int count, ...) {
    va_list list;
    va_start(list, count);
    double total = 0;
    while (count--) {
        total += va_arg(list, int);
        total += va_arg(list, double);
    }
    va_end(list);
    return (int)total;
}

APART static void heap(void) {
    int *v = malloc(2 * sizeof *v), *zeros = calloc(4, sizeof *zeros);
    v[0] = 1;
    v = realloc(v, 400 * sizeof *v);
    v[399] = zeros[3];
    if (v[0] && !v[399])
        copy_ints(v + 1, zeros, four);
    struct tail *t = malloc(sizeof *t + 6);
    strcpy(t->text, "hello");
    char *again = strdup(t->text);
    free(t);
    t = malloc(sizeof *t + 6);
    t->text[5] = again[4];
    struct node *link = malloc(sizeof *link);
    int *inner = &link->value;
    ((struct node *)((char *)inner - sizeof link))->next = NULL;
    printf("%p\n", (void *)NULL);
    free(link), free(t), free(again), free(zeros), free(v);
}

static int compare(const void *a, const void *b) {
    int *x = *(int *const *)a, *y = *(int *const *)b;
    return (*x)++, (*x)--, *x - *y;
}

APART static void library(void) {
    int a, b, c = 1, *order[] = {&a, &b, &c};
    char word[8], line[32], *rest;
    sscanf("3 2 word", "%d %d %7s", &a, &b, word);
    qsort(order, 3, sizeof *order, compare);
    *order[0] = *order[2];
    snprintf(line, sizeof line, "%s %d", word, c);
    *strchr(line, ' ') = '\0';
    strtol(line, &rest, 10);
    *rest = 'W';
    char exact[16], next[16];
    strcpy(exact, "fifteen letters");
    strcpy(next, "fifteen letters");
    char part[8];
    part[0] = 'a', part[1] = 'b';
    printf("%.2s %s\n", part, strcat(line, "!"));
    time_t now = 0;
    struct tm when;
    if (gmtime_r(&now, &when)->tm_year == 70 && div(c, 2).rem)
        sink = when.tm_mday;
}

APART static void blocks_and_run_time_sizes(void) {
    for (int round = 1; round <= 2; round++) {
        int grid[round][four];
        char *bytes = alloca(round);
        bytes[round - 1] = grid[round - 1][3] = 1;
        sink = bytes[round - 1] ? grid[round - 1][3] : 0;
    }
    {
        int small[10];
        fill_backward(small + 10, 10);
    }
    {
        int big[40];
        fill_backward(big + 40, 40);
        memset((int[50]){0}, 1, four * 50);
    }
    __sync_synchronize();
}

APART static void leap(int depth) {
    char local[8];
    if (depth)
        leap(depth - 1);
    strcpy(local, "x");
    longjmp(landing, local[0]);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_signo == number)
        sink = number;
}

static void at_exit(void) {
    int last[2] = {1, 2};
    sink = last[four & 1];
}

/* gcc calls a leaf of its own without aligning the stack. */
APART static int leaf(int n) {
    return n + 1;
}

APART static int unaligned_caller(int n) {
    return leaf(n) + leaf(n + 1);
}

int main(void) {
    holes_and_bits();
    one_past_the_end();
    nested_arrays();
    sink = add_up(7, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5);
    heap();
    library();
    blocks_and_run_time_sizes();
    int kept[2] = {0, 0}, *volatile p = kept;
    if (!setjmp(landing))
        leap(2);
    p[1] = unaligned_caller(four);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, 0);
    raise(SIGUSR1);
    atexit(at_exit);
    return p[1];
}
