// with: --level source | --level source --cc clang | --level source --arch i386
// says: `head` pointing to `head` in `main`
// says: which is `heap#1[0]`, is set to 7
// says: `make` returns `{a=1, b=2, c=3, d=4, e=5}`
// says: `sscanf` converts no value
// says: `fclose` closes the file
// never: `f` still points
// never: `t` goes from
// never: `k` is 2, so the condition is true and the loop goes on
#include <stdio.h>
#include <stdlib.h>
struct big { int a, b, c, d, e; };
struct big make(void) { return (struct big){1, 2, 3, 4, 5}; }
void clear(int **head) { *head = NULL; }
int main(void) {
    int *head = malloc(sizeof *head);
    *head = 7;
    free(head);
    clear(&head);
    struct big b = make();
    sscanf("x", "%d", &b.a);
    FILE *f = fopen("a.txt", "w");
    fclose(f);
    f = fopen("a.txt", "r");
    for (int i = 0; i < 2; i++) {
        int t;
        t = i;
    }
    int k = 0;
    while (1) {
        do {
            if (++k == 3)
                return 0;
        } while (k % 2);
    }
}
