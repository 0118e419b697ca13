#include "common/report/markup.h"

#include "common/support/text.h"

// The writer fails only for want of memory.
static void require(int written) {
    g_assert(written >= 0);
}

Markup *markup_new(void) {
    Markup *markup = g_new(Markup, 1);
    markup->buffer = xmlBufferCreate();
    xmlBufferSetAllocationScheme(markup->buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    markup->writer = xmlNewTextWriterMemory(markup->buffer, 0);
    return markup;
}

char *markup_finish(Markup *markup) {
    require(xmlTextWriterEndDocument(markup->writer));
    xmlFreeTextWriter(markup->writer);
    char *text = g_strdup((const char *)xmlBufferContent(markup->buffer));
    xmlBufferFree(markup->buffer);
    g_free(markup);
    return text;
}

// XML has no escape for control characters or invalid UTF-8.
G_GNUC_PRINTF(1, 0) static char *printable(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return printable_text(text, true);
}

void markup_open(Markup *markup, const char *element, const char *class) {
    require(xmlTextWriterStartElement(markup->writer, (const xmlChar *)element));
    if (class) {
        markup_attribute(markup, "class", "%s", class);
    }
}

void markup_attribute(Markup *markup, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable(format, arguments);
    va_end(arguments);
    require(xmlTextWriterWriteAttribute(markup->writer, (const xmlChar *)name, (const xmlChar *)text));
}

void markup_text(Markup *markup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable(format, arguments);
    va_end(arguments);
    require(xmlTextWriterWriteString(markup->writer, (const xmlChar *)text));
}

void markup_close(Markup *markup) {
    require(xmlTextWriterFullEndElement(markup->writer));
}

void markup_element(Markup *markup, const char *element, const char *class, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    markup_open(markup, element, class);
    markup_text(markup, "%s", text);
    markup_close(markup);
}

void markup_folded(Markup *markup, const char *summary, const char *text) {
    if (*text) {
        markup_open(markup, "details", NULL);
        markup_element(markup, "summary", "note", "%s", summary);
        markup_element(markup, "pre", NULL, "%s", text);
        markup_close(markup);
    }
}
