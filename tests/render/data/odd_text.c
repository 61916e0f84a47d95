// stackstep: --title 'Größe_1 & $x^2$ \input{/dev/null} 50% #1 ~ "q" -- Привет 你好'
//: Déjà vu: łódź, Erdős, **bold `co\de`** and *it*, 3² → 9… <b>x</b> [a link](http://example.com/a_b%20#c).
//:
//: - one
//:     1. two
//: > quote \end{frame}
//:
//: | a | b |
//: | --- | --- |
//: | [x] | *y* |
//: | 1 |
#include <stdio.h>
#include <string.h>
int größe_1(const char *s) { /* \end{verbatim} \end{frame} ^^M ^^5c */
	return (int)strlen(s) % 7; //: Tab\there {{x}} ``` ` ``` done::
}
int main(void) {
    char a$b[] = "\\x{}$&#^_~%é你";
    const char *t = "!`?`--<<,,''\x01\xff\\errmessage{ran}\u2028.. raw:: html";
    printf("%s\n%s\t|\f\r\n", a$b, t);
    return größe_1(a$b) - 3;
}
