plumbline_library(support files.cc)
target_link_libraries(plumbline_support PUBLIC plumbline::camera GTest::gmock)
target_compile_definitions(plumbline_support PRIVATE PLUMBLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
