// stackstep: --title 'A format string that reads the stack' --no-primer --hex
//: `printf` cannot know how many arguments it was given. It takes one for each conversion in its
//: format: on x86-64 the first five from registers, and the rest from the stack.

#include <stdio.h>

void echo(const char *text) {
    long pin = 0x1234;
    //: `%9$p` asks for the ninth argument after the format, which would be the fourth word on the
    //: stack. `printf("%s", text)` would have printed the text and read nothing.
    printf(text);
}

int main(void) {
    echo("%9$p\n");
    return 0;
}
