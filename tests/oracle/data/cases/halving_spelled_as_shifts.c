int main(void) {
    int a[4] = {1, 2, 3, 4};
    int n = 4;
    if (a[n / 2] < a[0])
        return 1;
    int mid = n / 2;
    return mid;
}
