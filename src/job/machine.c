#include "job/machine.h"

#include "base/codec.h"

/* Sets the spec's hosts and nodes. */
static machine *machine_on(const platform *p, const int *host_of, int ranks, machine_spec spec)
{
    g_autofree int *node_after = g_new0(int, p->hosts->len); /* a host's node, plus one */

    spec.hosts = (string_list){.at = g_new(string, MIN((unsigned)ranks, p->hosts->len))};
    spec.nodes = (int_list){.at = g_new(int, ranks), .count = ranks};
    for (int rank = 0; rank < ranks; rank++) {
        int index = host_of[rank];
        if (!node_after[index]) {
            spec.hosts.at[spec.hosts.count++] = platform_host_at(p, index)->name;
            node_after[index] = (int)spec.hosts.count;
        }
        spec.nodes.at[rank] = node_after[index] - 1;
    }

    g_autofree char *text = record_to_line(machine_spec_type(), &spec);
    machine *m = g_new(machine, 1);
    *m = (machine){
        .platform = p,
        .ranks = ranks,
        .host_of = g_memdup2(host_of, ranks * sizeof *host_of),
        .spec = spec,
        .digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1),
        .topology = machine_topology(&spec),
    };
    m->ranks_per_node = m->topology->fullest;
    return m;
}

machine *machine_placed(const platform *p, const placement *where, scales factors,
                        bool with_local_cost)
{
    machine_spec spec = {
        .platform = p->digest,
        .gpus = p->gpus.count ? KEEP(collsim_gpus, p->gpus) : NULL,
        .steady = true,
        .fixed_speeds = p->fixed_speeds,
        .scales = factors,
        .local_cost = with_local_cost,
    };
    /* The ranks fill the platform's torus if each has the host of its own number. */
    bool filled = (unsigned)where->ranks == p->hosts->len;

    for (int rank = 0; rank < where->ranks; rank++) {
        spec.steady = spec.steady && platform_host_at(p, where->host_of[rank])->steady;
        filled = filled && where->host_of[rank] == rank;
    }
    for (int d = 0; filled && d < p->dimensions; d++)
        APPEND(spec.torus, p->extent[d]);
    return machine_on(p, where->host_of, where->ranks, spec);
}

machine *machine_part(const machine *whole, const int *members, int size)
{
    g_autofree int *host_of = g_new(int, size);
    machine_spec spec = whole->spec;
    bool same = size == whole->ranks;

    for (int i = 0; i < size; i++) {
        host_of[i] = whole->host_of[members[i]];
        same = same && members[i] == i;
    }
    if (!same)
        spec.torus = (int_list){0};
    return machine_on(whole->platform, host_of, size, spec);
}

machine *machine_with(const machine *m, machine_spec changed)
{
    return machine_on(m->platform, m->host_of, m->ranks, changed);
}

void machine_free(machine *m)
{
    g_free(m->spec.hosts.at);
    g_free(m->spec.nodes.at);
    g_free(m->host_of);
    g_free(m->digest);
    free(m->topology);
    g_free(m);
}
