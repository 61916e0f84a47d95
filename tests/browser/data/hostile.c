#include <stdio.h>

int main(void) {
    //: <img src=x onerror="document.title='run'"> </script><script>document.title='run'</script>
    const char *s = "</script><!-- `|` '\"> {{< x >}} {% y %} \x01\x1b\xff";
    puts(s); /* </pre></div> &amp; */
    return 0;
}
