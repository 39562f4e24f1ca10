#include "base/suggest.h"

#include "base/intern.h"
#include "base/parse/scan.h"

enum { MAX_WORD = 64, MAX_LISTED = 30 };

/* Edits between two words, in any letter case. Swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t edits[MAX_WORD + 1][MAX_WORD + 1];

    for (size_t j = 0; j <= b_length; j++)
        edits[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a_length; i++) {
        edits[i][0] = (uint8_t)i;
        for (size_t j = 1; j <= b_length; j++) {
            int64_t least = edits[i - 1][j - 1] + (to_lower(a[i - 1]) != to_lower(b[j - 1]));

            least = min64(least, min64(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && to_lower(a[i - 1]) == to_lower(b[j - 2]) &&
                to_lower(a[i - 2]) == to_lower(b[j - 1]))
                least = min64(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[a_length][b_length];
}

/* How far `word` is from what was typed, or SIZE_MAX if it is too far to be meant. A word that
 * contains the other, as `idle_timeout` contains `timeout`, counts as near, but as further than any
 * typing mistake. */
static size_t remoteness(const char *typed, const char *word)
{
    size_t typed_length = strlen(typed), word_length = strlen(word);
    size_t shorter = typed_length < word_length ? typed_length : word_length;
    size_t longer = typed_length + word_length - shorter;

    if (shorter == 0 || longer > MAX_WORD)
        return SIZE_MAX;
    if (value_is_word(typed, word))
        return 0;

    size_t edits = edit_distance(typed, typed_length, word, word_length);
    if (edits <= (longer + 1) / 3 && edits <= 3)
        return edits;
    if (shorter >= 3 && (strcasestr(word, typed) || strcasestr(typed, word)))
        return MAX_WORD + edits;
    return SIZE_MAX;
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    size_t distance = remoteness(suggestion->typed, word);

    if (distance < (suggestion->best ? suggestion->distance : SIZE_MAX)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}

const char *suggest(const char *typed, const char *const *words, size_t count)
{
    struct suggestion suggestion = {.typed = typed};

    for (size_t i = 0; i < count; i++)
        if (words[i])
            suggestion_offer(&suggestion, words[i]);
    return suggestion.best;
}

bool find_twins(const struct intern *names, const char **one, const char **other)
{
    struct intern folded = {0};
    bool is_found = false;

    for (size_t id = 0; !is_found && id < names->keys.count; id++) {
        struct intern_key name = names->keys.items[id];
        char *lower = memory_copy_text(name.bytes);

        for (char *at = lower; *at; at++)
            *at = to_lower(*at);
        uint32_t first = intern_add(
            &folded, lower, name.length - (name.length > 0 && lower[name.length - 1] == '.'));
        is_found = first < id;
        *one = names->keys.items[first].bytes;
        *other = name.bytes;
        free(lower);
    }
    intern_free(&folded);
    return is_found;
}

void error_append_list(struct error *error, const char *const *words, size_t count,
                       const char *last)
{
    size_t total = 0, listed = 0;

    for (size_t i = 0; i < count; i++)
        total += words[i] != NULL;
    for (size_t i = 0; i < count && listed < MAX_LISTED; i++) {
        if (!words[i])
            continue;
        if (listed > 0 && listed + 1 == total)
            error_append(error, " %s ", last);
        else if (listed > 0)
            error_append(error, ", ");
        error_append(error, "%s", words[i]);
        listed++;
    }
    if (listed < total)
        error_append(error, " and %zu more", total - listed);
}

bool suggest_in_error(struct error *error, const char *typed, const char *const *words,
                      size_t count)
{
    const char *likely = suggest(typed, words, count);

    if (likely) {
        error_append(error, "; did you mean \"%s\"?", likely);
    } else if (count > 0) {
        error_append(error, "; use ");
        error_append_list(error, words, count, "or");
    }
    return false;
}

/* The caller frees the array. */
static const char **list_names(const struct intern *names)
{
    const char **words = memory_zeroed(names->keys.count, sizeof *words);

    for (size_t i = 0; i < names->keys.count; i++)
        words[i] = names->keys.items[i].bytes;
    return words;
}

void error_append_names(struct error *error, const struct intern *names)
{
    const char **words = list_names(names);

    error_append_list(error, words, names->keys.count, "and");
    free((void *)words);
}

bool suggest_name_in_error(struct error *error, const char *typed, const struct intern *names)
{
    const char **words = list_names(names);

    suggest_in_error(error, typed, words, names->keys.count);
    free((void *)words);
    return false;
}
