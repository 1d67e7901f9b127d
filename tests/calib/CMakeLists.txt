find_package(Ceres REQUIRED)
find_package(hwy REQUIRED)

add_library(simulation STATIC interval_trials.cc simulation.cc)
target_link_libraries(simulation PUBLIC plumbline::calib fmt::fmt TBB::tbb)
plumbline_warnings(simulation)

add_executable(interval_coverage interval_coverage.cc)
target_link_libraries(interval_coverage PRIVATE simulation)
plumbline_warnings(interval_coverage)

plumbline_test(calib calibrate_test.cc corners_file_test.cc detect_test.cc readout_test.cc
               solve_test.cc LINK simulation Ceres::ceres hwy::hwy)
