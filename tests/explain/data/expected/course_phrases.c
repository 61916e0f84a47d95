// with: --cc gcc | --cc clang | --arch arm64 | --arch riscv64
// says: `count[word[1] - 'a']`
// never: - 97]
// says: `(unsigned int)n / 3`
// never: (unsigned short)
// says: Store `i` (1) in `row[i]`, which is `row[1]`
// says: Jump to a later part of this line
// with: --cc clang
// says: Store `s.age + 1` (7) in `s.age`, which is `main`'s `ann.age`
// with: --cc gcc | --arch arm | --arch mips --cc clang
// says: That completes `(unsigned int)n / 3`
// with: --arch arm
// says: This works toward the address of `count`
// with: --arch arm64
// never: temp=21472
// says: on its way to `n`
// says: Store bytes 0 to 7 of `s.name` in bytes 0 to 7 of `main`'s `ann.name`
struct student { char name[16]; int age; };
int count[26];
struct student make(int age) {
    struct student s = {"Ann", age};
    s.age++;
    return s;
}
int last(int length) {
    int row[length];
    for (int i = 0; i < length; i++)
        row[i] = i;
    return row[length - 1] > 0 ? length : -1;
}
int main(void) {
    char word[] = "ab";
    short n = -7;
    struct student ann = make(6);
    count[word[1] - 'a']++;
    return (unsigned)n / 3 + last(2);
}
