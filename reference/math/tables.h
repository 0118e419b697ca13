// The screens' tables of coefficients, as tables.py prints them. Change that script, never this file.
#pragma once

#include "reference/portable/pair.h"

// clang-format off

// (2k + 1)!, for the sine.
static const double sine_divisors[] = {1.0, 6.0, 120.0, 5040.0, 362880.0, 39916800.0, 6227020800.0,
    1307674368000.0, 355687428096000.0, 121645100408832000.0, 51090942171709440000.0,
    25852016738884976640000.0, 15511210043330985984000000.0};

// 2k + 1, for the arc tangent.
static const double atan_divisors[] = {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27};

// k! (2k + 1), for erf.
static const double erf_divisors[] = {1, 3, 10, 42, 216, 1320, 9360, 75600, 685440, 6894720, 76204800,
    918086400, 11975040000, 168129561600, 2528170444800};

// 2k (2k - 1) / B(2k) from k = 1, with the Bernoulli numbers B, for Stirling's series.
static const double stirling_divisors[] = {12, -360, 1260, -1680, 1188, -360360.0 / 691, 156,
    -122400.0 / 3617, 244188.0 / 43867, -125400.0 / 174611, 5796.0 / 77683, -1506960.0 / 236364091};

// The first 1200 bits of 2 / pi, 48 at a time. By its continued fractions, every float from 1/2 up is 2^-29.9
// or more of a quarter turn from a whole one, and every such double 2^-61.6.
static const double two_over_pi[] = {0xa2f9836e4e44, 0x1529fc2757d1, 0xf534ddc0db62, 0x95993c439041,
    0xfe5163abdebb, 0xc561b7246e3a, 0x424dd2e00649, 0x2eea09d1921c, 0xfe1deb1cb129, 0xa73ee88235f5,
    0x2ebb4484e99c, 0x7026b45f7e41, 0x3991d6398353, 0x39f49c845f8b, 0xbdf9283b1ff8, 0x97ffde05980f,
    0xef2f118b5a0a, 0x6d1f6d367ecf, 0x27cb09b74f46, 0x3f669e5fea2d, 0x7527bac7ebe5, 0xf17b3d0739f7,
    0x8a5292ea6bfb, 0x5fb11f8d5d08, 0x56033046fc7b};

// The polynomial that meets P of error_function.c at the 28 Chebyshev nodes of [-7/8, 7/8]. Measured,
// relative to P: it is within 2^-70.2; its terms and Horner's partial sums add up in size to 10 at most; the
// terms that are not summed as pairs, to 2^-15.8.
enum { ERFC_TERMS = 28, ERFC_PAIRED_TERMS = 12, ERF_PAIRED_TERMS = 10 };
static const double erfc_highs[] = {0x1.3b35b725c71c9p+0, -0x1.32b1220caf334p+0, 0x1.02bfff5f3fe78p+0,
    -0x1.792f364cf2bb8p-1, 0x1.d671b460d55aap-2, -0x1.eccbcbc66a155p-3, 0x1.a267a162030ffp-4,
    -0x1.0a65e66cf4c0fp-5, 0x1.8c9813f769b52p-8, 0x1.cb1666b3b6bd3p-12, -0x1.69f6ccee8f003p-11,
    0x1.4840e7f09dd81p-13, 0x1.0d063a0c0af66p-15, -0x1.90cef4eaa5172p-16, 0x1.5098670917949p-21,
    0x1.737482d45bc31p-19, -0x1.b4906e52e1664p-22, -0x1.598b5d4cf7ff5p-22, 0x1.43050a44f3f07p-24,
    0x1.65cb174c9106ap-25, -0x1.86ce62b8d31f1p-27, -0x1.a7cd80f098498p-28, 0x1.a527b94a7afa7p-30,
    0x1.0f6dea085ecbcp-30, -0x1.786b4d965b7cfp-33, -0x1.3e58b34625eddp-33, 0x1.a125ea6a5dd5bp-37,
    0x1.d4aa8c8d55cf5p-37};
static const double erfc_lows[] = {0x1.55851bd75c105p-57, -0x1.289cb74e8b3p-56, -0x1.7fb1a3258975fp-54,
    -0x1.2cc5ba0a6d113p-55, 0x1.2d1492c58bdd7p-56, 0x1.8166a67e0205ep-58, -0x1.5ea9851d82694p-58,
    -0x1.ee3a14403c55cp-60, 0x1.73b7ddc8740ffp-64, 0x1.76cd53cdc5236p-68, -0x1.59de780149f94p-65,
    0x1.4fe8663cbf159p-67};

// Taylor's series of lgamma at the doubles nearest its eight largest zeros: value + slope d + d^2 (higher[0]
// + higher[1] d + ...), for x = at + d. Measured where gamma.c uses them, they are within 2^-43 for half and
// float and 2^-61.1 for double, where the higher terms come to 2^-6.1 of slope d at most.
enum { LGAMMA_HIGHER_TERMS = 8 };
static const struct { double at; Pair value, slope; double higher[LGAMMA_HIGHER_TERMS]; } lgamma_zeros[] = {
    {0x1p+0, {0, 0}, {-0x1.2788cfc6fb619p-1, 0x1.6cb90701fbfabp-58}, {0x1.a51a6625307d3p-1,
     -0x1.9a4d55beab2d7p-2, 0x1.151322ac7d84p-2, -0x1.a8b9c17aa6p-3, 0x1.5b40cb1p-3, -0x1.2703a1ep-3,
     0x1.010b38p-3, -0x1.c806p-4}},
    {0x1p+1, {0, 0}, {0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58}, {0x1.4a34cc4a60fa6p-2,
     -0x1.13e001a557607p-4, 0x1.51322ac7d848p-6, -0x1.e404fc218fp-8, 0x1.7add6eadcp-9, -0x1.38ac5c3p-10,
     0x1.0b36bp-11, -0x1.d3fdp-13}},
    {-0x1.3a7fc9600f86cp+1, {0x1.0323b6d1fe86dp-54, -0x1.5e9249f814074p-109}, {0x1.83fe966af536p+0,
     0x1.c1b01fde8a683p-54}, {0x1.36eebb002f55dp+2, 0x1.694a6058a785ep+0, 0x1.1718d7ca09e4p+3,
     0x1.7339fe04b2p+2, 0x1.8d32f682cp+4, 0x1.809f04fp+4, 0x1.48eaa8p+6, 0x1.9298p+6}},
    {-0x1.5fb410a1bd901p+1, {0x1.8fb8530ba7689p-53, -0x1.54b6bc0dee03bp-107}, {-0x1.ea12da904b194p+0,
     -0x1.7d1b8b4eb0a27p-56}, {0x1.3267f3c265a55p+3, -0x1.4185ac30c8bf8p+4, 0x1.f504accc9f1cp+5,
     -0x1.8588458208p+7, 0x1.4373f7cc8p+9, -0x1.12239bep+11, 0x1.dba66p+12, -0x1.a2d2p+14}},
    {-0x1.9260dbc9e59afp+1, {0x1.e9605e3ae7a62p-50, -0x1.13379bc14bc17p-105}, {0x1.f20a65f2fac62p+2,
     -0x1.cb022c0f1a306p-52}, {0x1.9d4d297715104p+4, 0x1.c1137124d5c7fp+6, 0x1.267203d776b4p+9,
     0x1.99a6337da4p+11, 0x1.293c3f78cp+14, 0x1.bb97aa1p+16, 0x1.51ea34p+19, 0x1.057fp+22}},
    {-0x1.fa471547c2fe5p+1, {-0x1.ddc0336980b58p-52, -0x1.34638e99809acp-106}, {-0x1.4b99d966c5644p+4,
     0x1.e3f0d803f578cp-51}, {0x1.f76deae0436b6p+7, -0x1.d25359d4b2f2dp+11, 0x1.e8f829f141a8p+15,
     -0x1.116f7806d2p+20, 0x1.3e8f3abap+24, -0x1.7dbbe06p+28, 0x1.d2f76cp+32, -0x1.2226p+37}},
    {-0x1.0284e78599581p+2, {-0x1.982d05a2f456bp-48, -0x1.2bde60d0b100dp-102}, {0x1.aca5cf492161cp+4,
     -0x1.903f727608c05p-50}, {0x1.44415cd813f51p+8, 0x1.559b11b2a9c1bp+12, 0x1.96d18e21aeb4p+16,
     0x1.0261eb5733p+21, 0x1.55e3dbf98p+25, 0x1.d14fe4ap+29, 0x1.433ddp+34, 0x1.c83ap+38}},
    {-0x1.3f7577a6eeafdp+2, {0x1.3e8f4cd45ea7bp-46, 0x1.b97a71bb6057fp-101}, {-0x1.d224a3ef9e4b5p+6,
     0x1.a7bf9dccf7e7bp-49}, {0x1.b533c678a3a6ap+12, -0x1.0d3f7fee65e33p+19, 0x1.752a6f5ac29p+25,
     -0x1.13d5d163bdp+32, 0x1.a8c5c5344p+38, -0x1.5068b3fp+45, 0x1.0ffa58p+52, -0x1.bec1p+58}}};
// clang-format on
