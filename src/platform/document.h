/* An XML file as a tree that remembers its layout, so that it can be changed and written again with
 * its comments, and with every element on its line. */
#ifndef PLATFORM_DOCUMENT_H
#define PLATFORM_DOCUMENT_H

#include "base/error.h"

/* All text in the tree belongs to the document. */
typedef struct {
    const char *name, *value;
    const char *before; /* white space */
    int line;
} attribute;

typedef struct element {
    const char *name;
    int line;
    GArray *attributes;
    struct element *parent, *children, *next;
    bool dropped;
    /* As in the file: blanks, comments and text before the start tag; blanks before its bracket;
     * and what comes before the end tag, or NULL for <name/>. */
    const char *before, *padding, *tail;
    int text_line; /* of the first text in it that is not blank, or 0 */
} element;

typedef struct {
    const char *path;
    element *root;
    const char *doctype; /* its system identifier, or NULL */
    const char *epilogue;
    GStringChunk *strings;
    GPtrArray *elements; /* in the order of the file; those added later come last */
} document;

/* Reads nothing but `text`: no DTD and no entity. `path` names it in messages. */
document *document_parse(const char *text, const char *path, GError **error);
void document_free(document *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(document, document_free)

/* The XML, under the declaration and the DOCTYPE that SimGrid asks for. With `keep_lines` these
 * share a line with what follows rather than move it down, and what is dropped leaves its lines. */
char *document_write(const document *doc, bool keep_lines);

bool element_is(const element *e, const char *name);
attribute *element_find(const element *e, const char *name);

/* An attribute's value, or `otherwise` if it is missing or empty. */
const char *element_get(const element *e, const char *name, const char *otherwise);
void element_set(document *doc, element *e, const char *name, const char *value);

/* Drops an element and all that is in it. */
void element_drop(element *e);

/* Adds a first child, on its parent's line. */
element *element_prepend(document *doc, element *parent, const char *name);

/* Puts a new element around `inner`. */
element *element_wrap(document *doc, element *inner, const char *name);

/* The next element after `e` in the order of the file that is not dropped, or NULL. */
element *element_after(const element *e);

/* The first child that is not dropped and has that name and, unless it is NULL, that id. */
element *element_child(const element *e, const char *name, const char *id);

/* Bad input at an element, or at its attribute `name` unless that is NULL. Returns false. */
bool element_fault(const document *doc, const element *e, const char *name, GError **error,
                   const char *format, ...) G_GNUC_PRINTF(5, 6);

/* For the parser. */
element *element_new(document *doc, const char *name);

#endif
