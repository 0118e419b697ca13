// XML and HTML through libxml2's writer, which does all the escaping. Text may hold any bytes.
#pragma once

#include <glib.h>
#include <libxml/xmlwriter.h>

typedef struct {
    xmlBuffer *buffer;
    xmlTextWriter *writer;
} Markup;

Markup *markup_new(void);

// Closes every open element and frees the markup. Free the result.
char *markup_finish(Markup *markup);

// The class may be NULL.
void markup_open(Markup *markup, const char *element, const char *class);
void markup_attribute(Markup *markup, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
void markup_text(Markup *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Writes an end tag even after no content, as HTML needs.
void markup_close(Markup *markup);

// An element that holds only text.
void markup_element(Markup *markup, const char *element, const char *class, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Preformatted text that opens at a click on the summary. Nothing, for empty text.
void markup_folded(Markup *markup, const char *summary, const char *text);
