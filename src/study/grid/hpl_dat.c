#include "study/grid/hpl_dat.h"

#include "base/files.h"
#include "grid/lu.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_BYTES = 1 << 20,
    MAX_VALUES = 1000,
    MAX_SIDE = 1 << 22, /* of a grid */
    FIRST_SETTING_LINE = 4,
    COMMENT_COLUMN = 12
};

#define VARIANTS "0 left-looking, 1 Crout, 2 right-looking"
#define FORMS "0 transposed, 1 not"

const dat_description dat_settings[DAT_SETTINGS] = {
    {"device", "6 stdout, 7 stderr, or else the file", INT_MIN, INT_MAX, 6, false, false},
    {"N", "order of the matrix", 1, MAX_ORDER, 0, true, false},
    {"NB", "block size", 1, 1 << 20, 192, true, false},
    {"PMAP", "0 row-major, 1 column-major", 0, 1, 0, false, false},
    {"P", "rows of the grid", 1, MAX_SIDE, 0, true, false},
    {"Q", "columns of the grid", 1, MAX_SIDE, 0, false, false},
    {"PFACT", VARIANTS, 0, 2, 2, true, true},
    {"NBMIN", "where recursion stops", 1, INT_MAX, DEFAULT_NBMIN, true, false},
    {"NDIV", "parts in each recursion", 2, INT_MAX, DEFAULT_NDIV, true, false},
    {"RFACT", VARIANTS, 0, 2, 1, true, true},
    {"BCAST", "0 1ring, 1 1ringM, 2 2ring, 3 2ringM, 4 long, 5 longM", 0, LU_BROADCASTS - 1, 1,
     true, false},
    {"DEPTH", "panels of look-ahead", 0, 1000, 1, true, false},
    {"SWAP", "0 binary exchange, 1 spread-roll, 2 mix", 0, SWAP_MIX, SWAP_MIX, false, false},
    {"swapping threshold", "columns", 0, INT_MAX, DEFAULT_SWAP_THRESHOLD, false, false},
    {"L1 form", FORMS, 0, 1, 0, false, true},
    {"U form", FORMS, 0, 1, 0, false, true},
    {"equilibration", "0 no, 1 yes", 0, 1, 1, false, false},
    {"memory alignment", "doubles", 1, INT_MAX, 8, false, true},
};

hpl_dat hpl_dat_defaults(void)
{
    hpl_dat dat = {.output = "HPL.out", .threshold = DEFAULT_RESIDUAL_THRESHOLD};

    for (dat_setting s = 0; s < DAT_SETTINGS; s++)
        if (dat_settings[s].default_value >= dat_settings[s].min)
            APPEND(dat.values[s], dat_settings[s].default_value);
    return dat;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* As in HPL, a line's position gives its meaning, and the words after its values are a comment. */
typedef struct {
    const char *path;
    char **rest; /* the lines to come */
    int line;
    GPtrArray *words; /* of that line */

    /* The first line whose comment names a later setting than the one that is due. */
    int suspect_line;
    dat_setting due, named;
} reader;

/* Goes to the next line that is not blank. */
static bool next_line(reader *r)
{
    g_ptr_array_set_size(r->words, 0);
    for (; *r->rest && r->words->len == 0; r->rest++, r->line++) {
        g_auto(GStrv) words = g_regex_split_simple("\\s+", *r->rest, 0, 0);

        for (char **word = words; *word; word++)
            if (**word)
                g_ptr_array_add(r->words, g_strdup(*word));
    }
    return r->words->len > 0;
}

static bool line_for(reader *r, const char *what, GError **error)
{
    return next_line(r) || fault_at(error, r->path, r->line,
                                    "the file ends before %s; an HPL.dat has 31 lines", what);
}

static bool is_integer(const char *word, int64_t min, int64_t max, int64_t *value)
{
    return g_ascii_string_to_signed(word, 10, min, max, value, NULL);
}

static void check_comment(reader *r, dat_setting due, unsigned values)
{
    const char *label = values < r->words->len ? r->words->pdata[values] : "";

    for (dat_setting s = MAX(due + 1, DAT_PFACT); s <= DAT_SWAP && !r->suspect_line; s++) {
        if (g_ascii_strncasecmp(label, dat_settings[s].name, strlen(dat_settings[s].name)) == 0) {
            r->suspect_line = r->line;
            r->due = due;
            r->named = s;
        }
    }
}

static bool read_values(reader *r, dat_setting s, unsigned count, int64_t_list *values,
                        GError **error)
{
    const dat_description *d = &dat_settings[s];

    check_comment(r, s, count);
    *values = (int64_t_list){0};
    for (unsigned i = 0; i < count; i++) {
        const char *word = i < r->words->len ? r->words->pdata[i] : "";

        if (is_integer(word, d->min, d->max, APPEND(*values, 0)))
            continue;
        if (i > 0 && !g_ascii_isdigit(word[*word == '-']))
            return fault_at(error, r->path, r->line,
                            "%u values of %s are announced, but this line has %u; make them agree",
                            count, d->name, i);
        return fault_at(error, r->path, r->line,
                        "%s (%s) cannot be '%.40s'; write a whole number from %" PRId64
                        " to %" PRId64,
                        d->name, d->meaning, word, d->min, d->max);
    }
    return true;
}

static bool read_setting(reader *r, hpl_dat *dat, dat_setting s, GError **error)
{
    const dat_description *d = &dat_settings[s];
    int64_t count = s == DAT_Q ? (int64_t)dat->values[DAT_P].count : 1;

    if (d->counted && !line_for(r, d->name, error))
        return false;
    if (d->counted && !is_integer(r->words->pdata[0], 1, MAX_VALUES, &count))
        return fault_at(error, r->path, r->line,
                        "the number of values of %s cannot be '%.40s'; write one from 1 to %d",
                        d->name, (char *)r->words->pdata[0], MAX_VALUES);
    return line_for(r, d->name, error) && read_values(r, s, count, &dat->values[s], error);
}

static bool read_threshold(reader *r, hpl_dat *dat, GError **error)
{
    char *end;

    if (!line_for(r, "the threshold", error))
        return false;
    dat->threshold = g_ascii_strtod(r->words->pdata[0], &end);
    return (!*end && isfinite(dat->threshold)) ||
           fault_at(error, r->path, r->line,
                    "the threshold cannot be '%.40s'; write a number, usually 16.0",
                    (char *)r->words->pdata[0]);
}

/* Two lines of title, which may be blank; the output file; and the device. */
static bool read_head(reader *r, hpl_dat *dat, GError **error)
{
    int64_t device;

    while (next_line(r)) {
        if (r->line >= FIRST_SETTING_LINE &&
            is_integer(r->words->pdata[0], INT_MIN, INT_MAX, &device))
            return read_values(r, DAT_DEVICE, 1, &dat->values[DAT_DEVICE], error);
        dat->output = keep_string(r->words->pdata[0]);
    }
    return fault_at(error, r->path, 0,
                    "is not an HPL.dat: from line 4 on, each line should start with a number");
}

/* When lines are missing, the later ones are misread, and the error shows only further down. */
static void report_missing_lines(const reader *r, GError **error)
{
    g_autoptr(GError) symptom = g_steal_pointer(error);
    const dat_description *due = &dat_settings[r->due];

    fault_at(error, r->path, r->suspect_line - due->counted,
             "%s seems to be missing here, since line %d is labelled %s; add %s (reading then "
             "failed at %s)",
             due->name, r->suspect_line, dat_settings[r->named].name,
             due->counted ? "its two lines, the number of values and the values" : "its line",
             symptom->message);
}

bool hpl_dat_read(hpl_dat *dat, const char *path, GError **error)
{
    g_autofree char *text = read_text(path, MAX_BYTES, error);
    if (!text)
        return false;

    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    reader r = {.path = path, .rest = lines, .words = words};

    *dat = hpl_dat_defaults();
    bool good = read_head(&r, dat, error);
    for (dat_setting s = DAT_N; good && s < DAT_SETTINGS; s++)
        good = read_setting(&r, dat, s, error) && (s != DAT_Q || read_threshold(&r, dat, error));
    if (!good && r.suspect_line && error)
        report_missing_lines(&r, error);
    return good;
}

/* ---- Writing --------------------------------------------------------------------------------- */

bool hpl_dat_write(const hpl_dat *dat, const hpl_run *run, double gflops, const char *path,
                   GError **error)
{
    g_autoptr(GString) text = g_string_new("HPLinpack benchmark input file\n");
    char threshold[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(text,
                           "The best run that collsim predicted: %.4g Gflop/s\n%-*s output file\n",
                           gflops, COMMENT_COLUMN, dat->output);
    g_ascii_formatd(threshold, sizeof threshold, "%#g", dat->threshold);
    for (dat_setting s = 0; s < DAT_SETTINGS; s++) {
        const dat_description *d = &dat_settings[s];

        if (d->counted)
            g_string_append_printf(text, "%-*d number of values of %s\n", COMMENT_COLUMN, 1,
                                   s == DAT_P ? "P and Q" : d->name);
        g_string_append_printf(text, "%-*d %s (%s)\n", COMMENT_COLUMN, run->value[s], d->name,
                               d->meaning);
        if (s == DAT_Q)
            g_string_append_printf(text, "%-*s threshold\n", COMMENT_COLUMN, threshold);
    }
    return write_whole(path, text->str, text->len, error);
}
