/* `--vary`: a path, and the list of its values. */
#include <ctype.h>
#include <string.h>

#include "base/intern.h"
#include "study/range.h"

/* Find the comma that ends an item, or the end of the text. As in YAML, a quote inside a word is an
 * ordinary character.
 */
static const char *item_end(const char *text)
{
    int depth = 0;
    char quote = 0, before = ',';

    for (; *text && (*text != ',' || depth > 0 || quote); before = *text++) {
        if (quote == '"' && *text == '\\' && text[1])
            text++;
        else if (quote && *text == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *text) && strchr(", [{'", before))
            quote = *text;
        else if (!quote)
            depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    }
    return text;
}

/* A value that is given twice counts once. */
static bool add_item(struct intern *values, const char *item, struct error *error)
{
    struct range range;

    if (!item[0])
        return error_input(error, "a value is empty; remove the extra comma, or write `none`");
    if (!isdigit((unsigned char)item[0]) || !strstr(item, "..")) {
        intern_add(values, item, strlen(item));
        return true;
    }
    if (!range_parse(item, &range, error))
        return false;
    if (values->keys.count + range.count > MAX_SWEEP_RUNS)
        return error_input(error, "%s makes over %s runs, the limit of a sweep; give a larger step",
                           item, word_count(MAX_SWEEP_RUNS).text);
    for (size_t place = 0; place < range.count; place++) {
        struct word value = range_value(&range, place);

        intern_add(values, value.text, strlen(value.text));
    }
    return true;
}

bool axis_parse(struct setting vary, struct arena *arena, struct axis *axis, struct error *error)
{
    struct intern values = {0};
    bool is_read = true;

    for (const char *item = vary.value; item && is_read;) {
        const char *end = item_end(item);

        is_read = add_item(&values, arena_trimmed(arena, item, end), error);
        item = *end ? end + 1 : NULL;
    }

    const char **texts = arena_alloc(arena, values.keys.count, sizeof *texts);
    for (size_t i = 0; i < values.keys.count; i++)
        texts[i] = arena_text(arena, values.keys.items[i].bytes, values.keys.items[i].length);
    *axis = (struct axis){vary.path, texts, values.keys.count};
    intern_free(&values);
    return is_read;
}
