/* nadir_searcher.h from plain C. The argument is a fatbin of search_kernel.cu. */
#include <string.h>

#include "check.h"
#include "nadir_searcher.h"

int main(int argc, char **argv) {
    static _Alignas(8) char image[1 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    CHECK(file && fread(image, 1, sizeof image, file) > 0 && fclose(file) == 0);

    struct nadir_searcher *searcher;
    struct nadir_search_kernel kernel = {.image = image, .name = "absent", .block_threads = 128};
    CHECK(nadir_searcher_open(&searcher, 0, &kernel) == NADIR_ERROR_CUDA);
    CHECK(strstr(nadir_searcher_error(searcher), "cuModuleGetFunction"));
    nadir_searcher_close(searcher);
    kernel.name = "nearest";
    CHECK(nadir_searcher_open(&searcher, 99, &kernel) == NADIR_ERROR_DEVICE);
    nadir_searcher_close(searcher);
    CHECK(nadir_searcher_open(&searcher, 0, &kernel) == NADIR_OK);

    const uint64_t wanted = 4321;
    const struct nadir_search_result *result;
    struct nadir_search_range range = {.first_nonce = 1000, .bound = 7};
    CHECK(nadir_searcher_start(searcher, 0, &range, &wanted) == NADIR_ERROR_PARAMETER);
    range.count = NADIR_SEARCH_MAX_COUNT + 1;
    CHECK(nadir_searcher_start(searcher, 0, &range, &wanted) == NADIR_ERROR_PARAMETER);
    range.count = 50000;
    CHECK(nadir_searcher_start(searcher, 2, &range, &wanted) == NADIR_ERROR_PARAMETER);
    CHECK(nadir_searcher_start(searcher, 1, &range, &wanted) == NADIR_OK);
    CHECK(nadir_searcher_wait(searcher, 0, &result) == NADIR_ERROR_PARAMETER);
    CHECK(nadir_searcher_wait(searcher, 1, &result) == NADIR_OK);
    CHECK(result->min_score == 0 && result->min_offset == 3321 && result->hit_count == 8);
    nadir_searcher_close(searcher);
    puts("passed");
    return 0;
}
