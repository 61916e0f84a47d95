// with: -O2 --entry 'spread(9, 4)' --steps 1
// says: In C: `int sum = a + b;`
int spread(int a, int b) {
    int sum = a + b;
    int difference = a - b;
    return sum * difference;
}
