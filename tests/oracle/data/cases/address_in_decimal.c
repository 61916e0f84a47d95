struct item { int id, count, price, weight; };
struct item stock[4];
int main(void) {
    int i = 2;
    stock[i].id = 7;
    struct item local[i];
    local[1].id = 3;
    int j = 1;
    return local[j].id;
}
