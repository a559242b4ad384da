#include "study/in_force.h"

node_model node_with_cores(const figures_in_force *f, int cores)
{
    node_model node = {.model = &f->model, .cores = cores};

    node_add_detail(&node, (loopback){0});
    return node;
}

figures_in_force *figures_of(const platform *p)
{
    figures_in_force *f = g_new0(figures_in_force, 1);

    f->platform = p;
    f->alike = true;
    machine_model_read(platform_setting, p, 0, &f->model, NULL);
    for (guint i = 0; i < p->hosts->len && f->alike; i++) {
        node_model node = node_with_cores(f, platform_host_at(p, i)->cores);

        if (!f->node.detailed)
            f->node = node;
        f->alike = !node.detailed || node.cores == f->node.cores;
    }
    return f;
}

/* 0 unless the parameter has a figure that all detailed nodes share. */
static double figure_of_nodes(const figures_in_force *f, const machine_parameter *q)
{
    if (!f->node.detailed)
        return 0;
    if (q == PARAMETER(cache_speedup))
        return f->node.cache_bandwidth / f->node.memory_bandwidth;
    if (q == PARAMETER(memory_bandwidth) && f->alike)
        return f->node.memory_bandwidth;
    return q == PARAMETER(cache_size) && f->alike ? f->node.cache_size : 0;
}

string value_in_force(const figures_in_force *f, const machine_parameter *q)
{
    const char *own = platform_setting(f->platform, q->name);
    double figure = figure_of_nodes(f, q);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (figure > 0 && platform_number(f->platform, q->name) == 0)
        return keep_string(g_ascii_formatd(digits, sizeof digits, "%.9g", figure));
    return keep_string(own ? own : q->standard);
}
