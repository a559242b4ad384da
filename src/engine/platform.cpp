#include "engine/simgrid.hpp"

#include <xbt/config.hpp>

#include <map>
#include <stdexcept>
#include <unordered_map>

namespace config = simgrid::config;

namespace
{

struct Node : node_model {
    const s4u::Host *host;
    size_t index;
};

std::unordered_map<const s4u::Host *, Node> nodes;

/* By the values that a host has of its own; the platform's is under "". */
std::map<std::string, machine_model> models;
unsigned omitted;

const char *own_value(const s4u::Host *host, const machine_parameter *p)
{
    return host && p->flags & PARAMETER_PER_HOST ? host->get_property(p->name) : nullptr;
}

const char *read_parameter(const void *host, const char *name)
{
    static std::string text;
    const machine_parameter *p = parameter_named(name);

    if (const char *own = own_value(static_cast<const s4u::Host *>(host), p))
        return own;
    if (parameter_is_property(p))
        return engine_property(name);
    if (p->flags & PARAMETER_FACTOR)
        return engine_property((std::string(MOVED_SETTING_PREFIX) + name).c_str());
    text = p->form == FORM_BYTES ? std::to_string(config::get_value<int>(name))
                                 : config::get_value<std::string>(name);
    return text.c_str();
}

/* A host's own value that is malformed is an exception, as in SMPI. */
const machine_model *model_of(const s4u::Host *host)
{
    std::string own;
    problem why;

    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (const char *value = own_value(host, p))
            own.append(p->name).append("=").append(value).append("\n");

    auto [entry, is_new] = models.try_emplace(own);
    if (!is_new)
        return &entry->second;
    if (!machine_model_read(read_parameter, host, omitted, &entry->second, &why))
        throw std::invalid_argument("host " + host->get_name() + ": " + why.text);
    return &entry->second;
}

} // namespace

/* SimGrid 4 puts a zone of its own around the file's. */
const char *engine_property(const char *name)
{
    for (const s4u::NetZone *zone = s4u::Engine::get_instance()->get_netzone_root();;) {
        std::vector<s4u::NetZone *> inner = zone->get_children();
        const char *value = zone->get_property(name);

        if (value || inner.size() != 1)
            return value;
        zone = inner.front();
    }
}

double engine_number(const char *name)
{
    return config::get_value<double>(name);
}

bool engine_flag(const char *name)
{
    return config::get_value<bool>(name);
}

bool engine_read_model(unsigned omit, problem *why)
{
    omitted = omit;
    return machine_model_read(read_parameter, nullptr, omit, &models[""], why);
}

node_model *node_of(const s4u::Host *host)
{
    auto [entry, is_new] = nodes.try_emplace(host);
    Node &node = entry->second;

    if (!is_new)
        return &node;
    node.model = model_of(host);
    node.speed = host->get_speed();
    node.cores = host->get_core_count();
    node.host = host;
    node.index = nodes.size();
    if (!(omitted & PARAMETER_NODE))
        node_add_detail(&node, loopback_of(host));
    return &node;
}

void models_scale(double latency, double bandwidth)
{
    for (auto &[own, model] : models)
        machine_model_scale(&model, latency, bandwidth);
}

size_t node_index(const node_model *node)
{
    return static_cast<const Node *>(node)->index;
}

s4u::Host *host_of(const node_model *node)
{
    return const_cast<s4u::Host *>(static_cast<const Node *>(node)->host);
}

node_model *engine_node(const char *name)
{
    const s4u::Host *host = s4u::Host::by_name_or_null(name);
    return host ? node_of(host) : nullptr;
}

/* SimGrid walks all zones for each count or list. */
static const std::vector<s4u::Host *> &all_hosts()
{
    static const std::vector<s4u::Host *> hosts = s4u::Engine::get_instance()->get_all_hosts();
    return hosts;
}

size_t engine_host_count(void)
{
    return all_hosts().size();
}

node_model *engine_host(size_t index)
{
    return node_of(all_hosts()[index]);
}

const char *node_name(const node_model *node)
{
    return host_of(node)->get_cname();
}
