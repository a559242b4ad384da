/* Text to tree. libxml2 judges the XML and decodes the values; the layout is read from the text at
 * the places where it reports a tag. */
#include "platform/document.h"

#include "base/format.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <string.h>

#define BLANKS " \t\n"

enum {
    MAX_DEPTH = 64,
    MAX_ELEMENTS = 1 << 22,
    MAX_QUOTES = 1000, /* from one tag to the next */
    SAX_FIELDS = 5     /* of an attribute: name, prefix, namespace, start and end of the value */
};

typedef struct {
    document *doc;
    xmlParserCtxt *context;
    const char *text;
    const char *cursor; /* all before it is in the tree */
    int line;           /* of the cursor */
    element *open;
    element **link; /* where the next element goes */
    int depth;
    GError *error;
} parser;

static void advance(parser *p, const char *to)
{
    for (; p->cursor < to; p->cursor++)
        p->line += *p->cursor == '\n';
}

static const char *take(parser *p, const char *end)
{
    const char *piece = g_string_chunk_insert_len(p->doc->strings, p->cursor, end - p->cursor);

    advance(p, end);
    return piece;
}

/* The start of the tag that libxml2 has just read: no value can hold a bare bracket. */
static const char *tag_start(const parser *p)
{
    const char *at = p->text + xmlByteConsumed(p->context) - 1;

    while (*at != '<')
        at--;
    return at;
}

static void refuse(parser *p, const char *message)
{
    if (!p->error)
        fault_at(&p->error, p->doc->path, p->context->input->line, "%s", message);
    xmlStopParser(p->context);
}

static void read_attributes(parser *p, element *e, const xmlChar **decoded, int count)
{
    const char *name;
    int folded = 0; /* line ends inside the last attribute, which move to just after it */

    while (!strchr("/>", *(name = p->cursor + strspn(p->cursor, BLANKS)))) {
        g_autofree char *ends = g_strnfill(folded, '\n');
        g_autofree char *before = g_strconcat(ends, take(p, name), NULL);
        attribute a = {.before = g_string_chunk_insert_const(p->doc->strings, before),
                       .line = p->line,
                       .value = ""};
        const char *quote = strpbrk(name, "\"'");

        a.name = take(p, name + strcspn(name, "=" BLANKS));
        if (strcmp(a.name, "xmlns") != 0 && !g_str_has_prefix(a.name, "xmlns:") && count-- > 0) {
            a.value = g_string_chunk_insert_len(p->doc->strings, (const char *)decoded[3],
                                                decoded[4] - decoded[3]);
            decoded += SAX_FIELDS;
        }
        advance(p, strchr(quote + 1, *quote) + 1);
        folded = p->line - a.line;
        g_array_append_val(e->attributes, a);
    }

    g_autofree char *ends = g_strnfill(folded, '\n');
    g_autofree char *padding = g_strconcat(ends, take(p, name), NULL);
    e->padding = g_string_chunk_insert_const(p->doc->strings, padding);
}

static void on_start(void *data, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri,
                     int namespaces, const xmlChar **declared, int count, int defaulted,
                     const xmlChar **attributes)
{
    (void)local, (void)prefix, (void)uri, (void)namespaces, (void)declared;
    parser *p = data;

    /* libxml2 reports a start tag before it has seen the closing bracket. */
    const char *end = p->text + xmlByteConsumed(p->context);
    if (*end != '>' && !g_str_has_prefix(end, "/>"))
        return;
    if (++p->depth > MAX_DEPTH) {
        refuse(p, "elements are nested more than 64 deep; flatten the zones");
        return;
    }

    const char *before = take(p, tag_start(p));
    p->cursor++;
    element *e = element_new(p->doc, take(p, p->cursor + strcspn(p->cursor, "/>" BLANKS)));
    e->before = before;
    e->line = p->line;
    e->parent = p->open;
    read_attributes(p, e, attributes, count - defaulted);
    e->tail = *p->cursor == '>' ? "" : NULL;
    advance(p, strchr(p->cursor, '>') + 1);

    *p->link = p->open = e;
    p->link = &e->children;
}

static void on_end(void *data, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri)
{
    (void)local, (void)prefix, (void)uri;
    parser *p = data;

    if (p->open->tail) {
        p->open->tail = take(p, tag_start(p));
        advance(p, strchr(p->cursor, '>') + 1);
    }
    p->link = &p->open->next;
    p->open = p->open->parent;
    p->depth--;
}

static void on_text(void *data, const xmlChar *text, int length)
{
    parser *p = data;
    int blank = 0, line = p->context->input->line;

    while (blank < length && g_ascii_isspace(text[blank]))
        blank++;
    for (int i = blank; i < length; i++)
        line -= text[i] == '\n';
    if (blank < length && p->open && !p->open->text_line)
        p->open->text_line = MAX(line, p->line);
}

static void on_doctype(void *data, const xmlChar *name, const xmlChar *public,
                       const xmlChar *system)
{
    (void)name, (void)public;
    parser *p = data;
    const char *end = p->text + xmlByteConsumed(p->context);

    if (*end == '[') {
        refuse(p, "the DOCTYPE has declarations of its own, which SimGrid cannot read; write the "
                  "entities out and remove the part in [ ]");
        return;
    }
    p->doc->doctype = g_string_chunk_insert(p->doc->strings, system ? (const char *)system : "");

    /* libxml2 works on a copy. */
    char *start = g_strrstr_len(p->text, end - p->text, "<!DOCTYPE");
    for (char *c = start; c && c <= end && *c; c++)
        if (*c != '\n')
            *c = ' ';
}

static void on_error(void *data, xmlError *cause)
{
    parser *p = data;

    if (p->error || (cause->level < XML_ERR_ERROR && cause->code != XML_WAR_UNDECLARED_ENTITY))
        return;
    g_autofree char *reason = g_strstrip(g_utf8_make_valid(cause->message, -1));
    reason[0] = g_ascii_tolower(reason[0]);
    fault_at(&p->error, p->doc->path, cause->line,
             "this is not well-formed XML: %s; check the tags and quotes up to here",
             g_strdelimit(reason, "\n", ' '));
}

/* The text is UTF-8 whatever the declaration says, and people leave blank lines before it. */
static void blank_declaration(char *text)
{
    text += strspn(text, BLANKS);
    const char *end = strstr(text, "?>");

    if (g_str_has_prefix(text, "<?xml") && g_ascii_isspace(text[5]) && end)
        for (; text < end + 2; text++)
            if (*text != '\n')
                *text = ' ';
}

/* Refuses what would cost far more than its size: libxml2 compares each attribute of a tag with all
 * the others before it reports any, and an element takes fifty times the room of <a/>. */
static bool check_bulk(const char *text, const char *path, GError **error)
{
    int line = 1, elements = 0, quotes = 0;

    for (const char *c = text; (c = strpbrk(c, "\n<\"'")); c++) {
        if (*c == '\n') {
            line++;
        } else if (*c == '<') {
            quotes = 0;
            if (c[1] != '/' && ++elements > MAX_ELEMENTS)
                return fault_at(error, path, line,
                                "the platform passes the limit of %s elements; "
                                "write like hosts as one <cluster>",
                                format_count(MAX_ELEMENTS).text);
        } else if (++quotes > MAX_QUOTES) {
            return fault_at(error, path, line,
                            "a tag or a comment passes the limit of %d "
                            "quotation marks; shorten it",
                            MAX_QUOTES);
        }
    }
    return true;
}

document *document_parse(const char *text, const char *path, GError **error)
{
    g_autofree char *copy = g_strdup(text);
    blank_declaration(copy);
    if (copy[strspn(copy, BLANKS)] != '<') {
        fault_at(error, path, 0, "is not XML; a platform starts with <platform version=\"4.1\">");
        return NULL;
    }

    if (!check_bulk(copy, path, error))
        return NULL;

    g_autoptr(document) doc = g_new0(document, 1);
    doc->strings = g_string_chunk_new(1 << 16);
    doc->elements = g_ptr_array_new_with_free_func(g_free);
    doc->path = g_string_chunk_insert(doc->strings, path);

    parser p = {.doc = doc, .text = copy, .cursor = copy, .line = 1, .link = &doc->root};
    p.context = xmlCreateMemoryParserCtxt(copy, (int)strlen(copy));
    xmlCtxtUseOptions(p.context, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
    /* With no handler that declares or resolves entities, only XML's own five exist. */
    *p.context->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                      .internalSubset = on_doctype,
                                      .startElementNs = on_start,
                                      .endElementNs = on_end,
                                      .characters = on_text,
                                      .cdataBlock = on_text,
                                      .serror = (xmlStructuredErrorFunc)on_error};
    p.context->userData = &p;
    xmlParseDocument(p.context);
    xmlFreeParserCtxt(p.context);

    if (p.error) {
        g_propagate_error(error, p.error);
        return NULL;
    }
    doc->epilogue = take(&p, p.cursor + strlen(p.cursor));
    return g_steal_pointer(&doc);
}
