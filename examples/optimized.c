// stackstep: --title '-O0 beside -O2' --no-primer --entry 'spread(9, 4)' --compare '-O2'
//: Without optimization every variable gets a slot, and every statement goes through memory. With
//: it, this function needs no frame at all.

int spread(int a, int b) {
    int sum = a + b;
    int difference = a - b;
    return sum * difference;
}
