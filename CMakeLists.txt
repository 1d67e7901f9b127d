cmake_minimum_required(VERSION 3.25)
project(plumbline VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Camera calibration, rolling-shutter measurement and undistortion")

option(PLUMBLINE_TESTS "Build the tests" OFF)
option(PLUMBLINE_BENCHMARKS "Build the benchmarks" OFF)
option(PLUMBLINE_EXAMPLES "Build the examples" OFF)
option(PLUMBLINE_INSTALL "Add rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
set(PLUMBLINE_COMPONENTS tools CACHE STRING
    "What to build, with all that it needs: tools is the program, and needs every library")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
include(GNUInstallDirs)
include(cmake/components.cmake)
include(cmake/targets.cmake)

# Sources that are written at build time, which clang-tidy needs too.
add_custom_target(plumbline_generated)

plumbline_with_needs(components ${PLUMBLINE_COMPONENTS})
foreach(component IN LISTS components)
  include(${component}/dependencies.cmake)
  add_subdirectory(${component})
endforeach()

if(PLUMBLINE_INSTALL)
  include(cmake/install.cmake)
endif()
if(PLUMBLINE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PLUMBLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
