#include "schedule/cost.h"

#include "base/arith.h"
#include "base/words.h"
#include "schedule/call.h"
#include "schedule/topology.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A recursive-descent evaluator. A fault makes the value NaN, which spreads to the result. */
typedef struct {
    const char *at;
    const choice *chosen;
    const collsim_call *call;
} formula;

static double sum(formula *f);

static char peek(formula *f)
{
    f->at += strspn(f->at, " ");
    return *f->at;
}

static bool accept(formula *f, char c)
{
    bool found = peek(f) == c;
    f->at += found;
    return found;
}

static size_t name_length(const char *text)
{
    return strncmp(text, "log2", 4) == 0 ? 4 : strspn(text, "abcdefghijklmnopqrstuvwxyz_");
}

static double segments(const formula *f)
{
    int64_t segment = choice_segment(f->chosen);
    if (segment == 0)
        return 1;

    int64_t element = max64(1, f->call->element_size);
    int64_t whole_elements = max64(1, segment / element) * element;
    return (double)max64(1, ceil_div(call_bytes(f->call), whole_elements));
}

static double variable(const formula *f, const char *name, size_t length)
{
    const collsim_call *call = f->call;
    const struct {
        const char *name;
        double value;
    } variables[] = {
        {"p", call->size},
        {"n", (double)call_bytes(call)},
        {"lg", ceil_log2(call->size)},
        {"q", floor_power_of_two(call->size)},
        {"m", call->topology ? call->topology->nodes : call->size},
        {"c", call->topology ? call->topology->fullest : 1},
        {"s", segments(f)},
        {"r", topology_rails(call->topology)},
    };

    for (int i = 0; i < LENGTH(variables); i++)
        if (spells(name, length, variables[i].name))
            return variables[i].value;

    int index = parameter_index(f->chosen->algorithm, name, length);
    return index < 0 ? NAN : (double)f->chosen->parameters[index];
}

/* Rounds off floating-point noise, which ceil and floor would turn into an error of 1. */
static double snap(double x)
{
    return fabs(x - round(x)) < 1e-9 ? round(x) : x;
}

static double logarithm(double base, double x)
{
    return snap(log2(x) / log2(base));
}

static double argument(formula *f, char after)
{
    double value = snap(sum(f));
    return accept(f, after) ? value : NAN;
}

static double named(formula *f)
{
    static const struct {
        const char *name;
        double (*unary)(double);
        double (*binary)(double, double);
    } functions[] = {
        {"ceil", ceil, NULL}, {"floor", floor, NULL}, {"log2", log2, NULL},
        {"min", NULL, fmin},  {"max", NULL, fmax},    {"log", NULL, logarithm},
    };
    const char *name = f->at;
    size_t length = name_length(name);

    f->at += length;
    for (int i = 0; i < LENGTH(functions); i++) {
        if (!spells(name, length, functions[i].name) || !accept(f, '('))
            continue;
        if (functions[i].unary)
            return functions[i].unary(argument(f, ')'));

        double a = argument(f, ','), b = argument(f, ')');
        return isnan(a) || isnan(b) ? NAN : functions[i].binary(a, b);
    }
    return variable(f, name, length);
}

static bool at_digit(formula *f)
{
    return peek(f) >= '0' && *f->at <= '9';
}

static double power(formula *f)
{
    double value = 0;

    if (accept(f, '(')) {
        value = argument(f, ')');
    } else if (at_digit(f)) {
        for (; *f->at >= '0' && *f->at <= '9'; f->at++)
            value = 10 * value + (*f->at - '0');
    } else {
        value = named(f);
    }
    if (!accept(f, '^'))
        return value;

    double exponent = power(f);
    return isnan(value) || isnan(exponent) ? NAN : pow(value, exponent);
}

static double product(formula *f)
{
    double value = power(f);

    for (;;) {
        if (accept(f, '/'))
            value /= power(f);
        else if (accept(f, '*') || peek(f) == '(' || at_digit(f) || name_length(f->at))
            value *= power(f);
        else
            return value;
    }
}

static double sum(formula *f)
{
    double value = product(f);

    for (;;) {
        if (accept(f, '+'))
            value += product(f);
        else if (accept(f, '-'))
            value -= product(f);
        else
            return value;
    }
}

bool cost_is_stated(const collsim_algorithm *algorithm)
{
    const collsim_cost *c = &algorithm->cost;
    return c->rounds || c->messages || c->bytes || c->reduced || c->busiest;
}

bool cost_evaluate(const choice *resolved, const collsim_call *call, cost *result, problem *why)
{
    const collsim_cost *text = &resolved->algorithm->cost;
    const struct {
        const char *text;
        double *value;
    } terms[] = {
        {text->rounds, &result->rounds},
        {text->messages, &result->messages},
        {text->bytes, &result->bytes},
        {text->reduced ? text->reduced : "0", &result->reduced},
        {text->busiest ? text->busiest : text->bytes, &result->busiest},
    };

    *result = (cost){0};
    /* A lone rank only copies, and an empty call does nothing; formulas need not hold for them. */
    if (call->size == 1 || call_is_empty(call) || !cost_is_stated(resolved->algorithm))
        return true;
    for (int i = 0; i < LENGTH(terms); i++) {
        formula f = {terms[i].text ? terms[i].text : "", resolved, call};
        *terms[i].value = argument(&f, '\0');
        if (!isfinite(*terms[i].value))
            return fail(why, PROBLEM_ALGORITHM, "%s: cannot evaluate the cost formula '%s'",
                        resolved->algorithm->name, terms[i].text ? terms[i].text : "");
    }
    return true;
}
