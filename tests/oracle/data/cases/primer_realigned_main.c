/* Options: --arch i386 */
#include <stdio.h>
int main(int argc, char **argv) { printf("%d\n", argc); return 0; }
