/* A role: why some bytes of memory are there. */
#pragma once

#include <stdbool.h>

typedef enum {
    ROLE_VARIABLE,
    ROLE_RETURN_ADDRESS,
    ROLE_SAVED_REGISTER,
    ROLE_CANARY,
    ROLE_ARGUMENT,  /* put there for a call that has not begun, or that has no name for it */
    ROLE_TEMPORARY, /* written, but no variable */
    ROLE_PADDING,
    ROLE_UNUSED,
    ROLE_LIBRARY, /* a library's or the kernel's frames, between a call and its callback */
    ROLE_FOLDED,  /* the middle of an array longer than FOLD_ELEMENTS */
} Role;

const char *role_name(Role role); /* "return-address" */

/* Whether it ties a frame to its caller, or guards what does. */
bool role_is_linkage(Role role);
