#include "base/codec.h"

#include <math.h>

static size_t key_length(const record_field *f)
{
    return strlen(f->name) - g_str_has_suffix(f->name, "_");
}

/* Whether the member points to its value. A string is a pointer already. */
static bool is_indirect(const record_field *f)
{
    return f->flags & (FIELD_OPTIONAL | FIELD_NULLABLE) && f->type()->kind != TYPE_STRING;
}

/* ---- Encoding -------------------------------------------------------------------------------- */

static json_t *encode_string(string text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string_nocheck(valid) : json_null();
}

static void encode_fields(const record_type *type, const char *record, json_t *object)
{
    for (const record_field *f = type->fields; f < type->fields + type->count; f++) {
        const void *member = record + f->offset;
        const void *value = is_indirect(f) ? *(void *const *)member : member;
        bool absent = is_indirect(f) && !value;

        if (!absent && f->flags & FIELD_INLINE) {
            encode_fields(f->type(), value, object);
            continue;
        }

        json_t *json = absent ? json_null() : record_encode(f->type(), value);
        json_t *earlier = json_object_getn(object, f->name, key_length(f));
        if (json_is_object(earlier) && json_is_object(json))
            json_object_update_new(earlier, json);
        else if (!json_is_null(json) || !(f->flags & FIELD_OPTIONAL))
            json_object_setn_new_nocheck(object, f->name, key_length(f), json);
    }
}

static json_t *encode_items(const record_type *type, const void *value)
{
    const record_type *item = type->item();
    json_t *json = type->kind == TYPE_MAP ? json_object() : json_array();
    any_list list;

    memcpy(&list, value, sizeof list);
    for (size_t i = 0; i < list.count; i++) {
        const char *at = list.at + i * item->size;

        if (type->kind == TYPE_MAP)
            json_object_set_new(json, *(const string *)at,
                                record_encode(item->fields[1].type(), at + item->fields[1].offset));
        else
            json_array_append_new(json, record_encode(item, at));
    }
    return json;
}

json_t *record_encode(const record_type *type, const void *value)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return json_boolean(*(const bool *)value);
    case TYPE_INT:
        return json_integer(*(const int *)value);
    case TYPE_INT64:
        return json_integer(*(const int64_t *)value);
    case TYPE_DOUBLE:
        return isfinite(*(const double *)value) ? json_real(*(const double *)value) : json_null();
    case TYPE_STRING:
        return encode_string(*(const string *)value);
    case TYPE_ENUM:
        return json_string(type->name_of(*(const unsigned *)value));
    case TYPE_LIST:
    case TYPE_MAP:
        return encode_items(type, value);
    case TYPE_RECORD:
        break;
    }

    json_t *object = json_object();
    encode_fields(type, value, object);
    return object;
}

char *record_to_line(const record_type *type, const void *value)
{
    g_autoptr(json_t) json = record_encode(type, value);
    g_autofree char *text = json_dumps(json, JSON_COMPACT);

    return g_strconcat(text, "\n", NULL);
}

/* ---- Decoding -------------------------------------------------------------------------------- */

/* Where a value is in its parent. `number` is the length of the key, or else an array's index. */
typedef struct place {
    const struct place *parent;
    const char *key;
    size_t number;
} place;

static void append_place(const place *at, GString *text)
{
    if (at->parent)
        append_place(at->parent, text);
    if (at->key)
        g_string_append_printf(text, "%s%.*s", at->parent ? "." : "", (int)at->number, at->key);
    else
        g_string_append_printf(text, "[%zu]", at->number);
}

static bool refuse(const place *at, const char *complaint, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);

    if (!at)
        return fault_set(error, FAULT_INPUT, "the JSON %s", complaint);
    append_place(at, path);
    return fault_set(error, FAULT_INPUT, "the field '%s' %s", path->str, complaint);
}

static bool decode(const record_type *type, const json_t *json, void *value, const place *at,
                   GError **error);

/* See OPTIONAL_INLINE. */
static bool has_inline(const record_type *type, const json_t *object)
{
    int required = 0, found = 0;

    for (const record_field *f = type->fields; f < type->fields + type->count; f++) {
        if (f->flags & (FIELD_OPTIONAL | FIELD_INLINE))
            continue;
        required++;
        found += json_object_getn(object, f->name, key_length(f)) != NULL;
    }
    return found > 0 && 2 * found >= required;
}

/* An integer field `x` may be followed by a double `x_`, for values that 64 bits cannot hold. */
static bool overflows_into_next(const record_type *type, const record_field *f, const json_t *json)
{
    return json_is_real(json) && f + 1 < type->fields + type->count &&
           key_length(f + 1) == key_length(f) && g_str_has_prefix(f[1].name, f->name);
}

static bool decode_fields(const record_type *type, const json_t *object, char *record,
                          const place *at, GError **error)
{
    for (const record_field *f = type->fields; f < type->fields + type->count; f++) {
        bool inlined = f->flags & FIELD_INLINE;
        const json_t *json = inlined ? object : json_object_getn(object, f->name, key_length(f));
        bool present = inlined ? has_inline(f->type(), object) : json != NULL;
        place own = {at, f->name, key_length(f)};
        void *member = record + f->offset, *value = member;

        if ((!present && f->flags & FIELD_OPTIONAL) || overflows_into_next(type, f, json) ||
            (json_is_null(json) && f->flags & FIELD_NULLABLE))
            continue;
        if (is_indirect(f))
            *(void **)member = value = keep_block(g_malloc(f->type()->size));
        if (!decode(f->type(), json, value, inlined ? at : &own, error))
            return false;
    }
    return true;
}

static bool decode_list(const record_type *item, const json_t *array, void *value, const place *at,
                        GError **error)
{
    size_t count = json_array_size(array);
    any_list list = {keep_block(g_malloc_n(count, item->size)), count, count};

    memcpy(value, &list, sizeof list);
    for (size_t i = 0; i < count; i++)
        if (!decode(item, json_array_get(array, i), list.at + i * item->size, &(place){at, NULL, i},
                    error))
            return false;
    return true;
}

static bool decode_map(const record_type *item, const json_t *object, void *value, const place *at,
                       GError **error)
{
    const record_field *held = &item->fields[1];
    g_autofree char *pair = g_malloc(item->size);
    const json_t *json;
    const char *key;

    json_object_foreach ((json_t *)object, key, json) {
        *(string *)pair = keep_string(key);
        if (!decode(held->type(), json, pair + held->offset, &(place){at, key, strlen(key)}, error))
            return false;
        list_append(value, pair, item->size);
    }
    return true;
}

static bool decode_enum(const record_type *type, const json_t *json, unsigned *value)
{
    for (*value = 0; *value < type->count; ++*value)
        if (g_strcmp0(type->name_of(*value), json_string_value(json)) == 0)
            return true;
    return false;
}

static bool decode(const record_type *type, const json_t *json, void *value, const place *at,
                   GError **error)
{
    memset(value, 0, type->size);
    if (!json)
        return refuse(at, "is missing", error);

    switch (type->kind) {
    case TYPE_BOOL:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json) || refuse(at, "is not true or false", error);
    case TYPE_INT:
        *(int *)value = (int)json_integer_value(json);
        return (json_is_integer(json) && *(int *)value == json_integer_value(json)) ||
               refuse(at, "is not an integer of 32 bits", error);
    case TYPE_INT64:
        *(int64_t *)value = json_integer_value(json);
        return json_is_integer(json) || refuse(at, "is not an integer", error);
    case TYPE_DOUBLE:
        *(double *)value = json_number_value(json);
        return json_is_number(json) || refuse(at, "is not a number", error);
    case TYPE_STRING:
        *(string *)value = keep_string(json_string_value(json));
        return json_is_string(json) || refuse(at, "is not a string", error);
    case TYPE_ENUM:
        return decode_enum(type, json, value) || refuse(at, "has an unknown value", error);
    case TYPE_LIST:
        return json_is_array(json) ? decode_list(type->item(), json, value, at, error)
                                   : refuse(at, "is not an array", error);
    case TYPE_MAP:
    case TYPE_RECORD:
        break;
    }
    if (!json_is_object(json))
        return refuse(at, "is not an object", error);
    return type->kind == TYPE_MAP ? decode_map(type->item(), json, value, at, error)
                                  : decode_fields(type, json, value, at, error);
}

bool record_decode(const record_type *type, const json_t *json, void *value, GError **error)
{
    return decode(type, json, value, NULL, error);
}

bool record_from_text(const record_type *type, const char *text, size_t length, void *value,
                      GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) json = json_loadb(text, length, 0, &cause);

    return json ? record_decode(type, json, value, error)
                : fault_set(error, FAULT_INPUT, "the text is not JSON: %s", cause.text);
}
