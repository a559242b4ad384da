#include "platform/networks.h"

#include "model/message.h"
#include "platform/names.h"

#define GBIT (1e9 / 8)

/* The sender's overhead and the eager limit. These are round estimates: a core posts five million
 * messages a second to a NIC, and half a million through the kernel. */
#define OVER_RDMA TYPICAL_SEND_OVERHEAD, TYPICAL_EAGER_LIMIT
#define OVER_TCP KERNEL_SEND_OVERHEAD, 65536

/* A bandwidth is the link's data rate, after line coding. A latency is a round estimate. */
const network_preset network_presets[] = {
    {"ethernet-1g", "gige 1gbe gigabit-ethernet", "Gigabit Ethernet with TCP", 1 * GBIT, 50e-6,
     OVER_TCP, "IEEE 802.3 1000BASE-T"},
    {"ethernet-10g", "10gige 10gbe", "10 Gb Ethernet with TCP", 10 * GBIT, 15e-6, OVER_TCP,
     "IEEE 802.3 10GBASE-R"},
    {"ethernet-25g", "25gige 25gbe", "25 Gb Ethernet with RoCE", 25 * GBIT, 2.5e-6, OVER_RDMA,
     "IEEE 802.3 25GBASE-R"},
    {"ethernet-100g", "100gige 100gbe", "100 Gb Ethernet with RoCE", 100 * GBIT, 2e-6, OVER_RDMA,
     "IEEE 802.3 100GBASE-R"},
    {"infiniband-qdr", "qdr ib-qdr", "QDR InfiniBand", 32 * GBIT, 1.5e-6, OVER_RDMA,
     "InfiniBand 4x QDR"},
    {"infiniband-fdr", "fdr ib-fdr", "FDR InfiniBand", 54.5 * GBIT, 1.2e-6, OVER_RDMA,
     "InfiniBand 4x FDR"},
    {"infiniband-edr", "edr ib-edr", "EDR InfiniBand", 100 * GBIT, 1e-6, OVER_RDMA,
     "InfiniBand 4x EDR"},
    {"infiniband-hdr", "hdr ib-hdr", "HDR InfiniBand", 200 * GBIT, 1e-6, OVER_RDMA,
     "InfiniBand 4x HDR"},
    {"infiniband-ndr", "ndr ib-ndr", "NDR InfiniBand", 400 * GBIT, 1e-6, OVER_RDMA,
     "InfiniBand 4x NDR"},
    {"omni-path", "opa omnipath", "Omni-Path", 100 * GBIT, 1.1e-6, OVER_RDMA, "Omni-Path 100"},
    {"slingshot", "slingshot-11", "Slingshot 11", 200 * GBIT, 2e-6, OVER_RDMA, "Slingshot 11"},
    {0}};

const network_preset *network_find(const char *name)
{
    for (const network_preset *preset = network_presets; preset->name; preset++)
        if (among(name, preset->name) || among(name, preset->aliases))
            return preset;
    return NULL;
}
