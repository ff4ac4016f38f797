find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(unit-tests ${sources})
target_compile_definitions(unit-tests PRIVATE SMART_TESTS_OPENAPI="${PROJECT_SOURCE_DIR}/docs/openapi.json")
target_link_libraries(unit-tests PRIVATE cli GTest::gmock GTest::gtest_main)
# The tests take longer to optimise than to run.
target_compile_options(unit-tests PRIVATE -O0)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME unit-tests COMMAND unit-tests)
