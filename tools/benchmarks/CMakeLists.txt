find_package(benchmark 1.7 REQUIRED)
add_custom_target(benchmarks DEPENDS plumbline)

function(plumbline_benchmark name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  plumbline_warnings(${name})
  add_dependencies(benchmarks ${name})
endfunction()

plumbline_benchmark(plumbline-bench warp_bench.cc
                    plumbline::undistort benchmark::benchmark fmt::fmt hwy::hwy)
# It needs none of the footage or calibration libraries, so it can be copied to a machine with a GPU.
plumbline_benchmark(plumbline-gpu-bench gpu_bench.cc plumbline::gpu plumbline::undistort)
plumbline_benchmark(plumbline-detect-bench detect_bench.cc
                    plumbline::calib plumbline::datasets fmt::fmt TBB::tbb)
plumbline_benchmark(plumbline-library-bench library_bench.cc
                    plumbline::calib plumbline::datasets plumbline::exchange plumbline::render fmt::fmt)
