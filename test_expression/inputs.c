#include "test_expression/inputs.h"

#include "common/inputs/portable/draw.h"
#include "common/inputs/specials.h"
#include "reference/convert/convert.h"

enum {
    LANES_AN_EDGE = 32, // One search for an edge is made for so many inputs.
    DRAWS_A_LANE = 4,   // No more are tried, on average.
    TARGET_TRIES = 6,
    FIRST_SPECIALS = 12 // Zeros, ones, infinities, NaNs and limits.
};

typedef struct {
    Instance *instance;
    const Expression *expression;
    uint64_t key, counter;
} Aiming;

static uint64_t next_word(Aiming *aiming) {
    return random_word(aiming->key, aiming->counter++);
}

static const ValueList *specials_of(Type type) {
    static ValueList *lists[TYPE_COUNT];
    if (g_once_init_enter(&lists[type])) {
        const Subject subject = subject_of(&copy_definition, NULL, type);
        const ValueList list = special_values(&subject, 0, false);
        g_once_init_leave(&lists[type], g_memdup2(&list, sizeof list));
    }
    return lists[type];
}

static uint64_t special_value(Type type, uint64_t word) {
    const ValueList *list = specials_of(type);
    return list->bits[(word >> 1) % (word & 1 ? FIRST_SPECIALS : list->count)];
}

static uint64_t whole_value(Format format, int64_t whole) {
    return is_real(format) ? encode_real(format, (double)whole) : (uint64_t)whole & all_bits(format);
}

// The value of this format that is most like it.
static uint64_t value_like(Value value, Format format) {
    const Format own = type_format(value.type);
    if (!is_real(own)) {
        return whole_value(format, decode_integer(own, value.bits));
    }
    const double real = decode_real(own, value.bits);
    if (is_real(format)) {
        return encode_real(format, real);
    }
    return whole_value(format, fabs(real) < 0x1p63 ? (int64_t)real : INT64_MAX);
}

// Mostly the value itself, or else its neighbour or its negative.
static uint64_t near(Format format, uint64_t bits, uint64_t word) {
    const uint64_t choices[] = {bits, bits, bits + 1, bits - 1,
                                is_real(format) ? bits ^ sign_bit(format) : -bits};
    return choices[word % G_N_ELEMENTS(choices)] & all_bits(format);
}

// Of any size. Most reals are of a size that integers have, and half of them end in a run of zeros or ones.
static uint64_t sized_value(Format format, uint64_t shape, uint64_t fill) {
    if (!is_real(format)) {
        const uint64_t size = (shape & 2 ? patterned(shape >> 32, fill, 64) : fill) >>
                              (64 - between(shape >> 8, 1, format.bits));
        return (shape & 1 ? -size : size) & all_bits(format);
    }
    const int64_t exponent = between(shape >> 8, -4, MIN(format.emax, shape & 4 ? 10 : 65));
    const uint64_t digits = shape & 2 ? patterned(shape >> 32, fill, format.precision) : fill;
    return with_random_sign(format, with_exponent(format, exponent, digits), shape);
}

// `in` has the earlier variables.
static uint64_t draw_variable(Aiming *aiming, uint32_t k, const Arguments *in) {
    const Expression *expression = aiming->expression;
    const Type type = expression->variables[k];
    const Format format = type_format(type);
    const uint64_t choice = next_word(aiming), word = choice >> 4;
    const Node *node = &expression->nodes[word % expression->node_count];
    if (choice % 16 < 3) {
        return special_value(type, word);
    }
    if (choice % 16 < 6) {
        return whole_value(format, (int64_t)(word % 81) - 16);
    }
    if (choice % 16 < 9 && node->kind == LITERAL_NODE) {
        return near(format, value_like((Value){node->type, node->bits}, format), word >> 16);
    }
    if (choice % 16 < 8 && k > 0) {
        const uint32_t other = (uint32_t)(word >> 8) % k;
        return near(format, value_like((Value){expression->variables[other], in->bits[other]}, format),
                    word >> 16);
    }
    if (choice % 16 < 14) {
        return sized_value(format, word, next_word(aiming));
    }
    return next_word(aiming) & all_bits(format);
}

static Arguments draw_input(Aiming *aiming) {
    Arguments in = {{0}};
    for (uint32_t k = 0; k < aiming->expression->variable_count; k++) {
        in.bits[k] = draw_variable(aiming, k, &in);
    }
    return in;
}

// The cross product of as many special values as a third of an expression's lanes hold.
static void add_specials(Aiming *aiming) {
    static const uint64_t sides[] = {0, MAX_LISTED_VALUES, 22, 8};
    const Expression *expression = aiming->expression;
    uint64_t counts[MAX_ARGUMENTS] = {1, 1, 1};
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        counts[k] = MIN(sides[expression->variable_count], specials_of(expression->variables[k])->count);
    }
    for (uint64_t i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        const uint64_t places[] = {i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]};
        Arguments in = {{0}};
        for (uint32_t k = 0; k < expression->variable_count; k++) {
            in.bits[k] = specials_of(expression->variables[k])->bits[places[k]];
        }
        instance_add(aiming->instance, in);
    }
}

// A search along one variable for where a step's value passes a target, or it stops being defined.
typedef struct {
    const Evaluator *evaluator;
    NodeId step;
    Format format; // Of the variable.
    uint32_t variable;
    Arguments in;
    uint64_t target; // A rank.
} EdgeSearch;

typedef enum { UNDER_TARGET, FROM_TARGET, NOT_JUDGED } Side;

static Arguments input_at(const EdgeSearch *search, uint64_t rank) {
    Arguments in = search->in;
    in.bits[search->variable] = bits_at_rank(search->format, rank & all_bits(search->format));
    return in;
}

static bool rank_of_step(const EdgeSearch *search, uint64_t at, uint64_t *rank) {
    NodeValues values;
    if (!evaluate_until(search->evaluator, BY_SCREEN, input_at(search, at), search->step + 1, &values)) {
        return false;
    }
    *rank =
        rank_of(type_format(search->evaluator->expression.nodes[search->step].type), values.of[search->step]);
    return true;
}

static Side side_at(const EdgeSearch *search, uint64_t at) {
    uint64_t rank = 0;
    if (!rank_of_step(search, at, &rank)) {
        return NOT_JUDGED;
    }
    return rank < search->target ? UNDER_TARGET : FROM_TARGET;
}

static NodeId choose_step(Aiming *aiming) {
    const Expression *expression = aiming->expression;
    NodeId id = (NodeId)(next_word(aiming) % expression->node_count);
    while (expression->nodes[id].kind != STEP_NODE) { // The last node is a step.
        id++;
    }
    return id;
}

// One that the step's value meets in a later step, such as a comparison; or NULL.
static const Node *literal_beside(const Expression *expression, NodeId step) {
    for (const Node *user = &expression->nodes[step]; user < expression->nodes + expression->node_count;
         user++) {
        for (size_t k = 0; k < operand_count(user); k++) {
            const Node *next = &expression->nodes[user->operands[(k + 1) % operand_count(user)]];
            if (user->operands[k] == step && next->kind == LITERAL_NODE) {
                return next;
            }
        }
    }
    return NULL;
}

// A literal or a special value between the two, or else the greater, where a comparison turns or a sum
// saturates.
static uint64_t choose_target(Aiming *aiming, NodeId step, uint64_t one, uint64_t other) {
    const Type type = aiming->expression->nodes[step].type;
    const Format format = type_format(type);
    const Node *literal = next_word(aiming) % 2 ? literal_beside(aiming->expression, step) : NULL;
    if (literal) {
        return rank_of(format, value_like((Value){literal->type, literal->bits}, format));
    }
    for (int i = 0; i < TARGET_TRIES; i++) {
        const uint64_t rank = rank_of(format, special_value(type, next_word(aiming)));
        if (rank > MIN(one, other) && rank <= MAX(one, other)) {
            return rank;
        }
    }
    return MAX(one, other);
}

// It goes from a draw toward another, or toward an end of the variable's type.
static void add_edge(Aiming *aiming) {
    const uint32_t k = (uint32_t)(next_word(aiming) % aiming->expression->variable_count);
    EdgeSearch search = {&aiming->instance->evaluator,
                         .format = type_format(aiming->expression->variables[k]), .variable = k};
    search.step = choose_step(aiming);
    search.in = draw_input(aiming);
    const uint64_t word = next_word(aiming), ends[] = {0, all_bits(search.format)};
    uint64_t inside = rank_of(search.format, search.in.bits[k]);
    uint64_t outside =
        word % 2 ? ends[word / 2 % 2] : rank_of(search.format, draw_variable(aiming, k, &search.in));
    uint64_t at_inside = 0, at_outside = word / 4 % 2 ? UINT64_MAX : 0; // Anything, where it is undefined.
    if (!rank_of_step(&search, inside, &at_inside)) {
        return;
    }
    rank_of_step(&search, outside, &at_outside);
    search.target = choose_target(aiming, search.step, at_inside, at_outside);
    const Side side = side_at(&search, inside);
    if (side == side_at(&search, outside)) {
        return;
    }
    while (MAX(inside, outside) - MIN(inside, outside) > 1) {
        const uint64_t middle = inside / 2 + outside / 2 + (inside & outside & 1);
        if (side_at(&search, middle) == side) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    for (uint64_t step = 0; step < 4; step++) {
        instance_add(aiming->instance, input_at(&search, MIN(inside, outside) - 1 + step));
    }
}

void add_aimed_inputs(Instance *instance, uint64_t key) {
    Aiming aiming = {instance, &instance->evaluator.expression, random_word(key, g_str_hash(instance->text))};
    add_specials(&aiming);
    for (uint32_t i = 0; i < instance->lanes / LANES_AN_EDGE; i++) {
        add_edge(&aiming);
    }
    for (uint32_t i = 0; i < DRAWS_A_LANE * instance->lanes && instance->count < instance->lanes; i++) {
        instance_add(instance, draw_input(&aiming));
    }
}

uint32_t input_bits(const Expression *expression) {
    uint32_t bits = 0;
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        bits += (uint32_t)type_format(expression->variables[k]).bits;
    }
    return bits;
}

void add_numbered_inputs(Instance *instance, uint64_t first, uint64_t count) {
    const Expression *expression = &instance->evaluator.expression;
    for (uint64_t number = first; number < first + count; number++) {
        Arguments in = {{0}};
        for (uint32_t k = 0, shift = 0; k < expression->variable_count; k++) {
            const Format format = type_format(expression->variables[k]);
            in.bits[k] = number >> shift & all_bits(format);
            shift += (uint32_t)format.bits;
        }
        instance_add(instance, in);
    }
}
