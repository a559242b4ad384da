#include "plugin/plugin.h"

#include "plugin/compile.h"
#include "plugin/isolate.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/cost.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_NAME_LENGTH = 60,
    MAX_PARAMETER_LENGTH = 20
};

typedef struct {
    const char *path;
    GBytes *code;
    const collsim_algorithm *const *first, *const *end;
} plugin;

/* Never unloaded. Each adds at least one algorithm to the catalogue, which bounds their number. */
static plugin plugins[CATALOGUE_MAX_ADDED];
static int plugin_count;

const char *plugin_of(const collsim_algorithm *algorithm)
{
    for (const plugin *p = plugins; p < plugins + plugin_count; p++)
        for (const collsim_algorithm *const *a = p->first; a < p->end; a++)
            if (*a == algorithm)
                return p->path;
    return NULL;
}

/* ---- Descriptors ----------------------------------------------------------------------------- */

/* A name must have none of the separators of "bcast=name:radix=4,scan=other" or of rules files. */
static bool is_valid_name(const char *name, size_t max_length)
{
    for (const char *c = name; c && *c; c++)
        if (g_ascii_iscntrl(*c) || strchr(" ,:=#/", *c))
            return false;
    return name && *name && strlen(name) <= max_length && g_utf8_validate(name, -1, NULL);
}

static bool is_utf8(const char *text)
{
    return !text || g_utf8_validate(text, -1, NULL);
}

static bool has_valid_parameters(const collsim_algorithm *a)
{
    for (const collsim_parameter *p = a->parameters; p < a->parameters + parameter_count(a); p++)
        if (!is_valid_name(p->name, MAX_PARAMETER_LENGTH) || !is_utf8(p->summary) || p->min < 0 ||
            p->initial < p->min || p->initial > p->max)
            return false;
    return true;
}

static bool has_valid_words(const collsim_algorithm *a)
{
    for (int i = 0; i < parameter_count(a); i++)
        for (int64_t value = 0; a->words[i] && value <= a->parameters[i].max; value++)
            if (!is_valid_name(a->words[i][value], MAX_PARAMETER_LENGTH))
                return false;
    return true;
}

static bool has_valid_needs(const collsim_algorithm *a)
{
    for (unsigned rest = a->needs; rest; rest &= rest - 1)
        if (!need_text(rest & -rest))
            return false;
    return true;
}

static bool check_descriptor(const collsim_algorithm *a, problem *why)
{
    if (!is_valid_name(a->name, MAX_NAME_LENGTH))
        return fail(why, PROBLEM_INPUT,
                    "an algorithm needs a .name of 1 to %d bytes, without blanks or any of ,:=#/",
                    MAX_NAME_LENGTH);
    if ((unsigned)a->collective >= COLLSIM_COLLECTIVES)
        return fail(why, PROBLEM_INPUT, "%s needs a .collective such as COLLSIM_BCAST", a->name);
    if (!a->build || a->same_as || a->choose)
        return fail(why, PROBLEM_INPUT,
                    "%s needs a .build function, and no .same_as or .choose; collsim_include "
                    "hands a call on to another algorithm",
                    a->name);
    if (a->settle) /* it would run in the command, before the plugin has been checked */
        return fail(why, PROBLEM_INPUT,
                    "%s cannot have a .settle function; make those choices in .build", a->name);
    if (!has_valid_parameters(a))
        return fail(why, PROBLEM_INPUT,
                    "each parameter of %s needs a plain .name, and 0 <= .min <= .initial <= .max",
                    a->name);
    if (!has_valid_words(a))
        return fail(why, PROBLEM_INPUT,
                    "the .words of %s need a plain word for each value from 0 to .max", a->name);
    if (!has_valid_needs(a))
        return fail(why, PROBLEM_INPUT, "%s has .needs other than COLLSIM_NEEDS_ flags", a->name);
    if (!is_utf8(a->summary) || !is_utf8(a->source))
        return fail(why, PROBLEM_INPUT, "the texts of %s are not UTF-8; save the file as UTF-8",
                    a->name);

    choice by_default = choice_default(a);
    collsim_call call = call_uniform(a->collective, 0, 4, 0, 64, 1);
    problem cause;
    return cost_evaluate(&by_default, &call, &(cost){0}, &cause) ||
           fail(why, PROBLEM_INPUT,
                "%s; a .cost has .rounds, .messages and .bytes, or is left out altogether",
                cause.text);
}

static bool add_algorithm(const collsim_algorithm *a, problem *why)
{
    choice known;

    if (!check_descriptor(a, why))
        return false;
    if (!choice_parse(a->collective, a->name, &known, NULL))
        return catalogue_add(a, why);

    const char *owner = plugin_of(known.algorithm);
    if (!owner && catalogue_was_added(known.algorithm))
        owner = "this file";
    return fail(why, PROBLEM_INPUT,
                "%s already has an algorithm %s, %s%s; give yours another .name",
                collective_name(a->collective), known.algorithm->name, owner ? "from " : "built in",
                owner ? owner : "");
}

/* ---- Loading --------------------------------------------------------------------------------- */

/* The file stays open, since the loader tells objects apart by their paths. */
static void *open_object(GBytes *code, problem *why)
{
    gsize length;
    const void *bytes = g_bytes_get_data(code, &length);
    int file = memfd_create("plugin", MFD_CLOEXEC);

    if (file < 0 || write(file, bytes, length) != (ssize_t)length) {
        fail(why, PROBLEM_MEMORY, "cannot be loaded: %s", g_strerror(errno));
        return NULL;
    }

    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    void *object = dlopen(path, RTLD_NOW);
    if (!object) {
        const char *cause = dlerror();
        fail(why, PROBLEM_INPUT,
             "cannot be loaded: %s; a plugin may call collsim/schedule.h and the C library",
             g_str_has_prefix(cause, path) ? cause + strlen(path) + strlen(": ") : cause);
    }
    return object;
}

/* Returns the object's handle. */
static void *load(plugin added, problem *why)
{
    void *object = open_object(added.code, why);
    if (!object)
        return NULL;

    const collsim_algorithm *const *const *bounds = dlsym(object, PLUGIN_BOUNDS);
    if (!bounds || bounds[0] == bounds[1]) {
        fail(why, PROBLEM_INPUT, "defines no algorithm; describe one with COLLSIM_ALGORITHM");
        return NULL;
    }
    for (added.first = added.end = bounds[0]; added.end < bounds[1]; added.end++)
        if (!add_algorithm(*added.end, why))
            return NULL;
    added.path = g_utf8_make_valid(added.path, -1);
    added.code = g_bytes_ref(added.code);
    plugins[plugin_count++] = added;
    return object;
}

RECORD(load_attempt, OPTIONAL(string, refusal))

/* Runs the file's constructors and destructors, and reads all that its descriptors point to. */
static void try_loading(const void *added, void *attempt)
{
    problem why = {0};
    void *object = load(*(const plugin *)added, &why);

    if (object)
        dlclose(object);
    else
        ((load_attempt *)attempt)->refusal = keep_string(why.text);
}

static bool is_loaded(GBytes *code)
{
    for (int i = 0; i < plugin_count; i++)
        if (g_bytes_equal(plugins[i].code, code))
            return true;
    return false;
}

static bool load_safely(plugin added, GError **error)
{
    isolation child = {try_loading, &added, load_attempt_type(), .all_plugin_code = true};
    load_attempt attempt;
    problem why;

    if (!isolate(&child, &attempt))
        return fault_set(error, FAULT_RUN, "%s, while it is loaded: %s", added.path,
                         child.failure.cause);
    if (attempt.refusal)
        return fault_at(error, added.path, 0, "%s", attempt.refusal);
    if (child.printed)
        return fault_at(error, added.path, 0,
                        "prints output while it is being loaded; print only from .build");
    return load(added, &why) || fault_at(error, added.path, 0, "%s", why.text);
}

bool plugin_add(const char *path, char **warnings, GError **error)
{
    g_autoptr(GBytes) code = plugin_compile(path, warnings, error);

    return code && (is_loaded(code) || load_safely((plugin){path, .code = code}, error));
}

/* ---- For other processes --------------------------------------------------------------------- */

plugin_code_list plugins_pack(void)
{
    static plugin_code_list all; /* every cell asks */

    for (const plugin *p = plugins + all.count; p < plugins + plugin_count; p++)
        APPEND(all, {p->path, keep_block(g_base64_encode(g_bytes_get_data(p->code, NULL),
                                                         g_bytes_get_size(p->code)))});
    return all;
}

plugin_digest_list plugins_describe(void)
{
    plugin_digest_list all = {0};

    for (const plugin *p = plugins; p < plugins + plugin_count; p++)
        APPEND(all,
               {p->path, keep_block(g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, p->code))});
    return all;
}

bool plugins_unpack(plugin_code_list packed, GError **error)
{
    FOR_EACH (p, packed) {
        gsize length;
        guchar *bytes = g_base64_decode(p->base64, &length);
        g_autoptr(GBytes) code = g_bytes_new_take(bytes, length);
        problem why;

        if (!load((plugin){p->path, .code = code}, &why))
            return fault_at(error, p->path, 0, "%s", why.text);
    }
    return true;
}
