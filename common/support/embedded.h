// The .cl files, portable headers and other texts that the build embeds.
#pragma once

#include <glib.h>

typedef struct {
    const char *path, *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];

// By its path from the top of the source tree.
const char *embedded_text(const char *path);

// Appends the file, with each #include "..." replaced by that file unless the source has it already.
void append_embedded(GString *source, const char *path);
