#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct node *insert(struct node *head, int value) {
    if (head == NULL || value < head->value) {
        struct node *added = malloc(sizeof *added);
        added->value = value;
        added->next = head;
        return added;
    }
    head->next = insert(head->next, value);
    return head;
}

int length(const struct node *list) {
    return list ? 1 + length(list->next) : 0;
}

int main(void) {
    struct node *list = NULL;
    for (int i = 1; i <= 3; i++)
        list = insert(list, i * 7 % 5);
    printf("%d nodes\n", length(list));
    while (list != NULL) {
        struct node *next = list->next;
        free(list);
        list = next;
    }
    return 0;
}
