#include "target/isa/disassembly.h"

Disassembly *disassembly_new(const Arch *arch, cs_arch family, cs_mode mode) {
    Disassembly *code = g_new0(Disassembly, 1);
    code->arch = arch;
    cs_err failure = cs_open(family, mode, &code->capstone);
    if (failure)
        g_error("Capstone cannot decode %s: %s", arch->name, cs_strerror(failure));
    cs_option(code->capstone, CS_OPT_DETAIL, CS_OPT_ON);
    code->raw = cs_malloc(code->capstone);
    return code;
}

void disassembly_free(void *disassembly) {
    Disassembly *code = disassembly;
    cs_free(code->raw, 1);
    cs_close(&code->capstone);
    g_free(code);
}

/* Capstone sorts and fills some shared tables on first use, with no lock of its own, and one
 * process runs several examples at once. */
bool disassembly_read(Disassembly *code, const uint8_t *bytes, size_t size, uint64_t address) {
    static GMutex lock;
    g_mutex_lock(&lock);
    bool valid = cs_disasm_iter(code->capstone, &bytes, &size, &address, code->raw);
    g_mutex_unlock(&lock);
    return valid;
}

GStrv disassembly_split(const char *text) {
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    int depth = 0;
    for (const char *start = text, *at = text; *start; at++) {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        if (*at && (*at != ',' || depth))
            continue;
        g_autofree char *operand = g_strndup(start, at - start);
        g_strv_builder_add(operands, g_strstrip(operand));
        start = *at ? at + 1 : at;
    }
    return g_strv_builder_end(operands);
}
