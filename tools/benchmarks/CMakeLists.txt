find_package(benchmark 1.7 REQUIRED)
find_package(hwy REQUIRED)

add_executable(plumbline-bench warp_bench.cc)
target_link_libraries(plumbline-bench PRIVATE plumbline::undistort benchmark::benchmark fmt::fmt hwy::hwy)
set_target_properties(plumbline-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
plumbline_warnings(plumbline-bench)

# It needs none of the footage or calibration libraries, so it can be copied to a machine with a GPU.
add_executable(plumbline-gpu-bench gpu_bench.cc)
target_link_libraries(plumbline-gpu-bench PRIVATE plumbline::gpu plumbline::undistort)
set_target_properties(plumbline-gpu-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
plumbline_warnings(plumbline-gpu-bench)

add_executable(plumbline-detect-bench detect_bench.cc)
target_link_libraries(plumbline-detect-bench PRIVATE plumbline::calib plumbline::datasets fmt::fmt TBB::tbb)
set_target_properties(plumbline-detect-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
plumbline_warnings(plumbline-detect-bench)
