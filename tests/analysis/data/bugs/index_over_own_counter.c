struct stack {
    int items[2];
    int top;
};

static void push(struct stack *s, int value) {
    s->items[s->top++] = value; // BUG out-of-bounds-write: wrote `s.items[2]`
}

int main(void) {
    struct stack s = {{0}, 0};
    for (int i = 0; i < 3; i++)
        push(&s, 10 * i);
    return s.top;
}
