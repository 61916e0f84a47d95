/* Instructions as people write them, in any syntax. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "audit/read/line.h"

#define BARE                                                                                       \
    "ret retq retl retn leave leaveq leavel nop endbr64 endbr32 cdq cdqe cltq cltd cqo cqto hlt "  \
    "syscall"
#define CALLS "call callq calll bl blr"
#define STEMS                                                                                      \
    "mov push pop add sub lea cmp test and or xor inc dec neg not mul imul div idiv ldr str ldp "  \
    "stp"
#define JUMPS "jmp jmpq je jne jz jnz jl jle jg jge ja jae jb jbe js jns b br cbz cbnz"
#define SIZES "byte word dword qword tbyte xmmword ptr offset short near flat"

/* The mnemonic without the size letter that one syntax adds. */
static bool has_stem(const char *mnemonic, const char *stems) {
    size_t length = strlen(mnemonic);
    g_autofree char *stem =
        g_strndup(mnemonic, length - (length > 2 && strchr("bwlq", mnemonic[length - 1])));
    return word_is_any(mnemonic, stems) || word_is_any(stem, stems);
}

bool spelling_is_call(const WrittenInstruction *spelling) {
    return word_is_any(spelling->mnemonic, CALLS);
}

static unsigned operand_end(const Tokens *tokens, unsigned start) {
    const Token *at = tokens->at;
    unsigned end = start, depth = 0;
    while (token_in(tokens, end, SIZES))
        end++;
    for (unsigned first = end; at[end].kind != TOKEN_END && at[end].kind != TOKEN_WALL; end++) {
        bool opens = token_in(tokens, end, "[ ( < {"), closes = token_in(tokens, end, "] ) > }");
        bool is_apart = end > first && at[end].gap && !token_is_sign(&at[end], '<');
        bool is_colon =
            token_is_sign(&at[end], ':') && (at[end + 1].gap || at[end + 1].kind == TOKEN_END);
        if (!depth && (is_apart || closes || is_colon || token_in(tokens, end, ", ;")))
            break;
        depth += opens - closes;
    }
    return end;
}

/* Large numbers are left out, since a page's code and data addresses may be its own. */
static void spell_operands(const Tokens *tokens, unsigned start, unsigned end,
                           WrittenInstruction *spelling) {
    g_autoptr(GString) key = g_string_new(NULL);
    bool is_call = spelling_is_call(spelling);
    for (unsigned i = start; i < end && !word_is_any(spelling->mnemonic, JUMPS); i++) {
        const Token *token = &tokens->at[i];
        int64_t number = (int32_t)token->value;
        if (is_call && token->kind == TOKEN_WORD && !key->len && !token_in(tokens, i, SIZES))
            g_string_append_len(key, tokens->text + token->span.start,
                                token->span.end - token->span.start);
        else if (token->kind == TOKEN_REGISTER)
            g_string_append_printf(key, "r%u.%u ", token->operand.reg, token->operand.size);
        else if (token->kind == TOKEN_OFFSET)
            g_string_append_printf(key, "m%u%+" PRId64 " ", token->operand.reg, number);
        else if (token->kind == TOKEN_NUMBER && !is_call && llabs(number) <= 0xffff)
            g_string_append_printf(key, "%lld ", llabs(number));
    }
    g_strlcpy(spelling->operands, key->str, sizeof spelling->operands);
}

static bool is_machine_operand(const Tokens *tokens, unsigned index) {
    TokenKind kind = tokens->at[index].kind;
    return kind == TOKEN_REGISTER || kind == TOKEN_OFFSET || token_in(tokens, index, SIZES);
}

unsigned spelling_read(const Tokens *tokens, unsigned start, WrittenInstruction *spelling) {
    const Token *at = &tokens->at[start];
    WrittenInstruction read = {0};
    unsigned length = at->span.end - at->span.start;
    if ((at->kind != TOKEN_WORD && !token_in(tokens, start, "bl")) ||
        length >= sizeof read.mnemonic)
        return start;
    for (unsigned i = 0; i < length; i++)
        read.mnemonic[i] = g_ascii_tolower(tokens->text[at->span.start + i]);
    unsigned end = start + 1, commas = 0;
    if (!word_is_any(read.mnemonic, BARE)) {
        bool branches = word_is_any(read.mnemonic, CALLS " " JUMPS);
        if (at[1].gap && !(branches && token_is_sign(&at[1], '[')))
            end = operand_end(tokens, end);
        for (; token_is_sign(&tokens->at[end], ',') && end > start + 1; commas++)
            end = operand_end(tokens, end + 1);
        bool is_machine = is_machine_operand(tokens, start + 1) ||
                          (commas && is_machine_operand(tokens, end - 1));
        bool is_known =
            has_stem(read.mnemonic, STEMS) && (is_machine || commas || at[1].kind == TOKEN_NUMBER ||
                                               has_stem(read.mnemonic, "push pop"));
        if (!is_known && !(branches && length > 1) && !(is_machine && commas))
            return start;
        spell_operands(tokens, start + 1, end, &read);
    }
    *spelling = read;
    return end;
}

WrittenInstruction spelling_of(const char *instruction, const Arch *arch) {
    g_auto(Tokens) tokens = tokens_read(instruction, arch);
    WrittenInstruction spelling = {0};
    if (!spelling_read(&tokens, 0, &spelling))
        g_strlcpy(spelling.mnemonic, instruction,
                  MIN(strcspn(instruction, " ") + 1, sizeof spelling.mnemonic));
    return spelling;
}

bool spelling_same_mnemonic(const WrittenInstruction *a, const WrittenInstruction *b) {
    size_t common = 0;
    while (a->mnemonic[common] && a->mnemonic[common] == b->mnemonic[common])
        common++;
    const char *rest = a->mnemonic[common] ? a->mnemonic + common : b->mnemonic + common;
    return common && !(a->mnemonic[common] && b->mnemonic[common]) &&
           (!*rest || (strchr("bwlqn", *rest) && !rest[1]));
}

bool spelling_matches(const WrittenInstruction *written, const WrittenInstruction *actual) {
    if (!spelling_same_mnemonic(written, actual))
        return false;
    size_t length = strcspn(written->operands, "@");
    return !length || (length == strcspn(actual->operands, "@") &&
                       !memcmp(written->operands, actual->operands, length));
}
