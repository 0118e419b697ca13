#include "common/text/listed_line.h"

#define CTS_MARK " ulp error at "

ListedLine line_new(void) {
    return (ListedLine){g_ptr_array_new(), g_string_new(NULL)};
}

void line_clear(ListedLine *line) {
    g_ptr_array_unref(line->cells);
    g_string_free(line->text, TRUE);
}

// Arguments stand before a colon or the line's end. Their bits may follow in parentheses, and alone tell one
// NaN from another.
static void keep_cts_arguments(GString *text, const char *arguments) {
    g_autofree char *list = g_strndup(arguments, strcspn(arguments, ":"));
    g_auto(GStrv) words = g_strsplit_set(list, " \t{},\"", -1);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    guint with_bits = 0;
    bool is_enclosed = false;
    for (char **word = words; *word; word++) {
        is_enclosed = is_enclosed || **word == '(';
        char *bare = *word + (**word == '(');
        const bool closes = is_enclosed && strchr(bare, ')');
        if (!is_enclosed && *bare) {
            g_ptr_array_add(values, bare);
        } else if (g_str_has_prefix(bare, "0x") && with_bits < values->len) {
            bare[strcspn(bare, ")")] = '\0';
            const char *value = values->pdata[with_bits];
            values->pdata[with_bits++] = strstr(value, "nan") || strchr(value, '#') ? bare : (char *)value;
        }
        is_enclosed = is_enclosed && !closes;
    }
    g_ptr_array_add(values, NULL);
    g_autofree char *joined = g_strjoinv(",", (char **)values->pdata);
    g_string_assign(text, joined);
}

// Such as #NUM!, #DIV/0!, #NAME? and #N/A, in any language.
static bool is_spreadsheet_error(const char *text) {
    const size_t length = strcspn(text, "\",;\t");
    if (g_ascii_isspace(text[1]) ||
        (!memchr(text, '!', length) && !memchr(text, '?', length) && text[1] != 'N')) {
        return false;
    }
    return g_regex_match_simple("^#(?:[A-Z\\x80-\\xff][A-Z0-9/_\\x80-\\xff]*[!?]|N/[AD]|NV) *(?:[\",;\\t]|$)",
                                text, G_REGEX_RAW, 0);
}

// A # is also part of Microsoft's 1.#INF, and of a cell that a spreadsheet could not compute.
static void cut_comment(char *line) {
    for (char *mark = strchr(line, '#'); mark; mark = strchr(mark + 1, '#')) {
        if (!(mark > line && mark[-1] == '.' && g_ascii_isalpha(mark[1])) && !is_spreadsheet_error(mark)) {
            *mark = '\0';
        }
    }
}

// Spaces and minus signs as word processors and web pages have them.
static void make_ascii(GString *text) {
    static const char *const swaps[][2] = {{"\xc2\xa0", " "},      {"\xe2\x80\xaf", " "},
                                           {"\xe2\x88\x92", "-"},  {"\xe2\x80\x9c", "\""},
                                           {"\xe2\x80\x9d", "\""}, {"\xef\xbb\xbf", ""}};
    if (!g_str_is_ascii(text->str)) {
        for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
            g_string_replace(text, swaps[i][0], swaps[i][1], 0);
        }
    }
}

// Where semicolons or tabs separate, a comma between digits is a decimal one, and must not split a value.
static char separator_of(const char *line) {
    const char *comma = strchr(line, ',');
    const bool is_decimal = comma && comma > line && g_ascii_isdigit(comma[-1]) && g_ascii_isdigit(comma[1]);
    return (char)(strchr(line, ';') ? ';' : strchr(line, '\t') && (!comma || is_decimal) ? '\t' : ',');
}

static void split_cells(ListedLine *line, char *at) {
    const char ends[] = {line->separator, ' ', '\t', '"', '\0'};
    while (*at) {
        at += strspn(at, " \t");
        // Quotes matter only where they keep a comma inside a number, as in "1,5".
        const bool is_quoted = *at == '"' && at[1 + strspn(at + 1, G_CSET_DIGITS "+-")] == ',' &&
                               at[1 + strspn(at + 1, G_CSET_DIGITS "+-,.eE")] == '"';
        at += strspn(at, is_quoted ? "\"" : "\" ");
        char *cell = at;
        at += strcspn(at, is_quoted ? "\"" : ends);
        char *end = at;
        at += strspn(at, " ");
        at += *at == '"';
        at += strspn(at, " \t");
        at += *at == line->separator;
        *end = '\0';
        g_ptr_array_add(line->cells, cell);
    }
}

void line_split(ListedLine *line, const char *text, size_t length) {
    g_string_append_len(g_string_truncate(line->text, 0), text, (gssize)length);
    make_ascii(line->text);
    cut_comment(line->text->str);
    const char *mark = strstr(line->text->str, CTS_MARK);
    line->is_from_cts = mark != NULL;
    if (mark) {
        keep_cts_arguments(line->text, mark + strlen(CTS_MARK));
    }
    line->separator = separator_of(g_strstrip(line->text->str));
    g_ptr_array_set_size(line->cells, 0);
    split_cells(line, line->text->str);
    // Spreadsheets pad lines with empty cells.
    while (line->cells->len > 0 && !*(char *)line->cells->pdata[line->cells->len - 1]) {
        g_ptr_array_set_size(line->cells, (gint)line->cells->len - 1);
    }
}
