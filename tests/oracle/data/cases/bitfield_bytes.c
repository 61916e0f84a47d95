struct header { unsigned kind : 8; unsigned flag : 1; };
int main(void) {
    struct header h;
    h.kind = 200;
    h.flag = 1;
    return h.kind == 200;
}
