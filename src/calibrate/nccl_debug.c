#include "calibrate/nccl_debug.h"

#include "calibrate/source.h"

#include <string.h>

void nccl_debug_read_version(nccl_debug *d, const char *line)
{
    g_auto(GStrv) parts = captures("NCCL version (\\d{1,2})\\.(\\d{1,2})\\.(\\d{1,2})", line);
    int code = captured_int("nccl-library=(\\d+)", line);

    if (parts)
        code =
            10000 * whole_number(parts[1]) + 100 * whole_number(parts[2]) + whole_number(parts[3]);
    d->version = code ? code : d->version;
    if (matches("\\b(RCCL|rccl-tests:?) version|NCCL version \\S+\\+hip", line))
        d->fork = "RCCL";
}

/* Older versions print their numbers. */
static const char *name_of(const char *text, const char *const *names, size_t count)
{
    size_t number = whole_number(text);

    return g_intern_string(g_ascii_isdigit(*text) && number < count ? names[number] : text);
}

static void read_tuning(nccl_debug *d, const char *message)
{
    static const char *const algorithms[] = {
        "Tree", "Ring", "CollNetDirect", "CollNetChain", "NVLS", "NVLSTree", "PAT"};
    static const char *const protocols[] = {"LL", "LL128", "Simple"};
    g_auto(GStrv) parts = captures("\\b(\\d{1,15}) Bytes -> Algo (\\w+) proto (\\w+)", message);

    if (!parts)
        return;

    int64_t bytes = g_ascii_strtoll(parts[1], NULL, 10);
    d->tuned_by_block = strstr(message, "channel{") != NULL;
    if (!d->tuned.count || d->tuned.at[d->tuned.count - 1].bytes != bytes)
        APPEND(d->tuned, {bytes,
                          {name_of(parts[2], algorithms, G_N_ELEMENTS(algorithms)),
                           name_of(parts[3], protocols, G_N_ELEMENTS(protocols))}});
}

static void read_environment(nccl_debug *d, const char *message)
{
    g_auto(GStrv) parts = captures("^NCCL_(\\w+) set by environment to (.*[^.\\s])", message);

    if (!parts)
        return;
    if (strcmp(parts[1], "ALGO") == 0)
        d->request.algorithm = g_intern_string(parts[2]);
    if (strcmp(parts[1], "PROTO") == 0)
        d->request.protocol = g_intern_string(parts[2]);
    d->nvls_off |= strcmp(parts[1], "NVLS_ENABLE") == 0 && strcmp(parts[2], "0") == 0;
    d->channels_forced |= matches("^(MIN|MAX)_(NCHANNELS|NRINGS|CTAS)$", parts[1]);
}

/* P2P alone may be over PCIe. NCCL reads from a peer, rather than writes to it, only over NVLink.
 */
static void read_transport(nccl_debug *d, const char *host, const char *transport)
{
    const char *nic = captured_word("^via NET/[^/]+/(\\d+)", transport);

    if (nic && !d->nic_host)
        d->nic_host = host;
    if (nic && d->nic_host == host)
        d->nics |= UINT64_C(1) << whole_number(nic) % 64;
    d->uses_host_memory |= matches("^via (SHM|direct shared memory)", transport);
    d->uses_nvlink |= matches("^via P2P/.*/read", transport);
    d->nvlink_joins_nodes |= g_str_has_prefix(transport, "via P2P/MNNVL");
    d->collnet_available |= g_str_has_prefix(transport, "via COLLNET/");
}

/* The count of "collnet channels" only repeats that of all channels. */
static void read_setup(nccl_debug *d, const char *message)
{
    g_auto(GStrv) job = captures("nRanks (\\d+) nNodes (\\d+)", message);
    int channels =
        captured_int("^(?|(\\d+) coll channels|Channel 00/(\\d\\d+) :[\\s\\d]*$)", message);

    if (job) {
        d->ranks = whole_number(job[1]);
        d->nodes = whole_number(job[2]);
    }
    d->channels = channels ? channels : d->channels;
    d->uses_nvlink |= matches("^Pattern .* type NV[LB]/", message);
    d->nvls_off |= strstr(message, " 0 nvls channels") != NULL;
    d->nvls_available |= matches("^NVLS (multicast support is available|comm )|^Connected NVLS|"
                                 " [1-9]\\d* nvls channels",
                                 message);
    if (matches("^(Connected [1-9]\\d* MSCCL|MSCCL: (Parsing algorithm|Setup connections))",
                message))
        d->fork = "MSCCL";
}

void nccl_debug_read(nccl_debug *d, const char *host, const char *message)
{
    const char *called = captured_word("^(\\w+): (opCount|\\d+ Bytes)", message);
    const char *transport = strstr(message, " via ");

    d->called = called ? called : d->called;
    if (strstr(message, " Bytes -> "))
        read_tuning(d, message);
    else if (transport)
        read_transport(d, host, transport + 1);
    else if (strstr(message, " set by environment "))
        read_environment(d, message);
    else if (strstr(message, "CCL version"))
        nccl_debug_read_version(d, message);
    else if (!called)
        read_setup(d, message);
}
