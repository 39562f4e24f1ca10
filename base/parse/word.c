#include "base/memory.h"
#include "base/parse/scan.h"
#include "base/suggest.h"

static const char *skip_joints(const char *at)
{
    while (is_space(*at) || *at == '_' || *at == '-' || *at == '.')
        at++;
    return at;
}

const char *value_after_word(const char *text, const char *word)
{
    for (word = skip_joints(word); *word; word = skip_joints(word + 1)) {
        text = skip_joints(text);
        if (to_lower(*text++) != to_lower(*word))
            return NULL;
    }
    return text;
}

bool value_is_word(const char *text, const char *word)
{
    const char *rest = value_after_word(text, word);

    return rest && *skip_joints(rest) == '\0';
}

int value_find_word(const char *text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && value_is_word(text, words[i]))
            return (int)i;
    return -1;
}

bool value_keyword(const char *text, const char *const *words, size_t count, int *index,
                   struct error *error)
{
    int found = value_find_word(text, words, count);

    if (found >= 0) {
        *index = found;
        return true;
    }
    value_quote(error, text);
    error_append(error, "is not one of ");
    error_append_list(error, words, count, "or");

    const char *likely = suggest(text, words, count);
    if (likely)
        error_append(error, "; did you mean \"%s\"?", likely);
    return false;
}

/* Is the text just this word, in any case? Unlike value_is_word, it does not take -1 for 1. */
static bool is_exactly(const char *text, const char *word)
{
    text = skip_spaces(text);
    size_t length = strnlen(text, strlen(word));

    return letters_are(text, length, word) && is_at_end(text + length);
}

bool value_bool(const char *text, bool *truth, struct error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on",  "0",
                                        "1",     "n",    "y",  "f",   "t",   "0.0", "1.0"};

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_exactly(text, words[i])) {
            *truth = i % 2;
            return true;
        }
    }
    return value_is_not(error, text, "true or false");
}

bool value_is_none(const char *text)
{
    return is_at_end(text) || is_exactly(text, "none") || is_exactly(text, "off") ||
           is_exactly(text, "false") || is_exactly(text, "null") || is_exactly(text, "~");
}

bool value_is_listed(const char *text, const char *const *list)
{
    while (*list && strcmp(text, *list) != 0)
        list++;
    return *list != NULL;
}

size_t value_fold_name(const char *name, char folded[MAX_FOLDED_BYTES])
{
    size_t length = 0;

    for (; *name && length < MAX_FOLDED_BYTES; name++)
        if (!strchr(" _-", *name))
            folded[length++] = to_lower(*name);
    return length;
}
