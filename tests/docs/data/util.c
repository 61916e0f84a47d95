#include "util.h"

int twice(int n) {
    return 2 * n;
}
