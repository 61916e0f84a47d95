// with: --arch arm -O2 | --arch arm64 -O2
// says: The same instruction moves
// says: up by 4 bytes
// with: --arch arm
// never: The same instruction moves
int list[4] = {3, 2, 1, 0};
int main(void) {
    int sum = 0;
    for (int *at = list; *at; at++)
        sum += *at;
    return sum;
}
