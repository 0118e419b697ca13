#include "common/cli/impl.h"

#include "common/impl/directives.h"
#include "common/impl/names.h"
#include "common/impl/preprocessor_options.h"
#include "common/opencl/source.h"
#include "common/run/replies.h"
#include "common/support/console.h"
#include "common/support/quit.h"

// What an impl_* name stands for. The group's mode and form are the first.
typedef struct {
    Group group;
    Width width;
} Callee;

// One file under study.
typedef struct {
    Settings *settings;
    GHashTable *callees; // By name.
    const char *macros;
    uint32_t number;
    const char *path;
    char *source;
} Study;

typedef struct {
    Child *child;
    SharedFile shared;
    double timeout_seconds;
    Heard answer; // To the last build.
} Compiler;

static bool write_prototype(GString *source, Callee callee, const char *name) {
    return function_engine(catalog_function(callee.group.function))
        ->write_prototype(source, callee.group, callee.width, name);
}

// Each function and type has one such group.
static bool is_plain_call(Group group) {
    return group.mode == MODE_STRICT && group.form == 0;
}

static GHashTable *every_callee(void) {
    GHashTable *callees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) unused = g_string_new(NULL);
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        if (!is_plain_call(group)) {
            continue;
        }
        FOR_EACH_WIDTH (width, group_widths(group)) {
            const Callee callee = {group, width};
            if (write_prototype(g_string_truncate(unused, 0), callee, "")) {
                g_hash_table_insert(callees, impl_name(group, width), g_memdup2(&callee, sizeof callee));
            }
        }
    }
    return callees;
}

static void note_defined(const Study *study, const Mention *mention, Callee callee, Mode mode) {
    Impl *impl = &study->settings->impl;
    const Group group = callee.group;
    uint8_t *owner = &impl->file_of[group.function][group.type];
    if (*owner != study->number && impl_widths_in_any_mode(impl, group)) {
        quit(EXIT_BAD_USAGE, "%s:%zu: %s is for %s.%s, as is a function of %s; test them in separate runs",
             mention->file, mention->line, mention->name, catalog_function(group.function)->name,
             type_name(group.type), impl->files[*owner].path);
    }
    *owner = (uint8_t)study->number;
    impl->widths[mode][group.function][group.type] |= (uint8_t)ONLY(callee.width);
}

// Notes the known names as defined in these modes, and returns their prototypes. Free them.
static char *note_mentions(const Study *study, const GArray *mentions, uint32_t modes, bool are_certain) {
    GString *prototypes = g_string_new(NULL);
    for (uint32_t i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        const Callee *callee = g_hash_table_lookup(study->callees, mention->name);
        if (!callee && mention->is_function && are_certain) {
            quit(EXIT_BAD_USAGE,
                 "%s:%zu: %s is not impl_<function>_<type> for any function and type that --list shows",
                 mention->file, mention->line, mention->name);
        }
        if (callee) {
            for (Mode mode = 0; mode < MODE_COUNT; mode++) {
                if (modes & ONLY(mode)) {
                    note_defined(study, mention, *callee, mode);
                }
            }
        }
        if (callee) {
            append_line_directive(prototypes, mention->line, mention->file);
            write_prototype(prototypes, *callee, mention->name);
        }
    }
    return g_string_free(prototypes, FALSE);
}

static void guess_file(const Study *study, void *unused) {
    (void)unused;
    g_autoptr(GArray) mentions = impl_mentions(study->path, study->source, study->macros, NULL);
    g_autofree char *prototypes =
        note_mentions(study, mentions, UINT32_MAX, !has_conditionals(study->source));
    if (!*prototypes) {
        quit(EXIT_BAD_USAGE, "%s defines no function named impl_<function>_<type>, such as impl_pow_float",
             study->path);
    }
}

static void study_each_file(Settings *settings, void (*study_file)(const Study *, void *), void *context) {
    const Impl *impl = &settings->impl;
    g_autoptr(GHashTable) callees = impl->given ? every_callee() : NULL;
    g_auto(PreprocessorOptions) options = preprocessor_options_in(settings->build_options);
    for (uint32_t i = 0; i < impl->file_count; i++) {
        const ImplFile *file = &impl->files[i];
        g_autofree char *source = g_strndup(impl->source + file->start, file->length);
        study_file(&(Study){settings, callees, options.macros->str, i, file->path, source}, context);
    }
}

void impl_guess(Settings *settings) {
    study_each_file(settings, guess_file, NULL);
}

// Afterwards the answer has the names of the kernels, or the log.
static bool builds(Compiler *compiler, Mode mode, const char *path, const char *text) {
    g_autoptr(GString) source = source_start(&compiler->shared.shared->settings);
    append_line_directive(source, 1, path);
    g_string_append_printf(source, "%s\n\nkernel void ulpgate_trial(void) {}\n", text);
    const Order order = {ORDER_BUILD,
                         {.group.mode = mode},
                         shared_file_add_bytes(compiler->shared, source->str, source->len),
                         source->len};
    child_send(compiler->child, 0, &order);
    compiler->answer = child_require_reply(compiler->child, compiler->timeout_seconds);
    return compiler->answer.reply == REPLY_DONE;
}

static void require_build(Compiler *compiler, Mode mode, const char *path, const char *text,
                          const char *problem) {
    if (!builds(compiler, mode, path, text)) {
        quit(EXIT_BAD_USAGE, "%s %s:\n%s", path,
             compiler->answer.reply == REPLY_NOT_TRANSLATED ? "is refused by the translator" : problem,
             g_strchomp(compiler->answer.body));
    }
}

typedef struct {
    Compiler compiler;
    uint32_t modes; // Those that the run may use.
} Confirmation;

// The kernels that stand for the branches that are taken, or NULL if the file does not build. Free them.
static char *branches_taken(Compiler *compiler, const Study *study, Mode mode) {
    g_autofree char *marked = source_with_branch_kernels(study->source);
    if (!builds(compiler, mode, study->path, marked)) {
        return NULL;
    }
    if (compiler->answer.size >= MAX_MESSAGE_TEXT - 1) {
        quit(EXIT_BAD_USAGE, "%s has too many conditionals", study->path);
    }
    return g_strdup(compiler->answer.body);
}

// Returns whether these branches define any function.
static bool confirm_branches(Compiler *compiler, const Study *study, const char *branches, uint32_t modes) {
    g_autoptr(GArray) mentions = impl_mentions(study->path, study->source, study->macros, branches);
    g_autofree char *prototypes = note_mentions(study, mentions, modes, true);
    g_autofree char *text = g_strconcat(study->source, "\n", prototypes, NULL);
    require_build(compiler, (Mode)__builtin_ctz(modes), study->path, text,
                  "has a function whose signature is not the built-in's");
    return *prototypes != '\0';
}

// A mode in which the file does not build gets the functions of strict, and so their build errors.
static void confirm_file(const Study *study, void *context) {
    Confirmation *confirmation = context;
    Compiler *compiler = &confirmation->compiler;
    require_build(compiler, MODE_STRICT, study->path, study->source, "does not compile");
    const bool may_differ = has_conditionals(study->source);
    g_autofree char *strict = may_differ ? branches_taken(compiler, study, MODE_STRICT) : g_strdup("");
    if (!strict) {
        quit(EXIT_NO_VERDICT, "cannot tell which branches of %s the driver takes:\n%s", study->path,
             compiler->answer.body);
    }
    uint32_t like_strict = UINT32_MAX;
    bool defines_any = false;
    if (may_differ) {
        for (Mode mode = MODE_STRICT + 1; mode < MODE_COUNT; mode++) {
            g_autofree char *own =
                confirmation->modes & ONLY(mode) ? branches_taken(compiler, study, mode) : NULL;
            if (own && !g_str_equal(own, strict)) {
                like_strict &= ~ONLY(mode);
                defines_any |= confirm_branches(compiler, study, own, ONLY(mode));
            }
        }
    }
    if (!confirm_branches(compiler, study, strict, like_strict) && !defines_any) {
        guess_file(study, NULL);
        quit(EXIT_NO_VERDICT, "on this device, the preprocessor leaves %s with no impl_* function",
             study->path);
    }
}

static uint32_t modes_in_use(const Selection *selection, Settings *settings) {
    Impl *impl = &settings->impl;
    uint32_t modes = 0;
    memset(impl->widths, ALL_WIDTHS, sizeof impl->widths);
    if (impl->given) {
        for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
            if (!(modes & ONLY(group.mode)) && selection_choose(selection, impl, group).widths) {
                modes |= ONLY(group.mode);
            }
        }
    }
    memset(impl->widths, 0, sizeof impl->widths);
    return settings->device.capabilities.rounded_divide_sqrt ? modes : modes & ~ONLY(MODE_CR);
}

// A function may be defined only under the macros of a mode in which it has no case.
static void require_cases(const Impl *impl) {
    if (impl->given) {
        for (Group first = BEFORE_FIRST_GROUP; group_next(&first);) {
            uint32_t untested =
                first.mode == MODE_STRICT && first.form == 0 ? impl_widths_in_any_mode(impl, first) : 0;
            for (Group group = first; untested && group.mode < MODE_COUNT; group.mode++) {
                untested &= group_widths(group) ? ~impl_widths(impl, group) : ALL_WIDTHS;
            }
            FOR_EACH_WIDTH (width, untested) {
                quit(EXIT_BAD_USAGE, "%s is defined only in modes in which it has no case",
                     impl_name(first, width));
            }
        }
    }
}

void impl_confirm(Child *child, SharedFile shared, const Selection *selection, double timeout_seconds) {
    Settings *settings = &shared.shared->settings;
    g_autofree Confirmation *confirmation = g_new(Confirmation, 1);
    *confirmation = (Confirmation){{child, shared, timeout_seconds}, modes_in_use(selection, settings)};
    if (!settings->impl.given && settings->build_options[0]) {
        require_build(&confirmation->compiler, MODE_STRICT, "--build-options", "",
                      "is refused by the driver");
    }
    study_each_file(settings, confirm_file, confirmation);
    require_cases(&settings->impl);
}

void impl_print(const Impl *impl) {
    for (uint32_t i = 0; i < impl->file_count; i++) {
        say(stdout, PLAIN, "Testing from %s:", impl->files[i].path);
        for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
            if (!is_plain_call(group) || impl->file_of[group.function][group.type] != i) {
                continue;
            }
            FOR_EACH_WIDTH (width, impl_widths_in_any_mode(impl, group)) {
                g_autofree char *name = impl_name(group, width);
                say(stdout, PLAIN, " %s", name);
            }
        }
        say(stdout, PLAIN, "\n");
    }
}
