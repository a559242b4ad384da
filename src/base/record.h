/* Records: structs that come with a description of their fields, by which base/codec.h reads and
 * writes them.
 *
 *     RECORD(winner,
 *         FIELD(string, algorithm)
 *         FIELD(string_list, ties)
 *         OPTIONAL(double, margin))
 *
 * declares the struct `winner`, the list `winner_list`, and their descriptions, `winner_type()` and
 * `winner_list_type()`. A field's type is bool, int, int64_t, double, string, or one that a macro
 * of this file has declared. clang-format would run the fields together, so turn it off for them.
 *
 * A record owns nothing, so it is copied by assignment and never freed. Its strings, lists and
 * optional values are "kept": they last until the process ends.
 */
#ifndef BASE_RECORD_H
#define BASE_RECORD_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef const char *string;

/* The macros' arguments are types and names. NOLINTBEGIN(bugprone-macro-parentheses) */

/* ---- Declaring ------------------------------------------------------------------------------- */

#define RECORD(name, fields)                                                                       \
    typedef struct {                                                                               \
        END_SEQUENCE(MEMBER_A fields)                                                              \
    } name;                                                                                        \
    DESCRIBE(name, fields)

/* A field's name in JSON is its name in C, less a final underscore, as in `for_`. */
#define FIELD(type, name) (type, name, type##_type, 0)

/* A pointer to the value, or just the string. If it is NULL, the field is left out, or is null. */
#define OPTIONAL(type, name) (POINTER_TO(type), name, type##_type, FIELD_OPTIONAL)
#define NULLABLE(type, name) (POINTER_TO(type), name, type##_type, FIELD_NULLABLE)

/* A record whose fields stand among its parent's in JSON. An optional one is there if at least half
 * of its required fields are. */
#define INLINE(type, name) (type, name, type##_type, FIELD_INLINE)
#define OPTIONAL_INLINE(type, name) (type *, name, type##_type, FIELD_INLINE | FIELD_OPTIONAL)

/* As RECORD, for a struct that is declared elsewhere. */
#define DESCRIBE(name, fields)                                                                     \
    static inline const record_type *name##_type(void)                                             \
    {                                                                                              \
        typedef name self;                                                                         \
        static const record_field all[] = {END_SEQUENCE(ROW_A fields)};                            \
        static const record_type type = {TYPE_RECORD, sizeof(name), G_N_ELEMENTS(all), {all}};     \
        return &type;                                                                              \
    }                                                                                              \
    LIST(name)

/* Declares `name_list`, which is empty when zeroed. Every record has one already. */
#define LIST(name) LIST_OF(name##_list, name, name##_type, TYPE_LIST)

/* Declares a list of any type, without a description: the codec cannot read or write it. */
#define PLAIN_LIST(name, type)                                                                     \
    typedef struct {                                                                               \
        type *at;                                                                                  \
        size_t count, room;                                                                        \
    } name;

/* Declares a list of {key, value} that is an object in JSON. */
#define MAP(name, type)                                                                            \
    RECORD(name##_item, FIELD(string, key) FIELD(type, value))                                     \
    LIST_OF(name, name##_item, name##_item_type, TYPE_MAP)

/* Describes an enum that counts from 0 by its names, and declares `name_name(value)`. */
#define ENUM(name, ...)                                                                            \
    static inline string name##_name(name value)                                                   \
    {                                                                                              \
        return (string[]){__VA_ARGS__}[value];                                                     \
    }                                                                                              \
    ENUM_BY(name, G_N_ELEMENTS(((string[]){__VA_ARGS__})), name##_name)

#define ENUM_BY(name, count, function)                                                             \
    TYPE_FUNCTION(name##_type, TYPE_ENUM, sizeof(name), count, {.name_of = (function)})            \
    LIST(name)

/* ---- Filling and reading --------------------------------------------------------------------- */

/* A kept copy of a value, for an optional field: `w.margin = KEEP(double, 1.5)`, or
 * `KEEP(span, {start, end})`. */
#define KEEP(type, ...) ((type *)keep_block(g_memdup2((type[]){__VA_ARGS__}, sizeof(type))))

/* Takes over a block from g_malloc. */
void *keep_block(void *block);

/* These make the text valid UTF-8. NULL stays NULL. */
string keep_string(const char *text);
string keep_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Frees all that is kept, for a process that serves requests without end. */
void kept_free_all(void);

/* Appends a value or an {initializer}, and returns its address. Earlier items may move. */
#define APPEND(list, ...)                                                                          \
    ((__typeof__((list).at))list_append(&(list), (__typeof__(*(list).at)[]){__VA_ARGS__},          \
                                        sizeof *(list).at))

/* Runs a pointer through a list. */
#define FOR_EACH(item, list)                                                                       \
    for (__auto_type item = (list).at; item && item < (list).at + (list).count; item++)

/* Sorts a list, and leaves equal items in their order. */
#define SORT(list, compare) list_sort((list).at, (list).count, sizeof *(list).at, compare)

/* The address of a key's value, or NULL. */
#define MAP_FIND(map, key)                                                                         \
    ((__typeof__(&(map).at->value))map_find((map).at, (map).count, sizeof *(map).at, key))

/* ---- What the macros expand to --------------------------------------------------------------- */

typedef struct record_type record_type;

enum {
    FIELD_OPTIONAL = 1,
    FIELD_NULLABLE = 2,
    FIELD_INLINE = 4
};

typedef struct {
    const char *name;
    const record_type *(*type)(void);
    size_t offset;
    int flags;
} record_field;

struct record_type {
    enum {
        TYPE_BOOL,
        TYPE_INT,
        TYPE_INT64,
        TYPE_DOUBLE,
        TYPE_STRING,
        TYPE_ENUM,
        TYPE_LIST,
        TYPE_MAP,
        TYPE_RECORD
    } kind;
    size_t size;
    unsigned count; /* of fields, or of an enum's values */
    union {
        const record_field *fields;
        const record_type *(*item)(void);
        string (*name_of)(unsigned);
    };
};

/* The layout of every list. */
typedef struct {
    char *at;
    size_t count, room;
} any_list;

void *list_append(void *list, const void *item, size_t size);
void list_sort(void *items, size_t count, size_t size, GCompareFunc compare);
void *map_find(void *items, size_t count, size_t size, string key);

#define TYPE_FUNCTION(function, ...)                                                               \
    G_GNUC_UNUSED static inline const record_type *function(void)                                  \
    {                                                                                              \
        static const record_type type = {__VA_ARGS__};                                             \
        return &type;                                                                              \
    }

#define LIST_OF(name, type, described, kind)                                                       \
    PLAIN_LIST(name, type)                                                                         \
    TYPE_FUNCTION(name##_type, kind, sizeof(name), .item = (described))

// clang-format off
#define POINTER_TO(type) __typeof__(_Generic((type *)0, string *: (string)0, default: (type *)0))

/* Fields are a sequence (...)(...)(...). Two macros take turns through it, since none may expand
 * itself, and END_SEQUENCE removes the one that is left over. */
#define MEMBER_A(type, name, described, flags) type name; MEMBER_B
#define MEMBER_B(type, name, described, flags) type name; MEMBER_A
#define ROW_A(type, name, described, flags) {#name, described, offsetof(self, name), flags}, ROW_B
#define ROW_B(type, name, described, flags) {#name, described, offsetof(self, name), flags}, ROW_A
#define MEMBER_A_END
#define MEMBER_B_END
#define ROW_A_END
#define ROW_B_END
#define END_SEQUENCE(...) PASTE_END(__VA_ARGS__)
#define PASTE_END(...) __VA_ARGS__##_END
// clang-format on

TYPE_FUNCTION(bool_type, TYPE_BOOL, .size = sizeof(bool))
TYPE_FUNCTION(int_type, TYPE_INT, .size = sizeof(int))
TYPE_FUNCTION(int64_t_type, TYPE_INT64, .size = sizeof(int64_t))
TYPE_FUNCTION(double_type, TYPE_DOUBLE, .size = sizeof(double))
TYPE_FUNCTION(string_type, TYPE_STRING, .size = sizeof(string))
LIST(int)
LIST(int64_t)
LIST(double)
LIST(string)
MAP(double_map, double)
MAP(string_map, string)

/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- Lists of strings and numbers ------------------------------------------------------------ */

/* Appends a note for the user, unless it is there already. */
void note_add(string_list *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The items between commas, to be freed with g_strfreev. An empty text is one blank item, so that
 * it is refused as any other bad item is. */
char **split_at_commas(const char *text);

string join_strings(string_list texts, const char *separator);

/* "a", "a, and b", "a, b, and c" */
string join_clauses(string_list clauses);

/* Sorts in ascending order, and drops repeats. */
void sort_unique(int64_t_list *numbers);
int compare_int64(const void *a, const void *b);

#endif
