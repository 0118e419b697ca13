#include "common/cli/impl.h"

#include "common/catalog/terms.h"
#include "common/run/source.h"
#include "common/support/quit.h"
#include "common/support/text.h"

typedef struct {
    char *name;
    Group group;
    Width width;
    size_t line;
} Candidate;

// Comments and strings are passed over. Group 1 is a name, and group 2 what follows: a call or a paste.
#define IMPL_NAME_PATTERN \
    "//[^\\n]*|/\\*.*?(?:\\*/|\\z)|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|\\b(impl_\\w*)\\s*(\\(|##)?"

static void clear_candidate(void *candidate) {
    g_free(((Candidate *)candidate)->name);
}

// Scalars first, so that a search dismisses the vectors together.
static GArray *every_name(void) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(all, clear_candidate);
    g_autoptr(GString) unused = g_string_new(NULL);
    FOR_EACH_WIDTH (width, ALL_WIDTHS) {
        for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
            if (group.mode == MODE_STRICT && group.form == 0 && (group_widths(group) & ONLY(width)) &&
                function_engine(catalog_function(group.function))
                    ->write_prototype(g_string_truncate(unused, 0), group, width, "")) {
                const Candidate candidate = {impl_name(group, width), group, width, 0};
                g_array_append_val(all, candidate);
            }
        }
    }
    return all;
}

static size_t line_at(const char *source, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        line += source[i] == '\n';
    }
    return line;
}

// The names that the text holds, and all that a pasted prefix could become.
static GArray *find_candidates(const Impl *impl) {
    GArray *names = every_name();
    g_autoptr(GRegex) regex = g_regex_new(IMPL_NAME_PATTERN, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, impl->source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *follower = g_match_info_fetch(match, 2);
        int start = 0;
        if (!name || !g_match_info_fetch_pos(match, 1, &start, NULL) || start < 0) {
            continue;
        }
        const bool pasted = follower && *follower == '#';
        bool known = false;
        for (uint32_t i = 0; i < names->len; i++) {
            Candidate *candidate = &g_array_index(names, Candidate, i);
            if (pasted ? g_str_has_prefix(candidate->name, name) : g_str_equal(candidate->name, name)) {
                candidate->line = candidate->line ? candidate->line : line_at(impl->source, (size_t)start);
                known = true;
            }
        }
        if (!known && follower && *follower) {
            quit(EXIT_BAD_USAGE,
                 "%s:%zu: %s is not impl_<function>_<type> for any function and type that --list shows",
                 impl->path, line_at(impl->source, (size_t)start), name);
        }
    }
    for (uint32_t i = names->len; i-- > 0;) {
        if (g_array_index(names, Candidate, i).line == 0) {
            g_array_remove_index(names, i);
        }
    }
    return names;
}

static void note_defined(Impl *impl, const GArray *candidates) {
    if (candidates->len == 0) {
        quit(EXIT_BAD_USAGE, "%s defines no function named impl_<function>_<type>, such as impl_pow_float",
             impl->path);
    }
    memset(impl->widths, 0, sizeof impl->widths);
    for (uint32_t i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        impl->widths[candidate->group.function][candidate->group.type] |= (uint8_t)ONLY(candidate->width);
    }
}

void impl_read(const char *path, Impl *impl) {
    g_autofree char *source = read_text_file(path, MAX_IMPL_BYTES);
    impl->given = true;
    g_strlcpy(impl->path, path, sizeof impl->path);
    g_strlcpy(impl->source, source, sizeof impl->source);
    g_autoptr(GArray) candidates = find_candidates(impl);
    note_defined(impl, candidates);
}

typedef struct {
    Child *child;
    const Shared *shared;
    double timeout_seconds;
    Reply reply;
} Trial;

static bool builds_with(Trial *trial, const char *text) {
    child_send(trial->child, 0, &(Order){.kind = ORDER_BUILD}, text);
    child_await(trial->child, trial->shared, trial->timeout_seconds, &trial->reply);
    return trial->reply.kind == REPLY_DONE;
}

// Only the compiler knows what the preprocessor made. A name can be declared as a type unless it is a
// function, so one build clears a whole span of names. NOLINTNEXTLINE(misc-no-recursion): halves the span.
static void drop_undefined(Trial *trial, GArray *candidates, uint32_t first, uint32_t count) {
    g_autoptr(GString) declarations = g_string_new(NULL);
    for (uint32_t i = first; i < first + count; i++) {
        g_string_append_printf(declarations, "typedef int %s;\n",
                               g_array_index(candidates, Candidate, i).name);
    }
    if (declarations->len < MAX_MESSAGE_TEXT - 1 && builds_with(trial, declarations->str)) {
        g_array_remove_range(candidates, first, count);
    } else if (count > 1) {
        drop_undefined(trial, candidates, first + count / 2, count - count / 2);
        drop_undefined(trial, candidates, first, count / 2);
    }
}

static void require_build(Trial *trial, const char *text, const char *problem) {
    if (!builds_with(trial, text)) {
        const Settings *settings = &trial->shared->settings;
        quit(EXIT_BAD_USAGE, "%s %s:\n%s", settings->impl.given ? settings->impl.path : "--build-options",
             problem, g_strchomp(trial->reply.text));
    }
}

void impl_confirm(Child *child, Shared *shared, double timeout_seconds) {
    Settings *settings = &shared->settings;
    g_autofree Trial *trial = g_new(Trial, 1);
    trial->child = child;
    trial->shared = shared;
    trial->timeout_seconds = timeout_seconds;
    if (settings->impl.given || settings->build_options[0]) {
        require_build(trial, "", settings->impl.given ? "does not compile" : "is refused by the driver");
    }
    if (!settings->impl.given) {
        return;
    }
    g_autoptr(GArray) candidates = find_candidates(&settings->impl);
    if (g_regex_match_simple("##|#\\s*if", settings->impl.source, G_REGEX_RAW, 0)) {
        drop_undefined(trial, candidates, 0, candidates->len);
    }
    if (candidates->len == 0) {
        quit(EXIT_NO_VERDICT, "on this device, the preprocessor leaves %s with no impl_* function",
             settings->impl.path);
    }
    note_defined(&settings->impl, candidates);
    g_autoptr(GString) prototypes = g_string_new(NULL);
    for (uint32_t i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (prototypes->len > MAX_MESSAGE_TEXT / 2) {
            require_build(trial, prototypes->str, "has a function whose signature is not the built-in's");
            g_string_truncate(prototypes, 0);
        }
        append_impl_line(prototypes, settings, candidate->line);
        function_engine(catalog_function(candidate->group.function))
            ->write_prototype(prototypes, candidate->group, candidate->width, candidate->name);
    }
    require_build(trial, prototypes->str, "has a function whose signature is not the built-in's");
}

char *impl_names(const Settings *settings) {
    g_autoptr(GArray) all = every_name();
    GString *names = g_string_new(NULL);
    for (uint32_t i = 0; i < all->len; i++) {
        const Candidate *candidate = &g_array_index(all, Candidate, i);
        if (impl_defines(settings, candidate->group, candidate->width)) {
            g_string_append_printf(names, "%s%s", names->len ? " " : "", candidate->name);
        }
    }
    return g_string_free(names, FALSE);
}
