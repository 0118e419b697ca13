#include "common/text/listed.h"

#include <stdio.h>

#include "common/support/text.h"
#include "common/text/listed_line.h"
#include "common/text/user_value.h"

enum { LONGEST_VALUE = 1200 }; // Any double, written out in full.
enum { MOST_HEADINGS = 20 };   // With more, the file is not a list of inputs.

static const char argument_names[] = "xyz1231n"; // Each at its position, modulo MAX_ARGUMENTS.

typedef struct {
    const Listing *listing;
    const Subject *subject;
    ListedLine line;
    size_t line_number, input_count, heading_count;
    char *heading;      // The cells of the last one.
    size_t columns;     // Of a header that names the arguments first, and then other things; or 0.
    bool names_cases;   // As a file of --failures does.
    bool has_cts_lines; // Those of half go on over two more lines.
} Reading;

// NULL if there is no problem. Free it.
static char *value_problem(const char *word, const char *problem, const Subject *subject, size_t position) {
    return problem ? g_strdup_printf("'%.60s' %s (argument %zu is %s)", word, problem, position + 1,
                                     type_name(subject->argument_types[position]))
                   : NULL;
}

static const char *cell_at(const Reading *reading, size_t position) {
    return reading->line.cells->pdata[position];
}

static const char *parse_cell(const Reading *reading, const char *cell, Type type, uint64_t *bits) {
    if (strlen(cell) >= LONGEST_VALUE) {
        return "is too long";
    }
    if (reading->listing->is_stored) {
        return value_parse(cell, type, bits);
    }
    if (*cell == '#') {
        return "is a spreadsheet's error: mend or remove the row";
    }
    char word[LONGEST_VALUE + sizeof "p0"];
    g_strlcpy(word, cell, sizeof word);
    char *comma = strchr(word, ',');
    if (comma && (reading->line.separator == ',' ||
                  g_regex_match_simple("^[-+]?[1-9]\\d{0,2},\\d{3}$", word, G_REGEX_RAW, 0))) {
        return "is ambiguous: write it with a decimal point, and no comma between thousands";
    }
    if (comma) {
        *comma = '.';
    }
    // CORE-MATH writes 1 as 0x1, and has hex floats of double in its lists for float, for the reader to
    // round.
    const char *digits = word + (*word == '-' || *word == '+');
    if (g_str_has_suffix(reading->listing->origin, ".wc") && is_real(type_format(type)) &&
        g_str_has_prefix(digits, "0x") && (strchr(digits, 'p') || g_str_equal(digits, "0x1"))) {
        g_strlcat(word, strchr(digits, 'p') ? "" : "p0", sizeof word);
        return value_parse(word, type, bits);
    }
    return user_value_parse(word, type, bits);
}

// Free it.
static char *count_problem(const Reading *reading, size_t count) {
    const Subject *subject = reading->subject;
    const bool is_file = reading->listing->is_file;
    if (count > subject->arity && !is_file && !looks_like_value(cell_at(reading, subject->arity))) {
        return g_strdup_printf("'%.60s' is neither a value nor one of the words beside, literal, narrow, "
                               "expression, padded and launch",
                               cell_at(reading, subject->arity));
    }
    const char *advice = "";
    if (count > subject->arity && takes_whole_vectors(subject->outputs[0])) {
        advice = is_file ? " in each lane: give each lane a line"
                         : " in each lane: put 'beside' between the lanes";
    }
    return g_strdup_printf("%zu value%s where the function takes %zu%s", count, count == 1 ? "" : "s",
                           subject->arity, advice);
}

static char *read_values(Reading *reading, GArray *inputs) {
    const Subject *subject = reading->subject;
    size_t count = reading->line.cells->len;
    // CORE-MATH notes the errno that a call should set.
    count -= count > 1 && (g_str_equal(cell_at(reading, count - 1), "ERANGE") ||
                           g_str_equal(cell_at(reading, count - 1), "EDOM"));
    // Tabs show no empty cell, so a later column could be taken for a missing argument.
    if (reading->columns && count >= (reading->line.separator == '\t' ? reading->columns : subject->arity)) {
        count = subject->arity;
    }
    Arguments in = {{0}};
    for (size_t k = 0; k < count; k++) {
        const char *cell = cell_at(reading, k);
        if (!*cell) {
            return g_strdup_printf("a value is missing before a '%c'", reading->line.separator);
        }
        const char *problem =
            k < subject->arity ? parse_cell(reading, cell, subject->argument_types[k], &in.bits[k]) : NULL;
        if (problem) {
            return value_problem(cell, problem, subject, k);
        }
    }
    if (count != subject->arity) {
        return count_problem(reading, count);
    }
    if (++reading->input_count > 1 && !reading->listing->is_file && !reading->listing->is_stored) {
        return g_strdup("it takes one input; --inputs-from takes a file of them");
    }
    g_array_append_val(inputs, in);
    return NULL;
}

// A title or a header has words. A line with values too may be a mistyped input.
static bool has_heading_cells(const Reading *reading) {
    size_t words = 0;
    size_t values = 0;
    for (size_t k = 0; k < reading->line.cells->len; k++) {
        const char *cell = cell_at(reading, k);
        const bool is_value = *cell == '#' || looks_like_value(cell);
        values += is_value;
        words += *cell && !is_value;
    }
    const bool starts_with_value = *cell_at(reading, 0) == '#' || looks_like_value(cell_at(reading, 0));
    const bool is_title = !starts_with_value && words > 1 && words + values > reading->subject->arity &&
                          !(reading->heading && values >= reading->subject->arity);
    return words > 0 && (values == 0 || is_title);
}

// Once for a line, though it is read for each type.
static void tell_of_heading(const Reading *reading) {
    g_autofree char *message =
        g_strdup_printf("ulpgate: %s:%zu: taken as a heading, not an input: %.60s\n",
                        reading->listing->origin, reading->line_number, reading->heading);
    if (!g_quark_try_string(message)) {
        g_quark_from_string(message);
        g_autofree char *shown = printable_text(message, true);
        (void)fputs(shown, stderr);
    }
}

// Headings come first. Files that were joined repeat their header.
static bool takes_heading(Reading *reading) {
    const bool may_be_one = reading->input_count == 0 ||
                            (reading->heading && g_str_has_prefix(reading->heading, cell_at(reading, 0)));
    if (!reading->listing->is_file || !may_be_one || !has_heading_cells(reading)) {
        return false;
    }
    g_autoptr(GString) cells = g_string_new(NULL);
    for (size_t k = 0; k < reading->line.cells->len; k++) {
        g_string_append_printf(cells, "%s%s", k ? " " : "", cell_at(reading, k));
    }
    if (reading->input_count > 0 || ++reading->heading_count > MOST_HEADINGS) {
        return g_str_equal(cells->str, reading->heading);
    }
    g_free(reading->heading);
    reading->heading = g_strdup(cells->str);
    tell_of_heading(reading);
    return true;
}

// Which argument a header's cell names, or -1.
static ssize_t argument_named(const char *cell) {
    const char *name = cell[0] && !cell[1] ? strchr(argument_names, g_ascii_tolower(cell[0])) : NULL;
    return name ? (name - argument_names) % MAX_ARGUMENTS : -1;
}

// Authors differ on which argument is x, as in atan2, so another order is refused and not followed.
static char *read_column_names(Reading *reading) {
    size_t named = 0;
    bool in_order = true;
    for (size_t k = 0; k < reading->line.cells->len; k++) {
        const ssize_t position = argument_named(cell_at(reading, k));
        named += position >= 0;
        in_order = in_order && (position < 0 || (size_t)position == k);
    }
    const bool names_all = named == reading->subject->arity;
    reading->columns =
        names_all && in_order && reading->line.cells->len > named ? reading->line.cells->len : 0;
    return names_all && !in_order && reading->line.cells->len == named
               ? g_strdup(
                     "columns are read in the order of the arguments, but the header has another: swap the "
                     "columns, or if they are right, put # before the header")
               : NULL;
}

// The header of --failures has "case" and "rule" after the arguments, however a spreadsheet saved it.
static bool is_failures_header(const ListedLine *line) {
    for (size_t k = 1; k <= MAX_ARGUMENTS && k + 1 < line->cells->len; k++) {
        if (g_ascii_strcasecmp(line->cells->pdata[k], "case") == 0 &&
            g_ascii_strcasecmp(line->cells->pdata[k + 1], "rule") == 0) {
            return true;
        }
    }
    return false;
}

bool listing_names_cases(const Listing *listing) {
    if (!listing->is_file) {
        return false;
    }
    ListedLine line = line_new();
    line_split(&line, listing->text, strcspn(listing->text, "\n"));
    const bool names_cases = is_failures_header(&line);
    line_clear(&line);
    return names_cases;
}

// Found by its look, since tabs show no empty cell. NULL if the line has none.
static const char *case_cell(const Reading *reading) {
    for (size_t k = 0; k < reading->line.cells->len; k++) {
        if (g_ascii_isalpha(*cell_at(reading, k)) && strchr(cell_at(reading, k), '.')) {
            return cell_at(reading, k);
        }
    }
    return NULL;
}

static char *read_failure_line(Reading *reading, GArray *inputs) {
    const char *function = reading->listing->function;
    g_autofree char *prefix =
        g_strdup_printf("%s.%s.", function ? function : "", type_name(reading->subject->type));
    const char *name = case_cell(reading);
    if (reading->line.cells->len == 0 || is_failures_header(&reading->line) ||
        (function && name && !g_str_has_prefix(name, prefix))) {
        return NULL;
    }
    // The line of a fault that has no plain call has only a replay.
    if (name && (name == cell_at(reading, 0) || !*cell_at(reading, 0))) {
        return NULL;
    }
    g_ptr_array_set_size(reading->line.cells, (gint)MIN(reading->line.cells->len, reading->subject->arity));
    return read_values(reading, inputs);
}

static char *read_line(Reading *reading, GArray *inputs) {
    if (reading->names_cases) {
        return read_failure_line(reading, inputs);
    }
    reading->has_cts_lines |= reading->line.is_from_cts;
    if (reading->line.is_from_cts) {
        return read_values(reading, inputs);
    }
    if (reading->line.cells->len == 0 ||
        (reading->has_cts_lines &&
         (g_str_equal(cell_at(reading, 0), "Expected:") || g_str_equal(cell_at(reading, 0), "Actual:")))) {
        return NULL;
    }
    return takes_heading(reading) ? read_column_names(reading) : read_values(reading, inputs);
}

char *listing_read(const Listing *listing, const Subject *subject, GArray *inputs) {
    Reading reading = {listing, subject, line_new()};
    reading.names_cases = listing_names_cases(listing);
    g_autofree char *problem = NULL;
    for (const char *at = listing->text; *at && !problem;) {
        const size_t length = strcspn(at, "\n");
        reading.line_number++;
        line_split(&reading.line, at, length);
        problem = read_line(&reading, inputs);
        at += length + (at[length] != '\0');
    }
    line_clear(&reading.line);
    g_free(reading.heading);
    if (problem) {
        return listing->is_file ? g_strdup_printf("%s:%zu: %s", listing->origin, reading.line_number, problem)
                                : g_strdup_printf("%s: %s", listing->origin, problem);
    }
    return reading.input_count > 0
               ? NULL
               : g_strdup_printf("%s " NO_INPUTS_PROBLEM "%s", listing->origin,
                                 reading.names_cases ? " of this function and type in its column 'case'"
                                                     : "");
}

// Leaves the end as it is if the text is empty.
static char *read_end(const char *text, size_t length, const Subject *subject, size_t position, bool is_least,
                      uint64_t *bits) {
    g_autofree char *word = g_strstrip(g_strndup(text, length));
    const char *problem =
        *word ? user_end_parse(word, subject->argument_types[position], is_least, bits) : NULL;
    return value_problem(word, problem, subject, position);
}

char *range_read(const char *text, const Subject *subject, Range ranges[MAX_ARGUMENTS]) {
    const bool is_named = text[0] && text[1] == '=';
    const ssize_t named = is_named ? argument_named((char[]){text[0], '\0'}) : 0;
    const char *least = is_named ? text + 2 : text;
    const char *colon = strchr(least, ':');
    if (named < 0 || !colon) {
        return g_strdup_printf("--range %s: write it as x=LEAST:MOST, for argument x, y, z or n", text);
    }
    const size_t position = (size_t)named;
    if (position >= subject->arity) {
        return g_strdup_printf("--range %s: the function has no argument %zu", text, position + 1);
    }
    if (ranges[position].limited) {
        return g_strdup_printf("--range %s: argument %zu has a range already, and a run takes one", text,
                               position + 1);
    }
    const Format format = subject->argument_formats[position];
    uint64_t ends[2] = {is_real(format) ? sign_bit(format) | infinity_bits(format) : bits_at_rank(format, 0),
                        is_real(format) ? infinity_bits(format) : bits_at_rank(format, all_bits(format))};
    g_autofree char *problem = read_end(least, (size_t)(colon - least), subject, position, true, &ends[0]);
    if (!problem) {
        problem = read_end(colon + 1, strlen(colon + 1), subject, position, false, &ends[1]);
    }
    ranges[position] = (Range){true, rank_of(format, ends[0]), rank_of(format, ends[1])};
    const bool has_nan =
        is_real(format) && isunordered(decode_real(format, ends[0]), decode_real(format, ends[1]));
    const bool empty = has_nan || ranges[position].least > ranges[position].most;
    return problem || empty
               ? g_strdup_printf("--range %s: %s", text, problem ? problem : "the interval is empty")
               : NULL;
}
