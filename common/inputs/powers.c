#include "common/inputs/powers.h"

#include <glib.h>

enum { BASE_COUNT = 96, WORKING_BITS = 128, MOST_ROOT = 8 };

_Static_assert(2 * BASE_COUNT % ROW_LANES == 0, "the bases of both signs fill whole rows");

// The whole numbers from 1 make up the rest.
static const char *const named_bases[] = {"2.718281828459045235360287471352662497757",
                                          "3.141592653589793238462643383279502884197",
                                          "1.414213562373095048801688724209698078570",
                                          "1.618033988749894848204586834365638117720",
                                          "0.333333333333333333333333333333333333333",
                                          "0.5",
                                          "0.25",
                                          "0.125",
                                          "0.0625",
                                          "0.1",
                                          "0.01",
                                          "0.001",
                                          "0.2",
                                          "0.3",
                                          "0.75",
                                          "0.8",
                                          "0.9",
                                          "0.99",
                                          "1.01",
                                          "1.05",
                                          "1.1",
                                          "1.25",
                                          "1.5",
                                          "2.5",
                                          "100",
                                          "128",
                                          "255",
                                          "256",
                                          "1000",
                                          "1024",
                                          "10000",
                                          "60000"};

static void set_base(mpfr_ptr base, size_t number) {
    if (number < G_N_ELEMENTS(named_bases)) {
        mpfr_set_str(base, named_bases[number], 10, MPFR_RNDN);
    } else {
        mpfr_set_ui(base, number - G_N_ELEMENTS(named_bases) + 1, MPFR_RNDN);
    }
}

static uint64_t rounded(Format format, mpfr_srcptr value) {
    return encode_real(format, mpfr_get_d(value, MPFR_RNDN));
}

static uint64_t integer_as(Format format, int64_t value) {
    return is_real(format) ? encode_real(format, (double)value) : (uint64_t)value & all_bits(format);
}

uint64_t whole_number(Format format, uint64_t place) {
    const int64_t size = (int64_t)((place + 1) / 2);
    return integer_as(format, place % 2 ? size : -size);
}

static void add(GArray *list, uint64_t first, uint64_t second) {
    const Arguments in = {{first, second}};
    g_array_append_val(list, in);
}

// An exact function of a real and an int scales by a power of two. Any other raises its first argument.
static bool scales(const Subject *subject) {
    return subject->arity == 2 && !is_real(subject->argument_formats[1]) &&
           subject->outputs[0]->screen->rounds_correctly;
}

static void add_whole_numbers(GArray *list, const Subject *subject) {
    for (uint64_t place = 0; place < whole_number_count(subject->format); place++) {
        add(list, whole_number(subject->format, place), 0);
    }
}

static void add_with_base(GArray *list, const Subject *subject, uint64_t base, int64_t n) {
    const uint64_t exponent = integer_as(subject->argument_formats[1], n);
    add(list, base, exponent);
    add(list, base | sign_bit(subject->format), exponent);
}

// Each n fills whole rows, so it may be a scalar argument.
static void add_scalings(GArray *list, const Subject *subject) {
    uint64_t bases[BASE_COUNT];
    MPFR_DECL_INIT(base, WORKING_BITS);
    for (size_t i = 0; i < BASE_COUNT; i++) {
        set_base(base, i);
        bases[i] = rounded(subject->format, base);
    }
    const int64_t most = (int64_t)whole_number_count(subject->format) / 2;
    for (int64_t n = -most; n <= most; n++) {
        for (size_t i = 0; i < BASE_COUNT; i++) {
            add_with_base(list, subject, bases[i], n);
        }
    }
}

// The second argument that asks for this root: n for an int, and 1 / n for a real.
static uint64_t root_argument(const Subject *subject, int64_t n) {
    const Format format = subject->argument_formats[1];
    return is_real(format) ? encode_real(format, 1 / (double)n) : integer_as(format, n);
}

// The calls that undo base^n: a logarithm, at the power and beside it, or a root. Powers of 2 and 10 get the
// low roots too.
static void add_inverses(GArray *list, const Subject *subject, uint64_t power, int64_t n, bool is_radix) {
    const uint64_t negated = power | sign_bit(subject->format);
    if (subject->arity == 1) {
        add(list, power, 0);
        add(list, power - 1, 0);
        add(list, power + 1, 0);
        add(list, negated, 0);
        return;
    }
    add(list, power, root_argument(subject, n));
    add(list, power, root_argument(subject, -n));
    if (n % 2 != 0 && !is_real(subject->argument_formats[1])) {
        add(list, negated, root_argument(subject, n));
    }
    if (is_radix) {
        for (int64_t root = 2; root <= MOST_ROOT; root++) {
            add(list, power, root_argument(subject, root));
            add(list, power, root_argument(subject, -root));
        }
    }
}

// For n = step, 2 * step and so on, up to the first at which base^n overflows or vanishes.
static void add_powers(GArray *list, const Subject *subject, mpfr_srcptr base, int64_t step) {
    const Format format = subject->format;
    const bool is_radix = mpfr_cmp_ui(base, 2) == 0 || mpfr_cmp_ui(base, 10) == 0;
    MPFR_DECL_INIT(power, WORKING_BITS);
    mpfr_set_ui(power, 1, MPFR_RNDN);
    for (int64_t size = 1; size <= 1 - etiny_of(format); size++) {
        (step > 0 ? mpfr_mul : mpfr_div)(power, power, base, MPFR_RNDN);
        const uint64_t bits = rounded(format, power);
        if (subject->arity == 2) {
            add_with_base(list, subject, rounded(format, base), size * step);
        }
        if (bits == 0 || bits == infinity_bits(format)) {
            return;
        }
        add_inverses(list, subject, bits, size * step, is_radix);
    }
}

static GArray *list_powers(const Subject *subject) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Arguments));
    if (scales(subject)) {
        add_scalings(list, subject);
        return list;
    }
    if (subject->arity == 1) {
        add_whole_numbers(list, subject);
    }
    MPFR_DECL_INIT(base, WORKING_BITS);
    for (size_t i = 0; i < BASE_COUNT; i++) {
        set_base(base, i);
        add_powers(list, subject, base, 1);
        add_powers(list, subject, base, -1);
    }
    return list;
}

InputList powers_of(const Subject *subject) {
    enum { ONE_REAL_ARGUMENT, REAL_AND_REAL, REAL_AND_INTEGER, SCALING, SIGNATURES };
    static GMutex lock;
    static GArray *lists[TYPE_DOUBLE + 1][SIGNATURES];
    size_t signature = ONE_REAL_ARGUMENT;
    if (scales(subject)) {
        signature = SCALING;
    } else if (subject->arity > 1) {
        signature = is_real(subject->argument_formats[1]) ? REAL_AND_REAL : REAL_AND_INTEGER;
    }
    g_mutex_lock(&lock);
    GArray **list = &lists[subject->type][signature];
    if (!*list) {
        *list = list_powers(subject);
    }
    g_mutex_unlock(&lock);
    return (InputList){&g_array_index(*list, Arguments, 0), (*list)->len};
}
