cmake_minimum_required(VERSION 3.25)
project(plumbline VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Camera calibration, rolling-shutter measurement and undistortion")

option(PLUMBLINE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PLUMBLINE_BENCHMARKS "Build the benchmarks" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(cmake/targets.cmake)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)

# Sources that are written at build time, which clang-tidy needs too.
add_custom_target(plumbline_generated)

add_subdirectory(camera)
add_subdirectory(datasets)
add_subdirectory(calib)
add_subdirectory(gpu)
add_subdirectory(undistort)
add_subdirectory(render)
add_subdirectory(exchange)
add_subdirectory(tools)

if(PLUMBLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
