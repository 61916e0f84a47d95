#include "base/error.h"

GQuark error_domain(void) {
    return g_quark_from_static_string("stackstep-error");
}

bool error_set(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(STACKSTEP_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}
