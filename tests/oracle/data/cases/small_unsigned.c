int main(void) {
    unsigned char u = 199;
    u++;
    unsigned short w = 40000;
    w += 2;
    return u == 200 && w == 40002 ? 0 : 1;
}
