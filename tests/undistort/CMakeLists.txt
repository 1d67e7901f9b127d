find_package(hwy REQUIRED)

add_library(warp_scenes STATIC scenes.cc)
target_include_directories(warp_scenes PUBLIC .)
target_link_libraries(warp_scenes PUBLIC plumbline::undistort)
plumbline_warnings(warp_scenes)

plumbline_test(undistort
  back_ends.cc
  filter_test.cc
  framing_test.cc
  geometry_test.cc
  points_test.cc
  shutter_test.cc
  warp_test.cc
  LINK warp_scenes hwy::hwy)
# As one source they compile in half the time, most of which goes on Eigen and GoogleTest.
set_target_properties(undistort_test PROPERTIES UNITY_BUILD ON)

# Mesa has compute shaders, so the fragment shaders get their turn when it is held to OpenGL 3.3.
add_test(NAME undistort.OpenGL33 COMMAND undistort_test
         --gtest_filter=*EveryFormat*/OpenGL:*Says/OpenGL:*Wider*/OpenGL)
set_tests_properties(undistort.OpenGL33 PROPERTIES LABELS undistort
  ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3 SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
