int main(void) {
    int n = -1;
    unsigned u = n;
    unsigned char c = n;
    int back = u;
    return back + c;
}
