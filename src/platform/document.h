/* A platform's XML as libxml2's tree. libxml2 forgets how a tag was laid out, so that is noted
 * beside each element and attribute: for the lines in messages, and to write the file again as it
 * was. */
#ifndef PLATFORM_DOCUMENT_H
#define PLATFORM_DOCUMENT_H

#include "base/error.h"

#include <libxml/tree.h>

#define SIMGRID_DTD "https://simgrid.org/simgrid.dtd"

typedef xmlNode element;

typedef struct {
    const char *name, *value;
} attribute;

/* The `_private` of an element, and of an attribute that is in the file. */
typedef struct {
    const char *path;
    int line;
    const char *space; /* before an attribute, or before an element's closing bracket */
    int text_line;     /* of an element's first text that is not blank, or 0 */
    bool dropped;
} tag_layout;

/* The `_private` of `xml`. */
typedef struct {
    xmlDoc *xml;
    element *root;
    const char *path;
    GStringChunk *strings;
    GPtrArray *layouts;
    GPtrArray
        *included; /* documents, to which the layouts of elements that came from them belong */
} document;

/* Reads nothing but `text`: no DTD and no entity. `path` names it in messages, and must outlive it.
 */
document *document_parse(const char *text, const char *path, GError **error);
void document_free(document *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(document, document_free)

/* The XML, under the declaration and the DOCTYPE that SimGrid asks for. With `keep_lines`, every
 * element starts on the line that it has in the file. */
char *document_write(const document *doc, bool keep_lines);

tag_layout *tag_layout_new(document *doc, int line);

static inline tag_layout *layout_of(const element *e)
{
    return e->_private;
}

static inline int element_line(const element *e)
{
    return layout_of(e)->line;
}

/* The file that the element is in: the platform's own, or an included one. */
static inline const char *element_path(const element *e)
{
    return layout_of(e)->path;
}

static inline const char *element_name(const element *e)
{
    return (const char *)e->name;
}

/* Whether it has one of the names, which are separated by blanks. */
bool element_is(const element *e, const char *names);
bool element_has(const element *e, const char *name);
attribute attribute_of(const xmlAttr *a);

/* An attribute's value, valid until it is set again; `otherwise` if it is missing or empty. */
const char *element_get(const element *e, const char *name, const char *otherwise);
void element_set(element *e, const char *name, const char *value);

/* Leaves an element out of the output and of the walks below. It can still be read. */
void element_drop(element *e);

/* Adds a first child, on its parent's line. */
element *element_prepend(element *parent, const char *name);

/* Puts copies of the children of `from`, which may be in another document, after `e`. */
void element_insert_children(element *e, const element *from);

/* Puts a new element around `inner`. */
element *element_wrap(element *inner, const char *name);

/* The first child, the next sibling, and the next element in the order of the file; or NULL. */
element *element_first(const element *e);
element *element_next(const element *e);
element *element_after(const element *e);

/* The first child of that name, or NULL. */
element *element_child(const element *e, const char *name);

/* Bad input at an element, or at its attribute `name` unless that is NULL. Returns false. */
bool element_fault(const element *e, const char *name, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif
