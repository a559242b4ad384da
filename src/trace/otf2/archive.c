/* Opens an OTF2 archive, reads its definitions, and then its ranks one after another. */
#include "trace/otf2/reader.h"

#include "trace/sources.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    otf2_archive archive;
    const trace_sources *sources;
    const char *anchor;
    OTF2_Reader *reader;
    GHashTable *strings, *dimensions; /* by reference */
    GPtrArray *grids;
    GArray *locations; /* [rank] */
    unsigned threads;
    bool has_world;
    OTF2_ErrorCode cause; /* the library's first error */
} importer;

static void *key(uint32_t reference)
{
    return GUINT_TO_POINTER(reference);
}

static OTF2_ErrorCode on_error(void *data, const char *file G_GNUC_UNUSED,
                               uint64_t line G_GNUC_UNUSED, const char *function G_GNUC_UNUSED,
                               OTF2_ErrorCode code, const char *format G_GNUC_UNUSED,
                               va_list arguments G_GNUC_UNUSED)
{
    importer *im = data;

    if (im->cause == OTF2_SUCCESS && code > OTF2_SUCCESS)
        im->cause = code;
    return code;
}

static bool refuse(const importer *im, const char *path, GError **error)
{
    return fault_at(error, path, 0,
                    "OTF2 cannot read it (%s); the archive is damaged, cut short or too new, so "
                    "copy all of its folder again",
                    OTF2_Error_GetDescription(im->cause ? im->cause : OTF2_ERROR_INVALID_DATA));
}

/* ---- Definitions ----------------------------------------------------------------------------- */

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset G_GNUC_UNUSED,
                                  uint64_t length G_GNUC_UNUSED, uint64_t date G_GNUC_UNUSED)
{
    ((importer *)data)->archive.ticks_per_second = resolution;
    return OTF2_CALLBACK_SUCCESS;
}

/* If a string is defined twice the first is kept, since regions already point to it. */
static OTF2_CallbackCode on_string(void *data, OTF2_StringRef self, const char *text)
{
    importer *im = data;

    if (!g_hash_table_contains(im->strings, key(self)))
        g_hash_table_insert(im->strings, key(self), g_strdup(text));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef self G_GNUC_UNUSED,
                                     OTF2_StringRef name G_GNUC_UNUSED, OTF2_LocationType type,
                                     uint64_t events, OTF2_LocationGroupRef group G_GNUC_UNUSED)
{
    ((importer *)data)->threads += type == OTF2_LOCATION_TYPE_CPU_THREAD && events > 0;
    return OTF2_CALLBACK_SUCCESS;
}

static bool has_one_of(const char *name, const char *const *words)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    while (*words && !strstr(lower, *words))
        words++;
    return *words;
}

/* Which of these Score-P records, beyond entering and leaving them, depends on its version. */
static bool moves_data(const char *name)
{
    static const char *const words[] = {
        "barrier",   "bcast",  "reduce",    "gather",     "scatter",    "alltoall",
        "scan",      "mrecv",  "isendrecv", "psend",      "precv",      "intercomm_create",
        "_put",      "_rput",  "_rget",     "accumulate", "_and_op",    "_and_swap",
        "_fence",    "_lock",  "_unlock",   "_win_post",  "_win_start", "_win_complete",
        "_win_wait", "_file_", NULL};

    return !strcmp(name, "MPI_Get") || has_one_of(name, words);
}

/* Score-P also has regions of the MPI paradigm that span the whole run. Calls that only work on a
 * rank's own data are computation. */
static bool is_mpi_call(const char *name, OTF2_Paradigm paradigm)
{
    static const char *const local[] = {"_pack", "_unpack", "reduce_local", NULL};

    return (paradigm == OTF2_PARADIGM_MPI || paradigm == OTF2_PARADIGM_UNKNOWN) &&
           g_str_has_prefix(name, "MPI_") && !has_one_of(name, local);
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef self, OTF2_StringRef name,
                                   OTF2_StringRef canonical G_GNUC_UNUSED,
                                   OTF2_StringRef description G_GNUC_UNUSED,
                                   OTF2_RegionRole role G_GNUC_UNUSED, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags G_GNUC_UNUSED,
                                   OTF2_StringRef file G_GNUC_UNUSED, uint32_t first G_GNUC_UNUSED,
                                   uint32_t last G_GNUC_UNUSED)
{
    importer *im = data;
    const char *text = g_hash_table_lookup(im->strings, key(name));

    if (text && is_mpi_call(text, paradigm)) {
        otf2_region region = {text, moves_data(text)};
        g_hash_table_insert(im->archive.regions, key(self), g_memdup2(&region, sizeof region));
    }
    return OTF2_CALLBACK_SUCCESS;
}

static void group_free(void *data)
{
    g_array_unref(((otf2_group *)data)->members);
    g_free(data);
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef self, OTF2_StringRef name G_GNUC_UNUSED,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    importer *im = data;

    if (paradigm != OTF2_PARADIGM_MPI || g_hash_table_contains(im->archive.groups, key(self)))
        return OTF2_CALLBACK_SUCCESS;
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS && im->locations->len == 0)
        g_array_append_vals(im->locations, members, count);
    if (type != OTF2_GROUP_TYPE_COMM_GROUP && type != OTF2_GROUP_TYPE_COMM_SELF)
        return OTF2_CALLBACK_SUCCESS;

    otf2_group *group = g_new(otf2_group, 1);
    *group = (otf2_group){type == OTF2_GROUP_TYPE_COMM_SELF, flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS,
                          g_array_new(false, false, sizeof(int))};
    g_hash_table_insert(im->archive.groups, key(self), group);
    for (uint32_t i = 0; i < count; i++) {
        int rank = (int)MIN(members[i], TRACE_MAX_RANKS);
        g_array_append_val(group->members, rank);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static bool is_world(const importer *im, const otf2_group *group)
{
    for (unsigned i = 0; i < group->members->len; i++)
        if (g_array_index(group->members, int, i) != (int)i)
            return false;
    return group->members->len == im->locations->len;
}

static OTF2_CallbackCode on_communicator(void *data, OTF2_CommRef self,
                                         OTF2_StringRef name G_GNUC_UNUSED, OTF2_GroupRef group,
                                         OTF2_CommRef parent G_GNUC_UNUSED,
                                         OTF2_CommFlag flags G_GNUC_UNUSED)
{
    importer *im = data;
    otf2_communicator c = {g_hash_table_lookup(im->archive.groups, key(group)), -1, -1, NULL};

    if (!c.group)
        return OTF2_CALLBACK_SUCCESS;
    if (!im->has_world && is_world(im, c.group)) {
        im->has_world = true;
        c.number = 0;
    }
    g_hash_table_insert(im->archive.communicators, key(self), g_memdup2(&c, sizeof c));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef self,
                                   OTF2_StringRef name G_GNUC_UNUSED, OTF2_CommRef communicator,
                                   OTF2_RmaWinFlag flags G_GNUC_UNUSED)
{
    importer *im = data;
    const otf2_communicator *c = g_hash_table_lookup(im->archive.communicators, key(communicator));

    if (c)
        g_hash_table_insert(im->archive.windows, key(self),
                            g_memdup2(&(otf2_communicator){c->group, -1, -1, NULL}, sizeof *c));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_dimension(void *data, OTF2_CartDimensionRef self,
                                      OTF2_StringRef name G_GNUC_UNUSED, uint32_t extent,
                                      OTF2_CartPeriodicity periodicity)
{
    otf2_dimension dimension = {extent, periodicity == OTF2_CART_PERIODIC_TRUE};

    g_hash_table_insert(((importer *)data)->dimensions, key(self),
                        g_memdup2(&dimension, sizeof dimension));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_grid(void *data, OTF2_CartTopologyRef self G_GNUC_UNUSED,
                                 OTF2_StringRef name G_GNUC_UNUSED, OTF2_CommRef communicator,
                                 uint8_t count, const OTF2_CartDimensionRef *dimensions)
{
    importer *im = data;
    otf2_communicator *c = g_hash_table_lookup(im->archive.communicators, key(communicator));
    otf2_grid *grid = g_malloc0(sizeof *grid + count * sizeof *grid->at);

    g_ptr_array_add(im->grids, grid);
    for (; grid->dimensions < count; grid->dimensions++) {
        const otf2_dimension *next =
            g_hash_table_lookup(im->dimensions, key(dimensions[grid->dimensions]));
        if (next)
            grid->at[grid->dimensions] = *next;
    }
    if (c && otf2_grid_fits(grid, c->group->self ? 1 : (int)c->group->members->len))
        c->grid = grid;
    return OTF2_CALLBACK_SUCCESS;
}

static bool is_by_score_p_before_8_2(OTF2_Reader *reader)
{
    g_autofree char *creator = NULL;

    return OTF2_Reader_GetCreator(reader, &creator) == OTF2_SUCCESS && creator &&
           g_regex_match_simple("^Score-P ([1-7]\\.|8\\.[01]\\b)", creator, 0, 0);
}

static bool read_definitions(importer *im)
{
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(im->reader);
    if (!definitions)
        return false;

    OTF2_GlobalDefReaderCallbacks *on = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(on, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(on, on_string);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(on, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(on, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(on, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(on, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(on, on_window);
    OTF2_GlobalDefReaderCallbacks_SetCartDimensionCallback(on, on_dimension);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(on, on_grid);
    OTF2_Reader_RegisterGlobalDefCallbacks(im->reader, definitions, on, im);
    OTF2_GlobalDefReaderCallbacks_Delete(on);

    uint64_t count, announced;
    return OTF2_Reader_GetNumberOfGlobalDefinitions(im->reader, &announced) == OTF2_SUCCESS &&
           OTF2_Reader_ReadGlobalDefinitions(im->reader, definitions, announced, &count) ==
               OTF2_SUCCESS &&
           count == announced && im->archive.ticks_per_second > 0;
}

/* ---- Ranks ----------------------------------------------------------------------------------- */

/* Adds the file that has `suffix` in place of the anchor's to the sources, if it is there. */
static const char *add_source(const importer *im, const char *suffix)
{
    int stem = (int)(strlen(im->anchor) - strlen(".otf2"));
    char *path = g_strdup_printf("%.*s%s", stem, im->anchor, suffix);

    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_free(path);
        return NULL;
    }
    g_ptr_array_add(im->sources->files, path);
    return path;
}

/* Local definitions map a location's references and clock to the archive's. They are optional. */
static bool read_local_definitions(const importer *im, OTF2_LocationRef location)
{
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(im->reader, location);
    uint64_t count;

    return definitions &&
           OTF2_Reader_ReadAllLocalDefinitions(im->reader, definitions, &count) == OTF2_SUCCESS &&
           OTF2_Reader_CloseDefReader(im->reader, definitions) == OTF2_SUCCESS;
}

/* The library does not notice that a file is truncated, and reads on in whatever its buffer held. A
 * complete file ends with the marks for the end of the file and of its last chunk. The library
 * stops there, so line ends that a transfer has added do no harm. */
static bool check_complete(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    int last = '\n';

    for (long back = 1; file && (last == '\n' || last == '\r'); back++)
        last = fseek(file, -back, SEEK_END) == 0 ? getc(file) : EOF;

    bool whole = last == 1 && fseek(file, -2, SEEK_CUR) == 0 && getc(file) == 2;
    if (file)
        fclose(file);
    return whole || fault_at(error, path, 0, "is cut short; copy or record the archive again");
}

static bool read_rank(importer *im, int rank, GError **error)
{
    OTF2_LocationRef location = g_array_index(im->locations, uint64_t, rank);
    g_autofree char *events_name = g_strdup_printf("/%" PRIu64 ".evt", location);
    g_autofree char *definitions_name = g_strdup_printf("/%" PRIu64 ".def", location);
    const char *file = add_source(im, events_name), *local = add_source(im, definitions_name);
    GError *cause = NULL;

    if (!file)
        return fault_at(error, im->anchor, 0,
                        "rank %d's file %s is missing: the archive is cut short; copy all of its "
                        "folder again",
                        rank, events_name + 1);
    if (!check_complete(file, error) || (local && !check_complete(local, error)))
        return false;
    im->archive.draft->file_of[rank] = file;

    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(im->reader, location);
    if (events && local && !read_local_definitions(im, location))
        return refuse(im, local, error);
    if (events && otf2_read_events(&im->archive, im->reader, events, rank, &cause))
        return OTF2_Reader_CloseEvtReader(im->reader, events) == OTF2_SUCCESS ||
               refuse(im, file, error);
    if (!cause)
        return refuse(im, file, error);
    g_propagate_error(error, cause);
    return false;
}

static trace *read_ranks(importer *im, GError **error)
{
    otf2_archive *archive = &im->archive;
    int ranks = (int)im->locations->len;
    g_autoptr(trace) draft = archive->draft = store_new("otf2", ranks, im->sources->files);

    archive->requests = requests_new(draft);
    archive->totals = spool_new(ranks);
    archive->accumulates_in_elements = is_by_score_p_before_8_2(im->reader);
    for (int rank = 0; rank < ranks; rank++)
        OTF2_Reader_SelectLocation(im->reader, g_array_index(im->locations, uint64_t, rank));

    bool good = (OTF2_Reader_OpenDefFiles(im->reader) == OTF2_SUCCESS &&
                 OTF2_Reader_OpenEvtFiles(im->reader) == OTF2_SUCCESS) ||
                refuse(im, im->anchor, error);
    for (int rank = 0; good && rank < ranks; rank++)
        good = read_rank(im, rank, error);
    if (im->threads > (unsigned)ranks)
        store_note(draft, "only the first thread of each rank was read; any MPI calls of the "
                          "others are missing");

    trace *t = good ? otf2_resolve(archive, error) : NULL;
    requests_free(archive->requests);
    spool_free(archive->totals);
    return t;
}

static trace *import(importer *im, GError **error)
{
    const char *definitions = add_source(im, ".def");

    if (!im->reader || OTF2_Reader_SetSerialCollectiveCallbacks(im->reader) != OTF2_SUCCESS) {
        refuse(im, im->anchor, error);
        return NULL;
    }
    if (definitions && !check_complete(definitions, error))
        return NULL;
    if (!read_definitions(im))
        refuse(im, definitions ? definitions : im->anchor, error);
    else if (im->locations->len == 0 || im->locations->len > TRACE_MAX_RANKS)
        fault_at(error, im->anchor, 0, "has %u MPI ranks; record an MPI program of 1 to %d",
                 im->locations->len, TRACE_MAX_RANKS);
    else
        return read_ranks(im, error);
    return NULL;
}

trace *otf2_read(const trace_sources *sources, const trace_options *options, GError **error)
{
    g_autoptr(GHashTable) strings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(NULL, NULL, NULL, group_free);
    g_autoptr(GHashTable) regions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) windows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) dimensions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) grids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(uint64_t));
    importer im = {.archive = {.regions = regions,
                               .groups = groups,
                               .communicators = known,
                               .windows = windows,
                               .answers = options->answers},
                   .sources = sources,
                   .anchor = sources->files->pdata[0],
                   .strings = strings,
                   .dimensions = dimensions,
                   .grids = grids,
                   .locations = locations};

    OTF2_Error_RegisterCallback(on_error, &im);
    im.reader = OTF2_Reader_Open(im.anchor);

    trace *t = import(&im, error);
    if (im.reader)
        OTF2_Reader_Close(im.reader);
    OTF2_Error_RegisterCallback(NULL, NULL);
    return t;
}
