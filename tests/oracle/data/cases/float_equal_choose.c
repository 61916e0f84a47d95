int main(void) {
    int a = 1000;
    int b = a + 24;
    double x = 0.5;
    int same = x == 0.5;
    return same + b - 1025;
}
