int main(void) {
    int a = 4, b = 20;
    int *p = &b;
    int **pp = &p;
    *pp = &a;
    return 0;
}
