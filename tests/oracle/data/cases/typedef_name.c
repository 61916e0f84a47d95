typedef char print_t;
typedef char letter;
int main(void) {
    print_t p = 'k';
    letter q = 'k';
    return p - q;
}
