// stackstep: --title 'An uninitialized read' --no-primer
//: A local variable starts out as whatever its slot last held. Here that is a secret left behind by
//: the previous call, so the program seems to work, and is wrong.

void remember(void) {
    int secret = 42;
    (void)secret;
}

int guess(void) {
    int answer;
    //: Nothing has been stored in `answer`. Its slot is the one that `secret` had.
    if (answer == 42)
        return 1;
    return 0;
}

int main(void) {
    remember();
    return guess();
}
