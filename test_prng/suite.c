#include "test_prng/suite.h"

#include "test_prng/engine.h"

#define GENERATOR(generator, type) \
    .name = #generator, .types = ONLY(type), .engine = &generator_engine, .detail = &(generator)

static const Function generators[] = {{GENERATOR(xoshiro256p, TYPE_ULONG), .traits = THOROUGH},
                                      {GENERATOR(xoshiro256pp, TYPE_ULONG)},
                                      {GENERATOR(xoshiro256ss, TYPE_ULONG)},
                                      {GENERATOR(xoshiro128p, TYPE_UINT)},
                                      {GENERATOR(xoshiro128pp, TYPE_UINT)},
                                      {GENERATOR(xoshiro128ss, TYPE_UINT)},
                                      {GENERATOR(xoroshiro128p, TYPE_ULONG)},
                                      {GENERATOR(xoroshiro128pp, TYPE_ULONG)},
                                      {GENERATOR(xoroshiro128ss, TYPE_ULONG)},
                                      {GENERATOR(splitmix64, TYPE_ULONG)},
                                      {GENERATOR(xoshiro256p_construct, TYPE_ULONG)},
                                      {0}};

Suite prng_suite = {generators, NULL};
