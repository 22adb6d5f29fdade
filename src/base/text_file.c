#include "src/base/text_file.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "compat/files.h"
#include "compat/process.h"
#include "src/base/memory.h"

enum { READ_BYTES = 64 << 10, MOST_SAVED_MIB = 1024 /* a saved block is twice its size in hex */ };

static bool starts_with(const void *data, size_t length, const char *mark) {
    return length >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

char *text_file_decode(const char *path, const void *data, size_t length, struct problem *problem) {
    const bool is_utf16 =
        starts_with(data, length, "\xff\xfe") || starts_with(data, length, "\xfe\xff");
    char *text = allocated(calloc((is_utf16 ? 2 * length : length) + 1, 1));
    if (is_utf16) {
        length = utf16_to_utf8(data, length, text);
    } else {
        const size_t mark = starts_with(data, length, "\ufeff") ? strlen("\ufeff") : 0;
        length -= mark;
        memcpy(text, (const char *)data + mark, length);
    }
    if (strlen(text) == length)
        return text;
    free(text);
    fail(problem, "%s is not text; save it as UTF-8", path);
    return NULL;
}

/* Stops at the file's end, or once it has more than `most` bytes. Returns 0 or libuv's error. */
static int read_up_to(uv_file file, size_t most, struct bytes *content) {
    int count;
    do {
        uv_fs_t request;
        const uv_buf_t room = uv_buf_init((char *)bytes_extend(content, READ_BYTES), READ_BYTES);
        count = uv_fs_read(NULL, &request, file, &room, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        content->length -= READ_BYTES - (count > 0 ? (size_t)count : 0);
    } while (count > 0 && content->length <= most);
    return count < 0 ? count : 0;
}

char *text_file_read(const char *path, unsigned most_mib, enum pipe_policy policy,
                     struct problem *problem) {
    uv_fs_t request;
    const int flags = UV_FS_O_RDONLY | (policy == NEVER_WAIT ? UV_FS_O_NONBLOCK : 0);
    const uv_file file = uv_fs_open(NULL, &request, path, flags, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file < 0) {
        fail(problem, "cannot open %s: %s", path, error_text(file));
        return NULL;
    }
    struct bytes content = {0};
    const size_t most = (size_t)most_mib << 20;
    const int error = read_up_to(file, most, &content);
    uv_fs_close(NULL, &request, file, NULL);
    char *text = NULL;
    if (error)
        fail(problem, "cannot read %s: %s", path, error_text(error));
    else if (content.length > most)
        fail(problem, "%s is larger than %u MiB, the limit for such a file", path, most_mib);
    else
        text = text_file_decode(path, content.data, content.length, problem);
    bytes_free(&content);
    return text;
}

json_t *load_json(const char *path) {
    struct problem unused;
    char *text = text_file_read(path, MOST_SAVED_MIB, NEVER_WAIT, &unused);
    json_t *content = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return content;
}
