#include "model/parameters.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const machine_parameter *parameter_at(size_t offset)
{
    const machine_parameter *p = machine_parameters;

    while (p->offset != offset)
        p++;
    return p;
}

const machine_parameter *parameter_named(const char *name)
{
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (strcmp(p->name, name) == 0)
            return p;
    return NULL;
}

size_t parameter_size(const machine_parameter *p)
{
    if (p->form >= FORM_RATES)
        return sizeof(curve);
    return sizeof(double) * (p->form == FORM_TRIPLE ? 3 : p->form == FORM_PAIR ? 2 : 1);
}

bool parameter_is_property(const machine_parameter *p)
{
    return strncmp(p->name, "collsim/", strlen("collsim/")) == 0;
}

/* In a node's parameter, 0 stands for no limit or for a typical value, whatever the range. */
static bool zero_is_allowed(const machine_parameter *p)
{
    return p->range[0].min > 0 && p->flags & PARAMETER_NODE;
}

range_text parameter_range(const machine_parameter *p)
{
    range_text words = {"any"};

    for (int i = 0, used = 0; i <= (p->form == FORM_PAIR) && isfinite(p->range[i].min); i++)
        used += snprintf(words.text + used, sizeof words.text - used,
                         p->range[i].max ? "%s%.10g to %.10g" : "%s%.10g or more",
                         i                    ? ", and "
                         : zero_is_allowed(p) ? "0, or "
                                              : "",
                         p->range[i].min, p->range[i].max);
    return words;
}

static bool in_range(const machine_parameter *p, int i, double value)
{
    return (value == 0 && zero_is_allowed(p)) ||
           (value >= p->range[i].min && (!p->range[i].max || value <= p->range[i].max));
}

static bool parse_number(const machine_parameter *p, int i, const char *text, size_t length,
                         double *value)
{
    char word[64];
    curve constant;

    if (snprintf(word, sizeof word, "%.*s", (int)length, text) != (int)length ||
        strchr(word, ':') || !curve_parse(word, false, &constant, NULL) || constant.length != 1)
        return false;
    *value = constant.ranges[0].constant;
    return in_range(p, i, *value) && (p->form != FORM_COUNT || *value == floor(*value));
}

/* A pair or a triple. */
static bool parse_numbers(const machine_parameter *p, const char *text, double *values)
{
    int count = (int)(parameter_size(p) / sizeof *values);

    for (int i = 0; i < count; i++) {
        size_t length = strcspn(text, ",");

        if (!parse_number(p, p->form == FORM_PAIR ? i : 0, text, length, &values[i]) ||
            (text[length] == ',') != (i + 1 < count))
            return false;
        text += length + 1;
    }
    return true;
}

/* A line may be out of range at sizes for which it does not hold. */
static bool stays_in_range(const machine_parameter *p, const curve *c, int i)
{
    const struct curve_range *r = &c->ranges[i];
    double first = i ? (double)r->above + 1 : 0;
    double last = i + 1 < c->length ? (double)r[1].above : (double)INT64_MAX;

    return in_range(p, 0, r->constant + r->slope * first) &&
           in_range(p, 0, r->constant + r->slope * last);
}

static bool parse_curve(const machine_parameter *p, const char *text, curve *c, problem *why)
{
    static const char *const examples[] = {
        [FORM_RATES] = "5e9 or 0:2e10;1048576:5e9, or 0 to make the work free",
        [FORM_FACTORS] = "0:1.5;65536:0.9",
        [FORM_TIMES] = "1e-6 or 0:2e-7:1e-10;4096:1e-6:8e-11",
    };
    bool limit = p->form == FORM_FACTORS && !(p->flags & PARAMETER_FACTOR);
    problem cause = {.text = "there is no value"};
    bool good = curve_parse(text, p->form == FORM_TIMES, c, &cause) &&
                (c->length > 0 || p->form == FORM_TIMES);

    for (int i = 0; good && i < c->length; i++) {
        if (p->form != FORM_TIMES && c->ranges[i].slope != 0)
            good = fail(&cause, PROBLEM_INPUT, "a size has more than one value");
        else if (!stays_in_range(p, c, i))
            good = fail(&cause, PROBLEM_INPUT, "a value is not %s", parameter_range(p).text);
    }
    return good ||
           fail(why, PROBLEM_INPUT, "in %s, %s; write %s, as %s", p->name, cause.text, p->unit,
                limit ? "5e9 or 0:3e9;65536:1e10, or 0 for no limit" : examples[p->form]);
}

bool parameter_parse(const machine_parameter *p, const char *text, machine_model *m, problem *why)
{
    void *member = (char *)m + p->offset;
    double number;

    if (p->form >= FORM_RATES)
        return parse_curve(p, text, member, why);
    if (p->form >= FORM_PAIR)
        return parse_numbers(p, text, member) ||
               fail(why, PROBLEM_INPUT, "%s cannot be '%s'; write %s as %s between: %s", p->name,
                    text, p->unit,
                    p->form == FORM_PAIR ? "two numbers with a comma" : "three numbers with commas",
                    parameter_range(p).text);
    if (!parse_number(p, 0, text, strlen(text), &number))
        return fail(why, PROBLEM_INPUT,
                    "%s cannot be '%s'; write %s as a %snumber without a unit: %s", p->name, text,
                    p->unit, p->form == FORM_COUNT ? "whole " : "", parameter_range(p).text);
    parameter_set(p, m, number);
    return true;
}

curve parameter_curve(const machine_parameter *p, const machine_model *m)
{
    const void *member = (const char *)m + p->offset;

    if (p->form >= FORM_RATES)
        return *(const curve *)member;

    double value =
        p->form <= FORM_COUNT ? (double)*(const int64_t *)member : *(const double *)member;
    return value != 0 ? constant_curve(value) : (curve){0};
}

void parameter_set(const machine_parameter *p, machine_model *m, double value)
{
    void *member = (char *)m + p->offset;

    if (p->form <= FORM_COUNT)
        *(int64_t *)member = (int64_t)value;
    else if (p->form < FORM_PAIR)
        *(double *)member = value;
    else
        *(curve *)member = constant_curve(value);
}

bool machine_model_read(parameter_reader *read, const void *platform, unsigned omit,
                        machine_model *result, problem *why)
{
    *result = (machine_model){0};
    for (const machine_parameter *p = machine_parameters; p->name; p++) {
        if (p->flags & omit)
            continue;

        const char *text = read(platform, p->name);
        if (!parameter_parse(p, text ? text : p->standard, result, why))
            return false;
    }
    return true;
}

void machine_model_standard(machine_model *result)
{
    *result = (machine_model){0};
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        parameter_parse(p, p->standard, result, NULL);
}

void machine_model_scale(machine_model *m, double latency, double bandwidth)
{
    m->near_latency *= latency;
    for (int p = 0; p < NCCL_PROTOCOLS; p++)
        m->network_step[p] *= latency;
    m->nic_rate *= bandwidth;
    m->port_rate *= bandwidth;
    m->duplex_rate *= bandwidth;
    curve_scale(&m->flow_rate, bandwidth);
}
