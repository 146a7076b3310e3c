#define CATCH_CONFIG_RUNNER
#include "catch.hpp"

int main(int count, char** arguments) {
    try {
        return Catch::Session().run(count, arguments);
    } catch (...) {
        return EXIT_FAILURE;
    }
}
