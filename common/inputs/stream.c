#include "common/inputs/stream.h"

#include <string.h>

#include "common/inputs/crossings.h"
#include "common/inputs/cut_offs.h"
#include "common/inputs/divisors.h"
#include "common/inputs/powers.h"
#include "common/inputs/related_words.h"

static uint64_t absorb(uint64_t key, const char *text) {
    for (; *text; text++) {
        key = random_word(key, (uint8_t)*text);
    }
    return scramble(key + 1);
}

uint64_t stream_key(uint64_t seed, const char *function, Type type, const char *form, uint32_t segment) {
    return random_word(absorb(absorb(absorb(scramble(seed), function), type_name(type)), form), segment);
}

void stream_deal_slots(const Family **slots, size_t count, const WeightedFamily *mix) {
    size_t total = 0;
    for (const WeightedFamily *share = mix; share->family; share++) {
        total += share->weight;
    }
    size_t dealt = mix->weight;
    for (size_t slot = 0; slot < count; slot++) {
        while ((2 * slot + 1) * total >= 2 * dealt * count) {
            dealt += (++mix)->weight;
        }
        slots[slot] = mix->family;
    }
}

static bool is_scalar(const Stream *stream, size_t position) {
    return (stream->scalar_positions & ONLY(position)) != 0;
}

static uint64_t list_product(const Stream *stream, bool scalar) {
    uint64_t product = 1;
    for (size_t k = 0; k < stream->arity; k++) {
        product *= is_scalar(stream, k) == scalar ? stream->lists[k].count : 1;
    }
    return product;
}

// The vector arguments run through their values once in this many lanes.
static uint64_t grid_period(const Stream *stream) {
    const uint64_t product = list_product(stream, false);
    return stream->scalar_positions ? (product + ROW_LANES - 1) / ROW_LANES * ROW_LANES : product;
}

uint64_t stream_grid_size(const Stream *stream) {
    return grid_period(stream) * list_product(stream, true);
}

// Writes digit number `index / stride` of a count in base list->count, for `lanes` indices from `index`.
VECTORISED static void fill_digits(const ValueList *list, uint64_t stride, uint64_t index, size_t lanes,
                                   uint64_t *restrict out) {
    const uint64_t count = list->count;
    if (list->every_pattern && stride == 1) { // The count is a power of two.
        for (size_t i = 0; i < lanes; i++) {
            out[i] = (index + i) & (count - 1);
        }
        return;
    }
    uint64_t digit = index / stride % count;
    for (uint64_t run = stride - index % stride; lanes > 0; run = stride) {
        const size_t length = run < lanes ? run : lanes;
        const uint64_t bits = list->every_pattern ? digit : list->bits[digit];
        for (size_t i = 0; i < length; i++) {
            out[i] = bits;
        }
        out += length;
        lanes -= length;
        digit = digit + 1 == count ? 0 : digit + 1;
    }
}

static void fill_grid(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    const uint64_t period = grid_period(stream);
    const size_t step = stream->scalar_positions ? ROW_LANES : BLOCK_LANES;
    for (size_t lane = 0; lane < BLOCK_LANES; lane += step) {
        const uint64_t index = block * BLOCK_LANES + lane;
        uint64_t strides[2] = {1, period};
        for (size_t k = 0; k < stream->arity; k++) {
            const bool scalar = is_scalar(stream, k);
            fill_digits(&stream->lists[k], strides[scalar], scalar ? index : index % period, step,
                        &out->bits[k][lane]);
            strides[scalar] *= stream->lists[k].count;
        }
    }
}

VECTORISED static void transpose(uint64_t *restrict lanes) {
    uint64_t rows[BLOCK_LANES];
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        rows[i] = lanes[i];
    }
    for (size_t column = 0; column < DRAW_ROW_LANES; column++) {
        UNROLLED for (size_t row = 0; row < DRAW_BLOCK_ROWS; row++) {
            lanes[column * DRAW_BLOCK_ROWS + row] = rows[row * DRAW_ROW_LANES + column];
        }
    }
}

static void fill_aimed(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    const bool has_scalars = stream->scalar_positions != 0;
    const bool transposed = !has_scalars && is_transposed(stream->key, block);
    Draw draws[DRAW_BLOCK_ROWS];
    for (size_t row = 0; row < DRAW_BLOCK_ROWS; row++) {
        draws[row] = row_draw(stream->key, block, row, has_scalars);
    }
    for (size_t row = 0; row < BLOCK_FAMILIES; row++) {
        stream->slots[row_slot(stream->key, block, row)]->fill_rows(stream->format, stream->result_format,
                                                                    stream->arity, draws, out, row);
    }
    if (transposed) {
        for (size_t k = 0; k < stream->arity; k++) {
            transpose(out->bits[k]);
        }
    }
}

// The families aim within each row's own number of bits. Its first lanes have every choice of extreme values.
static void fill_narrow_row(const Stream *stream, uint64_t block, size_t row, ArgumentBlock *out) {
    const Format format = narrow_format(stream->literals[row].narrowing);
    const uint64_t top = sign_bit(format);
    const uint64_t extremes[] = {0, 1, 3, top - 1, top, top + 1, UINT64_MAX - 1, UINT64_MAX};
    const size_t drawn_row = row * ROW_LANES / DRAW_ROW_LANES;
    Draw draws[DRAW_BLOCK_ROWS];
    for (size_t i = 0; i < DRAW_BLOCK_ROWS; i++) {
        draws[i] = row_draw(stream->key + row, block, i, stream->scalar_positions != 0);
    }
    ArgumentBlock made;
    stream->slots[row_slot(stream->key, block, drawn_row)]->fill_rows(format, format, stream->arity, draws,
                                                                      &made, drawn_row);
    for (size_t k = 0; k < stream->arity; k++) {
        for (size_t lane = row * ROW_LANES; lane < (row + 1) * ROW_LANES; lane++) {
            const uint64_t turn = block * ROW_LANES + lane % ROW_LANES;
            const bool extreme = turn >> 3 * stream->arity == 0 && (stream->narrowed_positions & ONLY(k));
            out->bits[k][lane] = extreme ? extremes[turn >> 3 * k & 7] : made.bits[k][lane];
        }
    }
}

static void fill_narrow(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        fill_narrow_row(stream, block, row, out);
    }
}

static void apply_narrowings(const Stream *stream, uint64_t *lanes) {
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        const Narrowing narrowing = stream->literals[row].narrowing;
        for (size_t lane = row * ROW_LANES; lane < (row + 1) * ROW_LANES; lane++) {
            lanes[lane] = narrowed(narrowing, lanes[lane]);
        }
    }
}

// Every other lane of the rows that have one second argument.
static void aim_at_rows(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    for (size_t lane = 0; lane < BLOCK_LANES; lane += 2) {
        const Literal *literal = &stream->literals[lane / ROW_LANES];
        if ((literal->positions | stream->scalar_positions) == ONLY(1)) {
            const uint64_t second =
                literal->positions ? literal->values.bits[1] : out->bits[1][lane - lane % ROW_LANES];
            uint64_t *first = &out->bits[0][lane + block % 2];
            *first = stream->aim_first(stream->format, *first, second,
                                       random_word(stream->key + 1, block * BLOCK_LANES + lane));
        }
    }
}

// Each literal meets every special value of the other arguments in the first blocks. After that, a literal
// that may be a base meets the whole numbers, in every other lane.
static void apply_literals(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    const uint64_t exponents =
        is_real(stream->format) && stream->arity == 2 ? whole_number_count(stream->format) : 0;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Literal *literal = &stream->literals[lane / ROW_LANES];
        const uint64_t turn = block * ROW_LANES + lane % ROW_LANES;
        for (size_t k = 0; k < stream->arity; k++) {
            const ValueList *list = &stream->lists[k];
            if (literal->positions & ONLY(k)) {
                out->bits[k][lane] = literal->values.bits[k];
            } else if (turn < list->count) {
                out->bits[k][lane] = list->bits[(turn + k * 5) % list->count];
            } else if (k == 1 && (turn - list->count) % 2 == 0 && (turn - list->count) / 2 < exponents) {
                out->bits[k][lane] = whole_number(stream->argument_formats[k], (turn - list->count) / 2);
            }
        }
    }
}

static void apply_range(Format format, Range range, uint64_t *lanes) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const uint64_t rank = rank_of(format, lanes[i] & all_bits(format));
        if (rank < range.least || rank > range.most) {
            lanes[i] =
                bits_at_rank(format, range.least + scramble(rank + i) % (range.most - range.least + 1));
        }
    }
}

static void fill_listed(const Stream *stream, InputList list, uint64_t block, ArgumentBlock *out) {
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Arguments *listed = &list.inputs[(block * BLOCK_LANES + lane) % list.count];
        for (size_t k = 0; k < stream->arity; k++) {
            out->bits[k][lane] = listed->bits[k];
        }
    }
}

size_t like_arguments(Format format, const Format *argument_formats, size_t arity) {
    size_t count = 0;
    while (count < arity && argument_formats[count].precision == format.precision) {
        count++;
    }
    return count;
}

// An int beside the reals is small, so that the result still depends on them.
static void fill_cut_offs(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    const size_t reals = like_arguments(stream->format, stream->argument_formats, stream->arity);
    cut_offs_fill(stream->format, reals, stream->key, block, out);
    for (size_t k = reals; k < stream->arity; k++) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const uint64_t word = random_word(~stream->key, block * BLOCK_LANES + lane);
            out->bits[k][lane] = (uint64_t)(between(word >> 1, 2, 9) * (word & 1 ? -1 : 1));
        }
    }
}

// For a row with no defined lane: its scalars and literals, with 0 or else -1 beside them. One of those keeps
// a sum, a difference or a product from overflowing.
static Arguments harmless_arguments(const Stream *stream, size_t row, const ArgumentBlock *block) {
    const uint32_t fixed = stream->scalar_positions | stream->literals[row].positions;
    Arguments zeros = arguments_at(block, row * ROW_LANES), minus_ones = zeros;
    for (size_t k = 0; k < stream->arity; k++) {
        if (!(fixed & ONLY(k)) && !stream->ranges[k].limited) {
            zeros.bits[k] = 0;
            minus_ones.bits[k] = UINT64_MAX;
        }
    }
    return stream->subject.outputs[0]->defined(stream->format, zeros) ? zeros : minus_ones;
}

// Each undefined lane repeats a defined one of its row, which has the row's scalars, literals and narrowing.
static void replace_undefined(const Stream *stream, ArgumentBlock *block) {
    bool undefined[BLOCK_LANES];
    stream->subject.outputs[0]->mark_undefined(stream->format, block, undefined);
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        const size_t first = row * ROW_LANES;
        if (!memchr(&undefined[first], true, ROW_LANES)) {
            continue;
        }
        const bool *defined = memchr(&undefined[first], false, ROW_LANES);
        const Arguments start = defined ? arguments_at(block, (size_t)(defined - undefined))
                                        : harmless_arguments(stream, row, block);
        for (size_t k = 0; k < stream->arity; k++) {
            uint64_t last = start.bits[k];
            for (size_t lane = first; lane < first + ROW_LANES; lane++) {
                // A mask, since a branch here could not be predicted.
                last ^= (last ^ block->bits[k][lane]) & ((uint64_t)undefined[lane] - 1);
                block->bits[k][lane] = last;
            }
        }
    }
}

void stream_fill(const Stream *stream, uint64_t block, ArgumentBlock *out) {
    switch (stream->kind) {
    case STREAM_GRID:
        fill_grid(stream, block, out);
        break;
    case STREAM_AIMED:
        (stream->narrowed_positions ? fill_narrow : fill_aimed)(stream, block, out);
        if (stream->aim_first) {
            aim_at_rows(stream, block, out);
        }
        break;
    case STREAM_LISTED:
        fill_listed(stream, (InputList){stream->listed, stream->listed_count}, block, out);
        break;
    case STREAM_EDGES:
        edges_fill(stream->edges, stream->argument_formats,
                   stream->scalar_positions || !is_mixed(stream->key, block), random_word(stream->key, block),
                   out);
        break;
    case STREAM_CROSSINGS:
        fill_aimed(stream, block, out);
        move_to_crossings(&stream->subject, random_word(stream->key + 1, block), out);
        break;
    case STREAM_CUT_OFFS:
        fill_cut_offs(stream, block, out);
        break;
    case STREAM_HIGH_WORDS:
        high_words_fill(stream->format, stream->key, block, out);
        break;
    case STREAM_POWERS:
        fill_listed(stream, powers_of(&stream->subject), block, out);
        break;
    case STREAM_DIVISORS:
        divisors_fill(stream->format, stream->key, block, out);
        break;
    case STREAM_RELATED_WORDS:
        fill_aimed(stream, block, out);
        relate_words(&stream->subject, stream->lists, random_word(stream->key + 1, block), out);
        break;
    }
    if (stream->kind == STREAM_AIMED && stream->literals[0].positions) {
        apply_literals(stream, block, out);
    }
    for (size_t k = 0; k < stream->arity; k++) {
        if (stream->narrowed_positions & ONLY(k)) {
            apply_narrowings(stream, out->bits[k]);
        }
        if (stream->ranges[k].limited) {
            apply_range(stream->argument_formats[k], stream->ranges[k], out->bits[k]);
        }
        if (is_scalar(stream, k)) {
            for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
                out->bits[k][lane] = out->bits[k][lane - lane % ROW_LANES];
            }
        }
    }
    if (stream->avoids_undefined) {
        replace_undefined(stream, out);
    }
}
