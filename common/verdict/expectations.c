#include "common/verdict/expectations.h"

#include <fnmatch.h>

#include "common/support/text.h"
#include "common/verdict/line.h"

enum { MAX_EXPECTATIONS_BYTES = 16 << 20 };

const char *const heading_names[HEADING_COUNT] = {"format",       "device", "platform", "language",
                                                  "capabilities", "via",    "plan"};

// The lines that count for a case are all from one file.
typedef struct {
    GPtrArray *lines;
    uint32_t file;
} Listing;

static void free_listing(void *listing) {
    g_ptr_array_unref(((Listing *)listing)->lines);
    g_free(listing);
}

void visit_matches(const char *pattern, VisitCase *visit, void *context) {
    for (uint32_t function = 0; function < catalog_size(); function++) {
        Group group = BEFORE_FIRST_GROUP;
        group.function = function;
        for (const bool named = pattern_may_match(pattern, function);
             named && group_next(&group) && group.function == function;) {
            FOR_EACH_WIDTH (width, group_widths(group)) {
                if (pattern_matches(pattern, group, width)) {
                    visit(context, group, width);
                }
            }
        }
    }
}

typedef struct {
    Expectations *expectations;
    const FileLine *file_line;
    Expectation *line; // As read for the last case's function and type.
    Group group;
} Reading;

static void list_case(void *context, Group group, Width width) {
    Reading *reading = context;
    const Expectation *said = reading->file_line->said;
    if (!reading->line || group.function != reading->group.function || group.type != reading->group.type) {
        g_clear_pointer(&reading->line, expectation_release);
        reading->line = line_read(said->source, said->text, said->plan, &group);
        reading->group = group;
    }
    const char *name = kept_text(case_name(group, width).text);
    Listing *listing = g_hash_table_lookup(reading->expectations->by_case, name);
    if (!listing || !is_one_fault(said) || listing->file != reading->file_line->file ||
        (listing->lines->len > 0 && ((const Expectation *)listing->lines->pdata[0])->status == LISTED_SKIP)) {
        listing = g_memdup2(&(Listing){lines_new(), reading->file_line->file}, sizeof *listing);
        g_hash_table_insert(reading->expectations->by_case, (char *)name, listing);
    }
    bool is_new = said->status != LISTED_PASS;
    FOR_EACH_LINE (line, listing->lines) {
        is_new = is_new && line->text != said->text; // Patterns may overlap.
    }
    if (is_new && listing->lines->len == MAX_KNOWN_REGIONS) {
        quit(EXIT_BAD_USAGE, "%s: %s has more faults than the limit of %d", said->source, name,
             MAX_KNOWN_REGIONS);
    }
    if (is_new) {
        lines_add(&listing->lines, reading->line);
    }
}

// Its value is the rest of the line, since a device's name may hold anything.
static Heading read_heading(ExpectationFile *file, const char *source, char *line) {
    const size_t length = strcspn(line, ",;");
    char *value = line + length + (line[length] != '\0');
    line[length] = '\0';
    for (size_t end = strlen(value); end > 0 && strchr(",; \t", value[end - 1]); end--) {
        value[end - 1] = '\0';
    }
    const Heading heading = (Heading)index_of_name(heading_names, HEADING_COUNT, tidy_field(line) + 1);
    if (heading == HEADING_COUNT || file->headings[heading]) {
        quit(EXIT_BAD_USAGE, "%s: '%.60s' is %s", source, line,
             heading < HEADING_COUNT ? "given twice" : "not a heading that this ulpgate knows");
    }
    file->headings[heading] = kept_text(tidy_field(value));
    const double format = g_ascii_strtod(value, NULL);
    if (heading == HEADING_FORMAT && format != 1 && format != EXPECTATIONS_FORMAT) {
        quit(EXIT_BAD_USAGE, "%s: this ulpgate reads formats 1 and %d, not '%.20s'", source,
             EXPECTATIONS_FORMAT, value);
    }
    return heading;
}

// A file may serve programs with other catalogs, so a pattern that matches nothing here is no error.
static void read_entry(Expectations *expectations, FileLine *line, const char *source, char *text) {
    const char *plan = g_array_index(expectations->files, ExpectationFile, line->file).headings[HEADING_PLAN];
    const char *pattern = strsep(&text, ",;");
    line->said = line_read(source, text ? text : pattern, plan ? plan : "", NULL);
    line->pattern = kept_text(tidy_field((char *)pattern));
    if (!text || !*line->pattern) {
        quit(EXIT_BAD_USAGE, "%s: the pattern is missing; a line is pattern,Status", source);
    }
    Reading reading = {expectations, line};
    visit_matches(line->pattern, list_case, &reading);
    if (!reading.line && expectations->unused++ == 0) {
        g_autofree char *advice = pattern_advice(line->pattern);
        expectations->first_unused = kept_format("%s: %s", source, advice);
    }
    g_clear_pointer(&reading.line, expectation_release);
}

static void read_line(Expectations *expectations, const char *source, const char *whole) {
    const uint32_t file = expectations->files->len - 1;
    FileLine line = {file, kept_text(whole), "", HEADING_COUNT};
    g_autofree char *text = g_ascii_strdown(whole, -1);
    if (text[strspn(text, " \t\"")] == '@') {
        line.heading = read_heading(&g_array_index(expectations->files, ExpectationFile, file), source, text);
    } else {
        line.comment = line.whole + strcspn(whole, "#");
        text[strcspn(text, "#")] = '\0';
        if (text[strspn(text, " \t\",;")]) {
            read_entry(expectations, &line, source, text);
        }
    }
    g_array_append_val(expectations->lines, line);
}

static void clear_file_line(void *line) {
    g_clear_pointer(&((FileLine *)line)->said, expectation_release);
}

Expectations *expectations_load(const GPtrArray *paths) {
    Expectations *expectations = g_new(Expectations, 1);
    *expectations = (Expectations){g_array_new(FALSE, FALSE, sizeof(ExpectationFile)),
                                   g_array_new(FALSE, FALSE, sizeof(FileLine)),
                                   g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_listing)};
    g_array_set_clear_func(expectations->lines, clear_file_line);
    FOR_EACH_TEXT (path, paths) {
        g_autofree char *text = read_text_file(path, MAX_EXPECTATIONS_BYTES);
        g_array_append_vals(expectations->files, &(ExpectationFile){path}, 1);
        char *rest = text;
        for (size_t number = 1; rest && *rest; number++) {
            g_autofree char *source = g_strdup_printf("%s:%zu", path, number);
            read_line(expectations, source, strsep(&rest, "\n"));
        }
    }
    return expectations;
}

void expectations_free(Expectations *expectations) {
    g_array_unref(expectations->files);
    g_array_unref(expectations->lines);
    g_hash_table_unref(expectations->by_case);
    g_free(expectations);
}

GPtrArray *expectations_lines(const Expectations *expectations, const char *case_name) {
    const Listing *listing = g_hash_table_lookup(expectations->by_case, case_name);
    return listing && listing->lines->len > 0 ? listing->lines : NULL;
}

static GPtrArray *lines_of(void *expectations, const char *case_name) {
    return expectations_lines(expectations, case_name);
}

static bool is_listed_to_halt(void *expectations, const char *case_name, Halt halt) {
    const GPtrArray *lines = expectations_lines(expectations, case_name);
    bool listed = false;
    FOR_EACH_LINE (line, lines) {
        listed = listed || permits_halt(line, halt);
    }
    return listed;
}

void expectations_guide(Expectations *expectations, Selection *selection) {
    selection->lines_of = lines_of;
    selection->expects_halt = is_listed_to_halt;
    selection->expectations = expectations;
}

Texts *capability_names(const DeviceRecord *device) {
    Texts *names = NULL;
    texts_extend(&names, device->has);
    g_auto(GStrv) extensions = g_strsplit(device->extensions, " ", -1);
    for (uint32_t i = 0; i < catalog_size(); i++) {
        const char *name = catalog_function(i)->extension;
        if (name && g_strv_contains((const char *const *)extensions, name)) {
            texts_add_once(&names, "%s", name);
        }
    }
    texts_sort(names);
    return names;
}

static void require_name(const ExpectationFile *file, Heading heading, const char *name) {
    g_autofree char *lowered = g_ascii_strdown(name, -1);
    if (file->headings[heading] && fnmatch(file->headings[heading], tidy_field(lowered), 0) != 0) {
        quit(EXIT_NO_VERDICT, "%s is for the %s '%s', not '%s'", file->path, heading_names[heading],
             file->headings[heading], name);
    }
}

// A fault of one route must not excuse another's. A file that names no device was not recorded on either.
static void require_route(const ExpectationFile *file, Route route) {
    const char *named = file->headings[HEADING_VIA];
    named = named ? named : file->headings[HEADING_DEVICE] ? route_names[VIA_SOURCE] : "*";
    if (fnmatch(named, route_names[route], 0) != 0) {
        quit(EXIT_NO_VERDICT, "%s is for --via %s, not %s; a line '@via,*' makes it serve both", file->path,
             named, route_names[route]);
    }
}

static void check_capabilities(const ExpectationFile *file, const DeviceRecord *device, GPtrArray *events) {
    const char *language = file->headings[HEADING_LANGUAGE];
    g_auto(GStrv) recorded = g_strsplit(kept_text(file->headings[HEADING_CAPABILITIES]), " ", -1);
    g_autofree char *lowered = g_ascii_strdown(device->extensions, -1);
    g_auto(GStrv) extensions = g_strsplit(lowered, " ", -1);
    g_autoptr(GString) lost = g_string_new(NULL);
    for (char **name = recorded; *name; name++) {
        if (!texts_have(device->has, *name) && !g_strv_contains((const char *const *)extensions, *name)) {
            g_string_append_printf(lost, " %s", *name);
        }
    }
    if (language && g_ascii_strtod(device->language, NULL) < g_ascii_strtod(language, NULL)) {
        g_string_append_printf(lost, " OpenCL C %s", language);
    }
    if (lost->len) {
        events_add(events, EVENT_OTHER,
                   kept_format("the device has lost what %s records:%s", file->path, lost->str));
    }
}

void expectations_check_device(const Expectations *expectations, RunResults *results) {
    RunRecord *run = &results->run;
    for (uint32_t i = 0; i < expectations->files->len; i++) {
        const ExpectationFile *file = &g_array_index(expectations->files, ExpectationFile, i);
        if (i == 0) {
            g_clear_pointer(&run->expectations, g_ptr_array_unref);
        }
        texts_add(&run->expectations, "%s", file->path);
        require_name(file, HEADING_DEVICE, results->device.name);
        require_route(file, run->route);
        // A resume folder of format 1 says no more of its device than the name.
        if (*results->device.language) {
            require_name(file, HEADING_PLATFORM, results->device.platform);
            check_capabilities(file, &results->device, run->events);
        }
    }
    if (expectations->unused) {
        texts_add_once(&run->notices, expectations->unused > 1 ? "%s (%zu lines in all match nothing)" : "%s",
                       expectations->first_unused, expectations->unused);
    }
}
