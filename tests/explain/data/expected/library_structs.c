// with: --cc gcc | --cc clang
// says: It fills in `t` and returns
// says: t.tm_year=70
// says: st: 144 bytes
// never: blksize=
// never: wday=
#include <sys/stat.h>
#include <time.h>
int main(void) {
    struct stat st;
    time_t zero = 0;
    struct tm t;
    gmtime_r(&zero, &t);
    fstat(0, &st);
    return t.tm_year;
}
