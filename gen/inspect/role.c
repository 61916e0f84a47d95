#include "inspect/role.h"

const char *role_name(Role role) {
    static const char *const names[] = {
        [ROLE_VARIABLE] = "variable",
        [ROLE_RETURN_ADDRESS] = "return-address",
        [ROLE_SAVED_REGISTER] = "saved-register",
        [ROLE_CANARY] = "canary",
        [ROLE_ARGUMENT] = "argument",
        [ROLE_TEMPORARY] = "temporary",
        [ROLE_PADDING] = "padding",
        [ROLE_UNUSED] = "unused",
        [ROLE_LIBRARY] = "library",
        [ROLE_FOLDED] = "folded",
    };
    return names[role];
}

bool role_is_linkage(Role role) {
    return role == ROLE_RETURN_ADDRESS || role == ROLE_SAVED_REGISTER || role == ROLE_CANARY;
}
