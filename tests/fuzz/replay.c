/* Stands in for libFuzzer: gives a fuzzer each file named, once. */
#include "fuzz.h"

int main(int count, char **arguments)
{
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        static uint8_t data[1 << 20];
        FILE *file = fopen(arguments[i], "rb");
        REQUIRE(file != NULL);
        size_t size = fread(data, 1, sizeof data, file);
        REQUIRE(feof(file));
        fclose(file);
        fprintf(stderr, "%s\n", arguments[i]);
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
