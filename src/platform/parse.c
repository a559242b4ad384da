/* Text to tree. libxml2 builds it; the handlers here add the layout, and refuse what SimGrid cannot
 * read. */
#include "platform/document.h"

#include "base/format.h"
#include "base/lookalikes.h"

#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum {
    UTF8_LONGEST = 4, /* bytes of a character */
    MAX_DEPTH = 64,
    MAX_ELEMENTS = 1 << 22,
    MAX_QUOTES = 1000 /* from one tag to the next */
};

/* The `_private` of libxml2's parser. */
typedef struct {
    document *doc;
    GError *error;
} parser;

static int count_lines(const char *from, const char *to)
{
    int lines = 0;

    while (from < to)
        lines += *from++ == '\n';
    return lines;
}

static void refuse(xmlParserCtxt *context, const char *message)
{
    parser *p = context->_private;

    if (!p->error)
        fault_at(&p->error, p->doc->path, context->input->line, "%s", message);
    xmlStopParser(context);
}

static const char *copy_blanks(document *doc, const char *text)
{
    return g_string_chunk_insert_len(doc->strings, text, (gssize)strspn(text, BLANKS));
}

/* The start tag ends at `end`, on `line`. No value in it can hold a bare <. */
static void note_layout(document *doc, element *e, const char *end, int line)
{
    const char *at = end - 1;

    while (*at != '<')
        at--;
    line -= count_lines(at, end);
    e->_private = tag_layout_new(doc, line);
    at += strcspn(at, BLANKS "/>");
    for (xmlAttr *a = e->properties; a; a = a->next) {
        const char *quote = strpbrk(at, "\"'"), *next = strchr(quote + 1, *quote) + 1;
        tag_layout *l = a->_private =
            tag_layout_new(doc, line + count_lines(at, at + strspn(at, BLANKS)));

        l->space = copy_blanks(doc, at);
        line += count_lines(at, next);
        at = next;
    }
    layout_of(e)->space = copy_blanks(doc, at);
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespaces, const xmlChar **declared, int count, int defaulted,
                     const xmlChar **attributes)
{
    xmlParserCtxt *context = data;
    const parser *p = context->_private;
    bool prefixed = prefix;

    if (p->error) {
        xmlStopParser(context);
        return;
    }
    xmlSAX2StartElementNs(context, name, prefix, uri, namespaces, declared, count, defaulted,
                          attributes);
    for (const xmlAttr *a = context->node->properties; a; a = a->next)
        prefixed |= a->ns != NULL;
    if (context->nodeNr > MAX_DEPTH)
        refuse(context, "elements are nested more than 64 deep; flatten the zones");
    else if (namespaces > 0 || prefixed)
        refuse(context, "SimGrid cannot read XML namespaces; remove xmlns and the prefixes");
    else
        note_layout(p->doc, context->node, (const char *)context->input->cur, context->input->line);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    xmlParserCtxt *context = data;
    if (((parser *)context->_private)->error)
        return;

    tag_layout *parent = layout_of(context->node);
    const char *start = (const char *)text, *end = start + length;
    while (start < end && g_ascii_isspace(*start))
        start++;
    if (start < end && !parent->text_line)
        parent->text_line = MAX(context->input->line - count_lines(start, end), parent->line);
    xmlSAX2Characters(context, text, length);
}

/* Without declarations, only XML's own five entities exist. */
static void on_doctype(void *data, const xmlChar *name, const xmlChar *public,
                       const xmlChar *system)
{
    xmlParserCtxt *context = data;

    if (*context->input->cur == '[')
        refuse(context, "the DOCTYPE has declarations of its own, which SimGrid cannot read; write "
                        "the entities out and remove the part in [ ]");
    else
        xmlSAX2InternalSubset(context, name, public, system);
}

/* From the start of the last tag to the parser's place, and a little beyond. */
static char *text_around(const xmlParserCtxt *context)
{
    if (!context || !context->input || !context->input->cur)
        return g_strdup("");

    const char *first = (const char *)context->input->base, *at = (const char *)context->input->cur;
    const char *start = at > first ? at - 1 : at;
    while (start > first && *start != '<')
        start--;
    return g_strndup(start, at - start + strcspn(at, "<>\n"));
}

static void on_error(void *data, xmlError *cause)
{
    parser *p = data;

    if (p->error || (cause->level < XML_ERR_ERROR && cause->code != XML_WAR_UNDECLARED_ENTITY))
        return;
    g_autofree char *reason = g_strstrip(g_utf8_make_valid(cause->message, -1));
    g_autofree char *around = text_around(cause->domain == XML_FROM_PARSER ? cause->ctxt : NULL);
    g_autofree char *hint = lookalike_hint(around);
    reason[0] = g_ascii_tolower(reason[0]);
    fault_at(&p->error, p->doc->path, cause->line,
             "this is not well-formed XML: %s; check the tags and quotes up to here%s",
             g_strdelimit(reason, "\n", ' '), hint);
}

/* Refuses XML that would take far more time or memory than its size suggests: libxml2 compares each
 * attribute of a tag with all the others before it reports any, and an element takes fifty times
 * the room of <a/>. */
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
                                "the platform exceeds the limit of %s elements; write identical "
                                "hosts as one <cluster>",
                                format_count(MAX_ELEMENTS).text);
        } else if (++quotes > MAX_QUOTES) {
            return fault_at(
                error, path, line,
                "a tag or a comment exceeds the limit of %d quotation marks; shorten it",
                MAX_QUOTES);
        }
    }
    return true;
}

static document *parse(const char *text, const char *path, int options, GError **error)
{
    const char *start = text + strspn(text, BLANKS); /* nothing may come before <?xml */
    xmlParserCtxt *context = xmlCreateMemoryParserCtxt(start, (int)strlen(start));
    g_autoptr(document) doc = g_new(document, 1);
    parser p = {.doc = doc};

    *doc = (document){.path = path,
                      .strings = g_string_chunk_new(1 << 16),
                      .layouts = g_ptr_array_new_with_free_func(g_free),
                      .included = g_ptr_array_new_with_free_func((GDestroyNotify)document_free)};
    xmlCtxtUseOptions(context, options | XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_HUGE);
    context->_private = &p;
    context->input->line += count_lines(text, start);
    context->sax->internalSubset = on_doctype;
    context->sax->startElementNs = on_start;
    context->sax->characters = context->sax->ignorableWhitespace = on_text;
    xmlSetStructuredErrorFunc(&p, (xmlStructuredErrorFunc)on_error);
    xmlParseDocument(context);
    xmlSetStructuredErrorFunc(NULL, NULL);
    doc->xml = context->myDoc;
    xmlFreeParserCtxt(context);
    if (p.error) {
        g_propagate_error(error, p.error);
        return NULL;
    }
    doc->xml->_private = doc;
    doc->root = xmlDocGetRootElement(doc->xml);
    return g_steal_pointer(&doc);
}

document *document_parse(const char *text, const char *path, GError **error)
{
    if (text[strspn(text, BLANKS)] != '<') {
        g_autofree char *first = g_strndup(text, strspn(text, BLANKS) + UTF8_LONGEST);
        g_autofree char *hint = lookalike_hint(first);

        fault_at(error, path, 0, "is not XML; a platform starts with <platform version=\"4.1\">%s",
                 hint);
        return NULL;
    }
    if (!check_bulk(text, path, error))
        return NULL;

    /* With GLib's allocator, no call of libxml2's fails for lack of memory. */
    xmlMemSetup(g_free, g_malloc, g_realloc, g_strdup);

    /* libxml2 decodes a file that declares another encoding. Any other file is UTF-8, in which a
     * stray byte must not stop the parser. */
    g_autofree char *utf8 = g_utf8_make_valid(text, -1);
    document *doc = strcmp(utf8, text) != 0 ? parse(text, path, 0, NULL) : NULL;
    return doc ? doc : parse(utf8, path, XML_PARSE_IGNORE_ENC, error);
}
