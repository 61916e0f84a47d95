// stackstep: --entry 'spread(9, 4)'
int spread(int a, int b) {
    int sum = a + b;
    int difference = a - b;
    return sum * difference;
}
