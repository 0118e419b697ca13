#include "common/cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>

#include "common/cli/environment.h"
#include "common/cli/paths.h"
#include "common/opencl/protocol.h"
#include "common/support/console.h"
#include "common/support/embedded.h"
#include "common/support/platform.h"
#include "common/support/quit.h"

enum { DEFAULT_SEED = 1, DEFAULT_TIMEOUT_SECONDS = 300, FIRST_OPTION_CODE = 256 };

#define MOST_SECONDS 1e9

typedef struct Option Option;
typedef void Reader(const Option *option, const char *text, void *field);

struct Option {
    const char *name, *argument;
    Reader *read;
    size_t offset;
    const char *help;
    bool suits_merge;
};

static void read_flag(const Option *option, const char *text, void *field) {
    (void)option;
    (void)text;
    *(bool *)field = true;
}

static void read_word(const Option *option, const char *text, void *field) {
    if (!*text) {
        quit(EXIT_BAD_USAGE, "--%s needs a value", option->name);
    }
    *(const char **)field = text;
}

static void read_build_options(const Option *option, const char *text, void *field) {
    (void)option;
    Options *options = field;
    g_autofree char *all = g_strjoin(*options->build_options ? " " : "", options->build_options, text, NULL);
    options->build_options = g_string_chunk_insert(options->made, all);
}

static void read_another(const Option *option, const char *text, void *field) {
    read_word(option, text, &text);
    g_ptr_array_add(*(GPtrArray **)field, (char *)text);
}

static void read_merge(const Option *option, const char *text, void *field) {
    GPtrArray **parts = field;
    *parts = *parts ? *parts : g_ptr_array_new();
    if (text) {
        read_another(option, text, parts);
    }
}

static uint64_t whole_number(const Option *option, const char *text, uint64_t least, uint64_t most) {
    const bool is_power = g_str_has_prefix(text, "2^");
    const bool is_hex = g_str_has_prefix(text, "0x");
    guint64 value = 0;
    const bool read = g_ascii_string_to_unsigned(text + (is_power || is_hex ? 2 : 0), is_hex ? 16 : 10, 0,
                                                 is_power ? 63 : most, &value, NULL);
    value = is_power ? UINT64_C(1) << value : value;
    if (!read || value < least || value > most) {
        quit(EXIT_BAD_USAGE, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
             option->name, least, most, text);
    }
    return value;
}

static void read_inputs(const Option *option, const char *text, void *field) {
    *(uint64_t *)field = whole_number(option, text, 1, MOST_INPUTS);
}

static void read_seed(const Option *option, const char *text, void *field) {
    *(uint64_t *)field = whole_number(option, text, 0, INT64_MAX);
}

static void read_chunk(const Option *option, const char *text, void *field) {
    ((Selection *)field)->has_chunk = true;
    ((Selection *)field)->chunk = whole_number(option, text, 0, INT64_MAX);
}

static void read_jobs(const Option *option, const char *text, void *field) {
    *(uint32_t *)field = (uint32_t)whole_number(option, text, 1, MAX_JOBS);
}

static void read_amount(const Option *option, const char *text, void *field) {
    char *end = NULL;
    const double amount = g_ascii_strtod(text, &end);
    if (end == text || *end || !(amount >= 0 && amount <= MOST_SECONDS)) {
        quit(EXIT_BAD_USAGE, "--%s takes a number from 0 to %g, not '%s'", option->name, MOST_SECONDS, text);
    }
    *(double *)field = amount;
}

static void read_timeout(const Option *option, const char *text, void *field) {
    ((Options *)field)->has_timeout = true;
    read_amount(option, text, &((Options *)field)->timeout_seconds);
}

static void read_duration(const Option *option, const char *text, void *field) {
    read_amount(option, text, field);
    if (*(double *)field == 0) {
        quit(EXIT_BAD_USAGE, "--%s takes more than 0 seconds", option->name);
    }
}

// The choices are in the option's argument, in the order of their enumeration.
static void read_choice(const Option *option, const char *text, void *field) {
    g_auto(GStrv) choices = g_strsplit(option->argument, "|", -1);
    for (uint32_t i = 0; choices[i]; i++) {
        if (g_str_equal(choices[i], text)) {
            memcpy(field, &i, sizeof i);
            return;
        }
    }
    quit(EXIT_BAD_USAGE, "--%s takes %s, not '%s'", option->name, option->argument, text);
}

static void read_level(const Option *option, const char *text, void *field) {
    static const Level levels[] = {LEVEL_QUICK, LEVEL_QUICK, LEVEL_STANDARD, LEVEL_FULL};
    Selection *selection = field;
    uint32_t choice = 0;
    read_choice(option, text, &choice);
    selection->level = levels[choice];
    selection->is_smoke = choice == 0;
}

static void read_shard(const Option *option, const char *text, void *field) {
    Options *options = field;
    Selection *selection = &options->selection;
    options->local_rank = -1;
    if (g_str_equal(text, "auto")) {
        const Ranks launch = ranks_from_environment();
        selection->shard = launch.rank + 1;
        selection->shard_count = launch.size;
        options->local_rank = launch.local_rank;
        return;
    }
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    if (g_strv_length(parts) != 2) {
        quit(EXIT_BAD_USAGE, "--shard takes I/N, such as 2/7, or auto, not '%s'", text);
    }
    selection->shard_count = (uint32_t)whole_number(option, parts[1], 1, MOST_SHARDS);
    selection->shard = (uint32_t)whole_number(option, parts[0], 1, selection->shard_count);
}

static Reader show_help;

static void show_version(const Option *option, const char *text, void *field) {
    (void)option;
    (void)text;
    (void)field;
    g_print("ulpgate %s (MPFR %s, GMP %s)\n", ULPGATE_VERSION, mpfr_get_version(), gmp_version);
    _Exit(EXIT_AS_EXPECTED);
}

#define FIELD(name) offsetof(Options, name)

static const Option all_options[] = {
    {"list", NULL, read_flag, FIELD(list), "print the names of the chosen cases"},
    {"list-devices", NULL, read_flag, FIELD(list_devices), "print the devices and their selectors"},
    {"dry-run", NULL, read_flag, FIELD(dry_run),
     "print the size of the run, and about how long it would take"},
    {"device", "SEL", read_word, FIELD(device), "P:D, cpu, gpu, or part of a name (default: the first GPU)"},
    {"level", "smoke|quick|standard|full", read_level, FIELD(selection),
     "how many cases and inputs (default: quick)"},
    {"wimpy", NULL, NULL, 0, "or -w: level standard, as in the Khronos CTS"},
    {"inputs", "N", read_inputs, FIELD(selection.inputs),
     "inputs a case after the special values, such as 2^24"},
    {"seed", "N", read_seed, FIELD(selection.seed), "the seed of the inputs (default: 1)"},
    {"at", "ARGS", read_word, FIELD(selection.at), "one input, such as --at=-0x1.8p3,-129"},
    {"expression", "TEXT", read_word, FIELD(selection.expression),
     "your own, such as 'short x: clz(max((short)0, x))'"},
    {"chunk", "K", read_chunk, FIELD(selection), "only this batch of inputs, as a replay command names it"},
    {"inputs-from", "FILE", read_word, FIELD(selection.inputs_from), "your inputs, one a line"},
    {"hard-cases", "FILE", read_word, FIELD(selection.hard_cases), "in place of the built-in ones; or none"},
    {"range", "x=LEAST:MOST", read_another, FIELD(selection.ranges), "an interval for argument x, y, z or n"},
    {"exclude", "PATTERN", read_another, FIELD(selection.excludes), "leave out these cases"},
    {"impl", "FILE", read_another, FIELD(impl), "test the OpenCL C functions in FILE; may be repeated"},
    {"build-options", "TEXT", read_build_options, 0, "more compiler flags"},
    {"via", "source|spirv", read_choice, FIELD(route), "how programs reach the driver (default: source)"},
    {"translator", "COMMAND", read_word, FIELD(translator),
     "from OpenCL C to SPIR-V (default: clang and llvm-spirv)"},
    {"max-ulp", "N", read_amount, FIELD(max_ulp), "a budget in ulps, where it is tighter than the spec's"},
    {"budget", "N", read_amount, FIELD(budget), "with --impl: your own budget in ulps, tighter or looser"},
    {"screen", "host|device|off", read_choice, FIELD(screen),
     "what clears most results before MPFR (default: host)"},
    {"hunt", "SECONDS", read_duration, FIELD(selection.hunt_seconds),
     "search this long for each function's largest error, or for wrong expressions"},
    {"jobs", "N", read_jobs, FIELD(selection.jobs), "host threads (default: one for each core)"},
    {"fail-fast", NULL, read_flag, FIELD(fail_fast), "stop at the first failure"},
    {"timeout", "SECONDS", read_timeout, 0,
     "for one build or launch; 0 for none (default: 300, less for a plain hang)"},
    {"time-limit", "SECONDS", read_duration, FIELD(time_limit_seconds), "work breadth first, and stop then"},
    {"explain-time", "SECONDS", read_amount, FIELD(explain_seconds),
     "to shrink and explain faults; 0 for none (default: a third of the run's, at least 30)"},
    {"shard", "I/N|auto", read_shard, 0, "run part I of N, or the part that Slurm or MPI gives"},
    {"resume", "DIR", read_word, FIELD(resume), "keep progress in DIR, and go on from it"},
    {"merge", "PART...", read_merge, FIELD(parts), "join a run's parts: JSON reports or resume folders",
     true},
    {"expect", "FILE", read_another, FIELD(expect), "known failures; may be repeated", true},
    {"write-expect", "FILE", read_word, FIELD(write_expect), "record this run's failures as known", true},
    {"baseline", "FILE", read_word, FIELD(baseline), "show what has changed since this JSON report", true},
    {"json", "FILE", read_word, FIELD(outputs.json), "write the JSON report; {shard} is the part's number",
     true},
    {"junit", "FILE", read_word, FIELD(outputs.junit), "write a JUnit report", true},
    {"html", "FILE", read_word, FIELD(outputs.html), "write a self-contained HTML report", true},
    {"failures", "FILE", read_word, FIELD(outputs.failures),
     "write up to 1000 failing inputs of each function and type, as CSV", true},
    {"repro", "DIR", read_word, FIELD(outputs.repro),
     "write a kernel, a C program and a bug report for each fault", true},
    {"verbose", NULL, read_flag, FIELD(verbose),
     "print a line for every function and type, and every fault in full", true},
    {"help", NULL, show_help, 0, "print this"},
    {"version", NULL, show_version, 0, "print the version"},
};

const char *program_name(void) {
    const char *wrapper = g_getenv("ULPGATE_COMMAND");
    return wrapper ? wrapper : invoked_name();
}

static void show_help(const Option *option, const char *text, void *field) {
    (void)text;
    (void)field;
    g_print("Usage: %s [OPTION]... [PATTERN]...\n"
            "Test an OpenCL driver's built-in functions against MPFR and GMP.\n\n"
            "A case is function.type.mode.form.width. A pattern is a glob for the function, then globs\n"
            "for any of the other parts: pow, '*pow*', '*.half', pow.float.v4, ldexp.literal.\n\n",
            program_name());
    for (option = all_options; option < all_options + G_N_ELEMENTS(all_options); option++) {
        g_autofree char *usage = g_strjoin(" ", option->name, option->argument, NULL);
        // Completion and the man page take two blanks as the end of the usage.
        g_print("  --%-25s  %s\n", usage, option->help);
    }
    g_print("%s", embedded_text("common/cli/help.txt.in"));
    _Exit(EXIT_AS_EXPECTED);
}

// The engine of expressions reads the input, since only it knows the variables.
static void settle_expression(Options *options) {
    Selection *selection = &options->selection;
    if (selection->inputs_from || selection->ranges->len > 0 || selection->hunt_seconds > 0 ||
        options->impl->len > 0 || options->write_expect) {
        quit(EXIT_BAD_USAGE,
             "--expression has no use with --inputs-from, --range, --hunt, --impl or --write-expect");
    }
    g_autofree char *line = g_strjoin(" at ", selection->expression, g_steal_pointer(&selection->at), NULL);
    if (strlen(line) >= MAX_EXPRESSIONS_BYTES) {
        quit(EXIT_BAD_USAGE, "--expression and --at are longer than the limit of %d bytes",
             MAX_EXPRESSIONS_BYTES - 1);
    }
    selection->expression = g_string_chunk_insert(options->made, line);
    g_autofree char *problem = catalog_check_expression(line, &selection->expression_type);
    if (problem) {
        quit(EXIT_BAD_USAGE, "--expression: %s", problem);
    }
}

static void check_together(const Options *options) {
    const Selection *selection = &options->selection;
    const struct {
        bool given;
        const char *name;
    } sources[] = {{selection->at != NULL, "--at"},
                   {selection->inputs_from != NULL, "--inputs-from"},
                   {selection->hunt_seconds > 0, "--hunt"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        for (size_t k = 0; k < i; k++) {
            if (sources[i].given && sources[k].given) {
                quit(EXIT_BAD_USAGE, "%s and %s both choose the inputs; give one", sources[k].name,
                     sources[i].name);
            }
        }
    }
    if ((selection->at || selection->inputs_from) && selection->ranges->len > 0) {
        quit(EXIT_BAD_USAGE,
             "--range limits the inputs that ulpgate makes, not those of --at or --inputs-from");
    }
    if ((selection->at || selection->inputs_from) && selection->patterns->len == 0 &&
        options->impl->len == 0) {
        quit(EXIT_BAD_USAGE, "%s needs a function to call, such as pow.float",
             selection->at ? "--at" : "--inputs-from");
    }
    if (options->dry_run && selection->hunt_seconds > 0) {
        quit(EXIT_BAD_USAGE, "--dry-run has no use with --hunt, which takes the time that it is given");
    }
    if (isfinite(options->budget) && options->impl->len == 0) {
        quit(EXIT_BAD_USAGE,
             "--budget needs --impl: a driver is held to the spec's budgets, which --max-ulp can tighten");
    }
    if (isfinite(options->budget) && isfinite(options->max_ulp)) {
        quit(EXIT_BAD_USAGE, "--budget and --max-ulp both set the budget; give one");
    }
    if (options->write_expect && selection->shard_count > 1) {
        quit(EXIT_BAD_USAGE, "--write-expect needs a whole run: give it to --merge, not to a part");
    }
    if (options->write_expect && selection->is_smoke) {
        quit(EXIT_BAD_USAGE, "--write-expect needs all of quick's cases, which smoke lacks. Record at quick: "
                             "that file serves --level=smoke too");
    }
    if (options->write_expect && selection_has_own_inputs(selection)) {
        quit(EXIT_BAD_USAGE,
             "--write-expect needs a level's own inputs, without --at, --chunk, --inputs-from, "
             "--range or --hunt");
    }
    if (options->parts && options->outputs.repro) {
        quit(EXIT_BAD_USAGE,
             "--repro needs the run itself: give it to the parts, which can share one folder, "
             "or add it to a failure's replay command");
    }
    if (options->parts && options->parts->len == 0) {
        quit(EXIT_BAD_USAGE, "--merge needs the JSON reports or resume folders of the parts");
    }
    g_auto(GStrv) words = NULL;
    if (options->translator && options->route != VIA_SPIRV) {
        quit(EXIT_BAD_USAGE, "--translator needs --via spirv");
    }
    if (options->translator && (strlen(options->translator) >= MAX_BUILD_OPTIONS ||
                                !g_shell_parse_argv(options->translator, NULL, &words, NULL))) {
        quit(EXIT_BAD_USAGE, "--translator takes a command of under %d bytes, with every quote closed",
             MAX_BUILD_OPTIONS);
    }
    const char *language = g_strrstr(options->build_options, "-cl-std=CL");
    if (language &&
        (g_str_has_prefix(language, "-cl-std=CL1.0") || g_str_has_prefix(language, "-cl-std=CL1.1"))) {
        quit(EXIT_BAD_USAGE, "--build-options: ulpgate's kernels need -cl-std=CL1.2 or later");
    }
    if (strlen(options->build_options) >= MAX_BUILD_OPTIONS) {
        quit(EXIT_BAD_USAGE, "--build-options is longer than the limit of %d bytes", MAX_BUILD_OPTIONS - 1);
    }
}

static _Noreturn void refuse_option(int code, const char *word) {
    if (code == ':') {
        quit(EXIT_BAD_USAGE, "%s needs a value", word);
    }
    if (optopt >= FIRST_OPTION_CODE) {
        quit(EXIT_BAD_USAGE, "--%s takes no value", all_options[optopt - FIRST_OPTION_CODE].name);
    }
    if (optopt != 0) {
        quit(EXIT_BAD_USAGE, "unknown option -%c; --help lists the options", optopt);
    }
    quit(EXIT_BAD_USAGE, "unknown or ambiguous option %s; --help lists the options", word);
}

// A setting may be overridden, as a wrapper's often is. A second file, input, chunk or device would leave
// the first one unread, unwritten or untested.
static void check_repeat(const Option *option, const char *earlier, const char *text) {
    Reader *const read = option->read;
    if (!earlier || !text || g_str_equal(earlier, text) || read == read_another || read == read_merge ||
        read == read_build_options) {
        return;
    }
    if (read == read_word || read == read_chunk) {
        quit(EXIT_BAD_USAGE, "--%s is given twice, as '%s' and '%s', but a run takes one", option->name,
             earlier, text);
    }
    say(stderr, PLAIN, "ulpgate: --%s=%s replaces --%s=%s\n", option->name, text, option->name, earlier);
}

static const Option *option_named(const char *name) {
    const Option *option = all_options;
    while (!g_str_equal(option->name, name)) {
        option++;
    }
    return option;
}

// Returns the name of one that has no use in a merge, or NULL.
static const char *read_words(int argc, char **argv, Options *options) {
    struct option table[G_N_ELEMENTS(all_options) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(all_options); i++) {
        const Option *option = &all_options[i];
        table[i] = (struct option){option->name,
                                   option->read == read_merge ? optional_argument : option->argument != NULL,
                                   NULL, FIRST_OPTION_CODE + (int)i};
    }
    const char *not_for_merge = NULL;
    const char *given[G_N_ELEMENTS(all_options)] = {0};
    for (int code = 0; (code = getopt_long(argc, argv, "-:hw", table, NULL)) != -1;) {
        if (code >= FIRST_OPTION_CODE || code == 'w') {
            const Option *option =
                code == 'w' ? option_named("wimpy") : &all_options[code - FIRST_OPTION_CODE];
            not_for_merge = option->suits_merge ? not_for_merge : option->name;
            const bool is_wimpy = option == option_named("wimpy");
            const char *text = is_wimpy ? "standard" : optarg;
            option = is_wimpy ? option_named("level") : option;
            option->read(option, text, (char *)options + option->offset);
            check_repeat(option, given[option - all_options], text);
            given[option - all_options] = text;
        } else if (code == 1) {
            g_ptr_array_add(options->selection.patterns, optarg);
        } else if (code == 'h') {
            show_help(NULL, NULL, NULL);
        } else {
            refuse_option(code, argv[optind - 1]);
        }
    }
    for (; optind < argc; optind++) {
        g_ptr_array_add(options->selection.patterns, argv[optind]);
    }
    return not_for_merge;
}

static void put_in_shard_number(Options *options) {
    const char **const paths[] = {&options->outputs.json,  &options->outputs.junit,   &options->outputs.html,
                                  &options->outputs.repro, &options->write_expect,    &options->cts_results,
                                  &options->resume,        &options->outputs.failures};
    g_autofree char *number = g_strdup_printf("%u", options->selection.shard);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GString) path = g_string_new(*paths[i]);
        g_string_replace(path, "{shard}", number, 0);
        *paths[i] = *paths[i] ? g_string_chunk_insert(options->made, path->str) : NULL;
    }
}

Options options_parse(int argc, char **argv) {
    Options options = {.selection = {g_ptr_array_new(), g_ptr_array_new(),
                                     g_getenv("CL_WIMPY_MODE") ? LEVEL_STANDARD : LEVEL_QUICK,
                                     .seed = DEFAULT_SEED, .ranges = g_ptr_array_new(), .shard = 1,
                                     .shard_count = 1, .jobs = MIN(usable_cores(), MAX_JOBS)},
                       .build_options = "",
                       .max_ulp = DOUBLE_INFINITY,
                       .budget = DOUBLE_INFINITY,
                       .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                       .explain_seconds = DOUBLE_NAN,
                       .expect = g_ptr_array_new(),
                       .impl = g_ptr_array_new(),
                       .cts_results = environment_text("CL_CONFORMANCE_RESULTS_FILENAME"),
                       .local_rank = -1,
                       .made = g_string_chunk_new(1)};
    const char *not_for_merge = read_words(argc, argv, &options);
    if (options.parts && not_for_merge) {
        quit(EXIT_BAD_USAGE, "--%s has no use with --merge, which runs nothing", not_for_merge);
    }
    if (options.parts) {
        g_ptr_array_extend(options.parts, options.selection.patterns, NULL, NULL);
        g_ptr_array_set_size(options.selection.patterns, 0);
    }
    if (options.selection.expression) {
        settle_expression(&options);
    }
    check_together(&options);
    if (!mpfr_buildopt_tls_p() && !options.parts && !options.list && !options.list_devices) {
        quit(EXIT_NO_VERDICT, "this MPFR was built without thread-local storage, so threads would spoil each "
                              "other's results; use one that was configured with --enable-thread-safe");
    }
    put_in_shard_number(&options);
    options.sources = sources_read(options.impl, options.build_options);
    paths_settle(&options);
    return options;
}

void options_free(Options *options) {
    g_ptr_array_unref(options->selection.patterns);
    g_ptr_array_unref(options->selection.excludes);
    g_ptr_array_unref(options->selection.ranges);
    g_ptr_array_unref(options->expect);
    sources_free(&options->sources);
    g_ptr_array_unref(options->impl);
    g_clear_pointer(&options->parts, g_ptr_array_unref);
    g_string_chunk_free(options->made);
}
