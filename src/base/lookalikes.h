/* Characters that look like ASCII or are invisible, as in text copied from a PDF or a web page. */
#ifndef BASE_LOOKALIKES_H
#define BASE_LOOKALIKES_H

/* To end a message about `text`: " (this has U+2212 MINUS SIGN, which is not ASCII; retype it)", or
 * "" if it has no such character. The caller frees it. */
char *lookalike_hint(const char *text);

/* The same for a whole message, whose own symbols and leading "FILE:" do not count. */
char *lookalike_hint_for_message(const char *message);

#endif
