# How every Plumbline target is declared.

# Where a program is, in its run-time path.
set(PLUMBLINE_ORIGIN "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")

function(plumbline_warnings target)
  target_compile_options(${target} PRIVATE
    "$<IF:$<CXX_COMPILER_ID:MSVC>,/W4,-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
endfunction()

# plumbline_library(camera SOURCES...) declares plumbline::camera from the current folder. Its
# headers are "plumbline/camera/...", and only targets that link it can include them.
function(plumbline_library name)
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root}/plumbline)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/plumbline/${name} SYMBOLIC)

  add_library(plumbline_${name} STATIC ${ARGN})
  add_library(plumbline::${name} ALIAS plumbline_${name})
  target_include_directories(plumbline_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  target_compile_features(plumbline_${name} PUBLIC cxx_std_20)
  # Within a project that names no build type, the kernels would be dozens of times slower.
  target_compile_options(plumbline_${name} PRIVATE $<$<CONFIG:>:-O2>)
  plumbline_warnings(plumbline_${name})
endfunction()

# plumbline_test(camera SOURCES... LINK LIBRARIES...) declares the test program camera_test.
function(plumbline_test name)
  cmake_parse_arguments(ARG "" "" LINK ${ARGN})
  add_executable(${name}_test ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name}_test PRIVATE plumbline::support GTest::gmock_main ${ARG_LINK})
  plumbline_warnings(${name}_test)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES LABELS ${name})
endfunction()
