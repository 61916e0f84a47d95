/* The code that a page shows, gathered into listings that can be assembled and run. */
#include <string.h>

#include "audit/read/line.h"

Listing *listing_new(void) {
    Listing *listing = g_new0(Listing, 1);
    listing->text = g_string_new(NULL);
    listing->lines = g_array_new(FALSE, FALSE, sizeof(ListedLine));
    return listing;
}

void listing_free(Listing *listing) {
    g_string_free(listing->text, TRUE);
    g_array_unref(listing->lines);
    g_free(listing);
}

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$"

/* `main:`, `main():`, objdump's `401136 <main>:`, gdb's `… for function main:`. */
const char *listing_label(Claims *claims, const PageLine *line) {
    const char *name = line->text + strspn(line->text, " `"), *found = NULL;
    if ((found = strstr(name, "code for function ")))
        name = found + strlen("code for function ");
    else if (g_ascii_isxdigit(*name) && *(found = name + strspn(name, "0123456789abcdefx ")) == '<')
        name = found + 1;
    size_t length = strspn(name, NAME_CHARACTERS);
    const char *rest = name + length + strspn(name + length, "()>`");
    if (!length || g_ascii_isdigit(*name) || *rest != ':' ||
        !strchr(";#/", rest[1 + strspn(rest + 1, " ")]))
        return NULL;
    g_autofree char *label = g_strndup(name, length);
    return g_string_chunk_insert_const(claims->names, label);
}

static const char *skip_bytes(const char *at) {
    for (;;) {
        size_t digits = strspn(at, "0123456789abcdef");
        if ((digits != 2 && digits != 8) || (at[digits] && at[digits] != ' '))
            return at;
        at += digits + strspn(at + digits, " ");
    }
}

/* The instruction's text, if the line opens with an address. */
static const char *read_address(const char *text, uint64_t *address) {
    const char *at = text + strspn(text, " =>");
    char *end = NULL;
    if (!g_ascii_isxdigit(*at))
        return NULL;
    *address = g_ascii_strtoull(at, &end, 16);
    if ((*end != ':' && (*end != ' ' || end - at < 4)) ||
        strcspn(at, G_CSET_DIGITS) >= (size_t)(end - at) + (*end == ':'))
        return NULL;
    at = end + strspn(end, " :");
    if (*at == '<' && strchr(at, '>'))
        at = strchr(at, '>') + 1;
    return skip_bytes(at + strspn(at, " :"));
}

/* The length of the instruction, if `text` is one with at most a comment after it; else 0. */
static size_t instruction_length(const char *text, const Arch *arch) {
    g_auto(Tokens) tokens = tokens_read(text, arch);
    WrittenInstruction spelling;
    unsigned end = spelling_read(&tokens, 0, &spelling);
    bool is_whole = end == tokens.count || strchr(";#/", text[tokens.at[end].span.start]) ||
                    tokens.at[end].kind == TOKEN_LEFT;
    return end && is_whole ? tokens.at[end - 1].span.end : 0;
}

static bool is_comment(const PageLine *line) {
    return strchr(";#/", line->text[strspn(line->text, " ")]);
}

static void append_label(Listing *listing, const char *label) {
    if (label)
        g_string_append_printf(listing->text, "%s:\n", label);
}

/* Code that uses an address or a function's name again is another program, or another build. */
static bool repeats_listing(Claims *claims, const PageLine *lines, unsigned count,
                            const char *label) {
    for (const PageLine *line = lines; line < lines + count; line++) {
        uint64_t address = 0;
        const char *found = listing_label(claims, line);
        label = found ? found : label;
        if ((label && *label != '.' && g_hash_table_contains(claims->functions, label)) ||
            (!found && read_address(line->text, &address) &&
             g_hash_table_contains(claims->listed, &address)))
            return true;
    }
    return false;
}

static Listing *listing_for(Claims *claims, const PageLine *lines, unsigned count,
                            const char *label) {
    if (!claims->listings->len || repeats_listing(claims, lines, count, label)) {
        g_ptr_array_add(claims->listings, listing_new());
        g_hash_table_remove_all(claims->listed);
        g_hash_table_remove_all(claims->functions);
    }
    return claims->listings->pdata[claims->listings->len - 1];
}

static void read_addressed(Claims *claims, const PageLine *lines, unsigned count,
                           const char *label) {
    Listing *listing = listing_for(claims, lines, count, label);
    ListedLine listed = {.follows_gap = true, .function = label};
    for (const PageLine *line = lines; line < lines + count; line++) {
        const char *found = listing_label(claims, line);
        const char *text = found ? NULL : read_address(line->text, &listed.address);
        if (found) {
            label = found;
            listed.function = *found == '.' ? listed.function : found;
            listed.follows_gap |= *found != '.';
        } else if (text && g_ascii_isalpha(*text)) {
            if (label)
                g_hash_table_add(claims->functions, (void *)label);
            append_label(listing, label);
            listing->line_count += 1 + (label != NULL);
            label = NULL;
            g_string_append_printf(listing->text, "%s\n", line->text);
            listed.line = line;
            listed.text = text;
            listed.text_line = listing->line_count;
            g_array_append_val(listing->lines, listed);
            g_hash_table_add(claims->listed, g_memdup2(&listed.address, sizeof listed.address));
            listed.follows_gap = false;
        } else if (text && !*text) { /* the rest of a long instruction's bytes */
            g_string_append_printf(listing->text, "%s\n", line->text);
            listing->line_count++;
        } else {
            listed.follows_gap |= !is_comment(line) || strstr(line->text, "..");
        }
    }
}

/* Only labels and instructions are kept, so no directive of the page's reaches the assembler. A
 * paragraph with no label of its own is a fragment, not the program. */
static void read_assembly(Claims *claims, const PageLine *lines, unsigned count, const Arch *arch,
                          const char *label) {
    GString *out = claims->assembly->text;
    bool in_function = label;
    append_label(claims->assembly, label);
    for (const PageLine *line = lines; line < lines + count; line++) {
        label = listing_label(claims, line);
        in_function |= label != NULL;
        append_label(claims->assembly, label);
        const char *text = line->text + strspn(line->text, " ");
        if (label || !in_function || !g_ascii_isalpha(*text))
            continue;
        size_t length = instruction_length(text, arch);
        length = MIN(length ? length : strlen(text), strcspn(text, ";\"'\\"));
        g_string_append_printf(out, "    %.*s\n", (int)length, text);
    }
}

bool listing_read(Claims *claims, const PageLine *lines, unsigned count, const Arch *arch,
                  const char *label) {
    unsigned addressed = 0, addressed_code = 0, code = 0, others = 0;
    for (const PageLine *line = lines; line < lines + count; line++) {
        uint64_t address = 0;
        if (strlen(line->text) > DIAGRAM_LINE_BYTES)
            return false;
        if (listing_label(claims, line) || is_comment(line))
            continue;
        const char *text = read_address(line->text, &address);
        bool is_code = instruction_length(text ? text : line->text, arch);
        addressed += text && *text;
        addressed_code += text && is_code;
        code += is_code;
        others += !is_code;
    }
    if (addressed_code >= 2 && 2 * addressed_code > addressed && 2 * code >= others)
        read_addressed(claims, lines, count, label);
    else if (code >= 2 && code > 2 * others)
        read_assembly(claims, lines, count, arch, label);
    else
        return false;
    return true;
}
