/* --ascii: text with no byte above 0x7f. */
#pragma once

typedef enum {
    ASCII_VERBATIM, /* source and output: every other character becomes C's \u00e9 */
    ASCII_LABEL,    /* the same, but arrows, dashes and the like are spelled out, outside quotes */
    ASCII_PROSE,    /* as a label, and letters outside code spans lose their accents */
} AsciiMode;

/* `text` is valid UTF-8. */
char *ascii_from_utf8(const char *text, AsciiMode mode);
