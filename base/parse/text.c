#include "base/parse/text.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>
#include <utf8proc.h>
#include <zlib.h>

#include "base/memory.h"

enum { CHUNK_BYTES = 32 * 1024, LONGEST_CHARACTER = 4 };

/* A small gzip file can unpack to a thousand times its size. Logs and tables stay far below this.
 */
#define MAX_GZIP_RATIO 250
#define ALWAYS_UNPACKED_BYTES (32 << 20)

/* Bytes go from `raw` to `decoded` a chunk at a time, and from there to the caller. */
struct text_file {
    const char *path;
    gzFile stream; /* zlib reads plain files too */
    bool is_wide, is_drained;
    iconv_t wide_decoder;
    char raw[CHUNK_BYTES];
    size_t raw_count;
    VEC(char) decoded;
    size_t taken;
    uint64_t bytes_before; /* of text, in earlier chunks */
};

static bool cannot_read(const struct text_file *file, const char *cause, struct error *error)
{
    return error_at(error, (struct place){.file = file->path}, "%s", cause);
}

/* A pipe does not tell how much of it has been read, so it passes. */
static bool check_ratio(const struct text_file *file, struct error *error)
{
    z_off_t unpacked = gztell(file->stream);
    z_off_t packed = unpacked > ALWAYS_UNPACKED_BYTES ? gzoffset(file->stream) : -1;

    return packed < 0 || unpacked / MAX_GZIP_RATIO <= packed ||
           cannot_read(file,
                       "it unpacks to more than 250 times its size, which is the limit for gzip; "
                       "remove its blank or repeated lines, or unpack it first",
                       error);
}

static bool fill_raw(struct text_file *file, struct error *error)
{
    unsigned room = (unsigned)(CHUNK_BYTES - file->raw_count);
    int count = gzread(file->stream, file->raw + file->raw_count, room);
    int code;

    gzerror(file->stream, &code);
    if (code == Z_ERRNO)
        return error_input(error, "cannot read %s: %s", file->path, strerror(errno));
    if (code == Z_BUF_ERROR)
        return cannot_read(file, "the gzip file is cut off; copy or export it again", error);
    if (count < 0 || code != Z_OK)
        return cannot_read(file, "the gzip data is damaged; copy or export it again", error);
    file->raw_count += (size_t)count;
    file->is_drained = (unsigned)count < room;
    return check_ratio(file, error);
}

static void drop_raw(struct text_file *file, size_t count)
{
    file->raw_count -= count;
    memmove(file->raw, file->raw + count, file->raw_count);
}

static bool begins_with(const struct text_file *file, const char *bytes, size_t count)
{
    return file->raw_count >= count && memcmp(file->raw, bytes, count) == 0;
}

static bool refuse_other_formats(const struct text_file *file, struct error *error)
{
    static const struct {
        const char *magic, *cause;
    } formats[] = {
        {"PK\3\4", "this is a workbook or a zip archive, not text; save it as CSV, or unpack it"},
        {"\xd0\xcf\x11\xe0", "this is an Excel workbook, not text; save it as CSV"},
        {"PAR1\x15", "this is a Parquet file, not text; export it as CSV"},
        {"SQLite format 3", "this is a SQLite database, not text"},
        {"BZh91AY", "this is packed with bzip2; unpack it, or pack it with gzip"},
        {"\3757zXZ", "this is packed with xz; unpack it, or pack it with gzip"},
        {"\x28\xb5\x2f\xfd", "this is packed with zstd; unpack it, or pack it with gzip"},
        {"version https://git-lfs", "this is a Git LFS pointer; get the file with git lfs pull"},
    };

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (begins_with(file, formats[i].magic, strlen(formats[i].magic)))
            return cannot_read(file, formats[i].cause, error);
    return true;
}

/* The name of the file's encoding if it is UTF-16 or UTF-32, with any byte-order mark dropped. */
static const char *take_encoding(struct text_file *file)
{
    static const struct {
        const char *mark;
        size_t length;
        const char *encoding;
    } marks[] = {{"\xef\xbb\xbf", 3, NULL},
                 {"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    const char *raw = file->raw;

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (begins_with(file, marks[i].mark, marks[i].length)) {
            drop_raw(file, marks[i].length);
            return marks[i].encoding;
        }
    }
    if (file->raw_count < 4 || !raw[0] == !raw[1] || !raw[0] != !raw[2] || !raw[1] != !raw[3])
        return NULL;
    return raw[0] ? "UTF-16LE" : "UTF-16BE";
}

static bool start_decoding(struct text_file *file, struct error *error)
{
    const char *encoding = take_encoding(file);

    if (!encoding)
        return true;
    file->wide_decoder = iconv_open("UTF-8", encoding);
    file->is_wide = (intptr_t)file->wide_decoder != -1;
    return file->is_wide ||
           cannot_read(file, "this system cannot decode its encoding; save it as UTF-8", error);
}

struct text_file *text_open(const char *path, struct error *error)
{
    gzFile stream = gzopen(path, "rbe");

    if (!stream) {
        (void)error_input(error, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    struct text_file *file = memory_zeroed(1, sizeof *file);
    file->path = path;
    file->stream = stream;
    if (fill_raw(file, error) && refuse_other_formats(file, error) && start_decoding(file, error))
        return file;
    text_close(file);
    return NULL;
}

void text_close(struct text_file *file)
{
    if (!file)
        return;
    if (file->is_wide)
        iconv_close(file->wide_decoder);
    gzclose(file->stream);
    free(file->decoded.items);
    free(file);
}

static bool is_ascii(const char *bytes, size_t count)
{
    uint64_t seen = 0, word;
    size_t i = 0;

    for (; i + sizeof word <= count; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    for (; i < count; i++)
        seen |= (unsigned char)bytes[i];
    return (seen & UINT64_C(0x8080808080808080)) == 0;
}

/* How much of the chunk to decode now. Its last ASCII character, and all after that, wait for the
 * next chunk, which may hold the rest of a character or an accent that belongs to one.
 */
static size_t safe_length(const struct text_file *file)
{
    size_t count = file->raw_count;

    if (file->is_drained)
        return count;
    for (size_t at = count - 1; at > count / 2; at--)
        if ((unsigned char)file->raw[at] < 0x80)
            return at;
    size_t at = count - 1;
    while (at > count - LONGEST_CHARACTER && (file->raw[at] & 0xc0) == 0x80)
        at--;
    return at;
}

static int32_t from_windows_1252(uint8_t byte)
{
    static const uint16_t from_0x80[] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};

    return byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

/* Decode UTF-8, and read each byte that is not valid UTF-8 as Windows-1252. Accents are joined to
 * their letters, so that a name is the same however it was typed. `bytes` may point into `decoded`.
 */
static void decode_bytes(struct text_file *file, const char *bytes, size_t count)
{
    const uint8_t *at = (const uint8_t *)bytes, *end = at + count;
    int32_t *points = memory_resize(NULL, count + 1, sizeof *points);
    utf8proc_ssize_t length = 0;

    for (; at < end; length++) {
        utf8proc_ssize_t size = utf8proc_iterate(at, end - at, &points[length]);

        if (size < 0)
            points[length] = from_windows_1252(*at);
        at += size < 0 ? 1 : size;
    }
    length = utf8proc_reencode(points, length, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    free(file->decoded.items);
    file->decoded.items = (char *)points;
    file->decoded.count = (size_t)length;
    file->decoded.room = (count + 1) * sizeof *points;
}

static void decode_narrow(struct text_file *file)
{
    size_t count = safe_length(file);

    if (is_ascii(file->raw, count)) {
        memcpy(file->decoded.items, file->raw, count);
        file->decoded.count = count;
    } else {
        decode_bytes(file, file->raw, count);
    }
    drop_raw(file, count);
}

static bool decode_wide(struct text_file *file, struct error *error)
{
    char *in = file->raw, *out = file->decoded.items;
    size_t in_left = file->raw_count, out_left = file->decoded.room;

    if (iconv(file->wide_decoder, &in, &in_left, &out, &out_left) == SIZE_MAX &&
        (errno != EINVAL || file->is_drained))
        return cannot_read(file, "its UTF-16 is cut off or damaged; save it again as UTF-8", error);
    file->decoded.count = file->decoded.room - out_left;
    if (!is_ascii(file->decoded.items, file->decoded.count))
        decode_bytes(file, file->decoded.items, file->decoded.count);
    drop_raw(file, file->raw_count - in_left);
    return true;
}

static bool decode_chunk(struct text_file *file, struct error *error)
{
    if (!file->is_drained && !fill_raw(file, error))
        return false;
    vec_reserve(&file->decoded, (size_t)2 * CHUNK_BYTES);
    file->bytes_before += file->taken;
    file->taken = 0;
    if (!file->is_wide)
        decode_narrow(file);
    else if (!decode_wide(file, error))
        return false;
    const char *nul = memchr(file->decoded.items, '\0', file->decoded.count);
    return !nul || error_at(error, (struct place){.file = file->path},
                            "byte %" PRIu64
                            " is a NUL, so the file is damaged or not text; export it again",
                            file->bytes_before + (uint64_t)(nul - file->decoded.items) + 1);
}

bool text_read(struct text_file *file, char *bytes, size_t room, size_t *length,
               struct error *error)
{
    for (*length = 0; *length < room;) {
        size_t ready = file->decoded.count - file->taken;

        if (ready > 0) {
            size_t count = ready < room - *length ? ready : room - *length;

            memcpy(bytes + *length, file->decoded.items + file->taken, count);
            file->taken += count;
            *length += count;
        } else if (file->is_drained && file->raw_count == 0) {
            break;
        } else if (!decode_chunk(file, error)) {
            return false;
        }
    }
    return true;
}

bool text_is_json(const struct text_file *file)
{
    char first[3] = {0};
    bool is_comment = false;

    for (size_t i = 0, count = 0; i < file->raw_count && count < 2; i++) {
        char c = file->raw[i];

        is_comment =
            c != '\n' && (is_comment || (count == 0 && (c == '#' || c == '/' || c == '`')));
        if (!is_comment && (unsigned char)c > ' ')
            first[count++] = c;
    }
    return first[0] == '{' || (first[0] == '[' && strchr("{[]", first[1]));
}

char *text_read_all(struct text_file *file, size_t max_bytes, size_t *length, struct error *error)
{
    VEC(char) text = {0};
    size_t count = CHUNK_BYTES;
    bool is_good = true;

    while (is_good && count == CHUNK_BYTES) {
        vec_reserve(&text, text.count + CHUNK_BYTES + 1);
        is_good = text_read(file, text.items + text.count, CHUNK_BYTES, &count, error);
        text.count += count;
        if (is_good && text.count > max_bytes)
            is_good = error_at(error, (struct place){.file = file->path},
                               "it is too large; the limit is %zu MiB", max_bytes >> 20);
    }
    if (!is_good) {
        free(text.items);
        return NULL;
    }
    text.items[text.count] = '\0';
    if (length)
        *length = text.count;
    return text.items;
}

char *text_load(const char *path, size_t max_bytes, size_t *length, struct error *error)
{
    struct text_file *file = text_open(path, error);
    char *text = file ? text_read_all(file, max_bytes, length, error) : NULL;

    text_close(file);
    return text;
}
