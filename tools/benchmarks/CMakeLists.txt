find_package(benchmark 1.7 REQUIRED)
find_package(hwy REQUIRED)

add_executable(plumbline-bench warp_bench.cc)
target_link_libraries(plumbline-bench PRIVATE plumbline::undistort benchmark::benchmark fmt::fmt hwy::hwy)
set_target_properties(plumbline-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
plumbline_warnings(plumbline-bench)
