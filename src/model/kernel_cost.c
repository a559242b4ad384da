#include "model/kernel_cost.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Reads `n` numbers, not negative and separated by commas, unless there is no text. */
static bool read_numbers(const char *text, double *numbers, int n)
{
    for (int i = 0; text && i < n; i++) {
        int length = (int)strcspn(text, ",");
        char word[64];
        curve constant;

        if (snprintf(word, sizeof word, "%.*s", length, text) != length || strchr(word, ':') ||
            !curve_parse(word, &constant, NULL) || constant.length != 1 ||
            (text[length] == ',') != (i < n - 1))
            return false;
        numbers[i] = curve_at(&constant, 0);
        if (numbers[i] < 0)
            return false;
        text += length + 1;
    }
    return true;
}

bool kernel_params_read(property_reader *property, const void *platform, kernel_params *result,
                        problem *why)
{
    *result = (kernel_params){.spread = {1, 1}};
    if (!read_numbers(property(platform, BLAS_LATENCY_PROPERTY), &result->latency, 1))
        return fail(why, PROBLEM_INPUT, BLAS_LATENCY_PROPERTY " takes seconds, as 2e-6");
    if (!read_numbers(property(platform, BLAS_SPREAD_PROPERTY), result->spread, 2) ||
        result->spread[0] < 0.5 || result->spread[0] > 1 || result->spread[1] < 1)
        return fail(why, PROBLEM_INPUT,
                    BLAS_SPREAD_PROPERTY " takes a ratio from 0.5 to 1 and one of at least 1, as "
                                         "0.96,1.07");
    return read_numbers(property(platform, LOADED_RATES_PROPERTY), result->loaded_rates, 2) ||
           fail(why, PROBLEM_INPUT,
                LOADED_RATES_PROPERTY " takes bytes per second between nodes and inside one, as "
                                      "1.9e9,1.8e9");
}

kernel_cost kernel_cost_of(const kernel_params *figures, const local_cost *memory, double speed,
                           int node)
{
    /* Steps of the golden ratio cover an interval evenly, however many are taken. */
    double from_median = fmod(0.5 + node * (sqrt(5) - 1) / 2, 1) - 0.5;
    double slowness = 1 + (figures->spread[from_median > 0] - 1) * fabs(from_median) / 0.45;

    return (kernel_cost){figures->latency, slowness / speed, memory};
}

double kernel_seconds(const kernel_cost *cost, double flops, int64_t bytes)
{
    return cost->latency + fmax(flops * cost->per_flop, copy_seconds(cost->memory, bytes));
}
