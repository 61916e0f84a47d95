#include <wchar.h>

wchar_t word[3];
wchar_t spare[8];

int main(void) {
    wcscpy(word, L"hello"); // BUG out-of-bounds-write: `wcscpy` wrote 24 bytes into the 12 of `word`
    return 0;
}
