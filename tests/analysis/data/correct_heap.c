/* Correct programs that use the heap and the library hard. They must raise no hazard. Some end with
 * blocks that are still in reach. */
#define _GNU_SOURCE
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define APART __attribute__((noinline))
#define container_of(p, type, member) ((type *)((char *)(p)-offsetof(type, member)))
#define BOTH(p) (p).x, (p).y

struct node { int key; char *name; struct node *left, *right; };
struct link { struct link *next; };
struct item { int value; struct link link; };
struct text { size_t length; char bytes[]; };
struct span { char *start; size_t length; };
struct wide { char *a, *b, *c; };
struct point { int x, y; };

static struct node *buckets[7], *tree;
static struct link *items;
static char *middle, *one_based, *past_end;
static _Thread_local char *per_thread;
static void *searched;
static volatile int three = 3;

APART static struct node *insert(struct node *root, int key) {
    if (!root) {
        root = calloc(1, sizeof *root);
        root->key = key;
    } else if (key < root->key) {
        root->left = insert(root->left, key);
    } else {
        root->right = insert(root->right, key);
    }
    return root;
}

APART static struct node *reverse(struct node *list) {
    struct node *done = NULL;
    while (list) {
        struct node *next = list->right;
        list->right = done;
        done = list;
        list = next;
    }
    return done;
}

APART static void structures(void) {
    for (int i = 0; i < 9; i++)
        tree = insert(tree, i * 5 % 9);
    char line[] = "the quick brown fox jumps over it";
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        unsigned hash = 5381;
        for (char *c = word; *c; c++)
            hash = hash * 33333333 + (unsigned char)toupper(*c);
        struct node *entry = malloc(sizeof *entry), **bucket = &buckets[hash % 7];
        *entry = (struct node){.name = strdup(word), .right = *bucket};
        *bucket = reverse(entry);
    }
    for (int i = 0; i < three; i++) {
        struct item *item = malloc(sizeof *item);
        item->value = i;
        item->link.next = items;
        items = &item->link;
    }
    struct item *first = container_of(items, struct item, link);
    items = items->next;
    free(first);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int by_text(const void *a, const void *b) { return strcmp(a, b); }

APART static char **read_lines(void) {
    FILE *file = fmemopen("pear\nfig\napple\nlime\nplum\n", 25, "r");
    char **lines = NULL, *line = NULL;
    size_t count = 0, size = 0;
    while (getline(&line, &size, file) > 0) {
        lines = realloc(lines, ++count * sizeof *lines);
        lines[count - 1] = strndup(line, strcspn(line, "\n"));
    }
    free(line);
    fclose(file);
    qsort(lines, count, sizeof *lines, by_name);
    return lines;
}

APART static struct span make_span(void) { return (struct span){strdup("span"), 4}; }
APART static struct wide make_wide(void) { return (struct wide){malloc(1), malloc(2), malloc(3)}; }
APART static char *second(struct wide w) { return free(w.a), free(w.c), w.b; }

APART static void odd_places(void) {
    static struct span kept;
    static char *from_struct, *printed, *scanned;
    static void *aligned;
    middle = (char *)malloc(32) + 16;
    one_based = (char *)malloc(32) - 1;
    past_end = (char *)malloc(32) + 32;
    per_thread = malloc(4);
    kept = make_span();
    from_struct = second(make_wide());
    if (asprintf(&printed, "%d", three) < 0 || posix_memalign(&aligned, 64, 64) ||
        sscanf("word", "%ms", &scanned) != 1)
        abort();
    putenv(strdup("KEPT=1"));
    tsearch(strdup("key"), &searched, by_text);
    setvbuf(stderr, malloc(64), _IOFBF, 64);
    *(char *)mmap(NULL, 100, PROT_WRITE | PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    printf("%s %s %d\n", kept.start, printed, from_struct && aligned && scanned);
}

APART static void disguises(void) {
    static uintptr_t scrambled, tagged;
    static char bytes[1 + sizeof(void *)];
    scrambled = ~(uintptr_t)malloc(8);
    tagged = (uintptr_t)malloc(8) | 1;
    void *p = malloc(8);
    for (size_t i = 0; i < sizeof p; i++)
        bytes[1 + i] = ((char *)&p)[i];
    printf("%d\n", scrambled && tagged && bytes[1 + three] != 1);
}

APART static void report(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

APART static double half(int n) { return n / 2.0; }

APART static void formats(void) {
    int i = three, n = 0;
    long big = -5;
    double d = 2.5;
    float f = 1.5f;
    short small = 0;
    unsigned char tiny = 255;
    char raw[3] = {'a', 'b', 'c'}, word[8], *gone = malloc(1);
    struct point p = {1, 2};
    union { int i; float f; double d; } u;
    enum { RED, GREEN } colour = RED;
    printf("%.3s %.*s %c %%\n", raw, i - 1, raw, raw[2]);
    printf("%d %d %d\n", BOTH(p), (int)d);
    printf("%f\n", half(i));
    printf("%f %d\n", fabs(d), i++);
    printf("%d %d\n", n = 4, i > 2 ? abs(i) : 0);
    printf("%ld %d %lld %zu %" PRIu64 "\n", (long)i, (int)big, 1LL, sizeof p, (uint64_t)i);
    printf("%2$s %1$d %3$*4$d\n", i, "two", 3, 4);
    printf("%x %llx %Lf %g\n", *(unsigned *)&f, *(long long *)&d, (long double)d, (double)i);
    printf("%ld %ld\n", ldiv(big, 2).quot, ldiv(big, 2).rem);
    n =
        printf("%d %s %f %d %d %d %d %d %f\n",
               i,
               i ? "yes" : "no",
               f, 1, 2, 3, small++, ++tiny, half(3));
    printf("%f %f %f %f %f %f %f %f %f %f\n", d, d, d, d, d, d, d, d, f, half(1));
    printf("spare\n", i);
    printf("%ld %f %d %d %td %s %d\n", i * big, i / 2.0 + f, tiny + small, i + 1 > big, raw + 2 - raw,
           "sum" + 1, &p.x == &i);
    printf("%ld %f %d %d %d\n", i + 1L, i * 1e3, i /* , big */, i-- - 1, p.x += big);
    word[0] = 'w';
    word[i % 2 + 1] = word[i % 2 + 2] = 0, word[1] = 0;
    printf("%d %d %d %s\n", i, n, i, word);
    free(gone);
    snprintf(NULL, 0, "%p", (void *)gone);
    sscanf("1 2 3 4.5 6.5 x word 1 7", "%hd %hhu %d %f %lf %c %7s %d %d%n", &small, &tiny, &p.y, &u.f,
           &d, raw, word, (int *)&colour, &u.i, &n);
    sscanf("1 2", "%*d %d", &p.x);
    report("%s %f\n", word, d);
    strncpy(word, raw, sizeof raw);
    printf("%d %zu\n", strncmp(raw, "abd", 3) < 0, strnlen(raw, 3));
    fwrite(raw, 1, sizeof raw, stdout);
}

APART static void copies(void) {
    struct large { int n[3000]; } *large = calloc(1, sizeof *large), *same = large;
    *large = *same;
    char text[32] = "abc", *end = text + 3;
    memcpy(text + 4, text, three + 1);
    memmove(text + 1, text, three);
    strcpy(text + 16, "tail");
    strcat(text, text + 16);
    sprintf(end + 20, "%s", text + 16);
    memcpy(text + sizeof text, text, three - 3);
    struct text *t = malloc(sizeof *t + three);
    memcpy(t->bytes, "xyz", t->length = three);
    struct { char c; int n; } padded, copy;
    padded.c = 1, padded.n = 2;
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof padded; i++)
        sum += ((unsigned char *)&copy)[i] = ((unsigned char *)&padded)[i];
    struct rgb { char r, g, b; } *pixel = calloc(1, sizeof *pixel), held = *pixel;
    printf("%c %d %d\n", t->bytes[2], copy.n, held.b);
    free(pixel), free(t), free(large), free(NULL), free(realloc(NULL, 1));
}

#define END(a) (a + 4)
#define LAST 4
static int low[4], high[4], grid[2][2], after_grid[2];

static int *low_end = low + 4;

APART static int *end_of_low(void) { return low + 4; }
APART static int before(const int *start, const int *end) { return start[0] + end[-1]; }

APART static void ends(void) {
    int a[4] = {0}, b[4] = {0};
    before(high, END(low));
    before(b, END(a));
    before(a, END(b));
    before(high,
           &low[LAST]);
    before(high, low_end);
    before(high, end_of_low());
    before(after_grid, grid[2]);
    const int *bounds[] = {
        low + 4,
        high,
    };
    before(bounds[1], bounds[0]);
}

APART static int leave(char *unused) { exit(unused != NULL); }

int main(int argc, char **argv) {
#ifdef LEAKS
    malloc(5);
#endif
    structures();
    char **lines = read_lines();
    struct span *literal = &(struct span){strdup("literal"), 7};
    char *rows[three];
    for (int i = 0; i < three; i++)
        rows[i] = malloc(2);
    odd_places();
    formats();
    copies();
    ends();
    printf("%s %s %d\n", lines[0], literal->start, rows[0] != rows[1]);
#ifdef DISGUISES
    disguises();
#endif
#ifdef EXITS
    printf("%p %d %p", malloc(1), leave(NULL), malloc(1));
#endif
    return 0;
}
