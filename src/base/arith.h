/* Small integer functions, and binary units. */
#ifndef BASE_ARITH_H
#define BASE_ARITH_H

#include <stdbool.h>
#include <stdint.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t ceil_div(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* SplitMix64 (Steele, Lea and Flood, OOPSLA 2014): its step, and its output for a state. */
#define SPLITMIX_STEP UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t scramble(uint64_t x)
{
    x += SPLITMIX_STEP;
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* The functions below take n >= 1. */

static inline bool is_power_of_two(int n)
{
    return (n & (n - 1)) == 0;
}

static inline int floor_log2(int n)
{
    return 31 - __builtin_clz((unsigned)n);
}

static inline int ceil_log2(int n)
{
    return floor_log2(n) + !is_power_of_two(n);
}

static inline int floor_power_of_two(int n)
{
    return 1 << floor_log2(n);
}

#endif
