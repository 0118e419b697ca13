// Records a random faulty implementation, changes it at random, and needs the gate to be red exactly when
// some result on the recorded inputs has changed. An argument gives another seed.
#include "tests/support/made_up_run.h"
#include "tests/support/testing.h"

enum { MOST_BUGS = 5, ROUNDS = 40, CHANGES_A_ROUND = 4 };

// It spoils the results for one x in `one_in` of a range.
typedef struct {
    const char *in_cases; // A part of their names.
    uint32_t least, span, one_in, residue, spoil;
} Bug;

typedef struct {
    Bug bugs[MOST_BUGS];
    uint32_t count;
} Faulty;

static uint64_t first_seed = 1;

static uint32_t with_bugs(const void *context, const char *case_name, Arguments in, uint32_t right) {
    const Faulty *faulty = context;
    const uint32_t x = (uint32_t)in.bits[0];
    // Any NaN is as right as another, so those are left alone.
    const bool is_nan = *case_name == 'f' && (x & 0x7fffffff) >= 0x7f800000;
    for (const Bug *bug = faulty->bugs; !is_nan && bug < faulty->bugs + faulty->count; bug++) {
        if (x - bug->least <= bug->span && scramble(x) % bug->one_in == bug->residue % bug->one_in &&
            strstr(case_name, bug->in_cases)) {
            return right ^ bug->spoil;
        }
    }
    return right;
}

static uint32_t below(GRand *random, int32_t end) {
    return (uint32_t)g_rand_int_range(random, 0, end);
}

static Bug random_bug(GRand *random) {
    static const char *const cases[] = {"", "", ".v1", ".v4", "noopt", "strict"};
    Bug bug = {cases[below(random, G_N_ELEMENTS(cases))]};
    bug.least = g_rand_int(random) >> below(random, 4);
    bug.span = UINT32_MAX >> below(random, 12);
    bug.one_in = 1U << below(random, 8);
    bug.residue = g_rand_int(random);
    bug.spoil = 1U << below(random, 23);
    return bug;
}

static Faulty changed(Faulty faulty, GRand *random) {
    Bug *bug = &faulty.bugs[below(random, (int32_t)faulty.count)];
    switch (below(random, 7)) {
    case 0: // Another fault, perhaps far smaller.
        faulty.bugs[faulty.count] = random_bug(random);
        faulty.bugs[faulty.count++].span >>= below(random, 8);
        break;
    case 1:
        *bug = faulty.bugs[--faulty.count];
        break;
    case 2: // Other wrong values on the same inputs.
        bug->spoil = bug->spoil == 1 ? 2 : bug->spoil / 2;
        break;
    case 3:
        bug->span += MIN(bug->span >> below(random, 10), UINT32_MAX - bug->span);
        break;
    case 4:
        bug->span -= bug->span >> below(random, 10);
        break;
    case 5: // As many wrong results, on other inputs of the same range.
        bug->residue++;
        break;
    default:
        bug->in_cases = random_bug(random).in_cases;
    }
    return faulty;
}

TEST(the_gate_is_red_exactly_when_a_recorded_result_changes) {
    static const char *const selections[] = {"rotate.uint.strict|noopt.buffer.v1|v4",
                                             "floor.float.strict|noopt.buffer.v1|v4"};
    uint32_t seen = 0, unseen = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)first_seed * ROUNDS + round);
        Faulty faulty = {.count = 1 + below(random, MOST_BUGS - 1)};
        for (uint32_t i = 0; i < faulty.count; i++) {
            faulty.bugs[i] = random_bug(random);
        }
        uint64_t recorded = 0;
        MadeUpRun run = {selections[round % 2], 1 + round, 3000, with_bugs, &faulty, &recorded};
        g_autofree char *file = made_up_update(&run, NULL);
        run.recorded_outputs = NULL;
        for (uint32_t change = 0; change <= CHANGES_A_ROUND; change++) {
            const Faulty next = change ? changed(faulty, random) : faulty;
            const bool has_other_seed = change == CHANGES_A_ROUND;
            uint64_t outputs = 0;
            MadeUpRun gate = {run.patterns, run.seed + has_other_seed, run.inputs, with_bugs, &next,
                              &outputs};
            g_autofree char *said = NULL;
            const ExitCode code = made_up_gate(&gate, file, &said);
            const bool is_seen = outputs != recorded;
            // Other inputs may find more.
            if (code != (is_seen ? EXIT_DRIVER_FAILED : EXIT_AS_EXPECTED) && (is_seen || !has_other_seed)) {
                fail_msg("round %u, change %u: exit %d\n%s\n%s", round, change, code, said, file);
            }
            seen += is_seen;
            unseen += !is_seen;
            if (change == 1 || has_other_seed) {
                g_autofree char *updated = made_up_update(&gate, file);
                assert_int_equal(made_up_gate(&gate, updated, NULL), EXIT_AS_EXPECTED);
                assert_int_equal(made_up_gate(&run, updated, NULL),
                                 is_seen ? EXIT_DRIVER_FAILED : EXIT_AS_EXPECTED);
            }
        }
    }
    assert_true(seen >= ROUNDS && unseen >= ROUNDS);
}

int main(int argc, char **argv) {
    first_seed = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 10) : first_seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gate_is_red_exactly_when_a_recorded_result_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
