// stackstep: --title 'Recursion' --no-primer
//: A recursive function is an ordinary function, called again before it has returned. Watch three
//: frames of `fact` pile up, each with its own `n`, and then unwind in the opposite order.

int fact(int n) {
    if (n <= 1)
        //: The base case. This is as deep as the stack gets, and nothing has been multiplied yet.
        return 1;
    //: The multiplication has to wait for the inner call, so this frame must stay.
    return n * fact(n - 1);
}

int main(void) {
    return fact(3);
}
