// with: --arch i386
// says: In the cdecl convention
// never: its first argument is 8 bytes above
#include <stdio.h>
int main(int argc, char **argv) { printf("%d\n", argc); return 0; }
