int main(void) {
    int a[2] = {3, 9}, largest;
    for (int i = 0; i < 2; i++)
        if (a[i] > largest) // BUG uninitialized-read: depends on `largest`
            largest = a[i];
    return 0;
}
