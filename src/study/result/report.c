#include "study/result/report.h"

#include "base/children.h"
#include "base/files.h"
#include "base/install_paths.h"
#include "study/result/result.h"

enum {
    LACKS_MODULES = 3 /* an exit status of draw.py */
};

char *result_text(const json_t *result)
{
    return json_dumps(result, JSON_INDENT(2) | JSON_REAL_PRECISION(RESULT_DIGITS));
}

static const char *format_of(const char *path)
{
    static const char *const formats[] = {"html", "svg", "png", "pdf"};
    const char *dot = strrchr(path, '.');

    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(dot + 1, formats[i]) == 0)
            return formats[i];
    return NULL;
}

bool report_check(const char *path, const char *chart, GError **error)
{
    if (!format_of(path))
        return fault_at(error, path, 0, "a report's name must end in .html, .svg, .png or .pdf");
    if (chart && strcmp(format_of(path), "html") == 0)
        return fault_at(error, path, 0,
                        "a page has every chart; --chart is for .svg, .png or .pdf");
    return reserve_output(path, error);
}

bool report_write(const json_t *result, const char *path, const char *chart, GError **error)
{
    g_autofree char *folder = data_path("reports");
    g_autofree char *script = g_build_filename(folder, "draw.py", NULL);
    g_autofree char *text = result_text(result);

    /* The first python3 on the path is often not the one that the system's packages serve. */
    const char *chosen = g_getenv("COLLSIM_PYTHON");
    const char *const pythons[] = {chosen ? chosen : "/usr/bin/python3", chosen ? NULL : "python3",
                                   NULL};

    for (const char *const *python = pythons; *python; python++) {
        const char *const argv[] = {*python, "-B", script, format_of(path), chart, NULL};
        g_auto(child_result) drawn = {0};

        if (!child_run(argv, text, &drawn, NULL) || drawn.status == LACKS_MODULES)
            continue;
        if (drawn.status != 0)
            return fault_set(error, drawn.status == FAULT_INPUT ? FAULT_INPUT : FAULT_RUN,
                             "%s: cannot be drawn: %s", path, drawn.messages);

        gsize length;
        const void *bytes = g_bytes_get_data(drawn.output, &length);
        return write_whole(path, bytes, length, error);
    }
    return fault_at(error, path, 0,
                    "a report needs Python with matplotlib and Jinja2: install python3-matplotlib "
                    "and python3-jinja2, or set COLLSIM_PYTHON to a Python that has them");
}
