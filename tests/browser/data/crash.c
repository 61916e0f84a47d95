#include <stdlib.h>

int main(void) {
    int a_variable_whose_name_is_far_too_long_for_a_phone = 7;
    if (a_variable_whose_name_is_far_too_long_for_a_phone)
        abort();
    return 0;
}
