/* The files of templates/. embed.sh writes the table at build time. */
#pragma once

typedef struct {
    const char *path; /* relative to templates/; NULL ends the table */
    const unsigned char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];
