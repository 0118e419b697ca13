#include "common/run/listed.h"

#include "common/support/value_text.h"

enum { LONGEST_VALUE = 1200 }; // Any double, written out in full.

// Spreadsheets quote their cells, and pad rows with empty ones.
#define BLANKS " \t\""
#define EMPTY_CELLS BLANKS ",;"

static char *read_value(const char *text, size_t length, const Subject *subject, size_t position,
                        uint64_t *bits) {
    char word[LONGEST_VALUE];
    memcpy(word, text, MIN(length, sizeof word - 1));
    word[MIN(length, sizeof word - 1)] = '\0';
    const Type type = subject->argument_types[position];
    const char *problem = length >= sizeof word ? "is too long" : value_parse(word, type, bits);
    return problem ? g_strdup_printf("'%.60s' %s (argument %zu is %s)", word, problem, position + 1,
                                     type_name(type))
                   : NULL;
}

// Where semicolons separate, a comma is a decimal one, and must not split a value in two.
static char *read_line(const char *at, const char *end, const Subject *subject, GArray *inputs) {
    const char separator = memchr(at, ';', (size_t)(end - at)) ? ';' : ',';
    const char *value_ends = separator == ';' ? BLANKS ";#\n" : BLANKS ",#\n";
    Arguments in = {{0}};
    size_t count = 0;
    for (at += strspn(at, BLANKS); at + strspn(at, EMPTY_CELLS) < end; count++) {
        const size_t length = strcspn(at, value_ends);
        if (length == 0) {
            return g_strdup_printf("a value is missing before a '%c'", separator);
        }
        char *problem =
            count < subject->arity ? read_value(at, length, subject, count, &in.bits[count]) : NULL;
        if (problem) {
            return problem;
        }
        at += length + strspn(at + length, BLANKS);
        at += *at == separator ? 1 + strspn(at + 1, BLANKS) : 0;
    }
    if (count > 0 && count != subject->arity) {
        return g_strdup_printf("%zu value%s where the function takes %zu", count, count == 1 ? "" : "s",
                               subject->arity);
    }
    g_array_append_vals(inputs, &in, count > 0);
    return NULL;
}

char *listing_read(const Listing *listing, const Subject *subject, GArray *inputs) {
    const uint32_t before = inputs->len;
    size_t line = 1;
    for (const char *at = listing->text; *at; line++) {
        const size_t length = strcspn(at, "#\n");
        g_autofree char *problem = read_line(at, at + length, subject, inputs);
        if (problem) {
            return listing->is_file ? g_strdup_printf("%s:%zu: %s", listing->origin, line, problem)
                                    : g_strdup_printf("%s: %s", listing->origin, problem);
        }
        at += strcspn(at, "\n");
        at += *at != '\0';
    }
    return inputs->len > before ? NULL : g_strdup_printf("%s holds no inputs", listing->origin);
}

char *range_read(const char *text, const Subject *subject, Range ranges[MAX_ARGUMENTS]) {
    static const char names[] = "xyz1231n";
    const bool is_named = text[0] && text[1] == '=';
    const char *name = is_named ? strchr(names, text[0]) : names;
    const char *least = is_named ? text + 2 : text;
    const char *colon = strchr(least, ':');
    if (!name || !colon) {
        return g_strdup_printf("--range %s: write it as x=LEAST:MOST, for argument x, y, z or n", text);
    }
    const size_t position = (size_t)(name - names) % MAX_ARGUMENTS;
    if (position >= subject->arity) {
        return g_strdup_printf("--range %s: the function has no argument %zu", text, position + 1);
    }
    const Format format = subject->argument_formats[position];
    uint64_t ends[2] = {is_real(format) ? sign_bit(format) | infinity_bits(format) : bits_at_rank(format, 0),
                        is_real(format) ? infinity_bits(format) : bits_at_rank(format, all_bits(format))};
    g_autofree char *problem =
        colon > least ? read_value(least, (size_t)(colon - least), subject, position, &ends[0]) : NULL;
    if (!problem && colon[1]) {
        problem = read_value(colon + 1, strlen(colon + 1), subject, position, &ends[1]);
    }
    ranges[position] = (Range){true, rank_of(format, ends[0]), rank_of(format, ends[1])};
    const bool has_nan =
        is_real(format) && isunordered(decode_real(format, ends[0]), decode_real(format, ends[1]));
    const bool empty = has_nan || ranges[position].least > ranges[position].most;
    return problem || empty
               ? g_strdup_printf("--range %s: %s", text, problem ? problem : "the interval is empty")
               : NULL;
}
