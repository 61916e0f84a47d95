int main(void) {
    int n = -7;
    int third = n / 3;
    int half = n / 2;
    return third + half;
}
